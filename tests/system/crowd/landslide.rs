use super::film::*;
use rescuesim_world::standard::*;

const HILLSIDE: &str = include_str!("scenes/hillside.toml");
const PEOPLE: usize = 40;

fn count(film: &Film, simulator: &str, figure: &str) -> f32 {
    film.summary["simulators"][simulator]["figures"][figure].as_f64().unwrap_or(0.0) as f32
}

#[test]
fn a_slide_sweeps_and_buries_people_and_blocks_the_road() {
    let film = Film::of(HILLSIDE, "");
    let shift = |row: usize| film.ends()[row].x - film.path(row)[0].x;
    assert_within((0..PEOPLE).filter(|&row| shift(row) > 3.0).count() as f32, 15.0..35.0);
    assert!(count(&film, "health", "buried") >= 10.0 && film.hurt() >= 15, "{:#}", film.summary);
    assert!(shift(PEOPLE) > 3.0, "the car that waits is pushed along");
    assert!(film.ends()[PEOPLE + 1].y < 70.0, "the next one does not get through");

    let spared = Film::of(HILLSIDE, "landslide.0.start=1h");
    assert!(spared.hurt() == 0 && spared.ends()[PEOPLE + 1].y > 150.0);
}

#[test]
fn outcomes_do_not_hang_on_the_cycle() {
    let [short, long] =
        ["0.125s", "60s"].map(|cycle| Film::of(HILLSIDE, &format!("cycle={cycle}")));
    for (one, other) in short.ends().iter().zip(long.ends()).take(PEOPLE + 1) {
        assert!(one.distance(*other) < 0.5, "{one} and {other}");
    }
    let [ones, others] = [&short, &long].map(|film| film.last.column(BURIEDNESS).unwrap());
    assert!(ones.iter().zip(others).all(|(one, other)| (one - other).abs() < 0.01));
    assert_eq!(count(&short, "collapse", "rubble_m2"), count(&long, "collapse", "rubble_m2"));
}

#[test]
fn people_get_out_of_its_path_when_it_starts_and_not_before() {
    let stand = count(&Film::of(HILLSIDE, ""), "crowd", "swept");
    let swept = ["1s", "60s"].map(|cycle| {
        let sets = format!("cycle={cycle} group.0.response=flee crowd.reaction_time=0s");
        count(&Film::of(HILLSIDE, &sets), "crowd", "swept")
    });
    assert!(
        (5.0..stand - 5.0).contains(&swept[0]) && (swept[0] - swept[1]).abs() <= 1.0,
        "{swept:?} of {stand}"
    );
}

#[test]
fn the_sample_team_clears_a_way_and_digs_people_out() {
    let team = ["police", "fire-brigade"].map(|kind| {
        format!("[[agent]]\nkind = '{kind}'\nat = [[122, 70], [122, 80], [122, 90]]\n")
    });
    let sets =
        "duration=30min cycle=10s landslide.0.start=0s landslide.0.buriedness=2 group.0.count=10";
    let film = Film::of(&(HILLSIDE.to_string() + &team.concat()), sets);
    assert!(count(&film, "health", "dug_out") >= 3.0, "{:#}", film.summary);
    assert!(count(&film, "collapse", "cleared_m2") > 20.0);
}

/// Those of `HILLSIDE` stand on its release.
fn on_the_release() -> String {
    HILLSIDE.replace("84 40, 115 40, 115 120, 84 120, 84 40", "24 60, 50 60, 50 100, 24 100, 24 60")
}

#[test]
fn earth_that_friction_holds_harms_nobody_and_blocks_nothing() {
    let film = Film::of(&on_the_release(), "landslide.0.friction=0.9 group.0.response=flee");
    assert_eq!([count(&film, "crowd", "swept"), count(&film, "collapse", "rubble_m2")], [0.0; 2]);
    assert!((0..PEOPLE).all(|row| length_m(&film.path(row)) < 0.5));
    assert!(count(&Film::of(&on_the_release(), ""), "crowd", "swept") >= 35.0);
}

#[test]
fn the_part_of_a_release_that_stays_put_leaves_no_debris() {
    // It reaches from a plateau over its edge, at x = 60.
    let plateau = HILLSIDE.replace(
        "0 0, 20 0, 20 160, 0 160, 0 0))\", height = 49",
        "0 0, 60 0, 60 160, 0 160, 0 0))\", height = 20",
    );
    let release = plateau
        .replace("24 60, 50 60, 50 100, 24 100, 24 60", "10 60, 75 60, 75 100, 10 100, 10 60");
    let film = Film::of(&release, "landslide.0.thickness=1");
    let heaps = film.last.column(OBSTACLE_POSITION).unwrap();
    assert!(!heaps.is_empty() && heaps.iter().all(|heap| heap.x > 50.0), "{heaps:?}");
}

#[test]
fn the_sample_team_finds_a_deposit_that_is_out_of_sight_and_searches_it() {
    let team = ["police", "fire-brigade"].map(|kind| {
        format!("[[agent]]\nkind = '{kind}'\nat = [[580, 10], [580, 20], [580, 30]]\n")
    });
    let house = "[[building]]\nid = 1\ndoors = [{ at = [560, 110] }]\n\
        area = 'POLYGON ((560 100, 580 100, 580 120, 560 120, 560 100))'\n";
    let wide =
        HILLSIDE.replace("0 0, 200 0, 200 160", "0 0, 600 0, 600 160") + &team.concat() + house;
    let sets = "duration=90min cycle=10s landslide.0.buriedness=2 group.0.count=10 map.cell=2";
    for seed in 1..=2 {
        let film = Film::of(&wide, &format!("{sets} seed={seed}"));
        let [dug, buried] = ["dug_out", "ever_buried"].map(|name| count(&film, "health", name));
        assert!(buried >= 3.0 && dug == buried, "{dug} of {buried}");
    }
}
