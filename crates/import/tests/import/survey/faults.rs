//! Files that are cut off, foreign or wrong about themselves.

use super::made::{Made, las_header, las_header_in, lawn};
use crate::Desk;
use serde_json::{Value, json};

fn small() -> Made {
    Made::field([12, 12], 1.0, lawn)
}

#[track_caller]
fn assert_refused(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let desk = Desk::new();
    desk.put(name, contents).assert_refused(&desk.request(&[name]), &[name, cause]);
}

fn one_of_each() -> [(&'static str, Vec<u8>); 7] {
    [
        ("a.obj", small().obj().into()),
        ("text.ply", small().ply("ascii")),
        ("binary.ply", small().ply("binary_little_endian")),
        ("a.gltf", small().gltf_text(|_| {}).into()),
        ("a.glb", small().glb(|_| {})),
        ("a.las", small().las(las_header(false), |_| {})),
        ("a.laz", small().las(las_header(true), |_| {})),
    ]
}

#[test]
fn a_file_that_is_cut_off_is_told_so() {
    for (name, whole) in one_of_each() {
        for tenths in 1..9 {
            // OBJ has no counts, so a cut shows only within a line.
            let cut = whole[..whole.len() * tenths / 10].trim_ascii_end();
            assert_refused(name, cut, "cut off");
        }
    }
}

#[test]
fn a_foreign_file_is_told_so() {
    for (name, _) in one_of_each() {
        assert_refused(name, "<html>Not found</html>\n", "it is no ");
        assert_refused(name, Vec::from_iter((0..=255).cycle().take(5000)), "it is no ");
    }
}

#[test]
fn a_face_must_name_vertices_that_exist() {
    let mut made = small();
    made.triangles[7][1] = 5000;
    assert_refused("a.obj", made.obj(), "a face names");
    assert_refused("a.obj", small().obj() + "f 0 1 2\n", "a face names");
    assert_refused("a.obj", small().obj() + "f 1 2 x\nf 1 2 3\n", "line 458");
    assert_refused("a.ply", made.ply("binary_big_endian"), "vertex 5000");
    assert_refused("a.glb", made.glb(|_| {}), "vertex 5000");
}

#[test]
fn a_vertex_must_be_somewhere() {
    let mut made = small();
    made.points[9].y = f64::NAN;
    assert_refused("a.obj", made.obj(), "NaN");
    assert_refused("a.ply", made.ply("ascii"), "line 22");
    assert_refused("a.ply", made.ply("binary_little_endian"), "NaN");
    assert_refused("a.glb", made.glb(|_| {}), "NaN");
    assert_refused("mm.obj", small().moved(|at| at * 1000.0).obj(), "give metres");
    assert_refused("unit.obj", small().moved(|at| at / 12.0).obj(), "unit is the metre");
}

#[test]
fn a_ply_header_must_count_what_follows() {
    let text = String::from_utf8(small().ply("ascii")).unwrap();
    assert_refused("a.ply", text.replace("vertex 169", "vertex 99999999999"), "the limit");
    assert_refused("a.ply", text.replace("face 288", "face 19000000"), "19000000");
    assert_refused("a.ply", text.replace("face 288", "face 100"), "more than its header");
    assert_refused("a.ply", text.replace("double z", "double w"), "x, y and z");
}

#[test]
fn a_las_header_must_count_what_follows_and_name_a_known_projection() {
    for is_compressed in [false, true] {
        for (count, cause) in [(1_000_000_u32, "1000000 points"), (u32::MAX, "the limit")] {
            let mut bytes = small().las(las_header(is_compressed), |_| {});
            bytes[107..111].copy_from_slice(&count.to_le_bytes());
            bytes[247..251].copy_from_slice(&count.to_le_bytes());
            assert_refused("a.las", bytes, cause);
        }
    }
    assert_refused("a.las", small().las(las_header_in(1), |_| {}), "EPSG:1");
}

#[test]
fn a_laz_chunk_must_hold_its_layers() {
    let mut header = las_header(true);
    header.point_format = las::point::Format::new(6 | 0x80).unwrap();
    let mut bytes = small().las(header, |point| point.gps_time = Some(0.0));
    let start = u32::from_le_bytes(*bytes[96..].first_chunk().unwrap()) as usize;
    assert!(super::open(Desk::new().put("a.laz", &bytes), "a.laz", &Default::default()).is_ok());
    bytes[start + 8 + 30 + 4..][..4].fill(255);
    assert_refused("a.laz", bytes, "chunk of its points is damaged");
}

#[test]
fn a_gltf_file_must_hold_together() {
    let cases: [(&str, Value, &str); 9] = [
        ("/accessors/0/count", 0.into(), "impossible count"),
        ("/accessors/0/count", 1000.into(), "more than its buffer"),
        ("/accessors/1/count", u64::MAX.into(), "the limit"),
        ("/accessors/1/type", "VEC3".into(), "no indices"),
        ("/meshes/0/primitives/0/attributes/POSITION", 7.into(), "accessor 7"),
        ("/nodes/0", json!({"children": [0]}), "loop"),
        ("/buffers/0/uri", "lost.bin".into(), "missing"),
        ("/buffers/0/uri", "../other.bin".into(), "outside its folder"),
        ("/asset/version", "1.0".into(), "no glTF 2"),
    ];
    for (place, value, cause) in cases {
        let text = small().gltf_text(|root| *root.pointer_mut(place).unwrap() = value.clone());
        assert_refused("a.gltf", text, cause);
    }
    let draco =
        |root: &mut Value| root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_refused("a.glb", small().glb(draco), "draco");
}
