//! How the run ended, and its curves.

use super::chart::{self, Line, Pen};
use super::{counted, percent};
use crate::findings::Findings;
use maud::{Html, html};
use rescuesim_picture::words::{amount, duration};
use rescuesim_record::Replay;

/// Says so if the run did not reach its end.
pub fn warning(replay: &Replay, findings: &Findings) -> Html {
    let last_cycle = replay.scene().setup.as_ref().map_or(0, |setup| setup.last_cycle);
    let is_cleared = findings.keys.json["until"] == "evacuated" && findings.census.remaining() == 0;
    let is_short = replay.cycle() < last_cycle && !(is_cleared && replay.cycle() > 0);
    let cause = match findings.summary["error"].as_str() {
        Some(error) => format!("It stopped with this message: “{error}”."),
        None if !is_short => return html! {},
        None if replay.recording().is_being_written() => "It was still under way.".into(),
        None if replay.is_cut_off() => {
            "Its recording is cut off: the run crashed, or its file was not copied whole.".into()
        }
        None => "It was stopped early.".into(),
    };
    html! {
        p.warning {
            strong { "This run is incomplete." } " " (cause) " The report covers the first "
            (duration(replay.time_s())) " of " (duration(f64::from(last_cycle) * replay.cycle_s()))
            ", so its figures are not final."
        }
    }
}

pub fn section(replay: &Replay, findings: &Findings) -> Html {
    let (census, after) = (&findings.census, duration(replay.time_s()));
    if census.people == 0 {
        return html! { p.lead { "The run covers " (after) ". It has no people to evacuate, and so no score." } };
    }
    let (all, remaining) = (f64::from(census.people), census.remaining());
    let shares = [
        ("safe", "Reached safety", census.evacuated),
        ("remaining", "Alive, not yet safe", remaining),
        ("dead", "Died", census.dead),
    ];
    let last_out = findings.curves.evacuated.peak().time_s;
    html! {
        p.lead {
            "After " (after) ", " (amount(census.evacuated.into())) " of "
            (counted(census.people, "person", "people")) " had reached safety, and "
            @if census.dead == 0 { "none" } @else { (amount(census.dead.into())) } " had died."
        }
        div.tiles {
            @for (class, words, count) in shares {
                div.(class) { b { (amount(count.into())) } (words) small { (percent(count.into(), all)) } }
            }
            @if let Some(tally) = findings.tally {
                div { b { (amount(tally.score)) } "Score" small { (best_score(findings)) } }
            }
        }
        p {
            "Safety is an exit from the map or a refuge. "
            @if census.evacuated > 0 && remaining + census.dead == 0 {
                "The last person reached it after " (duration(last_out)) ". "
            }
            @if census.buried_alive > 0 {
                (counted(census.buried_alive, "person was", "people were")) " still buried alive. "
            }
            @if census.trapped > 0 {
                (counted(census.trapped, "person", "people")) " had no way out. "
            }
            @if census.dead_agents > 0 {
                (counted(census.dead_agents, "rescuer", "rescuers")) " died, and rescuers are not counted above. "
            }
            @if let Some(tally) = findings.tally {
                "The people together kept " (percent(tally.health, 1.0)) " of their health. "
                "The score is the number alive, marked down for "
                @if findings.keys.json["score"] == "legacy" { "damage to buildings." } @else { "lost health." }
                @if tally.buildings < 1.0 {
                    " Fire and water left " (percent(tally.buildings, 1.0)) " of the buildings’ worth."
                }
            }
        }
    }
}

fn best_score(findings: &Findings) -> String {
    let best = findings.census.people + u32::from(findings.keys.json["score"] == "legacy");
    format!("{} if no harm is done", amount(best.into()))
}

pub fn curves(replay: &Replay, findings: &Findings) -> Option<Html> {
    let curves = &findings.curves;
    let line = |words, curve, pen| Line { words, curve, pen };
    let people = vec![
        line("Reached safety", &curves.evacuated, Pen::Safe),
        line("Alive, not yet safe", &curves.remaining, Pen::Remaining),
        line("Dead", &curves.dead, Pen::Dead),
        line("Buried, alive or dead", &curves.buried, Pen::Buried),
    ];
    let charts = [
        ("People", people),
        ("Score", vec![line("Score", &curves.score, Pen::Plain)]),
        ("Buildings on fire", vec![line("Buildings", &curves.burning, Pen::Plain)]),
        ("Heaps of rubble in the way", vec![line("Heaps", &curves.blockades, Pen::Plain)]),
    ];
    let charts = charts.into_iter().filter_map(|(title, mut lines)| {
        lines.retain(|line| line.curve.peak().value != 0.0);
        chart::over_time(title, &lines, replay.time_s())
    });
    let charts = Vec::from_iter(charts);
    (!charts.is_empty()).then(|| html! { div.charts { @for chart in charts { (chart) } } })
}
