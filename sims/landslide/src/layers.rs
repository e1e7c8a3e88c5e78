//! The thickness of all slides together, now and at its most.

use crate::bed::Bed;
use crate::picture::Picture;
use crate::release::Release;
use rescuesim_sim_sdk::Output;
use rescuesim_sim_sdk::proto::LayerSpec;
use rescuesim_sim_sdk::world::Tiles;
use rescuesim_sim_sdk::world::standard::{LANDSLIDE, peak_layer_name};
use serde::{Deserialize, Serialize};

/// The layer's cells are a power of two of metres, from this many spacings of particles.
const CELL_SPACINGS: f64 = 1.25;
/// So that the layer can be exported.
const MOST_CELLS_ACROSS: f64 = 4096.0;

#[derive(Default, Serialize, Deserialize)]
pub struct Layers {
    /// Of the slides that have stopped.
    deposits: Tiles,
    thickness: Tiles,
    peak: Tiles,
}

impl Layers {
    pub fn begin_frame(&mut self) {
        self.thickness.clone_from(&self.deposits);
    }

    pub fn add(&mut self, slide: &Picture, has_stopped: bool) {
        slide.add_to(&mut self.thickness);
        if has_stopped {
            slide.add_to(&mut self.deposits);
        }
    }

    pub fn end_frame(&mut self) {
        for (&key, tile) in &self.thickness {
            let cells = self.peak.entry(key).or_default().as_flattened_mut().iter_mut();
            cells.zip(tile.as_flattened()).for_each(|(most, now)| *most = most.max(*now));
        }
    }

    pub fn publish(&self, out: &mut Output) {
        out.write_layer(LANDSLIDE, &self.thickness);
        out.write_layer(&peak_layer_name(LANDSLIDE), &self.peak);
    }
}

pub fn specs(cell_m: f64) -> Vec<LayerSpec> {
    let flat = LayerSpec { unit: "m".into(), cell_m, heights_m: vec![0.0], ..LayerSpec::default() };
    [LANDSLIDE.into(), peak_layer_name(LANDSLIDE)]
        .map(|name| LayerSpec { name, ..flat.clone() })
        .into()
}

/// For the finest slide, unless that would make a coarse one dear to draw.
pub fn cell_m(releases: &[Release], bed: &Bed) -> f64 {
    let spacings_m = releases.iter().map(|release| release.spacing_m(release.count));
    let finest_m = spacings_m.clone().reduce(f64::min).unwrap_or(1.0);
    let wanted_m = CELL_SPACINGS * finest_m.max(spacings_m.fold(0.0, f64::max) / 3.0);
    let least_m = wanted_m.max(bed.map_bounds.size().max_element() / MOST_CELLS_ACROSS);
    libm::exp2(libm::log2(least_m).ceil())
}
