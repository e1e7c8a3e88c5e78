//! Earth, rock or snow that comes loose and slides over the terrain.

use crate::*;
use serde::{Deserialize, Serialize};

const MAX_LANDSLIDES: usize = 100;
/// Of all slides together.
pub const MAX_PARTICLES: u32 = 200_000;
const LEAST_PARTICLES: u32 = 100;

/// The defaults are our own guesses, for dry soil.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Landslide {
    /// The ground that comes loose. Simulators get it as WKT, never as a file.
    pub area: Shape,
    /// At right angles to the slope, m.
    pub thickness: f64,
    /// kg/m3.
    #[serde(default = "default_density")]
    pub density: f64,
    /// Coulomb's mu: the tangent of the slope on which it just stays put.
    #[serde(default = "default_friction")]
    pub friction: f64,
    /// Voellmy's xi, m/s2. Without it the friction is Coulomb's alone.
    pub turbulence: Option<f64>,
    /// Whether a bend in the slope presses it down, or lifts it. Default: with `turbulence`.
    pub curvature: Option<bool>,
    /// Default: at once, unless it waits for `shaking`.
    pub start: Option<Seconds>,
    /// The peak acceleration from which a quake sets it off, m/s2, and how long after its start.
    pub shaking: Option<f64>,
    pub delay: Option<Seconds>,
    /// Default: by its size and the terrain's cells.
    pub particles: Option<u32>,
    /// The thickness from which its deposit blocks the ground, m.
    #[serde(default = "default_debris")]
    pub debris: f64,
    /// Its density times the square of the speed that kills, Pa.
    #[serde(default = "default_deadly_pressure")]
    pub deadly_pressure: f64,
    /// Minutes of digging for each metre that somebody is buried in.
    #[serde(default = "default_buriedness")]
    pub buriedness: f64,
}

fn default_density() -> f64 {
    1800.0
}

fn default_friction() -> f64 {
    0.4
}

fn default_debris() -> f64 {
    0.5
}

fn default_deadly_pressure() -> f64 {
    200_000.0
}

fn default_buriedness() -> f64 {
    20.0
}

impl Landslide {
    /// The earlier of its time and its quake's; `None` if it has no time and no quake is strong enough.
    pub fn start_s(&self, quakes: &[Quake]) -> Option<f64> {
        let Some(least) = self.shaking else { return Some(self.start.unwrap_or_default().0) };
        let strong = quakes.iter().filter(|quake| quake.shaking().0 >= least);
        let times_s = strong.map(|quake| quake.start.0 + self.delay.unwrap_or_default().0);
        times_s.chain(self.start.map(|start| start.0)).min_by(f64::total_cmp)
    }

    pub fn feels_curvature(&self) -> bool {
        self.curvature.unwrap_or(self.turbulence.is_some())
    }
}

impl Settings {
    /// A note for each landslide that nothing sets off.
    pub fn idle_landslides(&self) -> impl Iterator<Item = String> {
        self.landslides.iter().enumerate().filter_map(|(index, slide)| {
            let least = slide.shaking.filter(|_| slide.start_s(&self.quakes).is_none())?;
            Some(format!("no quake shakes by {least} m/s2, so `landslide.{index}` never starts"))
        })
    }
}

pub(crate) fn check(Settings { landslides, .. }: &Settings) -> Result<(), Fault> {
    check_count("landslide", landslides.len(), MAX_LANDSLIDES)?;
    let mut total = 0;
    for (index, slide) in landslides.iter().enumerate() {
        check_slide(index, slide)?;
        total += slide.particles.unwrap_or(0);
        if total > MAX_PARTICLES {
            let problem = format!("the landslides up to this one have {total} particles");
            let remedy = format!("give at most {MAX_PARTICLES} in all");
            return Err(Fault::new(format!("landslide.{index}.particles"), problem, remedy));
        }
    }
    Ok(())
}

fn check_slide(index: usize, slide: &Landslide) -> Result<(), Fault> {
    let key = |name: &str| format!("landslide.{index}.{name}");
    let particles = LEAST_PARTICLES.into()..=MAX_PARTICLES.into();
    for (name, value, range, unit) in [
        ("thickness", Some(slide.thickness), 0.05..=200.0, "m"),
        ("density", Some(slide.density), 10.0..=5000.0, "kg/m3"),
        ("friction", Some(slide.friction), 0.0..=2.0, "as a tangent, not in degrees"),
        ("turbulence", slide.turbulence, 1.0..=1e6, "m/s2"),
        ("shaking", slide.shaking, 0.01..=50.0, "m/s2"),
        ("particles", slide.particles.map(f64::from), particles, ""),
        ("debris", Some(slide.debris), 0.1..=1000.0, "m"),
        ("deadly_pressure", Some(slide.deadly_pressure), 100.0..=1e12, "Pa"),
        ("buriedness", Some(slide.buriedness), 0.0..=1e4, "minutes a metre"),
    ] {
        check_given(key(name), value, range, unit)?;
    }
    check_time(key("start"), slide.start, 0.0)?;
    check_time(key("delay"), slide.delay, 0.0)?;
    if slide.delay.is_some() && slide.shaking.is_none() {
        let remedy = "add `shaking`, or give `start` in its place";
        return Err(Fault::new(key("delay"), "this landslide waits for no quake", remedy));
    }
    Ok(())
}
