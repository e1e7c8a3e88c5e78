use crate::*;
use rescuesim_settings::FallingObject;

/// `entry` is on line 6.
#[track_caller]
fn refuses(list: &str, entry: &str, problem: &str, remedy: &str) {
    let toml = format!("\n\n\n\n\n{list} = [{{ {entry} }}]\n{HALL}");
    assert_refused(try_load(&toml, &[], &[]), "scene.toml:6:", problem, remedy);
}

#[test]
fn doors_that_make_no_sense() {
    let door = |keys, problem, remedy| {
        refuses("door", &format!("from = [5, 0], to = [5, 10], {keys}"), problem, remedy);
    };
    door("shuts = []", "never shut", "add a time");
    door("opens = ['0s']", "never shut", "add a time");
    door("shuts = ['9s', '2s']", "shuts at 2 s, and next shuts at 9 s", "take turns");
    door("shuts = ['60s'], opens = ['1min']", "shuts at 60 s, and next opens", "take turns");
    door("shuts = ['-1s']", "`door.0.shuts.0` is -1", "from 0");
    door("shuts = ['1s'], level = 2", "on level 2", "such as 0");
    refuses("door", "from = [5, 5], to = [5, 5], shuts = ['1s']", "0 m wide", "apart");
    refuses("door", "from = [25, 0], to = [25, 9], shuts = ['1s']", "outside", "the map reaches");
}

#[test]
fn a_quake_shakes_unless_it_is_the_leagues() {
    let shaking =
        |set: &[&str]| load(&format!("{HALL}[[quake]]"), &[], set).settings.quakes[0].shaking();
    assert_eq!(shaking(&[]), (3.0, 20.0));
    assert_eq!(shaking(&["rules=league"]).0, 0.0);
    assert_eq!(shaking(&["rules=league", "quake.0.duration=5s"]), (3.0, 5.0));
    refuses("quake", "acceleration = 0, duration = '5s'", "does not shake", "above 0");
    refuses("quake", "acceleration = 2, intensity = 0", "does not shake", "add a `duration`");
}

#[test]
fn falling_objects_that_make_no_sense() {
    let falling = |keys: &str, problem, remedy| refuses("falling", keys, problem, remedy);
    let area = format!("area = {}", rectangle(2, 2, 4, 4));
    falling("start = '1s'", "no place", "at = [x, y, height]");
    falling(&format!("at = [5, 5, 3], {area}"), "`area` does nothing", "random");
    falling("at = [5, 5, 3], drop = 2", "`drop` does nothing", "random");
    falling("at = [5, 5, 3], count = 2", "one place and time", "`until`");
    falling("at = [5, 5, 0]", "no floor at (5, 5) below", "above ground");
    falling("at = [25, 5, 3]", "no floor", "the map reaches");
    falling("at = [5, 5, 3], size = [1, 1]", "has 2 numbers", "height");
    falling("at = [5, 5, 3], start = '9s', until = '8s'", "`falling.0.until` is 8", "from 9");
    falling(&format!("{area}, count = 10001"), "10001 falling objects", "at most 10000");
    falling(&format!("area = {}", rectangle(22, 2, 24, 4)), "outside", "the map reaches");
}

#[test]
fn many_objects_fall_evenly_on_walkable_ground_by_the_seed() {
    let area = rectangle(10, 0, 35, 20);
    let toml =
        format!("{HALL}[[falling]]\narea = {area}\ncount = 600\nstart = '5s'\nuntil = '15s'");
    let objects = load(&toml, &[], &[]).settings.falling;
    let count = |test: fn([f64; 3], f64) -> bool| {
        objects.iter().filter(|it: &&FallingObject| test(it.at.unwrap().0, it.start.0)).count()
    };
    let is_sound = |[x, y, z]: [f64; 3], start_s: f64| {
        let is_on_ground = (10.0..=20.0).contains(&x) || (30.0..=35.0).contains(&x);
        is_on_ground && y <= 10.0 && z == 2.7 && (5.0..15.0).contains(&start_s)
    };
    assert_eq!(count(is_sound), 600);
    assert!((160..240).contains(&count(|[x, ..], _| x > 25.0)));
    assert!((260..340).contains(&count(|_, start_s| start_s < 10.0)));
    assert_eq!(load(&toml, &[], &[]).settings.falling, objects);
    assert_ne!(load(&toml, &[], &["seed=2"]).settings.falling, objects);
}

#[test]
fn objects_fall_from_above_the_floor_of_their_level() {
    let area = rectangle(2, 2, 8, 8);
    let floor = format!("[[floor]]\nlevel = 2\nz = 7\nwalkable = {area}");
    let toml = format!("{HALL}{floor}\n[[falling]]\narea = {area}\nlevel = 2\ndrop = 1.5");
    assert_eq!(load(&toml, &[], &[]).settings.falling[0].at.unwrap().0[2], 8.5);
}

#[test]
fn extrusions_that_make_no_sense() {
    let within = |area: &str, keys, problem, remedy| {
        refuses("extrusion", &format!("area = {area}, {keys}"), problem, remedy);
    };
    let hall = &rectangle(0, 0, 20, 10);
    within(hall, "from = [20, 5], direction = [0, 0]", "points nowhere", "circle");
    within(hall, "from = [20, 5], direction = [1, 0]", "moves away", "turn `direction`");
    within(hall, "from = [20, 5], speed = 0", "`extrusion.0.speed` is 0", "m/s");
    within(hall, "from = [9000, 5]", "far beyond", "`from`");
    within(&rectangle(22, 2, 24, 4), "from = [23, 3]", "outside", "the map reaches");
    let ring = "'POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (3 3, 5 3, 5 5, 3 3))'";
    within(ring, "from = [1, 1]", "has a hole", "fill the hole");
}

#[test]
fn simulators_get_the_outline_of_a_file_in_the_maps_own_coordinates() {
    let outline = "(500000 0, 500009.25 0, 500009.25 9, 500000 9, 500000 0)";
    let room = format!("POLYGON ({outline}, (500003 3, 500005 3, 500005 5, 500003 3))");
    let toml = "map.walkable = 'room.wkt'\n[[extrusion]]\narea = 'room.wkt'\nfrom = [500001, 1]";
    let scenario = load(toml, &[("room.wkt", &room)], &[]);
    assert_eq!(scenario.map.origin.x, 500_000.0);
    assert_eq!(scenario.settings.extrusions[0].area.0, format!("POLYGON ({outline})"));
}
