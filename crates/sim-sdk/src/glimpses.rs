//! A cloud at the moments of a long cycle at which people are warned of it.

use crate::inhaled::part_count;
use crate::warnings::INTERVAL_S;
use crate::{SLACK_S, Step};
use rescuesim_proto::Stage;

#[derive(Clone, Debug, PartialEq)]
pub struct Glimpse<'a> {
    pub layer: &'a str,
    /// The part of the cycle that it shows, from 0.
    pub part: usize,
    /// Of the run, when that part ends.
    pub time_s: f64,
}

/// A moment at which people are told of a cloud.
pub struct Look<'a> {
    /// Of the run.
    pub time_s: f64,
    /// What shows the cloud then.
    pub layer: &'a str,
    /// Of the cycle, unless it is all of it.
    pub part: Option<usize>,
}

/// Those of one substance.
#[derive(Clone, Debug, Default)]
pub struct Glimpses {
    /// As many as any cycle needs.
    pub layers: Vec<String>,
    substance: String,
}

impl Glimpses {
    /// A cycle of one part needs none.
    pub fn new(substance: &str, cycle_s: f64) -> Self {
        let count = if part_count(cycle_s) > 1 { (cycle_s / INTERVAL_S).ceil() as u32 } else { 0 };
        let layers = (1..=count).map(|number| format!("{substance}.glimpse{number}")).collect();
        Self { layers, substance: substance.into() }
    }

    /// The one in which to warn of them, if there can be any.
    pub fn stage(&self) -> Option<Stage> {
        self.layers.first().map(|_| Stage::Notice)
    }

    /// Call it in the stages NOTICE and EXPOSURE. Looks are taken ahead if the air of this run has
    /// glimpses, and otherwise at the end of the cycle.
    pub fn looks(&self, step: &Step) -> Vec<Look<'_>> {
        let ahead = |Glimpse { layer, part, time_s }| Look { time_s, layer, part: Some(part) };
        let has_glimpses = self.layers.first().is_some_and(|name| step.world.layer(name).is_some());
        match (step.stage, has_glimpses) {
            (Stage::Notice, true) => self.during(step).map(ahead).collect(),
            (Stage::Exposure, false) if step.completes(INTERVAL_S) => {
                vec![Look {
                    time_s: step.time_s + step.cycle_s,
                    layer: &self.substance,
                    part: None,
                }]
            }
            _ => Vec::new(),
        }
    }

    /// Those of one cycle. They keep to the run's clock, and so come alike in cycles of any length.
    pub fn during(&self, step: &Step) -> impl Iterator<Item = Glimpse<'_>> {
        let part_s = step.cycle_s / part_count(step.cycle_s) as f64;
        let next = ((step.time_s + SLACK_S) / INTERVAL_S).floor() + 1.0;
        let waits_s =
            (0..).map(move |n| (next + f64::from(n)) * INTERVAL_S - step.time_s - SLACK_S);
        let due = waits_s.take_while(|&wait_s| wait_s < step.cycle_s).zip(&self.layers);
        due.map(move |(wait_s, layer)| {
            let part = (wait_s / part_s).floor();
            Glimpse { layer, part: part as usize, time_s: step.time_s + (part + 1.0) * part_s }
        })
    }
}
