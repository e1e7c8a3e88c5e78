//! A cloud at the moments of a long cycle at which people are warned of it.

use crate::inhaled::part_count;
use crate::warnings::INTERVAL_S;
use crate::{SLACK_S, Step};

#[derive(Clone, Debug, PartialEq)]
pub struct Glimpse {
    pub layer: String,
    /// The part of the cycle that it shows, from 0.
    pub part: usize,
    /// Of the run, when that part ends.
    pub time_s: f64,
}

/// As many as any cycle of this length needs. A cycle of one part needs none.
pub fn glimpse_layers(substance: &str, cycle_s: f64) -> Vec<String> {
    let count = if part_count(cycle_s) > 1 { (cycle_s / INTERVAL_S).ceil() as u32 } else { 0 };
    (1..=count).map(|number| format!("{substance}.glimpse{number}")).collect()
}

/// Those of one cycle. They keep to the run's clock, and so come alike in cycles of any length.
pub fn glimpses(layers: &[String], step: &Step) -> Vec<Glimpse> {
    let part_s = step.cycle_s / part_count(step.cycle_s) as f64;
    let next = ((step.time_s + SLACK_S) / INTERVAL_S).floor() + 1.0;
    let waits_s = (0..).map(|n| (next + f64::from(n)) * INTERVAL_S - step.time_s - SLACK_S);
    let glimpse = |(wait_s, layer): (f64, &String)| {
        let part = (wait_s / part_s).floor();
        let time_s = step.time_s + (part + 1.0) * part_s;
        Glimpse { layer: layer.clone(), part: part as usize, time_s }
    };
    waits_s.take_while(|&wait_s| wait_s < step.cycle_s).zip(layers).map(glimpse).collect()
}
