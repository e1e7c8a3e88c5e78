//! The wall time, by step and by simulator.

use super::{bar, percent};
use crate::findings::Findings;
use maud::{Html, html};
use rescuesim_picture::words::{amount, duration};
use rescuesim_record::Replay;

const STAGES: [&str; 6] = [
    "Leaks, quakes, fires and commands",
    "Spread of the air ahead of people",
    "Warnings of clouds",
    "Motion of people, air and earth",
    "Doses",
    "Health",
];

pub fn section(replay: &Replay, findings: &Findings) -> Option<Html> {
    let (times, wall_s) = (&findings.times, &findings.summary["wall_s"]);
    let startup_s = wall_s["startup"].as_f64().unwrap_or(0.0);
    let cycles_s = wall_s["cycles"].as_f64().unwrap_or(0.0).max(times.total_s);
    let in_parts_s = times.perceive_s + times.decide_s + times.stages_s.iter().sum::<f64>();
    let first = [
        ("Starting up", startup_s),
        ("What rescuers see and hear", times.perceive_s),
        ("Waiting for the rescuers’ programs", times.decide_s),
    ];
    let last = [
        ("Scoring and checking", times.total_s - in_parts_s),
        ("Recording, and any pause", cycles_s - times.total_s),
    ];
    let steps = first.into_iter().chain(STAGES.into_iter().zip(times.stages_s)).chain(last);
    let simulators = times.simulators_s.iter().map(|(name, &spent_s)| (name.as_str(), spent_s));
    let total_s = startup_s + cycles_s;
    (cycles_s > 0.0).then(|| {
        html! {
            p {
                "Simulating " (duration(replay.time_s())) " took " (duration(total_s)) ", which is "
                (amount(replay.time_s() / total_s)) " times as fast as real time."
            }
            div.charts {
                @if times.total_s > 0.0 { (table("By step", steps.collect(), total_s)) }
                (table("By simulator; several may work at once", simulators.collect(), total_s))
            }
        }
    })
}

fn table(title: &str, mut parts: Vec<(&str, f64)>, total_s: f64) -> Html {
    parts.retain(|&(_, spent_s)| spent_s >= total_s / 1000.0);
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    html! {
        table {
            caption { (title) }
            @for (name, spent_s) in parts {
                tr {
                    th scope="row" { (name) }
                    td.number { (duration(spent_s)) }
                    td.number { (percent(spent_s, total_s)) }
                    (bar(spent_s, total_s))
                }
            }
        }
    }
}
