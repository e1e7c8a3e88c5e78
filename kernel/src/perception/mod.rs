//! What agents see and smell. It follows the schema alone, so it carries any simulator's data.

mod floors;
mod haze;
mod nearby;
mod obstacles;
mod sighting;
mod vessels;

pub(crate) use nearby::Nearby;

use crate::registry::is_open_to;
use crate::team_seat::TeamSeat;
use floors::{AreaFacts, Floors};
use glam::{DVec2, DVec3, Vec2};
use haze::Haze;
use obstacles::Obstacles;
use rayon::prelude::*;
use rescuesim_geometry::{AreaId, Map, Sight};
use rescuesim_proto::{Perception, Sighting, Visibility};
use rescuesim_settings::KernelSettings;
use rescuesim_world::standard::*;
use rescuesim_world::{Id, Layer, World, packed::pack};
use sighting::{Nose, sighting, smell};

/// Fewer than this are not worth handing to another thread.
const AGENTS_PER_TASK: usize = 32;

pub(crate) struct Senses {
    sight: Sight,
    floors: Floors,
    /// On foot, and from the air.
    ranges_m: [f64; 2],
}

/// The standard columns that say where bodies are.
pub(crate) struct Bodies<'a> {
    pub status: &'a [u8],
    pub position: &'a [Vec2],
    kind: &'a [u8],
    feet_z: &'a [f32],
    area: &'a [u32],
}

impl<'a> Bodies<'a> {
    pub fn of(world: &'a World) -> Self {
        Self {
            status: world.column(STATUS).unwrap_or_default(),
            position: world.column(POSITION).unwrap_or_default(),
            kind: world.column(KIND).unwrap_or_default(),
            feet_z: world.column(Z).unwrap_or_default(),
            area: world.column(AREA).unwrap_or_default(),
        }
    }

    /// Each agent's row, if it perceives anything but itself.
    pub fn aware_rows(&self, world: &World, agents: &[Id]) -> Vec<Option<usize>> {
        let hit_points = hit_points(world);
        let is_aware = |&row: &usize| {
            ![WAITING, EVACUATED].contains(&self.status[row]) && hit_points(row) > 0.0
        };
        agents.iter().map(|&agent| world.row_of(BODIES, agent).filter(is_aware)).collect()
    }

    fn head(&self, row: usize) -> DVec3 {
        self.position[row].as_dvec2().extend(f64::from(self.feet_z[row]) + HEAD_HEIGHT_M)
    }
}

/// All that one cycle's looks have in common.
struct Scene<'a> {
    world: &'a World,
    bodies: Bodies<'a>,
    nearby: Nearby,
    obstacles: Obstacles,
    /// The layers that dim sight.
    dimming: Vec<&'a Layer>,
}

/// What one agent sees: ids of areas, and rows of the tables.
#[derive(Default)]
struct Look {
    areas: Vec<u32>,
    rows: [Vec<usize>; SEEN_TABLES.len()],
}

const SEEN_TABLES: [&str; 5] = [BODIES, BUILDINGS, OBSTACLES, REFUGES, VESSELS];

impl Senses {
    pub fn new(map: &Map, settings: &KernelSettings) -> Self {
        Self {
            sight: Sight::new(map, settings.sight_rays),
            floors: Floors::new(map),
            ranges_m: [settings.sight_range, settings.drone_sight_range],
        }
    }

    pub fn own_rows(world: &World, team: &TeamSeat) -> Sighting {
        let rows = team.agents.iter().map(|&agent| Vec::from_iter(world.row_of(BODIES, agent)));
        sighting(world, BODIES, &rows.collect::<Vec<_>>(), Visibility::Self_, team.number)
    }

    /// Leaves the cycle, the time, the outcomes and what is heard to the caller.
    pub fn perceive(&self, world: &World, time_s: f64, team: &TeamSeat) -> Perception {
        let bodies = Bodies::of(world);
        let aware = bodies.aware_rows(world, &team.agents);
        let nose = |row| Nose { at: bodies.head(row), is_flying: bodies.status[row] == FLYING };
        let noses: Vec<_> = aware.iter().map(|row| row.map(nose)).collect();
        let smelt = world.layers().filter(|layer| {
            layer.spec.smell_threshold > 0.0 && is_open_to(team.number, layer.spec.team)
        });
        let scene = Scene {
            world,
            nearby: self.bodies_near(&bodies, &aware),
            obstacles: Obstacles::new(world, time_s, &self.floors),
            dimming: world.layers().filter(|layer| layer.spec.extinction > 0.0).collect(),
            bodies,
        };
        let look = |row: &Option<usize>| row.map(|row| self.look(&scene, row)).unwrap_or_default();
        let looks = aware.par_iter().with_min_len(AGENTS_PER_TASK).map(look).collect();
        Perception {
            own: Some(Self::own_rows(world, team)),
            seen: sightings(world, looks, team.number),
            smells: smelt.map(|layer| smell(layer, &noses)).collect(),
            ..Perception::default()
        }
    }

    fn bodies_near(&self, bodies: &Bodies, aware: &[Option<usize>]) -> Nearby {
        let agents = aware.iter().flatten().copied();
        let in_refuge = |&area: &u32| self.floors.area(area).is_refuge;
        let refuges: Vec<u32> =
            agents.clone().map(|row| bodies.area[row]).filter(in_refuge).collect();
        let can_be_seen = |&(row, _): &(u32, Vec2)| match bodies.status[row as usize] {
            EVACUATED => refuges.contains(&bodies.area[row as usize]),
            status => status != WAITING && status != FIXED,
        };
        let range_m = agents.clone().map(|row| self.range_m(bodies, row)).fold(0.0, f64::max);
        let all = (0..).zip(bodies.position.iter().copied());
        Nearby::new(agents.map(|row| bodies.position[row]), range_m as f32, all.filter(can_be_seen))
    }

    fn look(&self, scene: &Scene, agent: usize) -> Look {
        let Scene { world, bodies, .. } = scene;
        let (eye, range_m) = (bodies.head(agent), self.range_m(bodies, agent));
        let (here, level) = (self.floors.area(bodies.area[agent]), self.level(bodies, agent));
        let is_flying = bodies.status[agent] == FLYING;
        let (view, haze) =
            (self.sight.view(eye, level, range_m), Haze::around(&scene.dimming, eye, range_m));
        let is_indoors = |row: usize| {
            bodies.status[row] != FLYING && self.floors.area(bodies.area[row]).has_roof()
        };
        let is_seen = |&row: &usize| {
            let is_behind_a_roof = (is_flying || bodies.status[row] == FLYING)
                && (is_indoors(row)
                    || is_indoors(agent)
                    || self.floors.part(eye, bodies.head(row)));
            let is_sheltered = bodies.status[row] == EVACUATED && bodies.area[row] != here.id;
            row != agent
                && view.shows(bodies.head(row))
                && !(is_behind_a_roof || is_sheltered)
                && (bodies.area[row] == here.id || self.level(bodies, row) == level)
                && haze.is_clear_to(bodies.head(row))
        };
        let around = scene.nearby.around(bodies.position[agent]);
        let mut others: Vec<usize> = around.map(|row| row as usize).filter(is_seen).collect();
        others.sort_unstable();

        let in_view = view.areas(is_indoors(agent).then_some(AreaId(here.id))).into_iter();
        let mut areas: Vec<u32> =
            in_view.filter(|a| haze.is_clear_to(a.1)).map(|a| a.0.0).collect();
        if let (Err(index), false) = (areas.binary_search(&here.id), is_flying) {
            areas.insert(index, here.id);
        }
        let shows = |point: DVec2, area: &AreaFacts| {
            let point = view.in_front_of(point).extend(eye.z.min(area.z + HEAD_HEIGHT_M));
            let is_on_the_floor = area.level_at(eye.z - HEAD_HEIGHT_M) == level;
            is_on_the_floor
                && view.shows(point)
                && haze.is_clear_to(point)
                && !(is_flying && self.floors.part(eye, point))
        };
        let obstacles = scene.obstacles.seen(&areas, eye.truncate(), range_m, shows);
        let buildings = areas.iter().filter_map(|&id| world.row_of(BUILDINGS, Id(id))).collect();
        let refuges = match bodies.kind[agent] {
            AMBULANCE_CENTRE => (0..world.ids(REFUGES).len()).collect(),
            _ => Vec::from_iter(world.row_of(REFUGES, Id(here.id)).filter(|_| !is_flying)),
        };
        let vessels = vessels::seen(world, &self.floors, is_flying, shows);
        Look { areas, rows: [others, buildings, obstacles, refuges, vessels] }
    }

    pub fn range_m(&self, bodies: &Bodies, agent: usize) -> f64 {
        self.ranges_m[usize::from(bodies.status[agent] == FLYING)]
    }

    /// A drone looks at the street.
    fn level(&self, bodies: &Bodies, row: usize) -> i32 {
        match bodies.status[row] {
            FLYING => 0,
            _ => self.floors.area(bodies.area[row]).level_at(bodies.feet_z[row].into()),
        }
    }
}

fn sightings(world: &World, mut looks: Vec<Look>, team: u8) -> Vec<Sighting> {
    let tables = SEEN_TABLES.iter().enumerate().filter(|(_, name)| world.table(name).is_some());
    let mut seen = Vec::new();
    for (index, name) in tables {
        let rows: Vec<_> =
            looks.iter_mut().map(|look| std::mem::take(&mut look.rows[index])).collect();
        seen.push(sighting(world, name, &rows, Visibility::Sight, team));
    }
    let counts: Vec<u32> = looks.iter().map(|look| look.areas.len() as u32).collect();
    let ids: Vec<u32> = looks.into_iter().flat_map(|look| look.areas).collect();
    seen.push(Sighting {
        table: AREAS.into(),
        counts: pack(&counts),
        ids: pack(&ids),
        ..Sighting::default()
    });
    seen
}
