//! What an agent perceives, as the league's entities.

use crate::atlas::{Atlas, is_road, urn_of_body};
use crate::config::{minutes_per_cycle, water_kg};
use crate::protocol::urn::{component, entity, message, property};
use crate::protocol::{ChangeSet, Component, Entity, Message, MessageList, Value};
use glam::DVec2;
use rescuesim_agents::{Perception, Row};
use rescuesim_geometry::{Area, AreaId};
use rescuesim_world::Id;
use rescuesim_world::standard::*;
use std::collections::BTreeMap;

/// The same for everybody in the league, always.
const STAMINA: i32 = 10_000;
/// Keeps what `f32` adds to a whole number of cycles from counting as one more.
const SLACK_CYCLES: f64 = 1e-3;

/// What an agent sees and hears. `came_from` is where it stood a cycle ago.
pub fn sense(atlas: &Atlas, now: &Perception, came_from: DVec2) -> Message {
    let mut seen = surroundings(atlas, now);
    if PLATOONS.contains(&now.own.value(KIND)) {
        let own = oneself(atlas, now.own, history(atlas, now, came_from));
        seen.extend(own.map(|own| own.amended(property::X, x_beside_landmarks(atlas, now))));
    }
    // Java's find a carried civilian's place through its carrier, and fail if they do not know that.
    let is_in_sight = |id| now.own.id() == id || now.seen(BODIES).any(|body| body.id() == id);
    let is_placed = |body: &Row| carrier(*body).is_none_or(is_in_sight);
    seen.extend(now.seen(BODIES).filter(is_placed).filter_map(|body| human(atlas, body)));

    let heard = now.heard().map(|said| {
        stamped(message::SPEAK, atlas.ids.of_body(Id(said.sender)), now.cycle - 1)
            .with(component::CHANNEL, Component::Int(said.channel as i32))
            .with(component::MESSAGE, Component::Data(said.data.clone()))
    });
    let changes = ChangeSet { changes: seen.into_iter().map(Into::into).collect() };
    stamped(message::SENSE, atlas.ids.of_body(now.own.id()), now.cycle)
        .with(component::UPDATES, Component::Changes(changes))
        .with(component::HEARING, Component::Messages(MessageList { messages: heard.collect() }))
}

/// The same sights under an earlier time, in silence.
pub fn backdated(sense: &Message, cycle: u32) -> Message {
    let sense = sense.clone().with(component::TIME, Component::Int(cycle as i32));
    sense.with(component::HEARING, Component::Messages(MessageList::default()))
}

/// What a platoon agent is told of itself on connecting.
pub fn own_entity(atlas: &Atlas, own: Row) -> Option<Entity> {
    Some(oneself(atlas, own, Some(Value::ints([])))?.with_ints([(property::TRAVEL_DISTANCE, 0)]))
}

/// What its team is told of it on connecting.
pub fn teammate(atlas: &Atlas, agent: Row) -> Option<Entity> {
    Some(located(atlas, agent)?.with_ints(tank(agent)))
}

fn stamped(urn: i32, agent: i32, cycle: u32) -> Message {
    Message::new(urn)
        .with(component::AGENT_ID, Component::Id(agent))
        .with(component::TIME, Component::Int(cycle as i32))
}

/// The areas, and the blockades on them.
fn surroundings(atlas: &Atlas, now: &Perception) -> Vec<Entity> {
    let areas = now.seen(AREAS).chain(now.seen(REFUGES)).map(|area| AreaId(area.id().0));
    let mut blockades_on: BTreeMap<AreaId, Vec<i32>> =
        areas.chain([now.area()]).map(|area| (area, Vec::new())).collect();
    let mut entities = Vec::new();
    // The league has no doors, and its police would try to clear one for ever.
    for obstacle in now.seen(OBSTACLES).filter(|obstacle| !obstacle.is_door()) {
        let blockade = blockade(atlas, obstacle);
        blockades_on.entry(AreaId(obstacle.value(OBSTACLE_AREA))).or_default().push(blockade.id);
        entities.push(blockade);
    }
    let by_area = |table| BTreeMap::from_iter(now.seen(table).map(|row| (row.id().0, row)));
    let (in_sight, buildings, refuges) = (by_area(AREAS), by_area(BUILDINGS), by_area(REFUGES));
    for (id, blockades) in blockades_on {
        let Some(urn) = atlas.urn(id) else { continue };
        let mut area = Entity::new(urn, id.0 as i32);
        if is_road(urn) {
            // The first quake is yet to come, and teams remember a road with an empty list as open.
            let is_known = now.cycle > 1 || !blockades.is_empty();
            area = area.with(property::BLOCKADES, is_known.then(|| Value::ints(blockades)));
        } else if id == now.area() || in_sight.contains_key(&id.0) {
            area = with_condition(area, buildings.get(&id.0).copied());
        }
        entities.push(area.with_ints(refuges.get(&id.0).into_iter().flat_map(|&r| beds(atlas, r))));
    }
    entities
}

/// A run that simulates neither fire nor collapse has no row for it.
fn with_condition(building: Entity, row: Option<Row>) -> Entity {
    let level = |column| row.map_or(0u8, |row| row.value(column)).into();
    let temperature = row.and_then(|row| row.get(TEMPERATURE));
    building.with(property::TEMPERATURE, temperature.map(|k| Value::Int(k as i32))).with_ints([
        (property::FIERYNESS, level(FIERYNESS)),
        (property::BROKENNESS, level(BROKENNESS)),
        (property::CAPACITY, 0),
    ])
}

fn beds(atlas: &Atlas, refuge: Row) -> [(i32, i32); 3] {
    let area = atlas.common.map.area(AreaId(refuge.id().0));
    [
        (property::BED_CAPACITY, area.map_or(0, |area| area.beds) as i32),
        (property::OCCUPIED_BEDS, refuge.value(OCCUPIED_BEDS) as i32),
        (property::WAITING_LIST_SIZE, refuge.value(QUEUE) as i32),
    ]
}

fn blockade(atlas: &Atlas, obstacle: Row) -> Entity {
    let apexes = obstacle.list(OUTLINE).into_iter().flat_map(|corner| atlas.to_mm(corner));
    Entity::new(entity::BLOCKADE, atlas.ids.of_obstacle(obstacle.id()))
        .with_ints(atlas.place(obstacle.value(OBSTACLE_POSITION)))
        .with_ints([
            (property::POSITION, obstacle.value(OBSTACLE_AREA) as i32),
            (property::REPAIR_COST, obstacle.value(RUBBLE) as i32),
        ])
        .with(property::APEXES, Some(Value::ints(apexes)))
}

fn carrier(body: Row) -> Option<Id> {
    body.get(CARRIER).filter(|&id| id != 0).map(Id)
}

/// `None` for what is not a human in the league: a drone or a centre.
fn located(atlas: &Atlas, body: Row) -> Option<Entity> {
    let urn = urn_of_body(body).filter(|_| !CENTRES.contains(&body.value(KIND)))?;
    let human = Entity::new(urn, atlas.ids.of_body(body.id()));
    Some(match carrier(body) {
        Some(carrier) => human
            .with(property::X, None)
            .with(property::Y, None)
            .with_ints([(property::POSITION, atlas.ids.of_body(carrier))]),
        None => human
            .with_ints(atlas.place(body.value(POSITION)))
            .with_ints([(property::POSITION, body.value(AREA) as i32)]),
    })
}

fn human(atlas: &Atlas, body: Row) -> Option<Entity> {
    let minutes = minutes_per_cycle(&atlas.common);
    let hit_points = f64::from(body.get(HIT_POINTS).unwrap_or(FULL_HIT_POINTS));
    let damage = f64::from(body.value(DAMAGE)) * minutes;
    let digging = f64::from(body.value(BURIEDNESS)) / minutes;
    // 0 means dead, unhurt or free, so nothing above it is rounded down to it.
    let above_zero = |exact: f64, whole: f64| (whole as i32).max((exact > 0.0).into());
    Some(located(atlas, body)?.with_ints([
        (property::DIRECTION, 0),
        (property::STAMINA, STAMINA),
        (property::HIT_POINTS, above_zero(hit_points, hit_points.round())),
        (property::DAMAGE, above_zero(damage, damage.round())),
        (property::BURIEDNESS, above_zero(digging, (digging - SLACK_CYCLES).ceil())),
    ]))
}

fn oneself(atlas: &Atlas, own: Row, history: Option<Value>) -> Option<Entity> {
    Some(human(atlas, own)?.with(property::POSITION_HISTORY, history).with_ints(tank(own)))
}

/// An agent's own x, moved east by the millimetre until it is on no point that police clear towards:
/// the middle of an edge, a blockade's corner or another agent. ADF Python divides by its distance
/// from these, and also walks to them, which our crowd does to the millimetre.
fn x_beside_landmarks(atlas: &Atlas, now: &Perception) -> i32 {
    let map = &atlas.common.map;
    let neighbours = map.area(now.area()).into_iter().flat_map(|area| &area.neighbours);
    let areas = neighbours.flatten().copied().chain([now.area()]).filter_map(|id| map.area(id));
    let middles = areas.flat_map(Area::edges).map(|edge| {
        // From the rounded ends, as the agent has them.
        let [from, to] = [edge.segment.from, edge.segment.to].map(|end| atlas.to_mm(end));
        [0, 1].map(|axis| from[axis].midpoint(to[axis]))
    });
    let corners = now.seen(OBSTACLES).flat_map(|obstacle| obstacle.list(OUTLINE));
    let agents = now.seen(BODIES).filter(|body| PLATOONS.contains(&body.value(KIND)));
    let others = corners.chain(agents.map(|agent| agent.value(POSITION)));

    let [mut x, y] = atlas.to_mm(now.position());
    let landmarks = middles.chain(others.map(|point| atlas.to_mm(point)));
    let in_line = Vec::from_iter(landmarks.filter(|point| point[1] == y));
    while in_line.contains(&[x, y]) && x < i32::MAX {
        x += 1;
    }
    x
}

fn tank(agent: Row) -> Option<(i32, i32)> {
    (agent.value(KIND) == FIRE_BRIGADE).then(|| (property::WATER, water_kg(agent.get(WATER))))
}

/// The two ends of the last cycle's walk; empty after standing, undefined if it cannot walk.
fn history(atlas: &Atlas, now: &Perception, came_from: DVec2) -> Option<Value> {
    let ends = [came_from, now.position()].map(|point| atlas.to_mm(point));
    let walk = ends.into_iter().flatten().filter(|_| ends[0] != ends[1]);
    can_act(now).then(|| Value::ints(walk))
}

/// Whether it can do more than talk.
pub fn can_act(now: &Perception) -> bool {
    PLATOONS.contains(&now.own.value(KIND)) && now.is_alive() && now.own.value(BURIEDNESS) <= 0.0
}
