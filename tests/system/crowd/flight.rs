use super::film::*;
use glam::Vec2;

pub const PLUME: &str = include_str!("scenes/plume.toml");
const ALL: std::ops::Range<usize> = 0..100;

/// The mean distances that people have gone along a unit vector and across it, between two times.
fn moved_m(film: &Film, [from_s, to_s]: [f32; 2], way: Vec2) -> [f32; 2] {
    let pairs = film.at(from_s, ALL).into_iter().zip(film.at(to_s, ALL));
    let steps = Vec::from_iter(pairs.map(|(from, to)| (to - from).truncate()));
    [way, way.perp()].map(|axis| steps.iter().map(|step| step.dot(axis).abs()).sum::<f32>() / 100.0)
}

#[test]
fn people_without_an_exit_leave_a_plume_across_the_wind_and_live() {
    for cycle in ["1s", "60s"] {
        let [fleeing, standing] = ["either", "none"]
            .map(|response| Film::of(PLUME, &format!("cycle={cycle} group.0.response={response}")));
        let [along_m, across_m] = moved_m(&fleeing, [0.0, 240.0], Vec2::X);
        assert!(across_m > 40.0 && along_m < across_m / 4.0, "{cycle}: {along_m}, {across_m}");
        assert_eq!(moved_m(&standing, [0.0, 240.0], Vec2::X), [0.0; 2]);
        let dead = [&fleeing, &standing].map(|film| film.people("dead"));
        assert!(dead[1] > 30 && dead[0] < dead[1] / 4, "{cycle}: {dead:?}");
    }
}

#[test]
fn they_go_across_a_slanting_wind_too() {
    let strip =
        "group = [{ count = 100, area = 'POLYGON ((70 30, 180 90, 175 100, 65 40, 70 30))' }]";
    let film =
        Film::of(&format!("{strip}\n{}", without(PLUME, &["group"])), "weather.wind_from=242");
    let [along_m, across_m] = moved_m(&film, [0.0, 240.0], Vec2::from_angle(28_f32.to_radians()));
    assert!(across_m > 40.0 && along_m < across_m / 2.0, "{along_m}, {across_m}");
}

#[test]
fn they_wait_beside_the_cloud_and_move_again_when_the_wind_turns() {
    let turn = "weather.change=[{time='5min',wind_from=270},{time='7min',wind_from=240}]";
    let [steady, turning] = ["", turn].map(|set| Film::of(PLUME, &format!("duration=9min {set}")));
    let [still_m, again_m] =
        [&steady, &turning].map(|film| moved_m(film, [300.0, 540.0], Vec2::X)[1]);
    assert!(still_m < 3.0 && again_m > 20.0, "{still_m}, {again_m}");
    assert_eq!(turning.people("dead"), steady.people("dead"));
}

#[test]
fn gas_ends_a_delay_and_people_go_round_the_source_to_their_exit() {
    let exit = "exit = [{ name = 'north', area = 'POLYGON ((90 150, 100 150, 100 160, 90 160, 90 150))' }]";
    for cycle in ["1s", "60s"] {
        let set = format!("cycle={cycle} duration=20min until=evacuated group.0.delay=1h");
        let film = Film::of(&format!("{exit}\n{PLUME}"), &set);
        assert!(film.people("evacuated") > 90, "{cycle}: {:#}", film.summary["people"]);
        let is_on_axis = |at: &glam::Vec3| at.x > 0.0 && at.y.abs() < at.x / 10.0;
        let late = film.frames.iter().skip((240.0 / film.cycle_s) as usize).flatten().flatten();
        assert!(late.clone().any(|at| at.x < 0.0), "{cycle}: nobody went round");
        let crossing = late.filter(|at| is_on_axis(at)).map(|at| at.to_array().map(f32::to_bits));
        let spots = std::collections::BTreeSet::from_iter(crossing).len() as u64;
        assert!(spots <= film.people("dead"), "{cycle}: only the dead are on the axis: {spots}");
    }
}

#[test]
fn a_gas_without_a_smell_is_noticed_later() {
    let faint = "substance.0.harmful_ppm=60";
    let [smelt, odourless] = [PLUME, &without(PLUME, &["smell_ppm"])].map(|it| Film::of(it, faint));
    let [early, late] = [smelt, odourless].map(|film| film.toxic_load("poison"));
    assert!(late > 1.5 * early, "{early}, {late}");
}

#[test]
fn a_kind_has_a_response_and_league_rules_have_none() {
    let across_m = |set| moved_m(&Film::of(PLUME, set), [0.0, 240.0], Vec2::X)[1];
    assert_eq!(across_m("kind=[{name='adult',response='none'}]"), 0.0);
    assert!(across_m("kind=[{name='adult',response='none'}] group.0.response=flee") > 40.0);
    assert_eq!(across_m("rules=league duration=4min"), 0.0);
}
