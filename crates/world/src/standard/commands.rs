//! The standard commands. Each spec takes the limits that `standard.proto` names for it.

use super::{AMBULANCE, DRONE, FIRE_BRIGADE, PLATOONS, POLICE};
use rescuesim_proto::{CommandSpec, ParameterSpec, ParameterType};
use std::ops::RangeInclusive;

pub const MOVE: &str = "move";
pub const STOP: &str = "stop";
pub const DEPOSIT: &str = "deposit";
pub const SPEAK: &str = "speak";
pub const SUBSCRIBE: &str = "subscribe";
pub const CLEAR: &str = "clear";
pub const CLEAR_WAY: &str = "clear_way";
pub const RESCUE: &str = "rescue";
pub const LOAD: &str = "load";
pub const UNLOAD: &str = "unload";
pub const EXTINGUISH: &str = "extinguish";
pub const SHUT: &str = "shut";

/// In a cycle. The league's agents send each small message as a command of its own.
pub const MAX_COMMANDS_PER_AGENT: usize = 256;
pub const MAX_PATH_POINTS: usize = 256;
pub const MAX_PATH_AREAS: usize = 4096;
pub const MAX_MESSAGE_BYTES: u32 = 65_536;
/// How the reason of a `move` begins if obstacles leave no way.
pub const BLOCKED: &str = "blocked";

const MOVERS: [u8; 4] = [FIRE_BRIGADE, AMBULANCE, POLICE, DRONE];

pub fn move_spec(step_m: f64) -> CommandSpec {
    let path = numbers("path", "m", 2..=2 * MAX_PATH_POINTS as u32);
    let areas = numbers("areas", "", 0..=MAX_PATH_AREAS as u32);
    action(MOVE, &MOVERS, vec![path, areas], &[("step_m", step_m)])
}

pub fn stop_spec() -> CommandSpec {
    action(STOP, &MOVERS, Vec::new(), &[])
}

pub fn deposit_spec() -> CommandSpec {
    let kind = ParameterSpec::new("kind", ParameterType::Text, "", 1..=64);
    let parameters = vec![kind, numbers("mass", "kg", 1..=1)];
    CommandSpec { action: false, ..action(DEPOSIT, &PLATOONS, parameters, &[]) }
}

pub fn speak_spec() -> CommandSpec {
    let message = ParameterSpec::new("message", ParameterType::Data, "", 1..=MAX_MESSAGE_BYTES);
    CommandSpec {
        name: SPEAK.into(),
        parameters: vec![id("channel"), message],
        ..Default::default()
    }
}

pub fn subscribe_spec() -> CommandSpec {
    let parameters = vec![numbers("channels", "", 0..=256)];
    CommandSpec { name: SUBSCRIBE.into(), parameters, ..Default::default() }
}

pub fn clear_spec(reach_m: f64, rubble_m2: f64) -> CommandSpec {
    let limits = [("reach_m", reach_m), ("rubble_m2", rubble_m2)];
    action(CLEAR, &[POLICE], vec![id("obstacle")], &limits)
}

pub fn clear_way_spec(reach_m: f64, half_width_m: f64, rubble_m2: f64) -> CommandSpec {
    let limits = [("reach_m", reach_m), ("half_width_m", half_width_m), ("rubble_m2", rubble_m2)];
    action(CLEAR_WAY, &[POLICE], vec![numbers("towards", "m", 2..=2)], &limits)
}

pub fn rescue_spec(reach_m: f64) -> CommandSpec {
    action(RESCUE, &[FIRE_BRIGADE], vec![id("body")], &[("reach_m", reach_m)])
}

pub fn load_spec(reach_m: f64) -> CommandSpec {
    action(LOAD, &[AMBULANCE], vec![id("body")], &[("reach_m", reach_m)])
}

pub fn unload_spec() -> CommandSpec {
    action(UNLOAD, &[AMBULANCE], Vec::new(), &[])
}

pub fn shut_spec(reach_m: f64) -> CommandSpec {
    action(SHUT, &[FIRE_BRIGADE, POLICE], vec![id("vessel")], &[("reach_m", reach_m)])
}

/// The amounts are for one cycle.
#[derive(Clone, Copy, Debug)]
pub struct WaterLimits {
    pub reach_m: f64,
    pub water_kg: f64,
    pub tank_kg: f64,
    pub refuge_refill_kg: f64,
    pub hydrant_refill_kg: f64,
}

pub fn extinguish_spec(limits: WaterLimits) -> CommandSpec {
    let limits = [
        ("reach_m", limits.reach_m),
        ("water_kg", limits.water_kg),
        ("tank_kg", limits.tank_kg),
        ("refuge_refill_kg", limits.refuge_refill_kg),
        ("hydrant_refill_kg", limits.hydrant_refill_kg),
    ];
    action(
        EXTINGUISH,
        &[FIRE_BRIGADE],
        vec![id("building"), numbers("water", "kg", 0..=1)],
        &limits,
    )
}

fn numbers(name: &str, unit: &str, count: RangeInclusive<u32>) -> ParameterSpec {
    ParameterSpec::new(name, ParameterType::Numbers, unit, count)
}

fn id(name: &str) -> ParameterSpec {
    numbers(name, "", 1..=1)
}

fn action(
    name: &str,
    kinds: &[u8],
    parameters: Vec<ParameterSpec>,
    limits: &[(&str, f64)],
) -> CommandSpec {
    CommandSpec {
        name: name.into(),
        parameters,
        action: true,
        kinds: kinds.iter().map(|&kind| kind.into()).collect(),
        limits: limits.iter().map(|&(name, limit)| (name.into(), limit)).collect(),
        ..CommandSpec::default()
    }
}
