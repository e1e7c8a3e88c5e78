//! The keys of the weather and the hazards.

use rescuesim_settings::Settings;
use serde_json::{Value, json};

fn settings(keys: Value) -> Settings {
    let mut settings: Settings = serde_json::from_value(keys).unwrap();
    let square = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))";
    settings.map = serde_json::from_value(json!({ "walkable": square })).unwrap();
    settings
}

#[test]
fn every_key_survives_the_trip_to_a_simulator() {
    let sent = settings(json!({
        "weather": {
            "obukhov_length": -30.0, "terrain": "urban", "mixing_height": 400,
            "change": [{ "time": "10min", "wind_from": 255 }],
        },
        "air": { "cell": 2 },
        "substance": [{
            "name": "own", "molar_mass": 0.05, "half_life": "1h", "probit": { "a": -9, "b": 1, "n": 2 },
        }],
        "release": [
            { "substance": "own", "at": [0, 0, 1], "rate": 0.1, "duration": "5min" },
            { "substance": "chlorine", "at": [0, 0, 1], "mass": 3, "start": "10s" },
        ],
        "sensor": [{ "name": "near", "at": [5, 0, 1.5] }],
        "fire": [{ "building": 7 }],
    }));
    sent.check().unwrap();
    let text = serde_json::to_string(&sent).unwrap();
    assert_eq!(serde_json::from_str::<Settings>(&text).unwrap(), sent);
    assert_eq!(sent.airborne(), ["chlorine", "carbon-monoxide", "soot", "own"]);
    assert_eq!(sent.pheromones[0].name, "trail");
}

#[test]
fn a_fault_names_its_key_and_a_remedy() {
    let release = |mut keys: Value| {
        keys["at"] = json!([0, 0, 1]);
        keys.as_object_mut().unwrap().entry("substance").or_insert(json!("ammonia"));
        json!({ "release": [keys] })
    };
    let gas = |name, mass| json!({ "substance": [{ "name": name, "molar_mass": mass }] });
    let change = |time| json!({ "time": time, "wind_speed": 1 });
    let sensor = json!({ "name": "a", "at": [0, 0, 0] });
    for (keys, key, words) in [
        (release(json!({ "rate": -1 })), "release.0.rate", "kg/s"),
        (release(json!({})), "release.0", "neither"),
        (release(json!({ "rate": 1, "mass": 1 })), "release.0.mass", "both"),
        (release(json!({ "mass": 1, "duration": "1s" })), "release.0.duration", "both"),
        (release(json!({ "substance": "clorine" })), "release.0.substance", "`chlorine`?"),
        (gas("chlorine", 0.07), "substance.0.name", "already"),
        (gas("my gas", 0.07), "substance.0.name", "letters"),
        (gas("own", 70.9), "substance.0.molar_mass", "kg/mol"),
        (gas("trail", 0.07), "pheromone.0.name", "already"),
        (json!({ "sensor": [sensor, sensor] }), "sensor.1.name", "taken"),
        (json!({ "fire": [{ "building": 1 }, { "building": 1 }] }), "fire.1.building", "twice"),
        (json!({ "weather": { "temperature": 20 } }), "weather.temperature", "340 K"),
        (
            json!({ "weather": { "stability": "F", "obukhov_length": 9 } }),
            "weather.obukhov_length",
            "keep one",
        ),
        (
            json!({ "weather": { "change": [change("9s"), change("5s")] } }),
            "weather.change.1.time",
            "in order",
        ),
    ] {
        let fault = settings(keys).check().unwrap_err();
        assert!(fault.key == key && fault.to_string().contains(words), "{}: {fault}", fault.key);
    }
}
