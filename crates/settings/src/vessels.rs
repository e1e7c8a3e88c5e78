//! Tanks and pipes, and the keys of the gas simulator.

mod checks;

pub(crate) use checks::check;

use crate::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Damage {
    /// By the toxic load and each person's tolerance.
    Probit,
    /// The level times the gas's `toxicity`, the same for everybody.
    Linear,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GasSettings {
    pub damage: Damage,
    /// From an agent to a valve, m. Our own guess.
    pub reach: f64,
}

impl Default for GasSettings {
    fn default() -> Self {
        Self { damage: Damage::Probit, reach: 5.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VesselKind {
    Tank,
    /// Its supply keeps it full until it is shut.
    Pipe,
}

impl VesselKind {
    pub fn list(self) -> &'static str {
        match self {
            Self::Tank => "tank",
            Self::Pipe => "pipe",
        }
    }
}

/// A tank, which is an upright cylinder, or the place where a pipe may break. `docs/gas.md` has the
/// defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vessel {
    pub name: Option<String>,
    pub substance: String,
    /// Of a tank, the middle of its bottom.
    pub at: MapPoint3,
    /// Absolute, Pa. Beside a `mass`, nitrogen makes up what the vapour lacks of it.
    pub pressure: Option<f64>,
    /// K.
    pub temperature: Option<f64>,

    /// Of a tank alone: m3, kg, m, and m above its bottom.
    pub volume: Option<f64>,
    pub mass: Option<f64>,
    pub height: Option<f64>,
    pub hole_height: Option<f64>,
    /// Whether the tank lets everything out at once when it breaks.
    #[serde(default)]
    pub bursts: bool,

    /// Of a pipe alone, m: its bore, and its length from the valve to the break.
    pub diameter: Option<f64>,
    pub length: Option<f64>,

    /// The diameter of the hole, m.
    pub hole: Option<f64>,
    pub discharge_coefficient: Option<f64>,
    /// The most ground that a pool covers, m2.
    pub bund: Option<f64>,
    /// When it breaks, unless a quake or a fire comes first.
    pub breaks: Option<Seconds>,
    /// The ground's peak acceleration that breaks half of such vessels, m/s2.
    pub quake_resistance: Option<f64>,
    /// The radiant heat that it stands, J/m2.
    pub fire_resistance: Option<f64>,
    /// Where agents shut it, and the work that this takes.
    pub valve: Option<MapPoint3>,
    pub shutting: Option<Seconds>,
}

impl Vessel {
    pub fn name(&self, kind: VesselKind, index: usize) -> String {
        self.name.clone().unwrap_or_else(|| format!("{}-{}", kind.list(), index + 1))
    }

    pub fn valve(&self) -> MapPoint3 {
        self.valve.unwrap_or(self.at)
    }

    pub fn temperature_k(&self, weather: &Weather) -> f64 {
        self.temperature.unwrap_or(weather.temperature)
    }

    /// By default a tank is as high as it is wide.
    pub fn height_m(&self) -> f64 {
        let of_tank = || libm::cbrt(self.volume.unwrap_or(0.0) / std::f64::consts::FRAC_PI_4);
        self.height.or(self.diameter).unwrap_or_else(of_tank)
    }
}

impl Settings {
    /// The tanks and then the pipes, each with its index in its own list.
    pub fn vessels(&self) -> impl Iterator<Item = (VesselKind, usize, &Vessel)> {
        let lists = [(VesselKind::Tank, &self.tanks), (VesselKind::Pipe, &self.pipes)];
        lists.into_iter().flat_map(|(kind, all)| (0..).zip(all).map(move |(n, it)| (kind, n, it)))
    }

    /// A remark on those that nothing in this scenario can break.
    pub fn unbreakable_vessels(&self) -> Option<String> {
        let mut whole = self.vessels().filter(|(.., vessel)| vessel.breaks.is_none());
        let (kind, index, vessel) = whole.next()?;
        let others = if whole.next().is_some() { " and others" } else { "" };
        let name = vessel.name(kind, index);
        (self.quakes.is_empty() && self.fires.is_empty())
            .then(|| format!("with no `breaks`, quake or fire, `{name}`{others} will stay whole"))
    }
}
