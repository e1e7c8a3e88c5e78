//! Looks for jams now and then, and takes in the warnings heard since. The constants are our own guesses.

use super::hindrances::{Jam, News, PATCH_M, SUBJECTS};
use crate::ground::Ground;
use crate::solver::{Solver, State};
use crate::walker::{Helm, Task, Walker};
use rescuesim_sim_sdk::geometry::Field;
use rescuesim_sim_sdk::proto::Contribution;
use rescuesim_sim_sdk::settings::Moves;
use rescuesim_sim_sdk::world::standard::AVOID;
use rescuesim_sim_sdk::{Row, Warning};
use rescuesim_sph::Grid;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Reviews are this far apart, or further where they are dear: a second for so many gates to search,
/// and for so many people to ask.
const INTERVAL_S: (f64, f64) = (2.0, 60.0);
const GATES_A_SECOND: f64 = 5000.0;
const PEOPLE_A_SECOND: f64 = 50_000.0;
/// How long a jam takes to be believed, and to be forgotten. Tolls that change slowly keep a crowd
/// from swinging between two exits.
const MEMORY_S: f64 = 6.0;
/// Fewer walkers in a patch are no jam.
const LEAST_JAMMED: usize = 3;
/// A patch that takes up to this many times as long as an empty one is none either.
const TOLERATED_SLOWNESS: f32 = 1.5;
const MOST_SLOWNESS: f32 = 30.0;
/// What each piece of furniture in a patch adds to a metre.
const CLUTTER_TOLL: f32 = 1.0;
/// What each walker who is baffled by solids adds to a metre at each review, and for how long.
const BARRED_TOLL: f32 = 40.0;
const BARRED_MEMORY_S: f64 = 300.0;
const LEAST_TOLL: f32 = 0.2;

#[derive(Default, Serialize, Deserialize)]
pub struct Review {
    pub news: News,
    /// How many fields a review outdates, for each set of known subjects.
    pub goals_in_use: usize,
    last_s: f64,
    /// The two parts of the jams: crowds and clutter, and places where solids have baffled somebody.
    crowded: Vec<Jam>,
    barred: Vec<Jam>,
    /// In the order in which they were first heard of.
    subjects: Vec<String>,
    /// By the subject's index and the sender.
    heard: BTreeMap<(usize, String), Report>,
    /// The same, of what is yet to take effect, in order of arrival.
    coming: Vec<((usize, String), Report)>,
}

/// What one sender last said of one subject, and when.
#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    pub warnings: Vec<Warning>,
    pub heard_s: f64,
}

impl Review {
    pub fn hear(&mut self, contributions: &[Contribution], time_s: f64) {
        for avoid in contributions.iter().filter(|contribution| contribution.name == AVOID) {
            let known = self.subjects.iter().position(|subject| *subject == avoid.subject);
            let index = known.unwrap_or(self.subjects.len());
            self.subjects.extend(known.is_none().then(|| avoid.subject.clone()));
            let mut warnings = Warning::all_in(avoid);
            let heard_s = warnings.first().map_or(time_s, |first| time_s.max(first.from_s.into()));
            warnings.retain(|warning| warning.is_circle() || warning.building_row().is_some());
            self.coming.push(((index, avoid.sender.clone()), Report { warnings, heard_s }));
        }
    }

    pub fn next_warning_s(&self) -> f64 {
        self.coming.iter().map(|(_, report)| report.heard_s).fold(f64::INFINITY, f64::min)
    }

    /// Returns whether there were any.
    pub fn take_due_warnings(&mut self, time_s: f64) -> bool {
        let before = self.coming.len();
        self.heard.extend(self.coming.extract_if(.., |(_, report)| report.heard_s <= time_s));
        self.coming.len() < before
    }

    /// The circles to keep out of.
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.heard.values().flat_map(|report| &report.warnings).filter(is_shunned)
    }

    /// With what is only smelt, and the air indoors.
    pub fn reports(&self) -> Vec<Report> {
        self.heard.values().filter(|report| !report.warnings.is_empty()).cloned().collect()
    }
}

fn is_shunned(warning: &&Warning) -> bool {
    warning.is_circle() && warning.danger > 0.0
}

impl Solver {
    pub fn review_ways(&mut self, time_s: f64) {
        let State { review, population, .. } = &mut self.state;
        let fields = review.goals_in_use << self.goals.hindrances.subjects.count_ones();
        let searches_s = (fields * Field::gate_count(&self.ground.mesh)) as f64 / GATES_A_SECOND;
        let interval_s = searches_s.max(population.thronged.len() as f64 / PEOPLE_A_SECOND);
        let since_s = time_s - review.last_s;
        // The slack keeps rounding from putting a review off by a round.
        let is_due = since_s + 1e-6 >= interval_s.clamp(INTERVAL_S.0, INTERVAL_S.1);
        let is_first_warning =
            self.goals.hindrances.subjects == 0 && review.warnings().next().is_some();
        if fields == 0 || !(is_due || is_first_warning) {
            return;
        }
        // Strategy Six gives people goals of their own on the way.
        let fled = population.awake().filter(|walker| walker.has_fled).map(|walker| walker.exit);
        review.goals_in_use = review.goals_in_use.max(BTreeSet::from_iter(fled).len() + 1);
        let asleep = population.asleep().take_while(|_| self.model.has_furniture());
        let seen = jams_among(population.awake().chain(asleep), &self.ground, time_s);
        let kept = |memory_s: f64| (memory_s / (since_s + memory_s)) as f32;
        review.crowded = sum([(&seen, 1.0 - kept(MEMORY_S)), (&review.crowded, kept(MEMORY_S))]);
        let baffled = population.awake().filter(|walker| walker.detours.is_baffled());
        let barred = Vec::from_iter(baffled.map(barred_ahead));
        review.barred = sum([(&barred, 1.0), (&review.barred, kept(BARRED_MEMORY_S))]);
        let mut news =
            News { jams: sum([(&review.crowded, 1.0), (&review.barred, 1.0)]), ..News::default() };
        for ((index, _), Report { warnings, .. }) in &review.heard {
            news.warnings[(*index).min(SUBJECTS - 1)].extend(warnings.iter().filter(is_shunned));
        }
        review.last_s = time_s;
        if news != review.news {
            self.goals.heed(&news, &self.ground);
            review.news = news;
            let heeds = |walker: &&mut Walker| {
                walker.task == Task::Leave && self.model.breed(walker).heeds_hindrances()
            };
            population.awake_mut().filter(heeds).for_each(|walker| walker.way = None);
        }
    }
}

/// A patch costs the time that those in it are losing.
fn jams_among<'a>(
    walkers: impl Iterator<Item = &'a Walker>,
    ground: &Ground,
    time_s: f64,
) -> Vec<Jam> {
    let grid = Grid::new(PATCH_M);
    let observe = |walker: &Walker| {
        let progress = match walker.build.moves {
            Moves::Never => None,
            Moves::Walks
                if walker.walks_at(time_s - 1.0)
                    && walker.helm == Helm::Task
                    && walker.pace > 0.0 =>
            {
                // A slope is already paid for, and leaves about half of the speed.
                let pace = if walker.is_on_slope { walker.pace / 2.0 } else { walker.pace };
                let pace = pace * ground.hill_share(walker, walker.heading);
                Some(walker.velocity.dot(walker.heading) / pace)
            }
            _ => return None,
        };
        Some((grid.key(walker.position, walker.z_m), walker.position, progress))
    };
    let mut seen = Vec::from_iter(walkers.filter_map(observe));
    seen.sort_by_key(|seen| seen.0);
    let jams = seen.chunk_by(|a, b| a.0 == b.0).map(|patch| {
        let shares = patch.iter().filter_map(|seen| seen.2);
        let (count, sum) = (shares.clone().count(), shares.sum::<f32>());
        let slowness = count as f32 / sum.max(count as f32 / MOST_SLOWNESS);
        let lost =
            if count < LEAST_JAMMED { 0.0 } else { (slowness - TOLERATED_SLOWNESS).max(0.0) };
        let toll = lost + CLUTTER_TOLL * (patch.len() - count) as f32;
        Jam { patch: patch[0].0, spot: patch[0].1, toll }
    });
    jams.filter(|jam| jam.toll > 0.0).collect()
}

fn barred_ahead(walker: &Walker) -> Jam {
    let spot = walker.position + walker.heading.as_dvec2() * PATCH_M / 2.0;
    Jam { patch: Grid::new(PATCH_M).key(spot, walker.z_m), spot, toll: BARRED_TOLL }
}

/// Patch by patch, with a weight for each list.
fn sum(lists: [(&Vec<Jam>, f32); 2]) -> Vec<Jam> {
    let weighed = lists.into_iter().flat_map(|(jams, weight)| {
        jams.iter().map(move |&jam| Jam { toll: jam.toll * weight, ..jam })
    });
    let mut jams = Vec::from_iter(weighed);
    jams.sort_by_key(|jam| jam.patch);
    let sum = |same: &[Jam]| Jam { toll: same.iter().map(|jam| jam.toll).sum(), ..same[0] };
    jams.chunk_by(|a, b| a.patch == b.patch).map(sum).filter(|jam| jam.toll >= LEAST_TOLL).collect()
}
