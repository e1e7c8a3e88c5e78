//! Kinds of body: the built-in ones, and those that a scenario derives from them.

use crate::*;
use serde::{Deserialize, Serialize};

const MAX_KINDS: usize = 200;
const MAX_NAME_LENGTH: usize = 64;
pub const ADULT: &str = "adult";
const BUILT_IN: [&str; 7] = [ADULT, "child", "slow", "furniture", "vehicle", "fish", "diver"];
/// The width, depth and height that an adult takes up: the crowd paper's space unit, m.
pub const SPACE_UNIT_M: [f64; 3] = [0.5, 0.3, 1.7];
/// A wider or deeper body that walks, swims or is pushed would outreach the smoothing kernels.
const WIDEST_PARTICLE_M: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Moves {
    Walks,
    /// Keeps to roads.
    Drives,
    /// Keeps to water.
    Swims,
    /// Unless it is pushed or shaken.
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Gets used to the density round it, and turns aside to let others by.
    Liquid,
    /// Keeps its size, and grips the floor.
    Solid,
}

/// A `[[kind]]`. What it leaves out is as in the kind that it is `like`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KindSettings {
    pub name: String,
    /// Default: the built-in kind of the same name, or else an adult.
    pub like: Option<String>,
    pub person: Option<bool>,
    pub moves: Option<Moves>,
    #[serde(rename = "type")]
    pub phase: Option<Phase>,
    /// Without a `size`, this scales the size too.
    pub units: Option<f64>,
    pub size: Option<Vec<f64>>,
    pub variation: Option<f64>,
    pub speed: Option<f64>,
    pub speed_spread: Option<f64>,
    pub climb: Option<f64>,
    pub descent: Option<f64>,
    pub stiffness: Option<f64>,
    pub rest_density: Option<f64>,
    pub viscosity: Option<f64>,
    pub friction: Option<f64>,
    pub response: Option<Response>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kind {
    /// Whether it can be harmed, and counts in the score.
    pub person: bool,
    pub moves: Moves,
    pub phase: Phase,
    /// Its mass as a particle; an adult has 1.
    pub units: f64,
    /// Width, depth and height, m.
    pub size: [f64; 3],
    /// The standard deviation of its size, as a share.
    pub variation: f64,
    /// Unhindered, m/s, and the standard deviation as a share of that.
    pub speed: f64,
    pub speed_spread: f64,
    /// The share of that speed which it keeps along a slope of 30 degrees, upwards and downwards.
    pub climb: f64,
    pub descent: f64,
    /// As in [`CrowdSettings`]. A swimmer's density is in units for each m3.
    pub stiffness: f64,
    pub rest_density: f64,
    pub viscosity: f64,
    /// Of a solid on the floor: Coulomb's coefficient.
    pub friction: f64,
    /// It counts only if the kind [can respond](Self::can_respond).
    pub response: Response,
}

impl Kind {
    /// The units are the crowd paper's. An adult's speeds on stairs are Fruin's 0.55 and 0.69 m/s over
    /// the ground, and the slow's his 0.32 and 0.42. All else is our own guess.
    fn built_in(name: &str, crowd: &CrowdSettings) -> Option<Self> {
        let adult = Self {
            person: true,
            moves: Moves::Walks,
            phase: Phase::Liquid,
            units: 1.0,
            size: SPACE_UNIT_M,
            variation: crowd.variation,
            speed: crowd.speed,
            speed_spread: crowd.speed_spread,
            climb: 0.42,
            descent: 0.53,
            stiffness: crowd.stiffness,
            rest_density: crowd.rest_density,
            viscosity: crowd.viscosity,
            friction: 0.3,
            response: crowd.response,
        };
        let solid = Self { person: false, phase: Phase::Solid, variation: 0.05, ..adult };
        let swimmer = Self { moves: Moves::Swims, viscosity: 0.05, ..adult };
        Some(match name {
            ADULT => adult,
            "child" => {
                Self { units: 0.5, size: [0.36, 0.22, 1.25], speed: 0.8 * crowd.speed, ..adult }
            }
            "slow" => Self { speed: 0.55 * crowd.speed, climb: 0.45, descent: 0.59, ..adult },
            "furniture" => Self {
                moves: Moves::Never,
                units: 0.5,
                size: [0.6, 0.6, 0.75],
                speed: 0.0,
                ..solid
            },
            "vehicle" => Self {
                moves: Moves::Drives,
                units: 10.0,
                size: [1.7, 4.2, 1.5],
                speed: 8.0,
                speed_spread: 0.1,
                climb: 0.3,
                descent: 0.5,
                ..solid
            },
            "fish" => Self {
                person: false,
                units: 0.05,
                size: [0.12, 0.45, 0.2],
                variation: 0.1,
                speed: 1.5,
                speed_spread: 0.1,
                rest_density: 0.3,
                ..swimmer
            },
            "diver" => Self { speed: 1.0, speed_spread: 0.1, ..swimmer },
            _ => return None,
        })
    }

    fn changed_by(self, given: &KindSettings) -> Self {
        let units = given.units.unwrap_or(self.units);
        let scaled = self.size.map(|length| length * libm::cbrt(units / self.units));
        Self {
            person: given.person.unwrap_or(self.person),
            moves: given.moves.unwrap_or(self.moves),
            phase: given.phase.unwrap_or(self.phase),
            units,
            size: given.size.as_deref().and_then(|size| size.try_into().ok()).unwrap_or(scaled),
            variation: given.variation.unwrap_or(self.variation),
            speed: given.speed.unwrap_or(self.speed),
            speed_spread: given.speed_spread.unwrap_or(self.speed_spread),
            climb: given.climb.unwrap_or(self.climb),
            descent: given.descent.unwrap_or(self.descent),
            stiffness: given.stiffness.unwrap_or(self.stiffness),
            rest_density: given.rest_density.unwrap_or(self.rest_density),
            viscosity: given.viscosity.unwrap_or(self.viscosity),
            friction: given.friction.unwrap_or(self.friction),
            response: given.response.unwrap_or(self.response),
        }
    }

    pub fn can_respond(&self) -> bool {
        self.person && self.moves == Moves::Walks
    }

    /// Of the circle that stands for it: 0.2 m for an adult.
    pub fn radius_m(&self) -> f64 {
        (self.size[0] + self.size[1]) / 4.0
    }
}

impl Settings {
    /// Call it on settings that have been checked.
    pub fn kind_of(&self, group: &Group) -> Kind {
        let name = group.kind.as_deref().unwrap_or(ADULT);
        self.kind_among(&self.kinds, name).expect("the kind is known")
    }

    /// Strategy Six without an opponent is a response of its own.
    pub fn response_of(&self, group: &Group) -> Response {
        let kind = self.kind_of(group);
        let has_own = group.strategy.is_some_and(Strategy::is_extremum) && group.opponent.is_none();
        let response = group.response.or((!has_own).then_some(kind.response));
        response.filter(|_| kind.can_respond()).unwrap_or(Response::None)
    }

    fn kind_among(&self, defined: &[KindSettings], name: &str) -> Option<Kind> {
        let Some(index) = defined.iter().position(|kind| kind.name == name) else {
            return Kind::built_in(name, &self.crowd);
        };
        let own = if BUILT_IN.contains(&name) { name } else { ADULT };
        let model =
            self.kind_among(&defined[..index], defined[index].like.as_deref().unwrap_or(own));
        Some(model?.changed_by(&defined[index]))
    }
}

/// `key` is where the name stands.
pub(crate) fn check_known(key: String, name: &str, defined: &[KindSettings]) -> Result<(), Fault> {
    let names = BUILT_IN.into_iter().chain(defined.iter().map(|kind| kind.name.as_str()));
    if names.clone().any(|known| known == name) {
        return Ok(());
    }
    let remedy = format!("{} (a [[kind]] defines one)", suggest(name, names));
    Err(Fault::new(key, format!("there is no kind `{name}`"), remedy))
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    check_count("kind", settings.kinds.len(), MAX_KINDS)?;
    for (index, given) in settings.kinds.iter().enumerate() {
        let (key, earlier) =
            (|name: &str| format!("kind.{index}.{name}"), &settings.kinds[..index]);
        check_name(&key("name"), &given.name, "a kind", MAX_NAME_LENGTH)?;
        if earlier.iter().any(|other| other.name == given.name) {
            let problem = format!("there is already a [[kind]] `{}`", given.name);
            return Err(Fault::new(key("name"), problem, "give each kind a name of its own"));
        }
        given.like.iter().try_for_each(|like| check_known(key("like"), like, earlier))?;
        check_ranges(given, key)?;
        let kind = settings.kind_among(&settings.kinds, &given.name).expect("its model is known");
        check_whole(&kind, given, index)?;
    }
    Ok(())
}

fn check_ranges(given: &KindSettings, key: impl Fn(&str) -> String) -> Result<(), Fault> {
    if given.size.as_ref().is_some_and(|size| size.len() != 3) {
        return Err(Fault::new(
            key("size"),
            "a size has three numbers",
            "give [width, depth, height]",
        ));
    }
    check_each(key("size"), given.size.as_deref().unwrap_or_default(), 0.02..=25.0, "m")?;
    let ranges = [
        ("units", given.units, 0.001..=1000.0, ""),
        ("variation", given.variation, 0.0..=0.2, ""),
        ("speed", given.speed, 0.05..=40.0, "m/s"),
        ("speed_spread", given.speed_spread, 0.0..=0.35, ""),
        ("climb", given.climb, 0.05..=1.0, ""),
        ("descent", given.descent, 0.05..=1.0, ""),
        ("stiffness", given.stiffness, 0.0..=1000.0, "m2/s2"),
        ("rest_density", given.rest_density, 0.01..=100.0, ""),
        ("viscosity", given.viscosity, 0.0..=20.0, "1/s"),
        ("friction", given.friction, 0.0..=10.0, ""),
    ];
    ranges
        .into_iter()
        .try_for_each(|(name, value, range, unit)| check_given(key(name), value, range, unit))
}

fn check_whole(kind: &Kind, given: &KindSettings, index: usize) -> Result<(), Fault> {
    let name = &given.name;
    let (problem, remedy) = match kind.moves {
        Moves::Never | Moves::Drives if kind.person => (
            format!("`{name}` is a person, but neither walks nor swims"),
            "add person = false".to_string(),
        ),
        Moves::Never if given.speed.is_some() => {
            (format!("`{name}` never moves, but has a speed"), "remove `speed`".into())
        }
        Moves::Never | Moves::Walks | Moves::Swims if 2.0 * kind.radius_m() > WIDEST_PARTICLE_M => {
            (
                format!("`{name}` is {:.2} m wide and {:.2} m deep", kind.size[0], kind.size[1]),
                format!(
                    "keep their mean within {WIDEST_PARTICLE_M} m: only what drives may be larger"
                ),
            )
        }
        Moves::Walks | Moves::Swims | Moves::Drives if kind.speed == 0.0 => {
            (format!("`{name}` moves, but has no speed"), "give a `speed`".into())
        }
        Moves::Walks | Moves::Swims if kind.speed > FASTEST_PARTICLE => (
            format!("`{name}` has a speed of {} m/s", kind.speed),
            format!("give at most {FASTEST_PARTICLE}: only what drives may be faster"),
        ),
        _ => return Ok(()),
    };
    Err(Fault::new(format!("kind.{index}"), problem, remedy))
}
