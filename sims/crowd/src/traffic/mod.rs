//! Vehicles. They move on a mesh of the roads alone, and stand in the crowd's force field as a
//! rigid cluster of solid particles.

mod driving;

pub use driving::Street;

use crate::ground::{Ground, Obstacles};
use crate::model::Model;
use crate::shown::Shown;
use crate::sidelined::reconsider;
use crate::tactics::dodge::{Arrival, Threat};
use crate::walker::{Build, Task, Walker};
use crate::ways::goals::Goals;
use crate::ways::hindrances::News;
use glam::{DVec2, Vec2, dvec2};
use rescuesim_sim_sdk::Result;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::{AreaId, AreaKind, Map, Travel};
use rescuesim_sim_sdk::settings::{Kind, Moves, Settings};
use serde::{Deserialize, Serialize};

/// The particles of a vehicle are at most this far apart.
const PART_SPACING_M: f64 = 0.9;
/// People dodge a vehicle that will reach them within this time, at no less than this speed, m/s.
const WARNING_S: f64 = 3.0;
const INTENDED_SPEED: f64 = 1.5;

/// The map as vehicles have it.
pub struct Roads {
    ground: Ground,
    goals: Goals,
}

impl Roads {
    /// `None` if nothing drives.
    pub fn new(map: &Map, settings: &Settings) -> Result<Option<Self>> {
        if settings.groups.iter().all(|group| settings.kind_of(group).moves != Moves::Drives) {
            return Ok(None);
        }
        let is_road = |id: &AreaId| map.area(*id).is_some_and(|area| area.kind == AreaKind::Road);
        let mut roads = map.clone();
        roads.areas.retain(|area| area.kind == AreaKind::Road);
        let neighbours = roads.areas.iter_mut().flat_map(|area| &mut area.neighbours);
        neighbours.for_each(|neighbour| *neighbour = neighbour.filter(is_road));
        let ground = Ground::new(roads, Travel::OnWheels)?;
        Ok(Some(Self { goals: Goals::new(&ground, settings, true)?, ground }))
    }

    pub fn obstruct(&mut self, obstacles: &Obstacles) {
        self.ground.obstruct(obstacles.clone());
        self.goals.forget_ways(&News::default(), &self.ground);
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Vehicle {
    body: Walker,
    area: AreaId,
    /// When it is to appear, if it has not yet.
    due_s: Option<f32>,
    /// In an obstacle, so that the body's cell means nothing.
    is_caught: bool,
    /// How long it has stood for what it may edge past.
    waited_s: f32,
}

impl Vehicle {
    fn is_there(&self) -> bool {
        self.due_s.is_none() && self.body.is_on_map()
    }

    fn drives_at(&self, time_s: f64) -> bool {
        self.is_there() && !self.is_caught && self.body.walks_at(time_s)
    }

    fn set_down(&mut self, roads: &Roads) {
        let Self { body, area, is_caught, .. } = self;
        let spot = roads.ground.footing(body.position, *area);
        (*is_caught, body.way, body.slack) = (spot.is_none(), None, Default::default());
        match spot {
            Some(spot) => {
                roads.ground.place(body, spot);
                let facing = body.facing;
                reconsider(body, &roads.ground, &roads.goals);
                body.facing = facing;
            }
            None => body.velocity = Vec2::ZERO,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Traffic {
    vehicles: Vec<Vehicle>,
}

impl Traffic {
    /// Each comes with the area that it is in, and with its time if it is yet to appear.
    pub fn new(
        roads: &Roads,
        model: &Model,
        bodies: Vec<(Walker, AreaId, Option<f32>)>,
    ) -> Result<Self> {
        let navigator = roads.navigator(model);
        let vehicle = |(mut body, area, due_s): (Walker, AreaId, Option<f32>)| {
            let spot = roads.ground.footing(body.position, area);
            roads.ground.place(&mut body, spot.context("a vehicle starts off the roads")?);
            body.sets_off_s += due_s.unwrap_or(0.0);
            navigator.set_heading(&mut body, false);
            body.facing = body.heading.normalize_or(roads.direction_at(&body));
            Ok(Vehicle { body, area, due_s, is_caught: false, waited_s: 0.0 })
        };
        Ok(Self { vehicles: bodies.into_iter().map(vehicle).collect::<Result<_>>()? })
    }

    pub fn vehicles(&self) -> impl Iterator<Item = &Walker> {
        self.vehicles.iter().filter(|vehicle| vehicle.is_there()).map(|vehicle| &vehicle.body)
    }

    pub fn next_stir_s(&self) -> f64 {
        let going = self.vehicles.iter().filter(|v| v.body.has_somewhere_to_go() && !v.is_caught);
        let due = self.vehicles.iter().filter_map(|vehicle| vehicle.due_s);
        going.map(|vehicle| vehicle.body.sets_off_s).chain(due).fold(f32::INFINITY, f32::min).into()
    }

    /// For when the obstacles have changed.
    pub fn set_down(&mut self, roads: &Roads) {
        self.vehicles.iter_mut().for_each(|vehicle| vehicle.set_down(roads));
    }

    /// Takes those that pass the test off the roads, each with its area.
    pub fn take(&mut self, is_taken: impl Fn(&Walker, AreaId) -> bool) -> Vec<(AreaId, Walker)> {
        let taken = self.vehicles.extract_if(.., |it| it.is_there() && is_taken(&it.body, it.area));
        taken.map(|vehicle| (vehicle.area, vehicle.body)).collect()
    }

    /// One that is wrecked, or beside the roads, stays where it is.
    pub fn put_back(&mut self, roads: &Roads, (area, mut body): (AreaId, Walker), is_wreck: bool) {
        body.task = if is_wreck { Task::Stand } else { body.task };
        let mut vehicle = Vehicle { body, area, due_s: None, is_caught: false, waited_s: 0.0 };
        vehicle.set_down(roads);
        self.vehicles.push(vehicle);
    }

    pub fn show(&self, shown: &mut Shown) {
        let appeared = self.vehicles.iter().filter(|vehicle| vehicle.due_s.is_none());
        appeared.for_each(|vehicle| shown.show_in(&vehicle.body, vehicle.area));
    }

    /// The particles that stand for the vehicles in one sub-step.
    pub fn parts<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = Walker> {
        self.vehicles().flat_map(|body| {
            let kind = &model.breed(body).kind;
            let (size, counts) = (extent_of(body, kind), part_counts(kind));
            let build = Build {
                radius_m: ((size / counts).max_element() / 2.0) as f32,
                is_alert: false,
                ..body.build
            };
            let part = move |along: u32, across: u32| {
                let shares = (dvec2(along.into(), across.into()) + 0.5) / counts - 0.5;
                let position = body.position + body.facing.as_dvec2().rotate(shares * size);
                Walker { position, build, task: Task::Stand, heading: body.facing, ..*body }
            };
            (0..counts.x as u32)
                .flat_map(move |along| (0..counts.y as u32).map(move |across| part(along, across)))
        })
    }

    /// The lane that each is about to drive through.
    pub fn threats<'a>(&'a self, model: &'a Model, time_s: f64) -> impl Iterator<Item = Threat> {
        self.vehicles.iter().filter(move |vehicle| vehicle.drives_at(time_s)).map(
            |Vehicle { body, .. }| {
                let (size, axis) =
                    (extent_of(body, &model.breed(body).kind), body.facing.as_dvec2());
                let speed = f64::from(body.velocity.length()).max(INTENDED_SPEED);
                let half = dvec2(speed * WARNING_S, size.y) / 2.0;
                let middle = body.position + axis * (size.x / 2.0 + half.x);
                Threat { middle, axis, half, z_m: body.z_m, arrival: Arrival::Rolls(speed) }
            },
        )
    }

    /// The ends of the line along which each could touch or warn within a round.
    pub fn reaches<'a>(
        &'a self,
        model: &'a Model,
        round_s: f64,
    ) -> impl Iterator<Item = [DVec2; 2]> {
        self.vehicles().map(move |body| {
            let (half_m, axis) =
                (extent_of(body, &model.breed(body).kind).x / 2.0, body.facing.as_dvec2());
            let speed = if body.has_somewhere_to_go() { f64::from(body.speed) } else { 0.0 };
            let ahead_m =
                half_m + speed * round_s + (speed * WARNING_S).max(driving::stopping_m(speed));
            [body.position - axis * half_m, body.position + axis * ahead_m]
        })
    }
}

/// Its length and its width.
fn extent_of(body: &Walker, kind: &Kind) -> DVec2 {
    dvec2(kind.size[1], kind.size[0]) * (2.0 * f64::from(body.build.radius_m) / kind.size[0])
}

/// Along and across.
pub fn part_counts(kind: &Kind) -> DVec2 {
    (dvec2(kind.size[1], kind.size[0]) / PART_SPACING_M).ceil()
}
