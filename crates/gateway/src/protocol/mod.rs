//! The league's messages, as far as agents send or receive them. Lengths are millimetres.

mod entity;
pub mod urn;

pub use entity::*;

use bytes::Bytes;
use prost::Message as _;
use std::collections::BTreeMap;

#[derive(Clone, PartialEq, prost::Message)]
pub struct Message {
    #[prost(int32, tag = "1")]
    pub urn: i32,
    #[prost(btree_map = "int32, message", tag = "2")]
    components: BTreeMap<i32, Holder>,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Holder {
    #[prost(oneof = "Component", tags = "1, 2, 3, 5, 6, 7, 9, 10, 11, 12")]
    component: Option<Component>,
}

#[derive(Clone, PartialEq, prost::Oneof)]
pub enum Component {
    #[prost(message, tag = "1")]
    Changes(ChangeSet),
    #[prost(message, tag = "2")]
    Messages(MessageList),
    #[prost(message, tag = "3")]
    Config(Config),
    #[prost(int32, tag = "5")]
    Id(i32),
    #[prost(message, tag = "6")]
    Ids(IntList),
    #[prost(message, tag = "7")]
    Entities(EntityList),
    #[prost(int32, tag = "9")]
    Int(i32),
    #[prost(message, tag = "10")]
    Ints(IntList),
    #[prost(bytes = "bytes", tag = "11")]
    Data(Bytes),
    #[prost(string, tag = "12")]
    Text(String),
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct MessageList {
    #[prost(message, repeated, tag = "1")]
    pub messages: Vec<Message>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Config {
    #[prost(btree_map = "string, string", tag = "1")]
    pub values: BTreeMap<String, String>,
}

impl Message {
    pub fn new(urn: i32) -> Self {
        Self { urn, components: BTreeMap::new() }
    }

    pub fn with(mut self, urn: i32, component: Component) -> Self {
        self.components.insert(urn, Holder { component: Some(component) });
        self
    }

    pub fn component(&self, urn: i32) -> Option<&Component> {
        self.components.get(&urn)?.component.as_ref()
    }

    /// A number or an id.
    pub fn int(&self, urn: i32) -> Option<i32> {
        let (Component::Int(int) | Component::Id(int)) = self.component(urn)? else { return None };
        Some(*int)
    }

    /// Numbers or ids.
    pub fn ints(&self, urn: i32) -> Option<&[i32]> {
        let (Component::Ints(list) | Component::Ids(list)) = self.component(urn)? else {
            return None;
        };
        Some(&list.values)
    }

    pub fn data(&self, urn: i32) -> Option<&Bytes> {
        let Component::Data(data) = self.component(urn)? else { return None };
        Some(data)
    }

    /// As it travels: after its length, in four big-endian bytes.
    pub fn frame(&self) -> Vec<u8> {
        let mut frame = (self.encoded_len() as u32).to_be_bytes().to_vec();
        self.encode(&mut frame).expect("a vector grows");
        frame
    }
}
