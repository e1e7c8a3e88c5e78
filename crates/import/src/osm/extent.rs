//! The place that a file is of. Ferries, boundaries and long roads reach far beyond it.

use super::objects::{Objects, Way};
use glam::DVec2;
use rescuesim_geometry::Bounds;

/// How far streets are followed beyond the buildings.
const OUTSKIRTS_M: f64 = 1000.0;
/// Leaves room for a street's width, and for a path round the outermost building.
const MARGIN_M: f64 = 15.0;
const DEGREE_M: f64 = 111_200.0;

/// In degrees. `None` if no way has any of its nodes.
pub fn of(objects: &Objects) -> Option<Bounds> {
    let around = |ways: &mut dyn Iterator<Item = &Way>| {
        let nodes = ways.flat_map(|way| &way.body).filter_map(|&id| objects.node_index(id));
        some(Bounds::around(nodes.map(|index| objects.nodes[index].body.degrees())))
    };
    let relations = objects.relations.iter().filter(|relation| relation.tags.has("building"));
    let members = relations.flat_map(|it| &it.body).filter_map(|member| objects.way(member.way));
    let with = |key| objects.ways.iter().filter(move |way| way.tags.has(key));
    let buildings = around(&mut with("building").chain(with("building:part")).chain(members));
    let rest = around(&mut with("highway")).or(buildings);
    let rest = rest.or_else(|| around(&mut objects.ways.iter()))?;

    let limits = [objects.bounds, buildings.map(|bounds| grown(bounds, OUTSKIRTS_M))];
    let rest = limits.into_iter().flatten().fold(rest, |rest, limit| {
        some(Bounds { min: rest.min.max(limit.min), max: rest.max.min(limit.max) }).unwrap_or(rest)
    });
    let corners = [Some(rest), buildings].into_iter().flatten().flat_map(|it| [it.min, it.max]);
    Some(grown(Bounds::around(corners), MARGIN_M))
}

fn some(bounds: Bounds) -> Option<Bounds> {
    bounds.min.cmple(bounds.max).all().then_some(bounds)
}

fn grown(Bounds { min, max }: Bounds, margin_m: f64) -> Bounds {
    let margin = margin_m / DEGREE_M / DVec2::new(libm::cos(min.y.to_radians()).max(0.01), 1.0);
    let globe = DVec2::new(180.0, 90.0);
    Bounds { min: (min - margin).max(-globe), max: (max + margin).min(globe) }
}
