//! Layers at one height. Their tiles all have `z` 0.

use rescuesim_proto::LayerSpec;
use rescuesim_world::standard::HEAD_HEIGHT_M;
use rescuesim_world::{Layer, Tile, TileKey, Tiles};

/// The greatest height that a layer tells of: a head above its highest level.
pub fn top_m(spec: &LayerSpec) -> f64 {
    spec.heights_m.last().unwrap_or(&0.0) + HEAD_HEIGHT_M
}

/// Above the ground.
pub fn at_height(layer: &Layer, height_m: f64) -> Tiles {
    let mut flat = Tiles::new();
    for (z, weight) in layer.heights_around(height_m) {
        let tiles = layer.tiles().iter().filter(|(key, _)| key.z == z);
        combine(&mut flat, tiles, |sum, value| sum + weight * value);
    }
    flat
}

/// Gives each cell of `flat` under these tiles what `rule` makes of its value and theirs.
pub fn combine<'a>(
    flat: &mut Tiles,
    tiles: impl IntoIterator<Item = (&'a TileKey, &'a Box<Tile>)>,
    rule: impl Fn(f32, f32) -> f32,
) {
    for (&key, tile) in tiles {
        let cells = flat.entry(TileKey { z: 0, ..key }).or_default().as_flattened_mut();
        cells
            .iter_mut()
            .zip(tile.as_flattened())
            .for_each(|(cell, &value)| *cell = rule(*cell, value));
    }
}

/// With the name, the unit and the cells of `spec`.
pub fn layer_like(spec: &LayerSpec, flat: Tiles) -> Layer {
    Layer::new(LayerSpec { heights_m: vec![0.0], ..spec.clone() }, flat)
}

pub fn values(tiles: &Tiles) -> impl Iterator<Item = f32> {
    tiles.values().flat_map(|tile| tile.as_flattened()).copied()
}
