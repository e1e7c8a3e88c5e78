use crate::*;
use rescuesim_geometry::{AreaKind, Material};
use serde_json::{Value, json};

fn feature(properties: Value, [west, south, east, north]: [f64; 4]) -> Value {
    let ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
    json!({"type": "Feature", "properties": properties, "geometry": {"type": "Polygon", "coordinates": [ring]}})
}

fn collection(features: &[Value]) -> String {
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

#[test]
fn a_room_keeps_its_shape_and_is_left_by_its_doorway() {
    let desk = Desk::new();
    let room = "GEOMETRYCOLLECTION (POLYGON ((0 0, 20 0, 20 4, 21 4, 21 5.2, 20 5.2, 20 10, 0 10, 0 0),\r\n\
                (5 4, 5 6, 7 6, 7 4, 5 4)))\r\n";
    desk.put("Room.WKT", format!("\u{feff}{room}"));
    let (Scenario { map, settings, teams, .. }, _) = desk.import(&desk.request(&["Room.WKT"]));
    let area_m2: f64 = map.areas.iter().map(|area| area.shape.area_m2()).sum();
    assert!((area_m2 - 197.2).abs() < 1e-6, "{area_m2}");
    let [exit] = &map.exits[..] else { panic!("{:?}", map.exits) };
    assert!(exit.name == "east" && exit.shape.contains(dvec2(20.9, 4.6)), "{exit:?}");
    assert_eq!((settings.groups[0].count, teams.len()), (Some(25), 1));
}

#[test]
fn geojson_says_what_each_polygon_is() {
    let desk = Desk::new();
    let site = [
        feature(Value::Null, [0.0, 0.0, 100.0, 60.0]),
        feature(json!({"kind": "wall"}), [50.0, 10.0, 51.0, 20.0]),
        feature(json!({"building": "yes", "height": "12 m"}), [10.0, 10.0, 30.0, 30.0]),
        feature(json!({"kind": "building"}), [60.0, 30.0, 80.0, 50.0]),
        feature(json!({"kind": "exit", "name": "gate \"A\""}), [98.0, 20.0, 100.0, 24.0]),
        json!({"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [1, 1]}}),
    ];
    desk.put("site.geojson", collection(&site));
    let (Scenario { map, settings, .. }, report) = desk.import(&desk.request(&["site.geojson"]));
    assert_eq!((settings.quakes.len(), settings.duration.0), (1, 5.0 * 3600.0));
    let house = area_at(&map, 20.0, 20.0).unwrap();
    assert_eq!((house.kind, house.height), (AreaKind::Building, 12.0));
    assert!(area_at(&map, 50.5, 15.0).is_none() && area_at(&map, 52.0, 15.0).is_some());
    assert_eq!(Vec::from_iter(map.exits.iter().map(|exit| &*exit.name)), ["gate \"A\""]);
    assert!(report.summary().contains("2 of 2 buildings"), "{}", report.summary());
    assert!(report.in_full().contains("no polygon\n  feature 6"), "{}", report.in_full());
}

#[test]
fn properties_are_read_as_people_type_them() {
    let desk = Desk::new();
    let site = [
        feature(Value::Null, [0.0, 0.0, 90.0, 40.0]),
        feature(
            json!({"KIND": " Building", "Height": "12,5", "material": "Steel"}),
            [10.0, 10.0, 20.0, 20.0],
        ),
        feature(json!({"kind": "", "building": 1, "height": "50 FT"}), [30.0, 10.0, 40.0, 20.0]),
        feature(json!({"kind": "building", "height": "n/a"}), [50.0, 10.0, 60.0, 20.0]),
        feature(json!({"kind": "exit", "name": ""}), [0.0, 0.0, 2.0, 2.0]),
        feature(json!({"kind": "exit", "name": "East\r\ngate "}), [88.0, 0.0, 90.0, 2.0]),
    ];
    desk.put("site.geojson", collection(&site));
    let (Scenario { map, .. }, report) = desk.import(&desk.request(&["site.geojson"]));
    let [first, second] = [15.0, 35.0].map(|x| area_at(&map, x, 15.0).unwrap());
    assert_eq!((first.height, first.material), (12.5, Material::Steel));
    assert!((second.height - 15.24).abs() < 1e-6, "{second:?}");
    assert_eq!(report.dropped["values of plans that make no sense"], ["feature 4: height \"n/a\""]);
    assert_eq!(Vec::from_iter(map.exits.iter().map(|exit| &*exit.name)), ["exit", "East gate"]);
}

#[test]
fn wkt_may_come_from_postgis_and_be_saved_in_utf16() {
    let (desk, hall) = (Desk::new(), wkt_box(450_000.0, 5_354_000.0, 450_020.0, 5_354_010.0));
    desk.put("hall.wkt", utf16(&format!("SRID=32633;{hall}\r\n")));
    let (Scenario { map, settings, .. }, _) = desk.import(&desk.request(&["hall.wkt"]));
    assert_eq!(settings.map.projection.as_deref(), Some("EPSG:32633"));
    assert_eq!(extent(&map).max, dvec2(450_020.0, 5_354_010.0));
}

#[test]
fn a_building_may_be_ticked() {
    let desk = Desk::new();
    let site = [
        feature(json!({"building": false}), [0.0, 0.0, 60.0, 40.0]),
        feature(json!({"building": true}), [10.0, 10.0, 30.0, 30.0]),
    ];
    desk.put("site.geojson", collection(&site));
    let (Scenario { map, .. }, _) = desk.import(&desk.request(&["site.geojson"]));
    let is_built = |x| area_at(&map, x, 20.5).unwrap().kind == AreaKind::Building;
    assert!(is_built(20.0) && !is_built(50.5));
}

#[test]
fn geojson_in_degrees_lands_in_its_utm_zone() {
    let desk = Desk::new();
    desk.put("square.json", collection(&[feature(json!({}), [151.2, -33.87, 151.201, -33.869])]));
    let (Scenario { map, settings, .. }, _) = desk.import(&desk.request(&["square.json"]));
    assert_eq!(settings.map.projection.as_deref(), Some("EPSG:32756"));
    assert!(
        area_at(&map, 333_512.0, 6_250_802.0).is_some()
            && area_at(&map, 333_509.0, 6_250_802.0).is_none()
    );
}

#[test]
fn no_exit_leads_into_the_sea() {
    let desk = Desk::new();
    let (quay, sea) = ([0.0, 0.0, 60.0, 40.0], [-50.0, -80.0, 110.0, -2.0]);
    desk.put(
        "port.geojson",
        collection(&[feature(json!({}), quay), feature(json!({"kind": "water"}), sea)]),
    );
    let (Scenario { map, .. }, _) = desk.import(&desk.request(&["port.geojson"]));
    assert_eq!(Vec::from_iter(map.exits.iter().map(|exit| &*exit.name)), ["east", "north", "west"]);
}
