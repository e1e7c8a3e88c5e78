//! The clock, and what the kernel itself needs.

use crate::{FORMAT_VERSION, Fault, Seconds, Settings};
use serde::{Deserialize, Serialize};

const MAX_CYCLES: f64 = 10_000_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Until {
    Duration,
    /// End early once every living person is out, those yet to appear included.
    Evacuated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// The RoboCup Rescue league's since 2021, of the civilians alone.
    League,
    /// The league's before that, which also counts the buildings that fire has left.
    Legacy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Clock {
    /// A turn ends once every team has answered.
    LockStep,
    /// A turn lasts the think time.
    Contest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KernelSettings {
    /// How far an agent sees in clear air, m. Default 30, as on most league maps.
    pub sight_range: f64,
    /// The same for a drone, measured over the ground.
    pub drone_sight_range: f64,
    /// How many rays an agent looks along for areas. Default 72, as in the league.
    pub sight_rays: u32,
    /// Commands of earlier cycles are refused.
    pub first_command_cycle: u32,
    /// How many radio channels an agent, and a centre, may listen to.
    pub subscriptions: u32,
    pub centre_subscriptions: u32,
    pub clock: Clock,
    /// Wall time of a turn on the contest clock, and the longest one for the league's agents.
    pub think_time: Seconds,
    /// False lets everybody take as long as they like, as under a debugger.
    pub deadlines: bool,
    /// Wall time that lock-step waits for an outside team that has been cut off.
    pub rejoin_deadline: Seconds,
    /// Wall time for everybody to connect and get ready.
    pub join_deadline: Seconds,
    /// Wall time for a simulator to answer one step, after which the run ends.
    pub step_deadline: Seconds,
    /// Wall time for the team to answer one perception, after which it loses its turn.
    pub turn_deadline: Seconds,
}

impl Default for KernelSettings {
    fn default() -> Self {
        Self {
            sight_range: 30.0,
            drone_sight_range: 60.0,
            sight_rays: 72,
            first_command_cycle: 1,
            subscriptions: 2,
            centre_subscriptions: 2,
            clock: Clock::LockStep,
            think_time: Seconds(1.0),
            deadlines: true,
            rejoin_deadline: Seconds(30.0),
            join_deadline: Seconds(300.0),
            step_deadline: Seconds(60.0),
            turn_deadline: Seconds(10.0),
        }
    }
}

impl Settings {
    /// The number of cycles that covers the duration.
    pub fn cycles(&self) -> u32 {
        // Without the slack, 40 s of 0.16 s cycles could round up to 251.
        (self.duration.0 / self.cycle.0 - 1e-6).ceil().max(1.0) as u32
    }
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    if !(1..=FORMAT_VERSION).contains(&settings.version) {
        let problem = format!("this scenario has format version {}", settings.version);
        let remedy =
            format!("this rescuesim reads up to version {FORMAT_VERSION}; use a newer one");
        return Err(Fault::new("version", problem, remedy));
    }
    let (cycle_s, kernel) = (settings.cycle.0, &settings.kernel);
    Fault::unless_within("cycle", cycle_s, 0.01..=60.0, "s")?;
    Fault::unless_within("duration", settings.duration.0, 0.01..=cycle_s * MAX_CYCLES, "s")?;
    Fault::unless_within("kernel.sight_range", kernel.sight_range, 0.0..=1000.0, "m")?;
    Fault::unless_within("kernel.drone_sight_range", kernel.drone_sight_range, 0.0..=1000.0, "m")?;
    Fault::unless_within("kernel.sight_rays", kernel.sight_rays.into(), 4.0..=3600.0, "")?;
    let deadlines = [
        ("kernel.think_time", kernel.think_time),
        ("kernel.rejoin_deadline", kernel.rejoin_deadline),
        ("kernel.join_deadline", kernel.join_deadline),
        ("kernel.step_deadline", kernel.step_deadline),
        ("kernel.turn_deadline", kernel.turn_deadline),
    ];
    deadlines.iter().try_for_each(|(key, time)| Fault::unless_within(key, time.0, 0.001..=1e6, "s"))
}
