//! What quakes and fires add to the air changes of buildings, and from when within a cycle.

use crate::parts::Part;
use rescuesim_sim_sdk::geometry::AreaKind;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{BROKENNESS, BURNING, FIERYNESS};
use rescuesim_sim_sdk::{Setup, Step};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The air changes in an hour that a ruin gains, and a building whose windows a fire has broken.
/// Our own guesses.
const RUIN_CHANGES: f64 = 60.0;
const FIRE_CHANGES: f64 = 30.0;
const BURNT_OUT: u8 = 8;

/// The columns of `buildings` at the end of a cycle.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wear {
    broken: Vec<u8>,
    fiery: Vec<u8>,
}

impl Wear {
    pub fn of(world: &World) -> Self {
        let [broken, fiery] =
            [BROKENNESS, FIERYNESS].map(|column| world.column(column).unwrap_or_default().into());
        Self { broken, fiery }
    }
}

/// The world shows a cycle's damage from its start. The scenario tells when it is really done.
pub struct Damage {
    quakes_s: Vec<f64>,
    /// By row of `buildings`.
    fires_s: BTreeMap<usize, f64>,
    pub before: Wear,
}

impl Damage {
    pub fn new(Setup { map, settings }: &Setup) -> Self {
        let starts_s =
            BTreeMap::from_iter(settings.fires.iter().map(|it| (it.building, it.start.0)));
        let buildings = map.areas.iter().filter(|area| area.kind == AreaKind::Building);
        let lit =
            buildings.enumerate().filter_map(|(row, it)| Some((row, *starts_s.get(&it.id.0)?)));
        Self {
            quakes_s: settings.quakes.iter().map(|quake| quake.start.0).collect(),
            fires_s: lit.collect(),
            before: Wear::default(),
        }
    }

    /// In an hour, by row. A fire that the scenario does not start counts from the cycle's last part.
    pub fn added_changes<'a>(
        &'a self,
        step: &Step<'a>,
        part: &Part,
    ) -> impl Fn(usize) -> f64 + use<'a> {
        let [broken, fiery] =
            [BROKENNESS, FIERYNESS].map(|column| step.world.column(column).unwrap_or_default());
        let (is_last, so_far_s) = (part.is_last(), step.time_s..part.times_s.end);
        let quakes_s = self.quakes_s.iter().copied().filter(|&time_s| time_s >= step.time_s);
        let next_quake_s = quakes_s.fold(f64::INFINITY, f64::min);
        let is_to_come =
            !is_last && (so_far_s.end..step.time_s + step.cycle_s).contains(&next_quake_s);
        let broken = if is_to_come { &self.before.broken } else { broken };
        move |row| {
            let is_known = is_last || self.fires_s.get(&row).is_some_and(|&it| it < so_far_s.end);
            let state = if is_known { fiery } else { &self.before.fiery }.get(row);
            let has_burnt =
                state.is_some_and(|it| BURNING.contains(it) || (5..=BURNT_OUT).contains(it));
            let ruin = broken.get(row).map_or(0.0, |&percent| f64::from(percent) / 100.0);
            RUIN_CHANGES * ruin * ruin + if has_burnt { FIRE_CHANGES } else { 0.0 }
        }
    }
}
