//! From `deposit` commands to drops: who may lay how much, and where it lands.

use glam::{DVec2, DVec3};
use rescuesim_sim_sdk::proto::{ColumnSpec, Command, Outcome};
use rescuesim_sim_sdk::settings::{Pheromone, suggest};
use rescuesim_sim_sdk::world::standard::{BODIES, POSITION, TEAM, TRACK, Z, budget_column_name};
use rescuesim_sim_sdk::world::{Column, Id, World};
use rescuesim_sim_sdk::{Output, Step};
use std::collections::BTreeMap;
use std::ops::Range;

const MAX_DEPOSIT_KG: f64 = 1.0;
/// The share of a budget that rounding may add or take, so that 0.3 kg holds three of 0.1 kg.
const ROUNDING: f64 = 1e-10;

/// What one command has been granted.
pub struct Deposit {
    /// An index into the scenario's pheromones.
    pub kind: usize,
    agent: Id,
    /// Where the agent's feet were at the start of the cycle.
    place: DVec3,
    mass_kg: f64,
}

#[derive(Clone)]
pub struct Droplet {
    /// Its z is that of the floor.
    pub place: DVec3,
    pub mass_kg: f64,
    /// After the start of the cycle.
    pub times_s: Range<f64>,
}

/// What agents have left after this cycle's commands so far, by kind, kg.
type Budgets = BTreeMap<usize, BTreeMap<Id, f64>>;

pub struct Dispenser {
    /// Each with the name of its budget's column.
    kinds: Vec<(Pheromone, String)>,
}

impl Dispenser {
    pub fn new(kinds: &[Pheromone]) -> Self {
        Self {
            kinds: kinds
                .iter()
                .map(|kind| (kind.clone(), budget_column_name(&kind.name)))
                .collect(),
        }
    }

    pub fn budget_columns(&self) -> Vec<ColumnSpec> {
        let spec = |(index, (kind, _)): (usize, &(Pheromone, _))| {
            let spec = self.budget_column(index).starting_at(kind.budget?).felt().spec();
            Some(ColumnSpec { team: kind.team_number, ..spec })
        };
        self.kinds.iter().enumerate().filter_map(spec).collect()
    }

    /// Answers the step's commands, and charges the agents' budgets.
    pub fn serve(&self, step: &Step, out: &mut Output) -> Vec<Deposit> {
        let (mut deposits, mut budgets) = (Vec::new(), Budgets::new());
        for command in step.commands {
            let granted = self.read(command, step.world).and_then(|mut deposit| {
                let outcome = self.charge(&mut deposit, step.world, &mut budgets)?;
                deposits.push(deposit);
                Ok(outcome)
            });
            out.answer(granted.unwrap_or_else(Outcome::refused));
        }
        for (kind, left_kg) in budgets {
            out.write_rows(self.budget_column(kind), left_kg.into_iter());
        }
        deposits
    }

    fn budget_column(&self, kind: usize) -> Column<'_, f64> {
        Column::new(BODIES, &self.kinds[kind].1, "kg")
    }

    /// The error is the reason for refusing it.
    fn read(&self, command: &Command, world: &World) -> Result<Deposit, String> {
        let (agent, name) = (Id(command.agent), command.text("kind"));
        let (row, place) = locate(world, agent).ok_or("the agent is not on the map")?;
        // Another team's kind is refused in the same words as one that does not exist.
        let team = world.column(TEAM).map_or(0, |teams| teams[row].into());
        let kinds = self.kinds.iter().map(|(kind, _)| kind).enumerate();
        let known = kinds.filter(|(_, kind)| [0, team].contains(&kind.team_number));
        let Some((kind, _)) = known.clone().find(|(_, kind)| kind.name == name) else {
            let nearest = suggest(name, known.map(|(_, kind)| &*kind.name));
            return Err(format!("there is no pheromone `{name}`: {nearest}"));
        };
        let mass_kg = command.numbers("mass").first().copied().unwrap_or(0.0);
        if !(mass_kg > 0.0 && mass_kg <= MAX_DEPOSIT_KG) {
            let remedy = format!("give more than 0 and at most {MAX_DEPOSIT_KG} kg");
            return Err(format!("a mass of {mass_kg:?} kg is out of range: {remedy}"));
        }
        Ok(Deposit { kind, agent, place, mass_kg })
    }

    /// Cuts the deposit down to what the agent has left.
    fn charge(
        &self,
        deposit: &mut Deposit,
        world: &World,
        budgets: &mut Budgets,
    ) -> Result<Outcome, String> {
        let Pheromone { name, budget, .. } = &self.kinds[deposit.kind].0;
        let column = world.column(self.budget_column(deposit.kind));
        let (Some(budget_kg), Some(column), Some(row)) =
            (budget, column, world.row_of(BODIES, deposit.agent))
        else {
            return Ok(Outcome::done());
        };
        let left_kg =
            budgets.entry(deposit.kind).or_default().entry(deposit.agent).or_insert(column[row]);
        if *left_kg == 0.0 {
            return Err(format!("the agent has used up its {budget_kg} kg of `{name}`"));
        }
        let (spare_kg, slack_kg) = (*left_kg - deposit.mass_kg, budget_kg * ROUNDING);
        deposit.mass_kg = deposit.mass_kg.min(*left_kg);
        *left_kg = if spare_kg > slack_kg { spare_kg } else { 0.0 };
        Ok(match spare_kg < -slack_kg {
            true => {
                Outcome::partial(format!("only {} kg of `{name}` was left", deposit.mass_kg as f32))
            }
            false => Outcome::done(),
        })
    }
}

impl Deposit {
    /// For a kind that is laid along the track, call it once the agent has moved.
    pub fn drops(&self, step: &Step, kind: &Pheromone) -> Vec<Droplet> {
        let Some((row, end)) = locate(step.world, self.agent).filter(|_| kind.along_track) else {
            return vec![Droplet { place: self.place, mass_kg: self.mass_kg, times_s: 0.0..0.0 }];
        };
        let tracks = step.world.column(TRACK).unwrap_or_default();
        let parts = tracks.len() / step.world.ids(BODIES).len();
        // Each point of the way, with the share of the cycle at which the agent passed it.
        let mut way: Vec<(DVec2, f64)> = vec![(self.place.truncate(), 0.0)];
        let track = tracks[row * parts..][..parts].iter().enumerate();
        way.extend(
            track.map(|(part, point)| (point.as_dvec2(), (part as f64 + 0.5) / parts as f64)),
        );
        way.push((end.truncate(), 1.0));
        let mut drops = Vec::new();
        for (&(from, began), &(to, ended)) in way.iter().zip(&way[1..]) {
            let pieces = (2.0 * from.distance(to) / kind.cell).ceil().max(1.0);
            let share = (ended - began) / pieces;
            drops.extend((0..pieces as u32).map(f64::from).map(|piece| {
                let from_s = (began + piece * share) * step.cycle_s;
                Droplet {
                    place: from.lerp(to, (piece + 0.5) / pieces).extend(end.z),
                    mass_kg: self.mass_kg * share,
                    times_s: from_s..from_s + share * step.cycle_s,
                }
            }));
        }
        drops
    }
}

/// An agent's row, and where its feet are.
fn locate(world: &World, agent: Id) -> Option<(usize, DVec3)> {
    let row = world.row_of(BODIES, agent)?;
    Some((row, world.column(POSITION)?[row].extend(world.column(Z)?[row]).as_dvec3()))
}
