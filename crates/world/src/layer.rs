//! Grids in sparse tiles.

use crate::DeltaError;
use crate::packed::{first_not_finite, pack};
use glam::{DVec2, DVec3, IVec2};
use rescuesim_proto::{self as proto, LayerDelta, LayerSpec, ValueType};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt, sync::OnceLock};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

pub const TILE_SIDE: usize = 16;
const MAX_TILES: usize = 1_048_576;

/// Rows of cells from south to north, each from west to east.
pub type Tile = [[f32; TILE_SIDE]; TILE_SIDE];
pub type Tiles = BTreeMap<TileKey, Box<Tile>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TileKey {
    /// An index into the layer's heights.
    pub z: u32,
    pub y: i32,
    pub x: i32,
}

impl TileKey {
    /// The tile that holds a cell, and the cell's row and column in it.
    pub fn of_cell(cell: IVec2, z: u32) -> (Self, usize, usize) {
        let side = IVec2::splat(TILE_SIDE as i32);
        let (tile, within) = (cell.div_euclid(side), cell.rem_euclid(side));
        (Self { z, y: tile.y, x: tile.x }, within.y as usize, within.x as usize)
    }

    pub fn of(tile: &proto::Tile) -> Self {
        Self { z: tile.z, y: tile.y, x: tile.x }
    }

    /// Replaces this tile, or removes it.
    pub fn delta(self, tile: Option<&Tile>) -> proto::Tile {
        let values = tile.map(|tile| pack(tile)).unwrap_or_default();
        proto::Tile { x: self.x, y: self.y, z: self.z, values }
    }
}

impl fmt::Display for TileKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x, self.y, self.z)
    }
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub spec: LayerSpec,
    tiles: Tiles,
    hash: OnceLock<u64>,
}

impl Layer {
    pub fn new(spec: LayerSpec, tiles: Tiles) -> Self {
        Self { spec, tiles, hash: OnceLock::new() }
    }

    pub fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    pub fn into_tiles(self) -> Tiles {
        self.tiles
    }

    pub fn cell(&self, cell: IVec2, z: u32) -> f32 {
        let (key, row, column) = TileKey::of_cell(cell, z);
        self.tiles.get(&key).map_or(0.0, |tile| tile[row][column])
    }

    /// Interpolates between cell centres and between heights.
    pub fn sample(&self, point: DVec3) -> f32 {
        let at = |(z, weight): (u32, f32)| weight * self.sample_height(point.truncate(), z);
        self.heights_around(point.z).map(at).fold(0.0, |sum, part| sum + part)
    }

    /// Whether a sample between these corners could be anything but zero.
    pub fn reaches_into(&self, min: DVec2, max: DVec2) -> bool {
        let tile_at =
            |point: DVec2| TileKey::of_cell((point / self.spec.cell_m).floor().as_ivec2(), 0).0;
        let (first, last) = (tile_at(min - self.spec.cell_m), tile_at(max + self.spec.cell_m));
        (0..self.spec.heights_m.len() as u32).any(|z| {
            let mut rows = self.tiles.range(TileKey { z, ..first }..=TileKey { z, ..last });
            rows.any(|(key, _)| (first.x..=last.x).contains(&key.x))
        })
    }

    /// The one or two heights that a value at `height_m` is blended from, with their weights.
    pub fn heights_around(&self, height_m: f64) -> impl Iterator<Item = (u32, f32)> + use<> {
        let heights = &self.spec.heights_m;
        let above = heights.partition_point(|&height| height < height_m).min(heights.len() - 1);
        let below = above.saturating_sub(1);
        let share = match heights[above] - heights[below] {
            0.0 => 1.0,
            gap => ((height_m - heights[below]) / gap).min(1.0) as f32,
        };
        [(below as u32, 1.0 - share), (above as u32, share)]
            .into_iter()
            .filter(|&(_, weight)| weight > 0.0)
    }

    fn sample_height(&self, point: DVec2, z: u32) -> f32 {
        let from_centres = point / self.spec.cell_m - 0.5;
        let corner = from_centres.floor();
        let (share, corner) = ((from_centres - corner).as_vec2(), corner.as_ivec2());
        let (key, row, column) = TileKey::of_cell(corner, z);
        let steps = [(0, 0), (1, 0), (0, 1), (1, 1)];
        let [south_west, south_east, north_west, north_east] = if row.max(column) < TILE_SIDE - 1 {
            let Some(tile) = self.tiles.get(&key) else { return 0.0 };
            steps.map(|(x, y)| tile[row + y as usize][column + x as usize])
        } else {
            steps.map(|step| self.cell(corner.saturating_add(step.into()), z))
        };
        let south = south_west + (south_east - south_west) * share.x;
        let north = north_west + (north_east - north_west) * share.x;
        south + (north - south) * share.y
    }

    pub(crate) fn check(&self, delta: &LayerDelta) -> Result<(), DeltaError> {
        let (name, heights) = (|| delta.layer.clone(), self.spec.heights_m.len());
        let mut tile_count = self.tiles.len();
        for write in &delta.tiles {
            let (tile, found, needed) = (TileKey::of(write), write.values.len(), size_of::<Tile>());
            if tile.z as usize >= heights {
                return Err(DeltaError::TileTooHigh { layer: name(), tile, heights });
            }
            if found != 0 && found != needed {
                return Err(DeltaError::WrongLength { name: name(), found, needed });
            }
            if let Some((_, value)) = first_not_finite(ValueType::F32, &write.values) {
                return Err(DeltaError::TileNotFinite { layer: name(), tile, value });
            }
            tile_count += usize::from(found != 0 && !self.tiles.contains_key(&tile));
        }
        if tile_count > MAX_TILES {
            return Err(DeltaError::TooLarge { name: name(), limit: MAX_TILES, things: "tiles" });
        }
        Ok(())
    }

    pub(crate) fn apply(&mut self, delta: &LayerDelta) -> Result<(), DeltaError> {
        self.check(delta)?;
        self.hash.take();
        for write in &delta.tiles {
            if write.values.is_empty() {
                self.tiles.remove(&TileKey::of(write));
            } else {
                let tile = self.tiles.entry(TileKey::of(write)).or_default();
                bytemuck::bytes_of_mut(&mut **tile).copy_from_slice(&write.values);
            }
        }
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.tiles.clear();
        self.hash.take();
    }

    pub(crate) fn snapshot(&self) -> LayerDelta {
        let tiles = self.tiles.iter().map(|(key, tile)| key.delta(Some(tile))).collect();
        LayerDelta { layer: self.spec.name.clone(), tiles }
    }

    pub(crate) fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            let mut hasher = Xxh3::new();
            for (key, tile) in &self.tiles {
                hasher.update(bytemuck::bytes_of(&[key.x, key.y, key.z as i32]));
                hasher.update(&xxh3_64(bytemuck::bytes_of(&**tile)).to_le_bytes());
            }
            hasher.digest()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec3;

    #[test]
    fn sampling_is_exact_for_a_linear_field_across_tiles_and_heights() {
        let field = |point: DVec3| (100.0 + point.x + 2.0 * point.y + 3.0 * point.z) as f32;
        let spec = LayerSpec { cell_m: 2.0, heights_m: vec![1.0, 5.0], ..LayerSpec::default() };
        let mut tiles = Tiles::new();
        for (x, y) in (-16..16).flat_map(|x| (-16..16).map(move |y| (x, y))) {
            for (z, &height) in (0..).zip(&spec.heights_m) {
                let (key, row, column) = TileKey::of_cell(IVec2::new(x, y), z);
                let centre = dvec3(f64::from(2 * x + 1), f64::from(2 * y + 1), height);
                tiles.entry(key).or_default()[row][column] = field(centre);
            }
        }
        let layer = Layer::new(spec, tiles);
        for point in [dvec3(0.25, -0.5, 2.0), dvec3(-7.5, 12.25, 5.0), dvec3(9.0, 9.0, 1.0)] {
            assert_eq!(layer.sample(point), field(point));
        }
        assert_eq!(layer.sample(dvec3(3.0, 3.0, 50.0)), field(dvec3(3.0, 3.0, 5.0)));
        assert_eq!(layer.sample(dvec3(3.0, 3.0, 0.0)), field(dvec3(3.0, 3.0, 1.0)));
        assert_eq!(layer.sample(dvec3(1e30, -1e30, 1.0)), 0.0);
    }
}
