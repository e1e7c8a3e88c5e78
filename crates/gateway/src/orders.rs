//! The league's commands, as ours.

use crate::atlas::Atlas;
use crate::protocol::Message;
use crate::protocol::urn::{component, message};
use crate::report::{MALFORMED, Void};
use rescuesim_agents::{Perception, command};
use rescuesim_geometry::{Area, AreaId, Map};
use rescuesim_proto::Command;
use rescuesim_world::Id;
use rescuesim_world::standard::{KIND, MAX_MESSAGE_BYTES, MAX_PATH_AREAS};

/// As a destination: the centroid of the path's last area.
const NOWHERE: [i32; 2] = [-1, -1];

pub fn action(atlas: &Atlas, now: &Perception, order: &Message) -> Result<Command, Void> {
    let target = || order.int(component::TARGET).ok_or(MALFORMED);
    let body = || atlas.ids.body(target()?).ok_or("a load or rescue of what is no human");
    let obstacle = || atlas.ids.obstacle(target()?).ok_or("a clear of what is no blockade");
    let command = match order.urn {
        message::REST => command::stop(),
        message::MOVE => walk(atlas, now.area(), order)?,
        message::LOAD => command::load(body()?),
        message::UNLOAD => command::unload(),
        message::RESCUE => command::rescue(body()?),
        message::CLEAR => command::clear(obstacle()?),
        message::CLEAR_AREA => command::clear_way(atlas.point(destination(order)?)),
        message::EXTINGUISH => {
            let [building, water_kg] =
                [component::TARGET, component::WATER].map(|part| natural(order, part));
            command::extinguish(Id(building?), Some(water_kg?.into()))
        }
        _ => return Err(MALFORMED),
    };
    // What the kernel refuses would leave the last cycle's move going on.
    let spec = atlas.common.schema.commands.iter().find(|spec| spec.name == command.name);
    let kinds = &spec.ok_or("an action that no simulator of this run takes")?.kinds;
    let is_allowed = kinds.is_empty() || kinds.contains(&now.own.value(KIND).into());
    is_allowed.then_some(command).ok_or("an action of another kind of agent")
}

/// One step to an area that is not a neighbour voids the whole move.
fn walk(atlas: &Atlas, start: AreaId, order: &Message) -> Result<Command, Void> {
    let (path, destination) = (order.ints(component::PATH).ok_or(MALFORMED)?, destination(order)?);
    if path.is_empty() && destination != NOWHERE {
        return Err("a move with a destination and no path");
    }
    let mut areas = chain(&atlas.common.map, start, path)
        .ok_or("a move with a step to what is no neighbour")?;
    let is_whole = areas.len() <= MAX_PATH_AREAS;
    areas.truncate(MAX_PATH_AREAS);
    let centroid = atlas.to_mm(areas[areas.len() - 1].shape.centroid());
    let end = atlas.point(if is_whole && destination != NOWHERE { destination } else { centroid });
    Ok(command::move_through(&Vec::from_iter(areas.iter().map(|area| area.id)), end))
}

/// The start and then the path, without repeats in a row.
fn chain<'a>(map: &'a Map, start: AreaId, path: &[i32]) -> Option<Vec<&'a Area>> {
    let mut areas = vec![map.area(start)?];
    for &step in path {
        let (here, next) = (areas.last()?, AreaId(step.try_into().ok()?));
        if next != here.id {
            areas.push(map.area(next).filter(|_| here.neighbours.contains(&Some(next)))?);
        }
    }
    Some(areas)
}

fn destination(order: &Message) -> Result<[i32; 2], Void> {
    let point = order.int(component::DESTINATION_X).zip(order.int(component::DESTINATION_Y));
    point.map(Into::into).ok_or(MALFORMED)
}

fn natural(order: &Message, part: i32) -> Result<u32, Void> {
    order.int(part).and_then(|number| number.try_into().ok()).ok_or(MALFORMED)
}

/// A message on a channel.
pub struct Speech {
    pub channel: u32,
    pub command: Command,
    /// How many messages one sender has on this channel in a cycle.
    pub quota: usize,
}

pub fn speech(atlas: &Atlas, order: &Message) -> Result<Speech, Void> {
    let channel = natural(order, component::CHANNEL)?;
    let data = order.data(component::MESSAGE).ok_or(MALFORMED)?;
    let limits = atlas.common.briefing.channels.get(channel as usize);
    let limits = limits.ok_or("a message on a channel that does not exist")?;
    let (most_bytes, quota) = if limits.voice {
        (limits.message_bytes, limits.messages as usize)
    } else {
        (limits.bandwidth, usize::MAX)
    };
    let fits = (1..=most_bytes.min(MAX_MESSAGE_BYTES) as usize).contains(&data.len());
    fits.then(|| Speech { channel, command: command::speak(channel, &data[..]), quota })
        .ok_or("a message that is empty or too long for its channel")
}

/// Channels that are no radio are skipped.
pub fn subscription(atlas: &Atlas, is_centre: bool, order: &Message) -> Result<Command, Void> {
    let briefing = &atlas.common.briefing;
    let limit = if is_centre { briefing.centre_subscriptions } else { briefing.subscriptions };
    let wanted = order.ints(component::CHANNELS).ok_or(MALFORMED)?;
    if wanted.len() > limit as usize {
        return Err("a subscription to too many channels");
    }
    let radios = (0..).zip(&briefing.channels).filter(|(_, channel)| !channel.voice);
    let chosen = radios.map(|(number, _)| number).filter(|&n: &u32| wanted.contains(&(n as i32)));
    Ok(command::subscribe(&Vec::from_iter(chosen)))
}
