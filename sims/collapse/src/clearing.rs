//! The police's two commands.

use crate::outlines::{self, LEAST_RUBBLE_M2};
use crate::rubble::{Heap, Rubble};
use crate::strip::Strip;
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{AreaId, Map, overlay};
use rescuesim_sim_sdk::proto::{Command, CommandSpec, Outcome};
use rescuesim_sim_sdk::settings::ClearingSettings;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Step};

pub struct Clearing {
    reach_m: f64,
    half_width_m: f64,
    /// For one agent in one cycle.
    most_m2: f64,
}

/// Where an agent stands.
struct Stance<'a> {
    position: DVec2,
    level: Option<i32>,
    map: &'a Map,
}

impl<'a> Stance<'a> {
    fn of(command: &Command, world: &World, map: &'a Map) -> Result<Self, String> {
        let stance = world.row_of(BODIES, Id(command.agent)).and_then(|row| {
            let level = map.area(AreaId(world.column(AREA)?[row])).map(|area| area.level);
            let position = world.column(POSITION)?[row].as_dvec2();
            (world.column(STATUS)?[row] == PRESENT).then_some(Self { position, level, map })
        });
        stance.ok_or_else(|| "the agent is not on foot".into())
    }

    fn is_level_with(&self, heap: &Heap) -> bool {
        self.map.area(heap.area).map(|area| area.level) == self.level
    }
}

impl Clearing {
    pub fn new(settings: &ClearingSettings, cycle_s: f64) -> Self {
        let &ClearingSettings { rate, reach, half_width } = settings;
        Self { reach_m: reach, half_width_m: half_width, most_m2: rate * cycle_s }
    }

    pub fn command_specs(&self) -> Vec<CommandSpec> {
        let &Self { reach_m, half_width_m, most_m2 } = self;
        vec![clear_spec(reach_m, most_m2), clear_way_spec(reach_m, half_width_m, most_m2)]
    }

    /// Every `clear` is aimed at the obstacles that the agents saw, and goes before any strip is cut.
    pub fn obey(&self, step: &Step, map: &Map, rubble: &mut Rubble, out: &mut Output) {
        let stance = |command| Stance::of(command, step.world, map);
        let (clears, ways): (Vec<_>, Vec<_>) =
            step.commands.iter().enumerate().partition(|(_, command)| command.name == CLEAR);
        let aims = clears.iter().map(|&(_, command)| self.aim(command, &stance(command)?, rubble));
        let aims: Vec<_> = aims.collect();
        aims.iter().flatten().for_each(|&id| rubble.shrink(id, self.most_m2));

        let mut outcomes = vec![Outcome::default(); step.commands.len()];
        for (&(index, _), aim) in clears.iter().zip(aims) {
            outcomes[index] = match aim.map(|id| rubble.get(id)) {
                Err(reason) => Outcome::refused(reason),
                Ok(None) => Outcome::done(),
                Ok(Some(heap)) => Outcome::partial(format!("{:.1} m2 are left", heap.rubble_m2)),
            };
        }
        for (index, command) in ways {
            let swept = stance(command).and_then(|stance| self.sweep(command, &stance, rubble));
            outcomes[index] = swept.unwrap_or_else(Outcome::refused);
        }
        outcomes.into_iter().for_each(|outcome| out.answer(outcome));
    }

    /// The refusal does not tell whether an obstacle that is out of sight is still there.
    fn aim(&self, command: &Command, stance: &Stance, rubble: &Rubble) -> Result<Id, String> {
        let id = Id(command.id("obstacle").ok_or("`obstacle` is not an id")?);
        let is_near = |heap: &Heap| {
            stance.is_level_with(heap) && heap.shape().distance_to(stance.position) <= self.reach_m
        };
        match rubble.get(id).filter(|heap| is_near(heap)) {
            Some(heap) if heap.is_door() => Err(no_rubble(id)),
            Some(_) => Ok(id),
            None => Err(format!("there is no obstacle {id} within {} m", self.reach_m)),
        }
    }

    fn sweep(
        &self,
        command: &Command,
        stance: &Stance,
        rubble: &mut Rubble,
    ) -> Result<Outcome, String> {
        let &[x, y] = command.numbers("towards") else {
            return Err("`towards` takes x and y".into());
        };
        let way = DVec2::new(x, y) - stance.position;
        let heading = (way / way.abs().max_element()).try_normalize();
        let heading =
            heading.ok_or("`towards` is where the agent stands, and gives no direction")?;
        let ahead_m = way.length().min(self.reach_m);
        let whole = Strip::new(stance.position, heading, ahead_m, self.half_width_m);

        let core = whole.core().shape();
        let mut near = rubble.near(core.bounds());
        near.retain(|(_, heap)| stance.is_level_with(heap));
        let doors = near.extract_if(.., |(_, heap)| heap.is_door());
        let is_met = |heap: &Heap| !overlay::intersection(&heap.shape(), &core).is_empty();
        let door = doors.filter(|(_, heap)| is_met(heap)).map(|(id, _)| id).min();
        let shapes = near.into_iter().map(|(id, heap)| (id, heap.shape()));
        let met: Vec<_> =
            shapes.map(|(id, shape)| (id, overlay::intersection(&shape, &core), shape)).collect();
        let overlaps: Vec<_> = met.iter().flat_map(|(_, overlap, _)| overlap.clone()).collect();
        if let Some(door) = door.filter(|_| overlaps.is_empty()) {
            return Err(no_rubble(door));
        }
        let shortened = whole.shortened(&overlay::union(&overlaps), self.most_m2);

        let strip = shortened.unwrap_or(whole);
        for (id, _, shape) in met.into_iter().filter(|(_, overlap, _)| strip.reaches(overlap)) {
            let left = overlay::difference(&[shape], &[strip.shape()]);
            rubble.replace(id, outlines::of(left, LEAST_RUBBLE_M2));
        }
        let too_much =
            || format!("rubble is left: an agent clears {:.2} m2 in a cycle", self.most_m2);
        Ok(shortened.map_or_else(Outcome::done, |_| Outcome::partial(too_much())))
    }
}

fn no_rubble(door: Id) -> String {
    format!("obstacle {door} is a shut door, which cannot be cleared")
}
