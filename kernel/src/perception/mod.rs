//! What agents see and smell. It follows the schema alone, so it carries any simulator's data.

mod haze;
mod nearby;

use glam::{DVec3, Vec2};
use haze::Haze;
use nearby::Nearby;
use rayon::prelude::*;
use rescuesim_geometry::{AreaId, Map, Sight};
use rescuesim_proto::{Perception, Sighting, Smell, Visibility};
use rescuesim_world::packed::{number, pack, push_number, size_of_value};
use rescuesim_world::standard::*;
use rescuesim_world::{ColumnData, Id, Layer, World};

/// Fewer than this are not worth handing to another thread.
const AGENTS_PER_TASK: usize = 32;

pub(crate) struct Senses {
    sight: Sight,
    /// Of the areas that are not at street level, in order of id.
    levels: Vec<(AreaId, i32)>,
    range_m: f64,
}

/// The standard columns that say where bodies are.
struct Bodies<'a> {
    status: &'a [u8],
    position: &'a [Vec2],
    feet_z: &'a [f32],
    area: &'a [u32],
}

impl Bodies<'_> {
    fn head(&self, row: usize) -> DVec3 {
        self.position[row].as_dvec2().extend(f64::from(self.feet_z[row]) + HEAD_HEIGHT_M)
    }
}

impl Senses {
    pub fn new(map: &Map, range_m: f64) -> Self {
        let levels =
            map.areas.iter().filter(|area| area.level != 0).map(|area| (area.id, area.level));
        Self { sight: Sight::new(map), levels: levels.collect(), range_m }
    }

    /// Leaves the cycle, the time and the outcomes to the caller.
    pub fn perceive(&self, world: &World, agents: &[Id]) -> Perception {
        let bodies = Bodies {
            status: world.column(STATUS).unwrap_or_default(),
            position: world.column(POSITION).unwrap_or_default(),
            feet_z: world.column(Z).unwrap_or_default(),
            area: world.column(AREA).unwrap_or_default(),
        };
        let rows: Vec<Option<usize>> =
            agents.iter().map(|&agent| world.row_of(BODIES, agent)).collect();
        let is_aware = |&row: &usize| bodies.status[row] == PRESENT && hit_points(world)(row) > 0.0;
        let aware: Vec<Option<usize>> = rows.iter().map(|row| row.filter(is_aware)).collect();

        let present =
            (0..).zip(bodies.position).filter(|&(row, _)| bodies.status[row as usize] == PRESENT);
        let eyes = aware.iter().flatten().map(|&row| bodies.position[row]);
        let nearby = Nearby::new(eyes, self.range_m as f32, present.map(|(row, &at)| (row, at)));
        let look = |row: &Option<usize>| {
            row.map(|row| self.look(world, &bodies, &nearby, row)).unwrap_or_default()
        };
        let (seen_bodies, seen_buildings): (Vec<_>, Vec<_>) =
            aware.par_iter().with_min_len(AGENTS_PER_TASK).map(look).unzip();

        let own_rows: Vec<Vec<usize>> =
            rows.iter().map(|row| row.iter().copied().collect()).collect();
        let noses: Vec<Option<DVec3>> =
            aware.iter().map(|row| row.map(|row| bodies.head(row))).collect();
        let smelt = world.layers().filter(|layer| layer.spec.smell_threshold > 0.0);
        Perception {
            own: Some(sighting(world, BODIES, &own_rows, Visibility::Self_)),
            seen: vec![
                sighting(world, BODIES, &seen_bodies, Visibility::Sight),
                sighting(world, BUILDINGS, &seen_buildings, Visibility::Sight),
            ],
            smells: smelt.map(|layer| smell(layer, &noses)).collect(),
            ..Perception::default()
        }
    }

    /// The rows of the bodies and of the buildings that one agent sees.
    fn look(
        &self,
        world: &World,
        bodies: &Bodies,
        nearby: &Nearby,
        agent: usize,
    ) -> (Vec<usize>, Vec<usize>) {
        let (eye, level) = (bodies.head(agent), self.level_of(bodies.area[agent]));
        let (view, haze) =
            (self.sight.view(eye, level, self.range_m), Haze::around(world, eye, self.range_m));
        let is_seen = |&row: &usize| {
            let head = bodies.head(row);
            row != agent
                && view.shows(head)
                && self.level_of(bodies.area[row]) == level
                && haze.is_clear_to(head)
        };
        let mut others: Vec<usize> =
            nearby.around(bodies.position[agent]).map(|row| row as usize).filter(is_seen).collect();
        others.sort_unstable();

        let buildings =
            view.buildings(|point| haze.is_clear_to(point)).into_iter().map(|area| area.0);
        let with_own =
            buildings.chain([bodies.area[agent]]).filter_map(|id| world.row_of(BUILDINGS, Id(id)));
        let mut buildings: Vec<usize> = with_own.collect();
        buildings.sort_unstable();
        buildings.dedup();
        (others, buildings)
    }

    fn level_of(&self, area: u32) -> i32 {
        self.levels
            .binary_search_by_key(&AreaId(area), |&(id, _)| id)
            .map_or(0, |index| self.levels[index].1)
    }
}

fn sighting(
    world: &World,
    name: &str,
    rows_by_agent: &[Vec<usize>],
    sense: Visibility,
) -> Sighting {
    let counts: Vec<u32> = rows_by_agent.iter().map(|rows| rows.len() as u32).collect();
    let (rows, table_ids) = (rows_by_agent.concat(), world.ids(name));
    let ids: Vec<Id> = rows.iter().map(|&row| table_ids[row]).collect();
    let columns = world.table(name).into_iter().flat_map(|table| table.columns());
    let columns = columns
        .filter(|column| [sense, Visibility::Sight].contains(&column.spec.visibility()))
        .map(|column| {
            let rounding = if sense == Visibility::Sight { column.spec.rounding } else { 0.0 };
            (column.spec.name.clone(), values(column, &rows, rounding).into())
        });
    Sighting {
        table: name.into(),
        counts: pack(&counts),
        ids: pack(&ids),
        columns: columns.collect(),
    }
}

fn values(column: &ColumnData, rows: &[usize], rounding: f64) -> Vec<u8> {
    let (kind, mut bytes) = (column.spec.r#type(), Vec::new());
    for exact in rows.iter().map(|&row| column.row(row)) {
        if rounding == 0.0 {
            bytes.extend_from_slice(exact);
            continue;
        }
        for value in exact.chunks_exact(size_of_value(kind)) {
            push_number(kind, (number(kind, value) / rounding).round() * rounding, &mut bytes);
        }
    }
    bytes
}

fn smell(layer: &Layer, noses: &[Option<DVec3>]) -> Smell {
    let reading = |nose: DVec3| {
        let (level, cell_m) = (layer.sample(nose), layer.spec.cell_m);
        let slope = |axis: DVec3| {
            (layer.sample(nose + axis * cell_m / 2.0) - layer.sample(nose - axis * cell_m / 2.0))
                / cell_m as f32
        };
        (f64::from(level) >= layer.spec.smell_threshold)
            .then(|| [level, slope(DVec3::X), slope(DVec3::Y)])
    };
    let readings: Vec<[f32; 3]> =
        noses.iter().map(|nose| nose.and_then(reading).unwrap_or_default()).collect();
    Smell { layer: layer.spec.name.clone(), readings: pack(&readings) }
}
