//! What quakes shake off ceilings and facades.

use crate::rig::Rig;
use crate::street::*;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind};
use rescuesim_sim_sdk::world::standard::*;
use std::collections::BTreeMap;

const PLENTY: &str = "
    collapse.ceiling_falls = { wood = 1, steel = 1, concrete = 1 }
    collapse.facade_falls = { wood = 1, steel = 1, concrete = 1 }\n";
const HOUSE: AreaId = AreaId(4);
const UPSTAIRS: AreaId = AreaId(6);

/// The house, 20 x 10 x 6 m, gets a drawn floor. `between` is called after each cycle.
fn falls(keys: &str, cycle_s: f64, between: fn(&mut Rig)) -> Vec<Fall> {
    let mut setup = setup(&format!("cycle = '{cycle_s}s'\n{PLENTY}{keys}"));
    setup.map.areas[3].height = 6.0;
    let room = area(UPSTAIRS.0, AreaKind::Room, [10.0, 10.0, 30.0, 20.0]);
    setup.map.areas.push(Area { level: 1, floor_z: 3.0, ..room });
    let (mut rig, mut seen) = (peopled(setup, &[]), BTreeMap::new());
    for _ in 0..(30.0 / cycle_s) as u32 {
        let world = &rig.run(cycle_s).world;
        seen.extend(world.ids(FALLING).iter().copied().zip(Fall::all_in(world)));
        between(&mut rig);
    }
    seen.into_values().collect()
}

#[test]
fn pieces_fall_on_every_floor_and_beyond_the_debris_while_the_ground_shakes() {
    let all = falls(&ruin(3.0), 1.0, |_| {});
    let on = |area| Vec::from_iter(all.iter().filter(|fall| fall.area == area));
    assert_eq!([on(HOUSE).len(), on(UPSTAIRS).len()], [200, 200]);
    assert!(
        on(HOUSE).iter().all(|fall| fall.z < 3.0) && on(UPSTAIRS).iter().all(|fall| fall.z > 5.0)
    );
    // Only the south wall, of 120 m2, stands on a street.
    let street = on(AreaId(2));
    assert_eq!((street.len(), all.len()), (120, 520));
    assert!(street.iter().all(|fall| (4.6..7.0).contains(&fall.position.y) && fall.z <= 6.0));
    assert!(all.iter().all(|fall| fall.from_s < 20.0) && all.iter().any(|fall| fall.from_s > 19.0));
}

#[test]
fn fewer_come_of_less_damage_or_a_weaker_quake_and_none_if_switched_off() {
    let count = |keys: String| falls(&keys, 30.0, |_| {}).len();
    let moderate = ruin(3.0).replace("wood = [0, 0, 0, 1]", "wood = [0, 1, 0, 0]");
    assert_eq!(count(moderate), 260);
    assert_eq!(count(ruin(3.0).replace("[{}]", "[{ acceleration = 0.75 }]")), 130);
    assert_eq!(count(ruin(3.0) + "collapse.falls = false"), 0);
}

#[test]
fn they_are_the_same_at_any_cycle_length_and_after_restarts() {
    let keys =
        ruin(3.0).replace("[{}]", "[{ start = '2.3s' }, { start = '11s', duration = '5s' }]");
    let all = falls(&keys, 30.0, |_| {});
    assert_eq!(all.len(), 1040);
    assert_eq!(falls(&keys, 0.25, |_| {}), all);
    assert_eq!(falls(&keys, 2.0, |rig| _ = rig.restart()), all);
}
