//! The figures of one slide, for the run's summary.

use crate::bed::Bed;
use crate::flow::Flow;
use glam::{DVec2, DVec3};
use rescuesim_sim_sdk::Output;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Account {
    released_m3: f64,
    on_map_m3: f64,
    lost_m3: f64,
    /// The centre of what is on the map, at first and now.
    origin: DVec3,
    centre: DVec3,
    /// The furthest that any of it has been from the origin, on the level.
    runout_m: f64,
    top_speed: f64,
    pub stopped_s: Option<f64>,
}

impl Account {
    pub fn open(flow: &Flow, bed: &Bed) -> Self {
        let origin = centre(flow, bed).unwrap_or_default();
        Self { released_m3: flow.volume_m3(), origin, centre: origin, ..Self::default() }
    }

    /// In every frame.
    pub fn follow(&mut self, flow: &Flow) {
        let origin = self.origin.truncate();
        let (far_m2, fast) = flow.particles.iter().fold((0.0, 0.0), |(far_m2, fast), it| {
            (
                f64::max(far_m2, DVec2::distance_squared(it.position, origin)),
                f32::max(fast, it.velocity.length_squared()),
            )
        });
        self.runout_m = self.runout_m.max(far_m2.sqrt());
        self.top_speed = self.top_speed.max(fast.sqrt().into());
    }

    /// Before it is reported.
    pub fn settle(&mut self, flow: &Flow, bed: &Bed) {
        (self.on_map_m3, self.lost_m3) = (flow.volume_m3(), flow.lost_m3);
        self.centre = centre(flow, bed).unwrap_or(self.centre);
    }

    pub fn report(&self, index: usize, out: &mut Output) {
        let shift = self.centre - self.origin;
        let figures = [
            ("runout_m", self.runout_m),
            ("travel_m", shift.truncate().length()),
            ("drop_m", -shift.z),
            ("top_speed_m_s", self.top_speed),
        ];
        for (name, value) in figures.into_iter().chain(self.stopped_s.map(|s| ("stopped_s", s))) {
            out.report(format!("landslide.{index}.{name}"), value);
        }
    }
}

/// Of all slides together.
pub fn report_volumes<'a>(accounts: impl Iterator<Item = &'a Account>, out: &mut Output) {
    let [mut released, mut moving, mut deposited, mut lost] = [0.0; 4];
    for account in accounts {
        released += account.released_m3;
        *if account.stopped_s.is_some() { &mut deposited } else { &mut moving } +=
            account.on_map_m3;
        lost += account.lost_m3;
    }
    out.report("released_m3", released);
    out.report("moving_m3", moving);
    out.report("deposited_m3", deposited);
    out.report("left_map_m3", lost);
}

/// `None` if nothing is left.
fn centre(flow: &Flow, bed: &Bed) -> Option<DVec3> {
    let moments = flow
        .particles
        .iter()
        .map(|it| it.position.extend(bed.relief.height_at(it.position)) * f64::from(it.volume_m3));
    (!flow.particles.is_empty()).then(|| moments.sum::<DVec3>() / flow.volume_m3())
}
