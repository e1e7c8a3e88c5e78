//! The report's HTML. Maud escapes every name and note, and the page has no script.

mod casualties;
mod chart;
mod figure;
mod maps;
mod orders;
mod outcome;
mod setting;
mod times;

use crate::findings::Findings;
use maud::{DOCTYPE, Html, html};
use rescuesim_picture::words::{amount, decimal};
use rescuesim_record::Replay;

/// The page loads nothing, whatever its text may say.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const MOST_FIGURES: usize = 40;

pub fn whole(replay: &Replay, findings: &Findings) -> Html {
    let name = [&*replay.scene().name, findings.summary["scenario"].as_str().unwrap_or_default()];
    let name = name.into_iter().find(|name| !name.is_empty()).unwrap_or("A run");
    let maps = maps::Maps::new(replay, findings);
    let sections = [
        ("outcome", "Outcome", Some(html! { (outcome::section(replay, findings)) (maps.last()) })),
        ("setting", "What was simulated", Some(setting::section(replay, findings))),
        ("course", "How it went", outcome::curves(replay, findings)),
        ("casualties", "Casualties by cause", casualties::section(findings, maps.harm())),
        ("density", "Crowding", maps.density()),
        ("exposure", "Exposure", maps.exposures()),
        ("commands", "Commands and why they failed", orders::section(&findings.orders)),
        ("time", "Where the computer’s time went", times::section(replay, findings)),
        ("figures", "The simulators’ own figures", figures(findings)),
    ];
    let sections = Vec::from_iter(
        sections.into_iter().filter_map(|(id, title, body)| Some((id, title, body?))),
    );
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (name) ": simulation report" }
                link rel="icon" href="data:,";
                style { (Html::from_already_escaped_const(include_str!("style.css"))) }
            }
            body {
                header {
                    p.kicker { "Simulation report" }
                    h1 { (name) }
                    p.note {
                        "A computer simulation by rescuesim, a simulator of disasters and rescue. "
                        "Its people are not real, and its figures are no basis for handling a real emergency."
                    }
                    (outcome::warning(replay, findings))
                    nav { @for (id, title, _) in &sections { a href={ "#" (id) } { (title) } } }
                }
                main {
                    @for (id, title, body) in &sections { section id=(id) { h2 { (title) } (body) } }
                }
                footer.note {
                    "The same scenario, seed and commands always give the same run. This one has the seed "
                    (replay.scene().setup.as_ref().map_or(0, |setup| setup.seed))
                    ", and its last state has the fingerprint "
                    code { (format!("{:016x}", replay.world().hash())) } "."
                }
            }
        }
    }
}

fn figures(findings: &Findings) -> Option<Html> {
    let simulators = Vec::from_iter(findings.figures.iter().filter(|(_, own)| !own.is_empty()));
    (!simulators.is_empty()).then(|| {
        html! {
            p.note { "As they stood at the end. A name ends in its unit, if it has one." }
            div.columns {
                @for (simulator, figures) in simulators {
                    table {
                        caption { (simulator) }
                        @for (name, &value) in figures.iter().take(MOST_FIGURES) {
                            tr { th scope="row" { (name) } td.number { (amount(value)) } }
                        }
                        @if figures.len() > MOST_FIGURES {
                            tr { td colspan="2" { "and " (figures.len() - MOST_FIGURES) " more" } }
                        }
                    }
                }
            }
        }
    })
}

/// A table's cell with a bar, which is full at `most`.
fn bar(value: f64, most: f64) -> Html {
    let width = if most > 0.0 { 100.0 * value / most } else { 0.0 };
    html! { td.bar aria-hidden="true" { span style=(format!("width:{width:.1}%")) {} } }
}

/// With the word that fits the number.
fn counted(count: impl Into<f64>, one: &str, many: &str) -> String {
    let count = count.into();
    format!("{} {}", amount(count), if count == 1.0 { one } else { many })
}

/// Never 0 for some, nor 100 for not all.
fn percent(part: f64, whole: f64) -> String {
    match 100.0 * part / whole {
        _ if part == 0.0 => "0\u{a0}%".into(),
        ..0.1 => "under 0.1\u{a0}%".into(),
        share if share > 99.9 && part < whole => "over 99.9\u{a0}%".into(),
        share => format!("{}\u{a0}%", decimal(share, 1)),
    }
}
