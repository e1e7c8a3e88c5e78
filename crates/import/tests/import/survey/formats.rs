//! One yard, in every form.

use super::made::{Made, las_header, las_header_in, yard};
use super::{Found, open};
use crate::{Desk, area_at, utf16};
use glam::{DVec2, DVec3, dvec2, dvec3};
use rescuesim_geometry::AreaKind;
use rescuesim_import::survey::{Options, Up};
use serde_json::json;

const FAR: DVec2 = dvec2(412_345.678, 5_654_321.123);

fn far_yard() -> Made {
    yard().moved(|at| at + FAR.extend(0.0))
}

fn found_far(name: &str, contents: impl AsRef<[u8]>) -> Found {
    Found::on(Desk::new().put(name, contents), &[name], &Options::default(), FAR)
}

#[test]
fn an_obj_far_from_the_origin_reads_as_people_save_it() {
    let text = far_yard().obj().replace("\nf ", "\nusemtl lost\nf\t").replace('\n', "\r\n");
    let ending = b"mtllib lost.mtl\no Stra\xdfe\nvt 0\nf 1/9/9 2//9 \\\n 83/9 # again";
    found_far("yard.obj", ["\u{feff}".as_bytes(), text.as_bytes(), ending].concat())
        .assert_is_yard();
}

#[test]
fn an_obj_may_have_old_line_ends_decimal_commas_or_utf16() {
    let text = yard().obj();
    for file in [text.replace('\n', "\r").into(), text.replace('.', ",").into(), utf16(&text)] {
        Found::in_file("yard.obj", file).assert_is_yard();
    }
}

#[test]
fn an_obj_with_y_up_is_recognised_and_the_option_overrules_that() {
    let desk = Desk::new();
    desk.put("yard.obj", yard().y_up().obj());
    let found = Found::on(&desk, &["yard.obj"], &Options::default(), DVec2::ZERO);
    found.assert_is_yard();
    assert!(found.report.summary().contains("1 meshes that looked Y up"));
    let kept = open(&desk, "yard.obj", &Options { up: Some(Up::Z), ..Options::default() });
    assert_eq!(kept.unwrap().coverage.bounds.min.y, 20.0);
}

#[test]
fn a_tile_that_is_all_facade_stands_as_the_others_do() {
    // Alone, its 5 m of wall would pass for the ground.
    let facade =
        Made::field([10, 5], 0.5, |_| 0.0).moved(|at| dvec3(10.0 + at.x, 6.2, 21.0 + at.y));
    let tiles = [yard(), facade].map(|tile| tile.moved(|at| at + dvec3(0.0, 20_000.0, 0.0)));
    for (tiles, turned) in [(tiles.clone(), 0), (tiles.map(Made::y_up), 2)] {
        let (desk, names) = (Desk::new(), ["yard.obj", "facade.obj"]);
        desk.put(names[0], tiles[0].obj()).put(names[1], tiles[1].obj());
        let found = Found::on(&desk, &names, &Options::default(), dvec2(0.0, 20_000.0));
        found.assert_is_yard();
        let notes = found.report.repaired.iter().filter(|(what, _)| what.contains("Y up"));
        assert_eq!(notes.flat_map(|(_, files)| files).count(), turned);
    }
}

#[test]
fn a_drawn_model_has_concave_faces_and_named_water() {
    let outline = [[30, 10], [30, 18], [18, 18], [18, 30], [10, 30], [10, 10]];
    let roof = String::from_iter(outline.map(|[x, y]| format!("v {x} {y} 8\n")));
    let land = "v 0 0 0\nv 40 0 0\nv 40 40 0\nv 0 40 0\nf -4 -3 -2 -1\n";
    let lake = "usemtl Water\nv 60 0 0\nv 60 40 0\nf 8 11 12 9\n";
    let found = Found::in_file("model.obj", format!("{roof}f 1 2 3 4 5 6\n{land}{lake}"));
    let rings = vec![outline.map(|[x, y]| dvec2(x.into(), y.into())).to_vec()];
    found.assert_only_building(&rescuesim_geometry::Polygon { rings }, 0.95);
    assert!(found.is_walkable(35.0, 20.0) && !found.is_walkable(50.0, 20.0));
    assert!(found.all.features.waters[0].contains(dvec2(50.0, 20.0)));
}

#[test]
fn ply_reads_in_each_encoding_and_as_points_alone_and_keeps_its_colours() {
    for format in ["ascii", "binary_little_endian", "binary_big_endian"] {
        for made in [far_yard(), far_yard().cloud()] {
            let found = found_far("yard.ply", made.ply(format));
            found.assert_is_yard();
            let (_, colours, _) = found.scenery();
            assert!(!colours.is_empty() && colours.iter().all(|&colour| colour == [255, 0, 0]));
        }
    }
}

#[test]
fn gltf_has_its_buffer_within_or_beside() {
    Found::in_file("yard.glb", yard().y_up().glb(|_| {})).assert_is_yard();
    Found::in_file("yard.gltf", yard().y_up().gltf_text(|_| {})).assert_is_yard();
    let (desk, (mut root, buffer)) = (Desk::new(), yard().y_up().gltf());
    root["buffers"][0]["uri"] = "the%20yard.bin".into();
    root["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    desk.put("the yard.bin", buffer).put("yard.gltf", root.to_string());
    Found::on(&desk, &["yard.gltf"], &Options::default(), DVec2::ZERO).assert_is_yard();
}

#[test]
fn gltf_nodes_and_centres_place_a_mesh_to_the_millimetre() {
    let half = 0.5_f64.sqrt();
    let nested = yard().moved(|at| at / 2.0).glb(|root| {
        root["nodes"] = json!([
            {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, FAR.x, 0, -FAR.y, 1]},
            {"mesh": 0, "rotation": [-half, 0, 0, half], "scale": [2, 2, 2]},
        ]);
    });
    let centre = json!({"CESIUM_RTC": {"center": FAR.extend(0.0)}});
    let centred = |made: Made| made.glb(|root| root["extensions"] = centre.clone());
    for file in [nested, centred(yard().y_up()), centred(yard())] {
        let scan = open(Desk::new().put("yard.glb", &file), "yard.glb", &Options::default());
        assert!(scan.unwrap().coverage.bounds.min.abs_diff_eq(FAR, 1e-3));
        found_far("yard.glb", file).assert_is_yard();
    }
}

#[test]
fn a_tile_on_the_globe_lands_at_its_longitude_and_latitude() {
    // 45 degrees east and north, on the ellipsoid of WGS 84.
    let centre = dvec3(3_194_419.145, 3_194_419.145, 4_487_348.409);
    let (east, up) = (dvec3(-1.0, 1.0, 0.0).normalize(), dvec3(0.5, 0.5, 0.5_f64.sqrt()));
    let tilted = yard().moved(|at| at.x * east + at.y * up.cross(east) + at.z * up);
    let file = tilted.y_up().glb(|it| it["extensions"] = json!({"CESIUM_RTC": {"center": centre}}));
    let scan = open(Desk::new().put("tile.glb", file), "tile.glb", &Options::default()).unwrap();
    assert_eq!(scan.coverage.projection.unwrap().epsg(), Some(4326));
    assert!(scan.coverage.bounds.min.abs_diff_eq(DVec2::splat(45.0), 1e-6));
}

#[test]
fn tiles_of_drone_software_are_placed_by_their_metadata() {
    let desk = Desk::new();
    let metadata = "<ModelMetadata version=\"1\"><SRS>EPSG:32633+5773</SRS>\
                    <SRSOrigin>412000,5654000,100</SRSOrigin></ModelMetadata>";
    desk.put("site/metadata.xml", metadata).put("site/Data/Tile_0/Tile_0.obj", yard().obj());
    let (scenario, report) = desk.import(&desk.request(&["site"]));
    let kind = |x, y| area_at(&scenario.map, 412_000.0 + x, 5_654_000.0 + y).unwrap().kind;
    assert!(kind(15.0, 10.0) == AreaKind::Building && kind(30.0, 25.0) != AreaKind::Building);
    assert!(report.summary().contains("After reduction") && desk.path("out/scenery.glb").is_file());
    assert!(std::fs::read_to_string(desk.path("out/map.geojson")).unwrap().contains("32633"));
}

#[test]
fn las_reads_plain_and_compressed() {
    for is_compressed in [false, true] {
        found_far("yard.las", far_yard().las(las_header(is_compressed), |_| {})).assert_is_yard();
    }
}

#[test]
fn a_las_file_in_feet_has_its_heights_in_feet() {
    let corner = DVec3::new(1_000_000.0, 200_000.0, 0.0);
    let in_feet = yard().moved(|at| corner + at / 0.3048);
    let desk = Desk::new();
    desk.put("yard.las", in_feet.las(las_header_in(2263), |_| {}));
    let (scenario, _) = desk.import(&desk.request(&["yard.las"]));
    let house = scenario.map.areas.iter().find(|area| area.kind == AreaKind::Building).unwrap();
    assert!((house.shape.area_m2() - 140.0).abs() < 20.0, "{house:?}");
    assert!((house.height - 6.0).abs() < 0.2, "{house:?}");
}

#[test]
fn a_las_file_may_be_local_or_get_its_projection_from_the_user() {
    let (desk, mut local) = (Desk::new(), las_header_in(0));
    local.vlrs[0].record_id = 2112;
    local.vlrs[0].data = b"LOCAL_CS[\"Local Coordinates (m)\",UNIT[\"metre\",1]]\0".into();
    Found::in_file("local.las", yard().las(local, |_| {})).assert_is_yard();

    desk.put("odd.las", far_yard().las(las_header_in(1), |_| {}));
    let mut request = desk.request(&["odd.las"]);
    request.projection = rescuesim_import::Projection::from_epsg(32633).ok();
    assert!(desk.import(&request).1.summary().contains("EPSG:32633"));
}
