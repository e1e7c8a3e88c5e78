//! Nodes, ways and relations, as a file holds them.

use super::tags::Tags;
use glam::{DVec2, IVec2};
use rescuesim_geometry::Bounds;
use std::cmp::Reverse;

const MAX_NODES: usize = 10_000_000;
const MAX_WAYS_AND_RELATIONS: usize = 2_000_000;
/// Of the nodes of ways, the members of relations and the tags that are kept.
const MAX_ENTRIES: usize = 25_000_000;
const STEPS_PER_DEGREE: f64 = 1e7;
/// An editor numbers new objects down from -1, anew in each file.
const NEW_IDS: i64 = 1 << 40;

#[derive(Default)]
pub struct Object<T> {
    pub id: i64,
    pub version: i32,
    pub tags: Tags,
    pub body: T,
}

/// Longitude and latitude, in the steps that OpenStreetMap keeps.
#[derive(Clone, Copy, Default)]
pub struct Position(IVec2);

/// A way in a relation. Other members mean nothing to us.
pub struct Member {
    pub way: i64,
    pub is_inner: bool,
}

pub type Node = Object<Position>;
pub type Way = Object<Vec<i64>>;
pub type Relation = Object<Vec<Member>>;

#[derive(Default)]
pub struct Objects {
    /// Each is in order of id once it is settled.
    pub nodes: Vec<Node>,
    pub ways: Vec<Way>,
    pub relations: Vec<Relation>,
    /// The box that was downloaded, in degrees.
    pub bounds: Option<Bounds>,
    entries: usize,
}

impl Position {
    pub fn new(longitude: f64, latitude: f64) -> Result<Self, String> {
        let steps = (DVec2::new(longitude, latitude) * STEPS_PER_DEGREE).round().as_ivec2();
        match longitude.abs() <= 180.0 && latitude.abs() <= 90.0 {
            true => Ok(Self(steps)),
            false => {
                Err(format!("longitude {longitude}, latitude {latitude} is no place on Earth"))
            }
        }
    }

    pub fn degrees(self) -> DVec2 {
        self.0.as_dvec2() / STEPS_PER_DEGREE
    }

    /// For a node that comes without one. It is far below those of new objects.
    pub fn id(self) -> i64 {
        i64::MIN + ((i64::from(self.0.y) + 900_000_000) << 32) + i64::from(self.0.x as u32)
    }
}

impl<T: Default> Object<T> {
    /// What stands for a deleted object, so that no other copy of this version comes back.
    pub fn deleted(&self) -> Self {
        Self { id: self.id, version: self.version.saturating_add(1), ..Self::default() }
    }
}

impl Objects {
    pub fn add_node(&mut self, node: Node) -> Result<(), String> {
        self.count(node.tags.count())?;
        self.nodes.push(node);
        Ok(())
    }

    pub fn add_way(&mut self, way: Way) -> Result<(), String> {
        self.count(way.tags.count() + way.body.len())?;
        self.ways.push(way);
        Ok(())
    }

    pub fn add_relation(&mut self, mut relation: Relation) -> Result<(), String> {
        if !relation.tags.is("type", "multipolygon") {
            relation.body = Vec::new();
        }
        self.count(relation.tags.count() + relation.body.len())?;
        self.relations.push(relation);
        Ok(())
    }

    fn count(&mut self, entries: usize) -> Result<(), String> {
        self.entries += entries;
        let counts = [
            (self.nodes.len() + 1, MAX_NODES, "nodes"),
            (
                self.ways.len() + self.relations.len() + 1,
                MAX_WAYS_AND_RELATIONS,
                "ways and relations",
            ),
            (self.entries, MAX_ENTRIES, "references and tags"),
        ];
        match counts.into_iter().find(|(count, most, _)| count > most) {
            Some((_, most, what)) => Err(format!(
                "it holds more than {most} {what}: cut a town out of it, as with `osmium extract`"
            )),
            None => Ok(()),
        }
    }

    /// Sorts them, and keeps the newest copy of each. Overpass repeats objects without their tags.
    pub fn settle(&mut self) {
        fn newest<T>(objects: &mut Vec<Object<T>>, size: fn(&T) -> usize) {
            objects
                .sort_by_key(|it| (it.id, Reverse((it.version, it.tags.count(), size(&it.body)))));
            objects.dedup_by_key(|object| object.id);
        }
        newest(&mut self.nodes, |_| 0);
        newest(&mut self.ways, Vec::len);
        newest(&mut self.relations, Vec::len);
    }

    pub fn merged(files: impl Iterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for (number, mut file) in (0..).zip(files) {
            let set_apart = |id: &mut i64| {
                *id -= if (-NEW_IDS..0).contains(id) { number * NEW_IDS } else { 0 };
            };
            file.nodes.iter_mut().for_each(|node| set_apart(&mut node.id));
            for way in &mut file.ways {
                way.body.iter_mut().chain([&mut way.id]).for_each(set_apart);
            }
            for Relation { id, body, .. } in &mut file.relations {
                body.iter_mut().map(|member| &mut member.way).chain([id]).for_each(set_apart);
            }
            all.nodes.append(&mut file.nodes);
            all.ways.append(&mut file.ways);
            all.relations.append(&mut file.relations);
        }
        all.settle();
        all
    }

    pub fn node_index(&self, id: i64) -> Option<usize> {
        self.nodes.binary_search_by_key(&id, |node| node.id).ok()
    }

    pub fn way(&self, id: i64) -> Option<&Way> {
        self.ways.binary_search_by_key(&id, |way| way.id).ok().map(|index| &self.ways[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_past_the_limit_is_refused_as_it_is_read() {
        let mut objects = Objects { entries: MAX_ENTRIES - 4, ..Objects::default() };
        let way = || Way { body: vec![1, 2, 3], ..Way::default() };
        assert_eq!(objects.add_way(way()), Ok(()));
        assert!(objects.add_way(way()).unwrap_err().contains("more than 25000000 references"));
    }
}
