//! Drones, which fly straight, above everything.

use crate::ground::Ground;
use crate::itinerary::points_of;
use crate::orders::Reply;
use crate::shown::Shown;
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::proto::{Command, Outcome};
use rescuesim_sim_sdk::world::standard::STOP;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How far beyond the map they may fly.
const LEEWAY_M: f64 = 100.0;

#[derive(Default, Serialize, Deserialize)]
pub struct Drones {
    /// m/s.
    speed: f64,
    /// The corners of the box that they keep to.
    airspace: [DVec2; 2],
    by_row: BTreeMap<u32, Drone>,
}

#[derive(Default, Serialize, Deserialize)]
struct Drone {
    position: DVec2,
    velocity: Vec2,
    points: Vec<DVec2>,
    /// The index of the point to make for; past the end on arrival.
    next: usize,
}

impl Drones {
    pub fn new(speed: f64, map: Bounds, starts: impl Iterator<Item = (u32, DVec2)>) -> Self {
        let Bounds { min, max } = map.grown(LEEWAY_M);
        let by_row = starts.map(|(row, position)| (row, Drone { position, ..Drone::default() }));
        Self { speed, airspace: [min, max], by_row: by_row.collect() }
    }

    pub fn stop(&mut self, row: u32) {
        self.by_row.entry(row).and_modify(|drone| (drone.points, drone.next) = (Vec::new(), 0));
    }

    /// `None` if the row is no drone's.
    pub fn obey(&mut self, row: u32, command: &Command) -> Option<Reply> {
        let ([min, max], drone) = (self.airspace, self.by_row.get_mut(&row)?);
        if command.name == STOP {
            self.stop(row);
            return Some(Reply::Now(Outcome::done()));
        }
        Some(points_of(command).map_or_else(Reply::refused, |points| {
            if let Some(index) = points.iter().position(|&point| point.clamp(min, max) != point) {
                let number = index + 1;
                return Reply::refused(format!("point {number} is over {LEEWAY_M} m off the map"));
            }
            if drone.points != points {
                (drone.points, drone.next) = (points, 0);
            }
            Reply::Flight(row)
        }))
    }

    /// Returns whether any has moved, or has just come to rest.
    pub fn fly(&mut self, time_s: f64, ground: &Ground, shown: &mut Shown) -> bool {
        let stirs = |drone: &Drone| drone.next < drone.points.len() || drone.velocity != Vec2::ZERO;
        let mut has_stirred = false;
        for (&row, drone) in self.by_row.iter_mut().filter(|(_, drone)| stirs(drone)) {
            drone.fly(self.speed, time_s);
            let mesh = &ground.clear_mesh;
            let below = mesh.cells_at(drone.position).max_by_key(|&c| (mesh.level_of(c), c));
            shown.show_drone(row, drone.position, drone.velocity, below.map(|c| mesh.area_of(c)));
            has_stirred = true;
        }
        has_stirred
    }

    pub fn outcome(&self, row: u32) -> Outcome {
        match &self.by_row[&row] {
            drone if drone.next == drone.points.len() => Outcome::done(),
            Drone { next, points, .. } => {
                Outcome::partial(format!("on its way to point {} of {}", next + 1, points.len()))
            }
        }
    }
}

impl Drone {
    fn fly(&mut self, speed: f64, time_s: f64) {
        let mut left_m = speed * time_s;
        self.velocity = Vec2::ZERO;
        while let Some(&point) = self.points.get(self.next) {
            let away_m = point.distance(self.position);
            if away_m > left_m {
                let heading = (point - self.position) / away_m;
                self.position += heading * left_m;
                self.velocity = (heading * speed).as_vec2();
                return;
            }
            (self.position, self.next, left_m) = (point, self.next + 1, left_m - away_m);
        }
    }
}
