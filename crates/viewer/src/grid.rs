//! A layer's sparse tiles as one dense texture.

use crate::packet::Packet;
use glam::{IVec2, ivec2};
use rescuesim_world::{Layer, TILE_SIDE, TileKey};
use serde_json::{Value, json};

const MOST_CELLS_A_SIDE: i32 = 1024;
const MOST_CELLS: i32 = 1 << 20;

/// With `height_m`, that height alone.
pub fn encode(layer: &Layer, height_m: Option<f64>, packet: &mut Packet) -> Value {
    let heights_m = height_m.map_or_else(|| layer.spec.heights_m.clone(), |height| vec![height]);
    let (extent, mut values) = (Extent::around(layer, heights_m.len()), Vec::new());
    for &height_m in &heights_m {
        let mut blend = vec![0.0; extent.size.element_product() as usize];
        for (z, weight) in layer.heights_around(height_m) {
            let plane = extent.plane(layer, z);
            blend.iter_mut().zip(plane).for_each(|(sum, value)| *sum += weight * value);
        }
        values.append(&mut blend);
    }
    let cell_m = layer.spec.cell_m * f64::from(1u32 << extent.halvings);
    json!({
        "corner": extent.first.as_dvec2() * cell_m,
        "cell_m": cell_m,
        "columns": extent.size.x,
        "rows": extent.size.y,
        "heights_m": heights_m,
        "max": values.iter().copied().fold(0.0, f32::max),
        "values": packet.array(&values),
    })
}

/// Counted in cells that each join 2^`halvings` of the layer's a side. These keep to one lattice, so
/// that a cloud does not flicker as it grows.
#[derive(Default)]
struct Extent {
    first: IVec2,
    size: IVec2,
    halvings: u32,
}

fn first_cell(key: &TileKey) -> IVec2 {
    // Far beyond any map, and near enough that no difference overflows.
    let limit = IVec2::splat(1 << 25);
    ivec2(key.x, key.y).clamp(-limit, limit) * TILE_SIDE as i32
}

impl Extent {
    fn around(layer: &Layer, heights: usize) -> Self {
        let corners = || layer.tiles().keys().map(first_cell);
        let ends = corners().reduce(IVec2::min).zip(corners().reduce(IVec2::max));
        let Some((least, most)) = ends else { return Self::default() };
        let halved = |halvings: u32| {
            let (first, last) = (least >> halvings, (most + TILE_SIDE as i32 - 1) >> halvings);
            Self { first, size: last - first + 1, halvings }
        };
        let fits = |Self { size, .. }: &Self| {
            size.max_element() <= MOST_CELLS_A_SIDE
                && size.element_product() * heights as i32 <= MOST_CELLS
        };
        (0..u32::BITS).map(halved).find(fits).unwrap_or_default()
    }

    /// Of the cells that one joins, it takes the value furthest from zero.
    fn plane(&self, layer: &Layer, z: u32) -> Vec<f32> {
        let mut plane = vec![0.0f32; self.size.element_product() as usize];
        let [start, end] = [i32::MIN, i32::MAX].map(|end| TileKey { z, y: end, x: end });
        for (key, tile) in layer.tiles().range(start..=end) {
            let corner = first_cell(key);
            for (y, row) in (corner.y..).zip(tile.iter()) {
                let before = ((y >> self.halvings) - self.first.y) * self.size.x - self.first.x;
                if self.halvings == 0 {
                    plane[(before + corner.x) as usize..][..TILE_SIDE].copy_from_slice(row);
                    continue;
                }
                for (x, &value) in (corner.x..).zip(row) {
                    let cell = &mut plane[(before + (x >> self.halvings)) as usize];
                    *cell = if value.abs() > cell.abs() { value } else { *cell };
                }
            }
        }
        plane
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_proto::LayerSpec;
    use rescuesim_world::Tiles;

    fn layer(cells: &[(IVec2, f32)]) -> Layer {
        let mut tiles = Tiles::new();
        for &(cell, value) in cells {
            let (key, row, column) = TileKey::of_cell(cell, 0);
            tiles.entry(key).or_default()[row][column] = value;
        }
        Layer::new(LayerSpec { cell_m: 1.0, heights_m: vec![0.0], ..LayerSpec::default() }, tiles)
    }

    #[test]
    fn a_wide_layer_is_coarsened_and_keeps_its_peaks_in_their_places() {
        let cells = [(ivec2(-1501, -3), 2.0), (ivec2(-1502, -4), 1.0), (ivec2(1500, 9), -5.0)];
        let layer = layer(&cells);
        let extent @ Extent { first, size, halvings } = Extent::around(&layer, 1);
        let values = extent.plane(&layer, 0).into_iter().zip(0..).filter(|it| it.0 != 0.0);
        let found = values.map(|(value, at)| (first + ivec2(at % size.x, at / size.x), value));
        assert_eq!(halvings, 2);
        assert_eq!(Vec::from_iter(found), [(ivec2(-376, -1), 2.0), (ivec2(375, 2), -5.0)]);
    }

    #[test]
    fn tiles_that_lie_as_far_apart_as_they_can_still_give_a_small_grid() {
        let layer = layer(&[(IVec2::MIN, 1.0), (IVec2::MAX, 3.0)]);
        let grid = encode(&layer, None, &mut Packet::default());
        assert!(grid["max"] == 3.0 && grid["columns"].as_u64() <= Some(1024), "{grid}");
    }
}
