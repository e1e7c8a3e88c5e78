//! Keeps the marks that agents leave on the ground.

mod marks;

use glam::DVec2;
use marks::{Marks, SMELL_THRESHOLD};
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::proto::{
    Command, LayerSpec, Outcome, Registration, Schema, Stage, Subscription,
};
use rescuesim_sim_sdk::settings::{Pheromone as Kind, suggest};
use rescuesim_sim_sdk::world::standard::{BODIES, POSITION, deposit_spec};
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step, decode_state, encode_state};

const MAX_DEPOSIT_KG: f64 = 1.0;
/// Marks fade by 4 % at a time, so that in most cycles only the tiles under agents change.
const FADES_PER_HALF_LIFE: f64 = 16.0;

pub struct Pheromone {
    kinds: Vec<Kind>,
    /// For each kind.
    deposited_kg: Vec<f64>,
}

struct Deposit {
    kind: usize,
    point: DVec2,
    mass_kg: f64,
}

impl Pheromone {
    pub fn new(setup: Setup) -> Result<Self> {
        let kinds = setup.settings.pheromones;
        Ok(Self { deposited_kg: vec![0.0; kinds.len()], kinds })
    }

    /// The error is the reason for refusing it.
    fn read(&self, command: &Command, world: &World) -> Result<Deposit, String> {
        let (name, names) = (command.text("kind"), self.kinds.iter().map(|kind| &*kind.name));
        let Some(kind) = names.clone().position(|known| known == name) else {
            return Err(format!("there is no pheromone `{name}`: {}", suggest(name, names)));
        };
        let mass_kg = command.numbers("mass").first().copied().unwrap_or(0.0);
        if !(mass_kg > 0.0 && mass_kg <= MAX_DEPOSIT_KG) {
            let remedy = format!("give more than 0 and at most {MAX_DEPOSIT_KG} kg");
            return Err(format!("a mass of {mass_kg:?} kg is out of range: {remedy}"));
        }
        let place = world.row_of(BODIES, Id(command.agent)).zip(world.column(POSITION));
        let (row, positions) = place.ok_or("the agent is not on the map")?;
        Ok(Deposit { kind, point: positions[row].as_dvec2(), mass_kg })
    }
}

impl Simulator for Pheromone {
    fn register(&self) -> Registration {
        let layer = |kind: &Kind| LayerSpec {
            name: kind.name.clone(),
            unit: "mg/m2".into(),
            cell_m: kind.cell,
            heights_m: vec![0.0],
            smell_threshold: SMELL_THRESHOLD,
            ..LayerSpec::default()
        };
        let (layers, commands) = (self.kinds.iter().map(layer).collect(), vec![deposit_spec()]);
        let reads = Subscription { columns: vec![POSITION.full_name()], ..Subscription::default() };
        Registration {
            schema: Some(Schema { layers, commands, ..Schema::default() }),
            stages: vec![Stage::Sources.into()],
            subscription: Some(reads),
        }
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let mut deposits = Vec::new();
        for command in step.commands {
            let deposit = self.read(command, step.world).map(|deposit| deposits.push(deposit));
            out.answer(deposit.map_or_else(Outcome::refused, |()| Outcome::done()));
        }
        let mut next_fade_s = f64::INFINITY;
        for (index, kind) in self.kinds.iter().enumerate() {
            let layer = step.world.layer(&kind.name).context("a pheromone's layer is missing")?;
            let mut marks = Marks::on(layer);
            for deposit in deposits.iter().filter(|deposit| deposit.kind == index) {
                marks.deposit(deposit.point, deposit.mass_kg);
                self.deposited_kg[index] += deposit.mass_kg;
            }
            let fade_s = kind.half_life.0 / FADES_PER_HALF_LIFE;
            let fades_by = |cycle: u32| (f64::from(cycle) * step.cycle_s / fade_s).floor();
            let fades = fades_by(step.cycle) - fades_by(step.cycle - 1);
            if fades > 0.0 {
                marks.fade(libm::exp2(-fades / FADES_PER_HALF_LIFE) as f32);
            }
            marks.publish(out);
            if !(layer.tiles().is_empty() && deposits.is_empty()) {
                next_fade_s = next_fade_s.min((fades_by(step.cycle) + 1.0) * fade_s);
            }
            out.report(format!("{}.deposited_kg", kind.name), self.deposited_kg[index]);
        }
        // A little early, for a fade that falls exactly on the end of a cycle.
        out.sleep_until(next_fade_s - step.cycle_s / 2.0);
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&self.deposited_kg)
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        self.deposited_kg = decode_state(state)?;
        Ok(())
    }
}
