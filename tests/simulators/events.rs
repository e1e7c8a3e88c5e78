//! Doors, falling objects and spaces that cave in, as the crowd is told of them.

use crate::rig::{Rig, assert_near, assert_restarts_change_nothing};
use crate::street::*;
use glam::{DVec2, Vec2, dvec2, vec2};
use rescuesim_collapse::Collapse;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind, overlay};
use rescuesim_sim_sdk::proto::{Command, OutcomeStatus, Registration, Schema, Stage};
use rescuesim_sim_sdk::world::{World, standard::*};
use rescuesim_sim_sdk::{Output, Result, Row, Setup, Shake, Simulator, Step};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// On the boundary between the road and the house.
const HOUSE_DOOR: &str = "from = [19, 10], to = [21, 10]";
/// The east road from x 40 to 50, and as much of the square.
const SPACE: &str = "area = 'POLYGON ((40 -10, 50 -10, 50 10, 40 10, 40 -10))'";

thread_local! {
    /// Each row of `obstacles` that the crowd's stage has met: the cycle's start, and its times.
    static MET: RefCell<BTreeMap<u32, (f64, [f32; 2])>> = RefCell::default();
}

struct Witness;

impl Witness {
    fn new(_: Setup) -> Result<Self> {
        MET.take();
        Ok(Self)
    }
}

impl Simulator for Witness {
    fn register(&self) -> Registration {
        let (schema, stages) = (Some(Schema::default()), vec![Stage::Motion.into()]);
        Registration { schema, stages, subscription: None }
    }

    fn step(&mut self, step: &Step, _: &mut Output) -> Result<()> {
        for (row, id) in step.world.ids(OBSTACLES).iter().enumerate() {
            let times = [BLOCKS_FROM_S, BLOCKS_UNTIL_S].map(|c| step.world.column(c).unwrap()[row]);
            MET.with_borrow_mut(|met| _ = met.entry(id.0).or_insert((step.time_s, times)));
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn restore(&mut self, _: &World, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

/// The times of all obstacles of two minutes. Each must come in the cycle in which it begins.
fn timetable(keys: &str, cycle_s: f64) -> Vec<[f32; 2]> {
    let setup = setup(&format!("cycle = '{cycle_s}s'\n{keys}"));
    Rig::on(setup, &[], simulators![Collapse, Witness]).run(120.0);
    let in_time = |(start_s, times): (f64, [f32; 2])| {
        assert!((-1e-9..cycle_s + 1e-9).contains(&(f64::from(times[0]) - start_s)), "{times:?}");
        times
    };
    MET.take().into_values().map(in_time).collect()
}

#[test]
fn a_door_keeps_its_times_in_any_cycle() {
    let door = "door = [{ from = [50, 1], to = [50, 9], opens = ['4s', '12.5s', '70s'], \
                shuts = ['12s', '59s', '100s'] }]";
    for cycle_s in [0.16, 1.0, 60.0] {
        let spells = [[0.0, 4.0], [12.0, 12.5], [59.0, 70.0], [100.0, 0.0]];
        assert_eq!(timetable(door, cycle_s), spells);
    }
}

#[test]
fn between_cycles_only_a_shut_door_is_there_on_both_sides_of_its_boundary() {
    let door = format!("door = [{{ {HOUSE_DOOR}, opens = ['10s', '25.5s'], shuts = ['20s'] }}]");
    let mut rig = street(&door, &[]);
    assert_eq!(rig.world.column(OBSTACLE_AREA).unwrap(), [2, 4]);
    heaps(&rig).iter().for_each(|half| assert_near(half.area_m2(), 2.1 * 0.05, 0.001));
    assert_eq!((rig.values(OBSTACLES, "rubble"), rig.figures["blockades"]), (vec![0.0; 2], 0.0));
    let rows = [9.0, 1.0, 10.0, 1.0, 5.0, 100.0].map(|seconds| heaps(rig.run(seconds)).len());
    assert_eq!(rows, [2, 0, 0, 2, 0, 0]);
    assert!(rig.steps < 12, "it slept through none of {} steps", rig.steps);
}

#[test]
fn the_police_clear_the_rubble_at_a_door_but_not_the_door() {
    let keys = format!("cycle = '60s'\n{}door = [{{ {HOUSE_DOOR}, shuts = ['0s'] }}]", ruin(1.0));
    let mut rig = street(&keys, &[(POLICE, vec2(20.0, 5.0)), (POLICE, ON_SQUARE)]);
    let clear = Command::new(CLEAR).with_numbers("obstacle", [1.0]);
    assert_refused(&rig.order(&[(1, &clear), (2, &clear)]), &["shut door", "no obstacle 1"]);
    let sweep = Command::new(CLEAR_WAY).with_numbers("towards", [20.0, 12.0]);
    assert_eq!(statuses(&rig.order(&[(1, &sweep)])), [OutcomeStatus::Done]);
    assert_refused(&rig.order(&[(1, &sweep)]), &["obstacle 1 is a shut door"]);
    assert_eq!((heaps(&rig).len(), rig.figures["blockades"]), (4, 2.0));
    assert_near(rig.figures["cleared_m2"], 4.0, 0.01);
}

#[test]
fn an_object_is_listed_while_it_falls_to_the_highest_floor_below() {
    let mut setup = setup(
        "falling = [{ at = [20, 15, 23], start = '5.5s' }, { at = [20, 15, 2], start = '2s' },
            { at = [50, 5, 3], start = '9s', size = [2, 3, 4], harm = 7 }]",
    );
    let room = area(6, AreaKind::Room, [10.0, 10.0, 30.0, 20.0]);
    setup.map.areas.push(Area { level: 1, floor_z: 3.0, ..room });
    let mut rig = peopled(setup, &[]);
    let cycles: Vec<_> = (0..11).map(|_| Fall::all_in(&rig.run(1.0).world)).collect();
    let floors = cycles.iter().map(|falls| falls.iter().map(|fall| fall.area.0).sum::<u32>());
    // 20 m take 2.02 s.
    assert_eq!(Vec::from_iter(floors), [0, 0, 4, 0, 0, 6, 6, 6, 0, 2, 0]);
    let (position, size, area) = (dvec2(50.0, 5.0), dvec2(2.0, 3.0), AreaId(2));
    assert_eq!(
        cycles[9],
        [Fall { position, size, z: 3.0, height: 4.0, from_s: 9.0, area, harm: 7.0 }]
    );
    assert_near(cycles[2][0].harm.into(), 90.0 * 9.81 * 2.0 * 2.0, 1e-4);
    assert_eq!(cycles[5][0].harm, FULL_HIT_POINTS);
}

#[test]
fn rubble_follows_a_front_until_it_fills_the_space() {
    for front in [
        "from = [40, 0], direction = [3, 0]",
        "from = [44, 1]",
        "from = [45, 0], direction = [1, 1]",
    ] {
        let keys = format!("extrusion = [{{ {SPACE}, {front}, start = '5s' }}]");
        let mut rig = street(&keys, &[]);
        assert!(Front::all_in(&rig.run(5.0).world).is_empty());
        let front = Front::all_in(&rig.run(10.0).world).remove(0);
        assert_eq!((front.from_s, front.speed, front.space.area_m2()), (5.0, 0.5, 200.0));
        let lead_m = |point: DVec2| front.lead(point, 15.0).0;
        let piles = heaps(&rig);
        assert!(
            piles.iter().flat_map(|heap| &heap.rings[0]).all(|&corner| lead_m(corner) < -0.499)
        );
        let spots = (0..200).map(|n| dvec2(40.37 + f64::from(n % 10), f64::from(n / 10) - 9.59));
        let mut lost = spots.filter(|&spot| lead_m(spot) < -1.6).peekable();
        assert!(lost.peek().is_some() && lost.all(|spot| piles.iter().any(|it| it.contains(spot))));

        let piles = heaps(rig.run(front.until_s.ceil() - 14.0));
        let whole = overlay::union(&piles);
        assert_near(whole.iter().map(|part| part.area_m2()).sum(), 200.0, 1e-4);
        assert!(rig.figures["rubble_m2"] < 202.0);
        let mut times = timetable(&keys, 0.25);
        assert_eq!(times, timetable(&keys, 60.0));
        times.dedup();
        assert!(times.windows(2).all(|pair| pair[1][0] - pair[0][0] > 1.8), "{times:?}");
    }
}

#[test]
fn a_front_buries_the_people_that_it_overtakes_in_any_cycle() {
    let within =
        [(CIVILIAN, vec2(41.0, 5.0)), (POLICE, vec2(44.0, -5.0)), (OBJECT, vec2(42.0, 5.0))];
    let spared = [(CIVILIAN, vec2(46.0, 5.0)), (CIVILIAN, vec2(39.0, 5.0)), (CIVILIAN, Vec2::ZERO)];
    let front = "from = [40, 0], direction = [1, 0], duration = '11s'";
    let damage = [1, 60].map(|cycle_s| {
        let keys =
            format!("cycle = '{cycle_s}s'\n{STEADY_WOUNDS}extrusion = [{{ {SPACE}, {front} }}]");
        let mut rig = street(&keys, &[within, spared].concat());
        assert_eq!(rig.run(120.0).values(BODIES, "buriedness"), [60.0, 60.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(rig.figures["overtaken"], 2.0);
        rig.values(BODIES, "damage")[0]
    });
    // Health learns of it in the next cycle, so the wounds have had a minute less to grow.
    assert!(damage[1] > 0.0 && damage[0] - damage[1] <= 2.0, "{damage:?}");
}

#[test]
fn the_ground_shakes_on_time_in_any_cycle() {
    let quakes =
        "quake = [{ start = '70.5s', intensity = 0.5 }, { start = '9s', acceleration = 0 },
        { acceleration = 8, duration = '2s' }]";
    for cycle_s in [0.25, 60.0] {
        let mut rig = street(&format!("cycle = '{cycle_s}s'\n{quakes}"), &[]);
        let shakes = rig.run(180.0).notices.iter().map(|(cycle_start_s, batch)| {
            let Shake { acceleration, start_s, duration_s } = Shake::all_in(batch)[0];
            [*cycle_start_s as f32 + start_s, acceleration, duration_s]
        });
        assert_eq!(Vec::from_iter(shakes), [[0.0, 8.0, 2.0], [70.5, 1.5, 10.0]]);
    }
}

#[test]
fn a_restart_changes_no_event() {
    let keys = format!(
        "door = [{{ {HOUSE_DOOR}, shuts = ['2s', '9s'], opens = ['7s', '13s'] }}]
        falling = [{{ at = [50, 5, 30], start = '3s' }}]
        extrusion = [{{ {SPACE}, from = [45, 0], speed = 1 }}]"
    );
    assert_restarts_change_nothing(|| street(&keys, &[(CIVILIAN, vec2(47.0, 0.0))]), 4.0);
}
