//! Gives every body a spot that is clear of walls and of other bodies.
//!
//! Spots are drawn at random one after another. That jams at about 4.3 bodies to the m2 (random
//! sequential adsorption), so denser crowds stand on a shaken honeycomb.

use crate::bodies::{Body, Role, Spot};
use crate::document::Document;
use crate::parties::{Party, Start};
use crate::region::{Lattice, Region};
use crate::site::Site;
use crate::source::Result;
use crate::spacing::{SPACING_M, Spacing, curve_index};
use glam::{DVec2, Vec2};
use rand::{RngExt, seq::SliceRandom};
use rescuesim_geometry::{AreaId, Bounds, CellId, Polygon};
use rescuesim_world::random::{Stream, stream};
use rescuesim_world::standard::{FIXED, PRESENT};

const WALL_GAP_M: f64 = 0.2;
/// More than rounding to `f32` can take from a distance.
const ROUNDING_M: f64 = 0.003;
const TIGHTEST_PITCH_M: f64 = SPACING_M + ROUNDING_M;
/// Up to this many bodies to the m2 are drawn at random.
const RANDOM_DENSITY: f64 = 3.2;
/// Random draws stop after this many failures in a row.
const MAX_MISSES: u32 = 1000;
const SETTLING_TRIES: usize = 200;

/// The first party that does not fit. The greater of two has got further.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shortfall {
    turn: usize,
    fitting: usize,
}

/// In the order of the parties.
pub(crate) fn place(
    document: &Document,
    site: &Site,
    parties: &[Party],
    seed: u64,
    notes: &mut Vec<String>,
) -> Result<Vec<Body>> {
    // Those with the least choice go first.
    let choice_m2 = |index: usize| match &parties[index].start {
        Start::Scattered { region, .. } => region.area_m2(),
        _ => 0.0,
    };
    let mut turns: Vec<_> = (0..parties.len()).collect();
    turns.sort_by(|&a, &b| choice_m2(a).total_cmp(&choice_m2(b)));
    let attempt = |grid| Placer::new(site, parties, grid).place_all(parties, &turns, seed);
    // A party that stands at random wastes room that a later one on the same ground may need.
    let has_rival = |turn: usize| turns[..turn].iter().any(|&index| choice_m2(index) > 0.0);
    let placed = attempt(None).or_else(|first| match has_rival(first.turn) {
        true => attempt(Some(tightest(site.map.bounds()))).map_err(|second| second.max(first)),
        false => Err(first),
    });
    let placed = placed.map_err(|Shortfall { turn, fitting }| {
        let party = &parties[turns[turn]];
        let (count, area_m2) = (party.size(), choice_m2(turns[turn]));
        let problem = format!("{count} do not fit on these {area_m2:.1} m2: only {fitting} do");
        let remedy = format!(
            "lower the count or widen the area; bodies stand {SPACING_M} m apart and \
             {WALL_GAP_M} m from walls, and not in exits"
        );
        document.refuse(&format!("{}.count", party.key), problem, remedy)
    })?;
    for (party, bodies) in parties.iter().zip(&placed) {
        let held =
            bodies.iter().filter(|body| body.is_waiting && body.role.appear_s == 0.0).count();
        if held > 0 {
            notes.push(format!(
                "{held} of `{}` would start in a wall or in somebody else, and appear beside \
                 their spot as soon as there is room",
                party.key
            ));
        }
    }
    Ok(placed.concat())
}

fn tightest(bounds: Bounds) -> Lattice {
    Lattice { anchor: bounds.min + WALL_GAP_M + ROUNDING_M, pitch_m: TIGHTEST_PITCH_M }
}

struct Placer<'a> {
    site: &'a Site,
    /// By cell. Whoever started in one would be out before the run began.
    exits: Vec<Vec<(Bounds, &'a Polygon)>>,
    spacing: Spacing,
    /// If set, every scattered party stands on this.
    grid: Option<Lattice>,
}

impl<'a> Placer<'a> {
    fn new(site: &'a Site, parties: &[Party], grid: Option<Lattice>) -> Self {
        let mut exits = vec![Vec::new(); site.mesh.cells().len()];
        for exit in &site.map.exits {
            for cell in site.mesh.cells_touching(&exit.shape, exit.level) {
                exits[cell.0 as usize].push((exit.shape.bounds(), &exit.shape));
            }
        }
        let spacing = Spacing::for_bodies(parties.iter().map(Party::size).sum());
        Self { site, exits, spacing, grid }
    }

    fn place_all(
        mut self,
        parties: &[Party],
        turns: &[usize],
        seed: u64,
    ) -> Result<Vec<Vec<Body>>, Shortfall> {
        let mut placed = vec![Vec::new(); parties.len()];
        for (turn, &index) in turns.iter().enumerate() {
            let Party { ref key, role, ref start } = parties[index];
            let rng = &mut stream(seed, &format!("place {key}"), 0);
            placed[index] = match start {
                Start::Given(bodies) => bodies.iter().map(|&body| self.admit(body)).collect(),
                Start::Middles(all) => {
                    all.iter().map(|&(role, area)| self.settle(role, area, rng)).collect()
                }
                Start::Scattered { count, region } => {
                    let spots = self.scatter(region, *count, rng);
                    let mut spots = spots.map_err(|fitting| Shortfall { turn, fitting })?;
                    spots.sort_by_cached_key(|spot| curve_index(spot.position));
                    spots.into_iter().map(|spot| Body { role, spot, is_waiting: false }).collect()
                }
            };
        }
        Ok(placed)
    }

    /// A walker with a spot of its own waits if it is not due yet, or if the spot is not clear.
    fn admit(&mut self, body: Body) -> Body {
        if body.role.status() != PRESENT {
            return body;
        }
        let is_waiting = body.is_waiting || !self.is_clear(body.spot, ROUNDING_M);
        if !is_waiting {
            self.spacing.take(body.spot.position);
        }
        Body { is_waiting, ..body }
    }

    /// At the area's centroid or as near to it as a few tries find room. Nobody waits for room, and
    /// so misses a quake: in a full area they stand closer than others do.
    fn settle(&mut self, role: Role, id: AreaId, rng: &mut Stream) -> Body {
        let Site { map, mesh, .. } = self.site;
        let centroid = map.area(id).expect("residents are in the map's areas").shape.centroid();
        let position = centroid.as_vec2();
        let middle = mesh.locate_in(centroid, id).map(|cell| Spot { position, cell });
        let spot = if role.status() == FIXED {
            Spot { position, cell: self.site.cells_of(id).next().expect("every area has a cell") }
        } else {
            let middle = middle.filter(|&spot| self.is_clear(spot, 0.0));
            middle.unwrap_or_else(|| self.spot_near(position, id, rng))
        };
        if role.status() == PRESENT && self.spacing.is_free(spot.position, SPACING_M) {
            self.spacing.take(spot.position);
        }
        Body { role, spot, is_waiting: false }
    }

    fn spot_near(&self, wanted: Vec2, id: AreaId, rng: &mut Stream) -> Spot {
        let region: Region = self.site.pieces_of(id).collect();
        let tries = (0..SETTLING_TRIES).map(|_| region.random_point(rng));
        let tries = Vec::from_iter(tries.map(|(cell, at)| Spot { position: at.as_vec2(), cell }));
        let away = |spot: &Spot| spot.position.distance_squared(wanted);
        let mut nearest = tries.clone();
        nearest.sort_by(|a, b| away(a).total_cmp(&away(b)));
        let clear = nearest.into_iter().find(|&spot| self.is_clear(spot, 0.0));
        let off_walls = || tries.iter().copied().find(|&spot| self.is_off_walls(spot, 0.0));
        clear.or_else(off_walls).unwrap_or(tries[0])
    }

    /// Or else how many fit.
    fn scatter(
        &mut self,
        region: &Region,
        count: usize,
        rng: &mut Stream,
    ) -> Result<Vec<Spot>, usize> {
        let (taken_before, mut spots, mut misses) = (self.spacing.len(), Vec::new(), 0);
        let is_sparse = count as f64 <= RANDOM_DENSITY * region.area_m2();
        while is_sparse && spots.len() < count && misses < MAX_MISSES {
            let (cell, point) = region.random_point(rng);
            let spot = self.vacancy(cell, self.grid.map_or(point, |grid| grid.round(point)));
            spot.inspect(|spot| self.spacing.take(spot.position));
            spots.extend(spot);
            misses = if spot.is_some() { 0 } else { misses + 1 };
        }
        if spots.len() == count {
            return Ok(spots);
        }
        self.spacing.truncate(taken_before);
        self.pack(region, count, rng).map_err(|fitting| fitting.max(spots.len()))
    }

    /// On the widest honeycomb that holds them all. Or else how many the tightest holds.
    fn pack(
        &mut self,
        region: &Region,
        count: usize,
        rng: &mut Stream,
    ) -> Result<Vec<Spot>, usize> {
        let even_pitch_m = (region.area_m2() / count as f64 / Lattice::ROW_SHARE).sqrt();
        let pitch_m = even_pitch_m.max(TIGHTEST_PITCH_M);
        let mut lattice = self.grid.unwrap_or(Lattice { pitch_m, ..tightest(region.bounds()) });
        let mut spots = loop {
            let points = region.lattice_points(lattice);
            let mut spots: Vec<_> =
                points.filter_map(|(c, point)| self.vacancy(c, point)).collect();
            let key = |spot: &Spot| spot.position.to_array().map(f32::to_bits);
            spots.sort_by_key(key);
            spots.dedup_by_key(|spot| key(spot));
            if spots.len() >= count {
                break spots;
            } else if lattice.pitch_m == TIGHTEST_PITCH_M {
                return Err(spots.len());
            }
            let shrink = (spots.len() as f64 / count as f64).sqrt().min(0.99);
            lattice.pitch_m = (lattice.pitch_m * shrink).max(TIGHTEST_PITCH_M);
        };
        spots.shuffle(rng);
        spots.truncate(count);
        // Two neighbours that both move this far along each axis still keep their distance.
        let play_m = (lattice.pitch_m - TIGHTEST_PITCH_M) / 8.0_f64.sqrt();
        for spot in &mut spots {
            let shake = (DVec2::new(rng.random(), rng.random()) * 2.0 - 1.0) * play_m;
            *spot = self.vacancy(spot.cell, spot.position.as_dvec2() + shake).unwrap_or(*spot);
            self.spacing.take(spot.position);
        }
        Ok(spots)
    }

    fn vacancy(&self, cell: CellId, point: DVec2) -> Option<Spot> {
        let spot = Spot { position: point.as_vec2(), cell };
        let point = spot.position.as_dvec2();
        let holds =
            |(bounds, exit): &(Bounds, &Polygon)| bounds.contains(point) && exit.contains(point);
        let is_vacant = self.is_clear(spot, 0.0)
            && self.site.mesh.contains(cell, point)
            && !self.exits[cell.0 as usize].iter().any(holds);
        is_vacant.then_some(spot)
    }

    fn is_clear(&self, spot: Spot, slack_m: f64) -> bool {
        self.spacing.is_free(spot.position, SPACING_M - slack_m) && self.is_off_walls(spot, slack_m)
    }

    fn is_off_walls(&self, Spot { position, cell }: Spot, slack_m: f64) -> bool {
        let gap_m = WALL_GAP_M - slack_m;
        self.site.mesh.wall_clearance(cell, position.as_dvec2(), gap_m) >= gap_m
    }
}
