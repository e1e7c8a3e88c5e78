//! Curves as SVG that stretches to any width while its text keeps its size.

use crate::findings::Curve;
use maud::{Html, html};
use rescuesim_picture::round_down;
use rescuesim_picture::words::amount;

/// Of the stretched drawing, along each side.
const GRID: f64 = 1000.0;

/// They differ in their dashes too, for grey print.
#[derive(Clone, Copy)]
pub enum Pen {
    Plain,
    Safe,
    Remaining,
    Dead,
    Buried,
}

pub struct Line<'a> {
    pub words: &'a str,
    pub curve: &'a Curve,
    pub pen: Pen,
}

struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

/// `None` if there is nothing to draw.
pub fn over_time(title: &str, lines: &[Line], end_s: f64) -> Option<Html> {
    let values = lines.iter().flat_map(|line| line.curve.points()).map(|point| point.value);
    let y = Axis::round(&Vec::from_iter(values)).filter(|_| end_s > 0.0)?;
    let (unit_s, unit) = match end_s {
        ..180.0 => (1.0, "Seconds"),
        ..10_800.0 => (60.0, "Minutes"),
        _ => (3600.0, "Hours"),
    };
    let x = Axis { low: 0.0, high: end_s / unit_s, step: round_down(end_s / unit_s / 3.0) };
    let path = |curve: &Curve| {
        let points = curve.points().into_iter().map(|point| {
            let (right, up) = (x.share(point.time_s / unit_s), y.share(point.value));
            format!("{:.0},{:.0}", GRID * right, GRID * (1.0 - up))
        });
        Vec::from_iter(points).join(" ")
    };
    let across = |share: f64| format!("{:.2}%", 100.0 * share);
    let margin = y.ticks().map(|tick| amount(tick).chars().count()).max().unwrap_or(0) + 1;
    Some(html! {
        figure.chart {
            figcaption { (title) }
            @if lines.len() > 1 {
                ul.keys { @for line in lines { li {
                    svg aria-hidden="true" { line.(line.pen.class()) x2="100%" y1="50%" y2="50%" {} }
                    (line.words)
                } } }
            }
            div.plot style=(format!("margin-left:{margin}ch")) {
                svg role="img" aria-label=(format!("{title}, over time")) {
                    @for tick in y.ticks() {
                        @let at = across(1.0 - y.share(tick));
                        line.grid x2="100%" y1=(at) y2=(at) {}
                        text x="-6" y=(at) dy="0.32em" text-anchor="end" { (amount(tick)) }
                    }
                    @for tick in x.ticks() {
                        @let at = across(x.share(tick));
                        line.grid y2="100%" x1=(at) x2=(at) {}
                        text x=(at) y="100%" dy="1.4em" text-anchor="middle" { (amount(tick)) }
                    }
                    text x="50%" y="100%" dy="2.8em" text-anchor="middle" { (unit) " from the start" }
                    svg viewBox=(format!("0 0 {GRID} {GRID}")) preserveAspectRatio="none" {
                        @for line in lines { polyline.(line.pen.class()) points=(path(line.curve)) {} }
                    }
                }
            }
        }
    })
}

impl Pen {
    fn class(self) -> &'static str {
        ["plain", "safe", "remaining", "dead", "buried"][self as usize]
    }
}

impl Axis {
    /// From and to whole steps, with 0 among them.
    fn round(values: &[f64]) -> Option<Self> {
        let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().fold(0.0, pick));
        let least_step = if values.iter().all(|value| value.fract() == 0.0) { 1.0 } else { 0.0 };
        let step = (low < high).then(|| round_down((high - low) / 2.5).max(least_step))?;
        Some(Self { low: (low / step).floor() * step, high: (high / step).ceil() * step, step })
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let first = (self.low / self.step).round() as i32;
        let last = (self.high / self.step + 1e-3).floor() as i32;
        (first..=last).map(|index| f64::from(index) * self.step)
    }
}
