//! Gives every body a spot that is clear of walls and of other bodies.

use crate::bodies::{Body, Role};
use crate::build::Build;
use crate::document::Document;
use crate::parties::{Party, Start};
use crate::realms::Realms;
use crate::region::Region;
use crate::scatter::{self, Exits, Scatterer};
use crate::site::Site;
use crate::source::Result;
use crate::spacing::{LEVEL_GAP_M, Spacing, curve_index};
use glam::{Vec2, Vec3};
use rand::RngExt;
use rescuesim_geometry::{AreaId, Bounds, CellId};
use rescuesim_world::random::{Stream, stream};
use rescuesim_world::standard::{FIXED, PRESENT};

/// More than rounding to `f32` can take from a distance.
pub(crate) const ROUNDING_M: f64 = 0.003;
const SETTLING_TRIES: usize = 200;
const DIVING_TRIES: usize = 30;

#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub position: Vec2,
    pub cell: CellId,
    /// Of a swimmer's middle.
    depth_m: f32,
}

impl Spot {
    pub fn new(position: Vec2, cell: CellId) -> Self {
        Self { position, cell, depth_m: 0.0 }
    }
}

/// The first party that does not fit. The greater of two has got further.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shortfall {
    turn: usize,
    fitting: usize,
}

/// In the order of the parties.
pub(crate) fn place(
    document: &Document,
    realms: &Realms,
    parties: &[Party],
    seed: u64,
    notes: &mut Vec<String>,
) -> Result<Vec<Body>> {
    // Those with the least choice go first, and then the largest.
    let choice_m2 = |index: usize| match &parties[index].start {
        Start::Scattered { region, .. } => region.area_m2(),
        _ => 0.0,
    };
    let mut turns: Vec<_> = (0..parties.len()).collect();
    turns.sort_by(|&a, &b| {
        let larger = parties[b].build.radius_m.total_cmp(&parties[a].build.radius_m);
        choice_m2(a).total_cmp(&choice_m2(b)).then(larger)
    });
    let attempt = |grid| place_all(realms, parties, &turns, grid, seed);
    // A party that stands at random wastes room that a later one on the same ground may need.
    let has_rival = |turn: usize| turns[..turn].iter().any(|&index| choice_m2(index) > 0.0);
    let placed = attempt(None).or_else(|first| match has_rival(first.turn) {
        true => attempt(Some(realms.whole.map.bounds())).map_err(|second| second.max(first)),
        false => Err(first),
    });
    let placed = placed.map_err(|Shortfall { turn, fitting }| {
        let party = &parties[turns[turn]];
        let (count, area_m2) = (party.size(), choice_m2(turns[turn]));
        let problem = format!("{count} do not fit on these {area_m2:.1} m2: only {fitting} do");
        let [apart_m, gap_m] = [2.0 * party.build.radius_m, party.build.wall_gap_m]
            .map(|length_m| (length_m * 100.0).round() / 100.0);
        let remedy = format!(
            "lower the count or widen the area; bodies stand {apart_m} m apart and {gap_m} m from \
             walls, and not in exits"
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

/// With a `grid`, every scattered party stands on the tightest honeycomb from its corner.
fn place_all(
    realms: &Realms,
    parties: &[Party],
    turns: &[usize],
    grid: Option<Bounds>,
    seed: u64,
) -> Result<Vec<Vec<Body>>, Shortfall> {
    let spacing = &mut Spacing::for_bodies(parties.iter().map(|party| (party.build, party.size())));
    let (exits, mut placed) = (realms.each(Exits::new), vec![Vec::new(); parties.len()]);
    for (turn, &index) in turns.iter().enumerate() {
        let Party { ref key, role, build, ref start } = parties[index];
        let rng = &mut stream(seed, &format!("place {key}"), 0);
        let mut placer = Placer { site: realms.of(build.medium), build, spacing };
        placed[index] = match start {
            Start::Given(all) => all.iter().map(|&(r, spot)| placer.admit(r, spot, rng)).collect(),
            Start::Middles(all) => all.iter().map(|&(r, id)| placer.settle(r, id, rng)).collect(),
            Start::Scattered { count, region } => {
                let grid = grid.map(|bounds| scatter::tightest(bounds, &build));
                let exits = &exits[&build.medium];
                let spots =
                    Scatterer { placer: &mut placer, exits, grid, region }.fill(*count, rng);
                let mut spots = spots.map_err(|fitting| Shortfall { turn, fitting })?;
                spots.sort_by_cached_key(|spot| curve_index(spot.position));
                spots.into_iter().map(|spot| placer.body(role, spot, false)).collect()
            }
        };
    }
    Ok(placed)
}

/// For one party.
pub(crate) struct Placer<'a> {
    pub site: &'a Site,
    pub build: Build,
    pub spacing: &'a mut Spacing,
}

impl Placer<'_> {
    fn body(&self, role: Role, Spot { position, cell, depth_m }: Spot, is_waiting: bool) -> Body {
        let area = self.site.area_of(cell);
        let z = if self.build.swims() { -depth_m } else { area.floor_at(position.into()) as f32 };
        Body { role, position, z, area: area.id, is_waiting }
    }

    /// A body with a spot of its own waits if it is not due yet, or if the spot is not clear.
    fn admit(&mut self, role: Role, spot: Spot, rng: &mut Stream) -> Body {
        if role.status() != PRESENT {
            return self.body(role, spot, false);
        }
        let tries = if self.build.swims() { DIVING_TRIES } else { 1 };
        let mut tries = (0..tries).map(|_| self.dive(spot, rng));
        let clear = tries.find(|&spot| role.appear_s == 0.0 && self.is_clear(spot, ROUNDING_M));
        clear.inspect(|&spot| self.take(spot));
        self.body(role, clear.unwrap_or_else(|| self.dive(spot, rng)), clear.is_none())
    }

    /// At the area's centroid or as near to it as a few tries find room. Nobody waits for room, and
    /// so misses a quake: in a full area they stand closer than others do.
    fn settle(&mut self, role: Role, id: AreaId, rng: &mut Stream) -> Body {
        let Site { map, mesh, .. } = self.site;
        let centroid = map.area(id).expect("residents are in the map's areas").shape.centroid();
        let position = centroid.as_vec2();
        let middle = mesh.locate_in(centroid, id).map(|cell| Spot::new(position, cell));
        let spot = if role.status() == FIXED {
            Spot::new(position, self.site.cells_of(id).next().expect("every area has a cell"))
        } else {
            let middle = middle.filter(|&spot| self.is_clear(spot, 0.0));
            middle.unwrap_or_else(|| self.spot_near(position, id, rng))
        };
        if role.status() == PRESENT && self.spacing.is_free(self.place(spot), &self.build, 0.0) {
            self.take(spot);
        }
        self.body(role, spot, false)
    }

    fn spot_near(&self, wanted: Vec2, id: AreaId, rng: &mut Stream) -> Spot {
        let region: Region = self.site.pieces_of(id).collect();
        let tries = (0..SETTLING_TRIES).map(|_| region.random_point(rng));
        let tries = Vec::from_iter(tries.map(|(cell, at)| Spot::new(at.as_vec2(), cell)));
        let away = |spot: &Spot| spot.position.distance_squared(wanted);
        let mut nearest = tries.clone();
        nearest.sort_by(|a, b| away(a).total_cmp(&away(b)));
        let clear = nearest.into_iter().find(|&spot| self.is_clear(spot, 0.0));
        let off_walls = || tries.iter().copied().find(|&spot| self.is_off_walls(spot, 0.0));
        clear.or_else(off_walls).unwrap_or(tries[0])
    }

    /// Draws a depth for a swimmer, and nothing for others.
    pub fn dive(&self, spot: Spot, rng: &mut Stream) -> Spot {
        if !self.build.swims() {
            return spot;
        }
        let depths_m = self.build.depths_in(self.site.area_of(spot.cell));
        Spot { depth_m: rng.random_range(depths_m) as f32, ..spot }
    }

    pub fn take(&mut self, spot: Spot) {
        let place = self.place(spot);
        self.spacing.of(&self.build).take(place);
    }

    pub fn is_clear(&self, spot: Spot, slack_m: f64) -> bool {
        self.spacing.is_free(self.place(spot), &self.build, slack_m)
            && self.is_off_walls(spot, slack_m)
    }

    fn is_off_walls(&self, Spot { position, cell, .. }: Spot, slack_m: f64) -> bool {
        let gap_m = self.build.wall_gap_m - slack_m;
        self.site.mesh.wall_clearance(cell, position.as_dvec2(), gap_m) >= gap_m
    }

    fn place(&self, spot: Spot) -> Vec3 {
        spot.position.extend(self.site.mesh.level_of(spot.cell) as f32 * LEVEL_GAP_M - spot.depth_m)
    }
}
