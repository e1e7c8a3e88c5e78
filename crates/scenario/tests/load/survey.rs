//! What `check` says about a map's ways.

use crate::league::{XML, gml};
use crate::*;

#[test]
fn a_slit_is_named_and_so_is_what_lies_behind_it() {
    let hall = |width: f64| {
        let top = 5.0 + width;
        let ring = format!(
            "0 0, 10 0, 10 5, 11 5, 11 0, 20 0, 20 10, 11 10, 11 {top}, 10 {top}, 10 10, 0 10, 0 0"
        );
        let exit = format!("[[exit]]\nname = 'west'\narea = {}", rectangle(0, 0, 1, 10));
        load(&format!("map.walkable = 'POLYGON (({ring}))'\n{exit}"), &[], &[]).survey()
    };
    let [slit, behind] = &hall(0.2)[..] else { panic!("{:?}", hall(0.2)) };
    assert!(slit.contains("too narrow to pass: 1\n  0.20 m at (1"), "{slit}");
    assert!(behind.contains("refuge and exit: 1\n  90 m2 of area 1 at"), "{behind}");
    assert_eq!(hall(0.6), [""; 0]);
}

#[test]
fn a_league_map_also_has_what_its_agents_cannot_pass_named() {
    let survey = |gml: &str| {
        let files = [("q/map/map.gml", gml), ("q/map/scenario.xml", XML)];
        load("map.league = 'q'", &files, &[]).survey()
    };
    assert_eq!(survey(&gml()), [""; 0]);
    let [narrow] = &survey(&gml().replace("-80,52", "-80,50.5").replace("-88,52", "-88,50.8"))[..]
    else {
        panic!()
    };
    assert!(narrow.contains("width: 1\n  0.80 m at (12, 0.4) in area 30"), "{narrow}");
    let walled = survey(&gml().replace("r:neighbour", "r:none"));
    assert_eq!(walled, ["areas cut off from every refuge: 1\n  area 20 at (5, 5)"]);
}

#[test]
fn people_on_a_map_with_neither_refuge_nor_exit_are_counted() {
    let survey = |xml: &str| {
        let files = [("q/map/map.gml", &*gml()), ("q/map/scenario.xml", xml)];
        load("map.league = 'q'", &files, &[]).survey()
    };
    let no_refuge = XML.replace("<s:refuge s:location='30'/>", "");
    assert_eq!(
        survey(&no_refuge),
        ["people with no refuge or exit to go to, as the map has none: 3"]
    );
    assert_eq!(survey(&no_refuge.replace("s:civilian", "s:policeforce")), [""; 0]);
}

#[test]
fn more_route_points_than_the_map_has_room_for_are_refused() {
    let pillar = |n: i32| {
        let (x, y) = (10 + n % 40 * 10, 10 + n / 40 * 10);
        format!(", ({x} {y}, {} {y}, {x} {}, {x} {y})", x + 1, y + 1)
    };
    let pillars = String::from_iter((0..1600).map(pillar));
    let map = format!("map.walkable = 'POLYGON ((0 0, 420 0, 420 420, 0 420, 0 0){pillars})'");
    let walk = |different: u32| {
        let point = |n: u32| format!("[{}, 5], ", 1.0 + f64::from(n % different) / 100.0);
        let route = String::from_iter((0..10_000).map(point));
        try_load(&format!("{map}\n[[group]]\nat = [[5, 2]]\nroute = [{route}]"), &[], &[])
    };
    assert_refused(walk(10_000), "scene.toml:4:", "one too many", "use fewer");
    assert!(walk(10).is_ok());
}
