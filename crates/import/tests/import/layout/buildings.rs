//! Buildings, their doors and the ground round them.

use super::*;
use AreaKind::{Building, Ground, Road, Water};
use rescuesim_import::features::Shelter;

fn path_m2(town: &Town) -> f64 {
    let off_street = town.all(Road).filter(|road| road.shape.centroid().y.abs() > 3.0);
    off_street.map(|road| road.shape.area_m2()).sum()
}

#[test]
fn a_house_off_the_street_gets_a_door_and_a_short_path() {
    let town = Town::of(vec![high_street()], vec![house(0.0, 23.0, 10.0, 33.0)]);
    let doors = town.doors(town.at(5.0, 30.0, 0).unwrap());
    assert!(matches!(doors[..], [(DVec2 { y: 23.0, .. }, Road)]), "{doors:?}");
    assert!(town.are_joined(town.at(5.0, 30.0, 0).unwrap(), town.at(-190.0, 0.0, 0).unwrap()));
    assert!((20.0..60.0).contains(&path_m2(&town)), "{}", path_m2(&town));
    assert!(town.all(Road).all(|road| road.shape.bounds().size().max_element() <= 50.0));
}

#[test]
fn doors_are_at_the_entrances_even_round_the_back() {
    let entrances = vec![dvec2(3.0, 20.0), dvec2(10.0, 14.0)];
    let town = Town::of(
        vec![high_street()],
        vec![Footprint { entrances, ..house(0.0, 10.0, 10.0, 20.0) }],
    );
    let doors = town.doors(town.at(5.0, 15.0, 0).unwrap());
    let is_at = |x, y| doors.iter().any(|door| door.0.distance(dvec2(x, y)) < 0.01);
    assert!(doors.len() == 2 && is_at(3.0, 20.0) && is_at(10.0, 14.0), "{doors:?}");
}

#[test]
fn tangled_overlapping_and_thin_buildings_are_repaired_and_reported() {
    let bow = [(50.0, 10.0), (70.0, 30.0), (70.0, 10.0), (50.0, 30.0)].map(DVec2::from);
    let bow = Footprint::new("bow".into(), Polygon { rings: vec![bow.into()] });
    let (large, small) = (house(0.0, 10.0, 20.0, 30.0), house(15.0, 10.0, 30.0, 20.0));
    let (inner, thin) = (house(2.0, 12.0, 6.0, 16.0), house(-50.0, 10.0, -20.0, 10.5));
    let town = Town::of(vec![high_street()], vec![small, large, inner, thin, bow]);
    let size_m2 = |x, y| town.at(x, y, 0).unwrap().shape.area_m2().round();
    assert_eq!([size_m2(4.0, 14.0), size_m2(25.0, 15.0)], [400.0, 100.0]);
    assert!(town.all(Building).count() == 4 && town.is_all_reached());
    let Report { repaired, dropped, .. } = &town.report;
    assert_eq!(repaired["buildings that crossed themselves"], ["bow"]);
    assert_eq!(repaired["buildings that overlapped others"], ["house 15 10"]);
    assert_eq!(dropped["buildings inside others"], ["house 2 12"]);
    assert_eq!(dropped["buildings too small or thin to enter"], ["house -50 10"]);
}

#[test]
fn wings_that_meet_in_a_narrow_neck_each_get_a_door() {
    let wings = [rectangle(0.0, 10.0, 10.0, 20.0), rectangle(9.7, 19.7, 20.0, 30.0)];
    let shape = rescuesim_geometry::overlay::union(&wings).remove(0);
    let town = Town::of(vec![high_street()], vec![Footprint::new("wings".into(), shape)]);
    assert!(town.all(Building).count() == 2 && town.is_all_reached());
}

fn court() -> Vec<Footprint> {
    let mut ring = house(-20.0, 5.0, 20.0, 45.0);
    ring.shape.rings.extend(rectangle(-10.0, 15.0, 10.0, 35.0).rings);
    vec![ring, house(-3.0, 25.0, 3.0, 30.0)]
}

#[test]
fn a_house_in_a_closed_courtyard_is_reached_through_the_block() {
    let town = Town::of(vec![high_street()], court());
    assert!(town.is_all_reached());
    assert_eq!(town.doors(town.at(15.0, 25.0, 0).unwrap()).len(), 2);
}

#[test]
fn only_a_passage_cuts_through_a_building() {
    for has_passages in [true, false] {
        let lane = Street { has_passages, ..street(&[(0.0, 0.0), (0.0, 20.0)], 0) };
        let town = Town::of(vec![high_street(), lane], court());
        assert_eq!(town.kind_at(0.0, 10.0), Some(if has_passages { Road } else { Building }));
        assert!(town.is_all_reached());
    }
}

#[test]
fn the_middle_of_a_solid_block_is_reached_through_a_neighbour() {
    for gap_m in [0.0, 0.01, 0.6] {
        let corner = |index: i32| dvec2((index % 3).into(), (index / 3).into()) * (10.0 + gap_m);
        let houses = (0..9).map(corner).map(|it| house(it.x, it.y + 5.0, it.x + 10.0, it.y + 15.0));
        let town = Town::of(vec![high_street()], houses.collect());
        let doors = town.doors(town.at(15.0, 20.0, 0).unwrap());
        assert!(
            matches!(doors[..], [(_, Building)]) && town.is_all_reached(),
            "{gap_m}: {doors:?}"
        );
    }
}

#[test]
fn a_path_goes_round_a_pond_which_is_cut_out_of_a_park() {
    let town = Town::new(Features {
        streets: vec![high_street()],
        buildings: vec![house(0.0, 60.0, 10.0, 70.0)],
        grounds: vec![rectangle(-100.0, 0.0, 0.0, 15.0)],
        waters: vec![rectangle(-30.0, 10.0, 40.0, 50.0)],
        ..Features::default()
    });
    assert_eq!([town.kind_at(-50.0, 12.0), town.kind_at(-20.0, 12.0)], [Some(Road), Some(Water)]);
    assert_eq!(town.all(Water).map(|water| water.shape.area_m2()).collect::<Vec<_>>(), [2800.0]);
    assert!(town.are_joined(town.at(5.0, 65.0, 0).unwrap(), town.at(150.0, 0.0, 0).unwrap()));
}

#[test]
fn a_stray_path_is_joined_if_it_is_near_and_dropped_if_it_is_far() {
    let [near, far] = [15.0, 150.0].map(|y| street(&[(0.0, y), (30.0, y)], 0));
    let town = Town::of(vec![high_street(), near, far], vec![house(-100.0, 5.0, -80.0, 15.0)]);
    assert!(town.reaches_refuge(town.at(15.0, 15.0, 0).unwrap()));
    assert_eq!(town.kind_at(15.0, 150.0), None);
    assert_eq!(
        town.report.dropped["stretches of street and ground that nothing leads to"].len(),
        1
    );
}

#[test]
fn no_gap_is_left_in_which_a_league_agent_would_stick() {
    let buildings = vec![
        house(0.0, 0.0, 10.0, 10.0),
        house(10.5, 10.5, 20.0, 20.0),
        house(-10.7, 2.0, -0.7, 8.0),
    ];
    let grounds = vec![rectangle(-30.0, -30.0, 50.0, 50.0)];
    let town = Town::new(Features { buildings, grounds, ..Features::default() });
    assert_eq!(town.mesh.narrows(1.0).count() + town.mesh.sealed_gaps().len(), 0);
    assert!(town.is_all_reached());
}

#[test]
fn refuges_are_public_and_spread_out_and_each_bank_has_its_own() {
    let row = |y: f64| {
        (-9..9).map(move |k| house(f64::from(k) * 100.0, y, f64::from(k) * 100.0 + 20.0, y + 20.0))
    };
    let mut buildings: Vec<_> = row(10.0).chain(row(210.0)).collect();
    for (index, shelter) in [(2, Shelter::Public), (3, Shelter::Hospital), (12, Shelter::School)] {
        buildings[index].shelter = shelter;
    }
    let streets = [0.0, 200.0].map(|y| street(&[(-950.0, y), (950.0, y)], 0)).into();
    let waters = vec![rectangle(-2000.0, 80.0, 2000.0, 120.0)];
    let town = Town::new(Features { buildings, streets, waters, ..Features::default() });
    let refuges = town.map.areas.iter().filter(|area| area.refuge && area.beds >= 10);
    let south = refuges.map(|area| area.shape.bounds().min).filter(|corner| corner.y < 100.0);
    assert_eq!(Vec::from_iter(south.map(|corner| corner.x)), [-600.0, 300.0]);
    assert!(town.is_all_reached());
}

#[test]
fn a_plan_stays_as_it_is_drawn() {
    let mut plan = rectangle(0.0, 0.0, 20.0, 10.0);
    plan.rings.extend(rectangle(10.0, 0.4, 10.1, 9.0).rings);
    let town = Town::new(Features { plans: vec![plan.clone()], ..Features::default() });
    let [area] = &town.map.areas[..] else { panic!("{:?}", town.map) };
    assert_eq!((area.kind, area.neighbours.clone()), (Ground, vec![None; 8]));
    assert!(plan.rings.concat().iter().all(|corner| area.shape.rings.concat().contains(corner)));
}

#[test]
fn wide_ground_is_covered_by_few_pieces_and_a_hydrant_is_one_of_them() {
    let (grounds, hydrants) = (vec![rectangle(-5e3, -5e3, 5e3, -700.0)], vec![dvec2(10.0, -810.0)]);
    let town = Town::new(Features { grounds, hydrants, ..Features::default() });
    let area_m2: f64 = town.all(Road).map(|road| road.shape.area_m2()).sum();
    assert!((area_m2 - 2000.0 * 300.0).abs() < 1.0 && town.map.areas.len() < 1500);
    assert_eq!(town.map.hydrants[0].area, town.at(10.0, -810.0, 0).unwrap().id);
}
