//! Files as the API, Overpass and editors write them, and broken ones.

use super::*;
use crate::extent;
use rescuesim_geometry::AreaKind;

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
