//! Who is where.

use glam::Vec2;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind, Map};
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Result, required};

/// How near a rescuer must be on open ground, where one area may be a whole district. Our own guess.
pub const REACH_M: f64 = 3.0;

pub struct Places {
    map: Map,
    has_refuges: bool,
}

impl Places {
    pub fn new(map: Map) -> Self {
        Self { has_refuges: map.areas.iter().any(|area| area.refuge), map }
    }

    pub fn has_refuges(&self) -> bool {
        self.has_refuges
    }
}

/// A row of `bodies`, as the step found it.
#[derive(Clone, Copy)]
pub struct Body {
    pub id: Id,
    pub kind: u8,
    pub status: u8,
    pub area: AreaId,
    pub hit_points: f32,
    pub damage: f32,
    pub buriedness: f32,
    position: Option<Vec2>,
}

pub struct Scene<'a> {
    pub world: &'a World,
    map: &'a Map,
    kinds: &'a [u8],
    status: &'a [u8],
    areas: &'a [u32],
    /// Empty in a run without agents.
    positions: &'a [Vec2],
    hit_points: &'a [f32],
    damage: &'a [f32],
    buriedness: &'a [f32],
}

impl<'a> Scene<'a> {
    pub fn new(world: &'a World, places: &'a Places) -> Result<Self> {
        Ok(Self {
            world,
            map: &places.map,
            kinds: required(world, KIND)?,
            status: required(world, STATUS)?,
            areas: required(world, AREA)?,
            positions: world.column(POSITION).unwrap_or_default(),
            hit_points: required(world, HIT_POINTS)?,
            damage: required(world, DAMAGE)?,
            buriedness: required(world, BURIEDNESS)?,
        })
    }

    pub fn body(&self, id: Id) -> Option<Body> {
        self.world.row_of(BODIES, id).map(|row| Body {
            id,
            kind: self.kinds[row],
            status: self.status[row],
            area: AreaId(self.areas[row]),
            hit_points: self.hit_points[row],
            damage: self.damage[row],
            buriedness: self.buriedness[row],
            position: self.positions.get(row).copied(),
        })
    }

    pub fn is_in_refuge(&self, body: &Body) -> bool {
        self.map.area(body.area).is_some_and(|area| area.refuge)
    }

    pub fn is_in_exit(&self, body: &Body) -> bool {
        let level = self.map.area(body.area).map(|area| area.level);
        let mut exits = self.map.exits.iter().filter(|exit| Some(exit.level) == level);
        body.position.is_some_and(|at| exits.any(|exit| exit.shape.contains(at.as_dvec2())))
    }

    pub fn can_reach(&self, agent: &Body, other: &Body) -> bool {
        let is_there = matches!(other.status, PRESENT | CARRIED)
            || (other.status == EVACUATED && self.is_in_refuge(other));
        let Some(here) = self.map.area(agent.area) else { return false };
        // A building, or a stretch of road as the league has it, is within reach as a whole.
        let is_whole = |area: &Area| match area.kind {
            AreaKind::Road => self.map.relief.is_none() || !area.is_natural(),
            kind => kind == AreaKind::Building,
        };
        let is_open_to = |there: &Area| {
            here.neighbours.contains(&Some(there.id))
                && !(is_whole(here) && is_whole(there))
                && ![here.kind, there.kind].contains(&AreaKind::Building)
        };
        let is_near = |(a, b): (Vec2, Vec2)| f64::from(a.distance(b)) <= REACH_M;
        let is_near = agent.position.zip(other.position).is_some_and(is_near);
        is_there
            && match agent.area == other.area {
                true => is_whole(here) || is_near,
                false => is_near && self.map.area(other.area).is_some_and(is_open_to),
            }
    }
}
