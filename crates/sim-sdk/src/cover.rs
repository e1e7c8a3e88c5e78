//! Covers a cloud, or any cells of a grid, with a few circles.

use crate::indoors::IndoorLevels;
use crate::{Breathers, Look, MOST_WARNINGS, Warning};
use glam::{IVec2, ivec2};
use rescuesim_geometry::{Bounds, Solid};
use rescuesim_world::standard::BUILDINGS;
use rescuesim_world::{Id, Layer, TILE_SIDE, World};
use std::f32::consts::PI;

/// That of a harmful level.
pub const LEAST_DANGER: f32 = 0.125;
/// From a harmful level to a deadly one, in steps of equal ratio. Our own choice.
const DANGERS: [f32; 4] = [LEAST_DANGER, 0.25, 0.5, 1.0];
/// By this share, the same level may differ between a layer and a column.
const ROUNDING: f32 = 0.035;
/// What `avoid` accepts.
const MOST_RADIUS_M: f32 = 10_000.0;

/// The levels of a substance that matter to people, mg/m3.
#[derive(Clone, Copy, Debug)]
pub struct Cloud {
    /// `None` if it is noticed only once it harms.
    pub smelt: Option<f64>,
    pub harmful: f64,
    pub deadly: f64,
    /// How far beyond its harmful part it is noticed.
    pub noticed_m: f32,
}

impl Cloud {
    /// Circles round each level at the layer's lowest height, and the buildings whose air has reached one.
    pub fn warnings(
        &self,
        world: &World,
        substance: &str,
        look: &Look,
        breathers: &Breathers,
    ) -> Vec<Warning> {
        let Some(layer) = world.layer(look.layer) else { return Vec::new() };
        let (levels, airborne) = (self.levels(), Warning { airborne: 1.0, ..Warning::default() });
        let (indoors, part) = (IndoorLevels::of(world, substance), look.part);
        let filled = |solid: &Solid| {
            let inside = indoors.at(world.row_of(BUILDINGS, Id(solid.building?.0))?, part);
            (inside > 0.0).then(|| (solid.shape.bounds(), inside))
        };
        let near = |bounds| breathers.solids.iter().flat_map(move |solids| solids.near(bounds));
        let cells =
            outdoor_cells(layer, levels[0].0, |bounds| near(bounds).filter_map(filled).collect());
        let circles = levels.iter().flat_map(|&(level, danger)| {
            let noticed_m = if danger > 0.0 { self.noticed_m } else { 0.0 };
            let high = cells.iter().filter(|cell| cell.1 >= level).map(|cell| cell.0);
            Warning { danger, noticed_m, ..airborne }
                .over_cells(high.collect(), layer.spec.cell_m as f32)
        });
        let buildings = (0..indoors.means.len()).filter_map(|row| {
            let found = indoors.at(row, part);
            let &(_, danger) = levels.iter().rfind(|&&(level, _)| found >= level)?;
            Some(Warning { building: (row + 1) as f32, danger, ..airborne })
        });
        circles.chain(buildings).collect()
    }

    /// Ascending, each with its danger.
    fn levels(&self) -> Vec<(f32, f32)> {
        let harmful = self.harmful.min(self.deadly);
        let of_step = |(step, danger): (usize, f32)| {
            let share = step as f64 / (DANGERS.len() - 1) as f64;
            ((self.deadly * libm::pow(harmful / self.deadly, 1.0 - share)) as f32, danger)
        };
        let smelt = self.smelt.filter(|&smelt| smelt < harmful).map(|smelt| (smelt as f32, 0.0));
        smelt.into_iter().chain(DANGERS.into_iter().enumerate().map(of_step)).collect()
    }
}

/// Some cells, and the first and the last corner round them.
struct Piece {
    cells: Vec<IVec2>,
    min: IVec2,
    max: IVec2,
}

impl Piece {
    fn new(cells: Vec<IVec2>) -> Self {
        let grow = |(min, max): (IVec2, IVec2), &cell: &IVec2| (min.min(cell), max.max(cell + 1));
        let (min, max) = cells.iter().fold((IVec2::MAX, IVec2::MIN), grow);
        Self { cells, min, max }
    }

    /// In cells.
    fn radius(&self) -> f32 {
        (self.max - self.min).as_vec2().length() / 2.0
    }

    /// How much its circle overshoots, weighted by what share of the radius that is; 0 for under a cell.
    fn waste(&self) -> f32 {
        let overshoot = self.radius() - (self.cells.len() as f32 / PI).sqrt();
        if overshoot < 1.0 { 0.0 } else { overshoot * overshoot / self.radius() }
    }

    /// Across its length, at the roundest number, so that a cloud that changes little keeps its pieces.
    fn split(self) -> [Self; 2] {
        let axis = (self.max - self.min).max_position();
        let bit = (self.min[axis] ^ (self.max[axis] - 1)).cast_unsigned().ilog2();
        let (low, high) =
            self.cells.iter().partition(|cell| cell[axis] >> bit == self.min[axis] >> bit);
        [low, high].map(Self::new)
    }
}

impl Warning {
    /// At most [`MOST_WARNINGS`] copies of it that cover cells of a grid and reach its own radius beyond
    /// them. The circle that fits worst is split first.
    pub fn over_cells(self, cells: Vec<IVec2>, cell_m: f32) -> Vec<Self> {
        let mut pieces = Vec::from_iter((!cells.is_empty()).then(|| Piece::new(cells)));
        while pieces.len() < MOST_WARNINGS
            && let Some(worst) = (0..pieces.len()).max_by_key(|&it| pieces[it].waste().to_bits())
            && pieces[worst].waste() > 0.0
        {
            let halves = pieces.swap_remove(worst).split();
            pieces.extend(halves);
        }
        let circle = |piece: &Piece| Self {
            position: (piece.min + piece.max).as_vec2() * cell_m / 2.0,
            radius_m: (self.radius_m + piece.radius() * cell_m).min(MOST_RADIUS_M),
            ..self
        };
        pieces.sort_by_key(|piece| piece.min.to_array());
        pieces.iter().map(circle).collect()
    }
}

/// Those at the layer's lowest height that reach a level, with their values. Under a roof, a layer may
/// show the air `indoors`, which must not be taken for the street's.
fn outdoor_cells(
    layer: &Layer,
    level: f32,
    indoors: impl Fn(Bounds) -> Vec<(Bounds, f32)>,
) -> Vec<(IVec2, f32)> {
    let (mut cells, cell_m) = (Vec::new(), layer.spec.cell_m);
    for (key, tile) in layer.tiles().iter().take_while(|(key, _)| key.z == 0) {
        let corner = ivec2(key.x, key.y) * TILE_SIDE as i32;
        let ends = [corner, corner + TILE_SIDE as i32].map(|end| end.as_dvec2() * cell_m);
        let houses = indoors(Bounds::around(ends));
        let is_indoors = |cell: IVec2, value: f32| {
            houses.iter().any(|&(house, inside)| {
                (value - inside).abs() <= ROUNDING * inside
                    && house.grown(cell_m).contains((cell.as_dvec2() + 0.5) * cell_m)
            })
        };
        for (y, row) in (0..).zip(tile.iter()) {
            let all = (0..).zip(row).map(|(x, &value)| (corner + ivec2(x, y), value));
            cells.extend(all.filter(|&(cell, value)| value >= level && !is_indoors(cell, value)));
        }
    }
    cells
}
