//! Fires move on in ticks of their own, so the cycle's length does not change them.

use std::ops::Range;

pub const TICK_S: f64 = 5.0;
/// Times that are meant to be equal differ by less than this.
const SLACK_S: f64 = 1e-6;

/// A stretch of time without a tick inside.
pub struct Span {
    pub length_s: f64,
    /// The time of the tick that ends it, if one does.
    pub tick_s: Option<f64>,
}

pub fn spans(times_s: Range<f64>) -> impl Iterator<Item = Span> {
    let (first, last) = (ticks_by(times_s.start), ticks_by(times_s.end));
    (first..=last).map(move |tick| {
        let [from_s, to_s] = [tick, tick + 1].map(|tick| tick as f64 * TICK_S);
        let length_s = (to_s.min(times_s.end) - from_s.max(times_s.start)).max(0.0);
        Span { length_s, tick_s: (tick < last).then_some(to_s) }
    })
}

pub fn has_tick(times_s: Range<f64>) -> bool {
    ticks_by(times_s.start) < ticks_by(times_s.end)
}

/// The first tick that is not before this time.
pub fn tick_from_s(time_s: f64) -> f64 {
    ((time_s - SLACK_S) / TICK_S).ceil() * TICK_S
}

fn ticks_by(time_s: f64) -> u64 {
    ((time_s + SLACK_S) / TICK_S) as u64
}
