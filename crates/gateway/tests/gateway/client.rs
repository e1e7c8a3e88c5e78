//! An agent's end of the league's protocol. The tests of the whole program use it too.

use prost::Message as _;
use rescuesim_gateway::protocol::urn::{component, message};
use rescuesim_gateway::protocol::{Component, Entity, IntList, Message, Value};
use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub stream: TcpStream,
    /// The agent that it last took, and the time of its last sense.
    pub id: i32,
    pub time: i32,
    pub config: BTreeMap<String, String>,
    /// Those of its last welcome or sense.
    pub entities: BTreeMap<i32, Entity>,
    /// Sender, time, channel and content.
    pub heard: Vec<(i32, i32, i32, Vec<u8>)>,
}

impl Client {
    pub fn open(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let (config, entities, heard) = Default::default();
        Self { stream, id: 0, time: 0, config, entities, heard }
    }

    pub fn join(address: SocketAddr, kind: i32) -> Self {
        let mut client = Self::open(address);
        client.ask_for(7, &[kind]).unwrap();
        client.acknowledge(7);
        client
    }

    /// The error is the reason of a refusal.
    pub fn ask_for(&mut self, request: i32, kinds: &[i32]) -> Result<i32, String> {
        let connect = Message::new(message::CONNECT)
            .with(component::REQUEST_ID, Component::Int(request))
            .with(component::REQUESTED_KINDS, Component::Ints(IntList { values: kinds.into() }));
        self.send(&connect);
        let answer = self.receive().unwrap();
        assert_eq!(answer.component(component::REQUEST_ID), Some(&Component::Int(request)));
        let parts = [component::AGENT_ID, component::ENTITIES, component::AGENT_CONFIG];
        match (answer.urn, answer.component(component::REASON), parts.map(|p| answer.component(p)))
        {
            (message::CONNECT_ERROR, Some(Component::Text(reason)), _) => Err(reason.clone()),
            (
                message::CONNECT_OK,
                None,
                [
                    Some(Component::Id(id)),
                    Some(Component::Entities(list)),
                    Some(Component::Config(config)),
                ],
            ) => {
                (self.id, self.config) = (*id, config.values.clone());
                self.learn(list.entities.iter().map(|bytes| Entity::decode(&bytes[..]).unwrap()));
                Ok(*id)
            }
            _ => panic!("{answer:?}"),
        }
    }

    pub fn acknowledge(&mut self, request: i32) {
        let acknowledge = Message::new(message::ACKNOWLEDGE)
            .with(component::REQUEST_ID, Component::Int(request))
            .with(component::AGENT_ID, Component::Id(self.id));
        self.send(&acknowledge);
    }

    /// Returns its time, or `None` at the shutdown.
    pub fn sense(&mut self) -> Option<i32> {
        let sense = self.receive().filter(|message| message.urn != message::SHUTDOWN)?;
        let parts = [component::AGENT_ID, component::TIME, component::UPDATES, component::HEARING];
        let (
            message::SENSE,
            [
                Some(Component::Id(id)),
                Some(Component::Int(time)),
                Some(Component::Changes(seen)),
                Some(Component::Messages(heard)),
            ],
        ) = (sense.urn, parts.map(|part| sense.component(part)))
        else {
            panic!("{sense:?}")
        };
        (self.id, self.time) = (*id, *time);
        let changes = seen.changes.iter().cloned();
        self.learn(changes.map(|c| Entity { urn: c.urn, id: c.id, properties: c.properties }));
        let speech = |said: &Message| {
            assert_eq!(said.urn, message::SPEAK);
            let [sender, time, channel] =
                [component::AGENT_ID, component::TIME, component::CHANNEL]
                    .map(|p| said.int(p).unwrap());
            (sender, time, channel, said.data(component::MESSAGE).unwrap().to_vec())
        };
        self.heard = heard.messages.iter().map(speech).collect();
        Some(self.time)
    }

    fn learn(&mut self, entities: impl Iterator<Item = Entity>) {
        self.entities.clear();
        for entity in entities {
            assert!(entity.properties.iter().all(|p| p.defined == p.value.is_some()));
            assert_eq!(self.entities.insert(entity.id, entity), None);
        }
    }

    pub fn ids_of(&self, kind: i32) -> Vec<i32> {
        self.entities.values().filter(|entity| entity.urn == kind).map(|entity| entity.id).collect()
    }

    /// `None` if it is undefined. It must have been sent.
    #[track_caller]
    pub fn value(&self, id: i32, property: i32) -> Option<Value> {
        let properties = &self.entities[&id].properties;
        properties.iter().find(|known| known.urn == property).unwrap().value.clone()
    }

    #[track_caller]
    pub fn int(&self, id: i32, property: i32) -> i32 {
        let Some(Value::Int(int)) = self.value(id, property) else { panic!("it is no number") };
        int
    }

    pub fn order(&mut self, urn: i32, parts: impl IntoIterator<Item = (i32, Component)>) {
        let order = Message::new(urn)
            .with(component::AGENT_ID, Component::Id(self.id))
            .with(component::TIME, Component::Int(self.time));
        self.send(&parts.into_iter().fold(order, |order, (urn, part)| order.with(urn, part)));
    }

    /// Returns once the gateway has seen it go.
    pub fn leave(mut self) {
        self.stream.shutdown(std::net::Shutdown::Write).unwrap();
        while self.receive().is_some() {}
    }

    pub fn rest(&mut self) {
        self.order(message::REST, []);
    }

    pub fn order_at(&mut self, urn: i32, target: i32) {
        self.order(urn, [(component::TARGET, Component::Id(target))]);
    }

    pub fn walk(&mut self, path: &[i32], to: [i32; 2]) {
        let path = (component::PATH, Component::Ids(IntList { values: path.into() }));
        self.order(message::MOVE, destination(to).into_iter().chain([path]));
    }

    pub fn clear_area(&mut self, to: [i32; 2]) {
        self.order(message::CLEAR_AREA, destination(to));
    }

    pub fn speak(&mut self, channel: i32, words: &[u8]) {
        let words = (component::MESSAGE, Component::Data(words.to_vec().into()));
        self.order(message::SPEAK, [(component::CHANNEL, Component::Int(channel)), words]);
    }

    pub fn subscribe(&mut self, channels: &[i32]) {
        let channels = Component::Ints(IntList { values: channels.into() });
        self.order(message::SUBSCRIBE, [(component::CHANNELS, channels)]);
    }

    /// In two writes, as the league's clients do.
    pub fn send(&mut self, message: &Message) {
        let body = message.encode_to_vec();
        self.stream.write_all(&(body.len() as u32).to_be_bytes()).unwrap();
        self.stream.write_all(&body).unwrap();
    }

    /// `None` once the gateway has hung up.
    pub fn receive(&mut self) -> Option<Message> {
        let mut length = [0; 4];
        if let Err(error) = self.stream.read_exact(&mut length) {
            use std::io::ErrorKind::{ConnectionReset, UnexpectedEof};
            assert!(matches!(error.kind(), UnexpectedEof | ConnectionReset), "{error}");
            return None;
        }
        let mut body = vec![0; u32::from_be_bytes(length) as usize];
        self.stream.read_exact(&mut body).unwrap();
        Some(Message::decode(&body[..]).unwrap())
    }
}

fn destination([x, y]: [i32; 2]) -> [(i32, Component); 2] {
    [(component::DESTINATION_X, Component::Int(x)), (component::DESTINATION_Y, Component::Int(y))]
}
