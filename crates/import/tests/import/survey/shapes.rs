//! Ground, buildings and trees told apart by shape alone, as photogrammetry needs.

use super::Found;
use super::made::{Made, lawn, noise};
use glam::{DVec2, dvec2};
use rescuesim_geometry::Polygon;

/// As a mesh and as a point cloud.
fn surveyed(side_m: u32, top: impl Fn(DVec2) -> f64) -> [Found; 2] {
    let made = Made::field([side_m; 2], 0.5, |at| top(at) + 0.04 * noise(at));
    // Points are not in the middles of cells, nor all in their corners.
    let scattered = Made::field([side_m; 2], 0.35, |at| top(at) + 0.04 * noise(at)).cloud();
    [made, scattered].map(|made| Found::in_file("site.ply", made.ply("binary_little_endian")))
}

fn turned_box(middle: DVec2, half: DVec2) -> Polygon {
    let corners = Polygon::rectangle(-half, half).rings.remove(0).into_iter();
    Polygon { rings: vec![corners.map(|it| middle + DVec2::from_angle(0.5).rotate(it)).collect()] }
}

#[test]
fn a_house_at_an_angle_gets_four_square_walls_and_smooth_trees_get_none() {
    let house = turned_box(dvec2(18.0, 15.0), dvec2(9.0, 5.0));
    let top = |at: DVec2| {
        let crown = |x: f64, radius_m: f64| {
            23.0 + (radius_m * radius_m - at.distance_squared(dvec2(x, 40.0))).sqrt() + 3.0
        };
        let ridge = 30.0 - 0.8 * DVec2::from_angle(0.5).perp_dot(at - dvec2(18.0, 15.0)).abs();
        let roof = if house.contains(at) { ridge } else { 0.0 };
        lawn(at).max(roof).max(crown(10.0, 3.0)).max(crown(32.0, 6.0))
    };
    for found in surveyed(50, top) {
        found.assert_only_building(&house, 0.88);
        let walls = Vec::from_iter(found.all.features.buildings[0].shape.edges());
        let along = |nth: usize| (walls[nth].to - walls[nth].from).normalize();
        assert!(walls.len() == 4 && along(0).dot(along(1)).abs() < 1e-3, "{walls:?}");
        assert!(found.error_m(lawn) < 0.1 && found.is_walkable(32.0, 40.0));
    }
}

#[test]
fn a_steep_hill_keeps_its_top_and_a_house_may_lean_on_it() {
    let hill = |at: DVec2| 100.0 - 0.6 * (at.distance_squared(dvec2(60.0, 40.0)) + 25.0).sqrt();
    let house = Polygon::rectangle(dvec2(15.2, 33.2), dvec2(27.2, 47.2));
    let top = |at| if house.contains(at) { hill(dvec2(27.2, 40.0)) + 2.5 } else { hill(at) };
    for found in surveyed(80, top) {
        found.assert_only_building(&house, 0.8);
        assert!(found.error_m(hill) < 0.15, "{}", found.error_m(hill));
        assert!(found.is_walkable(60.0, 40.0) && found.is_walkable(60.0, 10.0));
    }
}

#[test]
fn a_quarry_has_benches_and_no_buildings() {
    // Faces of 68 degrees and 8 m, between benches 9 m wide.
    let quarry = |at: DVec2| {
        let out_m = at.distance(dvec2(50.0, 50.0));
        [10.0, 22.0, 34.0].iter().map(|foot_m| (2.5 * (out_m - foot_m)).clamp(0.0, 8.0)).sum()
    };
    for found in surveyed(100, quarry) {
        assert!(found.all.features.buildings.is_empty(), "{:?}", found.all.features.buildings);
        assert!(found.error_m(quarry) < 0.2, "{}", found.error_m(quarry));
        let walkable = [50.0, 61.5, 67.0, 73.5, 95.0].map(|x| found.is_walkable(x, 50.0));
        assert_eq!(walkable, [true, false, true, false, true]);
    }
}

#[test]
fn a_hall_that_is_wider_than_the_filter_is_no_plateau() {
    let hall = turned_box(dvec2(55.0, 55.0), dvec2(36.0, 34.0));
    for found in surveyed(110, |at| if hall.contains(at) { 30.0 } else { lawn(at) }) {
        found.assert_only_building(&hall, 0.97);
        assert!(found.error_m(lawn) < 0.15, "{}", found.error_m(lawn));
    }
}

#[test]
fn a_building_in_the_corner_of_a_survey_is_found() {
    let corner =
        Polygon { rings: vec![vec![dvec2(-1.0, 41.0), dvec2(-1.0, 25.0), dvec2(21.0, 41.0)]] };
    let inside =
        Polygon { rings: vec![vec![dvec2(0.0, 40.0), dvec2(0.0, 25.7), dvec2(19.6, 40.0)]] };
    for found in surveyed(40, |at| if corner.contains(at) { 30.0 } else { lawn(at) }) {
        found.assert_only_building(&inside, 0.85);
    }
}

#[test]
fn a_mountainside_of_sixty_degrees_is_ground() {
    let rock = |at: DVec2| 1.5 * at.x + 6.0 * libm::sin(at.y / 7.0) + 2.0 * libm::sin(at.x / 4.0);
    let found = Found::in_file("rock.obj", Made::field([100, 60], 2.0, rock).obj());
    assert!(found.all.features.buildings.is_empty(), "{:?}", found.all.features.buildings);
    assert!(found.error_m(rock) < 0.5, "{}", found.error_m(rock));
    assert!(found.report.dropped.is_empty(), "{}", found.report.summary());
}

#[test]
fn a_cellar_is_not_the_ground() {
    let mut made = super::made::yard();
    made.add(Made::field([12, 8], 4.0, |_| 17.0).moved(|at| at + glam::dvec3(9.0, 7.0, 0.0)));
    Found::in_file("yard.obj", made.obj()).assert_is_yard();
}
