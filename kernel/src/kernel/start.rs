//! From a scene to a world in which everybody is ready for the first cycle.

use super::{Deadline, Kernel, ask};
use crate::perception::Senses;
use crate::simulator_seat::SimulatorSeat;
use crate::talk::Talk;
use crate::tally::Scorer;
use crate::team_seat::TeamSeat;
use crate::{Hub, KernelError, Peer, registry};
use rescuesim_geometry::Map;
use rescuesim_proto::{
    Checkpoint, CycleRecord, FromKernel, Scene, Schema, Setup, Stage, Start, Tally, ToKernel,
};
use rescuesim_settings::Settings;
use rescuesim_wire::decode_map;
use rescuesim_world::World;

impl<'h> Kernel<'h> {
    /// The hub needs a seat for each of the scene's simulators. A team without one stands idle.
    pub fn start(
        hub: &'h mut Hub,
        scene: &Scene,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<Self, KernelError> {
        let setup = scene.setup.clone().unwrap_or_default();
        let (settings, map) = read_setup(&setup)?;

        let (schema, simulators) = register(hub, scene, &setup, &settings)?;
        let keyframe = checkpoint.and_then(|checkpoint| checkpoint.keyframe.as_ref());
        let mut world = World::new(schema);
        if let Some(snapshot) = keyframe.map_or(&scene.world, |keyframe| &keyframe.world) {
            world.apply(snapshot).map_err(|error| bad_scene(format!("its world {error}")))?;
        }
        let scorer = Scorer::new(settings.score, &map, &world);
        let mut kernel = Self {
            senses: Senses::new(&map, &settings.kernel),
            talk: Talk::new(&settings),
            teams: scene
                .teams
                .iter()
                .zip(1..=u8::MAX)
                .map(|(name, n)| TeamSeat::new(name, n, &world))
                .collect(),
            cycle: keyframe.map_or(0, |keyframe| keyframe.cycle),
            tally: Tally::default(),
            timing: Default::default(),
            scorer,
            setup,
            hub,
            settings,
            world,
            simulators,
        };
        kernel.start_simulators(checkpoint)?;
        if let Some(checkpoint) = checkpoint {
            kernel.restore_seats(checkpoint)?;
        }
        kernel.tally = kernel.scorer.tally(&kernel.world, kernel.end_of(kernel.cycle));
        kernel.brief_teams()?;
        Ok(kernel)
    }

    fn start_simulators(&mut self, checkpoint: Option<&Checkpoint>) -> Result<(), KernelError> {
        let starts = self.simulators.iter().map(|seat| {
            let saved =
                checkpoint.and_then(|checkpoint| checkpoint.simulators.get(&*seat.peer.name));
            let start = Start {
                schema: Some(seat.view.clone()),
                world: Some(self.world.snapshot(&seat.view)),
                cycle: self.cycle,
                saved_state: saved.map(|saved| saved.state.clone()),
            };
            (seat.peer.clone(), FromKernel::Start(start))
        });
        let mut record = CycleRecord { cycle: self.cycle, ..CycleRecord::default() };
        self.exchange(
            starts.collect(),
            Stage::Unspecified,
            Deadline::for_joining(&self.settings),
            &mut record,
        )
    }
}

pub(crate) fn read_setup(setup: &Setup) -> Result<(Settings, Map), KernelError> {
    let settings: Settings = serde_json::from_str(&setup.scenario_json).map_err(bad_scene)?;
    settings.check().map_err(bad_scene)?;
    Ok((settings, decode_map(setup.map.as_ref()).map_err(bad_scene)?))
}

fn register(
    hub: &mut Hub,
    scene: &Scene,
    setup: &Setup,
    settings: &Settings,
) -> Result<(Schema, Vec<SimulatorSeat>), KernelError> {
    let setups = scene
        .simulators
        .iter()
        .map(|name| (Peer::simulator(name), FromKernel::Setup(setup.clone())));
    let pick = |message| {
        if let ToKernel::Registration(registration) = message { Some(registration) } else { None }
    };
    let answers = ask(hub, setups.collect(), Deadline::for_joining(settings), pick)?;
    let registrations: Vec<_> =
        answers.iter().map(|(peer, (answer, _))| (&*peer.name, answer.clone())).collect();
    let mut given = scene.schema.clone().unwrap_or_default();
    given.commands.extend(Talk::commands());
    let schema = registry::join(given, &registrations)?;
    let seats = registrations.into_iter().map(|(name, registration)| {
        let stages = registration.stages().collect();
        let subscription = registration.subscription.unwrap_or_default();
        let view = registry::simulator_view(&schema, name, &subscription);
        SimulatorSeat::new(name, stages, view, subscription.waking_tables)
    });
    let seats = seats.collect();
    Ok((schema, seats))
}

fn bad_scene(reason: impl ToString) -> KernelError {
    KernelError::BadScene(reason.to_string())
}
