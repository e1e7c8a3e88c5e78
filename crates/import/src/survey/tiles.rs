//! Reads the files side by side, and keeps of each only its voxels and its reduced mesh.

use super::grid::Grid;
use super::mesh::{Class, Mesh};
use super::read::{HIGHEST_M, MOST_TRIANGLES};
use super::scan::{Scan, names};
use super::table::Counts;
use super::voxels::{MOST_VOXELS, Source, Voxels};
use super::{clip, sampling, scenery, spikes};
use crate::frame::image;
use crate::{Frame, ImportError, Projection, Report, Result};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use rescuesim_geometry::Bounds;
use std::collections::BTreeSet;

/// So many files are read at once at most.
const GROUP: usize = 32;
/// A file's edge may bulge by this much once it is projected.
const BULGE_M: f64 = 1.0;
const ROUNDING_M: f64 = 1e-3;
const NARROWEST_M: f64 = 5.0;

pub struct Tiles {
    pub voxels: Voxels,
    pub meshes: Vec<Mesh>,
    pub original: Counts,
    pub cropped: Counts,
    /// Whether the window leaves out a part of the survey.
    pub is_clipped: bool,
}

/// A file that reaches into the window.
struct Placed<'a, Placer> {
    scan: &'a Scan,
    place: Placer,
    bounds: Bounds,
}

struct Tile {
    voxels: Voxels,
    mesh: Mesh,
    cropped: Counts,
    spikes: Vec<DVec3>,
    strays: u64,
}

/// `None` if the window leaves no more than a sliver.
pub fn gather(scans: &[Scan], frame: &Frame, report: &mut Report) -> Result<Option<Tiles>> {
    let refusal = |cause: &str| ImportError(format!("{}: {cause}", names(scans)));
    let (mut inside, mut original) = (Vec::new(), Counts::default());
    for scan in scans {
        if let (None, Some(cause)) = (&scan.coverage.projection, &scan.facts.unusable) {
            let cause = format!("{cause}; name its projection with --projection");
            return Err(ImportError::in_file(&scan.coverage.path, cause));
        }
        let place = frame.placer(&scan.coverage)?;
        let bounds = image(scan.coverage.bounds, &place);
        original += scan.counts;
        if bounds.meets(&frame.window) {
            inside.push(Placed { scan, place, bounds });
        }
        if let Some(note) = scan.facts.turned {
            report.repair(note, scan.coverage.path.display());
        }
    }
    let all = Bounds::around(inside.iter().flat_map(|it| [it.bounds.min, it.bounds.max]));
    let kept = Bounds { min: all.min.max(frame.window.min), max: all.max.min(frame.window.max) };
    let is_clipped = inside.len() < scans.len()
        || ![all.min, all.max].iter().all(|&at| frame.window.grown(ROUNDING_M).contains(at));
    if !kept.size().cmpgt(DVec2::ZERO).all() || kept.size().max_element() < NARROWEST_M {
        let cause = format!(
            "the survey covers no area {NARROWEST_M} m across; check that its unit is the metre"
        );
        return if is_clipped { Ok(None) } else { Err(refusal(&cause)) };
    }

    let grid = Grid::over(&kept);
    let share = scenery::share_of(inside.iter().map(|it| it.scan.counts.triangles).sum());
    let (mut voxels, mut meshes, mut cropped) = (Voxels::new(grid), Vec::new(), Counts::default());
    let heaviest =
        inside.iter().map(|it| it.scan.counts.points.max(it.scan.counts.triangles)).max();
    let group = (MOST_TRIANGLES / heaviest.unwrap_or(1) as usize).clamp(1, GROUP);
    let mut spikes = BTreeSet::new();
    for group in inside.chunks(group) {
        let tiles: Vec<_> =
            group.par_iter().map(|it| it.read(grid, &frame.window, share)).collect();
        for (placed, tile) in group.iter().zip(tiles) {
            let (tile, path) = (tile?, placed.scan.coverage.path.display());
            tile.voxels.all.into_iter().for_each(|voxel| voxels.push(voxel));
            meshes.push(tile.mesh);
            cropped += tile.cropped;
            // One on a seam is in two tiles.
            let is_new = |at: &DVec3| spikes.insert((at * 100.0).round().as_ivec3().to_array());
            for at in tile.spikes.into_iter().filter(is_new) {
                let at = at + frame.origin.extend(0.0);
                report.repair("spikes in the surveyed mesh", format_args!("at {at:.0} in {path}"));
            }
            if tile.strays > 0 {
                let what = "point clouds' strays and points marked as noise";
                report.drop(what, format_args!("{} points of {path}", tile.strays));
            }
        }
        if voxels.is_full() {
            break;
        }
    }
    voxels.settle();
    if voxels.is_full() {
        let cause = format!("the survey fills over {MOST_VOXELS} cubes of {} m", grid.cell_m);
        return Err(refusal(&format!("{cause}; keep a part of it with --clip")));
    }
    voxels.fit_to_spacing();
    Ok(Some(Tiles { voxels, meshes, original, cropped, is_clipped }))
}

impl<Placer: Fn(DVec2) -> DVec2> Placed<'_, Placer> {
    fn read(&self, grid: Grid, window: &Bounds, share: f64) -> Result<Tile> {
        let (voxels, mesh, cropped) = (Voxels::new(grid), Mesh::default(), Counts::default());
        let mut tile = Tile { voxels, mesh, cropped, spikes: Vec::new(), strays: 0 };
        let unit_m = self.scan.coverage.projection.as_ref().map_or(1.0, Projection::height_unit_m);
        self.scan.read(&mut |mut part| {
            for point in &mut part.points {
                point.at = (self.place)(point.at.truncate()).extend(point.at.z * unit_m);
            }
            match part.triangles.is_empty() {
                true => self.add_cloud(part, window, &mut tile),
                false => tile.add_mesh(part, window, share),
            }
        })?;
        tile.voxels.settle();
        tile.voxels.all.shrink_to_fit();
        Ok(tile)
    }

    fn add_cloud(&self, cloud: Mesh, window: &Bounds, tile: &mut Tile) {
        let source = if self.scan.is_classified { Source::ClassifiedCloud } else { Source::Cloud };
        let bulk = self.bounds.grown(BULGE_M);
        for point in &cloud.points {
            let spot = point.at.truncate();
            if point.class == Class::Noise || !bulk.contains(spot) || point.at.z.abs() > HIGHEST_M {
                tile.strays += 1;
            } else if window.contains(spot) {
                tile.cropped.points += 1;
                tile.voxels.add(point, source);
            }
        }
    }
}

impl Tile {
    fn add_mesh(&mut self, mut mesh: Mesh, window: &Bounds, share: f64) {
        clip::clip(&mut mesh, window);
        mesh.weld();
        self.cropped += mesh.counts();
        self.spikes = spikes::flatten(&mut mesh);
        sampling::sample(&mesh, &mut self.voxels);
        scenery::reduce_tile(&mut mesh, share);
        self.mesh = mesh;
    }
}
