//! Turns the rows of `bodies` into walkers.

use crate::ground::Ground;
use crate::walker::{Task, Walker};
use glam::DVec2;
use rand::RngExt;
use rescuesim_sim_sdk::anyhow::{Context, ensure};
use rescuesim_sim_sdk::geometry::{AreaId, Bounds, CellId};
use rescuesim_sim_sdk::settings::{Group, Settings};
use rescuesim_sim_sdk::world::standard::{AREA, BODIES, CIVILIAN, GOAL, GROUP, KIND, POSITION};
use rescuesim_sim_sdk::world::{World, random};
use rescuesim_sim_sdk::{Result, required};
use std::f64::consts::TAU;

/// Free speeds lie within this many standard deviations of the mean.
const WIDEST_DRAW: f64 = 2.5;
/// A position may have been rounded out of its area by this much.
const ROUNDING_M: f64 = 0.02;
/// Agents take corners a little wider than the least, to leave room for a long step.
const AGENT_BERTH_SHARE: f32 = 0.05;

/// The highest speed that anybody can have, m/s.
pub fn top_speed(settings: &Settings) -> f64 {
    let drawn = settings.crowd.speed * (1.0 + WIDEST_DRAW * settings.crowd.speed_spread);
    let given = settings.groups.iter().filter_map(|group| group.speed);
    given.fold(drawn.max(settings.crowd.agent_speed), f64::max)
}

/// One for each row, at rest, as if it appeared at time 0.
pub fn walkers(world: &World, settings: &Settings, ground: &Ground) -> Result<Vec<Walker>> {
    let (kinds, goals) = (required(world, KIND)?, required(world, GOAL)?);
    let (positions, areas) = (required(world, POSITION)?, required(world, AREA)?);
    let (no_group, groups) = (Group::default(), required(world, GROUP)?);
    let stream = |number| random::stream(settings.seed, "crowd.traits", number as u64);
    let mut streams: Vec<_> = (0..=settings.groups.len()).map(stream).collect();

    let mut walkers = Vec::with_capacity(kinds.len());
    for (row, id) in world.ids(BODIES).iter().enumerate() {
        let (number, exit) = (groups[row] as usize, goals[row]);
        ensure!(
            number <= settings.groups.len(),
            "body {id} is in group {number}, which is not there"
        );
        ensure!(
            exit as usize <= ground.exit_count(),
            "body {id} wants exit {exit}, which is not there"
        );
        let group = number.checked_sub(1).map_or(&no_group, |index| &settings.groups[index]);
        let (cell, position) = stand(ground, positions[row].as_dvec2(), AreaId(areas[row]))
            .with_context(|| format!("body {id} at {} is outside its area", positions[row]))?;
        let (speed, berth_share, task) = if kinds[row] == CIVILIAN {
            let (crowd, stream) = (&settings.crowd, &mut streams[number]);
            let drawn = crowd.speed * (1.0 + crowd.speed_spread * bell(stream));
            let task =
                if group.route.is_empty() { Task::Leave } else { Task::Join(number as u32 - 1) };
            (group.speed.unwrap_or(drawn), stream.random(), task)
        } else {
            (settings.crowd.agent_speed, AGENT_BERTH_SHARE, Task::Stand)
        };
        let walker =
            Walker::new(row as u32, (cell, position), ground.floor(cell).level, speed as f32);
        walkers.push(Walker {
            berth_share,
            task,
            exit,
            sets_off_s: group.delay.0 as f32,
            ..walker
        });
    }
    Ok(walkers)
}

/// The point and its cell, or else the nearest point just inside the area.
fn stand(ground: &Ground, point: DVec2, area: AreaId) -> Option<(CellId, DVec2)> {
    let mesh = &ground.mesh;
    mesh.locate_in(point, area).map(|cell| (cell, point)).or_else(|| {
        let near = mesh.cells_near(Bounds { min: point - ROUNDING_M, max: point + ROUNDING_M });
        let sides = near.filter(|&cell| mesh.area_of(cell) == area).flat_map(|c| mesh.sides_of(c));
        let spots = sides.map(|side| (side.cell, side.segment.nearest_to(point)));
        let near = spots.filter(|(_, spot)| spot.distance(point) <= ROUNDING_M);
        let (cell, spot) = near.min_by_key(|&(cell, _)| cell)?;
        Some((cell, spot.move_towards(mesh.middle(cell), ROUNDING_M)))
    })
}

/// A standard normal draw (Box and Muller 1958), without its far tails.
fn bell(stream: &mut random::Stream) -> f64 {
    loop {
        let (size, angle): (f64, f64) = (stream.random(), stream.random());
        let draw = (-2.0 * libm::log(1.0 - size)).sqrt() * libm::cos(TAU * angle);
        if draw.abs() <= WIDEST_DRAW {
            return draw;
        }
    }
}
