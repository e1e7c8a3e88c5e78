use super::film::*;
use rescuesim_world::standard::*;

const CAVE_IN: &str = include_str!("scenes/cave_in.toml");
const STOREYS: &str = include_str!("scenes/storeys.toml");
const LANE: &str = r#"duration = "2min"
    until = "evacuated"
    map.walkable = "POLYGON ((0 0, 20 0, 20 3, 0 3, 0 0))"
    exit = [{ name = "east", area = "POLYGON ((19 0, 20 0, 20 3, 19 3, 19 0))" }]
    group = [{ count = 12, area = "POLYGON ((0 0, 5 0, 5 3, 0 3, 0 0))" }]"#;

fn is_in_the_room(point: &glam::Vec3) -> bool {
    let across = if point.x < 20.0 { 0.0..8.0 } else { 3.0..5.0 };
    (0.0..24.0).contains(&point.x) && across.contains(&point.y)
}

#[test]
fn a_space_that_caves_in_squeezes_its_crowd_out() {
    assert_eq!(Film::of(&without(CAVE_IN, &["extrusion"]), "").people("evacuated"), 0);
    let film = Film::of(CAVE_IN, "");
    assert!(film.people("evacuated") > 70 && film.hurt() == 0);
    assert!(film.ends().iter().all(|end| end.x > 20.0));
    for time_s in [10.0, 20.0, 30.0] {
        assert!(film.at(time_s, 0..80).iter().all(|at| at.x > 0.35 * time_s));
    }
}

#[test]
fn a_front_drives_people_on_faster_than_they_would_walk() {
    let slow = "group.0.delay=0s group.0.speed=0.1 group.0.count=20 duration=30s";
    let (alone, driven) =
        (Film::of(&without(CAVE_IN, &["extrusion"]), slow), Film::of(CAVE_IN, slow));
    assert!(alone.at(30.0, 0..20).iter().any(|at| at.x < 8.0));
    assert!(driven.at(30.0, 0..20).iter().all(|at| at.x > 10.5));
}

#[test]
fn a_front_that_outruns_the_door_crushes_and_traps_but_walls_hold() {
    let film = Film::of(CAVE_IN, "group.0.count=400 extrusion.0.speed=0.6");
    assert!(film.all_points(0..400).iter().all(is_in_the_room));
    let figures = &film.summary["simulators"]["health"]["figures"];
    assert!(figures["crush.lost_hit_points"].as_f64().unwrap() > 10_000.0, "{figures}");
    assert!(film.people("evacuated") > 40 && film.people("buried") > 100, "{:#}", film.summary);
}

#[test]
fn an_overfull_room_and_people_on_one_spot_get_out() {
    let room = without(CAVE_IN, &["extrusion"]);
    let sets = "until=evacuated duration=10min cycle=1s group.0.delay=0s";
    let film = Film::of(&room, &format!("{sets} group.0.count=900"));
    film.egress_s();
    assert!(film.all_points(0..900).iter().all(is_in_the_room));
    let spot = Film::of(&room, &format!("{sets} group.1.at=[{}]", ["[1,1]"; 150].join(",")));
    spot.egress_s();
    assert!(spot.all_points(0..230).iter().all(is_in_the_room));
}

#[test]
fn a_shut_door_traps_people_and_the_summary_says_who_and_where() {
    let door = "door=[{from=[10,0],to=[10,3],shuts=['1s']}]";
    let film = Film::of(LANE, door);
    assert_eq!((film.people("trapped"), film.last.column(TRAPPED).unwrap()), (12, &[1; 12][..]));
    let listed = film.summary["trapped"].to_string();
    assert!(listed.contains("[1,2,3,4,5,6,7,8,9,10,11,12]"), "{listed}");
}

#[test]
fn a_door_shuts_and_opens_on_time_within_a_long_cycle() {
    let door =
        "door=[{from=[10,0],to=[10,3],shuts=['1s'],opens=['24s']}] until=duration duration=30s";
    let [short, long] =
        ["0.5s", "30s"].map(|cycle| Film::of(LANE, &format!("{door} cycle={cycle}")));
    assert!(short.at(24.0, 0..12).iter().all(|at| at.x < 10.0));
    let [short, long] = [short, long].map(|film| centre(&film.at(30.0, 0..12)).x);
    assert_within(short, 8.0..13.0);
    assert_within(long - short, -0.5..0.5);
}

#[test]
fn a_crowd_comes_down_the_stairs_slowly_and_keeps_its_distance_between_floors() {
    let film = Film::of(STOREYS, "");
    let on_stairs =
        |film: &Film| film.all_points(0..90).iter().filter(|at| at.z % 3.0 != 0.0).count() as f32;
    let nimble = Film::of(STOREYS, "kind.0.name=adult kind.0.descent=1");
    assert_within(on_stairs(&film) / on_stairs(&nimble), 1.5..2.5);
    for path in (0..90).map(|row| film.path(row)) {
        assert!(path.windows(2).all(|step| (step[1].z - step[0].z).abs() < 0.25));
        assert_eq!(path.last().unwrap().z, 0.0);
    }
    let is_on_floor = |at: &&glam::Vec3| at.z % 3.0 == 0.0;
    for frame in &film.frames {
        let (floor, stairs): (Vec<&glam::Vec3>, Vec<_>) =
            frame.iter().flatten().partition(is_on_floor);
        assert!(floor.iter().all(|one| stairs.iter().all(|other| one.distance(**other) > 0.2)));
    }
}

#[test]
fn a_door_that_flaps_loses_nobody_and_keeps_its_times_in_any_cycle() {
    let times = |first: f32| {
        Vec::from_iter((0..20).map(|n| format!("'{}s'", first + 3.7 * n as f32))).join(",")
    };
    let door =
        format!("door=[{{from=[10,0],to=[10,3],shuts=[{}],opens=[{}]}}]", times(1.45), times(3.55));
    let [short, long] =
        ["0.1s", "4s"].map(|cycle| Film::of(LANE, &format!("{door} cycle={cycle}")).egress_s());
    assert_within(long - short, -0.5..4.5);
}

#[test]
fn those_who_find_no_room_behind_a_shut_door_are_trapped_too() {
    let crowd = format!("group.1.at=[{}]", ["[7,1]"; 50].join(","));
    let film = Film::of(LANE, &format!("door=[{{from=[10,0],to=[10,3],shuts=['0s']}}] {crowd}"));
    assert_eq!(film.people("trapped"), 62);
}

#[test]
fn a_front_that_grows_from_a_spot_drives_people_outwards() {
    let round = CAVE_IN.replace("from = [0, 4], direction = [1, 0]", "from = [10, 4]");
    let film = Film::of(&round, "duration=10s");
    let within = |time_s| {
        let people = film.at(time_s, 0..80);
        people.iter().filter(|at| at.distance(glam::vec3(10.0, 4.0, 0.0)) < 3.2).count()
    };
    assert!(within(0.0) > 10);
    assert_eq!(within(10.0), 0);
}

#[test]
fn debris_that_lands_on_people_and_cuts_off_the_exit_leaves_them_listed() {
    let film = Film::of(
        r#"duration = "60s"
        map.walkable = "POLYGON ((0 0, 60 0, 60 16, 0 16, 0 0))"
        exit = [{ name = "east", area = "POLYGON ((59 0, 60 0, 60 16, 59 16, 59 0))" }]
        building = [{ id = 1, area = "POLYGON ((30 4, 50 4, 50 16, 30 16, 30 4))", floors = 8 }]
        quake = [{ start = "15s" }]
        collapse.odds.wood = [0, 0, 0, 1]
        group = [{ count = 200, area = "POLYGON ((0 0, 30 0, 30 16, 0 16, 0 0))" }]"#,
        "",
    );
    assert!(film.at(15.0, 0..200).iter().any(|at| at.x > 32.0), "some are under the wall");
    let is_on_the_street = |at: &glam::Vec3| {
        let width_m = if (30.0..50.0).contains(&at.x) { 4.0 } else { 16.0 };
        (0.0..60.0).contains(&at.x) && (0.0..width_m).contains(&at.y)
    };
    assert!(film.all_points(0..200).iter().all(is_on_the_street));
    assert!(film.people("trapped") > 190);
    assert_eq!(film.people("trapped") + film.people("evacuated"), 200);
    assert!(!film.summary["trapped"]["places"].as_array().unwrap().is_empty());
}
