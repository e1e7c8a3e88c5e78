//! Turns the ticks of one outlet into the emissions of one cycle.

use super::TICK_S;
use super::flow::Vapour;
use glam::DVec3;
use rescuesim_sim_sdk::Emission;
use std::ops::Range;

pub struct Stream {
    at: DVec3,
    cycle_s: Range<f64>,
    spans: Vec<Span>,
}

struct Span {
    times_s: Range<f64>,
    first_tick: Vapour,
    mass_kg: f64,
}

impl Stream {
    pub fn new(at: DVec3, cycle_s: &Range<f64>) -> Self {
        Self { at, cycle_s: cycle_s.clone(), spans: Vec::new() }
    }

    /// Takes the part of a tick that lies in the cycle.
    pub fn add(&mut self, tick_s: Range<f64>, vapour: Vapour) {
        let times_s = tick_s.start.max(self.cycle_s.start)..tick_s.end.min(self.cycle_s.end);
        if times_s.is_empty() || vapour.mass_kg == 0.0 {
            return;
        }
        let mass_kg = vapour.mass_kg * (times_s.end - times_s.start) / TICK_S;
        let goes_on = |Span { times_s: before_s, first_tick, .. }: &Span| {
            times_s.start - before_s.end < TICK_S / 2.0 && *first_tick == vapour
        };
        match self.spans.last_mut().filter(|span| goes_on(span)) {
            Some(span) => (span.times_s.end, span.mass_kg) = (times_s.end, span.mass_kg + mass_kg),
            None => self.spans.push(Span { times_s, first_tick: vapour, mass_kg }),
        }
    }

    pub fn emissions(self) -> impl Iterator<Item = Emission> {
        self.spans.into_iter().map(move |Span { times_s, first_tick, mass_kg }| {
            let (start_s, duration_s) =
                (times_s.start - self.cycle_s.start, times_s.end - times_s.start);
            emission(self.at, Vapour { mass_kg, ..first_tick }, start_s, duration_s)
        })
    }
}

pub fn emission(at: DVec3, vapour: Vapour, start_s: f64, duration_s: f64) -> Emission {
    Emission {
        position: at.as_vec3(),
        mass_kg: vapour.mass_kg as f32,
        start_s: start_s.max(0.0) as f32,
        duration_s: duration_s as f32,
        radius_m: vapour.radius_m as f32,
        temperature_k: vapour.temperature_k as f32,
        liquid_fraction: vapour.liquid_fraction as f32,
        ..Emission::default()
    }
}
