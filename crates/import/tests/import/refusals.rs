use crate::terrains::{ascii, geotiff};
use crate::*;
use glam::DVec2;

#[test]
fn a_cut_off_or_foreign_file_is_refused_by_name() {
    let (grid, tiff) = (ascii(DVec2::ZERO, |_| 1.0), geotiff(4326));
    let cases: [(&str, &[u8], &str); 11] = [
        ("hill.asc", &grid.as_bytes()[..500], "cut off"),
        ("hill.asc", &tiff, "no text"),
        ("hill.tif", &tiff[..700], "cut off"),
        ("hill.tif", grid.as_bytes(), "no TIFF"),
        ("hall.wkt", b"POLYGON ((0 0, 9 0, 9", "bad WKT"),
        ("hall.wkt", b"LINESTRING (0 0, 9 0)", "polygons"),
        ("hall.wkt", b"", "empty"),
        ("hall.geojson", br#"{"type": "Polygon", "coordinates": [[[0, 0], [9"#, "cut off"),
        ("hall.geojson", br#"{"name": "a list"}"#, "no GeoJSON"),
        ("hall.geojson", br#"{"type": "Point", "coordinates": [0, 0]}"#, "no polygon"),
        ("hall.dwg", b"AC1032", ".geojson"),
    ];
    for (name, contents, cause) in cases {
        let desk = Desk::new();
        desk.put(name, contents).assert_refused(&desk.request(&[name]), &[name, cause]);
    }
    let desk = Desk::new();
    desk.assert_refused(&desk.request(&["absent.osm"]), &["absent.osm"]);
}

#[test]
fn files_that_do_not_overlap_are_refused() {
    let desk = Desk::new();
    desk.put("hill.asc", ascii(DVec2::ZERO, |_| 1.0))
        .put("hall.wkt", wkt_box(300.0, 0.0, 320.0, 9.0));
    desk.assert_refused(
        &desk.request(&["hall.wkt", "hill.asc"]),
        &["hall.wkt", "does not overlap", "hill.asc"],
    );
    let clip = Some("500,0,600,100".parse().unwrap());
    desk.assert_refused(
        &Request { clip, ..desk.request(&["hill.asc"]) },
        &["--clip", "[200, 200]"],
    );
}

#[test]
fn an_unknown_or_impossible_projection_is_refused() {
    let desk = Desk::new();
    desk.put("hill.tif", geotiff(9)).put("hall.wkt", wkt_box(300.0, 0.0, 320.0, 9.0));
    desk.assert_refused(&desk.request(&["hill.tif"]), &["hill.tif", "EPSG:9 is unknown"]);
    for text in ["PROJCS[\"cut off", "+proj=nonsense", "Gauss"] {
        desk.put("hall.prj", text)
            .assert_refused(&desk.request(&["hall.wkt"]), &["hall.prj", "unknown"]);
    }
    desk.put("hall.prj", "EPSG:4326")
        .assert_refused(&desk.request(&["hall.wkt"]), &["hall.wkt", "nowhere in EPSG:4326"]);
}

#[test]
fn inputs_past_the_limits_are_refused_before_they_are_read() {
    let desk = Desk::new();
    desk.put("hall.wkt", wkt_box(0.0, 0.0, 50_000.0, 30_000.0));
    desk.assert_refused(&desk.request(&["hall.wkt"]), &["hall.wkt", "50 x 30 km", "--clip"]);
    desk.put("hill.asc", "ncols 900000 nrows 900000 xllcorner 0 yllcorner 0 cellsize 0.02 1 2");
    desk.assert_refused(&desk.request(&["hill.asc"]), &["hill.asc", "over the limit"]);
}

#[test]
fn a_place_in_which_no_scenario_runs_is_refused_without_naming_a_file_that_is_gone() {
    let desk = Desk::new();
    desk.put("shelf.wkt", wkt_box(0.0, 0.0, 9.0, 0.2));
    let message = import(&desk.request(&["shelf.wkt"])).unwrap_err().to_string();
    assert!(message.starts_with("shelf.wkt: no scenario that runs"), "{message}");
    assert!(!message.contains("scenario.toml") && !message.contains(".import"), "{message}");
}
