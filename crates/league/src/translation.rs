//! Which key of a config gives which of our settings.

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Count,
    Flag,
    Plain,
    Millimetres,
    Milliseconds,
    Cycles,
    PerCycle,
    /// Odds `p` that count only if the `use` beside them is true.
    Noise,
}

pub(crate) struct Link {
    pub theirs: String,
    /// As `--set` names it.
    pub ours: String,
    pub unit: Unit,
}

use Unit::*;

/// Of two that give one setting the later wins: the league enforces `resq-fire.*`, whatever
/// `fire.*` tells the agents.
const SINGLES: [(&str, &str, Unit); 32] = [
    ("kernel.timesteps", "duration", Cycles),
    ("kernel.agents.think-time", "kernel.think_time", Milliseconds),
    ("kernel.agents.ignoreuntil", "kernel.first_command_cycle", Count),
    ("kernel.startup.connect-time", "kernel.join_deadline", Milliseconds),
    ("perception.los.max-distance", "kernel.sight_range", Millimetres),
    ("perception.los.ray-count", "kernel.sight_rays", Count),
    ("perception.los.precision.hp", "health.hit_point_rounding", Plain),
    ("perception.los.precision.damage", "health.damage_rounding", Plain),
    ("comms.channels.max.platoon", "kernel.subscriptions", Count),
    ("comms.channels.max.centre", "kernel.centre_subscriptions", Count),
    ("civilian.conscious.threshold", "health.conscious_hit_points", Plain),
    ("civilian.help.probability", "health.help_odds", Plain),
    ("civilian.ouch.probability", "health.ouch_odds", Plain),
    ("collapse.create-road-blockages", "collapse.debris", Flag),
    ("collapse.floor-height", "collapse.floor_height", Plain),
    ("collapse.wall-extent.min", "collapse.extent.0", Plain),
    ("collapse.wall-extent.max", "collapse.extent.1", Plain),
    ("clear.repair.rate", "clearing.rate", PerCycle),
    ("clear.repair.distance", "clearing.reach", Millimetres),
    ("clear.repair.rad", "clearing.half_width", Millimetres),
    ("ignition.random.lambda", "burning.ignitions", PerCycle),
    ("ignition.gas_station.explosion.range", "burning.explosion_range", Millimetres),
    ("fire.tank.maximum", "brigade.tank", Plain),
    ("fire.tank.refill_rate", "brigade.refuge_refill", PerCycle),
    ("fire.tank.refill_hydrant_rate", "brigade.hydrant_refill", PerCycle),
    ("fire.extinguish.max-sum", "brigade.flow", PerCycle),
    ("fire.extinguish.max-distance", "brigade.reach", Millimetres),
    ("resq-fire.water_capacity", "brigade.tank", Plain),
    ("resq-fire.water_refill_rate", "brigade.refuge_refill", PerCycle),
    ("resq-fire.water_hydrant_refill_rate", "brigade.hydrant_refill", PerCycle),
    ("resq-fire.max_extinguish_power_sum", "brigade.flow", PerCycle),
    ("resq-fire.water_distance", "brigade.reach", Millimetres),
];

/// Families of plain numbers. Each word in capitals stands for every one of its [`WORDS`].
const FAMILIES: [(&str, &str); 12] = [
    ("collapse.MATERIAL.p-CLASS", "collapse.odds.MATERIAL.CLASS"),
    ("collapse.CLASS.mean", "collapse.brokenness.CLASS"),
    ("collapse.CLASS.sd", "collapse.brokenness_spread.CLASS"),
    ("misc.buriedness.MATERIAL.DEGREE.rate", "collapse.burial_odds.MATERIAL.DEGREE"),
    ("misc.buriedness.MATERIAL.DEGREE.value", "collapse.buriedness.MATERIAL.DEGREE"),
    ("misc.injury.WOUND.MATERIAL.DEGREE.SEVERITY", "collapse.WOUND_odds.MATERIAL.DEGREE.SEVERITY"),
    ("misc.injury.WOUND.SEVERITY", "collapse.WOUND_damage.SEVERITY"),
    ("misc.injury.WOUND.multiplier.AGENT", "collapse.WOUND_shares.AGENT"),
    ("misc.injury.CAUSE.k", "health.CAUSE_growth.square"),
    ("misc.injury.CAUSE.l", "health.CAUSE_growth.steady"),
    ("misc.injury.CAUSE.noise.mean", "health.CAUSE_growth.noise_mean"),
    ("misc.injury.CAUSE.noise.sd", "health.CAUSE_growth.noise_spread"),
];

const CHANNEL: [(&str, &str, Unit); 5] = [
    ("range", "range", Millimetres),
    ("messages.size", "message_size", Count),
    ("messages.max", "messages", Count),
    ("bandwidth", "bandwidth", Count),
    ("noise.SIDE.NOISE.p", "SIDE.NOISE", Noise),
];

/// Each as the league's word and ours.
const WORDS: [(&str, &[(&str, &str)]); 9] = [
    ("MATERIAL", &[("wood", "wood"), ("steel", "steel"), ("concrete", "concrete")]),
    ("CLASS", &[("slight", "0"), ("moderate", "1"), ("severe", "2"), ("destroyed", "3")]),
    ("DEGREE", &[("partial", "0"), ("half", "1"), ("all", "2")]),
    ("SEVERITY", &[("slight", "0"), ("serious", "1"), ("critical", "2")]),
    ("AGENT", &[("fire", "0"), ("ambulance", "1"), ("police", "2")]),
    ("WOUND", &[("collapse", "wound"), ("bury", "burial_wound")]),
    ("CAUSE", &[("collapse", "collapse"), ("bury", "burial")]),
    ("SIDE", &[("input", "input"), ("output", "output")]),
    ("NOISE", &[("failure", "failure"), ("dropout", "dropout"), ("static", "flip")]),
];

/// All but those of the channels.
pub(crate) fn links() -> Vec<Link> {
    let patterns = SINGLES.into_iter().chain(FAMILIES.map(|(theirs, ours)| (theirs, ours, Plain)));
    patterns.flat_map(|(theirs, ours, unit)| expand(theirs.into(), ours.into(), unit)).collect()
}

pub(crate) fn channel_links(number: usize) -> impl Iterator<Item = Link> {
    CHANNEL.into_iter().flat_map(move |(theirs, ours, unit)| {
        expand(
            format!("comms.channels.{number}.{theirs}"),
            format!("channel.{number}.{ours}"),
            unit,
        )
    })
}

fn expand(theirs: String, ours: String, unit: Unit) -> Vec<Link> {
    let Some((name, words)) = WORDS.iter().find(|(name, _)| theirs.contains(name)) else {
        return vec![Link { theirs, ours, unit }];
    };
    let fill =
        |word: &(_, _)| expand(theirs.replace(name, word.0), ours.replace(name, word.1), unit);
    words.iter().flat_map(fill).collect()
}
