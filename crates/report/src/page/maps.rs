//! The maps: of the end, of harm, of density and of each layer.

use super::chart::{self, Line, Pen};
use super::figure;
use crate::findings::{Curve, DENSITY_CELL_M, Exposure, Findings};
use maud::{Html, html};
use rayon::prelude::*;
use rescuesim_picture::words::{amount, distance, duration, unit};
use rescuesim_picture::{Drawing, Scale, cells};
use rescuesim_record::{Replay, THREAT_MINUTES, flat};
use rescuesim_world::World;

const LONGEST_PX: u32 = 1000;

pub struct Maps<'a> {
    findings: &'a Findings,
    world: &'a World,
    time_s: f64,
    cycle_s: f64,
    credit: &'a str,
    backdrop: Drawing<'a>,
}

impl<'a> Maps<'a> {
    pub fn new(replay: &'a Replay, findings: &'a Findings) -> Self {
        Self {
            findings,
            world: replay.world(),
            time_s: replay.time_s(),
            cycle_s: replay.cycle_s(),
            credit: &replay.scene().credit,
            backdrop: Drawing::backdrop(&findings.map, LONGEST_PX, None),
        }
    }

    pub fn last(&self) -> Html {
        let title = format!("The scene after {}", duration(self.time_s));
        self.draw(&title, |drawing| {
            drawing.damage(self.world, self.time_s);
            drawing.fires(self.world);
            self.mark_releases(drawing, |_| true);
            drawing.bodies(self.world);
        })
    }

    pub fn harm(&self) -> Option<Html> {
        let harm = &self.findings.places.harm;
        harm.tiles().first_key_value()?;
        let classes = [
            (0.0, "Under 1 % of a life"),
            (0.01, "1 to 10 % of a life"),
            (0.1, "10 to 100 % of a life"),
            (1.0, "1 to 10 lives"),
            (10.0, "10 lives or more"),
        ];
        let title = format!("Where health was lost, in squares of {}", distance(harm.spec.cell_m));
        Some(self.draw(&title, |drawing| {
            drawing.squares(harm, &scale_of(&classes), "Lost by all together")
        }))
    }

    pub fn density(&self) -> Option<Html> {
        let places = &self.findings.places;
        let peak = Some(places.densest.peak()).filter(|peak| peak.value > 0.0)?;
        let what = if places.is_of_people { "People" } else { "Bodies" };
        let classes = [
            (0.0, "Under 1"),
            (1.0, "1 to 2"),
            (2.0, "2 to 3"),
            (3.0, "3 to 4"),
            (4.0, "4 or more"),
        ];
        let heading = format!("{what} per m²");
        Some(html! {
            p {
                "The densest square of " (distance(DENSITY_CELL_M)) " held " (amount(peak.value)) " "
                (heading.to_lowercase()) ", after " (duration(peak.time_s)) ". "
                @if places.is_of_people {
                    "From about 2 per m² walking is slow, and from about 4 people are pressed together. "
                }
                "Heads were counted every " (duration(self.cycle_s)) ", each floor by itself."
            }
            (self.draw("The highest density at each place", |drawing| {
                drawing.squares(&places.density, &scale_of(&classes), &heading);
            }))
            (self.chart(&format!("{heading} in the densest square"), &places.densest))
        })
    }

    pub fn exposures(&self) -> Option<Html> {
        let all = &self.findings.exposures;
        let (found, empty): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.top() != 0.0);
        let empty = Vec::from_iter(empty.iter().map(|it| &*it.peaks.spec.name)).join(", ");
        let parts: Vec<_> = found.par_iter().map(|exposure| self.exposure(exposure)).collect();
        (!parts.is_empty()).then(|| {
            html! {
                p { "Everything that spread over the map, such as gas, smoke or earth. "
                    "These maps show what somebody at each place would have met, whether or not anybody was there." }
                @for part in parts { (part) }
                @if !empty.is_empty() { p.note { "There was never any of these: " (empty) "." } }
            }
        })
    }

    fn exposure(&self, exposure: &Exposure) -> Html {
        let Exposure { peaks, curve, height_m, .. } = exposure;
        let (name, unit, limit) =
            (&peaks.spec.name, unit(&peaks.spec.unit), peaks.spec.harmful_above);
        let most = if exposure.top() < 0.0 { "most extreme" } else { "highest" };
        let height = match height_m {
            Some(0.0) => "on the ground".into(),
            Some(height_m) => format!("at a height of {}", distance(*height_m)),
            None => "at any height".into(),
        };
        let bounds = self.findings.map.bounds();
        let harmed = cells(peaks)
            .filter(|&(at, value)| f64::from(value) > limit && bounds.contains(at))
            .count();
        let harmed_m2 = harmed as f64 * peaks.spec.cell_m * peaks.spec.cell_m;
        html! {
            h3 { (name) }
            p {
                @if self.findings.keys.is_pheromone(name) { "Rescuers leave this scent to guide each other. " }
                "Its " (most) " value " (height) " was " (amount(exposure.top())) (unit)
                ", as a mean over a square of " (distance(peaks.spec.cell_m)) ". "
                @if exposure.harmfulness() > 1.0 {
                    "It passed the harmful level of " (amount(limit)) (unit) " on " (amount(harmed_m2)) "\u{a0}m² of the map."
                } @else if limit > 0.0 {
                    "That is below the harmful level of " (amount(limit)) (unit) "."
                }
            }
            (self.draw(&format!("The {most} value of {name} at each place"), |drawing| {
                drawing.layer(peaks, &Scale::fitting(peaks), name);
                self.mark_releases(drawing, |substance| substance == name);
            }))
            (self.zones(exposure).unwrap_or_default())
            @let unit = if unit.is_empty() { unit } else { format!(", in{unit}") };
            (self.chart(&format!("The {most} value of {name} on the map{unit}"), curve))
        }
    }

    fn zones(&self, Exposure { threats, means, .. }: &Exposure) -> Option<Html> {
        let scale = Scale::of_threats(threats.iter().map(|it| (it.level, it.meaning, it.mg_m3)));
        flat::values(means.tiles()).find(|&mean| scale.shows(mean))?;
        let name = &means.spec.name;
        Some(html! {
            (self.draw(&format!("Threat zones of {name}"), |drawing| {
                drawing.layer(means, &scale, &format!("Worst {THREAT_MINUTES} minutes"));
                self.mark_releases(drawing, |substance| substance == name);
            }))
            p.note {
                "The zones hold each place’s highest mean over " (THREAT_MINUTES) " minutes against the gas’s "
                "Acute Exposure Guideline Levels (AEGL) for that time."
                @if self.time_s + 1e-6 < 60.0 * f64::from(THREAT_MINUTES) {
                    " The run is shorter, and clean air fills the rest, so the zones may be too small."
                }
            }
        })
    }

    fn mark_releases(&self, drawing: &mut Drawing, is_wanted: impl Fn(&str) -> bool) {
        let releases = self.findings.keys.releases().filter(|(name, _)| is_wanted(name));
        drawing.leaks(releases.map(|(_, at)| at));
    }

    fn draw(&self, title: &str, add: impl FnOnce(&mut Drawing)) -> Html {
        let mut drawing = self.backdrop.clone();
        add(&mut drawing);
        drawing.goals();
        figure::map(&drawing, title, self.credit)
    }

    fn chart(&self, title: &str, curve: &Curve) -> Html {
        let line = Line { words: title, curve, pen: Pen::Plain };
        chart::over_time(title, &[line], self.time_s).unwrap_or_default()
    }
}

fn scale_of(classes: &[(f64, &str)]) -> Scale {
    Scale::of_classes(classes.iter().map(|&(least, words)| (least, words.into())).collect())
}
