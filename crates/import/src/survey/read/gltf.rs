//! glTF's scene. The gltf crate holds transforms in single precision, which loses half a metre at
//! map coordinates, so the nodes are read here.

use super::accessors::Accessors;
use super::{CUT_OFF, Reading, check_indices, check_size};
use crate::survey::glb::GAMMA;
use crate::survey::mesh::{Mesh, Point};
use glam::{DMat4, DQuat, DVec3};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

const LARGEST_FILE: u64 = 2 << 30;
const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Root {
    asset: Asset,
    extensions_required: Vec<String>,
    extensions: Extensions,
    scene: usize,
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    meshes: Vec<Shape>,
}

#[derive(Default, Deserialize)]
struct Asset {
    version: String,
}

#[derive(Default, Deserialize)]
struct Extensions {
    #[serde(rename = "CESIUM_RTC")]
    rtc: Option<Rtc>,
}

#[derive(Deserialize)]
struct Rtc {
    center: DVec3,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scene {
    nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    children: Vec<usize>,
    mesh: Option<usize>,
    matrix: Option<DMat4>,
    translation: DVec3,
    rotation: DQuat,
    scale: Option<DVec3>,
}

#[derive(Deserialize)]
struct Shape {
    primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
struct Primitive {
    attributes: BTreeMap<String, usize>,
    indices: Option<usize>,
    mode: Option<u32>,
}

/// In the file's axes, and the centre that it is relative to once z is up.
pub fn read(path: &Path) -> Reading<(Mesh, Option<DVec3>)> {
    if path.metadata()?.len() > LARGEST_FILE {
        return Err("it is over 2 GiB, the limit for one file; export it in tiles".into());
    }
    decode(&std::fs::read(path)?, Some(path))
}

/// Without a `path` it opens no other file.
pub fn decode(bytes: &[u8], path: Option<&Path>) -> Reading<(Mesh, Option<DVec3>)> {
    let glb = bytes.starts_with(b"glTF").then(|| split(bytes)).transpose()?;
    let json = glb.as_ref().map_or(bytes, |glb| &glb.json);
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let root: Root = serde_json::from_slice(json).map_err(|error| match error.is_eof() {
        true => CUT_OFF.into(),
        false => format!("it is no glTF 2 file: {error}"),
    })?;
    if !root.asset.version.starts_with("2.") {
        return Err("it is no glTF 2 file: its `asset` does not have that version".into());
    } else if let Some(name) =
        root.extensions_required.iter().find(|it| COMPRESSIONS.contains(&it.as_str()))
    {
        return Err(format!("it is compressed with {name}; export it without compression").into());
    }
    let accessors = Accessors::load(json, glb.as_ref().and_then(|glb| glb.bin.as_deref()), path)?;

    let (mut mesh, mut cloud) = (Mesh::default(), Mesh::default());
    for (shape, transform) in root.placed_shapes()? {
        for primitive in &shape.primitives {
            let part = primitive.read(&accessors, transform)?;
            let whole = if part.triangles.is_empty() { &mut cloud } else { &mut mesh };
            check_size(
                whole.points.len() + part.points.len(),
                whole.triangles.len() + part.triangles.len(),
            )?;
            whole.append(part);
        }
    }
    let centre = root.extensions.rtc.map(|rtc| rtc.center);
    Ok((if mesh.triangles.is_empty() { cloud } else { mesh }, centre))
}

fn split(bytes: &[u8]) -> Reading<gltf::Glb<'_>> {
    let length = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|&it| u32::from_le_bytes(it));
    match length.map(|length| length as usize) {
        Some(..12) => Err("it is no glTF 2 file: its header gives too small a length".into()),
        Some(length) if length <= bytes.len() => Ok(gltf::Glb::from_slice(&bytes[..length])?),
        _ => Err(CUT_OFF.into()),
    }
}

impl Root {
    fn placed_shapes(&self) -> Reading<Vec<(&Shape, DMat4)>> {
        let mut is_child = vec![false; self.nodes.len()];
        for child in self.nodes.iter().flat_map(|node| &node.children) {
            *is_child.get_mut(*child).ok_or("a node has a child that is not there")? = true;
        }
        let tops = match self.scenes.get(self.scene) {
            Some(scene) => scene.nodes.clone(),
            None => Vec::from_iter((0..self.nodes.len()).filter(|&node| !is_child[node])),
        };
        let mut open = Vec::from_iter(tops.into_iter().map(|node| (node, DMat4::IDENTITY)));
        let (mut shapes, mut seen) = (Vec::new(), vec![false; self.nodes.len()]);
        while let Some((index, parent)) = open.pop() {
            let node = self.nodes.get(index).ok_or("its scene has a node that is not there")?;
            if std::mem::replace(&mut seen[index], true) {
                return Err(format!("node {index} is in its scene twice, or in a loop").into());
            }
            let scale = node.scale.unwrap_or(DVec3::ONE);
            let parts =
                DMat4::from_scale_rotation_translation(scale, node.rotation, node.translation);
            let transform = parent * node.matrix.unwrap_or(parts);
            if let Some(shape) = node.mesh {
                let shape = self.meshes.get(shape).ok_or("a node has a mesh that is not there")?;
                shapes.push((shape, transform));
            }
            open.extend(node.children.iter().map(|&child| (child, transform)));
        }
        Ok(shapes)
    }
}

impl Primitive {
    fn read(&self, accessors: &Accessors, transform: DMat4) -> Reading<Mesh> {
        let (mode, is_lines) = (self.mode.unwrap_or(4), matches!(self.mode, Some(1..=3)));
        let Some(&positions) = self.attributes.get("POSITION").filter(|_| !is_lines) else {
            return Ok(Mesh::default());
        };
        let point = |at| Point { at: transform.transform_point3(at), ..Point::default() };
        let mut points = Vec::from_iter(accessors.vectors(positions)?.map(point));
        if let Some(&colours) = self.attributes.get("COLOR_0") {
            let encoded = |part: f64| (255.0 * libm::pow(part, 1.0 / GAMMA)).round() as u8;
            for (point, colour) in points.iter_mut().zip(accessors.vectors(colours)?) {
                point.colour = Some(colour.to_array().map(encoded));
            }
        }
        let corners = match self.indices {
            Some(indices) => accessors.indices(indices)?,
            None => (0..points.len() as u32).collect(),
        };
        check_indices(&corners, points.len())?;
        let runs = corners.array_windows().enumerate();
        let triangles = match mode {
            0 => Vec::new(),
            4 => corners.as_chunks().0.to_vec(),
            5 => runs
                .map(|(nth, &[a, b, c])| if nth % 2 == 0 { [a, b, c] } else { [b, a, c] })
                .collect(),
            6 => corners.array_windows().map(|&[_, b, c]| [corners[0], b, c]).collect(),
            _ => return Err(format!("a primitive has the unknown mode {mode}").into()),
        };
        Ok(Mesh { points, triangles })
    }
}
