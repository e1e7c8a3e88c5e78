//! `map.gml`. Areas share their nodes and edges, and every id is used once.

use super::{Xml, number};
use crate::map::{GML, RCR, XLINK};
use crate::stock::MATERIALS;
use glam::DVec2;
use quick_xml::events::BytesText;
use rescuesim_geometry::{Area, AreaKind, overlay};
use std::collections::BTreeMap;
use std::io;

/// The ids of the nodes by their place on the grid, and of the edges by their nodes, the lower first.
#[derive(Default)]
struct Network {
    nodes: BTreeMap<[i32; 2], u32>,
    edges: BTreeMap<[u32; 2], u32>,
    corners: Vec<(u32, DVec2)>,
}

impl Network {
    fn new(areas: &[Area], mut ids: impl Iterator<Item = u32>) -> Self {
        let (mut network, mut next_id) = (Self::default(), || ids.next().expect("ids go on"));
        for &corner in areas.iter().flat_map(|area| &area.shape.rings[0]) {
            network.nodes.entry(overlay::on_grid(corner)).or_insert_with(|| {
                let id = next_id();
                network.corners.push((id, corner));
                id
            });
        }
        for edge in areas.iter().flat_map(|area| area.shape.edges()) {
            let (ends, _) = network.ends(edge.from, edge.to);
            network.edges.entry(ends).or_insert_with(&mut next_id);
        }
        network
    }

    /// And the orientation of the way from one to the other.
    fn ends(&self, from: DVec2, to: DVec2) -> ([u32; 2], &'static str) {
        let [from, to] = [from, to].map(|corner| self.nodes[&overlay::on_grid(corner)]);
        if from < to { ([from, to], "+") } else { ([to, from], "-") }
    }
}

pub fn write(
    xml: &mut Xml,
    areas: &[Area],
    spare_ids: impl Iterator<Item = u32>,
) -> io::Result<()> {
    let network = Network::new(areas, spare_ids);
    let namespaces = [("xmlns:rcr", RCR), ("xmlns:gml", GML), ("xmlns:xlink", XLINK)];
    xml.create_element("rcr:map").with_attributes(namespaces).write_inner_content(|xml| {
        nest(xml, "rcr:nodelist", None, |xml| {
            network.corners.iter().try_for_each(|&(id, corner)| write_node(xml, id, corner))
        })?;
        nest(xml, "rcr:edgelist", None, |xml| {
            network.edges.iter().try_for_each(|(&ends, &id)| write_edge(xml, id, ends))
        })?;
        for (name, kind) in [("rcr:building", AreaKind::Building), ("rcr:road", AreaKind::Road)] {
            nest(xml, &format!("{name}list"), None, |xml| {
                areas.iter().filter(|area| area.kind == kind).try_for_each(|area| {
                    nest(xml, name, Some(area.id.0), |xml| write_face(xml, area, &network))
                })
            })?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_node(xml: &mut Xml, id: u32, DVec2 { x, y }: DVec2) -> io::Result<()> {
    let text = BytesText::from_escaped(format!("{x},{y}"));
    nest(xml, "gml:Node", Some(id), |xml| {
        nest(xml, "gml:pointProperty", None, |xml| {
            nest(xml, "gml:Point", None, |xml| {
                xml.create_element("gml:coordinates").write_text_content(text).map(drop)
            })
        })
    })
}

fn write_edge(xml: &mut Xml, id: u32, [start, end]: [u32; 2]) -> io::Result<()> {
    nest(xml, "gml:Edge", Some(id), |xml| {
        refer(xml, "gml:directedNode", "-", start, None)?;
        refer(xml, "gml:directedNode", "+", end, None)
    })
}

fn write_face(xml: &mut Xml, area: &Area, network: &Network) -> io::Result<()> {
    let code = MATERIALS.iter().take_while(|&&material| material != area.material).count() as u32;
    let fabric = [
        ("rcr:floors", area.floors),
        ("rcr:buildingcode", code),
        ("rcr:importance", area.importance),
    ];
    let fabric = fabric.into_iter().filter(|_| area.kind == AreaKind::Building);
    xml.create_element("gml:Face").with_attributes(fabric.map(number)).write_inner_content(
        |xml| {
            area.edges().try_for_each(|edge| {
                let (ends, orientation) = network.ends(edge.segment.from, edge.segment.to);
                let neighbour = edge.neighbour.map(|area| area.0);
                refer(xml, "gml:directedEdge", orientation, network.edges[&ends], neighbour)
            })
        },
    )?;
    Ok(())
}

fn nest(
    xml: &mut Xml,
    name: &str,
    id: Option<u32>,
    fill: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let element = xml.create_element(name).with_attributes(id.map(|id| number(("gml:id", id))));
    element.write_inner_content(fill).map(drop)
}

fn refer(
    xml: &mut Xml,
    name: &str,
    orientation: &str,
    id: u32,
    neighbour: Option<u32>,
) -> io::Result<()> {
    xml.create_element(name)
        .with_attributes([("orientation", orientation), ("xlink:href", &format!("#{id}"))])
        .with_attributes(neighbour.map(|id| number(("rcr:neighbour", id))))
        .write_empty()
        .map(drop)
}
