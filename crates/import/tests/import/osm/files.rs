//! Files as the API, Overpass and editors write them, and broken ones.

use super::*;
use crate::extent;
use rescuesim_geometry::AreaKind;
use rescuesim_import::{Clip, Request};
use std::io::Read;

#[test]
fn a_village_imports_without_its_ferry_and_its_long_road() {
    let far = village().way(3, &[(0, -20), (0, -300_000)], "route=ferry").way(
        4,
        &[(100, 0), (90_000, 0)],
        "highway=primary",
    );
    let (desk, text) = (Desk::new(), format!("\u{feff}{}", far.xml().replace('\n', "\r\n")));
    let (scenario, _) = desk.import(&desk.put("village.OSM", text).request(&["village.OSM"]));
    assert!(extent(&scenario.map).size().max_element() < 1200.0);
    let houses = scenario.map.areas.iter().filter(|area| area.kind == AreaKind::Building);
    assert_eq!(Vec::from_iter(houses.map(|house| house.refuge)), [true]);
}

#[test]
fn absent_nodes_split_a_street_and_shorten_an_outline() {
    let street = village().way(3, &[(0, 0), (0, -9), (0, -20), (0, -30), (0, -40)], "highway=path");
    let (features, report) = street.without_node((0, -20)).without_node((10, 20)).read();
    assert_eq!((features.streets.len(), sizes_m2(&features)), (3, vec![50.0]));
    assert_eq!(report.repaired["buildings whose outline had gaps"], ["way 2"]);
}

#[test]
fn extracts_may_overlap_and_editors_delete_and_add() {
    let before = village().square(3, (50, 10), 5, "building=yes").xml();
    let edited =
        village().square(3, (50, 10), 5, "building=yes").square(-1, (70, 10), 4, "building=yes");
    let edited = edited.xml().replace("<way id='3'", "<way id='3' action='delete'");
    let another = village().square(-1, (90, 10), 3, "building=yes").xml();
    let (features, _) = read(&[before, edited, another]);
    assert_eq!((features.streets.len(), sizes_m2(&features)), (1, vec![9.0, 16.0, 100.0]));
}

#[test]
fn overpass_may_give_positions_in_place_of_nodes() {
    let nodes = [(0.0, 0.0), (10.0, 0.0), (10.0, 10.0), (0.0, 0.0)].map(|(x, y)| degrees(x, y));
    let nodes = nodes.map(|at| format!("<nd lon='{}' lat='{}'/>", at.x, at.y)).concat();
    let tags = Drawing::tags("type=multipolygon building=yes name=B&B");
    let member = format!("<member type='way' ref='5' role='outer'>{nodes}</member>");
    let (features, _) =
        Drawing(format!("<note>ODbL</note><relation id='1'>{member}{tags}</relation>")).read();
    assert_eq!(sizes_m2(&features), [50.0]);
}

#[test]
fn broken_and_foreign_xml_is_refused_with_its_cause() {
    let (desk, whole) = (Desk::new(), village().xml());
    let cases = [
        (whole.replace("</osm>", ""), "cut off"),
        (whole[..whole.len() - 40].into(), "cut off"),
        (whole.replace("</osm>", "<remark> runtime error: timed out </remark></osm>"), "timed out"),
        (whole.replace("lat='0'", "lat='north'"), "not a number"),
        (whole.replace("lat='0'", "lat='91'"), "no place on Earth"),
        ("<html><body>Too many requests</body></html>".into(), "not OpenStreetMap"),
        ("Too many requests".into(), "not OpenStreetMap"),
        ("<osm/>".into(), "no way"),
    ];
    for (text, cause) in cases {
        desk.assert_refused(
            &desk.put("town.osm", text).request(&["town.osm"]),
            &["town.osm", cause],
        );
    }
}

#[test]
fn packed_xml_reads_as_plain_and_is_refused_when_it_is_cut_off() {
    let (desk, text) = (Desk::new(), village().xml());
    // In two streams, as tools write it that pack on several cores.
    let (start, end) = text.as_bytes().split_at(text.len() / 2);
    let bytes = |packer: &mut dyn Read| {
        let mut bytes = Vec::new();
        packer.read_to_end(&mut bytes).map(|_| bytes).unwrap()
    };
    let gzip = |part| bytes(&mut flate2::read::GzEncoder::new(part, Default::default()));
    let bzip2 = |part| bytes(&mut bzip2::read::BzEncoder::new(part, Default::default()));
    let packed = [[gzip(start), gzip(end)].concat(), [bzip2(start), bzip2(end)].concat()];
    for (name, packed) in ["town.osm.gz", "town.OSM.BZ2"].into_iter().zip(packed) {
        let request = Request { overwrite: true, ..desk.request(&[name]) };
        desk.put(name, &packed[..packed.len() - 3]).assert_refused(&request, &[name, "cut off"]);
        let (_, report) = desk.put(name, packed).import(&request);
        assert!(report.summary().contains("1 of 1 buildings"), "{}", report.summary());
    }
}

#[test]
fn a_league_folder_has_the_credit() {
    let (desk, town) = (Desk::new(), village().square(3, (50, 10), 10, "building=yes"));
    desk.put("town.osm", town.xml());
    desk.import(&Request { league: true, ..desk.request(&["town.osm"]) });
    assert!(std::fs::read_to_string(desk.path("out/league/NOTICE.txt")).unwrap().contains("ODbL"));
}

#[test]
fn a_clipped_town_has_exits_only_where_its_ways_leave_the_map() {
    // Two networks, each with streets that end in the middle.
    let half = |town: Drawing, side: i32| {
        let id = i64::from(10 + 5 * side);
        let town = town.way(
            id,
            &[(400 * side, 0), (100 * side, 0), (40 * side, 0)],
            "highway=residential",
        );
        let town = town.way(
            id + 1,
            &[(100 * side, -400), (100 * side, 0), (100 * side, 60)],
            "highway=residential",
        );
        town.square(id + 2, (150 * side, 10), 10, "building=yes")
    };
    let north = half(half(Drawing::default(), -1), 1).square(30, (95, 145), 10, "building=yes");
    let (desk, window) =
        (Desk::new(), Bounds { min: dvec2(-200.0, -150.0), max: dvec2(200.0, 150.0) });
    desk.put("town.osm", north.xml());
    let clip = Some(Clip(Bounds { min: ORIGIN + window.min, max: ORIGIN + window.max }));
    let projection = Projection::from_epsg(32631).ok();
    let map = desk.import(&Request { clip, projection, ..desk.request(&["town.osm"]) }).0.map;
    let places =
        Vec::from_iter(map.exits.iter().map(|it| it.shape.centroid() + map.origin - ORIGIN));
    let ends = [[-200.0, 0.0], [200.0, 0.0], [-100.0, -150.0], [100.0, -150.0]];
    let has_exit = |end: &[f64; 2]| places.iter().any(|at| at.distance((*end).into()) < 2.0);
    assert!(places.len() == 4 && ends.iter().all(has_exit), "{places:?}");
}
