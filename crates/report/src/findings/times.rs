//! Wall time, added up over the cycles.

use rescuesim_proto::Timing;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Times {
    pub perceive_s: f64,
    pub decide_s: f64,
    pub stages_s: [f64; 6],
    pub simulators_s: BTreeMap<String, f64>,
    pub total_s: f64,
}

impl Times {
    pub fn add(&mut self, timing: &Timing) {
        self.perceive_s += f64::from(timing.perceive_s);
        self.decide_s += f64::from(timing.decide_s);
        self.total_s += f64::from(timing.total_s);
        self.stages_s.iter_mut().zip(&timing.stages_s).for_each(|(sum, &s)| *sum += f64::from(s));
        for (name, &spent_s) in &timing.simulators_s {
            *self.simulators_s.entry(name.clone()).or_default() += f64::from(spent_s);
        }
    }
}
