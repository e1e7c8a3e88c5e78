use super::film::*;
use super::flight::PLUME;
use glam::Vec3;

/// A house on the plume's axis, with a door to the south.
const HOUSE: &str = "building = [{ id = 1, doors = [{ at = [110, 0] }], \
    area = 'POLYGON ((100 0, 120 0, 120 15, 100 15, 100 0))' }]";
const EXIT: &str = "exit = [{ name = 'south', area = 'POLYGON ((100 -150, 120 -150, 120 -140, 100 -140, 100 -150))' }]";
const DOORSTEP: &str = "area = 'POLYGON ((100 -8, 120 -8, 120 -2, 100 -2, 100 -8))'";

fn film(additions: &str, overrides: &str) -> Film {
    Film::of(&format!("{HOUSE}\n{additions}\n{}", without(PLUME, &["group"])), overrides)
}

fn indoors(film: &Film, time_s: f32) -> usize {
    let is_in = |at: &&Vec3| (100.0..120.0).contains(&at.x) && (0.0..15.0).contains(&at.y);
    film.at(time_s, 0..film.people("total") as usize).iter().filter(is_in).count()
}

#[test]
fn those_indoors_stay_in_while_the_street_is_dangerous_and_leave_afterwards() {
    let group = format!("{EXIT}\ngroup = [{{ count = 20, building = 1, delay = '3min' }}]");
    for cycle in ["1s", "60s"] {
        let [staying, going] = ["either", "flee"].map(|response| {
            let set = "duration=20min until=evacuated release.0.duration=5min";
            film(
                &group,
                &format!("{set} release.0.rate=0.5 cycle={cycle} crowd.response={response}"),
            )
        });
        assert_eq!([&staying, &going].map(|film| indoors(film, 240.0)), [20, 0], "{cycle}");
        assert_within(staying.egress_s(), 400.0..800.0);
    }
}

#[test]
fn those_at_a_door_run_in_and_those_far_from_it_only_if_they_want_shelter() {
    let sheltered = |area: &str, set: &str| {
        let wide = format!("release.0.at=[-90,0,1] release.0.rate=5 duration=6min {set}");
        indoors(&film(&format!("group = [{{ count = 20, {area} }}]"), &wide), 360.0)
    };
    let far = "area = 'POLYGON ((190 -50, 200 -50, 200 -40, 190 -40, 190 -50))'";
    for cycle in ["cycle=1s", "cycle=60s"] {
        assert!(sheltered(DOORSTEP, cycle) >= 15, "{cycle}");
        assert_eq!(sheltered(DOORSTEP, &format!("{cycle} crowd.response=flee")), 0);
        assert_eq!(sheltered(far, cycle), 0);
        assert_eq!(sheltered(far, &format!("{cycle} crowd.response=shelter")), 20);
    }
}

#[test]
fn those_who_cannot_get_through_the_door_flee_after_all() {
    let crowd =
        "group = [{ count = 400, area = 'POLYGON ((95 -12, 125 -12, 125 -1, 95 -1, 95 -12))' }]";
    let film = film(crowd, "crowd.response=shelter release.0.rate=0.2");
    let away = film.ends().iter().filter(|end| end.y.abs() > 40.0).count();
    assert!(indoors(&film, 240.0) > 25 && away > 150, "{} and {away}", indoors(&film, 240.0));
    assert_eq!(indoors(&film, 240.0) + away, 400);
}

#[test]
fn a_burning_shelter_is_left() {
    let group = "group = [{ count = 20, building = 1 }]";
    let burning = format!("{group}\nfire = [{{ building = 1, start = '2min' }}]");
    let [sound, burning] = [group, &burning].map(|more| film(more, "release.0.rate=0.2"));
    assert_eq!(
        [indoors(&burning, 120.0), indoors(&burning, 240.0), indoors(&sound, 240.0)],
        [20, 0, 20]
    );
}

#[test]
fn shelter_lowers_the_load_and_a_house_that_has_filled_is_left_once_the_cloud_has_passed() {
    let group = "group = [{ count = 20, building = 1 }]";
    for cycle in ["1s", "60s"] {
        let [leaving, staying] = ["either", "none"].map(|response| {
            let set = "duration=30min release.0.duration=4min building.0.changes_per_hour=2";
            film(group, &format!("{set} cycle={cycle} crowd.response={response}"))
        });
        let inside = [(&leaving, 240.0), (&leaving, 720.0), (&staying, 720.0)];
        assert_eq!(inside.map(|(film, time_s)| indoors(film, time_s)), [20, 0, 20], "{cycle}");
        let set =
            format!("duration=30min release.0.duration=4min cycle={cycle} crowd.response=none");
        let outside = film(&format!("group = [{{ count = 20, {DOORSTEP} }}]"), &set);
        let loads = [leaving, staying, outside].map(|film| film.toxic_load("poison"));
        assert!(loads[0] < 0.7 * loads[1] && loads[0] < 0.1 * loads[2], "{cycle}: {loads:?}");
    }
}

#[test]
fn a_leak_in_the_house_drives_out_those_upstairs_too() {
    let upstairs = "group = [{ count = 10, level = 1 }]
        floor = [{ level = 1, walkable = 'POLYGON ((100 0, 120 0, 120 15, 100 15, 100 0))' }]
        stair = [{ foot = [104, 10], head = [110, 10] }]";
    let [inside, outside] = ["[115,5,1]", "[0,0,1]"].map(|at| {
        film(upstairs, &format!("building.0.floors=2 release.0.rate=0.02 release.0.at={at}"))
    });
    assert_eq!([&inside, &outside].map(|film| indoors(film, 240.0)), [0, 10]);
}
