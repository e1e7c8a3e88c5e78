use super::film::*;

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
fn a_cliff_cannot_be_walked_along_unless_it_has_a_road() {
    let cliff = "earthwork=[{line=[[0,40,60],[60,40,60]],slope=1.5}] map.cell=2 duration=20s";
    let road = "zone = [{ area = 'POLYGON ((0 15, 60 15, 60 25, 0 25, 0 15))', road = true }]";
    let level = FIELD.replace(
        "POLYGON ((0 0, 60 0, 60 40, 0 40, 0 0))",
        "POLYGON ((0 15, 60 15, 60 25, 0 25, 0 15))",
    );
    assert_within(Film::of(&level, cliff).ends()[0].x, 10.0..11.0);
    assert_within(Film::of(&format!("{level}\n{road}"), cliff).ends()[0].x, 29.0..30.0);
}
