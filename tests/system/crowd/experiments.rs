//! What the crowd paper says of each of its experiments, beside a control. `RESCUESIM_SEEDS` asks for
//! more seeds.

use super::film::*;
use crate::support::*;
use glam::{Vec2, Vec3, vec2, vec3};
use std::ops::Range;

const CAMPUS: &str = include_str!("../../../scenarios/campus.toml");
const CANTEEN: &str = include_str!("../../../scenarios/canteen.toml");
const SHOAL: &str = include_str!("../../../scenarios/shoal.toml");
const FISHING: &str = include_str!("../../../scenarios/fishing.toml");
const MINE: &str = include_str!("../../../scenarios/mine.toml");

/// For each seed, keys for runs with longer cycles than the paper's, which cost less.
fn seeds() -> impl Iterator<Item = String> {
    let count = std::env::var("RESCUESIM_SEEDS").map_or(2, |count| count.parse().unwrap());
    (1..=count).map(|seed: u32| format!("seed={seed} cycle=1s")).inspect(|keys| println!("{keys}"))
}

/// A figure of any simulator, or 0.
fn figure(film: &Film, name: &str) -> f64 {
    let simulators = film.summary["simulators"].as_object().unwrap().values();
    simulators.filter_map(|simulator| simulator["figures"][name].as_f64()).sum()
}

#[test]
fn on_the_campus_dodging_spares_people() {
    for seed in seeds() {
        let [none, one, two] = ["none", "one", "many"].map(|dodge| {
            let keys = format!("{seed} duration=42s group.0.dodge={dodge}");
            Film::of(CAMPUS, &keys).hurt()
        });
        assert!(none >= 8 && 3 * one.max(two) < none, "{none}, {one} and {two} are hurt");
    }
}

#[test]
fn on_the_campus_variable_rotation_finds_the_idle_gate() {
    for seed in seeds() {
        let [varied, shortest] = ["variable-rotation", "funnel"]
            .map(|path| Film::of(CAMPUS, &format!("{seed} crowd.path={path}")));
        let by_north_gate = |film: &Film| film.ends().iter().filter(|end| end.y > 75.0).count();
        assert!(by_north_gate(&varied) > 20 && by_north_gate(&shortest) == 0);
        assert!(varied.egress_s() < shortest.egress_s());
    }
}

/// Extrusion; the shortest way without a front; Variable-Rotation ahead of one; and Variable-Rotation.
fn canteen(keys: &str) -> [Film; 4] {
    ["crowd.path=funnel extrusion.0.start=0s", "crowd.path=funnel", "extrusion.0.start=0s", ""]
        .map(|method| Film::of(CANTEEN, &format!("{keys} duration=120s {method}")))
}

#[test]
fn extrusion_does_as_well_as_the_rest_in_an_unchanging_room() {
    for seed in seeds() {
        let films = canteen(&format!("{seed} quake=[] door=[]"));
        for film in &films {
            assert_within(film.egress_s() / films[3].egress_s(), 0.9..1.12);
            assert_eq!(film.hurt(), 0);
        }
    }
}

#[test]
fn once_the_room_changes_extrusion_loses_people_to_its_front_and_not_to_its_way() {
    for seed in seeds() {
        let [extruded, shortest, varied_with_front, varied] = canteen(&seed);
        for free in [&shortest, &varied] {
            assert_eq!(free.people("evacuated"), free.people("alive"));
            for driven in [&extruded, &varied_with_front] {
                assert!(driven.people("evacuated") + 10 < free.people("evacuated"));
            }
        }
        for driven in [&extruded, &varied_with_front] {
            let left = driven.people("total") - driven.people("evacuated");
            assert_within(figure(driven, "overtaken") as f32 / left as f32, 0.9..1.1);
        }
        let [shortest_s, varied_s] = [&shortest, &varied].map(|it| it.frames.len() as f32);
        assert_within(varied_s / shortest_s, 0.85..1.05);
        let shifts = varied.at(0.0, 0..500).into_iter().zip(varied.at(4.0, 0..500));
        assert!(shifts.filter(|(from, to)| from.distance(*to) > 0.02).count() > 400);
        assert!(figure(&varied, "fallen_objects") > 50.0 && varied.hurt() > 0);
    }
}

#[test]
fn fish_keep_together_on_their_route_and_gather_at_food() {
    let route =
        [vec2(12.0, 20.0), vec2(17.0, 10.0), vec2(28.0, 8.0), vec2(40.0, 12.0), vec2(44.0, 23.0)];
    let food = vec3(62.0, 22.0, -7.0);
    for seed in seeds() {
        let keys = format!("{seed} duration=90s group.0.count=100 group.1.count=100");
        let roaming = without(SHOAL, &["route", "repeat", "food"]);
        let control =
            Film::of(&roaming, &format!("{keys} group.0.strategy=roam group.1.strategy=roam"));
        let visits = |film: &Film, point: Vec2| {
            let passes =
                |&row: &usize| film.path(row).iter().any(|at| at.truncate().distance(point) < 4.0);
            (0..100).filter(passes).count()
        };
        let film = Film::of(SHOAL, &keys);
        assert!(route[1..].iter().all(|&point| visits(&film, point) == 100));
        assert!(route[1..].iter().any(|&point| visits(&control, point) < 10));
        assert!(spread_m(&film.at(60.0, 0..100)) < 4.0);
        assert!(mean_distance_m(&film.at(70.0, 100..200), food) < 2.0);
        assert!(mean_distance_m(&control.at(70.0, 100..200), food) > 4.0);
    }
}

/// The sizes of the shoals, with no gap of 2 m within any.
fn shoals(mut fish: Vec<Vec3>) -> Vec<usize> {
    let mut sizes = Vec::new();
    while let Some(first) = fish.pop() {
        let (mut shoal, mut asked) = (vec![first], 0);
        while let Some(&member) = shoal.get(asked) {
            shoal.extend(fish.extract_if(.., |other| other.distance(member) < 2.0));
            asked += 1;
        }
        sizes.push(shoal.len());
    }
    sizes
}

#[test]
fn fish_escape_divers_by_five_and_by_six_and_six_splits_off_subgroups() {
    const FISH: Range<usize> = 0..200;
    for seed in seeds() {
        let keys = format!("{seed} duration=40s group.0.count=200");
        // How often a diver has a fish within arm's reach, and the most subgroups that there are.
        let catches = |film: &Film| {
            let within_reach = |time_s: f32| {
                let fish = film.at(time_s, FISH);
                let divers = film.at(time_s, 200..203).into_iter();
                divers
                    .filter(move |diver| fish.iter().any(|fish| fish.distance(*diver) < 0.8))
                    .count()
            };
            (0..=40).map(|second| within_reach(second as f32)).sum::<usize>()
        };
        let subgroups = |film: &Film| {
            let sizes = (15..=40).map(|second| shoals(film.at(second as f32, FISH)));
            sizes.map(|sizes| sizes.iter().filter(|&&size| size > 1).count() - 1).max().unwrap()
        };
        let heedless = FISHING.replace("\"nearest\"\nopponent = \"divers\"", "'roam'");
        let heedless = Film::of(&heedless, &keys);
        let [five, six] = ["defend", "nearest"]
            .map(|form| Film::of(FISHING, &format!("{keys} group.0.strategy={form}")));
        assert!(4 * catches(&five).max(catches(&six)) < catches(&heedless));
        assert!(subgroups(&six) > 2 * subgroups(&heedless));
    }
}

#[test]
fn miners_make_for_shelters_and_the_slowest_are_swept() {
    for seed in seeds() {
        let keys = format!("{seed} duration=60s group.0.count=200 map.cell=1.55");
        let heedless = without(MINE, &["strategy", "targets", "neighbourhood", "alarm"]);
        let [six, heedless] = [MINE, &heedless].map(|mine| Film::of(mine, &keys));
        let [swept, more] = [&six, &heedless].map(|film| figure(film, "swept"));
        assert!(swept >= 1.0 && 2.0 * swept < more, "{swept} and {more} are swept");
        assert!(six.people("evacuated") > heedless.people("evacuated") + 10);
    }
}

#[test]
fn one_command_prints_the_tables_and_keeps_the_runs() {
    let desk = Desk::new();
    let tables = desk.expect(0, "experiments --set duration=0.2s");
    assert_mentions(&tables, &["Table 3", "Table 4", "Table 5", "Table 6", "Table 7", "Table 8"]);
    assert_mentions(&tables, &["| 110 to 200 ", "| 50700 ", "| 100925 ", "| 150976 "]);

    let one = "experiments shoal --set duration=0.2s --out kept";
    assert!(!desk.expect(0, one).contains("Table 7"));
    desk.expect(0, "verify kept/shoal-500-four");
    assert_mentions(&desk.expect(2, one), &["already holds a run"]);
    assert_mentions(&desk.expect(2, "experiments quarry"), &["campus", "mine"]);
}

#[test]
fn an_imported_folder_comes_before_the_bundled_scenario_of_its_name() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("campus")).unwrap();
    desk.write("campus/scenario.toml", SHOAL);
    desk.expect(0, "run campus --in-process --out out --set duration=0.1s");
    assert_eq!(desk.summary("out")["people"]["total"], 0);
}
