use crate::*;

/// Lines 1 to 4, with a slide that lacks its area.
const HILL: &str = "map.terrain = 'hill.asc'\n[[landslide]]\nthickness = 2\nfriction = 0.3\n";
const GRID: (&str, &str) =
    ("hill.asc", "ncols 2\nnrows 2\nxllcorner 600000\nyllcorner 0\ncellsize 50\n30 0\n30 -9999\n");

fn with_area(from_x: i32, to_x: i32) -> String {
    format!("{HILL}area = {}\n", rectangle(from_x, 10, to_x, 20))
}

#[test]
fn simulators_get_the_part_of_a_file_that_is_on_the_terrain() {
    let shape = rectangle(599_990, 10, 600_020, 20).replace('\'', "");
    let toml = format!("{HILL}area = 'scar.wkt'");
    let Scenario { settings, map, .. } = load(&toml, &[GRID, ("scar.wkt", &shape)], &[]);
    let parts = settings.landslides[0].area.polygons(map.origin).unwrap();
    assert_eq!((parts[0].area_m2(), parts[0].centroid()), (200.0, dvec2(10.0, 15.0)));
}

#[test]
fn bad_landslides_are_refused_at_their_line() {
    let refused = |toml: &str, line: u32, problem: &str, remedy: &str| {
        assert_refused(
            try_load(toml, &[GRID], &[]),
            &format!("scene.toml:{line}:"),
            problem,
            remedy,
        );
    };
    let sound = with_area(600_010, 600_020);
    refused(&with_area(0, 20), 5, "off the terrain", "reaches from");
    refused(
        &sound.replace(
            "map.terrain = 'hill.asc'",
            &format!("map.walkable = {}", rectangle(0, 0, 9, 9)),
        ),
        5,
        "no slope",
        "map.terrain",
    );
    refused(&sound.replace("0.3", "30"), 4, "`landslide.0.friction` is 30", "not in degrees");
    refused(&sound.replace("= 2", "= -2"), 3, "is -2", "0.05 to 200");
    refused(&format!("{sound}delay = '2s'"), 6, "waits for no quake", "`shaking`");
    refused(&format!("{sound}particles = 5_000_000"), 6, "out of range", "200000");
    refused(&format!("{sound}turbulance = 500"), 6, "unknown key", "`turbulence`");
}

#[test]
fn a_slide_that_no_quake_sets_off_is_noted() {
    let toml = with_area(600_010, 600_020) + "shaking = 4\n[[quake]]\nacceleration = 3";
    assert!(load(&toml, &[GRID], &[]).notes.iter().any(|note| note.contains("never starts")));
}

#[test]
fn a_slide_under_a_building_is_refused() {
    let house = |to_x| {
        format!(
            "[[building]]\nid = 1\narea = {}\ndoors = [{{ at = [600005, 15] }}]\n",
            rectangle(600_005, 5, to_x, 25)
        )
    };
    let toml = |to_x| with_area(600_010, 600_020) + &house(to_x);
    assert_refused(
        try_load(&toml(600_025), &[GRID], &[]),
        "scene.toml:5:",
        "under a building",
        "open ground",
    );
    load(&toml(600_015), &[GRID], &[]);
}
