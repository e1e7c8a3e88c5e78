//! Quakes, what they do to buildings and to those inside, and how rubble is cleared.

use crate::*;
use rescuesim_geometry::Material;
use serde::{Deserialize, Serialize};

const MAX_QUAKES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quake {
    pub start: Seconds,
    /// Scales how far debris is thrown, up to 1.
    pub intensity: f64,
    /// The peak of the ground's shaking, m/s2, and its length. Default: by the intensity.
    pub acceleration: Option<f64>,
    pub duration: Option<Seconds>,
}

impl Default for Quake {
    fn default() -> Self {
        Self { start: Seconds(0.0), intensity: 1.0, acceleration: None, duration: None }
    }
}

impl Quake {
    /// m/s2. Our own guess for a quake that breaks houses, as are its 20 s.
    pub const USUAL_ACCELERATION: f64 = 3.0;

    /// m/s2 and s. The defaults are those of an intensity of 1 or more.
    pub fn shaking(&self) -> (f64, f64) {
        let share = self.intensity.min(1.0);
        (
            self.acceleration.unwrap_or(Self::USUAL_ACCELERATION * share),
            self.duration.map_or(20.0 * share, |time| time.0),
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ByMaterial<T> {
    pub wood: T,
    pub steel: T,
    pub concrete: T,
}

impl<T> ByMaterial<T> {
    pub fn of(&self, material: Material) -> &T {
        match material {
            Material::Wood => &self.wood,
            Material::Steel => &self.steel,
            Material::Concrete => &self.concrete,
        }
    }

    pub(crate) fn check(
        &self,
        key: &str,
        check: impl Fn(String, &T) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let all = [("wood", &self.wood), ("steel", &self.steel), ("concrete", &self.concrete)];
        all.into_iter().try_for_each(|(name, value)| check(format!("{key}.{name}"), value))
    }
}

/// For a building that is partly, half and wholly broken: up to 25 %, up to 50 %, and more.
pub type ByDegree<T> = [T; 3];
/// For a slight, a serious and a critical wound.
pub type BySeverity = [f64; 3];

/// The defaults are the league's, but for the height of a floor, the delay and what falls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CollapseSettings {
    /// That a quake leaves a building slightly, moderately or severely damaged, or destroyed.
    pub odds: ByMaterial<[f64; 4]>,
    /// The mean and the standard deviation of the brokenness of those four classes, %.
    pub brokenness: [f64; 4],
    pub brokenness_spread: [f64; 4],
    /// Whether debris blocks the ground round a building.
    pub debris: bool,
    /// m. A destroyed building throws debris as far as its height times a draw from `extent`.
    pub floor_height: f64,
    pub extent: [f64; 2],
    /// Whether shaking brings pieces of ceilings and facades down.
    pub falls: bool,
    /// How many from each m2 of a wholly broken building. Our own guesses.
    pub ceiling_falls: ByMaterial<f64>,
    pub facade_falls: ByMaterial<f64>,
    /// From a quake until those who are then inside are buried and wounded.
    pub delay: Seconds,
    pub burial_odds: ByMaterial<ByDegree<f64>>,
    /// Minutes of digging.
    pub buriedness: ByMaterial<ByDegree<f64>>,
    /// For everybody inside: the odds, the damage, and the share of it that a fire brigade, an
    /// ambulance and the police take.
    pub wound_odds: ByMaterial<ByDegree<BySeverity>>,
    pub wound_damage: BySeverity,
    pub wound_shares: [f64; 3],
    /// The same three for the further wound of those who are buried.
    pub burial_wound_odds: ByMaterial<ByDegree<BySeverity>>,
    pub burial_wound_damage: BySeverity,
    pub burial_wound_shares: [f64; 3],
}

impl Default for CollapseSettings {
    fn default() -> Self {
        fn by<T>(wood: T, steel: T, concrete: T) -> ByMaterial<T> {
            ByMaterial { wood, steel, concrete }
        }
        let (sturdy, buried) = ([[0.1, 0.03, 0.005]; 3], [[0.4, 0.5, 0.1]; 3]);
        Self {
            odds: by([0.1, 0.15, 0.15, 0.2], [0.2; 4], [0.1, 0.2, 0.25, 0.35]),
            brokenness: [25.0, 50.0, 75.0, 100.0],
            brokenness_spread: [5.0; 4],
            debris: true,
            floor_height: 3.0,
            extent: [0.4, 1.0],
            falls: true,
            ceiling_falls: by(0.03, 0.05, 0.05),
            facade_falls: by(0.01, 0.015, 0.02),
            delay: Seconds(0.0),
            burial_odds: by([1.0; 3], [0.008; 3], [0.008; 3]),
            buriedness: by([20.0, 30.0, 60.0], [20.0, 35.0, 70.0], [35.0, 60.0, 80.0]),
            wound_odds: by([[0.5, 0.3, 0.02]; 3], sturdy, sturdy),
            wound_damage: [2.0, 10.0, 10_000.0],
            wound_shares: [0.2; 3],
            burial_wound_odds: by(buried, buried, buried),
            burial_wound_damage: [3.0, 15.0, 100.0],
            burial_wound_shares: [0.2; 3],
        }
    }
}

/// The defaults are those of the league's Kobe map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClearingSettings {
    /// m2/s for each agent.
    pub rate: f64,
    /// m.
    pub reach: f64,
    /// Of a cleared strip, m.
    pub half_width: f64,
}

impl Default for ClearingSettings {
    fn default() -> Self {
        Self { rate: 0.25, reach: 10.0, half_width: 2.0 }
    }
}

pub(crate) fn check(Settings { quakes, collapse, clearing, .. }: &Settings) -> Result<(), Fault> {
    check_count("quake", quakes.len(), MAX_QUAKES)?;
    for (index, quake) in quakes.iter().enumerate() {
        check_time(format!("quake.{index}.start"), Some(quake.start), 0.0)?;
        Fault::unless_within(format!("quake.{index}.intensity"), quake.intensity, 0.0..=100.0, "")?;
        check_shaking(index, quake)?;
    }
    check_damage(collapse)?;
    check_casualties(collapse)?;
    Fault::unless_within("clearing.rate", clearing.rate, 0.0..=1e4, "m2/s")?;
    Fault::unless_within("clearing.reach", clearing.reach, 0.0..=1000.0, "m")?;
    Fault::unless_within("clearing.half_width", clearing.half_width, 0.3..=100.0, "m")
}

fn check_shaking(index: usize, quake: &Quake) -> Result<(), Fault> {
    let key = |name| format!("quake.{index}.{name}");
    check_given(key("acceleration"), quake.acceleration, 0.0..=50.0, "m/s2")?;
    check_given(key("duration"), quake.duration.map(|time| time.0), 0.01..=3600.0, "s")?;
    let (acceleration, duration_s) = quake.shaking();
    let (name, remedy) = if acceleration == 0.0 && quake.duration.is_some() {
        ("duration", "give an `acceleration` above 0, or remove `duration`")
    } else if acceleration > 0.0 && duration_s == 0.0 {
        ("acceleration", "add a `duration`, or remove `acceleration`")
    } else {
        return Ok(());
    };
    Err(Fault::new(key(name), "this quake does not shake the ground", remedy))
}

fn check_damage(collapse: &CollapseSettings) -> Result<(), Fault> {
    collapse.odds.check("collapse.odds", |key, odds| check_odds(key, odds))?;
    check_each("collapse.brokenness", &collapse.brokenness, 0.0..=100.0, "%")?;
    check_each("collapse.brokenness_spread", &collapse.brokenness_spread, 0.0..=100.0, "%")?;
    Fault::unless_within("collapse.floor_height", collapse.floor_height, 0.0..=100.0, "m")?;
    let density = |key, &pieces: &f64| Fault::unless_within(key, pieces, 0.0..=1.0, "for each m2");
    collapse.ceiling_falls.check("collapse.ceiling_falls", density)?;
    collapse.facade_falls.check("collapse.facade_falls", density)?;
    Fault::unless_within("collapse.extent.0", collapse.extent[0], 0.0..=10.0, "")?;
    Fault::unless_within("collapse.extent.1", collapse.extent[1], collapse.extent[0]..=10.0, "")
}

fn check_casualties(collapse: &CollapseSettings) -> Result<(), Fault> {
    check_time("collapse.delay".into(), Some(collapse.delay), 0.0)?;
    let within = |most: f64| move |key, values: &[f64; 3]| check_each(key, values, 0.0..=most, "");
    collapse.burial_odds.check("collapse.burial_odds", within(1.0))?;
    collapse.buriedness.check("collapse.buriedness", within(1e6))?;
    let CollapseSettings { wound_odds, wound_damage, wound_shares, .. } = collapse;
    let CollapseSettings { burial_wound_odds, burial_wound_damage, burial_wound_shares, .. } =
        collapse;
    for (name, odds, damage, shares) in [
        ("collapse.wound", wound_odds, wound_damage, wound_shares),
        ("collapse.burial_wound", burial_wound_odds, burial_wound_damage, burial_wound_shares),
    ] {
        odds.check(&format!("{name}_odds"), |key, degrees| {
            (0..3).try_for_each(|degree| check_odds(format!("{key}.{degree}"), &degrees[degree]))
        })?;
        within(1e6)(format!("{name}_damage"), damage)?;
        within(100.0)(format!("{name}_shares"), shares)?;
    }
    Ok(())
}

/// Of outcomes that rule each other out.
fn check_odds(key: String, odds: &[f64]) -> Result<(), Fault> {
    check_each(&key, odds, 0.0..=1.0, "")?;
    let sum: f64 = odds.iter().sum();
    if sum > 1.0 + 1e-9 {
        return Err(Fault::new(
            &key,
            format!("`{key}` adds up to {sum}"),
            "keep the sum to 1 or less",
        ));
    }
    Ok(())
}
