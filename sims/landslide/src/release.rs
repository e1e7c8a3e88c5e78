//! The earth that comes loose, and how it is divided into particles.

use crate::bed::Bed;
use crate::flow::Flow;
use crate::particle::{Friction, Particle};
use glam::{DVec2, Vec3, dvec2};
use rescuesim_sim_sdk::Result;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::Polygon;
use rescuesim_sim_sdk::settings::{Landslide, MAX_PARTICLES, Settings};
use std::f64::consts::GOLDEN_RATIO;

/// By default particles start this share of a terrain's cell apart, and at least the second value.
const SPACING_CELLS: f64 = 0.4;
const USUAL_SPACING_M: f64 = 1.0;
const USUAL_COUNT: (f64, f64) = (256.0, 10_000.0);
/// A depth-averaged flow has no details much finer than it is thick, and they would shorten its steps.
const LEAST_SPACING_THICKNESSES: f64 = 0.25;
const LEAST_SPACING_M: f64 = 0.25;
const LEAST_COUNT: f64 = 100.0;

pub struct Release {
    pub settings: Landslide,
    /// Infinite if nothing sets it off.
    pub start_s: f64,
    pub count: f64,
    /// Whether friction keeps all of it in place.
    pub holds: bool,
    parts: Vec<Polygon>,
    area_m2: f64,
}

impl Release {
    pub fn new(slide: &Landslide, settings: &Settings, bed: &Bed, origin: DVec2) -> Result<Self> {
        let parts = slide.area.polygons(origin).filter(|parts| !parts.is_empty());
        let parts = parts.context("a landslide's `area` is not one or more polygons")?;
        let area_m2: f64 = parts.iter().map(Polygon::area_m2).sum();
        let count_at = |spacing_m: f64| area_m2 / (spacing_m * spacing_m);
        let share = f64::from(MAX_PARTICLES) / settings.landslides.len() as f64;
        let usual = count_at((SPACING_CELLS * bed.relief.cell_m).max(USUAL_SPACING_M));
        let usual = usual.clamp(USUAL_COUNT.0, USUAL_COUNT.1).min(share);
        let most = count_at((LEAST_SPACING_THICKNESSES * slide.thickness).max(LEAST_SPACING_M));
        let mut release = Self {
            settings: slide.clone(),
            start_s: slide.start_s(&settings.quakes).unwrap_or(f64::INFINITY),
            count: slide.particles.map_or(usual, f64::from).min(most.max(LEAST_COUNT)),
            holds: false,
            parts,
            area_m2,
        };
        release.holds = release.steepest(bed) < slide.friction;
        Ok(release)
    }

    /// The most that its surface slopes, as a heap that thins out from its middle. The flow would let its
    /// upright edges slump on any slope, but earth that has always lain there has no such edges.
    fn steepest(&self, bed: &Bed) -> f64 {
        let rim_m: f64 = self.parts.iter().flat_map(Polygon::edges).map(|edge| edge.length()).sum();
        let particles = self.flow(bed, self.count).particles;
        let slopes = particles.iter().map(|it| it.normal.truncate().length() / it.normal.z);
        f64::from(slopes.fold(0.0, f32::max))
            + self.settings.thickness * rim_m / (2.0 * self.area_m2)
    }

    pub fn spacing_m(&self, count: f64) -> f64 {
        (self.area_m2 / count).sqrt()
    }

    /// With about `count` particles. Ground that is built on stays.
    pub fn flow(&self, bed: &Bed, count: f64) -> Flow {
        let (spacing_m, thickness_m) = (self.spacing_m(count), self.settings.thickness as f32);
        let fall_line = bed.normal(self.parts[0].centroid()).truncate().as_dvec2();
        // Askew by the golden ratio, a lattice stays even however far the flow stretches it.
        let axis = fall_line.normalize_or(DVec2::X).rotate(dvec2(GOLDEN_RATIO, 1.0).normalize());
        let points = lattice(&self.parts, axis * spacing_m);
        let ground_m2 = (self.area_m2 / points.len() as f64) as f32;
        let particle = |position| {
            let normal = bed.normal(position);
            Particle {
                position,
                velocity: Vec3::ZERO,
                normal,
                volume_m3: thickness_m * ground_m2 / normal.z,
                thickness_m,
                bending: 0.0,
                clearance_m: bed.clearance_m(position),
                travelled_m: 0.0,
            }
        };
        let loose = points.into_iter().filter(|&point| !bed.is_built_on(point));
        Flow::new(loose.map(particle).collect(), spacing_m, Friction::of(&self.settings))
    }
}

/// The points inside of a square lattice that has `step` from each to the next in a row.
fn lattice(parts: &[Polygon], step: DVec2) -> Vec<DVec2> {
    let in_steps =
        |point: DVec2| dvec2(point.dot(step), point.dot(step.perp())) / step.length_squared();
    let mut crossings = Vec::new();
    for edge in parts.iter().flat_map(Polygon::edges) {
        let (from, to) = (in_steps(edge.from), in_steps(edge.to));
        let rows = from.y.min(to.y).ceil() as i64..from.y.max(to.y).ceil() as i64;
        let slant = (to.x - from.x) / (to.y - from.y);
        crossings.extend(rows.map(|row| (row, from.x + (row as f64 - from.y) * slant)));
    }
    crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let runs = crossings.as_chunks().0.iter().flat_map(|&[(row, enters), (_, leaves)]| {
        let columns = enters.ceil() as i64..leaves.ceil() as i64;
        columns.map(move |column| step.rotate(dvec2(column as f64, row as f64)))
    });
    runs.collect()
}
