//! The command `shut`.

use super::Vessels;
use glam::DVec3;
use rescuesim_sim_sdk::proto::{Command, Outcome, VesselState};
use rescuesim_sim_sdk::settings::VesselKind;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Step};
use std::collections::BTreeSet;

/// So that rounding asks for no further cycle of work.
const SLACK_S: f64 = 1e-6;

impl Vessels {
    /// A valve has room for one pair of hands, so agents do not add up.
    pub(super) fn shut(&mut self, step: &Step, out: &mut Output) {
        let aims: Vec<_> = step.commands.iter().map(|order| self.aim(order, step.world)).collect();
        for &row in BTreeSet::from_iter(aims.iter().flatten()) {
            let state = &mut self.all[row].state;
            if state.shutting_s <= step.cycle_s + SLACK_S {
                state.shut_s = step.time_s + state.shutting_s;
            }
            state.shutting_s -= step.cycle_s;
        }
        for aim in aims {
            out.answer(match aim.map(|row| &self.all[row].state) {
                Ok(state) if state.shut_s.is_finite() => Outcome::done(),
                Ok(state) => Outcome::partial(format!("it takes {:.1} s more", state.shutting_s)),
                Err(reason) => Outcome::refused(reason),
            });
        }
    }

    /// The vessel's row, or the reason for refusing. Only those within reach learn its state.
    fn aim(&self, command: &Command, world: &World) -> Result<usize, String> {
        let row = command.id("vessel").and_then(|id| world.row_of(VESSELS, Id(id)));
        let row = row.ok_or("`vessel` is not the id of a tank or a pipe")?;
        let (vessel, reach_m) = (&self.all[row], self.reach_m);
        let (name, feet) = (&vessel.name, feet_of(Id(command.agent), world));
        let feet = feet.ok_or("the agent is not on foot")?;
        let hand = feet.with_z(vessel.valve.z.clamp(feet.z, feet.z + HEAD_HEIGHT_M));
        let away_m = hand.distance(vessel.valve);
        if away_m > reach_m {
            return Err(format!(
                "the valve of `{name}` is {away_m:.1} m away, and an agent reaches {reach_m} m"
            ));
        } else if self.solids.building_at(hand) != self.solids.building_at(vessel.valve) {
            return Err(format!("a wall stands between the agent and the valve of `{name}`"));
        }
        match vessel.condition() {
            VesselState::Shut => Err(format!("`{name}` is already shut")),
            VesselState::Spent => Err(format!("nothing more comes out of `{name}`")),
            VesselState::Unspecified if vessel.kind == VesselKind::Tank => {
                Err(format!("`{name}` does not leak"))
            }
            _ => Ok(row),
        }
    }
}

fn feet_of(agent: Id, world: &World) -> Option<DVec3> {
    let row = world.row_of(BODIES, agent)?;
    (world.column(STATUS)?[row] == PRESENT).then_some(())?;
    Some(world.column(POSITION)?[row].extend(world.column(Z)?[row]).as_dvec3())
}
