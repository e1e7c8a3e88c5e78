//! Chooses where people leave the map: where a street, a corridor or a doorway ends at its outer edge.

mod edge;
mod wall;

use crate::Report;
use crate::place::Setting;
use crate::reach::{Reach, is_open};
use edge::{Edge, Hull};
use glam::DVec2;
use rescuesim_geometry::{Area, AreaKind, Bounds, Exit, Map, Polygon};
use rescuesim_raster::Raster;
use std::collections::BTreeSet;
use std::f64::consts::TAU;
use wall::{Wall, walls};

const COMPASS: [&str; 8] =
    ["east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"];
const LEAST_WIDTH_M: f64 = 0.7;
const MOST_WIDTH_M: f64 = 40.0;
/// A separate part of the map gets exits if it is this share of the largest.
const LEAST_PART: f64 = 0.1;
const MOST_PARTS: usize = 16;
/// How far inside the outer edge an end may lie, as a share of the map's length.
const EDGE_SHARE: f64 = 0.005;
/// How much further in an exit may lie for each metre that it is lower.
const PULL_OF_VALLEYS: f64 = 3.0;
/// Nobody climbs more than this to leave open land.
const MOST_CLIMB_M: f64 = 100.0;
/// How far beyond an exit we look for water.
const SHORE_M: [f64; 4] = [10.0, 30.0, 100.0, 300.0];

pub(crate) struct Scene<'a> {
    pub map: &'a Map,
    pub reach: &'a Reach,
    pub setting: Setting,
    pub ground: Option<&'a Raster>,
    pub window: Bounds,
}

impl Scene<'_> {
    /// Those that a plan has `marked` take the place of ours.
    pub fn choose(&self, marked: Vec<Exit>, report: &mut Report) -> Vec<Exit> {
        let Self { map, reach, .. } = *self;
        let is_on_ground = |exit: &Exit| {
            let mut cells = reach.mesh.cells_touching(&exit.shape, 0).into_iter();
            cells.any(|cell| map.area(reach.mesh.area_of(cell)).is_some_and(is_open))
        };
        let (mut exits, astray): (Vec<_>, Vec<_>) = marked.into_iter().partition(is_on_ground);
        astray.iter().for_each(|exit| report.drop("exits that cover no ground", &exit.name));
        if exits.is_empty() && self.setting == Setting::Streets {
            exits = self.guess(Some(&Edge::of(map, self.window)));
        }
        // Each hall of a plan and each island has an outside of its own.
        if exits.is_empty() {
            exits = self.guess(None);
        }
        let mut names = BTreeSet::new();
        for exit in &mut exits {
            let mut choices =
                [exit.name.clone()].into_iter().chain((2..).map(|n| format!("{}-{n}", exit.name)));
            exit.name = choices.find(|name| names.insert(name.clone())).expect("endless");
        }
        exits
    }

    /// For each large part of the map: on this edge, or else on the part's own.
    fn guess(&self, edge: Option<&Edge>) -> Vec<Exit> {
        let Self { map, reach, setting, ground, .. } = *self;
        let (mut parts, mut exits) = (Vec::from_iter(&reach.open_m2), Vec::new());
        parts.sort_by(|a, b| b.1.total_cmp(a.1));
        let large = parts.iter().take(MOST_PARTS).filter(|part| *part.1 >= LEAST_PART * parts[0].1);
        for &(&component, _) in large {
            let rim = Rim::of(map, reach, component, edge);
            let (wet, dry): (Vec<_>, Vec<_>) = rim
                .exits(setting, ground)
                .into_iter()
                .partition(|exit| faces_water(map, reach, exit, rim.middle));
            exits.extend(if dry.is_empty() { wet } else { dry });
        }
        exits
    }
}

/// A pier or a cape is at the edge of the ground too, but leads nowhere.
fn faces_water(map: &Map, reach: &Reach, exit: &Exit, middle: DVec2) -> bool {
    let at = exit.shape.centroid();
    let beyond = SHORE_M.map(|away_m| at + away_m * (at - middle).normalize_or_zero());
    let cells = beyond.into_iter().filter_map(|point| reach.mesh.locate(point, 0));
    cells
        .filter_map(|cell| map.area(reach.mesh.area_of(cell)))
        .any(|area| area.kind == AreaKind::Water)
}

/// The walls of one part of the map that are wide enough for an exit.
struct Rim<'a> {
    walls: Vec<Wall>,
    hull: Hull,
    /// The map's, on which all of `walls` then lie.
    edge: Option<&'a Edge>,
    /// From which the directions count.
    middle: DVec2,
}

impl<'a> Rim<'a> {
    fn of(map: &Map, reach: &Reach, component: u32, edge: Option<&'a Edge>) -> Self {
        let is_own =
            |area: &&Area| is_open(area) && reach.components_of(area).any(|it| it == component);
        let mut walls = Vec::from_iter(map.areas.iter().filter(is_own).flat_map(walls));
        let hull = Hull::around(&Vec::from_iter(walls.iter().map(|wall| wall.line.from)));
        walls.retain(|wall| {
            let cell = || reach.mesh.locate(wall.middle() + wall.inwards() * 0.2, 0);
            wall.line.length() >= LEAST_WIDTH_M
                && edge.is_none_or(|edge| edge.has(wall))
                && cell().is_some_and(|cell| reach.mesh.component(cell) == component)
        });
        let middle = edge.map_or(hull.middle, |edge| edge.hull.middle);
        Self { walls, hull, edge, middle }
    }

    /// The widest end in each of eight directions, and a piece of wall on each side that has none.
    fn exits(&self, setting: Setting, ground: Option<&Raster>) -> Vec<Exit> {
        let ends = if setting == Setting::Land { [None; 8] } else { self.ends() };
        let has_ends = |steps: [usize; 3]| match setting {
            Setting::Plan => ends.iter().any(Option::is_some),
            _ => steps.iter().any(|step| ends[step % 8].is_some()),
        };
        let height_m = |wall: &Wall| match ground.filter(|_| setting == Setting::Land) {
            Some(ground) => {
                // An outline may stray a cell or two beyond the data.
                let at = |cells: f64| {
                    ground.sample(wall.middle() + cells * ground.cell_m * wall.inwards())
                };
                [0.5, 1.5, 3.0].map(at).into_iter().fold(f32::NAN, f32::min).into()
            }
            None => 0.0,
        };
        let lowest_m = self.walls.iter().map(height_m).fold(f64::INFINITY, f64::min);
        let is_low = |wall: &&Wall| height_m(wall) <= lowest_m + MOST_CLIMB_M;
        let side = |step: usize| {
            let facing = self.walls.iter().filter(|wall| wall.inwards().dot(way(step, 8)) < -0.7);
            let merit = |wall: &Wall| {
                let (at, way) = (wall.middle() - self.middle, way(step, 8));
                at.dot(way) - 0.1 * at.perp_dot(way).abs() - PULL_OF_VALLEYS * height_m(wall)
            };
            Some(
                best(facing.filter(is_low), merit)?
                    .strip((self.hull.length_m / 10.0).clamp(1.2, MOST_WIDTH_M)),
            )
        };
        let strip = |step: usize| -> Option<Polygon> {
            let is_bare = step.is_multiple_of(2) && !has_ends([step + 7, step, step + 1]);
            if is_bare { side(step) } else { Some(ends[step]?.strip(MOST_WIDTH_M)) }
        };
        (0..8)
            .filter_map(|step| {
                Some(Exit { name: COMPASS[step].into(), shape: strip(step)?, level: 0 })
            })
            .collect()
    }

    fn ends(&self) -> [Option<&Wall>; 8] {
        let is_outer_end = |wall: &&Wall| {
            let is_behind = |&at: &DVec2| {
                (wall.middle() - at).dot(wall.inwards()) <= EDGE_SHARE * self.hull.length_m
            };
            wall.line.length() <= self.hull.length_m / 4.0
                && (self.edge.is_some_and(|edge| edge.cuts(wall))
                    || (wall.is_end && self.hull.corners.iter().all(is_behind)))
        };
        let heading =
            |wall: &Wall| best(0..8, |step| (wall.middle() - self.middle).dot(way(step, 8)));
        std::array::from_fn(|step| {
            let ends =
                self.walls.iter().filter(is_outer_end).filter(|wall| heading(wall) == Some(step));
            // A street that leaves comes before a lawn that is cut.
            let streets = ends.clone().filter(|wall| wall.is_end);
            best(streets, |wall| wall.line.length()).or(best(ends, |wall| wall.line.length()))
        })
    }
}

/// Anticlockwise from east.
fn way(step: usize, steps: usize) -> DVec2 {
    DVec2::from_angle(TAU * step as f64 / steps as f64)
}

fn best<T: Copy>(all: impl Iterator<Item = T>, merit: impl Fn(T) -> f64) -> Option<T> {
    all.max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
}
