//! Writes a mesh as binary glTF, whose x is east, y up and z south.

use super::mesh::{Colour, Mesh};
use glam::{DVec2, Vec3, dvec3};
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

const VERSION: u32 = 1;
pub const GREY: Colour = [180; 3];
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const UNSIGNED_SHORT: u32 = 5123;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

pub fn encode(mesh: &Mesh, origin: DVec2) -> Vec<u8> {
    let extras = json!({"version": VERSION, "origin": origin});
    let mut root = json!({"asset": {"version": "2.0", "generator": "rescuesim", "extras": extras}});
    // glTF allows no empty buffer.
    let bin = (!mesh.triangles.is_empty()).then(|| describe(mesh, &mut root).into());
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = Glb { header, json: root.to_string().into_bytes().into(), bin };
    glb.to_vec().expect("writing to memory does not fail")
}

/// Returns the buffer.
fn describe(mesh: &Mesh, root: &mut Value) -> Vec<u8> {
    let (mut bin, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |bytes: &[u8], target: u32, mut accessor: Value| {
        let (start, length) = (bin.len(), bytes.len());
        accessor["bufferView"] = views.len().into();
        views.push(
            json!({"buffer": 0, "byteOffset": start, "byteLength": length, "target": target}),
        );
        accessors.push(accessor);
        bin.extend_from_slice(bytes);
        accessors.len() - 1
    };
    let (points, count) = (&mesh.points, mesh.points.len());
    let spots = Vec::from_iter(points.iter().map(|it| dvec3(it.at.x, it.at.z, -it.at.y).as_vec3()));
    let [min, max] = [Vec3::min, Vec3::max].map(|end| spots.iter().copied().reduce(end));
    let form =
        json!({"componentType": FLOAT, "type": "VEC3", "count": count, "min": min, "max": max});
    let mut attributes = json!({"POSITION": add(bytemuck::cast_slice(&spots), VERTICES, form)});
    if points.iter().any(|point| point.colour.is_some()) {
        let colours = Vec::from_iter(points.iter().map(|it| to_linear(it.colour.unwrap_or(GREY))));
        let form = json!({"componentType": UNSIGNED_SHORT, "type": "VEC4", "count": count, "normalized": true});
        attributes["COLOR_0"] = add(bytemuck::cast_slice(&colours), VERTICES, form).into();
    }
    let indices = mesh.triangles.as_flattened();
    let form = json!({"componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len()});
    let indices = add(bytemuck::cast_slice(indices), INDICES, form);

    let primitive = json!({"attributes": attributes, "indices": indices, "material": 0});
    root["scene"] = 0.into();
    root["scenes"] = json!([{"nodes": [0]}]);
    root["nodes"] = json!([{"mesh": 0}]);
    root["meshes"] = json!([{"primitives": [primitive]}]);
    root["materials"] =
        json!([{"doubleSided": true, "pbrMetallicRoughness": {"metallicFactor": 0}}]);
    root["accessors"] = accessors.into();
    root["bufferViews"] = views.into();
    root["buffers"] = json!([{"byteLength": bin.len()}]);
    bin
}

/// glTF's colours are linear in light. This is near enough to the curve of sRGB.
pub const GAMMA: f64 = 2.2;

fn to_linear([red, green, blue]: Colour) -> [u16; 4] {
    let linear = |part: u8| libm::pow(f64::from(part) / 255.0, GAMMA) * f64::from(u16::MAX);
    [red, green, blue, u8::MAX].map(|part| linear(part).round() as u16)
}
