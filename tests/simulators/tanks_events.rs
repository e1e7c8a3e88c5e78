//! Quakes and fires that break tanks and pipes, and agents who shut them.

use crate::rig::{Rig, assert_near};
use crate::tanks::{CHLORINE, funnelled, outflow};
use glam::vec2;
use rescuesim_agents::command::shut;
use rescuesim_sim_sdk::proto::OutcomeStatus::{Done, Partial, Refused};
use rescuesim_sim_sdk::proto::VesselState;
use rescuesim_sim_sdk::world::{Id, standard::VESSEL_STATE};

const MAIN: &str = "substance = 'methane', diameter = 0.1, pressure = 500e3";

fn state(rig: &Rig, row: usize) -> VesselState {
    i32::from(rig.world.column(VESSEL_STATE).unwrap()[row]).try_into().unwrap()
}

#[test]
fn quakes_break_a_share_that_follows_their_strength_and_which_ones_the_seed_says() {
    let broken = |seed: u32, quake: &str| {
        let pipes = format!("{{ {MAIN}, at = [0, 0, 0] }},").repeat(100);
        let scenario =
            format!("seed = {seed}\nquake = [{{ start = '7.5s', {quake} }}]\npipe = [{pipes}]");
        let mut rig = funnelled(&scenario, &[]);
        let times = rig.run(10.0).figures.iter().filter(|(name, _)| name.ends_with("broke_s"));
        times
            .inspect(|(_, time_s)| assert_eq!(**time_s, 7.5))
            .map(|it| it.0.clone())
            .collect::<Vec<_>>()
    };
    // The default resistance is 5 m/s2, and 3 m/s2 are 0.85 deviations less.
    for (quake, share) in
        [("acceleration = 5", 0.5), ("acceleration = 0", 0.197), ("intensity = 0", 0.0)]
    {
        let found = (1..=10).map(|seed| broken(seed, quake).len()).sum::<usize>() as f64 / 1000.0;
        assert!((found - share).abs() < 0.04, "{found} with {quake}");
    }
    assert_eq!(broken(1, "intensity = 1"), broken(1, "intensity = 1"));
    assert_ne!(broken(1, "intensity = 1"), broken(2, "intensity = 1"));
}

#[test]
fn a_fire_bursts_tanks_and_breaks_pipes_the_sooner_the_nearer_they_are() {
    let burn = |cycle: &str| {
        let tanks = [0, 16, 45].map(|x| format!("{{ {CHLORINE}, at = [{x}, 0, 0] }},")).concat();
        let scenario = format!(
            "cycle = '{cycle}'\nfire = [{{ building = 2, start = '100s' }}]\ntank = [{tanks}]\n\
             pipe = [{{ {MAIN}, at = [0, 0, 0] }}]"
        );
        let mut rig = funnelled(&scenario, &[]);
        rig.run(3000.0);
        rig
    };
    let (short, long) = (burn("1s"), burn("60s"));
    let [inside_s, beside_s] = ["tank-1.broke_s", "tank-2.broke_s"].map(|name| {
        assert!((short.figures[name] - long.figures[name]).abs() < 3.0);
        short.figures[name]
    });
    assert!(300.0 < inside_s && inside_s + 300.0 < beside_s, "{inside_s} {beside_s}");
    assert_eq!((short.figures["puffs_kg"], short.figures["pipe-1.broke_s"]), (2000.0, inside_s));
    use VesselState::*;
    assert_eq!([0, 1, 2, 3].map(|row| state(&short, row)), [Spent, Spent, Unspecified, Leaking]);
}

#[test]
fn an_agent_shuts_a_tank_in_the_same_time_in_any_cycle_and_a_fire_still_bursts_it() {
    let leaked = |cycle_s: f64| {
        let scenario = format!(
            "cycle = '{cycle_s}s'\nfire = [{{ building = 2, start = '5min' }}]\n\
             tank = [{{ {CHLORINE}, at = [9, 0, 0], valve = [50, 0, 1], breaks = '0s', shutting = '70s' }}]"
        );
        let (mut rig, order) = (funnelled(&scenario, &[vec2(54.0, 0.0); 2]), shut(Id(1)));
        assert_eq!(state(rig.run(60.0), 0), VesselState::Leaking);
        for _ in 1..(70.0 / cycle_s).ceil() as u32 {
            assert!(rig.order(&[(1, &order), (2, &order)]).iter().all(|it| it.0 == Partial));
        }
        assert_eq!(rig.order(&[(1, &order)])[0].0, Done);
        assert_eq!(rig.order(&[(1, &order)]), [(Refused, "`tank-1` is already shut".into())]);
        let leaked_kg = rig.run(60.0).figures["kg"];
        assert_eq!((outflow(&rig), rig.figures["tank-1.shut_s"]), (0.0, 130.0));
        assert_near(rig.run(1200.0).figures["puffs_kg"], 1000.0 - leaked_kg, 1e-5);
        leaked_kg
    };
    assert_near(leaked(0.5), 130.0 * 1.8, 0.02);
    assert_near(leaked(60.0), leaked(0.5), 1e-6);
}

#[test]
fn a_pipe_flows_evenly_until_it_is_shut_and_then_loses_what_it_holds() {
    let pipe = |keys: &str| {
        let scenario = format!("pipe = [{{ {MAIN}, at = [0, 0, 0], shutting = '0s', {keys} }}]");
        funnelled(&scenario, &[vec2(1.0, 0.0)])
    };
    // 7.9 m3 of methane at 4 bar above the air, whose density is 0.678 kg/m3.
    let held_kg = 7.854 * 0.678 * (500e3 / 101_325.0 - 1.0);
    let mut rig = pipe("length = 1000, breaks = '0s'");
    let rate = outflow(rig.run(1.0));
    assert_near(rig.run(99.0).figures["kg"], 100.0 * rate, 1e-6);
    assert!(outflow(pipe("length = 10, breaks = '0s'").run(1.0)) > 5.0 * rate);
    assert_eq!(rig.order(&[(1, &shut(Id(1)))])[0].0, Done);
    assert_near(rig.run(1200.0).figures["kg"] - 100.0 * rate, held_kg, 0.01);
    assert_eq!(state(&rig, 0), VesselState::Spent);

    let mut in_time = pipe("length = 1000, breaks = '1min'");
    assert_eq!(in_time.order(&[(1, &shut(Id(1)))])[0].0, Done);
    assert_near(in_time.run(1200.0).figures["kg"], held_kg, 0.01);
}

#[test]
fn a_refusal_says_why() {
    let scenario = format!(
        "fire = [{{ building = 2, start = '1h' }}]\ntank = [{{ {CHLORINE}, at = [7, 0, 0], breaks = '0s' }}, \
         {{ {CHLORINE}, at = [10, 0, 0] }}, {{ {CHLORINE}, at = [20, 0, 0] }}, \
         {{ {CHLORINE}, at = [11, 0, 0], breaks = '0s', bursts = true }}]"
    );
    let mut rig = funnelled(&scenario, &[vec2(9.0, 0.0)]);
    rig.run(2.0);
    for (id, words) in
        (1..).zip(["a wall", "does not leak", "11.0 m away", "nothing more", "not the id"])
    {
        let (status, reason) = rig.order(&[(1, &shut(Id(id)))]).remove(0);
        assert!(status == Refused && reason.contains(words), "{reason}");
    }
}
