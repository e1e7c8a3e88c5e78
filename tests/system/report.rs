//! `rescuesim report`.

use crate::flood::{self, MARKUP};
use crate::support::*;
use std::fs;

/// What a reader sees, with a `|` where tags stood.
fn text_of(html: &str) -> String {
    let body = html.split_once("<body>").unwrap().1;
    let texts = body.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    Vec::from_iter(texts.filter(|text| !text.is_empty())).join("|").replace('\u{a0}', " ")
}

#[test]
fn a_report_agrees_with_the_summary_and_the_measures_and_needs_no_other_file() {
    let desk = Desk::new();
    let summary = desk.run("out", "--in-process --set crowd.response=none");
    assert_mentions(&desk.expect(0, "report out"), &["report.html"]);
    let html = desk.read("out/report.html");
    let (people, health) = (&summary["people"], &summary["simulators"]["health"]["figures"]);
    let measured = desk.expect(0, "measure out density --cell 2 --peak");
    let densest = measured.split("highest ").nth(1).unwrap().split(' ').next().unwrap();
    let text = text_of(&html);
    assert_mentions(
        &text,
        &[
            &format!("After 1 min, {} of 600 people had reached safety", people["evacuated"]),
            &format!("|{}|Died|", people["dead"]),
            &format!("|chlorine|{}|", health["chlorine.deaths"].as_f64().unwrap()),
            &format!("held {} people per m²", densest.parse::<f64>().unwrap()),
            "A leak of 2 kg of chlorine a second, at the start",
            "3 m/s from the west",
            "Threat zones of chlorine",
            "|Motion of people, air and earth|",
            "|move|",
        ],
    );
    assert!(!text.contains("incomplete") && !text.contains("chlorine.part"), "{text}");
    let mut links = html.split("src=\"").skip(1).chain(html.split("href=\"").skip(1));
    assert!(links.all(|link| link.starts_with("data:") || link.starts_with('#')));

    desk.run("out", "--overwrite --in-process --set duration=1s");
    assert!(!desk.path("out/report.html").exists(), "it would pass for the new run's");
}

#[test]
fn a_strangers_layers_causes_and_reasons_are_shown_and_stay_text() {
    let desk = Desk::new();
    flood::record(&desk);
    desk.expect(0, "report flood");
    let html = desk.read("flood/report.html");
    assert!(!html.contains("<script") && !html.contains("<i>"));
    let text = text_of(&html).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    assert_mentions(
        &text,
        &[
            "Its highest value on the ground was 7.5 <i>fathoms,",
            "Its most extreme value at any height was −3 g/m³,",
            "There was never any of these: oil.",
            &format!("|{MARKUP}|3|0|"),
            "|drowning|0|2.5|100 %",
            "Of 6 commands, 6 were refused",
            "|move| it is 1 m too deep|1 s|3|",
            "It was stopped early. The report covers the first 3 s of 4 s",
        ],
    );
}

#[test]
fn a_cut_off_run_is_reported_as_such_and_an_unrecorded_one_says_what_it_needs() {
    let desk = Desk::new();
    desk.run("out", "--in-process --set group.0.count=9000");
    let recording = fs::read(desk.path("out/run.mcap")).unwrap();
    desk.write("out/run.mcap", &recording[..recording.len() * 2 / 3]);
    fs::remove_file(desk.path("out/summary.json")).unwrap();
    assert_mentions(&desk.expect(0, "report out"), &["cut off"]);
    let text = text_of(&desk.read("out/report.html"));
    assert_mentions(
        &text,
        &["recording is cut off", "of 1 min,", "Deaths|", "|chlorine|", "|crowd|"],
    );

    desk.run("bare", "--in-process --no-record --set duration=1s");
    assert_mentions(&desk.expect(2, "report bare"), &["no recording", "without --no-record"]);
    assert_mentions(&desk.expect(2, "report village.toml"), &["village.toml is not a usable"]);
    assert!(!desk.path("bare/report.html").exists() && !desk.path("village.html").exists());
}
