//! The table `falling`.

use crate::ground::Ground;
use crate::timetable::{Cycle, Timetable};
use glam::DVec2;
use rescuesim_sim_sdk::anyhow::{Context, bail};
use rescuesim_sim_sdk::geometry::Map;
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

pub struct Falls(Timetable<Fall>);

impl Falls {
    pub fn new(objects: &[FallingObject], ground: &Ground) -> Result<Self> {
        let falls = objects.iter().map(|object| fall(object, ground).map(|it| (it.from_s, it)));
        falls.collect::<Result<_>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes out those that have landed, and adds those that come loose.
    pub fn publish(&self, cycle: Cycle, map: &Map, world: &World, out: &mut Output) {
        let has_landed = |fall: &Fall| {
            let floor_z = map.area(fall.area).map_or(0.0, |area| area.floor_at(fall.position));
            fall.reaches_s(floor_z) + SLACK_S < cycle.start_s
        };
        let old = world.ids(FALLING).iter().zip(Fall::all_in(world));
        let landed: Vec<_> = old.filter(|(_, fall)| has_landed(fall)).map(|(&id, _)| id).collect();
        let new = || self.0.due(cycle).map(|(number, fall)| (Id(number), fall));
        out.change_rows(FALLING, &landed, &Vec::from_iter(new().map(|(id, _)| id)));
        out.write_rows(FALL_POSITION, new().map(|(id, fall)| (id, fall.position.as_vec2())));
        out.write_rows(FALL_SIZE, new().map(|(id, fall)| (id, fall.size.as_vec2())));
        out.write_rows(FALL_Z, new().map(|(id, fall)| (id, fall.z as f32)));
        out.write_rows(FALL_HEIGHT, new().map(|(id, fall)| (id, fall.height as f32)));
        out.write_rows(FALL_FROM_S, new().map(|(id, fall)| (id, fall.from_s as f32)));
        out.write_rows(FALL_AREA, new().map(|(id, fall)| (id, fall.area.0)));
        out.write_rows(FALL_HARM, new().map(|(id, fall)| (id, fall.harm)));
    }

    /// At once while any is in the air.
    pub fn next_s(&self, from_s: f64, world: &World) -> f64 {
        if world.ids(FALLING).is_empty() { self.0.next_s(from_s) } else { 0.0 }
    }
}

fn fall(object: &FallingObject, ground: &Ground) -> Result<Fall> {
    let (Some(at), &[x, y, height]) = (object.at, &object.size[..]) else {
        bail!("a falling object lacks `at`, or the three numbers of its `size`");
    };
    let point = at.local(ground.map.origin);
    let floor =
        ground.floor_under(point).with_context(|| format!("no floor is under {:?}", at.0))?;
    let (position, z) = (point.truncate(), point.z);
    let energy_j = DENSITY * x * y * height * GRAVITY * (z - floor.floor_at(position));
    let by_energy = (energy_j / LETHAL_J).min(1.0) as f32 * FULL_HIT_POINTS;
    let harm = object.harm.map_or(by_energy, |harm| harm as f32);
    let (size, from_s) = (DVec2::new(x, y), object.start.0);
    Ok(Fall { position, size, z, height, from_s, area: floor.id, harm })
}
