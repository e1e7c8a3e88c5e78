//! How layers such as smoke shorten sight.

use glam::DVec3;
use rescuesim_world::Layer;

/// An unlit object vanishes where extinction times distance reaches this (Jin).
const VANISHING_DEPTH: f64 = 3.0;
const MAX_SAMPLES: f64 = 64.0;

/// The layers that dim one agent's sight.
pub(super) struct Haze<'a> {
    eye: DVec3,
    layers: Vec<&'a Layer>,
}

impl<'a> Haze<'a> {
    pub fn around(dimming: &[&'a Layer], eye: DVec3, range_m: f64) -> Self {
        let (min, max) = (eye.truncate() - range_m, eye.truncate() + range_m);
        Self {
            eye,
            layers: dimming.iter().copied().filter(|layer| layer.reaches_into(min, max)).collect(),
        }
    }

    pub fn is_clear_to(&self, target: DVec3) -> bool {
        self.layers.iter().map(|layer| self.optical_depth(layer, target)).sum::<f64>()
            < VANISHING_DEPTH
    }

    fn optical_depth(&self, layer: &Layer, target: DVec3) -> f64 {
        let length = self.eye.distance(target);
        let samples = (length / layer.spec.cell_m).ceil().clamp(1.0, MAX_SAMPLES);
        let value =
            |sample: u32| layer.sample(self.eye.lerp(target, (f64::from(sample) + 0.5) / samples));
        f64::from((0..samples as u32).map(value).sum::<f32>()) * layer.spec.extinction * length
            / samples
    }
}
