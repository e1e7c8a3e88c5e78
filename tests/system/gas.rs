//! Tanks and threat zones.

use crate::support::{Desk, Running, assert_mentions};
use glam::{DVec2, dvec2};
use rescuesim_agents::command::{self, Command};
use rescuesim_agents::standard::*;
use rescuesim_agents::{Agent, Perception, Team, WorldModel};
use rescuesim_kernel::Peer;
use rescuesim_sim_sdk::geometry::{Polygon, overlay};
use serde_json::Value;
use std::path::PathBuf;

const FIELD: &str =
    "map.walkable = 'POLYGON ((5000 7000, 6500 7000, 6500 7400, 5000 7400, 5000 7000))'";

/// Shuts the first leak of ammonia that it sees.
struct Plumber;

impl Agent for Plumber {
    fn think(&mut self, now: &Perception, _: &WorldModel) -> Vec<Command> {
        let leaks = now.seen(VESSELS).filter(|vessel| vessel.value(VESSEL_STATE) == LEAKING);
        let order = leaks.map(|vessel| {
            // The gas main is out of sight.
            assert_eq!(vessel.list(VESSEL_SUBSTANCE), b"ammonia");
            let valve = vessel.value(VALVE).as_dvec2();
            match valve.distance(now.position()) < 3.0 {
                true => command::shut(vessel.id()),
                false => command::move_along(&[valve]),
            }
        });
        order.collect()
    }
}

#[test]
fn a_quake_breaks_the_bundled_tank_and_an_agent_who_sees_it_shuts_it() {
    let (desk, line) = (Desk::new(), "run tank --set duration=4min --set pipe.0.breaks=0s");
    desk.expect(0, &format!("{line} --team none --out idle --no-record"));
    let mut run = Running::start(&desk, &format!("{line} --team external --out shut"));
    let address: String = run.value_after("listening on ");
    let token_file: PathBuf =
        run.value_after(&format!("{} may join with the token in ", Peer::team("rescue")));
    Team::new(|_| Plumber).play(&address, "rescue", &token_file).unwrap();
    run.end();
    let figure = |out, name| desk.summary(out)["simulators"]["gas"]["figures"][name].as_f64();
    assert_eq!(figure("idle", "cold-store.broke_s"), Some(20.0));
    assert_eq!(figure("idle", "cold-store.shut_s"), None);
    assert!((80.0..130.0).contains(&figure("shut", "cold-store.shut_s").unwrap()));
    assert!(figure("shut", "cold-store.left_kg") > figure("idle", "cold-store.left_kg"));
    desk.expect(0, "verify shut");
}

/// The properties and the one shape of each level.
fn zones(desk: &Desk, line: &str) -> Vec<(Value, Polygon)> {
    desk.expect(0, &format!("export {line} zones.geojson"));
    let file: Value = serde_json::from_str(&desk.read("zones.geojson")).unwrap();
    let zone = |feature: &Value| {
        let rings = serde_json::from_value(feature["geometry"]["coordinates"][0].clone());
        (feature["properties"].clone(), Polygon { rings: rings.unwrap() })
    };
    file["features"].as_array().unwrap().iter().map(zone).collect()
}

#[test]
fn threat_zones_end_where_sensors_read_their_level_whatever_the_cycle() {
    let desk = Desk::new();
    let scenario = "duration = '15min'\nsubstance = [{ name = 'ammonia', neutral = true }]\n\
        release = [{ substance = 'ammonia', at = [5100, 7200, 1], rate = 2, duration = '4min' }]";
    desk.write("leak.toml", format!("{FIELD}\n{scenario}"));
    desk.expect(0, "run leak.toml --out long --set cycle=60s");
    let long = zones(&desk, "long zones ammonia");
    assert_eq!(
        long.iter().map(|zone| zone.0["ppm"].as_f64().unwrap()).collect::<Vec<_>>(),
        [30.0, 220.0, 2700.0]
    );

    let tip = |shape: &Polygon| dvec2(shape.bounds().max.x, 7200.0);
    let sensor =
        |at: DVec2| format!("[[sensor]]\nname = '{}'\nat = [{}, {}, 1.5]\n", at.x, at.x, at.y);
    let sensors: String = long[..2].iter().map(|(_, shape)| sensor(tip(shape))).collect();
    desk.write("leak.toml", format!("{FIELD}\n{scenario}\n{sensors}"));
    desk.expect(0, "run leak.toml --out short --set cycle=2.5s");
    let (short, readings) = (zones(&desk, "short zones ammonia"), desk.read("short/sensors.csv"));
    for (index, ((properties, shape), (_, other))) in long.iter().zip(&short).enumerate() {
        let ring = &shape.rings[0];
        assert!(ring.first() == ring.last() && overlay::winds_left(ring));
        assert!(shape.contains(dvec2(5110.0, 7200.0)) && properties["cut_off"] == false);
        assert!((shape.area_m2() / other.area_m2() - 1.0).abs() < 0.1, "{properties}");
        if index < 2 {
            // The whole cloud passes within ten minutes.
            let own = readings.lines().skip(1 + index).step_by(2);
            let sum: f64 =
                own.map(|line| line.rsplit(',').next().unwrap().parse::<f64>().unwrap()).sum();
            assert!((sum * 2.5 / 600.0 / properties["mg_m3"].as_f64().unwrap() - 1.0).abs() < 0.1);
        }
    }
    let area_m2 = |line| zones(&desk, line)[1].1.area_m2();
    assert!(area_m2("long zones --minutes 60 ammonia") < long[1].1.area_m2());
    assert!(area_m2("long zones --peak ammonia") > long[1].1.area_m2());
    assert_mentions(&desk.expect(2, "export long zones amonia z.json"), &["mean `ammonia`?"]);
    assert_mentions(
        &desk.expect(2, "export long zones ammonia z.json --minutes 5"),
        &["[10, 30, 60]"],
    );
}
