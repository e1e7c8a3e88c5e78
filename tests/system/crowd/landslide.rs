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
