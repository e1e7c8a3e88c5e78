//! One step's changes to the layer of one pheromone on the ground.

use glam::{DVec2, DVec3, IVec2, ivec2};
use rescuesim_sim_sdk::Output;
use rescuesim_sim_sdk::geometry::{AreaKind, Map};
use rescuesim_sim_sdk::world::standard::HEAD_HEIGHT_M;
use rescuesim_sim_sdk::world::{Layer, TILE_SIDE, TileKey, Tiles};

/// A fading cell is wiped below this share of what agents smell.
const FADED: f64 = 0.1;
const MG_PER_KG: f64 = 1e6;
/// As many as a layer may have.
const MAX_STOREYS: usize = 64;
const LEAST_STOREY_M: f64 = 1.0;

/// A layer has a height for each storey. It is that of the noses there, which is where agents sample it.
pub fn nose_heights_m(map: &Map) -> Vec<f64> {
    let floors =
        map.areas.iter().filter(|area| area.slope == DVec2::ZERO && area.kind != AreaKind::Water);
    let mut heights_m = Vec::from_iter(floors.map(|area| area.floor_z).chain([0.0]));
    heights_m.sort_by(f64::total_cmp);
    heights_m.dedup_by(|upper, lower| *upper - *lower < LEAST_STOREY_M);
    heights_m.iter().take(MAX_STOREYS).map(|floor_m| floor_m + HEAD_HEIGHT_M).collect()
}

pub struct Marks<'a> {
    layer: &'a Layer,
    touched: Tiles,
    /// What 1 mg/m2 weighs over a cell.
    kg_per_level: f64,
}

impl<'a> Marks<'a> {
    pub fn on(layer: &'a Layer) -> Self {
        let kg_per_level = layer.spec.cell_m * layer.spec.cell_m / MG_PER_KG;
        Self { layer, touched: Tiles::new(), kg_per_level }
    }

    /// Shares the mass among the four nearest cells, so that its centre is the point itself. On a
    /// stair it is also shared between the storeys.
    pub fn deposit(&mut self, feet: DVec3, mass_kg: f64) {
        let from_centres = feet.truncate() / self.layer.spec.cell_m - 0.5;
        let corner = from_centres.floor().as_ivec2();
        for (storey, weight) in self.layer.heights_around(feet.z + HEAD_HEIGHT_M) {
            for cell in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| corner + step) {
                let share = (1.0 - (from_centres - cell.as_dvec2()).abs()).element_product();
                let (key, row, column) = TileKey::of_cell(cell, storey);
                let as_it_was = || self.layer.tiles().get(&key).cloned().unwrap_or_default();
                let tile = self.touched.entry(key).or_insert_with(as_it_was);
                tile[row][column] += weight * (share * mass_kg / self.kg_per_level) as f32;
            }
        }
    }

    /// Call it before any deposit. Tells `lose` where and how many kg go, and returns the kg left.
    pub fn fade(&mut self, share_left: f32, mut lose: impl FnMut(DVec3, f64)) -> f64 {
        let (spec, mut left) = (&self.layer.spec, 0.0);
        let faded = (spec.smell_threshold * FADED) as f32;
        self.touched = self.layer.tiles().clone();
        for (key, tile) in &mut self.touched {
            let floor_m = spec.heights_m[key.z as usize] - HEAD_HEIGHT_M;
            let (side, cells) = (TILE_SIDE as i32, (0..).zip(tile.as_flattened_mut()));
            for (index, level) in cells.filter(|(_, level)| **level > 0.0) {
                let kept = Some(*level * share_left).filter(|&kept| kept >= faded).unwrap_or(0.0);
                let cell = ivec2(key.x, key.y) * side + ivec2(index % side, index / side);
                let place = ((cell.as_dvec2() + 0.5) * spec.cell_m).extend(floor_m);
                lose(place, (f64::from(*level) - f64::from(kept)) * self.kg_per_level);
                (*level, left) = (kept, left + f64::from(kept));
            }
        }
        left * self.kg_per_level
    }

    pub fn publish(&self, out: &mut Output) {
        let tiles = self.touched.iter().map(|(&key, tile)| {
            (key, tile.as_flattened().iter().any(|&level| level > 0.0).then_some(&**tile))
        });
        out.write_tiles(&self.layer.spec.name, tiles);
    }
}
