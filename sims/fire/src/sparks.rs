//! What starts a fire, other than a neighbour's heat.

use crate::clock::tick_from_s;
use crate::district::{Building, District};
use glam::DVec2;
use rand::RngExt;
use rescuesim_sim_sdk::Result;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::settings::Settings;
use rescuesim_sim_sdk::world::random::{Stream, derive_seed, stream};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// How long a firebrand flies on average, and how far it strays from the wind. Our own guesses.
const FLIGHT_S: f64 = 10.0;
const STRAY_RADIANS: f64 = 0.35;

/// The scenario's fires, and those that break out at random.
#[derive(Serialize, Deserialize)]
pub struct Ignitions {
    /// The tick and the row of the scenario's that are yet to come, latest first.
    planned: Vec<(f64, usize)>,
    seed: u64,
    per_second: f64,
    buildings: usize,
    /// How many random ones have been drawn, and the time and the row of the last, which is to come.
    drawn: u64,
    random: (f64, usize),
}

impl Ignitions {
    pub fn new(settings: &Settings, district: &District) -> Result<Self> {
        let mut planned = Vec::new();
        for fire in &settings.fires {
            let row = district.row_of(fire.building).with_context(|| {
                format!("there is no building {} to burn: give the id of one", fire.building)
            })?;
            planned.push((tick_from_s(fire.start.0), row));
        }
        planned.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (seed, per_second) = (settings.seed, settings.burning.ignitions);
        let buildings = district.buildings.len();
        let mut ignitions =
            Self { planned, seed, per_second, buildings, drawn: 0, random: (0.0, 0) };
        ignitions.draw();
        Ok(ignitions)
    }

    pub fn next_s(&self) -> f64 {
        self.planned.last().map_or(f64::INFINITY, |next| next.0).min(self.random.0)
    }

    /// The scenario's that are yet to come, soonest first.
    pub fn planned(&self) -> impl Iterator<Item = (f64, usize)> {
        self.planned.iter().rev().copied()
    }

    /// The row of one more building that has caught fire by this tick.
    pub fn take(&mut self, tick_s: f64) -> Option<usize> {
        if let Some((_, row)) = self.planned.pop_if(|next| next.0 <= tick_s) {
            return Some(row);
        }
        let (time_s, row) = self.random;
        (time_s <= tick_s).then(|| {
            self.draw();
            row
        })
    }

    fn draw(&mut self) {
        let mut draws = stream(self.seed, "ignition", self.drawn);
        self.drawn += 1;
        self.random = match self.per_second > 0.0 && self.buildings > 0 {
            true => (
                self.random.0 + exponential(&mut draws) / self.per_second,
                draws.random_range(0..self.buildings as u32) as usize,
            ),
            false => (f64::INFINITY, 0),
        };
    }
}

pub struct Firebrand {
    pub lands_at: DVec2,
    /// From 0 to 1. It ignites what it lands on if the odds of that are higher.
    pub luck: f64,
}

/// Those that a building throws while the share of its fuel that has burnt goes through `burnt`.
pub fn firebrands(
    settings: &Settings,
    building: &Building,
    burnt: Range<f64>,
    wind: DVec2,
) -> impl Iterator<Item = Firebrand> {
    let id = u64::from(building.area.id.0) << 32;
    // A head start of its own lets a small building throw one now and then.
    let head_start = derive_seed(settings.seed ^ id, "first firebrand") as f64 / u64::MAX as f64;
    let in_all = settings.burning.firebrands * building.floor_m2();
    let thrown_by = |burnt: f64| (head_start + burnt * in_all) as u64;
    (thrown_by(burnt.start)..thrown_by(burnt.end)).map(move |number| {
        let mut draws = stream(settings.seed, "firebrand", id | number);
        let stray = DVec2::from_angle(draws.random_range(-STRAY_RADIANS..STRAY_RADIANS));
        let flight_m = building.radius_m() + wind.length() * FLIGHT_S * exponential(&mut draws);
        let lands_at = building.centroid + stray.rotate(wind.normalize_or_zero()) * flight_m;
        Firebrand { lands_at, luck: draws.random() }
    })
}

/// With a mean of 1.
fn exponential(draws: &mut Stream) -> f64 {
    -libm::log(1.0 - draws.random::<f64>())
}
