//! How wounds grow, and what the wounded do.

use crate::*;
use serde::{Deserialize, Serialize};

/// In each minute a wound's damage D grows by `square` D² + `steady` + a normal draw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Growth {
    pub square: f64,
    pub steady: f64,
    pub noise_mean: f64,
    pub noise_spread: f64,
}

/// The defaults are the league's, but for `disabling_damage`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HealthSettings {
    pub collapse_growth: Growth,
    pub burial_growth: Growth,
    /// A civilian with this much damage cannot walk. The default, a serious wound, is our own.
    pub disabling_damage: f64,
    /// Below these hit points a civilian is silent, and cannot walk if wounded.
    pub conscious_hit_points: f64,
    /// That in a minute a buried civilian calls `Help`, and a wounded one `Ouch`.
    pub help_odds: f64,
    pub ouch_odds: f64,
    /// Agents see the nearest multiple of these in others.
    pub hit_point_rounding: f64,
    pub damage_rounding: f64,
}

impl Default for HealthSettings {
    fn default() -> Self {
        let growth = |square| Growth { square, steady: 0.01, noise_mean: 0.1, noise_spread: 0.01 };
        Self {
            collapse_growth: growth(0.000_25),
            burial_growth: growth(0.000_035),
            disabling_damage: 10.0,
            conscious_hit_points: 2500.0,
            help_odds: 0.1,
            ouch_odds: 0.1,
            hit_point_rounding: 1000.0,
            damage_rounding: 50.0,
        }
    }
}

pub(crate) fn check(Settings { health, .. }: &Settings) -> Result<(), Fault> {
    let within = |name: &str, value: f64, most: f64| {
        Fault::unless_within(format!("health.{name}"), value, 0.0..=most, "")
    };
    for (cause, growth) in [("collapse", health.collapse_growth), ("burial", health.burial_growth)]
    {
        within(&format!("{cause}_growth.square"), growth.square, 1.0)?;
        within(&format!("{cause}_growth.steady"), growth.steady, 1e4)?;
        within(&format!("{cause}_growth.noise_mean"), growth.noise_mean, 1e4)?;
        within(&format!("{cause}_growth.noise_spread"), growth.noise_spread, 1e4)?;
    }
    within("disabling_damage", health.disabling_damage, 1e9)?;
    within("conscious_hit_points", health.conscious_hit_points, 1e4)?;
    within("help_odds", health.help_odds, 1.0)?;
    within("ouch_odds", health.ouch_odds, 1.0)?;
    within("hit_point_rounding", health.hit_point_rounding, 1e5)?;
    within("damage_rounding", health.damage_rounding, 1e5)
}
