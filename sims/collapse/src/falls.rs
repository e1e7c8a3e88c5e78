//! The table `falling`.

use crate::ground::Ground;
use crate::shedding::Shedding;
use crate::timetable::{Cycle, Timetable};
use glam::DVec3;
use rescuesim_sim_sdk::anyhow::{Context, bail};
use rescuesim_sim_sdk::geometry::{Area, Map};
use rescuesim_sim_sdk::settings::FallingObject;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Result};

/// Of a ceiling's panel with its frame, or a cupboard, kg/m3. Our own guess.
const DENSITY: f64 = 300.0;
/// The energy of a blow that takes all hit points, J. Our own guess.
const LETHAL_J: f64 = 5000.0;
/// One that lands this near to the end of a cycle stays for the next, however a reader rounds.
const SLACK_S: f64 = 0.001;

pub struct Falls {
    /// Those of the scenario's own.
    listed: Timetable<Fall>,
    pub shedding: Shedding,
}

impl Falls {
    pub fn new(objects: &[FallingObject], ground: &Ground, buildings: usize) -> Result<Self> {
        let falls = objects.iter().map(|object| fall(object, ground).map(|it| (it.from_s, it)));
        Ok(Self { listed: falls.collect::<Result<_>>()?, shedding: Shedding::new(buildings) })
    }

    pub fn lists_any(&self) -> bool {
        !self.listed.is_empty()
    }

    fn timetables(&self) -> impl Iterator<Item = &Timetable<Fall>> {
        [&self.listed].into_iter().chain(&self.shedding.pieces)
    }

    /// Takes out those that have landed, and adds those that come loose to the `count` so far.
    pub fn publish(
        &self,
        cycle: Cycle,
        count: &mut u32,
        map: &Map,
        world: &World,
        out: &mut Output,
    ) {
        let has_landed = |fall: &Fall| {
            let floor_z = map.area(fall.area).map_or(0.0, |area| area.floor_at(fall.position));
            fall.reaches_s(floor_z) + SLACK_S < cycle.start_s
        };
        let old = world.ids(FALLING).iter().zip(Fall::all_in(world));
        let landed: Vec<_> = old.filter(|(_, fall)| has_landed(fall)).map(|(&id, _)| id).collect();
        let mut due =
            Vec::from_iter(self.timetables().flat_map(|all| all.due(cycle)).map(|it| it.1));
        due.sort_by(|a, b| (a.from_s as f32).total_cmp(&(b.from_s as f32)));
        let first = std::mem::replace(count, *count + due.len() as u32) + 1;
        let new = || (first..).map(Id).zip(&due);
        out.change_rows(FALLING, &landed, &Vec::from_iter(new().map(|(id, _)| id)));
        out.write_rows(FALL_POSITION, new().map(|(id, fall)| (id, fall.position.as_vec2())));
        out.write_rows(FALL_SIZE, new().map(|(id, fall)| (id, fall.size.as_vec2())));
        out.write_rows(FALL_Z, new().map(|(id, fall)| (id, fall.z as f32)));
        out.write_rows(FALL_HEIGHT, new().map(|(id, fall)| (id, fall.height as f32)));
        out.write_rows(FALL_FROM_S, new().map(|(id, fall)| (id, fall.from_s as f32)));
        out.write_rows(FALL_AREA, new().map(|(id, fall)| (id, fall.area.0)));
        out.write_rows(FALL_HARM, new().map(|(id, fall)| (id, fall.harm)));
    }

    /// After this cycle: within the next one while any is in the air.
    pub fn next_s(&self, cycle: Cycle, world: &World) -> f64 {
        let next_s = self.timetables().map(|all| all.next_s(cycle.start_s));
        let next_s = next_s.fold(f64::INFINITY, f64::min);
        let is_clear = world.ids(FALLING).is_empty() && next_s >= cycle.end_s;
        if is_clear { next_s } else { cycle.end_s + (cycle.end_s - cycle.start_s) / 2.0 }
    }
}

fn fall(object: &FallingObject, ground: &Ground) -> Result<Fall> {
    let (Some(at), Ok(size)) = (object.at, <[f64; 3]>::try_from(&object.size[..])) else {
        bail!("a falling object lacks `at`, or the three numbers of its `size`");
    };
    let point = at.local(ground.map.origin);
    let floor =
        ground.floor_under(point).with_context(|| format!("no floor is under {:?}", at.0))?;
    let fall = onto(floor, point, size.into());
    let harm = object.harm.map_or(fall.harm, |harm| harm as f32);
    Ok(Fall { from_s: object.start.0, harm, ..fall })
}

/// A box that comes loose at this point at the start, and harms by its energy.
pub fn onto(floor: &Area, point: DVec3, size: DVec3) -> Fall {
    let (position, z, height) = (point.truncate(), point.z, size.z);
    let energy_j = DENSITY * size.x * size.y * height * GRAVITY * (z - floor.floor_at(position));
    let harm = (energy_j / LETHAL_J).clamp(0.0, 1.0) as f32 * FULL_HIT_POINTS;
    Fall { position, size: size.truncate(), z, height, from_s: 0.0, area: floor.id, harm }
}
