//! Reads OSM PBF.

use super::objects::{Member, Node, Objects, Position, Relation, Way};
use super::tags::Tags;
use glam::DVec2;
use osmpbf::{BlobDecode, BlobReader, Element, HeaderBlock, RelMemberType};
use rescuesim_geometry::Bounds;
use std::fmt::Display;
use std::io::{Read, Seek, SeekFrom};

const KNOWN_FEATURES: [&str; 2] = ["OsmSchema-V0.6", "DenseNodes"];

pub fn read(mut file: impl Read + Seek + Send) -> Result<Objects, String> {
    check_length(&mut file)?;
    let (mut objects, mut has_header) = (Objects::default(), false);
    for blob in BlobReader::new(file) {
        match blob.map_err(damaged)?.decode().map_err(damaged)? {
            BlobDecode::OsmHeader(header) => {
                objects.bounds = read_header(&header)?;
                has_header = true;
            }
            BlobDecode::OsmData(block) => {
                block.elements().try_for_each(|element| add(&mut objects, element))?;
            }
            BlobDecode::Unknown(_) => {}
        }
    }
    if has_header { Ok(objects) } else { Err(damaged("it has no header")) }
}

fn damaged(cause: impl Display) -> String {
    format!("it is cut off, damaged or not OpenStreetMap PBF: {cause}")
}

/// The library takes the first bytes of a block's length for the end of the file.
fn check_length(file: &mut (impl Read + Seek + Send)) -> Result<(), String> {
    let (mut blobs, mut end) = (BlobReader::new_seekable(&mut *file).map_err(damaged)?, 0);
    while let Some(header) = blobs.next_header_skip_blob() {
        header.map_err(damaged)?;
        let next = blobs.seek_raw(SeekFrom::Current(0)).map_err(damaged)?;
        if std::mem::replace(&mut end, next) >= next {
            return Err(damaged("a block has a negative length"));
        }
    }
    let length = file.seek(SeekFrom::End(0)).map_err(damaged)?;
    file.rewind().map_err(damaged)?;
    if length == end {
        Ok(())
    } else {
        Err(format!("it is cut off within a block, at byte {length}"))
    }
}

fn read_header(header: &HeaderBlock) -> Result<Option<Bounds>, String> {
    let is_known = |feature: &&String| KNOWN_FEATURES.contains(&feature.as_str());
    if let Some(feature) = header.required_features().iter().find(|it| !is_known(it)) {
        return Err(format!("it needs the PBF feature {feature:?}: use a plain extract"));
    }
    let corners = header.bbox().map(|it| [[it.left, it.bottom], [it.right, it.top]]);
    Ok(corners.map(|corners| Bounds::around(corners.map(DVec2::from))))
}

fn add(objects: &mut Objects, element: Element) -> Result<(), String> {
    match element {
        Element::Node(node) => objects.add_node(Node {
            id: node.id(),
            version: node.info().version().unwrap_or(0),
            tags: Tags::new(node.tags()),
            body: Position::new(node.lon(), node.lat())?,
        }),
        Element::DenseNode(node) => objects.add_node(Node {
            id: node.id(),
            version: node.info().map_or(0, |info| info.version()),
            tags: Tags::new(node.tags()),
            body: Position::new(node.lon(), node.lat())?,
        }),
        Element::Way(way) => {
            for (id, location) in way.refs().zip(way.node_locations()) {
                if let Ok(body) = Position::new(location.lon(), location.lat()) {
                    objects.add_node(Node { id, body, ..Node::default() })?;
                }
            }
            objects.add_way(Way {
                id: way.id(),
                version: way.info().version().unwrap_or(0),
                tags: Tags::new(way.tags()),
                body: way.refs().collect(),
            })
        }
        Element::Relation(relation) => {
            let ways = relation.members().filter(|it| it.member_type == RelMemberType::Way);
            let members = ways.map(|it| Member {
                way: it.member_id,
                is_inner: it.role().is_ok_and(|role| role == "inner"),
            });
            objects.add_relation(Relation {
                id: relation.id(),
                version: relation.info().version().unwrap_or(0),
                tags: Tags::new(relation.tags()),
                body: members.collect(),
            })
        }
    }
}
