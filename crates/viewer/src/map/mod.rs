//! The map as triangles, and what the page shows of each area.

mod ground;
mod mesh;
mod walls;

pub use mesh::triangulate;

use crate::{Run, packet::Packet};
use bytes::Bytes;
use glam::{DVec2, Vec3};
use ground::Ground;
use mesh::Mesh;
use rescuesim_geometry::{Area, AreaKind, Exit, Facility, Hydrant, Map};
use rescuesim_import::survey::Scenery;
use serde_json::{Value, json};
use std::collections::BTreeSet;

#[derive(Default)]
struct Surfaces {
    floors: Mesh,
    walls: Mesh,
    roofs: Mesh,
    water: Mesh,
    kerbs: Mesh,
}

pub fn encode(run: &Run) -> Bytes {
    let (map, mut packet) = (&run.map, Packet::default());
    let ground = Ground::new(map.relief.as_ref());
    let mut surfaces = Surfaces::default();
    (0..).zip(&map.areas).for_each(|(index, area)| surfaces.add(index, area, &ground));
    let Surfaces { floors, walls, roofs, water, kerbs } = surfaces;
    let corners = || [&floors, &walls, &water].into_iter().flat_map(Mesh::positions);
    let [min, max] = [Vec3::min, Vec3::max].map(|end| corners().reduce(end).unwrap_or_default());

    let (mut exit_floors, mut exits) = (Mesh::default(), Vec::new());
    for (index, exit) in (0..).zip(&map.exits) {
        let floor_z = floor_under(exit, map);
        exit_floors.add_draped(index, &exit.shape, &ground, |_| floor_z, 0.0);
        let centre = ground.lift(exit.shape.centroid(), floor_z);
        exits.push(json!({ "name": exit.name, "level": exit.level, "centre": centre }));
    }
    let hydrant = |Hydrant { shape, area }: &Hydrant| {
        let floor_z = map.area(*area).map_or(0.0, |area| area.floor_at(shape.centroid()));
        json!({ "area": area, "centre": ground.lift(shape.centroid(), floor_z) })
    };
    let head = json!({
        "origin": map.origin,
        "min": min,
        "max": max,
        "levels": BTreeSet::from_iter(map.areas.iter().map(|area| area.level)),
        "areas": Value::from_iter(map.areas.iter().map(|area| describe(area, &ground))),
        "relief": ground.encode(&mut packet),
        "terrain": Mesh::of_terrain(&ground).encode(&mut packet),
        "floors": floors.encode(&mut packet),
        "walls": walls.encode(&mut packet),
        "roofs": roofs.encode(&mut packet),
        "water": water.encode(&mut packet),
        "kerbs": kerbs.encode(&mut packet),
        "exit_floors": exit_floors.encode(&mut packet),
        "exits": exits,
        "hydrants": Value::from_iter(map.hydrants.iter().map(hydrant)),
        "has_scenery": !run.recording.scene().scenery.is_empty(),
    });
    packet.finish(head)
}

impl Surfaces {
    fn add(&mut self, index: u32, area: &Area, ground: &Ground) {
        let floor = |point| area.floor_at(point);
        self.floors.add_draped(index, &area.shape, ground, floor, 0.0);
        if area.kind == AreaKind::Water {
            self.water.add_draped(index, &area.shape, ground, floor, area.height);
        }
        if area.kind.has_walls() {
            walls::add_walls(index, area, ground, &mut self.walls, &mut self.roofs);
        } else {
            walls::add_kerbs(index, area, ground, &mut self.kerbs);
        }
    }
}

/// An exit may reach beyond the map, so its middle need not be in any area.
fn floor_under(exit: &Exit, map: &Map) -> f64 {
    let middle = exit.shape.centroid();
    let distance = |area: &Area| area.shape.distance_to(middle);
    let (bounds, areas) = (exit.shape.bounds(), map.areas.iter());
    let areas = areas.filter(|it| it.level == exit.level && it.shape.bounds().meets(&bounds));
    let nearest = areas.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.map_or(0.0, |area| surface_at(area, middle))
}

/// Of the floor, or of water.
fn surface_at(area: &Area, point: DVec2) -> f64 {
    area.floor_at(point) + if area.kind == AreaKind::Water { area.height } else { 0.0 }
}

fn describe(area: &Area, ground: &Ground) -> Value {
    let middle = area.shape.centroid();
    let centre = ground.lift(middle, area.floor_at(middle));
    json!({
        "id": area.id,
        "kind": format!("{:?}", area.kind).to_lowercase(),
        "level": area.level,
        "centre": centre,
        "area_m2": area.shape.area_m2(),
        "height": area.height,
        "floors": area.floors,
        "refuge": area.refuge,
        "beds": area.beds,
        "material": area.material,
        "facility": area.facility.map(|facility| match facility {
            Facility::GasStation => "gas_station",
            Facility::Centre => "centre",
        }),
    })
}

/// A mesh that cannot be read costs the page its scenery, and no more.
pub fn encode_scenery(run: &Run) -> Bytes {
    let (glb, mut packet) = (&run.recording.scene().scenery, Packet::default());
    let warn = |why: &String| tracing::warn!("the run's `map.scenery` is not shown: {why}");
    let scenery = (!glb.is_empty()).then(|| Scenery::decode(glb).inspect_err(warn).ok()).flatten();
    let head = scenery.map(|Scenery { positions, colours, triangles }| {
        let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, u8::MAX];
        let colours = colours.map(|all| Vec::from_iter(all.into_iter().flat_map(opaque)));
        json!({
            "positions": packet.array::<f32>(bytemuck::cast_slice(&positions)),
            "colours": colours.map(|colours| packet.array(&colours)),
            "indices": packet.array(triangles.as_flattened()),
        })
    });
    packet.finish(head)
}
