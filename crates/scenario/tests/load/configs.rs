//! League rules: a folder's config, and what lies over and under it.

use crate::league::{XML, gml};
use crate::*;
use rescuesim_geometry::Material;
use rescuesim_settings::*;

const LEAGUE: &str = "rules = 'league'\nmap.league = 'q'\n";

/// The first of `configs` is kernel.cfg.
fn try_rules(
    toml: &str,
    xml: &str,
    configs: &[&str],
    set: &[&str],
) -> Result<Scenario, ScenarioError> {
    let gml = gml();
    let mut files = vec![("q/map/map.gml", &*gml), ("q/map/scenario.xml", xml)];
    let names = ["q/config/kernel.cfg", "q/config/more/a.cfg", "q/config/more/b.cfg"];
    files.extend(names.into_iter().zip(configs.iter().copied()));
    try_load(toml, &files, set)
}

fn rules(configs: &[&str], set: &[&str]) -> Scenario {
    try_rules(LEAGUE, XML, configs, set).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn values_arrive_in_our_units_and_order() {
    let config = "kernel.timesteps: 20\nkernel.agents.ignoreuntil: 5\nrandom.seed: 12
        kernel.agents.think-time: 250\nperception.los.max-distance: 45000\nclear.repair.rate: 30
        collapse.steel.p-destroyed: 0.01\ncollapse.steel.p-slight: 0.04\ncollapse.severe.sd: 2
        misc.buriedness.wood.half.value: 33\nmisc.injury.bury.concrete.all.serious: 0.25
        misc.injury.collapse.multiplier.ambulance: 0.5\nmisc.injury.bury.k: 0.001
        resq-fire.max_extinguish_power_sum: 600\nfire.extinguish.max-sum: 900
        fire.tank.maximum: 7000\nscore.function: any.LegacyScoreFunction";
    let Scenario { settings, notes, .. } = rules(&[config], &[]);
    let Settings { kernel, collapse, brigade, .. } = &settings;
    assert_eq!((settings.cycles(), settings.seed, settings.score), (20, 12, Score::Legacy));
    assert_eq!((kernel.first_command_cycle, settings.crowd.delay), (5, Seconds(240.0)));
    assert_eq!((kernel.think_time, kernel.sight_range), (Seconds(0.25), 45.0));
    assert_eq!((settings.clearing.rate, brigade.flow, brigade.tank), (0.5, 10.0, 7000.0));
    assert_eq!(collapse.odds.steel, [0.04, 0.2, 0.2, 0.01]);
    assert_eq!(collapse.brokenness_spread, [5.0, 5.0, 2.0, 5.0]);
    assert_eq!(collapse.buriedness.wood, [20.0, 33.0, 60.0]);
    assert_eq!(collapse.burial_wound_odds.concrete[2], [0.4, 0.25, 0.1]);
    assert_eq!(collapse.wound_shares, [0.2, 0.5, 0.2]);
    assert_eq!(settings.health.burial_growth.square, 0.001);
    assert_eq!((collapse.floor_height, settings.channels.len()), (7.0, 4));
    assert_eq!(notes, [""; 0]);
}

#[test]
fn channels_are_those_below_the_count_and_have_the_noise_that_is_switched_on() {
    let lines = "count: 2\n0.type: voice\n0.range: 40000\n1.type: radio\n1.bandwidth: 99
        1.noise.output.static.use: YES\n1.noise.output.static.p: 0.5\n1.noise.input.failure.p: 0.3
        2.type: radio\n2.bandwidth: 5";
    let config: String = lines.lines().map(|l| format!("comms.channels.{}\n", l.trim())).collect();
    let scenario = rules(&[&config], &[]);
    let [voice, radio] = &scenario.settings.channels[..] else { panic!() };
    assert_eq!(
        (voice.kind, voice.range, voice.input),
        (ChannelKind::Voice, 40.0, Noise::default())
    );
    assert_eq!((radio.bandwidth, radio.output.flip, radio.input.failure), (99, 0.5, 0.0));
    assert_eq!(scenario.notes, ["ignored in config/: comms.channels.2.*"]);
}

#[test]
fn files_include_each_other_and_the_last_line_wins() {
    let kernel = "\u{feff}# A title\r\n!include more\r\n!include more/a.cfg # again\r\n\
        clear.repair.rad = ${half}\r\nclear.repair.distance : ${reach:7000}\r\nkernel.timestep: 9\r\n\
        viewer.size +: 3\r\nviewer.size +: 4";
    let configs = [kernel, "kernel.timesteps: 7\nhalf: 500", "kernel.timesteps: 8\n!include a.cfg"];
    let Scenario { settings, notes, .. } = rules(&configs, &[]);
    assert_eq!(settings.cycles(), 7);
    assert_eq!((settings.clearing.half_width, settings.clearing.reach), (0.5, 7.0));
    assert!(notes[0].starts_with("ignored in config/: kernel.timestep, and 1 "), "{notes:?}");
}

#[test]
fn a_scenario_and_its_overrides_lie_over_the_config() {
    let toml = format!("{LEAGUE}collapse.floor_height = 2\nduration = '1h'");
    let config = "collapse.floor-height: 9\ncollapse.wall-extent.max: 3\nrandom.seed: 5";
    let set = ["collapse.odds.wood=[1, 0, 0, 0]", "channel.3.bandwidth=8", "seed=2"];
    let settings = try_rules(&toml, XML, &[config], &set).unwrap().settings;
    assert_eq!((settings.cycles(), settings.seed, settings.channels[3].bandwidth), (60, 2, 8));
    let CollapseSettings { floor_height, extent, odds, .. } = settings.collapse;
    assert_eq!((floor_height, extent), (2.0, [0.4, 3.0]));
    assert_eq!((odds.wood, odds.steel), ([1.0, 0.0, 0.0, 0.0], [0.2; 4]));

    let physical = rules(&["not a config"], &["rules=physical"]).settings;
    assert_eq!((physical.cycle, physical.quakes.len()), (Seconds(1.0), 0));
}

#[test]
fn a_config_that_is_missing_or_empty_is_noted() {
    for configs in [&[][..], &["# cut short"]] {
        assert!(rules(configs, &[]).notes[0].contains("no settings in config/kernel.cfg"));
    }
}

#[test]
fn aftershocks_follow_the_first_quake() {
    let with = |shocks: &[(i32, f64)]| {
        let element = |(t, i): &(_, _)| format!("<s:aftershock s:time='{t}' s:intensity='{i}'/>\n");
        let elements = String::from_iter(shocks.iter().map(element)) + "</s:scenario>";
        try_rules(LEAGUE, &XML.replace("</s:scenario>", &elements), &[], &[])
    };
    let quakes = with(&[(9, 0.1), (1, 0.2), (4, 3.0), (9, 0.5)]).unwrap().settings.quakes;
    let quakes = Vec::from_iter(quakes.iter().map(|quake| (quake.start.0, quake.intensity)));
    assert_eq!(quakes, [(0.0, 1.0), (180.0, 1.0), (480.0, 0.5)]);
    assert_refused(with(&[(9, 0.1), (4, -1.0)]), "scenario.xml:7:", "is -1", "from 0");
}

#[test]
fn floors_and_materials_are_drawn_only_if_the_config_says_so() {
    let house = |configs: &[&str], seed: u32| {
        let area = rules(configs, &[&format!("seed={seed}")]).map.areas.remove(1);
        (area.floors, area.material)
    };
    assert_eq!(house(&[""], 1), (3, Material::Wood));
    assert_eq!(house(&["gis.map.max-floor: 2"], 1), (2, Material::Wood));
    let lines = "floor-placement.random=true\nfloor-placement.random.floor-rate.1=0
        floor-placement.random.floor-rate.2=3\nbuilding-code-placement.random=true
        building-code-placement.random.code-rate.0=0\nbuilding-code-placement.random.code-rate.1=0";
    let config: String = lines.lines().map(|line| format!("gis.map.{}\n", line.trim())).collect();
    let drawn: Vec<_> = (0..100).map(|seed| house(&[&config], seed)).collect();
    let count = |floors| drawn.iter().filter(|&&one| one == (floors, Material::Concrete)).count();
    assert_eq!(count(2) + count(3), 100);
    assert!((62..=88).contains(&count(2)), "three in four should have 2 floors: {}", count(2));
}

#[test]
fn a_fault_in_a_config_names_its_file_and_line() {
    for (line, problem, remedy) in [
        ("kernel.timesteps 300", "needs a key and a value", "key: value"),
        ("kernel.timesteps: # none", "needs a key and a value", "key: value"),
        ("kernel.timesteps: 3.5", "is \"3.5\"", "whole number"),
        ("kernel.timesteps: 0", "`kernel.timesteps` does not fit", "from 0.01"),
        ("clear.repair.rate: 1,5", "is \"1,5\"", "decimal point"),
        ("clear.repair.rate: NaN", "is \"NaN\"", "one number"),
        ("collapse.wood.p-severe: 0.9", "adds up to", "1 or less"),
        ("collapse.wall-extent.min: 2", "`collapse.wall-extent.min`", "from 2"),
        ("collapse.create-road-blockages: ture", "\"ture\"", "true or false"),
        ("comms.channels.count: 1", "channel 0 has no type", "lower the count"),
        ("comms.channels.count: 999999999", "999999999", "to 256"),
        ("kernel.timesteps: ${steps}", "`steps`, which is not set", "default"),
        ("kernel.timesteps: ${kernel.timesteps}", "references", "loop"),
        ("!include gone.cfg", "cannot read", "this file's folder"),
        ("!include ../kernel.cfg", "loop: kernel.cfg > a.cfg > kernel.cfg", "remove"),
        ("!include .", "loop", "remove"),
    ] {
        let configs = ["!include more/a.cfg", &format!("# A title\n\n{line}\n")];
        assert_refused(try_rules(LEAGUE, XML, &configs, &[]), "a.cfg:3:", problem, remedy);
    }
    let (often, again) = ("!include more/a.cfg\n".repeat(99), "!include b.cfg\n".repeat(99));
    let loaded = try_rules(LEAGUE, XML, &[&often, &again, ""], &[]);
    assert_refused(loaded, ".cfg:", "too large", "at most 1000");
}
