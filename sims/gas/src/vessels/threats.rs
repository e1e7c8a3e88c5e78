//! What breaks a vessel: quakes and fires.

use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Bounds, Solid, Solids};
use rescuesim_sim_sdk::settings::{Quake, RADIANT_SHARE, Settings, Vessel};
use rescuesim_sim_sdk::world::standard::{BUILDINGS, HEAT_RELEASE};
use rescuesim_sim_sdk::world::{Id, World, random};
use std::f64::consts::PI;

/// Our own guesses: m/s2, and the deviation of its logarithm.
const QUAKE_RESISTANCE: f64 = 5.0;
const QUAKE_SCATTER: f64 = 0.6;
/// Our own guesses: J/m2, and how far from a building's walls its fire counts.
pub const FIRE_RESISTANCE: f64 = 10e6;
const FIRE_RANGE_M: f64 = 30.0;

/// By its own time or by a quake; infinite if never. Like the quakes' other effects it follows from
/// the scenario and the seed, so it needs no word from another simulator.
pub fn breaking_time_s(vessel: &Vessel, name: &str, settings: &Settings) -> f64 {
    let purpose = format!("gas.quakes.{name}");
    let breaks = |&(number, quake): &(u64, &Quake)| {
        let scatter = random::normal(&mut random::stream(settings.seed, &purpose, number));
        let median = vessel.quake_resistance.unwrap_or(QUAKE_RESISTANCE);
        acceleration(quake) > median * libm::exp(QUAKE_SCATTER * scatter)
    };
    let by_quakes = (0..).zip(&settings.quakes).filter(breaks).map(|(_, quake)| quake.start);
    crate::earliest(by_quakes.chain(vessel.breaks).map(|time| time.0))
}

/// A quake that is set to shake nobody, as the league's are, still breaks things by its intensity.
fn acceleration(quake: &Quake) -> f64 {
    Quake { acceleration: quake.acceleration.filter(|&peak| peak > 0.0), ..*quake }.shaking().0
}

/// The buildings near a vessel, each with the W/m2 that it gets of each W of their fire.
pub struct Neighbours(Vec<(Id, f64)>);

impl Neighbours {
    /// A fire radiates from the middle of its building, and as at its walls to what is inside.
    pub fn of(spot: DVec2, solids: &Solids) -> Self {
        let share = |Solid { shape, building, .. }: &Solid| {
            let squared_m2 = shape.centroid().distance_squared(spot).max(shape.area_m2() / PI);
            let id = building.filter(|_| shape.distance_to(spot) <= FIRE_RANGE_M)?;
            Some((Id(id.0), RADIANT_SHARE / (4.0 * PI * squared_m2)))
        };
        let near = solids.near(Bounds::around([spot]).grown(FIRE_RANGE_M));
        let mut shares: Vec<_> = near.filter_map(share).collect();
        shares.sort_by_key(|&(id, _)| id);
        Self(shares)
    }

    pub fn are_none(&self) -> bool {
        self.0.is_empty()
    }

    /// The mean over the coming cycle, W/m2.
    pub fn heat_flux(&self, world: &World) -> f64 {
        let heat_w = |id| Some(world.column(HEAT_RELEASE)?[world.row_of(BUILDINGS, id)?]);
        self.0.iter().map(|&(id, share)| share * f64::from(heat_w(id).unwrap_or(0.0))).sum()
    }
}
