use super::film::*;
use crate::support::*;
use glam::Vec3;

/// Everybody walks east at 1 m/s, to an exit 40 m away.
const FIELD: &str = r#"duration = "10min"
    until = "evacuated"
    map.walkable = "POLYGON ((0 0, 60 0, 60 40, 0 40, 0 0))"
    exit = [{ name = "east", area = "POLYGON ((50 0, 60 0, 60 40, 50 40, 50 0))" }]
    group = [{ at = [[10, 20]], speed = 1 }]"#;

#[test]
fn slopes_slow_walkers_by_the_hiking_function_at_any_cycle_length() {
    for (rise_m, share) in [(12.0, 0.497), (-12.0, 0.705), (-3.0, 1.0)] {
        let slope = format!("earthwork=[{{line=[[0,20,0],[60,20,{rise_m}]],width=40}}] map.cell=2");
        for cycle in ["0.1s", "1s"] {
            let time_s = Film::of(FIELD, &format!("{slope} cycle={cycle}")).egress_s();
            assert_within(time_s - 40.0 / share, 0.0..2.0);
        }
    }
}

#[test]
fn people_take_the_further_exit_if_a_hill_lies_before_the_nearer() {
    let west = r#"{ name = "west", area = "POLYGON ((0 0, 1 0, 1 40, 0 40, 0 0))" }"#;
    let field = FIELD.replace("exit = [", &format!("exit = [{west}, "));
    let end_x = |keys: &str| Film::of(&field, &format!("group.0.at=[[32,20]] {keys}")).ends()[0].x;
    assert!(end_x("") > 49.0);
    assert!(end_x("earthwork=[{line=[[42,0,4],[42,40,4]],slope=0.5}]") < 2.0);
}

#[test]
fn nobody_is_put_on_a_cliff_unless_it_has_a_road() {
    let cliff = "earthwork=[{line=[[0,40,60],[60,40,60]],slope=1.5}] map.cell=2 duration=20s";
    let road = "zone = [{ area = 'POLYGON ((0 15, 60 15, 60 25, 0 25, 0 15))', road = true }]";
    let level = FIELD.replace(
        "POLYGON ((0 0, 60 0, 60 40, 0 40, 0 0))",
        "POLYGON ((0 15, 60 15, 60 25, 0 25, 0 15))",
    );
    let desk = Desk::new();
    desk.write("cliff.toml", &level);
    let refusal =
        desk.expect(2, &format!("check cliff.toml --set {}", cliff.replace(' ', " --set ")));
    assert_mentions(&refusal, &["too steep"]);
    assert_within(Film::of(&format!("{level}\n{road}"), cliff).ends()[0].x, 29.0..30.0);
}

/// A ridge with sides of 3 in 1 stands between the start and the exit, up to y = 150.
const RIDGE: &str = r#"duration = "10min"
    until = "evacuated"
    map.walkable = "POLYGON ((0 0, 120 0, 120 200, 0 200, 0 0))"
    map.cell = 2
    earthwork = [{ line = [[60, 0, 18], [60, 144, 18]], slope = 3 }]
    exit = [{ name = "east", area = "POLYGON ((110 0, 120 0, 120 20, 110 20, 110 0))" }]
    [[group]]
    count = 30
    area = "POLYGON ((30 0, 58 0, 58 40, 30 40, 30 0))"
    "#;

fn is_on_ridge(at: &Vec3) -> bool {
    (at.x - 60.0).abs() < 5.5 && at.y < 145.0
}

#[test]
fn people_start_off_a_cliff_and_go_round_it() {
    for path in ["variable-rotation", "funnel", "minimal-rotation", "midpoint"] {
        let film = Film::of(RIDGE, &format!("crowd.path={path}"));
        assert!(
            film.egress_s() > 150.0 && !film.all_points(0..30).iter().any(is_on_ridge),
            "{path}"
        );
    }
}

#[test]
fn vehicles_go_round_a_cliff_in_open_country() {
    let land = "zone=[{area='POLYGON((0 0,120 0,120 200,0 200,0 0))',road=true}]\n";
    let cars = format!("{land}{}", RIDGE.replace("until = \"evacuated\"", ""));
    let film = Film::of(&cars, "group.0.kind=vehicle group.0.count=2 duration=3min");
    assert!(film.ends().iter().all(|end| end.x > 105.0), "{:?}", film.ends());
    assert!(!film.all_points(0..2).iter().any(is_on_ridge));
}

#[test]
fn nobody_starts_behind_a_cliff_but_who_must_scrambles_over_it() {
    let across = "earthwork=[{line=[[60,0,6],[60,200,6]],slope=3}]";
    let anywhere = Film::of(&without(RIDGE, &["    area"]), &format!("{across} duration=1s"));
    assert!(anywhere.at(0.0, 0..30).iter().all(|start| start.x > 62.0));
    assert_eq!(Film::of(RIDGE, &format!("{across} group.0.count=1")).people("evacuated"), 1);
}

#[test]
fn nobody_flees_down_a_cliff() {
    let ledge = "
        duration = '3min'
        map.walkable = 'POLYGON ((0 0, 300 0, 300 120, 0 120, 0 0))'
        release = [{ substance = 'chlorine', at = [20, 50, 1], rate = 0.5 }]
        group = [{ count = 20, area = 'POLYGON ((60 50, 160 50, 160 60, 60 60, 60 50))' }]
        [[earthwork]]
        area = 'POLYGON ((-10 66, 310 66, 310 130, -10 130, -10 66))'
        height = -40
        slope = 20";
    let ends = Film::of(ledge, "").ends().to_vec();
    assert!(ends.iter().all(|end| end.y < 50.0), "{ends:?}");
}
