use super::film::*;

const HALL: &str = include_str!("scenes/hall.toml");
const BLOCK: &str = include_str!("scenes/block.toml");
const SOUTH: &str = "POLYGON ((20 0, 40 0, 40 6, 20 6, 20 0))";

fn goes_north(additions: &str, overrides: &str) -> bool {
    let film = Film::of(&format!("{BLOCK}{additions}"), overrides);
    film.egress_s();
    film.path(0).iter().any(|point| point.y > 24.0)
}

#[test]
fn each_method_has_a_path_of_its_own_and_the_funnel_the_shortest() {
    let length = |method: &str| {
        let film = Film::of(include_str!("scenes/bends.toml"), &format!("group.0.path={method}"));
        film.egress_s();
        length_m(&film.path(0))
    };
    let [funnel, variable, minimal, midpoint] =
        ["funnel", "variable-rotation", "minimal-rotation", "midpoint"].map(length);
    // The taut string is 69.6 m long, and a berth of up to 2.7 m at three corners adds to that.
    assert_within(funnel, 69.0..80.0);
    assert_eq!(variable, funnel, "nothing is in the way");
    assert!(minimal > funnel + 1.0 && midpoint > funnel + 1.0, "{funnel}, {minimal}, {midpoint}");
    assert!((minimal - midpoint).abs() > 1.0, "{minimal}, {midpoint}");
}

#[test]
fn variable_rotation_spreads_a_jam_over_the_exits() {
    let [minimal, variable] = ["minimal-rotation", "variable-rotation"]
        .map(|path| Film::of(HALL, &format!("crowd.path={path}")));
    let by_first = |film: &Film| film.ends().iter().filter(|end| end.x < 6.0).count();
    assert_eq!(by_first(&minimal), 240);
    assert!((80..170).contains(&by_first(&variable)), "{}", by_first(&variable));
    assert_within(variable.egress_s() / minimal.egress_s(), 0.3..0.75);
}

#[test]
fn people_turn_from_a_door_that_shuts_and_variable_rotation_gets_them_out_sooner() {
    let shut = format!("door = [{{ from = [4, -0.5], to = [5, -0.5], shuts = ['10s'] }}]\n{HALL}");
    let [minimal, variable] = ["minimal-rotation", "variable-rotation"]
        .map(|path| Film::of(&shut, &format!("crowd.path={path}")));
    assert!(minimal.ends().iter().filter(|end| end.x < 6.0).count() < 30);
    assert_within(variable.egress_s() / minimal.egress_s(), 0.3..0.85);
}

#[test]
fn weights_one_way_streets_and_slopes_change_the_way() {
    let zone = |keys: &str| format!("zone = [{{ area = '{SOUTH}', {keys} }}]");
    assert!(!goes_north("", ""));
    assert!(goes_north(&zone("weight = 3"), "") && !goes_north(&zone("weight = 1.1"), ""));
    assert!(
        goes_north(&zone("one_way = [-1, 0]"), "") && !goes_north(&zone("one_way = [1, 0]"), "")
    );
    let hill = |z: f64| {
        format!(
            "floor = [{{ level = 0, z = {z}, walkable = 'POLYGON ((28 0, 32 0, 32 6, 28 6, 28 0))' }}]
            stair = [{{ foot = [18, 3], head = [28, 3], width = 6, to = 0 }},
                     {{ foot = [42, 3], head = [32, 3], width = 6, to = 0 }}]"
        )
    };
    assert!(goes_north(&hill(6.0), "") && !goes_north(&hill(0.5), ""));
}

#[test]
fn people_go_round_a_fire_that_they_see() {
    let fire = "building = [{ id = 1, area = 'POLYGON ((20 6, 40 6, 40 11, 20 11, 20 6))' }]
        fire = [{ building = 1 }]
        weather = { wind_speed = 3, wind_from = 0 }";
    let late = "group.0.delay=60s";
    assert!(goes_north(fire, late));
    assert!(!goes_north(fire, &format!("{late} crowd.path=funnel crowd.response=none")));
}

#[test]
fn people_go_round_gas_once_they_smell_it() {
    let field = include_str!("scenes/field.toml");
    let [funnel, variable] = ["funnel", "variable-rotation"]
        .map(|path| Film::of(field, &format!("crowd.path={path} crowd.response=none")));
    let load = |film: &Film| film.toxic_load("chlorine");
    assert!(load(&variable) < load(&funnel) / 10.0, "{} and {}", load(&variable), load(&funnel));
    assert!(variable.egress_s() < 200.0 && variable.hurt() == 0 && funnel.hurt() > 0);
    let [variable, funnel] = [variable, funnel].map(|film| centre(&film.at(20.0, 0..30)));
    assert!(variable.distance(funnel) < 0.1, "nobody knows of it yet");
}
