//! Turns the rows of `bodies` into walkers.

use crate::ground::Ground;
use crate::model::Model;
use crate::walker::{Build, Role, Task, Walker};
use rand::RngExt;
use rescuesim_sim_sdk::anyhow::{Context, ensure};
use rescuesim_sim_sdk::geometry::AreaId;
use rescuesim_sim_sdk::settings::{Group, Kind, Moves, Phase, Settings};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::random::{self, Stream};
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{Result, required};
use std::collections::BTreeSet;

/// Speeds and sizes lie within this many standard deviations of the mean.
const WIDEST_DRAW: f64 = 2.5;
/// A position may have been rounded out of its area by this much.
const ROUNDING_M: f64 = 0.02;
/// Agents and vehicles take corners a little wider than the least, to leave room for a long step.
const CLOSE_BERTH_SHARE: f32 = 0.05;

/// The highest speed that anybody can walk at, m/s.
pub fn top_speed(settings: &Settings) -> f64 {
    let (crowd, top) = (&settings.crowd, |mean, spread| mean * (1.0 + WIDEST_DRAW * spread));
    let of_group = |group: &Group| {
        let kind = settings.kind_of(group);
        let speed = group.speed_up_to.or(group.speed).unwrap_or(top(kind.speed, kind.speed_spread));
        if kind.moves == Moves::Walks { speed } else { 0.0 }
    };
    let groups = settings.groups.iter().map(of_group).chain([of_group(&Group::default())]);
    groups.fold(top(crowd.agent_speed, crowd.agent_speed_spread), f64::max)
}

/// By the column `kind`.
pub fn is_agent(kind: u8) -> bool {
    kind != CIVILIAN && !THINGS.contains(&kind)
}

/// A group, with a random stream for each thing that varies in it.
struct Family<'a> {
    group: &'a Group,
    kind: Kind,
    is_alert: bool,
    gaits: Stream,
    sizes: Stream,
    delays: Stream,
}

/// One for each row, at rest, as if it appeared at time 0.
pub fn walkers(
    world: &World,
    settings: &Settings,
    model: &Model,
    ground: &Ground,
) -> Result<Vec<Walker>> {
    let (kinds, goals) = (required(world, KIND)?, required(world, GOAL)?);
    let (positions, areas) = (required(world, POSITION)?, required(world, AREA)?);
    let (crowd, groups, heights) = (&settings.crowd, required(world, GROUP)?, required(world, Z)?);
    let no_group = Group { delay: crowd.delay, ..Group::default() };
    let mut families = families(settings, &no_group, model);
    let mut agents_stream = random::stream(settings.seed, "crowd.agent_traits", 0);

    let mut walkers = Vec::with_capacity(kinds.len());
    for (row, id) in world.ids(BODIES).iter().enumerate() {
        let (number, exit) = (groups[row], goals[row]);
        let family = (families.get_mut(number as usize))
            .with_context(|| format!("body {id} is in group {number}, which is not there"))?;
        ensure!(
            exit as usize <= ground.exit_count(),
            "body {id} wants exit {exit}, which is not there"
        );
        let spot = (ground.clear_mesh)
            .nearest_in(positions[row].as_dvec2(), AreaId(areas[row]), ROUNDING_M)
            .with_context(|| format!("body {id} at {} is outside its area", positions[row]))?;
        let agent = Walker::new(row as u32, spot, Build { role: Role::Agent, ..Build::ADULT }, 0.0);
        let mut walker = if !is_agent(kinds[row]) {
            let response = model.breeds[number as usize].response;
            family.draw(Walker { group: number as u16, exit, response, z_m: heights[row], ..agent })
        } else {
            let spread = crowd.agent_speed_spread * bell(&mut agents_stream);
            let speed = (crowd.agent_speed * (1.0 + spread)) as f32;
            Walker { speed, berth_share: CLOSE_BERTH_SHARE, ..agent }
        };
        ground.place(&mut walker, spot);
        walkers.push(walker);
    }
    Ok(walkers)
}

fn families<'a>(settings: &'a Settings, no_group: &'a Group, model: &Model) -> Vec<Family<'a>> {
    let opponents = BTreeSet::from_iter(settings.groups.iter().map(|group| &group.opponent));
    let family = |(group, number): (&'a Group, usize)| {
        let stream = |purpose| random::stream(settings.seed, purpose, number as u64);
        let is_opponent = group.name.is_some() && opponents.contains(&group.name);
        Family {
            group,
            kind: model.breeds[number].kind,
            is_alert: group.strategy.is_some() || is_opponent,
            gaits: stream("crowd.traits"),
            sizes: stream("crowd.sizes"),
            delays: stream("crowd.delays"),
        }
    };
    [no_group].into_iter().chain(&settings.groups).zip(0..).map(family).collect()
}

impl Family<'_> {
    /// Gives the next of its bodies a build, a speed, a delay and a task.
    fn draw(&mut self, walker: Walker) -> Walker {
        let Self { group, kind, is_alert, .. } = *self;
        let drives = kind.moves == Moves::Drives;
        let between = |least: f64, most: Option<f64>, stream: &mut Stream| {
            most.map_or(least, |most| least + (most - least) * stream.random::<f64>())
        };
        let drawn = kind.speed * (1.0 + kind.speed_spread * bell(&mut self.gaits));
        let speed = between(group.speed.unwrap_or(drawn), group.speed_up_to, &mut self.gaits);
        let delay_s =
            between(group.delay.0, group.delay_up_to.map(|time| time.0), &mut self.delays);
        let radius_m = if drives { kind.size[0] / 2.0 } else { kind.radius_m() };
        let build = Build {
            radius_m: (radius_m * (1.0 + kind.variation * bell(&mut self.sizes))) as f32,
            role: if kind.person { Role::Civilian } else { Role::Thing },
            moves: kind.moves,
            is_solid: kind.phase == Phase::Solid,
            is_alert,
        };
        let task = match kind.moves == Moves::Never || group.stays() {
            true => Task::Stand,
            false if group.route.is_empty() => Task::Leave,
            false => Task::Join(u32::from(walker.group) - 1),
        };
        Walker {
            build,
            clearance_m: build.radius_m,
            speed: if kind.moves == Moves::Never { 0.0 } else { speed as f32 },
            berth_share: if drives { CLOSE_BERTH_SHARE } else { self.gaits.random() },
            task,
            sets_off_s: delay_s as f32,
            ..walker
        }
    }
}

/// A standard normal draw, without its far tails.
fn bell(stream: &mut Stream) -> f64 {
    let mut draws = std::iter::repeat_with(|| random::normal(stream));
    draws.find(|draw| draw.abs() <= WIDEST_DRAW).expect("the draws do not end")
}
