//! The settings that an agent is told on connecting. Java's throw on a key that is missing and on a
//! number with a decimal point.

use crate::atlas::{AGENT_KINDS, Atlas, MM_PER_M};
use crate::protocol::Config;
use rescuesim_agents::Common;
use rescuesim_proto::Channel;
use rescuesim_world::Column;
use rescuesim_world::standard::{CLEAR_WAY, DAMAGE, EXTINGUISH, HIT_POINTS};
use std::time::Duration;

/// Agents compare these with the names of the league server's classes.
const MODELS: [(&str, &str); 2] = [
    ("kernel.communication-model", "rescuecore2.standard.kernel.comms.ChannelCommunicationModel"),
    ("kernel.perception", "rescuecore2.standard.kernel.LineOfSightPerception"),
];

const KOBE_TANK_KG: f64 = 15_000.0;
/// A key, the command and its limit, the factor to the league's unit, and what a run without that
/// command says instead: the value of the league's Kobe map.
const LIMITS: [(&str, &str, &str, f64, f64); 8] = [
    ("clear.repair.distance", CLEAR_WAY, "reach_m", MM_PER_M, 10.0),
    ("clear.repair.rad", CLEAR_WAY, "half_width_m", MM_PER_M, 2.0),
    ("clear.repair.rate", CLEAR_WAY, "rubble_m2", 1.0, 15.0),
    ("fire.extinguish.max-distance", EXTINGUISH, "reach_m", MM_PER_M, 50.0),
    ("fire.extinguish.max-sum", EXTINGUISH, "water_kg", 1.0, 3000.0),
    ("fire.tank.maximum", EXTINGUISH, "tank_kg", 1.0, KOBE_TANK_KG),
    ("fire.tank.refill_rate", EXTINGUISH, "refuge_refill_kg", 1.0, 1500.0),
    ("fire.tank.refill_hydrant_rate", EXTINGUISH, "hydrant_refill_kg", 1.0, 400.0),
];

/// In a run without fire every tank is full for ever, as in the league.
pub fn water_kg(felt: Option<f32>) -> i32 {
    felt.map_or(KOBE_TANK_KG, f64::from) as i32
}

/// The league counts damage and digging by the cycle, and we by the minute.
pub fn minutes_per_cycle(common: &Common) -> f64 {
    common.briefing.cycle_s / 60.0
}

pub fn config(atlas: &Atlas, think_time: Duration) -> Config {
    let (common, briefing) = (&atlas.common, &atlas.common.briefing);
    let damage_precision = rounding(common, DAMAGE) * minutes_per_cycle(common);
    let general = [
        ("kernel.agents.ignoreuntil", briefing.first_command_cycle.into()),
        ("kernel.agents.think-time", think_time.as_secs_f64() * 1000.0),
        ("kernel.startup.connect-time", briefing.join_deadline_s * 1000.0),
        ("perception.los.max-distance", briefing.sight_range_m * MM_PER_M),
        ("perception.los.precision.hp", rounding(common, HIT_POINTS).max(1.0)),
        ("perception.los.precision.damage", damage_precision.max(1.0)),
        ("comms.channels.count", briefing.channels.len() as f64),
        ("comms.channels.max.platoon", briefing.subscriptions.into()),
        ("comms.channels.max.centre", briefing.centre_subscriptions.into()),
        // Java's read it in every cycle. A voice on channel 0 replaces it.
        ("comms.channels.0.messages.size", 0.0),
    ];
    let limits = LIMITS.map(|(key, command, limit, factor, otherwise)| {
        (key, common.limit(command, limit).unwrap_or(otherwise) * factor)
    });
    let numbers = general.into_iter().chain(limits).map(|(key, value)| (key.into(), whole(value)));
    let counts = AGENT_KINDS.iter().map(|kind| {
        let agents = common.teammates().filter(|&agent| atlas.playable_as(agent) == Some(kind.urn));
        (format!("scenario.agents.{}", kind.key), agents.count().to_string())
    });
    let mut config = Config { values: numbers.chain(counts).collect() };
    config.values.extend(MODELS.map(|(key, class)| (key.into(), class.into())));
    for (number, channel) in briefing.channels.iter().enumerate() {
        let keys = channel_keys(channel).into_iter();
        config
            .values
            .extend(keys.map(|(key, text)| (format!("comms.channels.{number}.{key}"), text)));
    }
    config
}

fn channel_keys(channel: &Channel) -> Vec<(&'static str, String)> {
    if !channel.voice {
        return vec![("type", "radio".into()), ("bandwidth", whole(channel.bandwidth))];
    }
    vec![
        ("type", "voice".into()),
        ("range", whole(channel.range_m * MM_PER_M)),
        ("messages.size", whole(channel.message_bytes)),
        ("messages.max", whole(channel.messages)),
    ]
}

fn rounding(common: &Common, column: Column<f32>) -> f64 {
    let mut specs = common.schema.columns.iter();
    let registered = specs.find(|spec| spec.table == column.table && spec.name == column.name);
    registered.map_or(column.spec().rounding, |spec| spec.rounding)
}

/// Infinity becomes the largest that Java can read. A small rate stays above 0, as teams divide by it.
fn whole(number: impl Into<f64>) -> String {
    let number = number.into();
    (number.round() as i32).max((number > 0.0).into()).to_string()
}
