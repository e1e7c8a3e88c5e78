use crate::support::*;
use rescuesim_geometry::{Area, AreaKind};
use rescuesim_proto::Tally;
use rescuesim_settings::{Score, Settings};
use rescuesim_world::standard::*;

/// Three buildings worth 100, 200 and 100, one agent, four civilians and three things.
fn tally(score: Score) -> Tally {
    let shed = |id, x: f64| area(id, AreaKind::Building, [x, 10.0], [x + 5.0, 20.0]);
    let sheds =
        [Area { floors: 2, importance: 2, ..shed(3, 20.0) }, Area { floors: 2, ..shed(4, 30.0) }];
    let (here, out) =
        (Body::civilian(5.0, 5.0), Body { status: EVACUATED, ..Body::civilian(0.0, 5.0) });
    let [table, car, fish] = THINGS.map(|kind| Body { kind, ..here });
    let bodies = [Body::agent(POLICE, 5.0, 5.0), here, here, out, out, table, car, fish];
    let settings = Settings { score, ..Settings::default() };
    let mut rig = Rig::of(&settings, [street(), sheds.into()].concat(), &bodies);
    rig.set(HIT_POINTS, &[0.0, 10_000.0, 0.0, 6_000.0, 0.0, 1.0, 1.0, 1.0]);
    rig.set(BURIEDNESS, &[5.0, 5.0, 5.0, 0.0, 0.0, 5.0, 0.0, 0.0]);
    rig.set(FIERYNESS, &[0, 8, 6]);
    rig.run(1).unwrap()[0].tally.unwrap()
}

#[test]
fn the_parts_count_civilians_and_weigh_buildings_by_floor_area_and_importance() {
    let tally = tally(Score::League);
    assert_eq!((tally.total, tally.alive, tally.evacuated, tally.buried), (4, 2, 1, 2));
    assert_eq!((tally.health, tally.buildings), (0.4, (100.0 + 50.0) / 400.0));
    assert!((tally.score - 0.099_574).abs() < 1e-6, "2 exp(-3), not {tally:?}");
}

#[test]
fn the_legacy_score_counts_the_buildings_that_are_left() {
    assert!((tally(Score::Legacy).score - 2.4 * 0.375_f64.sqrt()).abs() < 1e-9);
}
