//! `summary.json`, and its short form for the terminal.

use crate::{RunFolder, Stranded, folder};
use anyhow::{Context, Result};
use serde::Serialize;
use std::{collections::BTreeMap, fmt, io::Write, iter};

const LABEL_WIDTH: usize = 16;

#[derive(Debug, Serialize)]
pub struct Summary {
    pub scenario: String,
    pub seed: u64,
    /// Why the run ended early. The rest then describes its last committed cycle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub cycles: u32,
    pub simulated_s: f64,
    /// Of the last cycle, in hexadecimal: JSON numbers do not hold 64 bits.
    pub hash: String,
    pub score: f64,
    pub score_parts: ScoreParts,
    pub people: People,
    pub trapped: Stranded,
    pub buried: Stranded,
    pub wall_s: WallTimes,
    pub simulators: BTreeMap<String, SimulatorSummary>,
}

#[derive(Debug, Serialize)]
pub struct People {
    pub total: u32,
    pub alive: u32,
    pub dead: u32,
    pub evacuated: u32,
    /// Alive or dead.
    pub buried: u32,
    /// Alive, with no way out.
    pub trapped: u32,
}

#[derive(Debug, Serialize)]
pub struct ScoreParts {
    pub alive: u32,
    /// The shares of the civilians' hit points, and of the buildings' worth, that are left.
    pub health: f64,
    pub buildings: f64,
}

#[derive(Debug, Serialize)]
pub struct WallTimes {
    pub startup: f64,
    pub cycles: f64,
}

#[derive(Debug, Serialize)]
pub struct SimulatorSummary {
    /// From each question to its result, added up. Those of one stage overlap.
    pub wall_s: f64,
    pub figures: BTreeMap<String, f64>,
}

impl Summary {
    pub fn write(&self, folder: &RunFolder) -> Result<()> {
        let mut file = folder.create(folder::SUMMARY)?;
        let text = serde_json::to_string_pretty(self)?;
        writeln!(file, "{text}").and_then(|()| file.flush()).context("cannot write summary.json")
    }

    /// A figure named `chlorine.released_kg` is about chlorine; one without a dot, about its simulator.
    fn figures_by_subject(&self) -> BTreeMap<&str, Vec<String>> {
        let mut lines: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (simulator, summary) in &self.simulators {
            for (name, &value) in summary.figures.iter().filter(|(_, value)| **value != 0.0) {
                let (subject, figure) = name.rsplit_once('.').unwrap_or((simulator, name));
                lines.entry(subject).or_default().push(format!("{figure} {}", short(value)));
            }
        }
        lines
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { scenario, seed, cycles, simulated_s, people, wall_s, .. } = self;
        writeln!(f, "{scenario}, seed {seed}: {simulated_s} s simulated in {cycles} cycles")?;
        if people.total > 0 {
            let People { total, dead, evacuated, alive, .. } = people;
            let left = alive - evacuated;
            writeln!(
                f,
                "  {:<LABEL_WIDTH$} {total}: {evacuated} evacuated, {left} not yet out, {dead} dead",
                "people"
            )?;
            let ScoreParts { health, buildings, .. } = self.score_parts;
            let parts = format!("{alive} alive, health {health:.3}, buildings {buildings:.3}");
            writeln!(f, "  {:<LABEL_WIDTH$} {:.2}: {parts}", "score", self.score)?;
        }
        for (label, stranded) in [("trapped", &self.trapped), ("buried alive", &self.buried)] {
            for (label, line) in iter::once(label).chain(iter::repeat("")).zip(stranded.lines()) {
                writeln!(f, "  {label:<LABEL_WIDTH$} {line}")?;
            }
        }
        for (subject, figures) in self.figures_by_subject() {
            writeln!(f, "  {subject:<LABEL_WIDTH$} {}", figures.join(", "))?;
        }
        let speed = simulated_s / wall_s.cycles;
        let (startup, running) = (wall_s.startup, wall_s.cycles);
        writeln!(
            f,
            "  {:<LABEL_WIDTH$} {startup:.2} s to start, {running:.2} s to run: {} times real time",
            "wall time",
            short(speed)
        )?;
        write!(f, "  {:<LABEL_WIDTH$} {}", "hash", self.hash)
    }
}

/// Whole numbers as they are; others to about three digits.
fn short(value: f64) -> String {
    match value.abs() {
        size if size >= 1e7 => format!("{value:.2e}"),
        size if size >= 100.0 || size.fract() == 0.0 => format!("{value:.0}"),
        size if size >= 0.1 => format!("{value:.2}"),
        _ => format!("{value:.2e}"),
    }
}
