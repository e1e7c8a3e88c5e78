//! Takes in what a step brings: obstacles, contributions and commands.

use crate::bodies::is_agent;
use crate::events::obstacles_at;
use crate::orders::Reply;
use crate::solver::{Solver, State};
use crate::walker::Task;
use rescuesim_sim_sdk::proto::{Command, Outcome};
use rescuesim_sim_sdk::world::Id;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{Result, Step, required, targeted};
use std::collections::BTreeMap;

impl Solver {
    /// Returns a reply for each command.
    pub fn take_mail(&mut self, step: &Step) -> Result<Vec<Reply>> {
        let has_changed = self.take_obstacles(step.world, step.time_s);
        self.state.events.read(step, &self.ground);
        self.state.review.hear(step.contributions, step.time_s);
        self.state.haze.expect(step.contributions);
        self.state.sweeping.earth.expect(step.contributions);
        self.carry(&carriers(step)?);
        let replies = self.take_orders(step)?;
        self.leave_the_fallen();
        if has_changed || !replies.is_empty() {
            self.find_ways(step.time_s);
        }
        Ok(replies)
    }

    /// Those that block the way in the middle of the sub-step from `time_s`. Returns whether they differ.
    pub fn take_obstacles(&mut self, world: &World, time_s: f64) -> bool {
        let (obstacles, change_s) = obstacles_at(world, time_s + self.clock.substep_s() / 2.0);
        self.state.events.obstacles_change_s = change_s - self.clock.substep_s() / 2.0;
        self.ground.obstruct(obstacles).map(|old| self.change_mesh(&old)).is_some()
    }

    fn take_orders(&mut self, step: &Step) -> Result<Vec<Reply>> {
        let State { population, orders, drones, sidelined, .. } = &mut self.state;
        let kinds = required(step.world, KIND)?;
        let row_of = |agent: u32| {
            let row = step.world.row_of(BODIES, Id(agent))?;
            is_agent(kinds[row]).then_some(row as u32)
        };
        let engaged = Vec::from_iter(step.engaged_elsewhere.iter().copied().filter_map(row_of));
        let mut rows = orders.note_slowing(step.world, step.contributions);
        rows.extend(step.commands.iter().filter_map(|command| row_of(command.agent)));
        rows.extend(&engaged);
        let mut walkers = population.take(&rows);
        walkers.values_mut().for_each(|walker| orders.set_speed(walker));
        for row in engaged {
            let caught = sidelined.caught.get_mut(&row).map(|(_, walker)| walker);
            walkers.get_mut(&row).or(caught).into_iter().for_each(|w| w.take_up(Task::Stand));
            drones.stop(row);
        }
        let mut obey = |command: &Command| {
            let row = row_of(command.agent)?;
            if let Some(walker) = walkers.get_mut(&row) {
                Some(orders.obey(command, walker, &self.ground))
            } else if let Some((_, walker)) = sidelined.caught.get_mut(&row) {
                walker.take_up(Task::Stand);
                let caught = Outcome::partial(format!("{BLOCKED}: it is caught in an obstacle"));
                Some(Reply::Now(if command.name == STOP { Outcome::done() } else { caught }))
            } else {
                drones.obey(row, command)
            }
        };
        let stranger = || Reply::refused("it is not an agent on the map");
        let replies = step.commands.iter().map(|c| obey(c).unwrap_or_else(stranger)).collect();
        for walker in walkers.into_values() {
            self.shown.show(&walker, &self.ground);
            population.add(walker);
        }
        Ok(replies)
    }

    /// At the end of the cycle.
    pub fn outcome(&self, reply: Reply) -> Outcome {
        match reply {
            Reply::Now(outcome) => outcome,
            Reply::Errand(number) => self.state.orders.outcome(number),
            Reply::Flight(row) => self.state.drones.outcome(row),
        }
    }
}

/// By row. Only agents carry, and only civilians who have appeared are carried.
fn carriers(step: &Step) -> Result<BTreeMap<u32, Option<u32>>> {
    let (kinds, statuses) = (required(step.world, KIND)?, required(step.world, STATUS)?);
    let row_of = |id, is_civilian| {
        let row = step.world.row_of(BODIES, id).filter(|&row| statuses[row] != WAITING)?;
        let fits = if is_civilian { kinds[row] == CIVILIAN } else { is_agent(kinds[row]) };
        fits.then_some(row as u32)
    };
    let carries = step.contributions.iter().filter(|contribution| contribution.name == CARRY);
    let pairs = carries.flat_map(|carry| targeted(carry, "carrier"));
    let rows = pairs.map(|(id, by)| Some((row_of(id, true)?, row_of(Id(by as u32), false))));
    Ok(rows.flatten().collect())
}
