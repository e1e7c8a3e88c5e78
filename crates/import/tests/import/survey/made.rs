//! Meshes of simple places, and their files.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec2, DVec3, dvec2, dvec3};
use rescuesim_geometry::Polygon;
use serde_json::{Value, json};
use std::io::Cursor;

#[derive(Clone)]
pub struct Made {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

pub fn lawn(at: DVec2) -> f64 {
    20.0 + 0.05 * at.x
}

pub fn house() -> Polygon {
    Polygon::rectangle(dvec2(8.2, 6.2), dvec2(22.2, 16.2))
}

pub fn yard_top(at: DVec2) -> f64 {
    lawn(at) + if house().contains(at) { 6.0 } else { 0.0 }
}

/// 40 x 30 m, with a house 6 m high off its middle.
pub fn yard() -> Made {
    Made::field([40, 30], 0.5, yard_top)
}

/// The same every time, within plus and minus 1.
pub fn noise(at: DVec2) -> f64 {
    (libm::sin(at.dot(dvec2(127.1, 311.7))) * 43_758.5).fract()
}

impl Made {
    pub fn field(size_m: [u32; 2], step_m: f64, height: impl Fn(DVec2) -> f64) -> Self {
        let [columns, rows] = size_m.map(|side_m| (f64::from(side_m) / step_m) as u32 + 1);
        let spot = |nth: u32| dvec2((nth % columns).into(), (nth / columns).into()) * step_m;
        let points = (0..columns * rows).map(spot).map(|at| at.extend(height(at))).collect();
        let firsts = (0..columns * (rows - 1)).filter(|nth| (nth + 1) % columns != 0);
        let halves = |a| [[a, a + 1, a + columns + 1], [a, a + columns + 1, a + columns]];
        Self { points, triangles: firsts.flat_map(halves).collect() }
    }

    pub fn add(&mut self, other: Self) {
        let first = self.points.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|it| it.map(|index| first + index)));
        self.points.extend(other.points);
    }

    pub fn moved(mut self, to: impl Fn(DVec3) -> DVec3) -> Self {
        self.points.iter_mut().for_each(|point| *point = to(*point));
        self
    }

    pub fn y_up(self) -> Self {
        self.moved(|at| dvec3(at.x, at.z, -at.y))
    }

    pub fn cloud(self) -> Self {
        Self { triangles: Vec::new(), ..self }
    }

    pub fn obj(&self) -> String {
        let points = self.points.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z));
        let faces = self.triangles.iter().map(|face| face.map(|index| index + 1));
        points.chain(faces.map(|[a, b, c]| format!("f {a} {b} {c}\n"))).collect()
    }

    /// All in red.
    pub fn ply(&self, format: &str) -> Vec<u8> {
        let (points, faces) = (self.points.len(), self.triangles.len());
        let mut bytes = Vec::from(format!(
            "ply\nformat {format} 1.0\nelement vertex {points}\nproperty double x\nproperty double y\n\
             property double z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n\
             element face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
        ));
        let mut put = |text: &dyn std::fmt::Display, little: &[u8]| match format {
            "ascii" => bytes.extend(text.to_string().bytes()),
            "binary_big_endian" => bytes.extend(little.iter().rev()),
            _ => bytes.extend(little),
        };
        for point in &self.points {
            point.to_array().iter().for_each(|it| put(&format_args!("{it} "), &it.to_le_bytes()));
            put(&"255", &[255]);
            put(&" 0 0\n", &[0, 0]);
        }
        for face in &self.triangles {
            put(&3, &[3]);
            face.iter().for_each(|index| put(&format_args!(" {index}"), &index.to_le_bytes()));
            put(&"\n", &[]);
        }
        bytes
    }

    /// The description, and its one buffer.
    pub fn gltf(&self) -> (Value, Vec<u8>) {
        let points = Vec::from_iter(self.points.iter().map(|point| point.as_vec3()));
        let parts: [&[u8]; 2] =
            [bytemuck::cast_slice(&points), bytemuck::cast_slice(&self.triangles)];
        let root = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": points.len()},
                {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": parts[1].len() / 4},
            ],
            "bufferViews": [
                {"buffer": 0, "byteLength": parts[0].len()},
                {"buffer": 0, "byteOffset": parts[0].len(), "byteLength": parts[1].len()},
            ],
            "buffers": [{"byteLength": parts[0].len() + parts[1].len()}],
        });
        (root, parts.concat())
    }

    pub fn gltf_text(&self, edit: impl Fn(&mut Value)) -> String {
        let (mut root, buffer) = self.gltf();
        let uri =
            format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer));
        root["buffers"][0]["uri"] = uri.into();
        edit(&mut root);
        root.to_string()
    }

    pub fn glb(&self, edit: impl Fn(&mut Value)) -> Vec<u8> {
        let (mut root, buffer) = self.gltf();
        edit(&mut root);
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let json = Vec::from(root.to_string()).into();
        gltf::Glb { header, json, bin: Some(buffer.into()) }.to_vec().unwrap()
    }

    pub fn las(&self, mut builder: las::Builder, edit: impl Fn(&mut las::Point)) -> Vec<u8> {
        let first = self.points[0];
        [builder.transforms.x.offset, builder.transforms.y.offset] = first.truncate().into();
        let header = builder.into_header().unwrap();
        let mut writer = las::Writer::new(Cursor::new(Vec::new()), header).unwrap();
        for &DVec3 { x, y, z } in &self.points {
            let mut point = las::Point { x, y, z, ..Default::default() };
            edit(&mut point);
            writer.write_point(point).unwrap();
        }
        writer.into_inner().unwrap().into_inner()
    }
}

pub fn las_header(is_compressed: bool) -> las::Builder {
    let mut builder = las::Builder::from((1, 4));
    builder.point_format.is_compressed = is_compressed;
    builder
}

/// That names this EPSG code.
pub fn las_header_in(code: u16) -> las::Builder {
    let keys = rescuesim_projection::GeoKeys::directory_of(code);
    let data = keys.iter().flat_map(|key| key.to_le_bytes()).collect();
    let user_id = "LASF_Projection".into();
    let mut builder = las_header(false);
    builder.vlrs.push(las::Vlr { user_id, record_id: 34735, description: String::new(), data });
    builder
}
