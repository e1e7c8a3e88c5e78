//! `summary.json`, and its short form for the terminal.

use crate::{RunFolder, folder};
use anyhow::{Context, Result};
use serde::Serialize;
use std::{collections::BTreeMap, fmt, io::Write};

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
    pub people: People,
    pub wall_s: WallTimes,
    pub simulators: BTreeMap<String, SimulatorSummary>,
}

#[derive(Debug, Serialize)]
pub struct People {
    pub total: u32,
    pub alive: u32,
    pub dead: u32,
    pub evacuated: u32,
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
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { scenario, seed, cycles, simulated_s, people, wall_s, .. } = self;
        writeln!(f, "{scenario}, seed {seed}: {simulated_s} s simulated in {cycles} cycles")?;
        if people.total > 0 {
            let People { total, dead, evacuated, alive } = people;
            let left = alive.saturating_sub(*evacuated);
            writeln!(
                f,
                "  {:<10} {total}: {evacuated} evacuated, {left} not yet out, {dead} dead",
                "people"
            )?;
            writeln!(f, "  {:<10} {:.2} of {total}", "score", self.score)?;
        }
        for (name, simulator) in &self.simulators {
            let figures = simulator.figures.iter().filter(|(_, value)| **value != 0.0);
            for (index, (figure, &value)) in figures.enumerate() {
                writeln!(
                    f,
                    "  {:<10} {figure} {}",
                    if index == 0 { name } else { "" },
                    short(value)
                )?;
            }
        }
        let speed = simulated_s / wall_s.cycles;
        let (startup, running) = (wall_s.startup, wall_s.cycles);
        writeln!(
            f,
            "  {:<10} {startup:.2} s to start, {running:.2} s to run: {} times real time",
            "wall time",
            short(speed)
        )?;
        write!(f, "  {:<10} {}", "hash", self.hash)
    }
}

/// Whole numbers as they are; others to about three digits.
fn short(value: f64) -> String {
    match value.abs() {
        size if size >= 100.0 || size.fract() == 0.0 => format!("{value:.0}"),
        size if size >= 0.1 => format!("{value:.2}"),
        _ => format!("{value:.2e}"),
    }
}
