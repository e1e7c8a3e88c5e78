//! Spreads a count of bodies over a region.
//!
//! Spots are drawn at random one after another. That jams at about 4.3 adults to the m2 (random
//! sequential adsorption), so denser crowds stand on a shaken honeycomb.

use crate::build::Build;
use crate::placement::{Placer, ROUNDING_M, Spot};
use crate::realms::Medium;
use crate::region::{Lattice, Region};
use crate::site::Site;
use glam::DVec2;
use rand::{RngExt, seq::SliceRandom};
use rescuesim_geometry::{Bounds, CellId, Polygon};
use rescuesim_world::random::Stream;

/// Up to this many adults to the m2 are drawn at random.
const RANDOM_DENSITY: f64 = 3.2;
/// Random draws stop after this many failures in a row.
const MAX_MISSES: u32 = 1000;

/// By cell. Whoever started in one would be out before the run began.
pub(crate) struct Exits<'a>(Vec<Vec<(Bounds, &'a Polygon)>>);

impl<'a> Exits<'a> {
    pub fn new(site: &'a Site) -> Self {
        let mut exits = vec![Vec::new(); site.mesh.cells().len()];
        for exit in &site.map.exits {
            for cell in site.mesh.cells_touching(&exit.shape, exit.level) {
                exits[cell.0 as usize].push((exit.shape.bounds(), &exit.shape));
            }
        }
        Self(exits)
    }

    fn hold(&self, cell: CellId, point: DVec2) -> bool {
        let mut near = self.0[cell.0 as usize].iter();
        near.any(|(bounds, exit)| bounds.contains(point) && exit.contains(point))
    }
}

pub(crate) fn tightest(bounds: Bounds, build: &Build) -> Lattice {
    let pitch_m = 2.0 * build.radius_m + ROUNDING_M;
    Lattice { anchor: bounds.min + build.wall_gap_m + ROUNDING_M, pitch_m }
}

pub(crate) struct Scatterer<'a, 'b> {
    pub placer: &'a mut Placer<'b>,
    pub exits: &'a Exits<'a>,
    /// If set, everybody stands on this.
    pub grid: Option<Lattice>,
    pub region: &'a Region,
}

impl Scatterer<'_, '_> {
    /// Or else how many fit.
    pub fn fill(mut self, count: usize, rng: &mut Stream) -> Result<Vec<Spot>, usize> {
        let build = self.placer.build;
        let taken_before = self.placer.spacing.of(&build).len();
        let scale = Build::ADULT.radius_m / build.radius_m;
        // The area of a narrow road or of deep water says little about how many it holds.
        let is_sparse = build.medium != Medium::Ground
            || count as f64 <= RANDOM_DENSITY * scale * scale * self.region.area_m2();
        let (mut spots, mut misses) = (Vec::new(), 0);
        while is_sparse && spots.len() < count && misses < MAX_MISSES {
            let (cell, point) = self.region.random_point(rng);
            let point = self.grid.map_or(point, |grid| grid.round(point));
            let spot = self.placer.dive(Spot::new(point.as_vec2(), cell), rng);
            misses += 1;
            if self.is_vacant(spot) {
                self.placer.take(spot);
                spots.push(spot);
                misses = 0;
            }
        }
        if spots.len() == count {
            return Ok(spots);
        } else if build.swims() {
            return Err(spots.len());
        }
        self.placer.spacing.of(&build).truncate(taken_before);
        self.pack(count, rng).map_err(|fitting| fitting.max(spots.len()))
    }

    /// On the widest honeycomb that holds them all. Or else how many the tightest holds.
    fn pack(&mut self, count: usize, rng: &mut Stream) -> Result<Vec<Spot>, usize> {
        let tightest = tightest(self.region.bounds(), &self.placer.build);
        let even_pitch_m = (self.region.area_m2() / count as f64 / Lattice::ROW_SHARE).sqrt();
        let pitch_m = even_pitch_m.max(tightest.pitch_m);
        let mut lattice = self.grid.unwrap_or(Lattice { pitch_m, ..tightest });
        let mut spots = loop {
            let points = self.region.lattice_points(lattice);
            let mut spots: Vec<_> =
                points.filter_map(|(cell, point)| self.vacancy(cell, point)).collect();
            let key = |spot: &Spot| spot.position.to_array().map(f32::to_bits);
            spots.sort_by_key(key);
            spots.dedup_by_key(|spot| key(spot));
            if spots.len() >= count {
                break spots;
            } else if lattice.pitch_m == tightest.pitch_m {
                return Err(spots.len());
            }
            let shrink = (spots.len() as f64 / count as f64).sqrt().min(0.99);
            lattice.pitch_m = (lattice.pitch_m * shrink).max(tightest.pitch_m);
        };
        spots.shuffle(rng);
        spots.truncate(count);
        // Two neighbours that both move this far along each axis still keep their distance.
        let play_m = (lattice.pitch_m - tightest.pitch_m) / 8.0_f64.sqrt();
        for spot in &mut spots {
            let shake = (DVec2::new(rng.random(), rng.random()) * 2.0 - 1.0) * play_m;
            *spot = self.vacancy(spot.cell, spot.position.as_dvec2() + shake).unwrap_or(*spot);
            self.placer.take(*spot);
        }
        Ok(spots)
    }

    fn vacancy(&self, cell: CellId, point: DVec2) -> Option<Spot> {
        Some(Spot::new(point.as_vec2(), cell)).filter(|&spot| self.is_vacant(spot))
    }

    fn is_vacant(&self, spot: Spot) -> bool {
        let point = spot.position.as_dvec2();
        self.placer.is_clear(spot, 0.0)
            && self.placer.site.mesh.contains(spot.cell, point)
            && !self.exits.hold(spot.cell, point)
    }
}
