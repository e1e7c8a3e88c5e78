//! The answers to those who connect.

use crate::atlas::Atlas;
use crate::protocol::urn::{component, message};
use crate::protocol::{Component, Config, Entity, EntityList, Message};
use crate::{config, sense};
use bytes::Bytes;
use prost::Message as _;
use rescuesim_agents::Row;
use rescuesim_world::Id;
use std::time::Duration;

/// Python's agents end quietly only on these words.
const NO_MORE_AGENTS: &str = "No more agents";
const ONLY_AGENTS: &str = "rescuesim serves the league's agents, not its simulators or viewers";

pub struct Welcome {
    areas: Vec<Bytes>,
    /// As they stood at the start: where they are later, an agent has to see for itself.
    teammates: Vec<(Id, Bytes)>,
    config: Config,
}

impl Welcome {
    pub fn new(atlas: &Atlas, think_time: Duration) -> Self {
        let teammate = |agent: Row| Some((agent.id(), encode(sense::teammate(atlas, agent)?)));
        Self {
            areas: atlas.areas().map(encode).collect(),
            teammates: atlas.common.teammates().filter_map(teammate).collect(),
            config: config::config(atlas, think_time),
        }
    }

    pub fn acceptance(&self, atlas: &Atlas, request: i32, own: Row) -> Message {
        let others = self.teammates.iter().filter(|(id, _)| *id != own.id());
        let known = self.areas.iter().chain(others.map(|(_, entity)| entity)).cloned();
        let entities = known.chain(sense::own_entity(atlas, own).map(encode)).collect();
        reply(message::CONNECT_OK, request)
            .with(component::AGENT_ID, Component::Id(atlas.ids.of_body(own.id())))
            .with(component::ENTITIES, Component::Entities(EntityList { entities }))
            .with(component::AGENT_CONFIG, Component::Config(self.config.clone()))
    }
}

/// `asked` is the kind of message that asked to connect.
pub fn refusal(asked: i32, request: i32) -> Message {
    let (urn, reason) = match asked {
        message::SIMULATOR_CONNECT => (message::SIMULATOR_CONNECT_ERROR, ONLY_AGENTS),
        message::VIEWER_CONNECT => (message::VIEWER_CONNECT_ERROR, ONLY_AGENTS),
        _ => (message::CONNECT_ERROR, NO_MORE_AGENTS),
    };
    reply(urn, request).with(component::REASON, Component::Text(reason.into()))
}

fn reply(urn: i32, request: i32) -> Message {
    Message::new(urn).with(component::REQUEST_ID, Component::Int(request))
}

fn encode(entity: Entity) -> Bytes {
    entity.encode_to_vec().into()
}
