//! Answers the kernel on behalf of a simulator.

use crate::{Output, Result, Setup, Simulator, Step};
use anyhow::{Context, bail};
use rescuesim_proto::{self as proto, FromKernel, Saved, StepResult, ToKernel};
use rescuesim_wire::{Participant, decode_map};
use rescuesim_world::World;

type Factory = Box<dyn FnMut(Setup) -> Result<Box<dyn Simulator>> + Send>;

pub struct Host {
    factory: Factory,
    simulator: Option<Box<dyn Simulator>>,
    world: World,
    cycle_s: f64,
}

impl Host {
    /// `factory` makes the simulator once the kernel has sent the scenario.
    pub fn new<S: Simulator + 'static>(
        mut factory: impl FnMut(Setup) -> Result<S> + Send + 'static,
    ) -> Self {
        Self {
            factory: Box::new(move |setup| Ok(Box::new(factory(setup)?))),
            simulator: None,
            world: World::new(proto::Schema::default()),
            cycle_s: 0.0,
        }
    }

    fn set_up(&mut self, setup: proto::Setup) -> Result<proto::Registration> {
        let map = decode_map(setup.map.as_ref())?;
        let settings =
            serde_json::from_str(&setup.scenario_json).context("the scenario is unreadable")?;
        self.cycle_s = setup.cycle_s;
        Ok(self.simulator.insert((self.factory)(Setup { map, settings })?).register())
    }

    fn start(&mut self, start: proto::Start) -> Result<StepResult> {
        self.world = World::new(start.schema.unwrap_or_default());
        self.world.apply(&start.world.unwrap_or_default())?;
        let result = self.run(|simulator, world, out| match &start.saved_state {
            Some(state) => simulator.restore(world, state),
            None => simulator.start(world, out),
        })?;
        Ok(StepResult { cycle: start.cycle, ..result })
    }

    fn step(&mut self, step: proto::Step) -> Result<StepResult> {
        let (cycle, stage, time_s, cycle_s) = (step.cycle, step.stage(), step.time_s, self.cycle_s);
        let proto::Step { commands, contributions, engaged_elsewhere, changes, .. } = &step;
        changes.iter().try_for_each(|delta| self.world.apply(delta))?;
        let result = self.run(|simulator, world, out| {
            let step = Step {
                cycle,
                stage,
                time_s,
                cycle_s,
                world,
                commands,
                contributions,
                engaged_elsewhere,
            };
            simulator.step(&step, out)
        })?;
        Ok(StepResult { cycle, stage: step.stage, ..result })
    }

    fn run(
        &mut self,
        work: impl FnOnce(&mut dyn Simulator, &World, &mut Output) -> Result<()>,
    ) -> Result<StepResult> {
        let mut out = Output::new(&self.world);
        work(
            self.simulator.as_deref_mut().context("the kernel sent no setup")?,
            &self.world,
            &mut out,
        )?;
        let result = out.finish();
        if let Some(delta) = &result.delta {
            // The kernel judges the delta, and ends the run with the reason if it does not fit.
            _ = self.world.apply(delta);
        }
        Ok(result)
    }
}

impl Participant for Host {
    fn answer(&mut self, message: FromKernel) -> Result<ToKernel> {
        Ok(match message {
            FromKernel::Setup(setup) => ToKernel::Registration(self.set_up(setup)?),
            FromKernel::Start(start) => ToKernel::StepResult(self.start(start)?),
            FromKernel::Step(step) => ToKernel::StepResult(self.step(step)?),
            FromKernel::Save(save) => {
                let state = self.simulator.as_ref().context("the kernel sent no setup")?.save()?;
                ToKernel::Saved(Saved { cycle: save.cycle, state: state.into() })
            }
            _ => bail!("the kernel sent a message that is not for simulators"),
        })
    }
}
