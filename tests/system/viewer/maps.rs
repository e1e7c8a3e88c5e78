use super::*;
use glam::{Vec3, Vec3Swizzles};
use serde_json::json;

const YARD: &str = r#"
duration = "1s"
map.walkable = "POLYGON ((0 0, 40 0, 40 30, 0 30, 0 0), (2 2, 4 2, 4 4, 2 4, 2 2))"
map.scenery = "scenery.glb"
map.cell = 0.7
sensor = [{ name = "gate", at = [5, 6, 1] }]
release = [{ substance = "chlorine", at = [5, 15, 1], rate = 0.1 }]

[[building]]
id = 7
area = "POLYGON ((25 5, 35 5, 35 10, 30 10, 30 15, 25 15, 25 5))"
doors = [{ at = [30, 5], width = 2 }]

[[earthwork]]
area = "POLYGON ((10 18, 16 18, 13 24, 10 18))"
height = 2
"#;

/// Of one triangle.
fn glb(buffer: Value) -> Vec<u8> {
    let accessor = json!({
        "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3,
        "min": [0, 5, -2], "max": [1, 5, 0],
    });
    let root = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "translation": [10, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [buffer],
    });
    let mut root = root.to_string().into_bytes();
    root.resize(root.len().next_multiple_of(4), b' ');
    let corners = [0.0f32, 5.0, 0.0, 1.0, 5.0, 0.0, 0.0, 5.0, -2.0].map(f32::to_le_bytes);
    let [version, whole, first, second] =
        [2, 28 + root.len() as u32 + 36, root.len() as u32, 36].map(u32::to_le_bytes);
    let start = [*b"glTF", version, whole, first, *b"JSON"].concat();
    [start, root, [second, *b"BIN\0"].concat(), corners.concat()].concat()
}

fn triangles(mesh: &Value) -> Vec<[Vec3; 3]> {
    let (positions, indices): (Vec<f32>, Vec<usize>) =
        (parsed(&mesh["positions"]), parsed(&mesh["indices"]));
    let corner = |index: usize| Vec3::from_slice(&positions[3 * index..]);
    indices.as_chunks().0.iter().map(|corners| corners.map(corner)).collect()
}

/// Seen from above, and negative if it winds right.
fn plan_m2([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).xy().perp_dot((c - a).xy()) / 2.0
}

fn height_on(terrain: &[[Vec3; 3]], point: Vec3) -> f32 {
    let on = |&[a, b, c]: &[Vec3; 3]| {
        let parts = [[point, b, c], [a, point, c], [a, b, point]].map(plan_m2);
        let shares = Vec3::from(parts) / plan_m2([a, b, c]);
        (shares.min_element() > -1e-4).then(|| shares.dot(Vec3::new(a.z, b.z, c.z)))
    };
    terrain.iter().find_map(on).unwrap()
}

#[test]
fn floors_cover_their_areas_on_the_terrain_and_the_recording_brings_its_scenery() {
    let desk = Desk::new();
    desk.write("yard.toml", YARD);
    desk.write("scenery.glb", glb(json!({"byteLength": 36})));
    desk.expect(0, "run yard.toml --out out --in-process");
    std::fs::remove_file(desk.path("scenery.glb")).unwrap();
    let viewer = Viewer::start(&desk, "view out");
    let map = viewer.ask("map");
    let [floors, roofs, terrain] = ["floors", "roofs", "terrain"].map(|it| triangles(&map[it]));
    let covered_m2 = |mesh: &[_]| mesh.iter().copied().map(plan_m2).sum::<f32>();
    assert!((covered_m2(&floors) - (40.0 * 30.0 - 4.0)).abs() < 0.1, "{}", covered_m2(&floors));
    assert_eq!(covered_m2(&roofs), 75.0);
    for middle in floors.iter().step_by(7).map(|corners| corners.iter().sum::<Vec3>() / 3.0) {
        assert!((middle.z - height_on(&terrain, middle)).abs() < 1e-3, "{middle}");
    }
    assert!(floors.as_flattened().iter().any(|corner| corner.z > 1.99));

    // The building's walls are 40 m long, and lack only the door.
    let areas = map["areas"].as_array().unwrap();
    let building = areas.iter().position(|area| area["id"] == 7).unwrap();
    let owner = |first: &usize| map["walls"]["areas"][*first] == building;
    let firsts = parsed::<Vec<usize>>(&map["walls"]["indices"]).into_iter().step_by(3);
    let walls = triangles(&map["walls"]).into_iter().zip(firsts).filter(|(_, first)| owner(first));
    let wall_m2: f32 = walls.map(|([a, b, c], _)| (b - a).cross(c - a).length() / 2.0).sum();
    let height: f32 = parsed(&areas[building]["height"]);
    assert!((wall_m2 - (40.0 * height - 2.0 * 2.2)).abs() < 0.01, "{wall_m2}");

    let origin: glam::Vec2 = parsed(&map["origin"]);
    let sensors = &viewer.ask("frame?cycle=0&tables=sensors:position")["tables"]["sensors"];
    assert_eq!(sensors["columns"]["position"]["values"], json!([5.0 - origin.x, 6.0 - origin.y]));
    let corners = [[10.0, 0.0, 5.0], [11.0, 0.0, 5.0], [10.0, 2.0, 5.0]].map(Vec3::from);
    assert_eq!(triangles(&viewer.ask("scenery")), [corners]);
}

#[test]
fn scenery_cannot_bring_in_another_file() {
    let desk = Desk::new();
    desk.write("yard.toml", YARD);
    desk.write("private.bin", [0; 36]);
    desk.write("scenery.glb", glb(json!({"byteLength": 36, "uri": "private.bin"})));
    assert_eq!(Viewer::of(&desk, "yard.toml").ask("scenery"), Value::Null);
}
