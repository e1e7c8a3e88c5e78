use crate::*;
use glam::DVec2;
use rescuesim_import::Projection;

/// In ESRI's form, with neither code nor datum shift.
const DUTCH_GRID: &str = r#"PROJCS["RD_New",GEOGCS["GCS_Amersfoort",DATUM["D_Amersfoort",
SPHEROID["Bessel_1841",6377397.155,299.1528128]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],
PROJECTION["Double_Stereographic"],PARAMETER["False_Easting",155000.0],PARAMETER["False_Northing",463000.0],
PARAMETER["Central_Meridian",5.38763888888889],PARAMETER["Scale_Factor",0.9999079],
PARAMETER["Latitude_Of_Origin",52.1561605555556],UNIT["Meter",1.0]]"#;

#[test]
fn projections_agree_with_proj_and_only_true_metres_make_a_frame() {
    // By pyproj 3.7.
    let cases = [
        ("EPSG:31287", [11.4, 47.3], [253_901.76, 379_652.88], true),
        (DUTCH_GRID, [4.36, 52.01], [84_477.28, 447_346.85], true),
        ("urn:ogc:def:crs:EPSG::27700", [-0.1, 51.5], [531_979.29, 179_606.91], true),
        (
            "+proj=utm +zone=56 +south +datum=WGS84",
            [151.2, -33.87],
            [333_510.65, 6_250_800.24],
            true,
        ),
        ("epsg:2263", [-73.98, 40.75], [989_791.46, 212_522.52], false),
        ("3857", [14.32, 48.34], [1_594_095.11, 6_163_606.27], false),
    ];
    for (name, lon_lat, wanted, is_metric) in cases {
        let projection = Projection::parse(name).unwrap();
        let found = Projection::lon_lat().convert(&projection, lon_lat.into());
        assert!(found.distance(wanted.into()) < 0.1, "{name}: {found}");
        assert_eq!(projection.is_metric_at(found), is_metric, "{name}");
    }
}

#[test]
fn a_compound_system_has_the_map_of_its_first_code_and_the_heights_of_its_second() {
    let feet = 1200.0 / 3937.0;
    let esri = format!(r#"{DUTCH_GRID},VERTCS["NAP",VDATUM["Peil"],UNIT["Foot",0.3048]]"#);
    for (name, code, unit_m) in [
        ("EPSG:32633+5773", 32633, 1.0),
        ("epsg:26918 + epsg:6360", 26918, feet),
        ("EPSG:2263+5703", 2263, 1.0),
        ("urn:ogc:def:crs,crs:EPSG::26918,crs:EPSG::6360", 26918, feet),
        (&esri, 28992, 0.3048),
        ("+init=epsg:32633", 32633, 1.0),
    ] {
        let found = Projection::parse(name).unwrap();
        assert_eq!((found.epsg(), found.height_unit_m()), (Some(code), unit_m), "{name}");
    }
    assert!(["EPSG:32633+", "EPSG:32633+up"].iter().all(|name| Projection::parse(name).is_err()));
}

#[test]
fn a_prj_file_may_say_local_metres() {
    let (desk, local) = (Desk::new(), r#"LOCAL_CS["Site",LOCAL_DATUM["Peg",0],UNIT["Meter",1.0]]"#);
    desk.put("hall.wkt", wkt_box(0.0, 0.0, 20.0, 10.0));
    desk.put("hall.prj", local.replace("\"Meter\",1.0", "\"Foot\",0.3048"));
    desk.assert_refused(&desk.request(&["hall.wkt"]), &["hall.prj", "units of 0.3048 m"]);
    let (scenario, _) = desk.import(&desk.put("hall.prj", local).request(&["hall.wkt"]));
    assert_eq!(scenario.settings.map.projection, None);
    assert_eq!(extent(&scenario.map).size(), dvec2(20.0, 10.0));
}

#[test]
fn a_clip_is_in_degrees_even_where_those_numbers_are_on_the_map_as_metres() {
    let desk = Desk::new();
    desk.put("yard.wkt", wkt_box(0.0, 0.0, 200.0, 200.0));
    desk.put("yard.prj", "+proj=tmerc +lon_0=14.32 +lat_0=48.337 +datum=WGS84");
    let clip = Some("14.32,48.337,14.321,48.338".parse().unwrap());
    let (part, _) = desk.import(&Request { clip, ..desk.request(&["yard.wkt"]) });
    assert!(
        extent(&part.map).size().abs_diff_eq(dvec2(74.1, 111.2), 0.2),
        "{:?}",
        extent(&part.map)
    );
}

#[test]
fn a_folder_is_no_import_for_the_names_of_its_files() {
    let desk = Desk::new();
    desk.put("hall.wkt", wkt_box(0.0, 0.0, 20.0, 10.0));
    desk.put("out/map.geojson", "mine").put("out/report.txt", "What we found at the site in May");
    let replacing = Request { overwrite: true, ..desk.request(&["hall.wkt"]) };
    desk.assert_refused(&replacing, &["map.geojson that no import wrote"]);
}

#[test]
fn a_file_in_web_mercator_is_brought_to_true_metres_and_clipped_in_degrees() {
    let desk = Desk::new();
    desk.put("yard.wkt", wkt_box(1_594_000.0, 6_163_500.0, 1_594_300.0, 6_163_800.0));
    desk.put("yard.prj", "EPSG:3857");
    let (whole, _) = desk.import(&desk.request(&["yard.wkt", "yard.prj"]));
    assert_eq!(whole.settings.map.projection.as_deref(), Some("EPSG:32633"));
    // 300 m times the cosine of the latitude.
    let side_m = whole.map.areas.iter().map(|area| area.shape.area_m2()).sum::<f64>().sqrt();
    assert!((side_m - 199.4).abs() < 0.5, "{side_m}");

    let clip = Some("14.32,48.34,15,49".parse().unwrap());
    let (part, _) = desk.import(&Request { clip, overwrite: true, ..desk.request(&["yard.wkt"]) });
    let (part, whole) = (extent(&part.map), extent(&whole.map));
    assert!(part.max.distance(whole.max) < 2.0, "{part:?}");
    assert!(part.size().abs_diff_eq(DVec2::new(137.0, 129.0), 4.0), "{part:?}");
}

#[test]
fn an_import_replaces_only_an_import_and_only_when_told() {
    let desk = Desk::new();
    desk.put("hall.wkt", wkt_box(0.0, 0.0, 20.0, 10.0)).put("out/scenario.toml", "mine");
    let replacing = Request { overwrite: true, ..desk.request(&["hall.wkt"]) };
    desk.assert_refused(&replacing, &["scenario.toml that no import wrote"]);

    fs::rename(desk.path("out/scenario.toml"), desk.path("out/mine.toml")).unwrap();
    desk.import(&desk.request(&["hall.wkt"]));
    desk.put("out/terrain.tif", "stale");
    desk.assert_refused(&desk.request(&["hall.wkt"]), &["--overwrite"]);
    desk.assert_refused(
        &Request { overwrite: true, ..desk.request(&["out/map.geojson"]) },
        &["would be replaced"],
    );
    desk.import(&replacing);
    let names = fs::read_dir(desk.path("out")).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(fs::read_to_string(desk.path("out/replaced-1/terrain.tif")).unwrap(), "stale");
    let wanted =
        ["map.geojson", "mine.toml", "preview.png", "replaced-1", "report.txt", "scenario.toml"];
    assert_eq!(Vec::from_iter(std::collections::BTreeSet::from_iter(names)), wanted);
}
