//! Reads OSM XML as the API, Overpass and editors write it.

use super::objects::{Member, Node, Object, Objects, Position, Relation, Way};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rescuesim_geometry::Bounds;
use std::borrow::Cow;
use std::io::BufRead;
use std::str::FromStr;

/// The database allows a way 2,000 nodes and a relation 32,000 members.
const MAX_CHILDREN: usize = 5_000_000;
const MAX_DEPTH: usize = 16;

/// What has been read of the object that is open.
#[derive(Default)]
struct Draft {
    head: Object<()>,
    is_deleted: bool,
    position: Option<Position>,
    nodes: Vec<i64>,
    members: Vec<Member>,
}

#[derive(Default)]
struct Parser {
    objects: Objects,
    draft: Draft,
    /// The number of open elements.
    depth: usize,
    is_complete: bool,
}

pub fn read(file: &mut dyn BufRead) -> Result<Objects, String> {
    let (mut reader, mut buffer) = (Reader::from_reader(file), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser::default();
    loop {
        buffer.clear();
        let step = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(element)) => parser.open(&element),
            Ok(Event::End(element)) => parser.close(element.name().0),
            // Overpass ends an answer that it gave up on as if it were whole.
            Ok(Event::Text(text)) if text.trim().starts_with("runtime error") => {
                Err(format!("the download was cut off by a {}", text.trim().escape_debug()))
            }
            Ok(Event::Eof) if parser.is_complete && parser.depth == 0 => return Ok(parser.objects),
            Ok(Event::Eof) if parser.depth == 0 => Err("it is not OpenStreetMap XML".into()),
            Ok(Event::Eof) => Err("it is cut off before </osm>".into()),
            Ok(_) => Ok(()),
            Err(error) => Err(format!("it is cut off or is not OpenStreetMap XML: {error}")),
        };
        step.map_err(|cause| format!("{cause} (at byte {})", reader.buffer_position()))?;
    }
}

impl Parser {
    fn open(&mut self, element: &BytesStart) -> Result<(), String> {
        let element = Element::new(element)?;
        self.depth += 1;
        match (self.depth, element.name) {
            (1, "osm") => {}
            (1, name) => {
                return Err(format!("it is not OpenStreetMap XML: it starts with <{name}>"));
            }
            (2, "bounds") => self.add_bounds(&element),
            (2, "node" | "way" | "relation") => {
                let version = element.parsed("version")?.unwrap_or(0);
                self.draft = Draft {
                    head: Object { id: element.required("id")?, version, ..Object::default() },
                    is_deleted: element.get("action") == Some("delete")
                        || element.get("visible") == Some("false"),
                    position: element.position()?,
                    ..Draft::default()
                };
            }
            (3, "tag") => {
                let [key, value] = ["k", "v"].map(|name| element.get(name).unwrap_or_default());
                self.draft.head.tags.insert(key, value);
            }
            (3 | 4, "nd") => self.add_reference(&element)?,
            (3, "member") if element.get("type") == Some("way") => {
                let is_inner = element.get("role") == Some("inner");
                self.draft.members.push(Member { way: element.required("ref")?, is_inner });
            }
            _ => {}
        }
        let children = self.draft.nodes.len() + self.draft.members.len();
        match self.depth > MAX_DEPTH || children > MAX_CHILDREN {
            true => Err("an element holds more than any of OpenStreetMap's can".into()),
            false => Ok(()),
        }
    }

    /// An editor lists every box that it downloaded.
    fn add_bounds(&mut self, element: &Element) {
        let corner = |names: [&str; 2]| {
            let [longitude, latitude] = names.map(|name| element.required(name).ok());
            Position::new(longitude?, latitude?).ok().map(Position::degrees)
        };
        if let (Some(min), Some(max)) = (corner(["minlon", "minlat"]), corner(["maxlon", "maxlat"]))
        {
            let before = self.objects.bounds.iter().flat_map(|bounds| [bounds.min, bounds.max]);
            self.objects.bounds = Some(Bounds::around(before.chain([min, max])));
        }
    }

    /// Overpass's `out geom` puts the position here, and in a relation's member no id.
    fn add_reference(&mut self, element: &Element) -> Result<(), String> {
        let position = element.position()?;
        let id = element.parsed("ref")?.or(position.map(Position::id)).unwrap_or(0);
        self.draft.nodes.push(id);
        position.map_or(Ok(()), |body| self.objects.add_node(Node { id, body, ..Node::default() }))
    }

    fn close(&mut self, name: &str) -> Result<(), String> {
        self.depth = self.depth.saturating_sub(1);
        self.is_complete |= self.depth == 0;
        if (self.depth, name) == (2, "member") && !self.draft.nodes.is_empty() {
            let id = self.draft.members.last().map_or(0, |member| member.way);
            let body = std::mem::take(&mut self.draft.nodes);
            return self.objects.add_way(Way { id, body, ..Way::default() });
        } else if self.depth != 1 {
            return Ok(());
        }
        let Draft { head, is_deleted, position, nodes, members } = std::mem::take(&mut self.draft);
        let Object { id, version, tags, .. } = head;
        match (name, position) {
            ("node", Some(body)) if !is_deleted => {
                self.objects.add_node(Node { id, version, tags, body })
            }
            ("way", _) => {
                let way = Way { id, version, tags, body: nodes };
                self.objects.add_way(if is_deleted { way.deleted() } else { way })
            }
            ("relation", _) => {
                let relation = Relation { id, version, tags, body: members };
                self.objects.add_relation(if is_deleted { relation.deleted() } else { relation })
            }
            _ => Ok(()),
        }
    }
}

struct Element<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, Cow<'a, str>)>,
}

impl<'a> Element<'a> {
    fn new(start: &'a BytesStart) -> Result<Self, String> {
        let mut attributes = Vec::new();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| format!("its XML is damaged: {error}"))?;
            // A stray `&` in a name is no reason to refuse a town.
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            attributes.push((attribute.key.0, value.unwrap_or(attribute.value)));
        }
        Ok(Self { name: start.name().0, attributes })
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|it| it.0 == name).map(|it| &*it.1)
    }

    fn parsed<T: FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        let refuse = |text| format!("the `{name}` of a <{}> is {text:?}, not a number", self.name);
        self.get(name).map(|text| text.trim().parse().map_err(|_| refuse(text))).transpose()
    }

    fn required<T: FromStr>(&self, name: &str) -> Result<T, String> {
        self.parsed(name)?.ok_or_else(|| format!("a <{}> has no `{name}`", self.name))
    }

    fn position(&self) -> Result<Option<Position>, String> {
        let degrees = self.parsed("lon")?.zip(self.parsed("lat")?);
        degrees.map(|(longitude, latitude)| Position::new(longitude, latitude)).transpose()
    }
}
