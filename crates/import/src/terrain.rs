//! Terrain files, put together as one grid in the frame.

use crate::frame::image;
use crate::inputs::text_of;
use crate::survey::{grid::Grid, outlines, regions};
use crate::{Coverage, Frame, ImportError, Projection, Report, Result};
use glam::{DVec2, UVec2, uvec2};
use rayon::prelude::*;
use rescuesim_geometry::{Bounds, Polygon};
use rescuesim_raster::{GeoTiff, Raster, parse_ascii, parse_ascii_in_degrees};
use std::path::Path;

/// Every simulator gets a copy, so a finer grid is thinned to this.
const MOST_CELLS: f64 = 2048.0 * 2048.0;
const SMALL_CELLS: usize = 400;

/// It is read again when its turn comes, so that a folder of tiles takes the memory of one.
pub(crate) struct Tile {
    pub coverage: Coverage,
    cell: DVec2,
    is_geotiff: bool,
}

impl Tile {
    /// `named` gives the projection that the user has named for it.
    pub fn open_geotiff(
        path: &Path,
        named: impl Fn() -> Result<Option<Projection>>,
    ) -> Result<Self> {
        let file = GeoTiff::open(path).map_err(|error| ImportError::in_file(path, error))?;
        let projection = match &file.projection {
            Ok(Some(own)) => Some(own.clone()),
            Ok(None) => named()?,
            Err(cause) => Some(named()?.ok_or_else(|| {
                ImportError::in_file(path, format!("{cause} (--projection, or a .prj file)"))
            })?),
        };
        let coverage = Coverage { path: path.into(), projection, bounds: file.bounds() };
        if coverage.projection.is_none() && file.cell_size().min_element() < 0.01 {
            let cause = "it names no projection, and its cells are too small for metres";
            return Err(ImportError::in_file(
                path,
                format!("{cause}; for degrees, give --projection EPSG:4326"),
            ));
        }
        Ok(Self { coverage, cell: file.cell_size(), is_geotiff: true })
    }

    pub fn open_ascii(path: &Path, projection: Option<Projection>) -> Result<Self> {
        let grid = read_ascii(path, projection.as_ref())?;
        let coverage = Coverage { path: path.into(), projection, bounds: grid.bounds() };
        Ok(Self { coverage, cell: grid.cell_m, is_geotiff: false })
    }

    /// With its heights in metres.
    fn read(&self, window: Bounds) -> Result<Raster> {
        let Coverage { path, projection, .. } = &self.coverage;
        if !self.is_geotiff {
            let mut grid = read_ascii(path, projection.as_ref())?;
            let unit_m = projection.as_ref().map_or(1.0, Projection::height_unit_m) as f32;
            grid.heights.iter_mut().for_each(|height| *height *= unit_m);
            return Ok(grid);
        }
        let grid = GeoTiff::open(path).and_then(|mut file| file.read(window, projection.as_ref()));
        grid.map_err(|error| ImportError::in_file(path, error))
    }

    /// The side of a square as large as its cells.
    fn cell_m(&self, frame: &Frame) -> Result<f64> {
        if frame.way_from(&self.coverage).is_none() {
            let DVec2 { x, y } = self.cell;
            return Ok(if (x / y - 1.0).abs() < 1e-6 { x } else { (x * y).sqrt() });
        }
        let place = frame.placer(&self.coverage)?;
        let at = frame.finder(&self.coverage)(frame.window.min);
        let side = |way: DVec2| place(at + way * self.cell) - place(at);
        Ok(side(DVec2::X).perp_dot(side(DVec2::Y)).abs().sqrt())
    }
}

fn read_ascii(path: &Path, projection: Option<&Projection>) -> Result<Raster> {
    let (text, is_in_degrees) = (text_of(path)?, projection.is_some_and(Projection::is_in_degrees));
    let grid = if is_in_degrees { parse_ascii_in_degrees(&text) } else { parse_ascii(&text) };
    grid.map_err(|error| {
        let line = text[..error.span.start].matches('\n').count() + 1;
        ImportError::in_file(path, format!("line {line}: {}; {}", error.problem, error.remedy))
    })
}

/// In local metres, with square cells. The finest tile wins, and `surveyed` fills what none covers.
pub(crate) fn mosaic(
    tiles: &[Tile],
    surveyed: Option<Raster>,
    frame: &Frame,
    report: &mut Report,
) -> Result<Option<Raster>> {
    let mut near = Vec::new();
    for tile in tiles {
        let bounds = image(tile.coverage.bounds, frame.placer(&tile.coverage)?);
        match bounds.meets(&frame.window) {
            true => near.push((tile, tile.cell_m(frame)?, bounds)),
            false => report.drop("terrain files outside the map", tile.coverage.path.display()),
        }
    }
    near.sort_by(|a, b| a.1.total_cmp(&b.1));
    let Some(&(finest, cell_m, bounds)) = near.first() else { return Ok(surveyed) };
    let cell_m = surveyed.as_ref().map_or(cell_m, |ground| cell_m.min(ground.cell_m.x));
    let mut grid = empty_grid(frame.window, bounds.min, cell_m);
    for (tile, _, bounds) in near {
        let find = frame.finder(&tile.coverage);
        let part = tile.read(image(grid.bounds(), &find).grown(tile.cell.max_element()))?;
        fill_holes(&mut grid, bounds, |point| part.sample(find(point)));
    }
    let holes = |grid: &Raster| grid.heights.iter().filter(|height| height.is_nan()).count();
    if holes(&grid) == grid.heights.len() {
        return Err(ImportError::in_file(
            &finest.coverage.path,
            "it has no height anywhere on the map",
        ));
    }
    if let Some(ground) = surveyed {
        let step_m = median_step(&grid, &ground);
        fill_holes(&mut grid, ground.bounds(), |point| ground.sample(point) + step_m);
        report.find(format!(
            "The terrain lies {step_m:+.2} m from the surveyed ground, and takes its place."
        ));
    }
    let (UVec2 { x, y }, share) = (grid.size(), holes(&grid) as f64 / grid.heights.len() as f64);
    report.find(format!(
        "Terrain: {x} x {y} cells of {:.2} m, {:.0} % of them without data.",
        grid.cell_m.x,
        100.0 * share
    ));
    Ok(Some(grid))
}

/// A corner of its cells lies on `anchor`, so that a tile which needs no projecting keeps its heights.
fn empty_grid(window: Bounds, anchor: DVec2, finest_m: f64) -> Raster {
    const ROUNDING: f64 = 1e-6;
    let thinning =
        ((window.size() / finest_m).max(DVec2::ONE).element_product() / MOST_CELLS).sqrt();
    let cell_m = finest_m * thinning.ceil();
    let corner = anchor + ((window.min - anchor) / cell_m + ROUNDING).floor() * cell_m;
    let size = ((window.max - corner) / cell_m - ROUNDING).ceil().as_uvec2().max(UVec2::ONE);
    let heights = vec![f32::NAN; size.element_product() as usize];
    Raster { corner, cell_m: DVec2::splat(cell_m), columns: size.x, heights }
}

fn fill_holes(grid: &mut Raster, within: Bounds, height_at: impl Fn(DVec2) -> f32 + Sync) {
    let Raster { corner, cell_m, columns, .. } = *grid;
    let first = ((within.min - corner) / cell_m).as_uvec2();
    let end = ((within.max - corner) / cell_m).ceil().as_uvec2().min(grid.size());
    let rows = grid.heights.par_chunks_mut(columns as usize).enumerate();
    rows.take(end.y as usize).skip(first.y as usize).for_each(|(y, row)| {
        for x in first.x..end.x {
            if row[x as usize].is_nan() {
                row[x as usize] =
                    height_at(corner + (uvec2(x, y as u32).as_dvec2() + 0.5) * cell_m);
            }
        }
    });
}

/// Surveys often count their heights from another level than terrain files do.
fn median_step(terrain: &Raster, surveyed: &Raster) -> f32 {
    let shares = (0..100).flat_map(|y| (0..100).map(move |x| uvec2(x, y).as_dvec2() / 100.0));
    let points = shares.map(|share| surveyed.corner + share * surveyed.bounds().size());
    let steps = points.map(|point| terrain.sample(point) - surveyed.sample(point));
    let mut steps = Vec::from_iter(steps.filter(|step| !step.is_nan()));
    steps.sort_by(f32::total_cmp);
    steps.get(steps.len() / 2).copied().unwrap_or_default()
}

/// Round the cells that have a height. Small holes are ground too, and small islands are not.
pub(crate) fn outline(raster: &Raster, origin: DVec2, report: &mut Report) -> Vec<Polygon> {
    let grid =
        Grid { corner: raster.corner, cell_m: raster.cell_m.x, size: raster.size().as_ivec2() };
    let known = Vec::from_iter(raster.heights.iter().map(|height| !height.is_nan()));
    let mut ground = known.clone();
    let least_m2 = grid.area_m2(SMALL_CELLS.min(known.iter().filter(|&&is| is).count() / 10));
    for is_ground in [false, true] {
        regions::erase_small(&grid, &mut ground, is_ground, least_m2);
    }
    for hole in regions::of(&grid, |cell| ground[cell] && !known[cell]) {
        let at = grid.centre(hole[0]) + origin;
        report.repair(
            "holes in the terrain",
            format!("{:.0} m2 at {at:.0}", grid.area_m2(hole.len())),
        );
    }
    match ground.contains(&false) {
        true => outlines::loose(&grid, &ground),
        false => vec![Polygon::rectangle(raster.bounds().min, raster.bounds().max)],
    }
}
