//! The pieces that quakes shake off ceilings and facades. The constants are our own guesses.

use crate::falls;
use crate::ground::Ground;
use crate::quakes::{Progress, Quakes};
use crate::timetable::{Cycle, Timetable};
use glam::{DVec2, DVec3};
use rand::RngExt;
use rescuesim_sim_sdk::geometry::{Area, AreaKind, Segment, overlay};
use rescuesim_sim_sdk::settings::Quake;
use rescuesim_sim_sdk::world::random::Stream;
use rescuesim_sim_sdk::world::standard::{Fall, HEAD_HEIGHT_M};
use std::collections::BTreeMap;

const PANEL_M: DVec3 = DVec3::new(1.0, 1.0, 0.1);
const CLADDING_M: DVec3 = DVec3::new(0.6, 0.6, 0.2);
/// A piece of a facade lands beyond the debris by up to this share of the height that it comes from.
const SCATTER: f64 = 1.0 / 3.0;
/// Of one quake. If more are due, all buildings shed fewer.
const MOST_PIECES: f64 = 1e6;

/// It follows from the seed alone, so nothing of it is saved.
pub struct Shedding {
    progress: Progress,
    fallen: Vec<f64>,
    /// Of the quakes that still have some to come.
    pub pieces: Vec<Timetable<Fall>>,
}

/// What one quake does to one area of a building.
struct Shower<'a> {
    area: &'a Area,
    /// Pieces for each m2.
    of_ceiling: f64,
    of_facade: f64,
    debris_m: f64,
}

impl Shedding {
    pub fn new(buildings: usize) -> Self {
        Self { progress: Progress::new(buildings), fallen: vec![0.0; buildings], pieces: vec![] }
    }

    /// Draws the pieces of the quakes that begin by the end of the cycle.
    pub fn catch_up(&mut self, cycle: Cycle, quakes: &Quakes, ground: &Ground) {
        self.pieces.retain(|pieces| pieces.next_s(cycle.start_s).is_finite());
        while quakes.sheds() && quakes.next_s(&self.progress) < cycle.end_s {
            let number = quakes.strike(&mut self.progress);
            let (quake, brokenness) = (quakes.quake(number), &self.progress.brokenness);
            let throws = quakes.throws(number, brokenness, &mut self.fallen).into_iter();
            let debris_m = BTreeMap::from_iter(throws.map(|(building, far)| (building.id, far)));
            let (acceleration, duration_s) = quake.shaking();
            if quake.start.0 + duration_s < cycle.start_s {
                continue;
            }
            let strength = (acceleration / Quake::USUAL_ACCELERATION).min(1.0);
            let showers = Vec::from_iter(quakes.rows.iter().filter_map(|(&id, &row)| {
                let (building, settings) = (&quakes.buildings[row], &quakes.settings);
                let share = strength * f64::from(brokenness[row]) / 100.0;
                let outer = if id == building.id { share } else { 0.0 };
                (share > 0.0 && !building.refuge).then_some(Shower {
                    area: ground.map.area(id)?,
                    of_ceiling: share * settings.ceiling_falls.of(building.material),
                    of_facade: outer * settings.facade_falls.of(building.material),
                    debris_m: debris_m.get(&id).copied().unwrap_or(0.0),
                })
            }));
            let thinning = (MOST_PIECES / showers.iter().map(Shower::draws).sum::<f64>()).min(1.0);
            let pieces = showers.iter().flat_map(|shower| {
                let mut rng = quakes.stream("collapse.falls", number, shower.area.id.0);
                let mut pieces = shower.ceiling(thinning, &mut rng);
                pieces.extend(shower.facade(thinning, ground, &mut rng));
                pieces.into_iter().map(move |piece| {
                    let from_s = quake.start.0 + duration_s * rng.random::<f64>();
                    (from_s, Fall { from_s, ..piece })
                })
            });
            self.pieces.push(pieces.collect());
        }
    }
}

impl Shower<'_> {
    /// How many spots are tried, on average.
    fn draws(&self) -> f64 {
        let walls_m: f64 = self.area.shape.edges().map(|wall| wall.length()).sum();
        self.of_ceiling * self.area.shape.bounds().size().element_product()
            + self.of_facade * walls_m * self.area.height
    }

    fn ceiling(&self, thinning: f64, rng: &mut Stream) -> Vec<Fall> {
        let (area, bounds) = (self.area, self.area.shape.bounds());
        let count = rounded(thinning * self.of_ceiling * bounds.size().element_product(), rng);
        // A building of one storey is a hall, whose ceiling is its roof.
        let is_hall = area.kind == AreaKind::Building && area.floors == 1;
        let drop_m = if is_hall { area.height } else { Area::STOREY_HEIGHT } - PANEL_M.z;
        let spots =
            (0..count).map(|_| bounds.min + bounds.size() * DVec2::from(rng.random::<[f64; 2]>()));
        let panel =
            |spot: DVec2| falls::onto(area, spot.extend(area.floor_at(spot) + drop_m), PANEL_M);
        spots.filter(|&spot| area.shape.contains(spot)).map(panel).collect()
    }

    /// Those that land on a roof, or where nobody walks, are left out.
    fn facade(&self, thinning: f64, ground: &Ground, rng: &mut Stream) -> Vec<Fall> {
        let (building, mut pieces) = (self.area, Vec::new());
        for (number, ring) in building.shape.rings.iter().enumerate() {
            let side = if overlay::winds_left(ring) == (number == 0) { -1.0 } else { 1.0 };
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let wall_m2 = Segment { from, to }.length() * building.height;
                for _ in 0..rounded(thinning * self.of_facade * wall_m2, rng) {
                    let [along, up, out]: [f64; 3] = rng.random();
                    let height_m = HEAD_HEIGHT_M + up * (building.height - HEAD_HEIGHT_M);
                    let away_m = self.debris_m + CLADDING_M.x / 2.0 + out * SCATTER * height_m;
                    let spot =
                        from.lerp(to, along) + (to - from).perp().normalize() * side * away_m;
                    let street = ground.open_ground_at(spot, building.level);
                    let point = spot.extend(building.floor_z + height_m);
                    pieces.extend(street.map(|street| falls::onto(street, point, CLADDING_M)));
                }
            }
        }
        pieces
    }
}

/// Up or down, so that it is right on average.
fn rounded(count: f64, rng: &mut Stream) -> u32 {
    (count + rng.random::<f64>()) as u32
}
