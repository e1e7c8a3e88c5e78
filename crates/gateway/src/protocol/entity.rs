//! Entities and their properties.

use bytes::Bytes;

#[derive(Clone, PartialEq, prost::Message)]
pub struct Entity {
    #[prost(int32, tag = "1")]
    pub urn: i32,
    #[prost(int32, tag = "2")]
    pub id: i32,
    #[prost(message, repeated, tag = "3")]
    pub properties: Vec<Property>,
}

impl Entity {
    pub fn new(urn: i32, id: i32) -> Self {
        Self { urn, id, properties: Vec::new() }
    }

    /// `None` is sent as undefined.
    pub fn with(mut self, urn: i32, value: Option<Value>) -> Self {
        self.properties.push(Property { urn, defined: value.is_some(), value });
        self
    }

    pub fn with_ints(self, values: impl IntoIterator<Item = (i32, i32)>) -> Self {
        values.into_iter().fold(self, |entity, (urn, int)| entity.with(urn, Some(Value::Int(int))))
    }

    /// Changes a number that it has. An undefined one stays so.
    pub fn amended(mut self, urn: i32, int: i32) -> Self {
        if let Some(property) = self.properties.iter_mut().find(|p| p.urn == urn && p.defined) {
            property.value = Some(Value::Int(int));
        }
        self
    }
}

/// Each is an encoded [`Entity`], so that the map is encoded once for all agents.
#[derive(Clone, PartialEq, prost::Message)]
pub struct EntityList {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    pub entities: Vec<Bytes>,
}

/// An [`Entity`] whose first two fields are swapped.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Change {
    #[prost(int32, tag = "1")]
    pub id: i32,
    #[prost(int32, tag = "2")]
    pub urn: i32,
    #[prost(message, repeated, tag = "3")]
    pub properties: Vec<Property>,
}

impl From<Entity> for Change {
    fn from(Entity { urn, id, properties }: Entity) -> Self {
        Self { id, urn, properties }
    }
}

/// Agents are never sent its second field, the deletes.
#[derive(Clone, PartialEq, prost::Message)]
pub struct ChangeSet {
    #[prost(message, repeated, tag = "1")]
    pub changes: Vec<Change>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Property {
    #[prost(int32, tag = "1")]
    pub urn: i32,
    #[prost(bool, tag = "2")]
    pub defined: bool,
    #[prost(oneof = "Value", tags = "3, 7, 9")]
    pub value: Option<Value>,
}

#[derive(Clone, PartialEq, prost::Oneof)]
pub enum Value {
    #[prost(int32, tag = "3")]
    Int(i32),
    #[prost(message, tag = "7")]
    Ints(IntList),
    #[prost(message, tag = "9")]
    Edges(EdgeList),
}

impl Value {
    pub fn ints(values: impl IntoIterator<Item = i32>) -> Self {
        Self::Ints(IntList { values: values.into_iter().collect() })
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct IntList {
    #[prost(int32, repeated, tag = "1")]
    pub values: Vec<i32>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct EdgeList {
    #[prost(message, repeated, tag = "1")]
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Edge {
    #[prost(int32, tag = "1")]
    pub start_x: i32,
    #[prost(int32, tag = "2")]
    pub start_y: i32,
    #[prost(int32, tag = "3")]
    pub end_x: i32,
    #[prost(int32, tag = "4")]
    pub end_y: i32,
    /// 0 for a wall or a kerb.
    #[prost(int32, tag = "5")]
    pub neighbour: i32,
}
