use crate::*;
use glam::dvec2;
use rescuesim_geometry::{Area, AreaId, AreaKind, Facility};
use rescuesim_world::standard::*;

/// Road 20 is 10 m square. East of it stands building 30, a C whose centroid is not inside it.
const NODES: [(i32, i32); 10] =
    [(0, 0), (10, 0), (10, 10), (0, 10), (20, 0), (20, 2), (12, 2), (12, 8), (20, 8), (20, 10)];
const ROAD: [usize; 4] = [0, 1, 2, 3];
const BUILDING: [usize; 8] = [1, 4, 5, 6, 7, 8, 9, 2];

/// One item to a line, with nodes that lie 100 m west and 50 m north of where they end up.
pub fn gml() -> String {
    let node = |(id, (x, y)): (usize, (i32, i32))| {
        let point = format!("<g:coordinates>{},{}</g:coordinates>", x - 100, y + 50);
        format!(
            "<g:Node g:id='{id}'><g:pointProperty><g:Point>{point}</g:Point></g:pointProperty></g:Node>\n"
        )
    };
    let (mut edges, mut faces) = (String::new(), Vec::new());
    for (ring, beyond) in [(&ROAD[..], 30), (&BUILDING[..], 20)] {
        let mut face = String::new();
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let (low, high) = (from.min(to), from.max(to));
            let (id, sign) = (low * 10 + high, if from < to { '+' } else { '-' });
            let end =
                |sign, node| format!("<g:directedNode orientation='{sign}' x:href='#{node}'/>");
            edges += &format!("<g:Edge g:id='{id}'>{}{}</g:Edge>\n", end('-', low), end('+', high));
            let door = if id == 12 { format!("r:neighbour='{beyond}'") } else { String::new() };
            face += &format!("<g:directedEdge orientation='{sign}' x:href='#{id}' {door}/>\n");
        }
        faces.push(face);
    }
    let nodes = String::from_iter(NODES.into_iter().enumerate().map(node));
    format!(
        "<r:map xmlns:r='urn:roborescue:map:gml' xmlns:g='http://www.opengis.net/gml'
        xmlns:x='http://www.w3.org/1999/xlink'>
        <r:buildinglist><r:building g:id='30'><g:Face r:floors='3'>\n{}</g:Face></r:building>
        </r:buildinglist><r:roadlist><r:road g:id='20'><g:Face>\n{}</g:Face></r:road></r:roadlist>
        <r:nodelist>\n{nodes}</r:nodelist><r:edgelist>\n{edges}</r:edgelist></r:map>",
        faces[1], faces[0]
    )
}

pub const XML: &str = "<s:scenario xmlns:s='urn:roborescue:map:scenario'>
    <s:civilian s:location='30'/><s:civilian s:location='20'/><s:civilian s:location='20'/>
    <s:refuge s:location='30'/>
    <s:fire s:location='30'/>
    <s:policeforce s:location='20'/><s:hydrant s:location='20'/>
    </s:scenario>";

fn try_league(gml: &str, xml: &str) -> Result<Scenario, ScenarioError> {
    let files = [("quarter/map/map.gml", gml), ("quarter/map/scenario.xml", xml)];
    try_load("map.league = 'quarter'", &files, &[])
}

#[test]
fn a_folder_gives_its_map_people_and_fires() {
    let scenario = try_league(&gml(), XML).unwrap();
    let [road, house] = &scenario.map.areas[..] else { panic!() };
    assert_eq!((road.id, road.kind, road.refuge), (AreaId(20), AreaKind::Road, false));
    assert_eq!(road.shape.rings[0], ROAD.map(|n| dvec2(NODES[n].0.into(), NODES[n].1.into())));
    assert_eq!(road.neighbours, [None, Some(AreaId(30)), None, None]);
    assert_eq!((house.floors, house.refuge, house.shape.area_m2()), (3, true, 52.0));
    assert_eq!(scenario.settings.fires[0].building, 30);
    assert_eq!(scenario.teams, ["rescue"]);
    assert_eq!(scenario.map.hydrants[0].shape, road.shape);

    assert_eq!(column(&scenario, KIND), [4, CIVILIAN, CIVILIAN, CIVILIAN]);
    assert_eq!(column(&scenario, AREA), [20, 30, 20, 20]);
    assert_eq!(column(&scenario, STATUS), [PRESENT; 4]);
    let points = positions(&scenario);
    assert_eq!(points[0], Vec2::new(5.0, 5.0));
    assert!(house.shape.contains(points[1].as_dvec2()));
    assert!(points[2..].iter().all(|point| (0.4..2.0).contains(&point.distance(points[0]))));
}

#[test]
fn a_folder_is_a_scenario_by_itself() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("quarter");
    fs::create_dir_all(folder.join("map")).unwrap();
    fs::write(folder.join("map/map.gml"), gml()).unwrap();
    let load = || rescuesim_scenario::load(folder.to_str().unwrap(), &["group.0.count=9".into()]);
    assert_refused(load(), "scenario.xml", "cannot read", "copy the file");
    assert!(!load().unwrap_err().to_string().contains("-->"));
    assert_refused(try_load("map.league = 'q'", &[], &[]), "scene.toml:1:", "cannot read", "path");
    fs::write(folder.join("map/scenario.xml"), XML).unwrap();
    let scenario = load().unwrap();
    assert_eq!((&*scenario.name, positions(&scenario).len()), ("quarter", 13));
    assert!(scenario.notes[0].contains("test map"));
}

#[test]
fn an_outline_may_close_with_its_first_edge_again() {
    let first = "<g:directedEdge orientation='+' x:href='#1' />";
    let repeated = gml().replace("</g:Face></r:road>", &format!("{first}</g:Face></r:road>"));
    assert_eq!(try_league(&repeated, XML).unwrap().map, try_league(&gml(), XML).unwrap().map);
}

#[test]
fn a_fault_in_the_map_names_its_line() {
    let gml = gml();
    let line_of = |text: &str| gml[..gml.find(text).unwrap()].matches('\n').count() + 1;
    for (sound, faulty, problem, remedy) in [
        ("-88,52", "-88;52", "\"-88;52\" is not a point", "give x,y"),
        ("-88,52", "1e9,52", "node 6 lies 1000000080 m", "25000 m across"),
        ("-88,52", "-88,-1e9", "node 6 lies", "25000 m across"),
        ("x:href='#45'", "x:href='#46'", "no edge 46", "edgelist"),
        ("x:href='#9'/>", "x:href='#99'/>", "no node 99", "nodelist"),
        ("neighbour='30'", "neighbour='31'", "no building or road 31", "remove `neighbour`"),
        ("floors='3'", "floors='III'", "\"III\"", "whole number"),
        ("orientation='+' x:href='#45'", "x:href='#45'", "orientation", "\"+\""),
        ("</r:nodelist>", "</r:nodes>", "not sound XML", "repair"),
        ("urn:roborescue:map:gml", "urn:other", "not a league map", "urn:roborescue:map:gml"),
    ] {
        let place = format!("map.gml:{}:", line_of(sound));
        assert_refused(try_league(&gml.replacen(sound, faulty, 1), XML), &place, problem, remedy);
    }
    let crossed = try_league(&gml.replace("-88,52", "-88,45"), XML);
    assert_refused(crossed, "map.gml:3:", "area 30 crosses itself", "in order");
}

#[test]
fn a_fault_in_the_scenario_names_its_line() {
    for (faulty, problem, remedy) in [
        ("fire s:location='31'", "no building or road 31", "in map.gml"),
        ("fire s:location='20'", "20 is a road", "a building"),
        ("hydrant s:location='30'", "30 is a building", "a road"),
        ("refuge s:location='30' s:bedCapacity='-1'", "is -1", "0 or more"),
        ("aftershock s:time='5' s:intensity='1,5'", "\"1,5\"", "a number"),
        ("fire", "has no `location`", "add one"),
    ] {
        let loaded = try_league(&gml(), &XML.replace("fire s:location='30'", faulty));
        assert_refused(loaded, "scenario.xml:4:", problem, remedy);
    }
}

fn with(elements: &str) -> String {
    XML.replace("</s:scenario>", &format!("{elements}</s:scenario>"))
}

#[test]
fn a_building_becomes_what_comes_last_in_the_league_s_order() {
    let house = |elements: &str| {
        let scenario = try_league(&gml(), &with(elements)).unwrap();
        let Area { refuge, beds, facility, importance, .. } = scenario.map.areas[1];
        ((refuge, beds, facility, importance), scenario)
    };
    assert_eq!(house("").0, (true, 1000, None, 1));
    assert_eq!(house("<s:refuge s:location='30' s:bedCapacity='7'/>").0, (true, 7, None, 1));
    let station = "<s:gasstation s:location='30'/>";
    assert_eq!(house(station).0, (false, 0, Some(Facility::GasStation), 5));

    let centres = "<s:ambulancecentre s:location='30'/><s:firestation s:location='30'/>";
    let (facts, scenario) = house(&format!("{centres}{station}"));
    assert_eq!(facts, (false, 0, Some(Facility::Centre), 1));
    assert_eq!(column(&scenario, KIND)[..3], [POLICE, AMBULANCE_CENTRE, CIVILIAN]);
    assert_eq!((column(&scenario, STATUS)[1], column(&scenario, AREA)[1]), (FIXED, 30));
    assert_eq!(positions(&scenario)[1], scenario.map.areas[1].shape.centroid().as_vec2());
}

#[test]
fn more_civilians_than_fit_are_all_there_from_the_start() {
    let scenario =
        try_league(&gml(), &with(&"<s:civilian s:location='30'/>".repeat(3000))).unwrap();
    assert_eq!(column(&scenario, STATUS), [PRESENT; 3004]);
    let house = &scenario.map.areas[1].shape;
    assert!(positions(&scenario)[4..].iter().all(|point| house.contains(point.as_dvec2())));
}
