//! The state of one body that has come to harm.

use rand::RngExt;
use rescuesim_sim_sdk::proto::Call;
use rescuesim_sim_sdk::settings::HealthSettings;
use rescuesim_sim_sdk::world::random::{Stream, normal};
use rescuesim_sim_sdk::world::standard::{CIVILIAN, WOUND_CAUSES};
use serde::{Deserialize, Serialize};

/// Far more than kills, and small enough that no sum or square of it overflows a column.
pub const MOST: f64 = 1e12;

/// Why a body cannot walk.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Hold {
    Death,
    Burial,
    Wounds,
}

impl Hold {
    pub const ALL: [Self; 3] = [Self::Death, Self::Burial, Self::Wounds];

    /// Of its `slow`.
    pub fn subject(self) -> &'static str {
        ["death", "burial", "wounds"][self as usize]
    }
}

/// The columns' `f32` would lose the tiny harms and the digging of short cycles.
#[derive(Default, Serialize, Deserialize)]
pub struct Casualty {
    pub hit_points: f64,
    /// Minutes.
    pub buriedness: f64,
    /// Hit points a minute, for each of the `WOUND_CAUSES`.
    pub wounds: [f64; 2],
    pub was_ever_buried: bool,
    /// What the crowd was last told.
    pub held: Option<Hold>,
}

impl Casualty {
    pub fn is_alive(&self) -> bool {
        self.hit_points as f32 > 0.0
    }

    pub fn is_wounded(&self) -> bool {
        self.is_alive() && self.wounds.iter().any(|&wound| wound > 0.0)
    }

    pub fn damage(&self) -> f64 {
        self.wounds.iter().sum::<f64>().round()
    }

    pub fn worst_wound(&self) -> &'static str {
        WOUND_CAUSES[usize::from(self.wounds[1] > self.wounds[0])]
    }

    pub fn wound(&mut self, cause: usize, damage: f64) {
        if self.is_alive() {
            self.wounds[cause] = (self.wounds[cause] + damage).min(MOST);
        }
    }

    pub fn heal(&mut self) {
        self.wounds = [0.0; 2];
    }

    /// One minute: wounds grow, or in a bed they shrink until they cost nothing.
    pub fn progress(&mut self, is_in_bed: bool, settings: &HealthSettings, rng: &mut Stream) {
        let growths = [settings.collapse_growth, settings.burial_growth];
        for (wound, growth) in self.wounds.iter_mut().zip(growths).filter(|(w, _)| **w > 0.0) {
            let noise = growth.noise_mean + growth.noise_spread * normal(rng);
            let steady = growth.square * *wound * *wound + growth.steady;
            let change = if is_in_bed { -steady - 2.0 * noise } else { steady + noise };
            *wound = (*wound + change).clamp(0.0, MOST);
        }
        if is_in_bed && self.damage() == 0.0 {
            self.heal();
        }
    }

    /// What a civilian cries out in one minute.
    pub fn call(&self, settings: &HealthSettings, rng: &mut Stream) -> Option<Call> {
        let [for_help, in_pain] =
            [settings.help_odds, settings.ouch_odds].map(|odds| rng.random::<f64>() < odds);
        let help = (for_help && self.buriedness > 0.0).then_some(Call::Help);
        let ouch = (in_pain && self.damage() > 0.0).then_some(Call::Ouch);
        help.or(ouch).filter(|_| self.is_conscious(settings))
    }

    pub fn hold(&self, kind: u8, settings: &HealthSettings) -> Option<Hold> {
        let is_disabled =
            self.damage() >= settings.disabling_damage || !self.is_conscious(settings);
        if !self.is_alive() {
            Some(Hold::Death)
        } else if self.buriedness > 0.0 {
            Some(Hold::Burial)
        } else {
            (kind == CIVILIAN && self.is_wounded() && is_disabled).then_some(Hold::Wounds)
        }
    }

    fn is_conscious(&self, settings: &HealthSettings) -> bool {
        self.is_alive() && self.hit_points >= settings.conscious_hit_points
    }
}
