//! Turns the rows of `bodies` into walkers.

use crate::ground::Ground;
use crate::walker::{Task, Walker};
use rand::RngExt;
use rescuesim_sim_sdk::anyhow::{Context, ensure};
use rescuesim_sim_sdk::geometry::AreaId;
use rescuesim_sim_sdk::settings::{Group, Settings};
use rescuesim_sim_sdk::world::standard::{AREA, BODIES, CIVILIAN, GOAL, GROUP, KIND, POSITION};
use rescuesim_sim_sdk::world::{World, random};
use rescuesim_sim_sdk::{Result, required};

/// Free speeds lie within this many standard deviations of the mean.
const WIDEST_DRAW: f64 = 2.5;
/// A position may have been rounded out of its area by this much.
const ROUNDING_M: f64 = 0.02;
/// Agents take corners a little wider than the least, to leave room for a long step.
const AGENT_BERTH_SHARE: f32 = 0.05;

/// The highest speed that anybody can have, m/s.
pub fn top_speed(settings: &Settings) -> f64 {
    let (crowd, top) = (&settings.crowd, |mean, spread| mean * (1.0 + WIDEST_DRAW * spread));
    let agents = top(crowd.agent_speed, crowd.agent_speed_spread);
    let given = settings.groups.iter().filter_map(|group| group.speed);
    given.fold(f64::max(top(crowd.speed, crowd.speed_spread), agents), f64::max)
}

/// One for each row, at rest, as if it appeared at time 0.
pub fn walkers(world: &World, settings: &Settings, ground: &Ground) -> Result<Vec<Walker>> {
    let (kinds, goals) = (required(world, KIND)?, required(world, GOAL)?);
    let (positions, areas) = (required(world, POSITION)?, required(world, AREA)?);
    let (crowd, groups) = (&settings.crowd, required(world, GROUP)?);
    let no_group = Group { delay: crowd.delay, ..Group::default() };
    let mut agents_stream = random::stream(settings.seed, "crowd.agent_traits", 0);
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
        let (cell, position) = (ground.clear_mesh)
            .nearest_in(positions[row].as_dvec2(), AreaId(areas[row]), ROUNDING_M)
            .with_context(|| format!("body {id} at {} is outside its area", positions[row]))?;
        let (speed, berth_share, task, delay) = if kinds[row] == CIVILIAN {
            let stream = &mut streams[number];
            let drawn = crowd.speed * (1.0 + crowd.speed_spread * bell(stream));
            let task =
                if group.route.is_empty() { Task::Leave } else { Task::Join(number as u32 - 1) };
            (group.speed.unwrap_or(drawn), stream.random(), task, group.delay.0)
        } else {
            let spread = crowd.agent_speed_spread * bell(&mut agents_stream);
            (crowd.agent_speed * (1.0 + spread), AGENT_BERTH_SHARE, Task::Stand, 0.0)
        };
        let walker =
            Walker::new(row as u32, (cell, position), ground.floor(cell).level, speed as f32);
        walkers.push(Walker { berth_share, task, exit, sets_off_s: delay as f32, ..walker });
    }
    Ok(walkers)
}

/// A standard normal draw, without its far tails.
fn bell(stream: &mut random::Stream) -> f64 {
    let mut draws = std::iter::repeat_with(|| random::normal(stream));
    draws.find(|draw| draw.abs() <= WIDEST_DRAW).expect("the draws do not end")
}
