//! Jams and warnings, as metres that they add to a straight line. The constants are our own guesses.

use crate::balls::{Ball, Balls};
use glam::DVec2;
use rescuesim_sim_sdk::Warning;
use rescuesim_sim_sdk::geometry::{Bounds, CellId, NavMesh, Segment};
use rescuesim_sph::{Grid, Key};
use serde::{Deserialize, Serialize};

/// The side of the squares in which jams are measured.
pub const PATCH_M: f64 = 2.0;
/// What a metre of deadly danger counts for.
const DEADLY_FACTOR: f64 = 200.0;
/// The samples that a line's danger is summed from.
const DANGER_SAMPLES: u32 = 12;
/// Subjects of warnings beyond so many are known together with the last.
pub const SUBJECTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Jam {
    pub patch: Key,
    /// Somewhere in the patch.
    pub spot: DVec2,
    /// What it adds to each metre.
    pub toll: f32,
}

/// What the last review found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct News {
    /// In order of patch.
    pub jams: Vec<Jam>,
    pub warnings: [Vec<Warning>; SUBJECTS],
}

#[derive(Default)]
pub struct Hindrances {
    jams: Vec<Jam>,
    /// By subject: the circles with their dangers, and those within which they are noticed.
    circles: [Balls; SUBJECTS],
    noticeable: [Balls; SUBJECTS],
    /// A bit for each subject that has circles.
    pub subjects: u8,
    /// By cell, unless there are no jams.
    is_jammed: Vec<bool>,
}

impl Hindrances {
    pub fn new(news: &News, mesh: &NavMesh) -> Self {
        let mut is_jammed = vec![false; if news.jams.is_empty() { 0 } else { mesh.cells().len() }];
        for jam in &news.jams {
            let near = mesh.cells_near(Bounds::around([jam.spot]).grown(PATCH_M));
            near.for_each(|cell| is_jammed[cell.0 as usize] = true);
        }
        let balls = |margin: f32| {
            let ball = |warning: &Warning| Ball {
                middle: warning.position.as_dvec2().extend(0.0),
                radius_m: (warning.radius_m + margin * warning.noticed_m).into(),
                value: warning.danger,
            };
            news.warnings.each_ref().map(|warnings| warnings.iter().map(ball).collect())
        };
        let bits = news.warnings.iter().zip(0..).map(|(all, bit)| u8::from(!all.is_empty()) << bit);
        let (circles, noticeable, subjects) = (balls(0.0), balls(1.0), bits.sum());
        Self { jams: news.jams.clone(), circles, noticeable, subjects, is_jammed }
    }

    pub fn may_be_jammed(&self, cell: CellId) -> bool {
        self.is_jammed.get(cell.0 as usize) == Some(&true)
    }

    /// Adds to the bits of the subjects that somebody knows those that are noticed from here.
    pub fn notice(&self, knows: u8, point: DVec2) -> u8 {
        let point = point.extend(0.0);
        let is_noticed = |&bit: &usize| {
            self.noticeable[bit].between(point, point).any(|ball| ball.distance_m(point) == 0.0)
        };
        bits_of(self.subjects & !knows)
            .filter(is_noticed)
            .fold(knows, |knows, bit| knows | 1 << bit)
    }

    /// Jams form at openings, so the samples are densest at the line's ends.
    pub fn jam_toll_m(&self, line: Segment, z_at: impl Fn(DVec2) -> f32) -> f64 {
        let (grid, length_m) = (Grid::new(PATCH_M), line.length());
        let (mut done_m, mut toll_m) = (0.0, 0.0);
        while done_m < length_m {
            let left_m = length_m - done_m;
            let step_m = (done_m.min(left_m) / 3.0).max(PATCH_M / 2.0).min(left_m);
            let point = line.from.lerp(line.to, (done_m + step_m / 2.0) / length_m);
            let found =
                self.jams.binary_search_by_key(&grid.key(point, z_at(point)), |jam| jam.patch);
            toll_m += found.map_or(0.0, |index| f64::from(self.jams[index].toll) * step_m);
            done_m = if step_m < left_m { done_m + step_m } else { length_m };
        }
        toll_m
    }

    /// What the known circles add, and the middle of the stretch that they cover.
    pub fn danger_toll_m(&self, line: Segment, knows: u8) -> Option<(f64, DVec2)> {
        let (way, length_m) = (line.to - line.from).normalize_and_length();
        let [from, to] = [line.from, line.to].map(|end| end.extend(0.0));
        let chord = |ball: &Ball| {
            let offset = ball.middle.truncate() - line.from;
            let (along_m, aside_m) = (offset.dot(way), offset.perp_dot(way));
            let half_m = (ball.radius_m * ball.radius_m - aside_m * aside_m).max(0.0).sqrt();
            let stretch = (along_m - half_m).max(0.0)..(along_m + half_m).min(length_m);
            (!stretch.is_empty()).then_some((stretch, ball.value))
        };
        let near =
            bits_of(knows & self.subjects).flat_map(|bit| self.circles[bit].between(from, to));
        let chords = Vec::from_iter(near.filter_map(chord));
        let start_m = chords.iter().map(|chord| chord.0.start).reduce(f64::min)?;
        let end_m = chords.iter().map(|chord| chord.0.end).reduce(f64::max)?;
        let step_m = (end_m - start_m) / f64::from(DANGER_SAMPLES);
        let danger = |sample: u32| {
            let at_m = start_m + step_m * (f64::from(sample) + 0.5);
            let over = chords.iter().filter(|chord| chord.0.contains(&at_m));
            f64::from(over.map(|chord| chord.1).fold(0.0, f32::max))
        };
        let toll_m = DEADLY_FACTOR * step_m * (0..DANGER_SAMPLES).map(danger).sum::<f64>();
        Some((toll_m, line.from + way * start_m.midpoint(end_m)))
    }
}

fn bits_of(set: u8) -> impl Iterator<Item = usize> {
    (0..SUBJECTS).filter(move |bit| set >> bit & 1 == 1)
}
