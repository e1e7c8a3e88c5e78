//! Bridges and tunnels.

use super::*;

/// From south to north, across the high street.
fn crossing(level: i32, half_m: f64, x: f64) -> [Street; 3] {
    let ends = [-200.0, -half_m, half_m, 200.0].map(|y| (x, y));
    [street(&ends[..2], 0), street(&ends[1..3], level), street(&ends[2..], 0)]
}

#[test]
fn bridges_and_tunnels_join_their_ends_and_not_what_they_cross() {
    for (level, half_m) in [(1, 30.0), (-1, 30.0), (2, 40.0), (1, 4.5), (-3, 8.0)] {
        let town = Town::of([&crossing(level, half_m, 0.0)[..], &[high_street()]].concat(), vec![]);
        let [south, north] = [-150.0, 150.0].map(|y| town.at(0.0, y, 0).unwrap());
        let [span, crossed] = [level, 0].map(|level| town.at(0.0, 0.0, level).unwrap());
        assert_eq!(span.floor_z, 3.0 * f64::from(level));
        assert!(town.are_joined(south, span) && town.are_joined(span, north), "{level} {half_m}");
        assert!(!town.are_joined(span, crossed), "{level} {half_m}");
        assert!(town.are_joined(crossed, town.at(-150.0, 0.0, 0).unwrap()));
        assert!(town.are_joined(crossed, town.at(150.0, 0.0, 0).unwrap()));
    }
}

#[test]
fn a_bridge_with_a_footway_beside_it_leaves_the_river_whole() {
    let footway = crossing(1, 30.0, 4.0).map(|street| Street { width_m: 2.0, ..street });
    let town = Town::new(Features {
        streets: [crossing(1, 30.0, 0.0), footway].concat(),
        waters: vec![rectangle(-2000.0, -10.0, 2000.0, 10.0)],
        buildings: vec![house(10.0, 100.0, 30.0, 120.0), house(10.0, -120.0, 20.0, -110.0)],
        ..Features::default()
    });
    assert!(town.are_joined(town.at(15.0, 110.0, 0).unwrap(), town.at(15.0, -115.0, 0).unwrap()));
    assert_eq!(town.kind_at(0.0, 0.0), Some(AreaKind::Water));
    assert_eq!(town.all(AreaKind::Water).count(), 1);
}

#[test]
fn steps_lead_up_to_the_middle_of_a_bridge() {
    let bridge = street(&[(0.0, -100.0), (0.0, 30.0), (0.0, 100.0)], 1);
    let steps = street(&[(0.0, 30.0), (30.0, 30.0), (30.0, 0.0)], 0);
    let town = Town::of(vec![high_street(), bridge, steps], vec![]);
    assert!(town.are_joined(town.at(0.0, -90.0, 1).unwrap(), town.at(-150.0, 0.0, 0).unwrap()));
}

#[test]
fn a_plank_over_a_stream_is_ground() {
    let waters = vec![rectangle(-2000.0, -1.0, 2000.0, 1.0)];
    let town = Town::new(Features {
        streets: crossing(1, 3.0, 0.0).into(),
        waters,
        ..Features::default()
    });
    assert_eq!(town.kind_at(0.0, 0.0), Some(AreaKind::Road));
    assert!(town.map.areas.iter().all(|area| area.level == 0 && area.slope == DVec2::ZERO));
}
