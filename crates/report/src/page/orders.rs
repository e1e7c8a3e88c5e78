//! The commands, and the reasons why some were not done.

use super::{bar, counted, percent};
use crate::findings::{Orders, Reason};
use maud::{Html, html};
use rescuesim_picture::words::{amount, duration};

const MOST_COMMANDS: usize = 30;
const MOST_REASONS: usize = 15;

pub fn section(orders: &Orders) -> Option<Html> {
    let mut commands = Vec::from_iter(&orders.counts);
    commands.sort_by_key(|(_, counts)| std::cmp::Reverse(counts.iter().sum::<u64>()));
    let all = commands.iter().flat_map(|(_, counts)| *counts).sum::<u64>() as f64;
    let refused = commands.iter().map(|(_, [.., refused])| refused).sum::<u64>() as f64;
    (all > 0.0).then(|| {
        html! {
            p {
                "Each rescuer is steered by a program, which gives commands. Of "
                (counted(all, "command", "commands")) ", "
                @if refused == 0.0 { "none was refused." } @else {
                    (counted(refused, "was", "were")) " refused (" (percent(refused, all)) ")."
                }
                " A command is done in part when its work goes on, as on a long walk."
            }
            table {
                thead { tr {
                    th { "Command" }
                    @for heading in ["Done", "In part", "Refused"] { th.number { (heading) } }
                } }
                @for (command, counts) in commands.iter().take(MOST_COMMANDS) {
                    tr {
                        th scope="row" { (command) }
                        @for &count in *counts { td.number { (amount(count as f64)) } }
                    }
                }
                @if commands.len() > MOST_COMMANDS {
                    tr { td colspan="4" { "and " (commands.len() - MOST_COMMANDS) " rarer ones" } }
                }
            }
            (reasons("Why commands were refused", &orders.reasons(true)))
            (reasons("Why commands were done only in part", &orders.reasons(false)))
            p.note { "Reasons that differ only in their numbers count as one, in the words of the first." }
        }
    })
}

fn reasons(title: &str, reasons: &[&Reason]) -> Html {
    let (shown, rest) = reasons.split_at(reasons.len().min(MOST_REASONS));
    html! {
        @if let Some(commonest) = shown.first() {
            table {
                caption { (title) }
                thead { tr { th { "Command and reason" } th.number { "First after" } th.number { "Times" } td.bar {} } }
                @for reason in shown {
                    tr {
                        td { b { (reason.command) } " " (reason.example) }
                        td.number { (duration(reason.first_s)) }
                        td.number { (amount(reason.count as f64)) }
                        (bar(reason.count as f64, commonest.count as f64))
                    }
                }
                @if !rest.is_empty() {
                    tr {
                        td colspan="2" { (counted(rest.len() as f64, "rarer reason", "rarer reasons")) }
                        td.number { (amount(rest.iter().map(|reason| reason.count as f64).sum())) }
                        td.bar {}
                    }
                }
            }
        }
    }
}
