//! Steps simulators through their stages on one shared world. It stands in for the crowd as the
//! owner of positions, `slow`, `carry`, `shake`, `avoid`, `hinder` and `sweep`.

use glam::{DVec2, DVec3, Vec2};
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind, Map, Polygon, Solids};
use rescuesim_sim_sdk::proto::{
    Command, Contribution, Outcome, OutcomeStatus, Schema, Stage, StepResult, TableSpec,
};
use rescuesim_sim_sdk::settings::Settings;
use rescuesim_sim_sdk::world::{Column, Id, Layer, World, standard::*};
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, SlowPlaces, Step, targeted};
use std::collections::BTreeMap;

/// The one building, there if the scenario has a fire: two floors of 16 by 12 m, centred on the origin.
pub const HOUSE: Id = Id(2);

pub type Factory = fn(Setup) -> Result<Box<dyn Simulator>>;

macro_rules! simulators {
    ($($kind:ty),*) => { &[$(|setup| Ok(Box::new(<$kind>::new(setup)?))),*] };
}

struct Seat {
    factory: Factory,
    simulator: Box<dyn Simulator>,
    sleeps_until_s: f64,
    inbox: Vec<Contribution>,
}

pub struct Rig {
    pub world: World,
    pub figures: BTreeMap<String, f64>,
    /// For the next cycle.
    pub commands: Vec<Command>,
    pub outcomes: Vec<Outcome>,
    /// Counts of all that the simulators have done.
    pub steps: usize,
    pub tiles_sent: usize,
    pub slows_sent: usize,
    /// Each `shake`, `avoid`, `hinder` and `sweep`, with the start of the cycle that sent it.
    pub notices: Vec<(f64, Contribution)>,
    slows: BTreeMap<(Id, String), f32>,
    seats: Vec<Seat>,
    setup: Setup,
    cycle: u32,
}

impl Rig {
    /// The map reaches from (-200, -600) to (1200, 600). People get ids from 1.
    pub fn new(scenario: &str, people: &[Vec2], factories: &[Factory]) -> Self {
        Self::on(setup(scenario), people, factories)
    }

    pub fn on(setup: Setup, people: &[Vec2], factories: &[Factory]) -> Self {
        let buildings = setup.map.areas.iter().filter(|area| area.kind == AreaKind::Building);
        let buildings: Vec<_> = buildings.map(|area| Id(area.id.0)).collect();
        let seat = |&factory: &Factory| {
            let simulator = factory(setup.clone()).unwrap();
            Seat { factory, simulator, sleeps_until_s: 0.0, inbox: Vec::new() }
        };
        let seats: Vec<_> = factories.iter().map(seat).collect();
        let mut rig = Self {
            world: World::new(joint_schema(&seats)),
            figures: BTreeMap::new(),
            commands: Vec::new(),
            outcomes: Vec::new(),
            steps: 0,
            tiles_sent: 0,
            slows_sent: 0,
            notices: Vec::new(),
            slows: BTreeMap::new(),
            seats,
            setup,
            cycle: 0,
        };
        rig.act(|out| {
            let ids: Vec<Id> = (1..).map(Id).take(people.len()).collect();
            out.change_rows(BUILDINGS, &[], &buildings);
            out.change_rows(BODIES, &[], &ids);
            out.write(STATUS, &vec![PRESENT; ids.len()]);
        });
        rig.place(people);
        for index in 0..rig.seats.len() {
            let mut out = Output::new(&rig.world);
            rig.seats[index].simulator.start(&rig.world, &mut out).unwrap();
            let result = out.finish();
            rig.seats[index].sleeps_until_s = result.sleep_until_s;
            rig.take(result);
        }
        rig
    }

    /// Changes the world, or contributes, as one more simulator would.
    pub fn act(&mut self, work: impl FnOnce(&mut Output)) {
        let mut out = Output::new(&self.world);
        work(&mut out);
        self.take(out.finish());
    }

    /// Puts everybody somewhere, in the last area that holds that point.
    pub fn place(&mut self, people: &[Vec2]) -> &mut Self {
        let area_at = |point: &Vec2| {
            let mut areas = self.setup.map.areas.iter();
            areas.rfind(|area| area.shape.contains(point.as_dvec2())).map_or(0, |area| area.id.0)
        };
        let areas: Vec<_> = people.iter().map(area_at).collect();
        self.act(|out| {
            out.write(POSITION, people);
            out.write(AREA, &areas);
        });
        self
    }

    /// Runs one cycle, in which each agent gives its command.
    pub fn order(&mut self, commands: &[(u32, &Command)]) -> Vec<(OutcomeStatus, String)> {
        let by_agent = |&(agent, command): &(u32, &Command)| Command { agent, ..command.clone() };
        self.commands = commands.iter().map(by_agent).collect();
        let outcomes = self.run(self.setup.settings.cycle.0).outcomes.drain(..);
        outcomes.map(|outcome| (outcome.status(), outcome.reason)).collect()
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds / self.setup.settings.cycle.0).round() as u32 {
            self.cycle += 1;
            for stage in (1..).map_while(|number| Stage::try_from(number).ok()) {
                let results: Vec<_> =
                    (0..self.seats.len()).filter_map(|seat| self.step(seat, stage)).collect();
                results.into_iter().for_each(|result| self.take(result));
            }
        }
        self
    }

    /// Replaces every simulator with a new one that has only its saved state.
    pub fn restart(&mut self) -> &mut Self {
        for seat in &mut self.seats {
            let state = seat.simulator.save().unwrap();
            seat.simulator = (seat.factory)(self.setup.clone()).unwrap();
            seat.simulator.restore(&self.world, &state).unwrap();
        }
        self
    }

    pub fn saved_bytes(&self) -> usize {
        self.seats.iter().map(|seat| seat.simulator.save().unwrap().len()).sum()
    }

    pub fn values(&self, table: &str, column: &str) -> Vec<f64> {
        let values = self.world.column(Column::<f32>::new(table, column, ""));
        values.unwrap().iter().map(|&value| value.into()).collect()
    }

    pub fn layer(&self, name: &str) -> &Layer {
        self.world.layer(name).unwrap()
    }

    pub fn level(&self, layer: &str, point: [f64; 3]) -> f64 {
        self.layer(layer).sample(DVec3::from(point)).into()
    }

    /// Of a flat layer over the ground, with mg turned into kg.
    pub fn integral(&self, name: &str) -> f64 {
        let Layer { spec, .. } = self.layer(name);
        let cells = self.layer(name).tiles().values().flat_map(|tile| tile.as_flattened());
        cells.map(|&value| f64::from(value)).sum::<f64>() * spec.cell_m * spec.cell_m / 1e6
    }

    pub fn speed_factor(&self, person: u32) -> f64 {
        let own = self.slows.iter().filter(|((id, _), _)| id.0 == person);
        own.map(|(_, &factor)| f64::from(factor)).product()
    }

    /// With what the last `hinder` leaves of it where the person stands.
    pub fn speed_factor_in_haze(&self, person: u32) -> f64 {
        let here = self.world.column(POSITION).unwrap()[person as usize - 1].as_dvec2();
        let house = Solids::of(&self.setup.map).building_at(here.extend(HEAD_HEIGHT_M));
        let (_, haze) = self.notices.iter().rfind(|(_, batch)| batch.name == HINDER).unwrap();
        let by_place = SlowPlaces::of(haze).factor_at(here, house.map(|row| row as u32));
        self.speed_factor(person) * f64::from(by_place)
    }

    fn step(&mut self, seat: usize, stage: Stage) -> Option<StepResult> {
        let (seat, cycle, cycle_s) =
            (&mut self.seats[seat], self.cycle, self.setup.settings.cycle.0);
        let (registration, time_s) = (seat.simulator.register(), f64::from(cycle - 1) * cycle_s);
        registration.stages.contains(&stage.into()).then_some(())?;
        let specs = registration.schema?.commands;
        let is_own = |command: &mut Command| specs.iter().any(|spec| spec.name == command.name);
        let commands = &Vec::from_iter(self.commands.extract_if(.., is_own));
        let contributions = &std::mem::take(&mut seat.inbox);
        let called = !(commands.is_empty() && contributions.is_empty());
        (called || time_s + cycle_s > seat.sleeps_until_s).then_some(())?;
        let (world, mut out) = (&self.world, Output::new(&self.world));
        let step = Step {
            cycle,
            stage,
            time_s,
            cycle_s,
            world,
            commands,
            contributions,
            engaged_elsewhere: &[],
        };
        seat.simulator.step(&step, &mut out).unwrap();
        let result = out.finish();
        (seat.sleeps_until_s, self.steps) = (result.sleep_until_s, self.steps + 1);
        Some(result)
    }

    fn carry(&mut self, id: Id, carrier: u32) {
        self.act(|out| {
            out.write_rows(CARRIER, [(id, carrier)].into_iter());
            out.write_rows(
                STATUS,
                [(id, if carrier == 0 { PRESENT } else { CARRIED })].into_iter(),
            );
        });
    }

    fn take(&mut self, result: StepResult) {
        let delta = result.delta.unwrap();
        self.world.check(&delta).and_then(|()| self.world.apply(&delta)).unwrap();
        self.tiles_sent += delta.layers.iter().map(|part| part.tiles.len()).sum::<usize>();
        self.figures.extend(result.figures);
        self.outcomes.extend(result.outcomes);
        for batch in result.contributions {
            let owns = |seat: &&mut Seat| {
                let specs = seat.simulator.register().schema.unwrap().contributions;
                specs.iter().any(|spec| spec.name == batch.name)
            };
            if let Some(owner) = self.seats.iter_mut().find(owns) {
                owner.inbox.push(batch);
                continue;
            }
            if batch.name == CARRY {
                targeted(&batch, "carrier")
                    .for_each(|(id, carrier)| self.carry(id, carrier as u32));
                continue;
            }
            if batch.name != SLOW {
                let start_s = (f64::from(self.cycle) - 1.0) * self.setup.settings.cycle.0;
                self.notices.push((start_s, batch));
                continue;
            }
            self.slows_sent += batch.count as usize;
            let factors = targeted(&batch, "factor");
            self.slows.extend(factors.map(|(id, factor)| ((id, batch.subject.clone()), factor)));
        }
    }
}

pub fn setup(scenario: &str) -> Setup {
    let settings: Settings = toml::from_str(scenario).unwrap();
    let area = |id, kind, min: [f64; 2], max: [f64; 2]| {
        Area::new(id, kind, Polygon::rectangle(DVec2::from(min), DVec2::from(max)))
    };
    let ground = area(AreaId(1), AreaKind::Ground, [-200.0, -600.0], [1200.0, 600.0]);
    let house = area(AreaId(HOUSE.0), AreaKind::Building, [-8.0, -6.0], [8.0, 6.0]);
    let house = (!settings.fires.is_empty()).then_some(Area { floors: 2, height: 6.0, ..house });
    Setup {
        map: Map { areas: [ground].into_iter().chain(house).collect(), ..Map::default() },
        settings,
    }
}

fn joint_schema(seats: &[Seat]) -> Schema {
    let mut joint = Schema {
        tables: vec![TableSpec::new(BODIES), TableSpec::new(BUILDINGS)],
        columns: vec![
            STATUS.spec(),
            POSITION.spec(),
            Z.spec(),
            KIND.spec(),
            BROKENNESS.spec(),
            AREA.spec(),
            CARRIER.spec(),
        ],
        contributions: vec![
            slow_spec(),
            carry_spec(),
            shake_spec(),
            avoid_spec(),
            hinder_spec(),
            sweep_spec(),
        ],
        ..Schema::default()
    };
    for part in seats.iter().filter_map(|seat| seat.simulator.register().schema) {
        joint.tables.extend(part.tables);
        joint.columns.extend(part.columns);
        joint.layers.extend(part.layers);
        joint.contributions.extend(part.contributions);
    }
    joint
}

/// `tolerance` is a share of what is expected.
#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found / expected - 1.0).abs() <= tolerance, "found {found}, expected {expected}");
}

/// A run that is saved and restored after each stretch must end as an unbroken one does.
#[track_caller]
pub fn assert_restarts_change_nothing(new_rig: impl Fn() -> Rig, stretch_s: f64) {
    let (mut unbroken, mut broken) = (new_rig(), new_rig());
    for _ in 0..4 {
        unbroken.run(stretch_s);
        broken.run(stretch_s).restart();
        assert_eq!(broken.world.hash(), unbroken.world.hash());
    }
    assert_eq!(broken.notices, unbroken.notices);
    assert_eq!((broken.figures, broken.slows), (unbroken.figures, unbroken.slows));
}
