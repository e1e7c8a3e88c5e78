use crate::*;
use glam::DVec2;
use rescuesim_import::Projection;
use std::io::Cursor;
use tiff::encoder::{TiffEncoder, colortype::GrayI16};
use tiff::tags::Tag;

fn slope(point: DVec2) -> f64 {
    100.0 + 0.2 * point.x - 0.1 * point.y
}

/// Of 40 x 40 cells of 5 m.
pub fn ascii(corner: DVec2, height: impl Fn(DVec2) -> f64) -> String {
    let cells = (0..40).rev().flat_map(|y| (0..40).map(move |x| dvec2(x.into(), y.into())));
    let heights = Vec::from_iter(cells.map(|cell| height(corner + (cell + 0.5) * 5.0).to_string()));
    format!(
        "ncols 40\nnrows 40\nxllcorner {}\nyllcorner {}\ncellsize 5\n{}",
        corner.x,
        corner.y,
        heights.join(" ")
    )
}

/// Like a tile of SRTM: whole metres in degrees, tied by the middle of a cell, in several strips.
/// It begins at 11 E, 47.01 N and rises by 10 m with each cell to the east.
pub fn geotiff(code: u16) -> Vec<u8> {
    geotiff_with_heights_in(code, 0)
}

/// A `vertical` system of 0 is none.
fn geotiff_with_heights_in(code: u16, vertical: u16) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<GrayI16>(30, 20).unwrap();
    image.rows_per_strip(3).unwrap();
    let (tags, keys) = (
        image.encoder(),
        [1, 1, 0, 4, 1024, 0, 1, 2, 1025, 0, 1, 2, 2048, 0, 1, code, 4096, 0, 1, vertical],
    );
    tags.write_tag(Tag::ModelPixelScaleTag, &[0.0005, 0.0005, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 11.0, 47.01, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "-1").unwrap();
    let height = |cell: i16| if cell == 310 { -1 } else { 10 * (cell % 30) + cell / 30 };
    image.write_data(&Vec::from_iter((0..600).map(height))).unwrap();
    bytes.into_inner()
}

#[test]
fn a_folder_of_tiles_is_one_terrain_with_ground_where_there_is_data() {
    let desk = Desk::new();
    let is_hole =
        |at: DVec2| at.distance(dvec2(100.0, 100.0)) < 8.0 || (at.x > 300.0 && at.y > 100.0);
    let height = |at| if is_hole(at) { -9999.0 } else { slope(at) };
    desk.put("tiles/a.asc", ascii(DVec2::ZERO, height))
        .put("tiles/B.ASC", ascii(dvec2(200.0, 0.0), height));
    desk.put("tiles/notes.txt", "flown in May");
    let (Scenario { map, .. }, _) = desk.import(&desk.request(&["tiles"]));
    let relief = map.relief.as_ref().unwrap();
    for at in [dvec2(2.5, 197.5), dvec2(200.0, 50.0), dvec2(397.5, 2.5), dvec2(100.0, 100.0)] {
        assert!((relief.height_at(at) - slope(at)).abs() < 0.1, "{at}");
    }
    assert!(area_at(&map, 101.0, 101.5).is_some() && area_at(&map, 351.0, 50.5).is_some());
    assert!(area_at(&map, 350.0, 150.0).is_none() && !map.exits.is_empty());
}

#[test]
fn a_geotiff_in_degrees_lies_under_a_plan_in_another_projection() {
    let desk = Desk::new();
    let austria = Projection::from_epsg(31287).unwrap();
    let spot = Projection::lon_lat().convert(&austria, dvec2(11.003, 47.004));
    desk.put("hill.tif", geotiff(4326));
    desk.put("yard.wkt", wkt_box(spot.x - 90.0, spot.y - 90.0, spot.x + 90.0, spot.y + 90.0));
    let request = desk.request(&["hill.tif", "yard.wkt"]);
    desk.assert_refused(
        &request,
        &["does not overlap", "yard.wkt names no projection", "--projection"],
    );
    let (Scenario { map, settings, .. }, _) =
        desk.import(&Request { projection: Some(austria), ..request });
    assert_eq!(settings.map.projection.as_deref(), Some("EPSG:31287"));
    assert!(map.bounds().size().abs_diff_eq(DVec2::splat(180.0), 0.01));
    let height_m = map.relief.unwrap().height_at(spot - map.origin);
    assert!((height_m - 72.0).abs() < 0.1, "{height_m}");
}

#[test]
fn heights_are_in_the_unit_of_the_vertical_system() {
    // NAVD88, in metres and in the feet of the United States.
    let [metres, feet] = [5703, 6360].map(|vertical| {
        let desk = Desk::new();
        desk.put("hill.tif", geotiff_with_heights_in(4326, vertical));
        let map = desk.import(&desk.request(&["hill.tif"])).0.map;
        map.relief.as_ref().unwrap().height_at(map.bounds().min + 300.0)
    });
    assert!(metres > 50.0 && (feet / metres - 0.3048).abs() < 1e-4, "{metres}, {feet}");
}

#[test]
fn a_grid_in_metres_is_not_told_to_give_metres() {
    let desk = Desk::new();
    desk.put("hill.asc", ascii(DVec2::ZERO, slope)).put("hill.prj", "EPSG:4326");
    desk.assert_refused(&desk.request(&["hill.asc"]), &["line 5", "its projection is in degrees"]);
}

#[test]
fn a_scenario_takes_no_geotiff_in_degrees() {
    let desk = Desk::new();
    desk.put("hill.tif", geotiff(4326)).put("scene.toml", "map.terrain = 'hill.tif'");
    let error =
        rescuesim_scenario::load(desk.path("scene.toml").to_str().unwrap(), &[]).unwrap_err();
    assert!(error.to_string().contains("EPSG:4326, is not in true metres"), "{error}");
}

#[test]
fn imported_land_has_cliffs() {
    let desk = Desk::new();
    desk.put(
        "crag.asc",
        ascii(DVec2::ZERO, |at| (60.0 - 2.0 * at.distance(dvec2(100.0, 100.0))).max(0.0)),
    );
    let is_walkable = |files: &[&str]| {
        let (Scenario { map, .. }, _) =
            desk.import(&Request { overwrite: true, ..desk.request(files) });
        let mesh = rescuesim_geometry::NavMesh::new(&map).unwrap();
        [dvec2(115.0, 101.0), dvec2(150.0, 101.0)]
            .map(|at| mesh.locate(at, 0).is_some_and(|cell| !mesh.is_cliff(cell)))
    };
    assert_eq!(is_walkable(&["crag.asc"]), [false, true]);
    let hut = |at: i32| {
        let ring = [[at, at], [at + 10, at], [at + 10, at + 10], [at, at + 10], [at, at]];
        let geometry = serde_json::json!({"type": "Polygon", "coordinates": [ring]});
        serde_json::json!({"type": "Feature", "properties": {"kind": "building"}, "geometry": geometry})
    };
    let huts = serde_json::json!({"type": "FeatureCollection", "features": [hut(20), hut(170)]});
    desk.put("huts.geojson", huts.to_string());
    assert_eq!(is_walkable(&["crag.asc", "huts.geojson"]), [false, true]);
}

#[test]
fn a_rock_face_imports_without_people() {
    let desk = Desk::new();
    desk.put("face.asc", ascii(DVec2::ZERO, |at| 2.0 * (at.x + at.y)));
    let (Scenario { settings, .. }, _) = desk.import(&desk.request(&["face.asc"]));
    assert!(settings.groups.is_empty() && settings.agents.is_empty());
}
