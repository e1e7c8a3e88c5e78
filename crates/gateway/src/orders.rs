//! The league's commands, as ours.

use crate::atlas::Atlas;
use crate::protocol::Message;
use crate::protocol::urn::{component, message};
use rescuesim_agents::{Perception, command};
use rescuesim_geometry::{Area, AreaId};
use rescuesim_proto::Command;
use rescuesim_world::Id;
use rescuesim_world::standard::{KIND, MAX_MESSAGE_BYTES, MAX_PATH_AREAS};

/// As a destination: the centroid of the path's last area.
const NOWHERE: [i32; 2] = [-1, -1];

/// `None` if it is void: broken, or not this kind of agent's to give in this run.
pub fn action(atlas: &Atlas, now: &Perception, order: &Message) -> Option<Command> {
    let target = || order.int(component::TARGET);
    let command = match order.urn {
        message::REST => command::stop(),
        message::MOVE => walk(atlas, now.area(), order)?,
        message::LOAD => command::load(atlas.ids.body(target()?)?),
        message::UNLOAD => command::unload(),
        message::RESCUE => command::rescue(atlas.ids.body(target()?)?),
        message::CLEAR => command::clear(atlas.ids.obstacle(target()?)?),
        message::CLEAR_AREA => command::clear_way(atlas.point(destination(order)?)),
        message::EXTINGUISH => {
            let water_kg = u32::try_from(order.int(component::WATER)?).ok()?;
            command::extinguish(Id(target()?.try_into().ok()?), Some(water_kg.into()))
        }
        _ => return None,
    };
    // What the kernel refuses would leave the last cycle's move going on.
    let spec = atlas.common.schema.commands.iter().find(|spec| spec.name == command.name)?;
    (spec.kinds.is_empty() || spec.kinds.contains(&now.own.value(KIND).into())).then_some(command)
}

/// One step to an area that is not a neighbour voids the whole move.
fn walk(atlas: &Atlas, start: AreaId, order: &Message) -> Option<Command> {
    let (path, destination) = (order.ints(component::PATH)?, destination(order)?);
    if path.is_empty() && destination != NOWHERE {
        return None;
    }
    let map = &atlas.common.map;
    let mut areas: Vec<&Area> = vec![map.area(start)?];
    for &step in path {
        let (here, next) = (areas.last()?, AreaId(step.try_into().ok()?));
        if next != here.id {
            areas.push(map.area(next).filter(|_| here.neighbours.contains(&Some(next)))?);
        }
    }
    let is_whole = areas.len() <= MAX_PATH_AREAS;
    areas.truncate(MAX_PATH_AREAS);
    let centroid = atlas.to_mm(areas.last()?.shape.centroid());
    let end = atlas.point(if is_whole && destination != NOWHERE { destination } else { centroid });
    Some(command::move_through(&Vec::from_iter(areas.iter().map(|area| area.id)), end))
}

fn destination(order: &Message) -> Option<[i32; 2]> {
    Some([order.int(component::DESTINATION_X)?, order.int(component::DESTINATION_Y)?])
}

/// A message on a channel.
pub struct Speech {
    pub channel: u32,
    pub command: Command,
    /// How many messages one sender has on this channel in a cycle.
    pub quota: usize,
}

/// `None` if it is empty or too long, or if there is no such channel.
pub fn speech(atlas: &Atlas, order: &Message) -> Option<Speech> {
    let (channel, data) = (order.int(component::CHANNEL)?, order.data(component::MESSAGE)?);
    let limits = atlas.common.briefing.channels.get(usize::try_from(channel).ok()?)?;
    let (most_bytes, quota) = if limits.voice {
        (limits.message_bytes, limits.messages as usize)
    } else {
        (limits.bandwidth, usize::MAX)
    };
    let fits = (1..=most_bytes.min(MAX_MESSAGE_BYTES) as usize).contains(&data.len());
    let channel = channel as u32;
    fits.then(|| Speech { channel, command: command::speak(channel, &data[..]), quota })
}

/// `None` if the list is longer than this agent's limit. Channels that are no radio are skipped.
pub fn subscription(atlas: &Atlas, is_centre: bool, order: &Message) -> Option<Command> {
    let briefing = &atlas.common.briefing;
    let limit = if is_centre { briefing.centre_subscriptions } else { briefing.subscriptions };
    let wanted = order.ints(component::CHANNELS).filter(|list| list.len() <= limit as usize)?;
    let radios = (0..).zip(&briefing.channels).filter(|(_, channel)| !channel.voice);
    let chosen = radios.map(|(number, _)| number).filter(|&n: &u32| wanted.contains(&(n as i32)));
    Some(command::subscribe(&Vec::from_iter(chosen)))
}
