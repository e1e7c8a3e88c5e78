//! Where bodies were packed, and where they came to harm.

use super::Curve;
use glam::{IVec2, Vec2};
use rescuesim_geometry::Map;
use rescuesim_picture::round_down;
use rescuesim_proto::LayerSpec;
use rescuesim_record::HeadCounts;
use rescuesim_record::sampler::level_of;
use rescuesim_world::standard::*;
use rescuesim_world::{Layer, TileKey, Tiles, World};

/// In smaller squares two who pass each other would count as a crowd.
pub const DENSITY_CELL_M: f64 = 2.0;
const HARM_CELLS_ACROSS: f64 = 40.0;

pub struct Crowding<'a> {
    map: &'a Map,
    has_levels: bool,
    has_people: bool,
    /// The rows of `bodies` that count for the density.
    rows: Vec<usize>,
    /// By cell and level.
    heads: HeadCounts<([i32; 2], i32)>,
    densest: Curve,
    hit_points: Vec<f32>,
    harm: Tiles,
    harm_cell_m: f64,
}

pub struct Places {
    /// If not, the density is that of whatever else moves.
    pub is_of_people: bool,
    /// Each cell's highest on any one level, 1/m2.
    pub density: Layer,
    pub densest: Curve,
    /// What was lost in each cell, in whole lives' worth of hit points.
    pub harm: Layer,
}

impl<'a> Crowding<'a> {
    pub fn new(world: &World, map: &'a Map) -> Self {
        let kinds = world.column(KIND).unwrap_or_default();
        let has_people = kinds.contains(&CIVILIAN);
        let counts = |kind| match has_people {
            true => kind == CIVILIAN,
            false => kind != OBJECT,
        };
        Self {
            map,
            has_levels: map.areas.iter().any(|area| area.level != 0),
            has_people,
            rows: (0..kinds.len()).filter(|&row| counts(kinds[row])).collect(),
            heads: HeadCounts::default(),
            densest: Curve::default(),
            hit_points: world.column(HIT_POINTS).unwrap_or_default().to_vec(),
            harm: Tiles::new(),
            harm_cell_m: round_down(
                (map.bounds().size().max_element() / HARM_CELLS_ACROSS).max(1.0),
            ),
        }
    }

    pub fn add(&mut self, world: &World, time_s: f64) {
        let columns = world.column(POSITION).zip(world.column(STATUS)).zip(world.column(AREA));
        let Some(((positions, status), areas)) = columns else { return };
        let present = self.rows.iter().filter(|&&row| status.get(row) == Some(&PRESENT));
        let most = self.heads.add_frame(present.map(|&row| {
            let level = if self.has_levels { level_of(self.map, areas[row]) } else { 0 };
            (cell_of(positions[row], DENSITY_CELL_M).to_array(), level)
        }));
        self.densest.add(time_s, per_m2(most));

        let now = world.column(HIT_POINTS).unwrap_or_default();
        for ((before, &now), &at) in self.hit_points.iter_mut().zip(now).zip(positions) {
            if now < *before {
                let lost = (*before - now) / FULL_HIT_POINTS;
                *value_at(&mut self.harm, cell_of(at, self.harm_cell_m)) += lost;
            }
            *before = now;
        }
    }

    pub fn finish(self) -> Places {
        let mut density = Tiles::new();
        for ((cell, _), count) in self.heads.in_order() {
            let highest = value_at(&mut density, cell.into());
            *highest = highest.max(per_m2(count.peak) as f32);
        }
        let layer = |cell_m, tiles| {
            Layer::new(LayerSpec { cell_m, heights_m: vec![0.0], ..LayerSpec::default() }, tiles)
        };
        Places {
            is_of_people: self.has_people,
            density: layer(DENSITY_CELL_M, density),
            densest: self.densest,
            harm: layer(self.harm_cell_m, self.harm),
        }
    }
}

fn per_m2(heads: u32) -> f64 {
    f64::from(heads) / (DENSITY_CELL_M * DENSITY_CELL_M)
}

fn cell_of(at: Vec2, cell_m: f64) -> IVec2 {
    (at.as_dvec2() / cell_m).floor().as_ivec2()
}

fn value_at(tiles: &mut Tiles, cell: IVec2) -> &mut f32 {
    let (key, row, column) = TileKey::of_cell(cell, 0);
    &mut tiles.entry(key).or_default()[row][column]
}
