use super::film::*;
use crate::support::*;
use glam::Vec3;

const FURNITURE: &str = include_str!("scenes/furniture.toml");
const ROAD: &str = include_str!("scenes/road.toml");

#[test]
fn children_and_the_slow_are_slower_and_a_scenario_defines_its_own_kind() {
    let film = Film::of(
        r#"duration = "20s"
        map.walkable = "POLYGON ((0 0, 90 0, 90 400, 0 400, 0 0))"
        exit = [{ name = "east", area = "POLYGON ((89 0, 90 0, 90 400, 89 400, 89 0))" }]
        kind = [{ name = "runner", like = "child", speed = 3, speed_spread = 0 }]
        group = [{ count = 60, area = "POLYGON ((0 0, 9 0, 9 100, 0 100, 0 0))" },
                 { count = 60, area = "POLYGON ((0 100, 9 100, 9 200, 0 200, 0 100))", kind = "child" },
                 { count = 60, area = "POLYGON ((0 200, 9 200, 9 300, 0 300, 0 200))", kind = "slow" },
                 { count = 60, area = "POLYGON ((0 300, 9 300, 9 400, 0 400, 0 300))", kind = "runner" }]"#,
        "",
    );
    let [adults, children, slow, runners] = [0, 60, 120, 180].map(|first| {
        (centre(&film.at(20.0, first..first + 60)) - centre(&film.at(5.0, first..first + 60))).x
            / 15.0
    });
    assert_within(children / adults, 0.74..0.86);
    assert_within(slow / adults, 0.5..0.6);
    assert_within(runners, 2.85..3.01);
}

#[test]
fn children_pack_closer_than_adults() {
    let density = |kind: &str| {
        let film = Film::of(
            include_str!("scenes/hall.toml"),
            &format!("group.0.kind={kind} crowd.path=funnel duration=20s"),
        );
        film.at(20.0, 0..240)
            .iter()
            .filter(|at| at.distance(Vec3::new(4.5, 1.0, 0.0)) < 1.0)
            .count()
    };
    assert!(density("child") > density("adult") + 2);
}

#[test]
fn furniture_blocks_the_way_until_it_is_pushed_aside() {
    let film = Film::of(FURNITURE, "");
    let free_s = Film::of(FURNITURE, "group.0.at=[[0.4,0.4]]").egress_s();
    assert!(film.egress_s() > free_s + 1.0, "{} and {free_s}", film.egress_s());
    assert!(film.ends()[..6].iter().any(|end| end.x > 7.5));
    assert!(film.nearest_m(0..6, 6..26) > 0.27, "{}", film.nearest_m(0..6, 6..26));

    let bolted = Film::of(FURNITURE, "kind.0.friction=10 duration=40s");
    assert_eq!((bolted.people("total"), bolted.people("evacuated")), (20, 0));
    assert_eq!(bolted.at(40.0, 0..6), bolted.at(0.0, 0..6));
}

#[test]
fn a_strong_quake_shakes_furniture_about_and_a_weak_one_does_not() {
    let moved_m = |acceleration: f32| {
        let quake =
            format!("quake = [{{ start = '2s', acceleration = {acceleration}, duration = '6s' }}]");
        let film = Film::of(&format!("{quake}\n{FURNITURE}"), "group.1.delay=1h duration=12s");
        assert_eq!(film.at(2.0, 0..6), film.at(0.0, 0..6));
        assert_eq!(film.at(12.0, 0..6), film.at(10.0, 0..6));
        (0..6).map(|row| length_m(&film.path(row))).sum::<f32>() / 6.0
    };
    assert_eq!(moved_m(1.0), 0.0);
    assert_within(moved_m(5.0), 0.5..5.0);
}

#[test]
fn vehicles_keep_to_the_right_of_their_road_and_leave() {
    let film = Film::of(ROAD, "");
    assert!(film.at(30.0, 0..4).is_empty());
    assert!(film.all_points(0..4).iter().all(|at| at.y < 7.4 || at.x > 72.6));
    let is_mid_street = |at: &&Vec3| (25.0..50.0).contains(&at.x);
    assert!(film.all_points(0..2).iter().filter(is_mid_street).all(|at| at.y < 3.5));
    assert!(film.all_points(2..4).iter().filter(is_mid_street).all(|at| at.y > 4.5));
    assert_within(film.nearest_m(0..1, 1..2), 4.0..8.1);
    assert_within(film.nearest_m(0..2, 2..4), 1.7..4.5);
    assert_eq!(film.people("total"), 0);
}

#[test]
fn a_vehicle_waits_for_somebody_who_does_not_dodge_and_passes_one_who_does() {
    let film = |dodge: &str| {
        let people = format!("[[group]]\nat = [[45, 2.2]]\ndelay = '1h'\ndodge = '{dodge}'");
        Film::of(&format!("{ROAD}{people}"), "")
    };
    let stubborn = film("none");
    assert_within(stubborn.ends()[1].x, 40.0..42.8);
    assert_eq!(length_m(&stubborn.path(4)), 0.0);
    let nimble = film("one");
    assert!(nimble.at(35.0, 0..4).is_empty());
    assert_within(length_m(&nimble.path(4)), 0.8..6.0);
}

#[test]
fn swimmers_keep_to_the_water_and_apart_in_three_dimensions() {
    let film = Film::of(include_str!("scenes/reef.toml"), "");
    let (least, most) = (Vec3::new(0.0, 0.0, -12.0), Vec3::new(60.0, 60.0, 0.0));
    assert!(film.all_points(0..201).iter().all(|at| at.cmpgt(least).all() && at.cmplt(most).all()));
    let shoal = film.at(40.0, 0..200);
    let pairs =
        || shoal.iter().enumerate().flat_map(|(row, a)| shoal[..row].iter().map(move |b| *a - *b));
    assert!(pairs().all(|gap| gap.length() > 0.1));
    assert!(pairs().any(|gap| gap.truncate().length() < 0.1), "some are above others");
    assert!(film.path(200).iter().any(|diver| diver.z < -3.0));
}

#[test]
fn faulty_kinds_and_strategies_are_refused_with_their_cause() {
    let desk = Desk::new();
    desk.write("reef.toml", include_str!("scenes/reef.toml"));
    for (sets, words) in [
        ("group.0.kind=fsh", "did you mean `fish`"),
        ("kind.0.name=fish kind.0.size=[1,2]", "three numbers"),
        ("kind.0.name=fish kind.0.units=50", "only what drives"),
        ("kind.0.name=cart kind.0.moves=never", "person = false"),
        ("kind.0.name=cod kind.0.like=cod", "no kind `cod`"),
        ("group.0.opponent=diver", "did you mean `divers`"),
        ("group.0.opponent=shoal", "its own opponent"),
        ("group.0.strategy=roam", "`opponent` has no effect"),
        ("group.0.neighbourhood=2", "`neighbourhood` has no effect"),
        ("group.0.strategy=centre group.0.targets=roads", "swimmers cannot"),
        ("group.0.depth=[7,3]", "no range of depths"),
        ("group.0.speed_up_to=2", "no lowest speed"),
        ("until=evacuated", "never leave"),
    ] {
        let line = format!("check reef.toml --set {}", sets.replace(' ', " --set "));
        assert_mentions(&desk.expect(2, &line), &[words]);
    }
}

#[test]
fn a_walker_goes_round_what_it_cannot_push_or_takes_another_exit() {
    let hall = r#"duration = "3min"
        until = "evacuated"
        map.walkable = "POLYGON ((0 0, 30 0, 30 4.5, 33 4.5, 33 5.5, 30 5.5, 30 10, 0 10, 0 0))"
        exit = [{ name = "east", area = "POLYGON ((32 4.5, 33 4.5, 33 5.5, 32 5.5, 32 4.5))" },
                { name = "west", area = "POLYGON ((0 4, 1 4, 1 6, 0 6, 0 4))" }]
        kind = [{ name = "chest", like = "furniture", units = 4, size = [1, 1, 1], friction = 2, variation = 0 }]
        group = [{ kind = "chest", at = [[24, 3.95], [24, 5], [24, 6.05]] }, { at = [[20, 5]] }]"#;
    for kind in ["adult", "child"] {
        let round = Film::of(hall, &format!("group.1.kind={kind}"));
        assert!(round.egress_s() < 40.0 && round.ends()[3].x > 30.0, "{kind}");
        let back = Film::of(&hall.replace("[24,", "[29.45,"), &format!("group.1.kind={kind}"));
        assert!(back.egress_s() < 120.0 && back.ends()[3].x < 2.0, "{kind}");
    }
}

#[test]
fn neither_a_junction_nor_a_street_full_of_people_locks() {
    let scenes = [include_str!("scenes/junction.toml"), include_str!("scenes/busy_street.toml")];
    for (scene, seed) in scenes.into_iter().flat_map(|scene| (1..=4).map(move |seed| (scene, seed)))
    {
        let film = Film::of(scene, &format!("seed={seed} duration=5min"));
        assert_eq!(film.frames.last().unwrap().iter().flatten().count(), 0, "seed {seed}");
    }
}

#[test]
fn a_vehicle_goes_round_the_block_rather_than_against_a_one_way_road() {
    let block = r#"duration = "90s"
        map.walkable = "POLYGON ((0 0, 100 0, 100 40, 0 40, 0 0), (8 8, 92 8, 92 32, 8 32, 8 8))"
        zone = [{ area = "POLYGON ((0 0, 100 0, 100 40, 0 40, 0 0))", road = true },
                { area = "POLYGON ((8 0, 92 0, 92 8, 8 8, 8 0))", road = true }]
        exit = [{ name = "east", area = "POLYGON ((98 0, 100 0, 100 8, 98 8, 98 0))" }]
        group = [{ kind = "vehicle", at = [[4, 4]] }]"#;
    for (direction, goes_round) in [("[1,0]", false), ("[-1,0]", true)] {
        let film = Film::of(block, &format!("zone.1.one_way={direction}"));
        assert!(film.at(90.0, 0..1).is_empty());
        assert_eq!(film.path(0).iter().any(|at| at.y > 32.0), goes_round);
    }
}
