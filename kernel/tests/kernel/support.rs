use glam::{Vec2, dvec2, vec2};
use rescuesim_geometry::{Area, AreaId, AreaKind, Map, Polygon};
use rescuesim_kernel::{Hub, Kernel, KernelError, Peer};
use rescuesim_proto::*;
use rescuesim_settings::Settings;
use rescuesim_sim_sdk::{Host, Output, Result, Simulator, Step};
use rescuesim_wire::{Participant, encode_map};
use rescuesim_world::standard::*;
use rescuesim_world::{World, packed::pack};
use std::sync::{Arc, Mutex};

pub const HOUSE: u32 = 2;

/// A road with a closed house beside it. Agent 1 is red and agent 2 blue. From agent 1, civilian 3
/// is in plain view, 4 is in the house and 5 is out of range.
pub fn scene(settings: &Settings) -> Scene {
    let road = Area::new(
        AreaId(1),
        AreaKind::Road,
        Polygon::rectangle(dvec2(0.0, 0.0), dvec2(100.0, 10.0)),
    );
    let house = Area::new(
        AreaId(HOUSE),
        AreaKind::Building,
        Polygon::rectangle(dvec2(0.0, 10.0), dvec2(10.0, 20.0)),
    );
    let positions: [Vec2; 5] =
        [vec2(5.0, 5.0), vec2(95.0, 5.0), vec2(25.0, 5.0), vec2(5.0, 15.0), vec2(50.0, 5.0)];
    let columns = vec![
        KIND.delta(&[4, 4, CIVILIAN, CIVILIAN, CIVILIAN]),
        TEAM.delta(&[1, 2, 0, 0, 0]),
        STATUS.delta(&[PRESENT; 5]),
        POSITION.delta(&positions),
        AREA.delta(&[1, 1, 1, HOUSE, 1]),
    ];
    let rows = |table: &str, ids: &[u32], columns| TableDelta {
        table: table.into(),
        added_ids: pack(ids),
        columns,
        ..Default::default()
    };
    Scene {
        setup: Some(Setup {
            map: Some(encode_map(&Map { areas: vec![road, house], ..Map::default() })),
            scenario_json: serde_json::to_string(settings).unwrap(),
            seed: 1,
            cycle_s: settings.cycle.0,
            last_cycle: settings.cycles(),
        }),
        schema: Some(Schema {
            tables: vec![TableSpec::new(BODIES), TableSpec::new(BUILDINGS)],
            columns: vec![
                KIND.spec(),
                TEAM.spec(),
                STATUS.spec(),
                POSITION.spec(),
                Z.spec(),
                AREA.spec(),
            ],
            ..Default::default()
        }),
        world: Some(Delta {
            tables: vec![
                rows(BODIES, &[1, 2, 3, 4, 5], columns),
                rows(BUILDINGS, &[HOUSE], vec![]),
            ],
            ..Default::default()
        }),
        simulators: Vec::new(),
        teams: vec!["red".into(), "blue".into()],
    }
}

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
        Self { hub: Hub::new().unwrap(), scene: scene(settings) }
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
    Commands { cycle, commands: Vec::new() }
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    assert!(parts.iter().all(|part| text.contains(part)), "{text:?} lacks one of {parts:?}");
}
