use crate::*;

#[track_caller]
fn refuses(toml: &str, line: usize, problem: &str, remedy: &str) {
    assert_refused(try_load(toml, &[], &[]), &format!("scene.toml:{line}:"), problem, remedy);
}

/// `more` starts on line 6.
#[track_caller]
fn hall_refuses(more: &str, line: usize, problem: &str, remedy: &str) {
    refuses(&format!("{HALL}{more}"), line, problem, remedy);
}

#[test]
fn keys_and_types() {
    refuses("seed = 1\nduration = 30s", 2, "not TOML", "in quotes");
    refuses("seed = 1\ndurration = '1s'", 2, "unknown key `durration`", "mean `duration`");
    refuses("\nduration = 30", 2, "`duration` cannot be the integer `30`", "with a unit");
    refuses("\nduration = '30'", 2, "\"30\" is not a time", "ms, s, min or h");
    refuses("until = 'evacuate'", 1, "\"evacuate\"", "mean `evacuated`");
    refuses("seed = 1", 1, "no map", "add [map]");
    hall_refuses("seed = 2", 6, "unknown key `seed`", "move it above");
    hall_refuses("[[group]]\ncount = '5'", 7, "the string \"5\"", "whole number");
    hall_refuses("[group]\ncount = 5", 6, "cannot be a table", "[[group]]");
    hall_refuses("[[group]]\ncount = 5\nspeed = nan", 8, "`group.0.speed` is not finite", "number");
    hall_refuses("[[group]]\ncount = 5\nspeed = -1", 8, "is -1", "from 0.05 to 10 m/s");
    hall_refuses("[[group]]\nat = [[2, 2],\n[3, 3, 3]]", 8, "a list of 3", "[x, y]");
    hall_refuses("[[agent]]\ncount = 1", 6, "`agent.0` has no `kind`", "add `kind");
    hall_refuses("[[agent]]\nkind = 'police'\ncount = 1\nteam = '../a'", 9, "\"../a\"", "letters");
}

#[test]
fn a_newer_version_comes_before_its_unknown_keys() {
    refuses("aliens = 3\nversion = 2", 2, "format version 2", "use a newer one");
}

#[test]
fn keys_that_contradict_each_other_or_do_nothing() {
    let area = rectangle(2, 2, 4, 4);
    hall_refuses("[[group]]\ndelay = '1s'", 6, "nobody", "`count`, `at`, `from`");
    hall_refuses("[[group]]\ncount = 1\nat = [[2, 2]]", 8, "both `count` and `at`", "just one");
    hall_refuses(&format!("[[group]]\nat = [[2, 2]]\narea = {area}"), 8, "no effect", "remove it");
    hall_refuses("[[group]]\ncount = 1\nrepeat = true", 8, "no route", "give a `route`");
    let circling = "[[group]]\ncount = 1\nroute = [[2, 2], [3, 3]]\nrepeat = true";
    hall_refuses(&format!("{circling}\nexit = 'west'"), 10, "never make for an exit", "remove");
    refuses(&format!("until = 'evacuated'\n{HALL}{circling}"), 10, "never leave", "remove");
    refuses(&format!("[map]\nwalkable = {area}\nleague = 'a'"), 3, "both", "keep one");
    let closed = format!("until = 'evacuated'\n[map]\nwalkable = {area}\n[[group]]\ncount = 1");
    refuses(&closed, 1, "nowhere to go", "add an [[exit]]");
}

#[test]
fn shapes() {
    let square = "(0 0, 9 0, 9 9, 0 9, 0 0)";
    for (wkt, problem, remedy) in [
        ("POLYGON ((0 0, 8 4, 8 0, 0 4, 0 0))".into(), "crosses itself at (4, 2)", "in order"),
        ("POLYGON ((0 0, 4 2, 8 4, 8 0, 4 2, 0 4))".into(), "itself at (4, 2)", "in order"),
        ("POLYGON ((0 0, 4 0, 8 0, 0 0))".into(), "crosses itself", "in order"),
        ("POLYGON ((0 0, 8 0, 0 0))".into(), "fewer than 3", "POLYGON (("),
        ("POLYGON ((0 0, 8 0, 8 1e999))".into(), "too far away", "give metres"),
        ("POLYGON ((0 0, 8 0, 8 8".into(), "bad WKT", "POLYGON (("),
        ("LINESTRING (0 0, 8 0)".into(), "polygons", "POLYGON (("),
        ("GEOMETRYCOLLECTION (".repeat(50_000), "too deep", "POLYGON (("),
        (format!("POLYGON ({square}) POLYGON ({square})"), "more text", "MULTIPOLYGON"),
        (format!("POLYGON ({square}, (12 1, 13 1, 13 2))"), "(12, 1) lies outside", "MULTIPOLYGON"),
        (format!("POLYGON ({square}, (8 1, 10 1, 8 2))"), "crosses the outline", "move the hole"),
        (format!("POLYGON ({square}, (1 1, 8 1, 8 8), (6 2, 7 2, 7 3))"), "another hole", "remove"),
        ("POLYGON ((0 0, 26000 0, 0 9))".into(), "to (26000, 9)", "25000 m"),
        ("POLYGON ((7.1 50.1, 7.2 50.1, 7.2 50.2))".into(), "(7.1, 50.1)", "not degrees"),
        ("plan.wkt".into(), "cannot read", "check the path"),
    ] {
        refuses(&format!("[map]\nwalkable = '{wkt}'"), 2, problem, remedy);
    }
}

#[test]
fn a_fault_in_a_shape_file_names_that_file_and_line() {
    let long_line: String = (0..5000).map(|x| format!("{x} 0, ")).collect();
    for (wkt, line, problem, remedy) in [
        ("POLYGON ((\n0 0,\n9 0,\n0 9,\n9 9))".into(), 3, "at (4.5, 4.5)", "in order"),
        ("POLYGON ((\n0 0,\n9 O,\n9 9))".into(), 3, "bad WKT", "POLYGON (("),
        (format!("POLYGON ((\n{long_line}4990 5, 4990 -5))"), 2, "at (4990, 0)", "in order"),
    ] {
        let loaded = try_load("map.walkable = 'plan.wkt'", &[("plan.wkt", &wkt)], &[]);
        assert_refused(loaded, &format!("plan.wkt:{line}:"), problem, remedy);
    }
}

#[test]
fn places_off_the_map() {
    let (outside, extent) = (rectangle(22, 0, 28, 5), "from (0, 0) to (40, 10)");
    hall_refuses(&format!("[[group]]\ncount = 1\narea = {outside}"), 8, "outside", extent);
    hall_refuses("[[group]]\nat = [[2, 2],\n[25, 2]]", 8, "(25, 2) is outside", extent);
    hall_refuses("[[group]]\ncount = 1\nroute = [[2, 2],\n[25, 2]]", 9, "(25, 2) is out", extent);
    hall_refuses(&format!("[[exit]]\nname = 'e'\narea = {outside}"), 8, "`e` is outside", extent);
    hall_refuses("[[sensor]]\nname = 's'\nat = [41, 2, 1]", 8, "(41, 2) is off the map", extent);
    let release = "[[release]]\nsubstance = 'chlorine'\nrate = 1\nat = [2, -3, 1]";
    hall_refuses(release, 9, "(2, -3) is off the map", extent);
    hall_refuses("[[fire]]\nbuilding = 1", 7, "no building 1", "add a [[building]]");
}

#[test]
fn exits_that_are_unknown_repeated_or_out_of_reach() {
    let yard = rectangle(31, 1, 35, 5);
    hall_refuses("[[group]]\ncount = 1\nexit = 'wset'", 8, "no exit `wset`", "mean `west`");
    hall_refuses(&format!("[[exit]]\nname = 'west'\narea = {yard}"), 7, "\"west\"", "of its own");
    hall_refuses(&format!("[[group]]\ncount = 1\narea = {yard}"), 8, "to any exit", "open a way");
    let shut_in = "[[group]]\nexit = 'west'\nat = [[35, 5]]";
    hall_refuses(shut_in, 8, "from (35, 5) to the exit `west`", "open a way");
    let unused = format!("[[exit]]\nname = 'yard'\narea = {yard}\n[[group]]\nat = [[5, 5]]");
    hall_refuses(&unused, 8, "nobody can reach the exit `yard`", "open a way");
    hall_refuses("[[group]]\ncount = 1\nroute = [[2, 2], [35, 5]]", 8, "to (35, 5)", "open a way");
    hall_refuses("[[group]]\ncount = 1\nroute = [[35, 5]]", 8, "from this route", "open a way");
}

#[test]
fn buildings_and_doors() {
    let house = format!("[[building]]\nid = 4\narea = {}\n", rectangle(5, 0, 10, 5));
    let refuses = |more: &str, line, problem, remedy| {
        hall_refuses(&format!("{house}{more}"), line, problem, remedy);
    };
    refuses("doors = [{ at = [7, 6] }]", 9, "(7, 6) is not on the outline", "at (7, 5)");
    refuses("doors = [{ at = [5.4, 5] }]", 9, "1.2 m wide", "room for 0.80 m");
    refuses("doors = [{ at = [7, 0] }]", 9, "does not open onto the ground", "map's edge");
    refuses("refuge = true", 9, "refuge 4 has no door", "add doors");
    refuses(&house, 10, "already a building 4", "id of its own");
    refuses(&house.replace("id = 4", "id = 5"), 11, "5 overlaps building 4", "move one");
    refuses("[[fire]]\nbuilding = 5", 10, "no building 5", "the nearest is 4");
}

#[test]
fn sizes_past_the_limits() {
    hall_refuses("[[group]]\ncount = 4_000_000_000", 7, "4000000000 people", "at most 10000000");
    hall_refuses("[[agent]]\nkind = 'police'\ncount = 100_001", 8, "100001 agents", "at most");
    let team = |team| format!("[[agent]]\nkind = 'police'\ncount = 1\nteam = 't{team}'\n");
    hall_refuses(&String::from_iter((0..65).map(team)), 265, "too many teams", "at most 64");
    let wkt = format!("POLYGON (({}))", "0 0,".repeat(2_000_001));
    let loaded = try_load("map.walkable = 'plan.wkt'", &[("plan.wkt", &wkt)], &[]);
    assert_refused(loaded, "plan.wkt:1:", "over 2000000 corners", "simplify");
}

#[test]
fn overrides_are_applied_and_checked_like_the_file() {
    let toml = format!("{HALL}[[group]]\ncount = 5");
    let set = ["group.0.count=7", "duration=30s", "weather.wind_speed=2", "group.1.at=[[3, 3]]"];
    let scenario = load(&toml, &[], &set);
    assert_eq!((scenario.settings.duration.0, scenario.settings.weather.wind_speed), (30.0, 2.0));
    assert_eq!((positions(&scenario).len(), &*scenario.name), (8, "scene"));
    for (argument, problem, remedy) in [
        ("seed", "sets nothing", "KEY=VALUE"),
        ("sead=1", "unknown key `sead`", "mean `seed`"),
        ("group.count=1", "has no `count`", "`group.0`"),
        ("group.0.count.x=1", "single value", "group.0.count=VALUE"),
        ("group.0.count=many", "\"many\"", "whole number"),
        ("agent.0.count=1", "`agent.0` has no `kind`", "add `kind"),
        ("cycle=2min", "`cycle` is 120", "to 60 s"),
        ("group.1.at=[[3, 3], [99, 3]]", "(99, 3) is outside", "move it"),
    ] {
        let loaded = try_load(&toml, &[], &["seed=3", argument, "duration=1s"]);
        assert!(loaded.as_ref().is_err_and(|error| error.to_string().contains(argument)));
        assert_refused(loaded, "came from --set", problem, remedy);
    }
}

#[test]
fn an_unknown_source_suggests_a_bundled_one() {
    assert_refused(rescuesim_scenario::load("twon", &[]), "", "`twon`", "mean `town`");
}
