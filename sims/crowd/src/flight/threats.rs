//! How dangerous each square and each building is, now and soon.

use super::frame::Frame;
use crate::ground::Ground;
use crate::ways::review::Report;
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Area, Bounds, CellId};
use rescuesim_sim_sdk::{WARNING_PATIENCE_S, Warning};
use serde::{Deserialize, Serialize};
use std::f64::consts::FRAC_1_SQRT_2;

/// Further than this from a danger, one place is as good as another.
pub const CLEAR_M: f32 = 60.0;
/// What is seen from further away changes people's ways, but does not alarm them.
const ALARMING_M: f32 = 10.0;
/// What a metre of deadly danger counts for: so much that any detour is better.
const DEADLY_TOLL: f32 = 1e5;
/// People expect a cloud to drift for this long, but at most so many times its size.
const FORESIGHT_S: f64 = 180.0;
const FORESIGHT_RADII: f64 = 4.0;

/// What people believe until the next one.
#[derive(Default, Serialize, Deserialize)]
pub struct Forecast {
    pub reports: Vec<Report>,
    /// Of the clouds, m/s.
    pub drift: DVec2,
}

#[derive(Clone, Copy)]
pub struct Square {
    /// What clouds and heat add to a metre. It fades along the way that a cloud is yet to drift.
    pub cloud_toll: f32,
    pub heat_toll: f32,
    /// To the nearest danger or the ground that it threatens, up to [`CLEAR_M`].
    pub clearance_m: f32,
    /// The time from which a danger is noticed here, since it drifts on after its warning.
    pub noticed_s: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Indoors {
    /// Of its own air, or of a fire.
    pub toll: f32,
    /// Whether it is no worse inside than out.
    pub is_shelter: bool,
    pub is_noticed: bool,
}

pub struct Threats {
    pub frame: Frame,
    squares: Vec<Square>,
    buildings: Vec<Indoors>,
}

/// A circle, and the ground that it is about to drift over.
struct Sweep {
    warning: Warning,
    heard_s: f64,
    way: DVec2,
    length_m: f64,
}

/// Each danger is about twice the one before, and its harm in a minute about eight times.
pub fn toll_of(danger: f32) -> f32 {
    DEADLY_TOLL * danger * danger * danger
}

impl Square {
    const CLEAR: Self =
        Self { cloud_toll: 0.0, heat_toll: 0.0, clearance_m: CLEAR_M, noticed_s: f32::INFINITY };
}

impl Sweep {
    fn all_of(report: &Report, drift: DVec2) -> impl Iterator<Item = Self> {
        let (way, speed) = drift.normalize_and_length();
        report.warnings.chunk_by(|a, b| a.danger == b.danger).flat_map(move |alike| {
            let size_m = alike.iter().map(|it| it.radius_m * it.radius_m).sum::<f32>().sqrt();
            let most_m = (FORESIGHT_S * speed).min(FORESIGHT_RADII * f64::from(size_m));
            alike.iter().filter(|it| it.is_circle()).map(move |&warning| Self {
                warning,
                heard_s: report.heard_s,
                way,
                length_m: most_m * f64::from(warning.airborne),
            })
        })
    }

    fn bounds(&self) -> Bounds {
        let start = self.warning.position.as_dvec2();
        let reach_m = self.warning.radius_m + if self.warning.danger > 0.0 { CLEAR_M } else { 0.0 };
        Bounds::around([start, start + self.way * self.length_m]).grown(reach_m.into())
    }
}

impl Threats {
    pub fn new(forecast: &Forecast, ground: &Ground) -> Self {
        let sweeps =
            forecast.reports.iter().flat_map(|report| Sweep::all_of(report, forecast.drift));
        let sweeps = Vec::from_iter(sweeps);
        let (mut buildings, mut corners) =
            (vec![Indoors::default(); ground.building_count()], vec![]);
        for warning in forecast.reports.iter().flat_map(|report| &report.warnings) {
            let Some(row) = warning.building_row().filter(|&row| row < buildings.len()) else {
                continue;
            };
            buildings[row].toll = buildings[row].toll.max(toll_of(warning.danger));
            buildings[row].is_noticed = true;
            corners.push(ground.building(row).shape.bounds().grown(CLEAR_M.into()));
        }
        corners.extend(sweeps.iter().map(Sweep::bounds));
        let Bounds { min, max } = Bounds::around(corners.iter().flat_map(|it| [it.min, it.max]));
        let map = ground.bounds;
        let [min, max] = [min, max].map(|corner| corner.clamp(map.min, map.max));
        let frame = Frame::over(Bounds { min, max });

        let mut threats = Self { frame, squares: vec![Square::CLEAR; frame.count()], buildings };
        // The worst come last, and hide much of the rest.
        sweeps.iter().rev().for_each(|sweep| threats.draw(sweep, forecast.drift.length()));
        (0..ground.building_count()).for_each(|row| threats.judge(row, ground.building(row)));
        threats
    }

    fn draw(&mut self, sweep: &Sweep, speed: f64) {
        let &Sweep { warning, heard_s, way, length_m } = sweep;
        // No circle may slip between the middles of the squares.
        let radius_m = f64::from(warning.radius_m).max(FRAC_1_SQRT_2 * self.frame.side_m);
        let alarming_m = radius_m + f64::from(warning.noticed_m.min(ALARMING_M));
        let (start, full_toll) = (warning.position.as_dvec2(), toll_of(warning.danger));
        let squares = self.frame.squares_in(sweep.bounds().grown(self.frame.side_m));
        squares.for_each(|(index, middle)| {
            let Square { cloud_toll, heat_toll, clearance_m, noticed_s } = &mut self.squares[index];
            let toll = if warning.airborne > 0.0 { cloud_toll } else { heat_toll };
            if *toll >= full_toll && *noticed_s <= heard_s as f32 {
                return;
            }
            let offset = middle - start;
            let (along_m, aside_m) = (offset.dot(way), offset.perp_dot(way));
            let away_m2 = offset.distance_squared(way * along_m.clamp(0.0, length_m));
            let is_within = |reach_m: f64| away_m2 < reach_m * reach_m;
            let drifted_m = |reach_m: f64| {
                (along_m - (reach_m * reach_m - aside_m * aside_m).max(0.0).sqrt()).max(0.0)
            };
            if *noticed_s > heard_s as f32 && is_within(alarming_m) {
                let drift_s = drifted_m(alarming_m) / speed.max(f64::MIN_POSITIVE);
                if drift_s <= WARNING_PATIENCE_S {
                    *noticed_s = noticed_s.min((heard_s + drift_s) as f32);
                }
            }
            if full_toll > 0.0 && is_within(radius_m) {
                let left = 1.0 - drifted_m(radius_m) / length_m.max(1.0);
                (*toll, *clearance_m) = (toll.max(full_toll * left as f32), 0.0);
            } else if full_toll > 0.0 && is_within(radius_m + f64::from(*clearance_m)) {
                *clearance_m = (away_m2.sqrt() - radius_m) as f32;
            }
        });
    }

    /// Heat anywhere on a building fills it. People keep clear of one that is no shelter.
    fn judge(&mut self, row: usize, building: &Area) {
        let (bounds, mut outside, mut heat) = (building.shape.bounds(), 0.0_f32, 0.0_f32);
        for (index, middle) in self.frame.squares_in(bounds) {
            let square = self.squares[index];
            outside = outside.max(square.cloud_toll);
            if square.heat_toll > heat
                && building.shape.distance_to(middle) < self.frame.side_m / 2.0
            {
                heat = square.heat_toll;
            }
        }
        let Indoors { toll, is_noticed, .. } = self.buildings[row];
        let is_shelter = heat == 0.0 && toll <= outside;
        self.buildings[row] =
            Indoors { toll: toll.max(heat), is_shelter, is_noticed: is_noticed || heat > 0.0 };
        if toll > outside {
            for (index, middle) in self.frame.squares_in(bounds.grown(CLEAR_M.into())) {
                let (square, nearest) =
                    (&mut self.squares[index], middle.clamp(bounds.min, bounds.max));
                square.clearance_m = square.clearance_m.min(middle.distance(nearest) as f32);
            }
        }
    }

    #[inline]
    pub fn at(&self, point: DVec2) -> Square {
        self.frame.index_at(point).map_or(Square::CLEAR, |index| self.squares[index])
    }

    /// `None` outdoors.
    #[inline]
    pub fn indoors(&self, ground: &Ground, cell: CellId) -> Option<Indoors> {
        ground.floor(cell).building.map(|row| self.buildings[row as usize])
    }

    pub fn is_in_shelter(&self, ground: &Ground, cell: CellId) -> bool {
        self.indoors(ground, cell).is_some_and(|indoors| indoors.is_shelter)
    }
}
