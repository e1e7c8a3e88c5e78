//! Builds small scenes and runs them.

use glam::{DVec2, Vec2, dvec2};
use rescuesim_crowd::{Crowd, SimdLevel};
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind, Exit, Map, Polygon};
use rescuesim_sim_sdk::proto::{BodyKind, Command, Contribution, Stage, StepResult, TableSpec};
use rescuesim_sim_sdk::settings::{Seconds, Settings};
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Column, Id, Value, World, packed::pack};
use rescuesim_sim_sdk::{Output, Setup, Simulator, Step};

#[derive(Clone, Copy)]
pub struct Body {
    pub at: DVec2,
    pub kind: u8,
    pub group: u32,
    pub goal: u32,
    pub appear_s: Option<f32>,
    pub level: i32,
}

pub fn person(x: f64, y: f64) -> Body {
    Body { at: dvec2(x, y), kind: CIVILIAN, group: 0, goal: 0, appear_s: None, level: 0 }
}

pub fn agent(x: f64, y: f64) -> Body {
    Body { kind: BodyKind::Police as u8, ..person(x, y) }
}

/// People in rows and columns, from a corner on.
pub fn block(corner: [f64; 2], counts: [u32; 2], spacing_m: f64) -> Vec<Body> {
    let at = |x: u32, y: u32| DVec2::from(corner) + dvec2(x.into(), y.into()) * spacing_m;
    let points = (0..counts[0]).flat_map(|x| (0..counts[1]).map(move |y| at(x, y)));
    points.map(|point| person(point.x, point.y)).collect()
}

pub fn rectangle([x0, y0, x1, y1]: [f64; 4]) -> Polygon {
    Polygon::rectangle(dvec2(x0, y0), dvec2(x1, y1))
}

/// A hall of 7 by 15 m below y = 0, a passage 4 m long, and an exit beyond it.
pub fn hall_with_door(width_m: f64) -> Scene {
    let half = width_m / 2.0;
    let right = [(3.5, -15.0), (3.5, 0.0), (half, 0.0), (half, 4.0), (3.5, 4.0), (3.5, 8.0)];
    let left = right.iter().rev().map(|&(x, y)| (-x, y));
    let ring = right.into_iter().chain(left).map(DVec2::from).collect();
    Scene::new(Polygon { rings: vec![ring] }).with_exit([-3.5, 7.0, 3.5, 8.0])
}

#[derive(Clone)]
pub struct Scene {
    pub map: Map,
    pub settings: Settings,
    pub bodies: Vec<Body>,
}

impl Scene {
    pub fn new(ground: Polygon) -> Self {
        let areas = vec![Area::new(AreaId(1), AreaKind::Ground, ground)];
        Self { map: Map { areas, ..Map::default() }, settings: Settings::default(), bodies: vec![] }
    }

    pub fn with_exit(mut self, bounds: [f64; 4]) -> Self {
        self.map.exits.push(Exit { name: "out".into(), shape: rectangle(bounds), level: 0 });
        self
    }

    pub fn with(mut self, bodies: impl IntoIterator<Item = Body>) -> Self {
        self.bodies.extend(bodies);
        self
    }

    pub fn in_cycles_of(mut self, cycle_s: f64) -> Self {
        self.settings.cycle = Seconds(cycle_s);
        self
    }

    pub fn with_everybody_at(mut self, speed: f64) -> Self {
        let crowd = &mut self.settings.crowd;
        (crowd.speed, crowd.agent_speed, crowd.speed_spread) = (speed, speed, 0.0);
        self
    }

    pub fn crowd(&self, simd: SimdLevel) -> Crowd {
        Crowd::new(Setup { map: self.map.clone(), settings: self.settings.clone() }, simd).unwrap()
    }

    pub fn start(&self) -> Run {
        self.start_at(SimdLevel::default())
    }

    pub fn start_at(&self, simd: SimdLevel) -> Run {
        let mut crowd = self.crowd(simd);
        let mut schema = crowd.register().schema.unwrap();
        schema.tables.extend([BODIES, OBSTACLES].map(TableSpec::new));
        schema.columns.extend([OUTLINE.spec(), OBSTACLE_AREA.spec()]);
        schema.contributions.push(harm_spec());
        schema.columns.extend([KIND.spec(), GROUP.spec(), GOAL.spec(), APPEAR_S.spec()]);
        schema.columns.iter_mut().for_each(|column| column.subscribed = true);
        let mut world = World::new(schema);

        let area_of = |body: &Body| {
            let holds = |area: &&Area| area.level == body.level && area.shape.contains(body.at);
            self.map.areas.iter().find(holds).unwrap().id.0
        };
        let mut out = Output::new(&world);
        out.change_rows(BODIES, &[], &(1..=self.bodies.len() as u32).map(Id).collect::<Vec<_>>());
        out.write(KIND, &self.each(|body| body.kind));
        out.write(GROUP, &self.each(|body| body.group));
        out.write(GOAL, &self.each(|body| body.goal));
        out.write(APPEAR_S, &self.each(|body| body.appear_s.unwrap_or(0.0)));
        let status = |body: &Body| if body.kind == DRONE { FLYING } else { PRESENT };
        out.write(STATUS, &self.each(|body| body.appear_s.map_or(status(body), |_| WAITING)));
        out.write(POSITION, &self.each(|body| body.at.as_vec2()));
        out.write(AREA, &self.each(area_of));
        world.apply(&out.finish().delta.unwrap()).unwrap();
        crowd.start(&world, &mut Output::new(&world)).unwrap();
        Run { crowd, world, cycle: 0, cycle_s: self.settings.cycle.0, engaged: Vec::new() }
    }

    fn each<T>(&self, value: impl Fn(&Body) -> T) -> Vec<T> {
        self.bodies.iter().map(value).collect()
    }
}

/// Bodies' ids are their rows plus one.
pub struct Run {
    pub crowd: Crowd,
    pub world: World,
    pub cycle: u32,
    pub cycle_s: f64,
    /// Those who act for another simulator in the next step.
    pub engaged: Vec<u32>,
}

impl Run {
    pub fn time_s(&self) -> f64 {
        f64::from(self.cycle) * self.cycle_s
    }

    pub fn step_with(
        &mut self,
        commands: &[Command],
        contributions: &[Contribution],
    ) -> StepResult {
        let (time_s, cycle_s, world) = (self.time_s(), self.cycle_s, &self.world);
        self.cycle += 1;
        let (cycle, stage, mut out) = (self.cycle, Stage::Motion, Output::new(world));
        let step = Step {
            cycle,
            stage,
            time_s,
            cycle_s,
            world,
            commands,
            contributions,
            engaged_elsewhere: &std::mem::take(&mut self.engaged),
        };
        self.crowd.step(&step, &mut out).unwrap();
        let result = out.finish();
        // This refuses whatever is not finite.
        self.world.apply(result.delta.as_ref().unwrap()).unwrap();
        result
    }

    pub fn step(&mut self) -> StepResult {
        self.step_with(&[], &[])
    }

    /// Replaces all obstacles with these rectangles, each in an area.
    pub fn obstruct(&mut self, rectangles: &[(u32, [f64; 4])]) {
        let old = self.world.ids(OBSTACLES);
        let first = 1000 * self.cycle + 1;
        let ids: Vec<Id> = (first..).take(rectangles.len()).map(Id).collect();
        let mut out = Output::new(&self.world);
        out.change_rows(OBSTACLES, old, &ids);
        let each = || ids.iter().copied().zip(rectangles);
        let outline =
            |bounds| Vec::from_iter(rectangle(bounds).rings[0].iter().map(|c| c.as_vec2()));
        out.write_rows(OBSTACLE_AREA, each().map(|(id, &(area, _))| (id, area)));
        out.write_lists(OUTLINE, each().map(|(id, &(_, bounds))| (id, outline(bounds))));
        self.world.apply(&out.finish().delta.unwrap()).unwrap();
    }

    /// Goes on with a new simulator that has been given the saved state.
    pub fn restored(&self, scene: &Scene) -> Self {
        let (mut crowd, world) = (scene.crowd(SimdLevel::default()), self.world.clone());
        crowd.restore(&world, &self.crowd.save().unwrap()).unwrap();
        Self { crowd, world, engaged: Vec::new(), ..*self }
    }

    pub fn run_to(&mut self, time_s: f64) {
        while self.time_s() < time_s - 1e-6 {
            self.step();
        }
    }

    /// The time by which `count` are out.
    pub fn evacuate(&mut self, count: usize) -> f64 {
        while self.evacuated() < count {
            assert!(self.time_s() < 600.0, "only {} of {count} got out", self.evacuated());
            self.step();
        }
        self.time_s()
    }

    pub fn column<T: Value>(&self, column: Column<T>) -> &[T] {
        self.world.column(column).unwrap()
    }

    pub fn positions(&self) -> &[Vec2] {
        self.column(POSITION)
    }

    pub fn trapped(&self) -> usize {
        self.column(TRAPPED).iter().filter(|&&trapped| trapped == 1).count()
    }

    pub fn evacuated(&self) -> usize {
        self.column(STATUS).iter().filter(|&&status| status == EVACUATED).count()
    }

    /// Between any two bodies that are on the map.
    pub fn least_distance_m(&self) -> f32 {
        let bodies = self.positions().iter().zip(self.column(STATUS));
        let here: Vec<Vec2> =
            bodies.filter(|body| *body.1 == PRESENT).map(|body| *body.0).collect();
        let nearest = |(row, a): (usize, &Vec2)| {
            here[..row].iter().map(|b| a.distance(*b)).fold(f32::INFINITY, f32::min)
        };
        here.iter().enumerate().map(nearest).fold(f32::INFINITY, f32::min)
    }
}

pub fn move_to(agent: u32, path: &[f64]) -> Command {
    Command { agent, ..Command::new(MOVE).with_numbers("path", path.iter().copied()) }
}

pub fn contribution(name: &str, subject: &str, id: u32, field: &str, value: f32) -> Contribution {
    let (targets, fields) = (pack(&[id]), [(field.into(), pack(&[value]))].into());
    let (name, subject) = (name.into(), subject.into());
    Contribution { name, subject, count: 1, targets, fields, ..Contribution::default() }
}

pub fn slow(id: u32, cause: &str, factor: f32) -> Contribution {
    contribution(SLOW, cause, id, "factor", factor)
}

#[track_caller]
pub fn assert_near(value: impl Into<f64>, wanted: f64, tolerance: f64) {
    let value = value.into();
    assert!((value - wanted).abs() <= tolerance, "{value} is not within {tolerance} of {wanted}");
}
