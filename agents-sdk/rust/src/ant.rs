//! Searches a map without a word, as bees that leave a scent on the flowers that they have emptied.
//!
//! Everybody cuts the map into the same squares, each with a post near its middle. An agent walks to
//! the post of a nearby square. If that smells, somebody has been first, and it goes on to another.
//! If not, it marks the post and searches the square.

use crate::command::{self, Command};
use crate::{Agent, Perception, WorldModel};
use glam::{DVec2, IVec2, ivec2};
use rand::RngExt;
use rescuesim_geometry::AreaKind;
use std::collections::BTreeSet;

const SCENT: &str = "searched";
const MARK_KG: f64 = 0.001;
/// Whoever walks to the middle of a patch has been within 10 m of all of it.
const PATCH_M: f64 = 14.0;
const PATCHES_PER_SIDE: i32 = 4;
const SQUARE_M: f64 = PATCH_M * PATCHES_PER_SIDE as f64;
/// Posts keep this near to their squares' middles, so that none smells of its neighbour.
const POST_REACH_M: f64 = 20.0;
const ARRIVAL_M: f64 = 1.5;
/// Somebody slower than this, as the crow flies, has found no way, m/s.
const LEAST_SPEED: f64 = 0.1;

pub struct Ant {
    /// The middles of the squares that it has yet to try, each with a random factor on its distance,
    /// so that agents who start together part.
    squares: Vec<(DVec2, f64)>,
    /// The places that are left in the square that it is searching.
    places: Vec<DVec2>,
    /// The patches whose middles it has passed. It needs no pheromone to know those.
    passed: BTreeSet<[i32; 2]>,
    trip: Option<Trip>,
}

struct Trip {
    end: DVec2,
    give_up_s: f64,
    /// The middle of the square whose post is at the end.
    square: Option<DVec2>,
}

impl Ant {
    pub fn new(model: &WorldModel) -> Self {
        let (bounds, mut random) = (model.common.map.bounds(), model.random_stream());
        let first = (bounds.min / SQUARE_M).floor();
        let squares = lattice(((bounds.max / SQUARE_M).ceil() - first).as_ivec2())
            .map(|square| ((first + square) * SQUARE_M, random.random_range(1.0..2.0)));
        Self { squares: squares.collect(), places: Vec::new(), passed: BTreeSet::new(), trip: None }
    }

    /// Its patches of open ground, and the insides of its buildings.
    fn places_in(&self, square: DVec2, model: &WorldModel) -> Vec<DVec2> {
        let (common, corner) = (&model.common, square - SQUARE_M / 2.0);
        let patches = lattice(IVec2::splat(PATCHES_PER_SIDE)).map(|patch| corner + patch * PATCH_M);
        let outdoors = patches
            .filter(|&middle| !self.passed.contains(&patch_of(middle)))
            .filter_map(|middle| open_ground(middle, PATCH_M * 0.7, model));
        let buildings = common.map.areas.iter().filter(|area| area.kind == AreaKind::Building);
        let indoors = buildings
            .filter_map(|building| common.heart_of(building.id))
            .filter(|&heart| (heart / SQUARE_M).floor() == (square / SQUARE_M).floor());
        outdoors.chain(indoors).filter(|&place| can_reach(place, model)).collect()
    }

    /// To the nearest place left in its square, or else to the post of another square.
    fn next_trip(&mut self, now: &Perception, model: &WorldModel) -> Option<Trip> {
        let here = now.position();
        let trip_to = |end: DVec2, square| {
            let give_up_s = now.time_s + (here.distance(end) + SQUARE_M) / LEAST_SPEED;
            Some(Trip { end, give_up_s, square })
        };
        loop {
            if let Some(place) = take_least(&mut self.places, |place| place.distance(here)) {
                return trip_to(place, None);
            }
            let (square, _) =
                take_least(&mut self.squares, |(at, factor)| at.distance(here) * factor)?;
            // Where there is no scent to find, the way to the post would be wasted.
            let post = open_ground(square, POST_REACH_M, model);
            match post.filter(|&post| model.common.can_smell(SCENT) && can_reach(post, model)) {
                Some(post) => return trip_to(post, Some(square)),
                None => self.places = self.places_in(square, model),
            }
        }
    }
}

impl Agent for Ant {
    fn think(&mut self, now: &Perception, model: &WorldModel) -> Vec<Command> {
        let (here, mut commands) = (now.position(), Vec::new());
        if here.distance(((here / PATCH_M).floor() + 0.5) * PATCH_M) < 2.0 * ARRIVAL_M {
            self.passed.insert(patch_of(here));
        }
        if let Some(trip) = &self.trip {
            let has_arrived = here.distance(trip.end) < ARRIVAL_M;
            if !has_arrived && now.time_s < trip.give_up_s {
                return commands;
            }
            if let Some(square) = trip.square.filter(|_| has_arrived && now.smell(SCENT).is_none())
            {
                commands.push(command::deposit(SCENT, MARK_KG));
                self.places = self.places_in(square, model);
            }
        }
        self.trip = self.next_trip(now, model);
        commands.extend(self.trip.as_ref().map(|trip| command::move_along(&[trip.end])));
        commands
    }
}

/// The middles of so many unit squares.
fn lattice(count: IVec2) -> impl Iterator<Item = DVec2> {
    (0..count.y).flat_map(move |y| (0..count.x).map(move |x| ivec2(x, y).as_dvec2() + 0.5))
}

fn patch_of(point: DVec2) -> [i32; 2] {
    (point / PATCH_M).floor().as_ivec2().into()
}

fn open_ground(point: DVec2, reach_m: f64, model: &WorldModel) -> Option<DVec2> {
    model.common.open_ground_near(point, reach_m).filter(|place| place.distance(point) <= reach_m)
}

fn can_reach(place: DVec2, model: &WorldModel) -> bool {
    let mesh = &model.common.mesh;
    let there = model.cell().and_then(|here| mesh.locate(place, mesh.level_of(here)));
    there.map(|cell| mesh.component(cell)) == model.cell().map(|cell| mesh.component(cell))
}

fn take_least<T>(items: &mut Vec<T>, cost: impl Fn(&T) -> f64) -> Option<T> {
    let least = (0..items.len()).min_by(|&a, &b| cost(&items[a]).total_cmp(&cost(&items[b])))?;
    Some(items.swap_remove(least))
}
