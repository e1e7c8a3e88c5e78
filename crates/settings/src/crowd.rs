//! How bodies walk.

use crate::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// As people walk in experiments.
    Measured,
    /// With the lower flows that design rules allow.
    Cautious,
}

/// Defaults without a source are our own, chosen against laboratory experiments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CrowdSettings {
    pub profile: Profile,
    /// Of groups that name none.
    pub path: PathMethod,
    /// Of kinds and groups that name none.
    pub response: Response,
    /// The mean time from noticing a danger to acting on it.
    pub reaction_time: Seconds,
    /// The longest step of bodies that are near each other.
    pub substep: Seconds,
    /// The mean of people's unhindered walking speeds, m/s.
    pub speed: f64,
    /// Their standard deviation, as a share of the mean.
    pub speed_spread: f64,
    /// The standard deviation of their sizes, as a share.
    pub variation: f64,
    /// The mean and the spread of agents' speeds.
    pub agent_speed: f64,
    pub agent_speed_spread: f64,
    /// m/s, and m above the ground.
    pub drone_speed: f64,
    pub drone_height: f64,
    /// How long the civilians of a league map stand before they set off.
    pub delay: Seconds,
    /// How long a walker takes to reach the spot that the one ahead has left.
    pub time_gap: Seconds,
    /// Pressure for each person per m2 above the rest density, m2/s2.
    pub stiffness: f64,
    /// The highest density that walkers get used to, 1/m2.
    pub rest_density: f64,
    /// How strongly neighbours' velocities are drawn together, 1/s.
    pub viscosity: f64,
    /// The pressure above which people are harmed, m2/s2.
    pub crush_pressure: f64,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        Self {
            profile: Profile::Measured,
            path: PathMethod::VariableRotation,
            response: Response::Either,
            reaction_time: Seconds(5.0),
            variation: 0.05,
            substep: Seconds(0.1),
            speed: 1.5,
            speed_spread: 0.15,
            agent_speed: 1.4,
            agent_speed_spread: 0.0,
            drone_speed: 10.0,
            drone_height: 30.0,
            delay: Seconds(0.0),
            time_gap: Seconds(0.97),
            stiffness: 3.4,
            rest_density: 1.5,
            viscosity: 0.1,
            crush_pressure: 22.0,
        }
    }
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    let crowd = &settings.crowd;
    Fault::unless_within("crowd.substep", crowd.substep.0, 0.005..=0.5, "s")?;
    Fault::unless_within("crowd.speed", crowd.speed, 0.05..=5.0, "m/s")?;
    Fault::unless_within("crowd.speed_spread", crowd.speed_spread, 0.0..=0.35, "")?;
    Fault::unless_within("crowd.variation", crowd.variation, 0.0..=0.2, "")?;
    Fault::unless_within("crowd.agent_speed", crowd.agent_speed, 0.05..=10.0, "m/s")?;
    Fault::unless_within("crowd.agent_speed_spread", crowd.agent_speed_spread, 0.0..=0.35, "")?;
    Fault::unless_within("crowd.drone_speed", crowd.drone_speed, 0.1..=100.0, "m/s")?;
    Fault::unless_within("crowd.drone_height", crowd.drone_height, 3.0..=500.0, "m")?;
    check_time("crowd.delay".into(), Some(crowd.delay), 0.0)?;
    Fault::unless_within("crowd.reaction_time", crowd.reaction_time.0, 0.0..=150.0, "s")?;
    Fault::unless_within("crowd.crush_pressure", crowd.crush_pressure, 1.0..=1e6, "m2/s2")?;
    Fault::unless_within("crowd.time_gap", crowd.time_gap.0, 0.1..=5.0, "s")?;
    Fault::unless_within("crowd.stiffness", crowd.stiffness, 0.0..=1000.0, "m2/s2")?;
    Fault::unless_within("crowd.rest_density", crowd.rest_density, 1.3..=10.0, "people/m2")?;
    Fault::unless_within("crowd.viscosity", crowd.viscosity, 0.0..=20.0, "1/s")
}
