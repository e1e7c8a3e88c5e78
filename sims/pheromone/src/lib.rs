//! Keeps the marks that agents leave, and lets what is volatile into the air.

mod deposits;
mod fading;
mod kind;
mod marks;
mod poison;
mod vents;

use deposits::{Deposit, Dispenser};
use kind::{Kind, Stock};
use poison::Poison;
use rescuesim_sim_sdk::geometry::Solids;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::settings::Form;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{POSITION, TEAM, TRACK, Z, deposit_spec};
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step, decode_state, encode_state};

pub struct Pheromone {
    kinds: Vec<Kind>,
    dispenser: Dispenser,
    /// Only if a kind is toxic.
    poison: Option<Poison>,
    /// Only if a kind gets into the air.
    solids: Option<Solids>,
    /// Those of this cycle that wait for the agents' tracks.
    dripping: Vec<Deposit>,
}

impl Pheromone {
    pub fn new(setup: Setup) -> Result<Self> {
        let (kinds, heights_m) = (&setup.settings.pheromones, marks::nose_heights_m(&setup.map));
        let is_volatile = kinds.iter().any(|kind| kind.form != Form::Solid);
        Ok(Self {
            kinds: kinds.iter().map(|kind| Kind::new(kind, &heights_m)).collect(),
            dispenser: Dispenser::new(kinds),
            poison: Poison::new(&setup),
            solids: is_volatile.then(|| Solids::of(&setup.map)),
            dripping: Vec::new(),
        })
    }

    /// The deposits that can be laid in this stage.
    fn due_deposits(&mut self, step: &Step, out: &mut Output) -> Vec<Deposit> {
        if step.stage != Stage::Sources {
            return std::mem::take(&mut self.dripping);
        }
        let mut deposits = self.dispenser.serve(step, out);
        let drips = |deposit: &mut Deposit| self.kinds[deposit.kind].settings.along_track;
        self.dripping.extend(deposits.extract_if(.., drips));
        deposits
    }
}

impl Simulator for Pheromone {
    fn register(&self) -> Registration {
        let schema = Schema {
            columns: self.dispenser.budget_columns(),
            layers: self.kinds.iter().filter_map(|kind| kind.layer.clone()).collect(),
            commands: vec![deposit_spec()],
            ..Schema::default()
        };
        let mut reads = self.poison.as_ref().map_or_else(Subscription::default, Poison::reads);
        reads.columns.extend([POSITION.full_name(), Z.full_name(), TEAM.full_name()]);
        // The crowd works out tracks only if somebody reads them.
        let drips = self.kinds.iter().any(|kind| kind.settings.along_track);
        reads.columns.extend(drips.then(|| TRACK.full_name()));
        let mut stages = vec![Stage::Sources.into()];
        stages.extend((drips || self.poison.is_some()).then_some(Stage::Exposure as i32));
        Registration { schema: Some(schema), stages, subscription: Some(reads) }
    }

    fn start(&mut self, _: &World, out: &mut Output) -> Result<()> {
        self.kinds.iter().for_each(|kind| kind.report(out));
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let mut drops = vec![Vec::new(); self.kinds.len()];
        for deposit in self.due_deposits(step, out) {
            drops[deposit.kind].extend(deposit.drops(step, &self.kinds[deposit.kind].settings));
        }
        for (kind, drops) in self.kinds.iter_mut().zip(drops) {
            kind.advance(drops, step, self.solids.as_ref(), out)?;
        }
        match &self.poison {
            Some(poison) if step.stage == Stage::Exposure => poison.harm(step, out)?,
            None if self.dripping.is_empty() => {
                let fades_s = self.kinds.iter().filter_map(|kind| kind.next_fade_s(step));
                // A little early, for a fade that falls exactly on the end of a cycle.
                out.sleep_until(fades_s.fold(f64::INFINITY, f64::min) - step.cycle_s / 2.0);
            }
            _ => {}
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&Vec::from_iter(self.kinds.iter().map(|kind| &kind.stock)))
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        let stocks: Vec<Stock> = decode_state(state)?;
        self.kinds.iter_mut().zip(stocks).for_each(|(kind, stock)| kind.stock = stock);
        Ok(())
    }
}
