//! What others ask of the crowd: agents' commands, and the contribution `slow`.

use crate::errand::Errand;
use crate::ground::Ground;
use crate::navigate::CROWDED_ARRIVAL_M;
use crate::walker::{Task, Walker};
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::proto::{Command, Contribution, Outcome};
use rescuesim_sim_sdk::targeted;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{BODIES, MAX_PATH_POINTS, SLOW, STOP};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

#[derive(Default, Serialize, Deserialize)]
pub struct Orders {
    pub errands: Vec<Mutex<Errand>>,
    /// By row.
    errand_numbers: BTreeMap<u32, u32>,
    free_speeds: Vec<f32>,
    /// By sender and cause, and then by row: the factors below 1.
    factors: BTreeMap<(String, String), BTreeMap<u32, f32>>,
}

/// A command's outcome, which for a `move` is known only at the end of the cycle.
pub enum Reply {
    Now(Outcome),
    Errand(u32),
}

impl Orders {
    pub fn new(free_speeds: Vec<f32>) -> Self {
        Self { free_speeds, ..Self::default() }
    }

    /// Returns the rows whose speed may have changed.
    pub fn note_slowing(&mut self, world: &World, contributions: &[Contribution]) -> BTreeSet<u32> {
        let mut changed = Vec::new();
        for slow in contributions.iter().filter(|contribution| contribution.name == SLOW) {
            let factors =
                self.factors.entry((slow.sender.clone(), slow.subject.clone())).or_default();
            for (id, factor) in targeted(slow, "factor") {
                let Some(row) = world.row_of(BODIES, id).map(|row| row as u32) else { continue };
                let old =
                    if factor < 1.0 { factors.insert(row, factor) } else { factors.remove(&row) };
                changed.extend((old.unwrap_or(1.0) != factor).then_some(row));
            }
        }
        changed.into_iter().collect()
    }

    pub fn set_speed(&self, walker: &mut Walker) {
        let factors = self.factors.values().filter_map(|factors| factors.get(&walker.row));
        let speed = factors.product::<f32>() * self.free_speeds[walker.row as usize];
        if speed != walker.speed {
            (walker.speed, walker.slack.heading_m, walker.is_still) = (speed, 0.0, false);
        }
        if speed == 0.0 {
            (walker.velocity, walker.pressure) = (Vec2::ZERO, 0.0);
        }
    }

    /// A refused command changes nothing.
    pub fn obey(
        &mut self,
        command: &Command,
        walker: Option<&mut Walker>,
        ground: &Ground,
    ) -> Reply {
        let Some(walker) = walker else {
            return Reply::Now(Outcome::refused("it is not an agent on the map"));
        };
        if command.name == STOP {
            walker.take_up(Task::Stand);
            return Reply::Now(Outcome::done());
        }
        match self.send(walker, command.numbers("path"), ground) {
            Ok(number) => Reply::Errand(number),
            Err(reason) => Reply::Now(Outcome::refused(reason)),
        }
    }

    fn send(&mut self, walker: &mut Walker, path: &[f64], ground: &Ground) -> Result<u32, String> {
        let (pairs, odd) = path.as_chunks::<2>();
        if !odd.is_empty() || !(1..=MAX_PATH_POINTS).contains(&pairs.len()) {
            return Err(format!(
                "`path` needs an x and a y for each of 1 to {MAX_PATH_POINTS} points"
            ));
        }
        if walker.speed == 0.0 {
            return Err(format!("it cannot walk, because of {}", self.causes_of_lying(walker.row)));
        }
        let number = *self.errand_numbers.entry(walker.row).or_insert_with(|| {
            self.errands.push(Mutex::default());
            self.errands.len() as u32 - 1
        });
        let errand = self.errands[number as usize].get_mut().expect("nobody panics");
        let points = pairs.iter().map(|&pair| DVec2::from(pair));
        let is_same = errand.points.iter().map(|&(_, point)| point).eq(points.clone());
        let is_there = |&(_, end): &(_, DVec2)| end.distance(walker.position) < CROWDED_ARRIVAL_M;
        let has_arrived = errand.is_done() && errand.points.last().is_some_and(is_there);
        if !(is_same && (walker.task == Task::Errand(number) || has_arrived)) {
            *errand = plan(walker, points, ground)?;
            walker.take_up(Task::Errand(number));
        }
        Ok(number)
    }

    fn causes_of_lying(&self, row: u32) -> String {
        let causes = self.factors.iter().filter(|(_, factors)| factors.contains_key(&row));
        causes.map(|((_, cause), _)| format!("`{cause}`")).collect::<Vec<_>>().join(" and ")
    }

    pub fn outcome(&self, reply: Reply) -> Outcome {
        match reply {
            Reply::Now(outcome) => outcome,
            Reply::Errand(number) => {
                match self.errands[number as usize].lock().expect("nobody panics") {
                    errand if errand.is_done() => Outcome::done(),
                    errand => Outcome::partial(format!(
                        "on its way to point {} of {}",
                        errand.next + 1,
                        errand.points.len()
                    )),
                }
            }
        }
    }
}

/// Where areas lie over one another, a point means the one nearest to the walker's level.
fn plan(
    walker: &Walker,
    points: impl Iterator<Item = DVec2>,
    ground: &Ground,
) -> Result<Errand, String> {
    let mesh = &ground.mesh;
    let is_cut_off = |cell| mesh.component(cell) != mesh.component(walker.cell);
    let rank =
        |&cell: &_| (is_cut_off(cell), ground.floor(cell).level.abs_diff(walker.level), cell);
    let locate = |(point, number): (DVec2, u32)| match mesh.cells_at(point).min_by_key(rank) {
        None => Err(format!("point {number}, {point:.2}, is off the walkable area")),
        Some(cell) if is_cut_off(cell) => {
            Err(format!("there is no way to point {number}, {point:.2}"))
        }
        Some(cell) => Ok((cell, point)),
    };
    points.zip(1..).map(locate).collect::<Result<_, _>>().map(Errand::new)
}
