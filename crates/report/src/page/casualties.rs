//! Deaths and lost health by cause, from the figures `CAUSE.deaths` and `CAUSE.lost_hit_points`.

use super::{bar, percent};
use crate::findings::Findings;
use maud::{Html, html};
use rescuesim_picture::words::amount;
use rescuesim_world::standard::FULL_HIT_POINTS;
use std::collections::BTreeMap;

#[derive(Default)]
struct Toll {
    deaths: f64,
    lost_hit_points: f64,
}

pub fn section(findings: &Findings, map: Option<Html>) -> Option<Html> {
    let mut tolls = BTreeMap::<&str, Toll>::new();
    for (name, value) in findings.figures.values().flatten() {
        match name.rsplit_once('.') {
            Some((cause, "deaths")) => tolls.entry(cause).or_default().deaths += value,
            Some((cause, "lost_hit_points")) => {
                tolls.entry(cause).or_default().lost_hit_points += value
            }
            _ => {}
        }
    }
    let mut tolls = Vec::from_iter(tolls);
    tolls.sort_by(|(_, a), (_, b)| b.lost_hit_points.total_cmp(&a.lost_hit_points));
    let lost: f64 = tolls.iter().map(|(_, toll)| toll.lost_hit_points).sum();
    if tolls.is_empty() && map.is_none() {
        return (findings.census.people > 0).then(|| html! { p { "Nobody came to harm." } });
    }
    Some(html! {
        @if tolls.is_empty() {
            p { "The run does not say what caused the harm." }
        } @else {
            table {
                thead { tr {
                    th { "Cause" } th.number { "Deaths" } th.number { "Health lost, in lives" }
                    th.number { "Share" } td.bar {}
                } }
                @for (cause, toll) in &tolls {
                    tr {
                        th scope="row" { (in_words(cause)) }
                        td.number { (amount(toll.deaths)) }
                        td.number { (amount(toll.lost_hit_points / f64::from(FULL_HIT_POINTS))) }
                        td.number { (percent(toll.lost_hit_points, lost)) }
                        (bar(toll.lost_hit_points, lost))
                    }
                }
            }
            p.note {
                "People and rescuers together. A death counts for the cause that took the last of the health. "
                "Ten who each lose a tenth of their health lose one life between them."
            }
        }
        (map.unwrap_or_default())
    })
}

fn in_words(cause: &str) -> &str {
    match cause {
        "burial" => "wounds from being buried",
        "collapse" => "wounds from collapse",
        "falling" => "falling objects",
        "" => "not stated",
        other => other,
    }
}
