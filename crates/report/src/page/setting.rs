//! The scenario in words.

use super::counted;
use crate::findings::Findings;
use maud::{Html, html};
use rescuesim_picture::words::{amount, distance, duration};
use rescuesim_record::{Replay, ScenarioKeys};
use rescuesim_settings::Seconds;
use rescuesim_world::standard::*;
use serde_json::Value;

const MOST_EVENTS: usize = 8;
const POINTS: [&str; 8] =
    ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
/// Each kind, as one and as several.
type Kinds<const N: usize> = [(u8, &'static str, &'static str); N];
const RESCUERS: Kinds<7> = [
    (FIRE_BRIGADE, "fire brigade", "fire brigades"),
    (AMBULANCE, "ambulance", "ambulances"),
    (POLICE, "police unit", "police units"),
    (DRONE, "drone", "drones"),
    (FIRE_STATION, "fire station", "fire stations"),
    (AMBULANCE_CENTRE, "ambulance centre", "ambulance centres"),
    (POLICE_OFFICE, "police office", "police offices"),
];
const OTHERS: Kinds<4> = [
    (CIVILIAN, "person", "people"),
    (VEHICLE, "vehicle", "vehicles"),
    (ANIMAL, "animal", "animals"),
    (OBJECT, "piece of furniture", "pieces of furniture"),
];

pub fn section(replay: &Replay, findings: &Findings) -> Html {
    let bodies = |kinds: &[(u8, &str, &str)]| {
        listed(kinds.iter().map(|&(kind, one, many)| {
            (findings.census.kinds.get(&kind).map_or(0, |&count| count as usize), one, many)
        }))
    };
    let has_air = replay.scene().simulators.iter().any(|name| name.starts_with("air"));
    let steps = counted(replay.cycle(), "step", "steps");
    let facts = [
        ("Place", place(replay, findings)),
        ("On the map", bodies(&OTHERS)),
        ("Rescuers", bodies(&RESCUERS)),
        ("Events", events(&findings.keys)),
        ("Wind", wind(&findings.keys.json["weather"]).filter(|_| has_air).unwrap_or_default()),
        (
            "Time",
            format!("{}, in {steps} of {}", duration(replay.time_s()), duration(replay.cycle_s())),
        ),
        ("Simulators", replay.scene().simulators.join(", ")),
    ];
    html! { dl { @for (name, fact) in facts { @if !fact.is_empty() { dt { (name) } dd { (fact) } } } } }
}

fn place(replay: &Replay, Findings { map, .. }: &Findings) -> String {
    let contents = listed([
        (replay.world().ids(BUILDINGS).len(), "building", "buildings"),
        (map.areas.iter().filter(|area| area.refuge).count(), "refuge", "refuges"),
        (map.exits.len(), "exit", "exits"),
    ]);
    let [width, depth] = map.bounds().size().to_array().map(distance);
    let with = if contents.is_empty() { "" } else { ", with " };
    format!("{width} by {depth}{with}{contents}")
}

/// One on each line, in order of time.
fn events(keys: &ScenarioKeys) -> String {
    let mut events = Vec::new();
    for key in ["quake", "landslide", "extrusion", "fire", "release", "tank", "pipe"] {
        for event in keys.list(key) {
            let start = event["start"].as_str().or(event["breaks"].as_str());
            let start_s = start.and_then(|text| text.parse().ok()).map(|Seconds(start_s)| start_s);
            events.push((start_s, event_in_words(key, event)));
        }
    }
    events.sort_by(|a, b| a.0.unwrap_or(0.0).total_cmp(&b.0.unwrap_or(0.0)));
    let rest = events.len().saturating_sub(MOST_EVENTS);
    let lines = events.into_iter().take(MOST_EVENTS).map(|(start_s, words)| match start_s {
        Some(0.0) => format!("{words}, at the start"),
        Some(start_s) => format!("{words}, after {}", duration(start_s)),
        None => words,
    });
    Vec::from_iter(lines.chain((rest > 0).then(|| format!("and {rest} more")))).join("\n")
}

fn event_in_words(key: &str, event: &Value) -> String {
    let substance = event["substance"].as_str().unwrap_or("gas");
    match (key, event["rate"].as_f64(), event["mass"].as_f64()) {
        ("quake", ..) => "An earthquake".into(),
        ("landslide", ..) => "A landslide".into(),
        ("extrusion", ..) => "A cave-in".into(),
        ("fire", ..) => format!("A fire in building {}", event["building"]),
        ("release", Some(rate), _) => {
            format!("A leak of {} kg of {substance} a second", amount(rate))
        }
        ("release", _, mass) => {
            format!("A release of {} kg of {substance}", amount(mass.unwrap_or(0.0)))
        }
        _ if event["breaks"].is_null() => format!("A {key} of {substance} that may break"),
        _ => format!("A {key} of {substance} that breaks"),
    }
}

fn wind(weather: &Value) -> Option<String> {
    let (speed, from) = (weather["wind_speed"].as_f64()?, weather["wind_from"].as_f64()?);
    let point = POINTS[(from.rem_euclid(360.0) / 45.0).round() as usize % POINTS.len()];
    let changes = weather["change"].as_array().is_some_and(|changes| !changes.is_empty());
    Some(format!(
        "{} m/s from the {point}{}",
        amount(speed),
        if changes { ", at first" } else { "" }
    ))
}

/// Those of which there are any.
fn listed<'a>(things: impl IntoIterator<Item = (usize, &'a str, &'a str)>) -> String {
    let things = things.into_iter().filter(|&(count, ..)| count > 0);
    Vec::from_iter(things.map(|(count, one, many)| counted(count as f64, one, many))).join(", ")
}
