//! The survey seen from above.

use super::grid::Grid;
use super::mesh::{Class, Colour};
use super::voxels::{Source, Voxel, Voxels};
use glam::ivec2;

/// In cells. Voxels whose heights are nearer than this are halves of one surface.
const THICKNESS: f32 = 0.7;
/// In cells. Grass and walls must not lift the lowest surface further above its lowest point.
const MOST_LIFT: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// The heights of the lowest and the highest surface, m. NaN where nothing was surveyed.
    pub low: f32,
    pub top: f32,
    /// Of all its points.
    pub mean: f32,
    pub colour: Option<Colour>,
    /// Whether a laser pulse went on past something in it.
    pub pierced: bool,
    /// Of what is highest and no plant, if there is any such class.
    pub class: Class,
    /// The height of what has the class of ground or water, or NaN.
    pub classed_ground: f32,
    pub source: Source,
}

impl Column {
    const EMPTY: Self = Self {
        low: f32::NAN,
        top: f32::NAN,
        mean: f32::NAN,
        colour: None,
        pierced: false,
        class: Class::Unknown,
        classed_ground: f32::NAN,
        source: Source::Cloud,
    };

    pub fn is_surveyed(&self) -> bool {
        !self.low.is_nan()
    }

    /// By the excess-green index (Woebbecke et al. 1995), above a tenth.
    pub fn is_green(&self) -> bool {
        self.colour.is_some_and(|colour| {
            let [red, green, blue] = colour.map(i32::from);
            10 * (2 * green - red - blue) > red + green + blue
        })
    }

    fn of(voxels: &[Voxel], cell_m: f32) -> Option<Self> {
        let measured = || voxels.iter().filter(|voxel| voxel.samples > 0);
        let (low, top) = (sheet(measured(), cell_m)?, sheet(measured().rev(), cell_m)?);
        // A model may have cellars, or a box that is sunk into the ground.
        let low = if measured().all(|voxel| voxel.source == Source::Mesh) { top } else { low };
        let bare = measured().filter(|voxel| matches!(voxel.class, Class::Ground | Class::Water));
        Some(Self {
            low: low.mean_m().min(low.lowest_mm as f32 / 1000.0 + MOST_LIFT * cell_m),
            top: top.mean_m(),
            mean: sheet(measured(), f32::INFINITY)?.mean_m(),
            colour: top.colour,
            pierced: voxels.iter().any(|voxel| voxel.pierced),
            class: class_of(voxels, &top),
            classed_ground: sheet(bare, cell_m).map_or(f32::NAN, |it| it.mean_m()),
            source: measured().map(|voxel| voxel.source).max()?,
        })
    }
}

/// The first voxel, with those that belong to the same surface.
fn sheet<'a>(mut voxels: impl Iterator<Item = &'a Voxel>, cell_m: f32) -> Option<Voxel> {
    let mut sheet = *voxels.next()?;
    let height = sheet.mean_m();
    let near = voxels.take_while(|it| (it.mean_m() - height).abs() < THICKNESS * cell_m);
    near.for_each(|voxel| sheet.absorb(voxel));
    Some(sheet)
}

fn class_of(voxels: &[Voxel], top: &Voxel) -> Class {
    if top.source == Source::Mesh {
        return top.class;
    }
    let count = |class| -> u32 {
        voxels.iter().filter(|voxel| voxel.class == class).map(|voxel| voxel.samples).sum()
    };
    match [Class::Building, Class::Ground, Class::Water].map(count) {
        [roof, ground, _] if roof > 0 && roof >= ground => Class::Building,
        [_, ground, water] if water > ground => Class::Water,
        _ if top.class == Class::Plant => Class::Plant,
        _ => Class::Unknown,
    }
}

pub struct Surface {
    pub grid: Grid,
    pub columns: Vec<Column>,
    /// Whether it is from a laser that tells of split pulses.
    pub has_echoes: bool,
}

impl Surface {
    pub fn of(voxels: Voxels) -> Self {
        let grid = voxels.grid;
        let mut columns = vec![Column::EMPTY; grid.count()];
        for column in voxels.columns() {
            let measured = Column::of(column, grid.cell_m as f32);
            columns[column[0].cell as usize] = measured.unwrap_or(Column::EMPTY);
        }
        drop(voxels);
        let patched = |cell: usize| match columns[cell] {
            own if own.is_surveyed() => own,
            own => patch(&grid, &columns, cell).unwrap_or(own),
        };
        let has_echoes = columns.iter().any(|column| column.pierced);
        Self { columns: grid.map(patched), grid, has_echoes }
    }
}

/// A cell that the points missed lies halfway between the two opposite neighbours that agree best.
fn patch(grid: &Grid, columns: &[Column], cell: usize) -> Option<Column> {
    let at = |offset| Some(columns[grid.beside(cell, offset)?]).filter(Column::is_surveyed);
    let axes = [ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1)];
    let pairs = axes.into_iter().filter_map(|axis| Some((at(axis)?, at(-axis)?)));
    let (one, other) = pairs.min_by_key(|(one, other)| (one.low - other.low).abs().to_bits())?;
    // Across a wall there is no halfway.
    let is_step = (one.low - other.low).abs() > 4.0 * grid.cell_m as f32;
    let lower = if one.low < other.low { one } else { other };
    let (low, top) = (one.low.midpoint(other.low), one.top.midpoint(other.top));
    let between = if is_step { lower } else { Column { low, top, ..lower } };
    Some(Column { classed_ground: f32::NAN, ..between })
}
