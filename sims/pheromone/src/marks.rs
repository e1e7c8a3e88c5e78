//! One step's changes to the layer of one pheromone.

use glam::{DVec2, IVec2};
use rescuesim_sim_sdk::Output;
use rescuesim_sim_sdk::world::{Layer, TileKey, Tiles};

/// Agents smell a mark from this level up, mg/m2. Our own choice.
pub const SMELL_THRESHOLD: f64 = 0.1;
/// A fading cell is wiped below this level.
const FADED: f32 = SMELL_THRESHOLD as f32 / 10.0;
const MG_PER_KG: f64 = 1e6;

pub struct Marks<'a> {
    layer: &'a Layer,
    touched: Tiles,
}

impl<'a> Marks<'a> {
    pub fn on(layer: &'a Layer) -> Self {
        Self { layer, touched: Tiles::new() }
    }

    /// Shares the mass among the four nearest cells, so that its centre is the point itself.
    pub fn deposit(&mut self, point: DVec2, mass_kg: f64) {
        let cell_m = self.layer.spec.cell_m;
        let from_centres = point / cell_m - 0.5;
        let corner = from_centres.floor().as_ivec2();
        for cell in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| corner + step) {
            let share = (1.0 - (from_centres - cell.as_dvec2()).abs()).element_product();
            let (key, row, column) = TileKey::of_cell(cell, 0);
            let as_it_was = || self.layer.tiles().get(&key).cloned().unwrap_or_default();
            let tile = self.touched.entry(key).or_insert_with(as_it_was);
            tile[row][column] += (share * mass_kg * MG_PER_KG / (cell_m * cell_m)) as f32;
        }
    }

    pub fn fade(&mut self, share_left: f32) {
        for (key, tile) in self.layer.tiles() {
            self.touched.entry(*key).or_insert_with(|| tile.clone());
        }
        for level in self.touched.values_mut().flat_map(|tile| tile.as_flattened_mut()) {
            *level = Some(*level * share_left).filter(|&level| level >= FADED).unwrap_or(0.0);
        }
    }

    pub fn publish(&self, out: &mut Output) {
        let tiles = self.touched.iter().map(|(&key, tile)| {
            (key, tile.as_flattened().iter().any(|&level| level > 0.0).then_some(&**tile))
        });
        out.write_tiles(&self.layer.spec.name, tiles);
    }
}
