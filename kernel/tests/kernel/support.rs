pub use crate::street::*;
use rescuesim_geometry::Area;
use rescuesim_kernel::{Hub, Kernel, KernelError, Peer};
use rescuesim_proto::*;
use rescuesim_settings::Settings;
use rescuesim_sim_sdk::{Host, Output, Result, Simulator, Step};
use rescuesim_wire::Participant;
use rescuesim_world::{Column, Value, World, packed::unpack};
use std::sync::{Arc, Mutex};

type Script = Box<dyn FnMut(&Step, &mut Output) + Send>;

struct Scripted(Registration, Script);

impl Simulator for Scripted {
    fn register(&self) -> Registration {
        self.0.clone()
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        (self.1)(step, out);
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(b"state".to_vec())
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        assert_eq!(state, b"state");
        Ok(())
    }
}

pub fn owning(stage: Stage, schema: Schema) -> Registration {
    Registration { schema: Some(schema), stages: vec![stage.into()], subscription: None }
}

pub fn reading(registration: Registration, columns: Vec<ColumnName>) -> Registration {
    Registration {
        subscription: Some(Subscription { columns, ..Default::default() }),
        ..registration
    }
}

pub fn columns(columns: Vec<ColumnSpec>) -> Schema {
    Schema { columns, ..Default::default() }
}

pub fn simulator(
    registration: Registration,
    script: impl FnMut(&Step, &mut Output) + Send + 'static,
) -> Host {
    let mut scripted = Some(Scripted(registration, Box::new(script)));
    Host::new(move |_| Ok(scripted.take().unwrap()))
}

/// Any function of the kernel's messages as a participant.
pub struct Raw<F>(pub F);

impl<F: FnMut(FromKernel) -> Result<ToKernel> + Send> Participant for Raw<F> {
    fn answer(&mut self, message: FromKernel) -> Result<ToKernel> {
        self.0(message)
    }
}

/// What scripts saw, for the test to look at afterwards.
pub struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T> Log<T> {
    pub fn pair() -> (Self, Self) {
        let entries = Arc::<Mutex<Vec<T>>>::default();
        (Self(entries.clone()), Self(entries))
    }

    pub fn push(&self, entry: T) {
        self.0.lock().unwrap().push(entry);
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

pub struct Rig {
    pub hub: Hub,
    pub scene: Scene,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(&Settings::default())
    }

    pub fn with(settings: &Settings) -> Self {
        Self::of(settings, street(), &passers_by())
    }

    pub fn of(settings: &Settings, areas: Vec<Area>, bodies: &[Body]) -> Self {
        Self { hub: Hub::new().unwrap(), scene: scene(settings, areas, bodies) }
    }

    /// Gives a column these values from the end of the first cycle.
    pub fn set<T: Value + Send>(&mut self, column: Column<'static, T>, values: &[T]) {
        let (owns, values) = (owning(Stage::Health, columns(vec![column.spec()])), values.to_vec());
        self.add(column.name, simulator(owns, move |_, out| out.write(column, &values)));
    }

    pub fn add(&mut self, name: &str, simulator: impl Participant + 'static) {
        self.scene.simulators.push(name.into());
        self.hub.host(Peer::simulator(name), Box::new(simulator)).unwrap();
    }

    /// Returns the log of the team's perceptions.
    pub fn add_team(
        &mut self,
        name: &str,
        mut decide: impl FnMut(u32) -> Commands + Send + 'static,
    ) -> Log<Perception> {
        let (log, writer) = Log::pair();
        let team = Raw(move |message| {
            let FromKernel::Perception(perception) = message else {
                return Ok(ToKernel::Commands(Commands::default()));
            };
            let cycle = perception.cycle;
            writer.push(perception);
            Ok(ToKernel::Commands(decide(cycle)))
        });
        self.hub.host(Peer::team(name), Box::new(team)).unwrap();
        log
    }

    pub fn start(&mut self) -> std::result::Result<Kernel<'_>, KernelError> {
        Kernel::start(&mut self.hub, &self.scene, None)
    }

    pub fn run(&mut self, cycles: u32) -> std::result::Result<Vec<CycleRecord>, KernelError> {
        play(&mut self.start()?, cycles)
    }
}

pub fn play(
    kernel: &mut Kernel,
    cycles: u32,
) -> std::result::Result<Vec<CycleRecord>, KernelError> {
    (0..cycles).map(|_| kernel.decide().and_then(|commands| kernel.simulate(&commands))).collect()
}

pub fn idle(cycle: u32) -> Commands {
    Commands::new(cycle, Vec::new())
}

pub fn by(agent: u32, command: Command) -> Command {
    Command { agent, ..command }
}

/// A packed list cut into each agent's part.
pub fn by_agent(counts: &[u8], values: &[u8]) -> Vec<Vec<u32>> {
    let mut values = unpack::<u32>(values);
    unpack::<u32>(counts).map(|count| values.by_ref().take(count as usize).collect()).collect()
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} lacks one of {parts:?}");
}

/// Without their wall times, which no two runs share.
pub fn untimed(records: Vec<CycleRecord>) -> Vec<CycleRecord> {
    records.into_iter().map(|record| CycleRecord { timing: None, ..record }).collect()
}
