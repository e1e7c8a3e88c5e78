//! What one source has let out, and when.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Emissions come as `f32`, so times and rates that are meant to be equal differ by up to this.
const SLACK: f64 = 1e-4;
/// Spans merge once together they last this share of their age. A puff of that age is wider.
const BLUR: f64 = 0.02;
const SHORTEST_SPAN_S: f64 = 1e-5;

/// A time of even release.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Span {
    from_s: f64,
    to_s: f64,
    mass_kg: f64,
}

impl Span {
    fn rate(&self) -> f64 {
        self.mass_kg / (self.to_s - self.from_s)
    }

    fn goes_on_as(&self, next: &Self) -> bool {
        next.from_s - self.to_s < SLACK && (next.rate() - self.rate()).abs() < SLACK * self.rate()
    }
}

/// Spans in order of time, none overlapping.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    spans: Vec<Span>,
}

impl History {
    /// From the first release to the end of the last, unless nothing is left.
    pub fn times_s(&self) -> Option<Range<f64>> {
        Some(self.spans.first()?.from_s..self.spans.last()?.to_s)
    }

    pub fn ends_by(&self, time_s: f64) -> bool {
        self.spans.last().is_none_or(|last| last.to_s < time_s + SLACK)
    }

    /// Since when the release has been even, if it lasts until `time_s`.
    pub fn even_since(&self, time_s: f64) -> Option<f64> {
        let last = self.spans.last().filter(|last| last.to_s > time_s - SLACK)?;
        let pairs = self.spans.windows(2).rev().take_while(|pair| pair[0].goes_on_as(&pair[1]));
        Some(pairs.last().map_or(last.from_s, |pair| pair[0].from_s))
    }

    /// The history must [end by](Self::ends_by) the start of `times_s`.
    pub fn push(&mut self, times_s: Range<f64>, mass_kg: f64) {
        let from_s = self.spans.last().map_or(times_s.start, |last| last.to_s.max(times_s.start));
        self.spans.push(Span { from_s, to_s: times_s.end.max(from_s + SHORTEST_SPAN_S), mass_kg });
    }

    /// Merges spans that can no longer be told apart, so that short cycles do not pile them up.
    pub fn merge(&mut self, now_s: f64) {
        self.spans.dedup_by(|next, span| {
            let blurred = next.to_s - span.from_s < BLUR * (now_s - next.to_s);
            let merges = blurred || span.goes_on_as(next);
            if merges {
                (span.to_s, span.mass_kg) = (next.to_s, span.mass_kg + next.mass_kg);
            }
            merges
        });
    }

    pub fn forget_before(&mut self, time_s: f64) {
        self.spans.retain(|span| span.to_s > time_s);
        if let Some(first) = self.spans.first_mut().filter(|first| first.from_s < time_s) {
            first.mass_kg = first.rate() * (first.to_s - time_s);
            first.from_s = time_s;
        }
    }

    /// Each stretch of even release before a time, with its mass.
    pub fn before(&self, time_s: f64) -> impl Iterator<Item = (Range<f64>, f64)> {
        self.spans.iter().take_while(move |span| span.from_s < time_s).map(move |span| {
            let to_s = span.to_s.min(time_s);
            (span.from_s..to_s, span.rate() * (to_s - span.from_s))
        })
    }

    /// kg.
    pub fn between(&self, times_s: Range<f64>) -> f64 {
        self.weighed(times_s, |elapsed_s| elapsed_s)
    }

    /// The mean, over `times_s`, of the mass whose age is then within `ages_s`.
    pub fn mean_aged(&self, ages_s: &Range<f64>, times_s: &Range<f64>) -> f64 {
        let (ages, times) = (ages_s.end - ages_s.start, times_s.end - times_s.start);
        let ramp = |x: f64| x.max(0.0) * x.max(0.0) / 2.0;
        // The share of the time that a release spends at those ages rises, holds and falls.
        let trapezoid = |x: f64| (ramp(x) - ramp(x - times) - ramp(x - ages)) / times;
        self.weighed(times_s.start - ages_s.end..times_s.end - ages_s.start, trapezoid)
    }

    /// `weight_up_to` integrates a weight from the start of `times_s`.
    fn weighed(&self, times_s: Range<f64>, weight_up_to: impl Fn(f64) -> f64) -> f64 {
        let up_to =
            |time_s: f64| weight_up_to(time_s.max(times_s.start).min(times_s.end) - times_s.start);
        let first = self.spans.partition_point(|span| span.to_s <= times_s.start);
        let spans = self.spans[first..].iter().take_while(|span| span.from_s < times_s.end);
        spans.map(|span| span.rate() * (up_to(span.to_s) - up_to(span.from_s)).max(0.0)).sum()
    }
}
