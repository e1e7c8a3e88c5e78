//! What a rescue match adds to a drawn map.

use crate::*;
use glam::dvec2;
use rescuesim_geometry::{AreaId, Facility, Material};
use rescuesim_settings::AMPLE_BEDS;
use rescuesim_world::standard::*;

/// Lines 6 to 9: building 7 in the hall, to which `rest` may add keys.
fn try_house(rest: &str) -> Result<Scenario, ScenarioError> {
    let area = rectangle(10, 2, 16, 8);
    let house = format!("[[building]]\nid = 7\narea = {area}\ndoors = [{{ at = [10, 5] }}]\n");
    try_load(&format!("{HALL}{house}{rest}"), &[], &[])
}

#[test]
fn a_building_has_its_material_use_and_beds() {
    let house = |keys| try_house(keys).unwrap().map.areas.remove(0);
    assert_eq!((house("").beds, house("refuge = true").beds), (0, AMPLE_BEDS));
    assert_eq!(house("refuge = true\nbeds = 3").beds, 3);
    let station = house("gas_station = true\nmaterial = 'steel'\nimportance = 4");
    assert_eq!(station.facility, Some(Facility::GasStation));
    assert_eq!((station.material, station.importance), (Material::Steel, 4));
}

#[test]
fn drones_fly_centres_are_fixed_and_others_may_start_indoors() {
    let scenario = try_house(
        "[[agent]]\nkind = 'drone'\nat = [[5, 5], [5, 5]]
        [[agent]]\nkind = 'police-office'\nbuilding = 7
        [[agent]]\nkind = 'police'\ncount = 1\nbuilding = 7
        [[group]]\ncount = 2\nbuilding = 7
        [crowd]\ndrone_height = 12",
    );
    let scenario = scenario.unwrap();
    assert_eq!(column(&scenario, KIND), [DRONE, DRONE, POLICE_OFFICE, POLICE, CIVILIAN, CIVILIAN]);
    assert_eq!(column(&scenario, STATUS), [FLYING, FLYING, FIXED, PRESENT, PRESENT, PRESENT]);
    assert_eq!(column(&scenario, Z), [12.0, 12.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(column(&scenario, TEAM), [1, 1, 1, 1, 0, 0]);
    assert_eq!(column(&scenario, AREA)[2..], [7; 4]);
    assert_eq!(positions(&scenario)[2], Vec2::new(13.0, 5.0));
    assert_eq!(scenario.map.areas[0].facility, Some(Facility::Centre));
}

#[test]
fn a_hydrant_serves_the_ground_within_its_reach() {
    let map = try_house("[[hydrant]]\nat = [5, 5]\nreach = 2").unwrap().map;
    let [hydrant] = &map.hydrants[..] else { panic!() };
    assert!(hydrant.shape.contains(dvec2(6.3, 6.3)) && !hydrant.shape.contains(dvec2(6.5, 6.5)));
    assert!(hydrant.area != AreaId(7));
    assert!(map.area(hydrant.area).unwrap().shape.contains(dvec2(5.0, 5.0)));
}

#[test]
fn faults_name_their_line() {
    let centre = "[[agent]]\nkind = 'fire-station'\n";
    for (rest, line, problem, remedy) in [
        ("beds = 2", 10, "no refuge", "refuge = true"),
        ("material = 'stel'", 10, "\"stel\"", "`steel`"),
        ("refuge = true\ngas_station = true", 11, "both", "keep one"),
        ("[[hydrant]]\nat = [25, 5]", 11, "outside the walkable", "move it"),
        ("[[group]]\ncount = 1\nbuilding = 8", 12, "no building 8", "nearest is 7"),
        ("[[group]]\nat = [[5, 5]]\nbuilding = 7", 12, "no effect", "`count`"),
        (centre, 10, "one building", "give its `building`"),
        (&format!("{centre}building = 7\ncount = 2"), 13, "one agent", "no `count`"),
        (&format!("refuge = true\n{centre}building = 7"), 13, "already", "of its own"),
    ] {
        assert_refused(try_house(rest), &format!("scene.toml:{line}:"), problem, remedy);
    }
}

#[test]
fn the_bundled_match_has_every_kind_of_body() {
    let scenario = rescuesim_scenario::load("match", &[]).unwrap();
    let kinds = column(&scenario, KIND);
    assert!((CIVILIAN..=POLICE_OFFICE).all(|kind| kinds.contains(&kind)));
    assert_eq!(scenario.notes, [""; 0]);
}
