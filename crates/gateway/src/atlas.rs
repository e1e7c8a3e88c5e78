//! The map and the team in the league's terms.

use crate::ids::Ids;
use crate::protocol::urn::{entity, property};
use crate::protocol::{Edge, EdgeList, Entity, Value};
use anyhow::{Result, ensure};
use glam::DVec2;
use rescuesim_agents::{Common, Row};
use rescuesim_geometry::{Area, AreaId, AreaKind, Facility, Material};
use rescuesim_world::standard::{self, AREA, CENTRES, KIND};
use std::collections::BTreeMap;

pub const MM_PER_M: f64 = 1000.0;
/// What the league's maps give every refuge. It has no effect there or here.
const REFILL_CAPACITY: i32 = 1000;

/// A kind of agent that the league knows.
pub struct AgentKind {
    pub ours: u8,
    pub urn: i32,
    /// As in the config key `scenario.agents.fb`.
    pub key: &'static str,
    pub name: &'static str,
}

pub const AGENT_KINDS: [AgentKind; 6] = {
    const fn kind(ours: u8, urn: i32, key: &'static str, name: &'static str) -> AgentKind {
        AgentKind { ours, urn, key, name }
    }
    [
        kind(standard::FIRE_BRIGADE, entity::FIRE_BRIGADE, "fb", "fire brigades"),
        kind(standard::AMBULANCE, entity::AMBULANCE, "at", "ambulances"),
        kind(standard::POLICE, entity::POLICE, "pf", "police"),
        kind(standard::FIRE_STATION, entity::FIRE_STATION, "fs", "fire stations"),
        kind(standard::AMBULANCE_CENTRE, entity::AMBULANCE_CENTRE, "ac", "ambulance centres"),
        kind(standard::POLICE_OFFICE, entity::POLICE_OFFICE, "po", "police offices"),
    ]
};

/// `None` for a drone.
pub fn urn_of_body(body: Row) -> Option<i32> {
    match body.value(KIND) {
        standard::CIVILIAN => Some(entity::CIVILIAN),
        ours => AGENT_KINDS.iter().find(|kind| kind.ours == ours).map(|kind| kind.urn),
    }
}

pub fn is_road(urn: i32) -> bool {
    matches!(urn, entity::ROAD | entity::HYDRANT)
}

pub struct Atlas {
    pub common: Common,
    pub ids: Ids,
    urns: BTreeMap<AreaId, i32>,
    /// Where the league's (0, 0) lies. No coordinate may be negative, as (-1, -1) means nowhere.
    corner: DVec2,
}

impl Atlas {
    pub fn new(common: Common) -> Result<Self> {
        let map = &common.map;
        let highest = map.areas.last().map_or(0, |area| area.id.0);
        ensure!(
            i32::try_from(highest).is_ok(),
            "the map has the id {highest}, but the league's ids end at {}; give it a lower one",
            i32::MAX
        );
        let mut urns: BTreeMap<_, _> = map.areas.iter().map(|a| (a.id, urn_of_area(a))).collect();
        for hydrant in &map.hydrants {
            // The league's hydrants are whole roads.
            if map.area(hydrant.area).is_some_and(|area| area.shape == hydrant.shape) {
                urns.insert(hydrant.area, entity::HYDRANT);
            }
        }
        let mut centres = BTreeMap::new();
        for centre in common.teammates().filter(|agent| CENTRES.contains(&agent.value(KIND))) {
            let home = AreaId(centre.value(AREA));
            if let (Some(entity::BUILDING), Some(urn)) =
                (urns.get(&home).copied(), urn_of_body(centre))
            {
                urns.insert(home, urn);
                centres.insert(centre.id(), home);
            }
        }
        let ids = Ids::new(urns.keys().copied(), centres);
        let corner = map.bounds().min.min(DVec2::ZERO);
        Ok(Self { common, ids, urns, corner })
    }

    pub fn urn(&self, area: AreaId) -> Option<i32> {
        self.urns.get(&area).copied()
    }

    /// The kind under which one of the team can be played. A drone has none, nor has a centre that
    /// lacks a building to itself.
    pub fn playable_as(&self, agent: Row) -> Option<i32> {
        let is_housed = || self.ids.of_body(agent.id()) == agent.value(AREA) as i32;
        urn_of_body(agent).filter(|_| !CENTRES.contains(&agent.value(KIND)) || is_housed())
    }

    pub fn to_mm(&self, point: impl Into<DVec2>) -> [i32; 2] {
        ((point.into() - self.corner) * MM_PER_M).round().as_ivec2().to_array()
    }

    pub fn point(&self, [x, y]: [i32; 2]) -> DVec2 {
        DVec2::new(x.into(), y.into()) / MM_PER_M + self.corner
    }

    /// The properties x and y.
    pub fn place(&self, point: impl Into<DVec2>) -> [(i32, i32); 2] {
        let [x, y] = self.to_mm(point);
        [(property::X, x), (property::Y, y)]
    }

    /// Every area as an agent is told it on connecting.
    pub fn areas(&self) -> impl Iterator<Item = Entity> {
        self.common.map.areas.iter().map(|area| {
            let urn = self.urns[&area.id];
            let outline = Entity::new(urn, area.id.0 as i32)
                .with_ints(self.place(area.shape.centroid()))
                .with(property::EDGES, Some(self.edges(area)));
            match urn {
                _ if is_road(urn) => outline,
                entity::REFUGE => outline.with_ints(fabric(area)).with_ints([
                    (property::BED_CAPACITY, area.beds as i32),
                    (property::OCCUPIED_BEDS, 0),
                    (property::REFILL_CAPACITY, REFILL_CAPACITY),
                    (property::WAITING_LIST_SIZE, 0),
                ]),
                _ => outline.with_ints(fabric(area)),
            }
        })
    }

    fn edges(&self, area: &Area) -> Value {
        let edges = area.edges().map(|edge| {
            let [start_x, start_y] = self.to_mm(edge.segment.from);
            let [end_x, end_y] = self.to_mm(edge.segment.to);
            let neighbour = edge.neighbour.map_or(0, |area| area.0 as i32);
            Edge { start_x, start_y, end_x, end_y, neighbour }
        });
        Value::Edges(EdgeList { edges: edges.collect() })
    }
}

fn urn_of_area(area: &Area) -> i32 {
    match area.kind {
        _ if area.refuge => entity::REFUGE,
        _ if area.facility == Some(Facility::GasStation) => entity::GAS_STATION,
        AreaKind::Building | AreaKind::Room | AreaKind::Stair => entity::BUILDING,
        AreaKind::Road | AreaKind::Ground | AreaKind::Water => entity::ROAD,
    }
}

/// What a building has beyond its outline.
fn fabric(building: &Area) -> [(i32, i32); 7] {
    let ground_m2 = building.shape.area_m2() as i32;
    let code = match building.material {
        Material::Wood => 0,
        Material::Steel => 1,
        Material::Concrete => 2,
    };
    [
        (property::FLOORS, building.floors as i32),
        (property::ATTRIBUTES, 0),
        (property::BUILDING_CODE, code),
        (property::GROUND_AREA, ground_m2),
        (property::TOTAL_AREA, ground_m2.saturating_mul(building.floors as i32)),
        (property::IMPORTANCE, building.importance as i32),
        (property::CAPACITY, 0),
    ]
}
