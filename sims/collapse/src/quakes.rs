//! What each quake does to the buildings. It depends on the seed alone, so it can be drawn ahead.

use crate::ground::Ground;
use rand::RngExt;
use rescuesim_sim_sdk::Shake;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind, Polygon, overlay};
use rescuesim_sim_sdk::settings::{CollapseSettings, Quake, Settings};
use rescuesim_sim_sdk::world::random::{Stream, normal, stream};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A quake on the border of two cycles belongs to the later one, however the times are rounded.
const SLACK_S: f64 = 1e-6;

pub struct Quakes {
    /// By row of the table `buildings`.
    pub buildings: Vec<Area>,
    /// The row of each building, also under the ids of its upper floors and stairs.
    pub rows: BTreeMap<AreaId, usize>,
    pub settings: CollapseSettings,
    /// In order of time.
    quakes: Vec<Quake>,
    seed: u64,
}

/// The buildings after the first few quakes.
#[derive(Serialize, Deserialize)]
pub struct Progress {
    pub quakes: usize,
    /// %.
    pub brokenness: Vec<u8>,
}

impl Progress {
    pub fn new(buildings: usize) -> Self {
        Self { quakes: 0, brokenness: vec![0; buildings] }
    }
}

impl Quakes {
    pub fn new(ground: &Ground, settings: &Settings) -> Self {
        let areas = ground.map.areas.iter();
        let buildings: Vec<_> = areas.clone().filter(|area| is_building(area)).cloned().collect();
        let mut rows: BTreeMap<_, _> = buildings.iter().map(|area| area.id).zip(0..).collect();
        for room in areas.filter(|area| matches!(area.kind, AreaKind::Room | AreaKind::Stair)) {
            let row = building_of(room, ground).map(|building| rows[&building]);
            rows.extend(row.map(|row| (room.id, row)));
        }
        let mut quakes = settings.quakes.clone();
        quakes.sort_by(|a, b| a.start.0.total_cmp(&b.start.0));
        Self { buildings, rows, settings: settings.collapse.clone(), quakes, seed: settings.seed }
    }

    pub fn quake(&self, number: usize) -> &Quake {
        &self.quakes[number]
    }

    /// Whether pieces may come off buildings.
    pub fn sheds(&self) -> bool {
        let shakes = self.quakes.iter().any(|quake| quake.shaking().0 > 0.0);
        self.settings.falls && shakes && !self.buildings.is_empty()
    }

    /// Infinite after the last.
    pub fn next_s(&self, progress: &Progress) -> f64 {
        self.quakes.get(progress.quakes).map_or(f64::INFINITY, |quake| quake.start.0 + SLACK_S)
    }

    /// Adds the next quake, and returns its number.
    pub fn strike(&self, progress: &mut Progress) -> usize {
        let (quake, settings) = (progress.quakes, &self.settings);
        for (building, brokenness) in self.buildings.iter().zip(&mut progress.brokenness) {
            let mut rng = self.stream("collapse.brokenness", quake, building.id.0);
            if let Some(class) = pick(settings.odds.of(building.material), &mut rng) {
                let scatter = settings.brokenness_spread[class] * normal(&mut rng);
                let drawn = (settings.brokenness[class] + scatter).clamp(0.0, 100.0);
                *brokenness = (drawn as u8).max(*brokenness);
            }
        }
        progress.quakes += 1;
        quake
    }

    /// For the cycle that begins at this time; `None` if the ground stays still.
    pub fn shake(&self, quake: usize, cycle_start_s: f64) -> Option<Shake> {
        let (acceleration, duration_s) = self.quakes[quake].shaking();
        (acceleration > 0.0).then(|| Shake {
            acceleration: acceleration as f32,
            start_s: (self.quakes[quake].start.0 - cycle_start_s).max(0.0) as f32,
            duration_s: duration_s as f32,
        })
    }

    /// The buildings that throw debris, and how far in metres. Adds to what has fallen of each.
    pub fn throws(&self, quake: usize, brokenness: &[u8], fallen: &mut [f64]) -> Vec<(&Area, f64)> {
        let CollapseSettings { debris, floor_height, extent: [least, most], .. } = self.settings;
        let intensity = self.quakes[quake].intensity.min(1.0);
        let buildings = self.buildings.iter().zip(brokenness).zip(fallen);
        let throws = buildings.filter_map(|((building, &percent), fallen)| {
            let draw: f64 = self.stream("collapse.extent", quake, building.id.0).random();
            let standing = (1.0 - *fallen).max(0.0);
            let share =
                standing * f64::from(percent) / 100.0 * intensity * (least + (most - least) * draw);
            *fallen += share;
            let reach_m = share * f64::from(building.floors) * floor_height;
            (debris && reach_m > 0.0).then_some((building, reach_m))
        });
        throws.collect()
    }

    /// For one building or body in one quake.
    pub fn stream(&self, purpose: &str, quake: usize, id: u32) -> Stream {
        stream(self.seed, purpose, (quake as u64) << 32 | u64::from(id))
    }
}

fn is_building(area: &Area) -> bool {
    area.kind == AreaKind::Building
}

/// The one that most of a room lies over, if more than a sliver does. Holes count as the building's,
/// since a stair is cut out of it.
fn building_of(room: &Area, ground: &Ground) -> Option<AreaId> {
    let near = ground.areas_near(room.shape.bounds()).filter(|area| is_building(area));
    let overlaps = near.map(|building| {
        let outline = Polygon { rings: building.shape.rings[..1].into() };
        let shared = overlay::intersection(&outline, &room.shape);
        (shared.iter().map(Polygon::area_m2).sum::<f64>(), building.id)
    });
    let largest = overlaps.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    largest.filter(|&(shared_m2, _)| shared_m2 >= 1.0).map(|(_, id)| id)
}

/// One of some outcomes that rule each other out, or none of them.
pub fn pick(odds: &[f64], rng: &mut Stream) -> Option<usize> {
    let mut draw: f64 = rng.random();
    odds.iter().position(|share| {
        draw -= share;
        draw < 0.0
    })
}
