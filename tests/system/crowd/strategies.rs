use super::film::*;
use glam::{vec2, vec3};

const REEF: &str = include_str!("scenes/reef.toml");
const MINE: &str = include_str!("scenes/mine.toml");
const YARD: &str = r#"duration = "8s"
    cycle = "0.1s"
    map.walkable = "POLYGON ((0 0, 40 0, 40 40, 0 40, 0 0))"
    exit = [{ name = "east", area = "POLYGON ((39 0, 40 0, 40 40, 39 40, 39 0))" }]
    group = [{ at = [[20.3, 20]], delay = "1h", speed = 1.4 }]
    falling = [{ at = [20, 20, 14], size = [1.6, 1.6, 0.3], start = "2s" }]"#;

#[test]
fn strategy_one_steps_out_from_under_a_falling_object_by_its_nearest_edge() {
    assert_eq!(Film::of(YARD, "group.0.dodge=none").hurt(), 1);
    for cycle in ["0.1s", "8s"] {
        let film = Film::of(YARD, &format!("group.0.dodge=one cycle={cycle}"));
        assert_eq!(film.hurt(), 0);
        assert_within(film.ends()[0].x, 21.0..22.6);
        assert_within(film.ends()[0].y, 19.9..20.1);
    }
}

#[test]
fn strategy_one_keeps_a_walker_from_walking_under_it() {
    let hurt = |dodge: &str| {
        Film::of(YARD, &format!("group.0.at=[[15.5,20]] group.0.delay=0s group.0.dodge={dodge}"))
            .hurt()
    };
    assert_eq!((hurt("none"), hurt("one")), (1, 0));
}

#[test]
fn strategy_two_goes_round_several_where_one_runs_under_the_next() {
    let beside = "falling.1={at=[21.6,20,14],size=[1.6,1.6,0.3],start='2s'} group.0.at=[[20.6,20]]";
    let film = |dodge: &str| Film::of(YARD, &format!("{beside} group.0.dodge={dodge}"));
    assert_eq!((film("one").hurt(), film("many").hurt()), (1, 0));
    assert!((film("many").ends()[0].y - 20.0).abs() > 1.0);
}

fn plaza(keys: &str) -> Film {
    let group =
        format!("group = [{{ area = 'POLYGON ((20 20, 60 20, 60 60, 20 60, 20 20))', {keys} }}]");
    let map = "map.walkable = 'POLYGON ((0 0, 200 0, 200 80, 0 80, 0 0), (100 20, 102 20, 102 60, 100 60, 100 20))'";
    Film::of(&format!("duration = '150s'\n{map}\n{group}"), "")
}

#[test]
fn strategy_three_gathers_those_who_roam_and_keeps_them_moving() {
    let (idle, roaming) = (plaza("count = 60"), plaza("count = 60, strategy = 'roam'"));
    assert_eq!(idle.at(150.0, 0..60), idle.at(0.0, 0..60));
    assert!(spread_m(&roaming.at(60.0, 0..60)) < spread_m(&idle.at(60.0, 0..60)) / 2.0);
    assert!((0..60).all(|row| length_m(&roaming.path(row)[120..]) > 10.0));
}

#[test]
fn roamers_walk_at_the_speed_of_the_papers_law() {
    for (count, density) in [(1, 0.0), (900, 1.0)] {
        let film = Film::of(
            r#"duration = "4s"
            map.walkable = "POLYGON ((0 0, 200 0, 200 200, 0 200, 0 0))"
            crowd.speed_spread = 0
            [[group]]
            area = "POLYGON ((85 85, 115 85, 115 115, 85 115, 85 85))"
            strategy = "migrate"
            route = [[0.5, 100], [199, 100]]"#,
            &format!("group.0.count={count}"),
        );
        let steps = film.at(3.0, 0..count).into_iter().zip(film.at(4.0, 0..count));
        let inner = Vec::from_iter(
            steps.filter(|step| count == 1 || step.0.distance(vec3(102.0, 100.0, 0.0)) < 8.0),
        );
        let speed =
            inner.iter().map(|step| step.0.distance(step.1)).sum::<f32>() / inner.len() as f32;
        assert_within(speed / (1.26 - 0.28 * density), 0.85..1.05);
    }
}

#[test]
fn strategy_three_keeps_those_who_migrate_together_on_their_path() {
    let route = "count = 60, route = [[40, 40], [70, 70], [190, 70]]";
    let (plain, migrating) = (plaza(route), plaza(&format!("{route}, strategy = 'migrate'")));
    let (loose, flock) = (plain.at(90.0, 0..60), migrating.at(90.0, 0..60));
    assert!(centre(&flock).x > 80.0 && (centre(&flock).y - 70.0).abs() < 3.0, "{}", centre(&flock));
    assert!(
        spread_m(&flock) < 0.85 * spread_m(&loose),
        "{}, {}",
        spread_m(&flock),
        spread_m(&loose)
    );
}

#[test]
fn strategy_four_leads_walkers_round_a_wall_and_fish_down_to_their_food() {
    let walkers = plaza("count = 30, strategy = 'forage', food = [120, 40, 0]");
    assert!(mean_distance_m(&walkers.at(150.0, 0..30), vec3(120.0, 40.0, 0.0)) < 2.0);
    let fish = Film::of(
        &REEF.replace("\"defend\"\nopponent = \"divers\"", "'forage'\nfood = [50, 50, -10]"),
        "group.1.delay=1h",
    );
    assert!(mean_distance_m(&fish.at(40.0, 0..200), vec3(50.0, 50.0, -10.0)) < 2.0);
}

fn reef(strategy: &str, overrides: &str) -> Film {
    match strategy {
        "roam" => Film::of(&REEF.replace("\"defend\"\nopponent = \"divers\"", "'roam'"), overrides),
        _ => Film::of(REEF, &format!("group.0.strategy={strategy} {overrides}")),
    }
}

#[test]
fn strategy_four_lets_a_hunter_catch_up_and_five_and_six_keep_it_off() {
    assert!(reef("roam", "").nearest_m(0..200, 200..201) < 0.6);
    let no_hunt = Film::of(&without(REEF, &["strategy", "opponent"]), "");
    assert!(no_hunt.nearest_m(0..200, 200..201) > 10.0);
    for strategy in ["defend", "nearest", "farthest", "centre"] {
        let gap_m = reef(strategy, "duration=25s").nearest_m(0..200, 200..201);
        assert!(gap_m > 1.0, "{strategy}: {gap_m}");
    }
}

#[test]
fn in_strategy_five_the_whole_shoal_flees_and_in_six_only_those_near() {
    let alarmed = "group.1.at=[[24.5,30]] group.1.depth=[5,5] group.1.delay=1h duration=2s";
    let fleeing = |film: &Film| {
        let steps = film.at(1.0, 0..200).into_iter().zip(film.at(1.5, 0..200));
        steps.filter(|step| step.0.distance(step.1) > 0.47).count()
    };
    let [five, nearest, farthest, middle] =
        ["defend", "nearest", "farthest", "centre"].map(|name| reef(name, alarmed));
    assert!(fleeing(&five) > 120, "{}", fleeing(&five));
    for six in [&nearest, &farthest, &middle] {
        assert!((1..40).contains(&fleeing(six)), "{}", fleeing(six));
    }
    assert!(
        nearest.ends() != farthest.ends()
            && farthest.ends() != middle.ends()
            && middle.ends() != nearest.ends()
    );
}

#[test]
fn strategy_six_chooses_among_shelters_by_its_form() {
    assert_eq!(
        Film::of(&without(MINE, &["strategy", "targets", "alarm"]), "").people("evacuated"),
        0
    );
    for (form, door) in [
        ("nearest", vec2(40.0, 51.0)),
        ("centre", vec2(59.0, 60.0)),
        ("farthest", vec2(80.0, 51.0)),
    ] {
        let film = Film::of(MINE, &format!("group.0.strategy={form}"));
        assert_eq!(film.people("evacuated"), 12, "{form}");
        let there = film.ends()[..12].iter().filter(|end| end.distance(door) < 2.0).count();
        assert!(there >= 9, "{form}: {there}");
    }
}

#[test]
fn strategy_six_chooses_among_roads_by_its_form() {
    for (form, road) in [("nearest", 33.7..40.3), ("farthest", 71.7..78.3)] {
        let film = Film::of(MINE, &format!("group.0.strategy={form} group.0.targets=roads"));
        film.ends()[..12].iter().for_each(|end| assert_within(end.y, road.clone()));
        assert_eq!(film.at(60.0, 0..12), film.at(50.0, 0..12));
    }
}
