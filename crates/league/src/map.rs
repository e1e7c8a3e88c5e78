//! `map.gml`: nodes, the edges between them, and the buildings and roads that those outline.

use crate::LeagueError;
use crate::stock::MATERIALS;
use crate::xml::{self, Name};
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, AreaKind, Bounds, Polygon};
use roxmltree::Node;
use std::collections::{BTreeMap, btree_map::Entry};
use std::ops::Range;

pub const RCR: &str = "urn:roborescue:map:gml";
pub const GML: &str = "http://www.opengis.net/gml";
pub const XLINK: &str = "http://www.w3.org/1999/xlink";
const ID: Name = (GML, "id");
const HREF: Name = (XLINK, "href");

/// A building or a road, in metres from the lowest x and y of the file's nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub area: Area,
    pub span: Range<usize>,
}

type ById<T> = BTreeMap<i32, T>;

/// In ascending order of id.
pub fn parse_map(text: &str) -> Result<Vec<Shape>, LeagueError> {
    let document = xml::parse(text, (RCR, "map"))?;
    let root = document.root_element();
    let mut nodes = by_id(root, &[(GML, "Node")], read_point)?;
    let lowest = Bounds::around(nodes.values().copied()).min;
    nodes.values_mut().for_each(|point| *point -= lowest);
    let edges = by_id(root, &[(GML, "Edge")], |edge| read_ends(edge, &nodes))?;
    let shapes = by_id(root, &[(RCR, "building"), (RCR, "road")], Ok)?;
    if shapes.is_empty() {
        return Err(xml::missing(root, (RCR, "road")));
    }
    shapes.values().map(|&shape| read_shape(shape, &edges, &shapes)).collect()
}

/// The node furthest out, if it keeps the map from fitting into a square that most nodes fit into.
pub fn find_stray_node(text: &str, side_m: f64) -> Option<LeagueError> {
    let document = xml::parse(text, (RCR, "map")).ok()?;
    let read = |node| Ok((read_point(node)?, xml::first(node, (GML, "coordinates"))?.range()));
    let nodes = by_id(document.root_element(), &[(GML, "Node")], read).ok()?;
    let median = |axis: usize| {
        let mut values = Vec::from_iter(nodes.values().map(|(point, _)| point[axis]));
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let middle = DVec2::new(median(0)?, median(1)?);
    let away = nodes.iter().map(|(id, (at, span))| ((*at - middle).abs().max_element(), id, span));
    let strays = Vec::from_iter(away.filter(|stray| stray.0 > side_m / 2.0));
    let &(away_m, id, span) = strays.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let problem = format!("node {id} lies {away_m:.0} m from the middle of the map");
    let remedy = format!("move it to the others: a map is at most {side_m} m across");
    (2 * strays.len() < nodes.len()).then(|| LeagueError::new(span.clone(), problem, remedy))
}

/// Reads the items of the root's lists. Of two with one id the first counts, as in the league.
fn by_id<'a, 'i, T>(
    root: Node<'a, 'i>,
    names: &[Name],
    read: impl Fn(Node<'a, 'i>) -> Result<T, LeagueError>,
) -> Result<ById<T>, LeagueError> {
    let mut found = ById::new();
    let items = root.children().flat_map(|list| list.children());
    for item in items.filter(|item| names.iter().any(|&name| item.has_tag_name(name))) {
        if let Entry::Vacant(entry) = found.entry(xml::integer(item, ID)?.0) {
            entry.insert(read(item)?);
        }
    }
    Ok(found)
}

fn read_point(node: Node) -> Result<DVec2, LeagueError> {
    let coordinates = xml::first(node, (GML, "coordinates"))?;
    let text = coordinates.text().unwrap_or_default();
    let number = |text: &str| text.trim().parse().ok();
    let point = text.split_once(',').and_then(|(x, y)| Some(DVec2::new(number(x)?, number(y)?)));
    point.filter(|point| point.is_finite()).ok_or_else(|| {
        let problem = format!("\"{}\" is not a point", text.trim());
        LeagueError::new(coordinates.range(), problem, "give x,y in metres, such as 12.5,40")
    })
}

fn read_ends(edge: Node, nodes: &ById<DVec2>) -> Result<[DVec2; 2], LeagueError> {
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    for node in xml::named(edge, (GML, "directedNode")) {
        let list = if is_forward(node)? { &mut ends } else { &mut starts };
        list.push(referred(node, nodes, "node")?);
    }
    let ([start], [end]) = (&starts[..], &ends[..]) else {
        let remedy = "give it one `directedNode` with orientation \"-\" and one with \"+\"";
        return Err(LeagueError::new(edge.range(), "this edge needs a start and an end", remedy));
    };
    Ok([*start, *end])
}

fn read_shape(
    shape: Node,
    edges: &ById<[DVec2; 2]>,
    shapes: &ById<Node>,
) -> Result<Shape, LeagueError> {
    let (id, attribute) = xml::integer(shape, ID)?;
    if id <= 0 {
        let problem = format!("a building or a road cannot have the id {id}");
        return Err(LeagueError::new(attribute.range(), problem, "number them from 1"));
    }
    let face = xml::first(shape, (GML, "Face"))?;
    let (corners, neighbours) = read_outline(face, edges, shapes)?.into_iter().unzip();
    let kind = if shape.has_tag_name((RCR, "road")) { AreaKind::Road } else { AreaKind::Building };
    let floors = xml::optional_integer(face, (RCR, "floors"))?.map_or(1, |(n, _)| n.max(1) as u32);
    let code = xml::optional_count(face, (RCR, "buildingcode"))?.unwrap_or(0) as usize;
    let area = Area {
        material: MATERIALS[code.min(MATERIALS.len() - 1)],
        importance: xml::optional_count(face, (RCR, "importance"))?.unwrap_or(1),
        neighbours,
        floors,
        height: f64::from(floors) * Area::STOREY_HEIGHT,
        ..Area::new(AreaId(id as u32), kind, Polygon { rings: vec![corners] })
    };
    Ok(Shape { area, span: attribute.range() })
}

/// The start of each edge, and the area beyond that edge.
fn read_outline(
    face: Node,
    edges: &ById<[DVec2; 2]>,
    shapes: &ById<Node>,
) -> Result<Vec<(DVec2, Option<AreaId>)>, LeagueError> {
    let mut outline = Vec::new();
    for edge in xml::named(face, (GML, "directedEdge")) {
        let [start, end] = referred(edge, edges, "edge")?;
        let neighbour = match xml::optional_integer(edge, (RCR, "neighbour"))? {
            Some((id, _)) if shapes.contains_key(&id) => Some(AreaId(id as u32)),
            Some((id, attribute)) => {
                let problem = format!("there is no building or road {id}");
                let remedy = "name the area beyond this edge, or remove `neighbour` for a wall";
                return Err(LeagueError::new(attribute.range(), problem, remedy));
            }
            None => None,
        };
        if start != end {
            outline.push((if is_forward(edge)? { start } else { end }, neighbour));
        }
    }
    // Some maps close an outline by listing its first edge again.
    if outline.first().map(|edge| edge.0) == outline.last().map(|edge| edge.0) {
        outline.pop();
    }
    if outline.len() < 3 {
        let problem = format!("this outline has {} edges", outline.len());
        return Err(LeagueError::new(face.range(), problem, "give it at least 3"));
    }
    Ok(outline)
}

fn is_forward(node: Node) -> Result<bool, LeagueError> {
    match node.attribute("orientation") {
        Some("+") => Ok(true),
        Some("-") => Ok(false),
        _ => {
            let remedy = "give orientation=\"+\" or orientation=\"-\"";
            Err(LeagueError::new(node.range(), "the orientation is missing or unknown", remedy))
        }
    }
}

fn referred<T: Copy>(node: Node, among: &ById<T>, kind: &str) -> Result<T, LeagueError> {
    let (id, attribute) = xml::integer(node, HREF)?;
    among.get(&id).copied().ok_or_else(|| {
        let remedy = format!("add it to the {kind}list, or refer to one that is there");
        LeagueError::new(attribute.range(), format!("there is no {kind} {id}"), remedy)
    })
}
