//! Has runs played, and takes figures from them.

use anyhow::{Context, Result};
use rescuesim_record::measure::{self, quantile};
use rescuesim_record::{Replay, Selection, Summary};
use std::path::{Path, PathBuf};
use std::time::Instant;
use tempfile::TempDir;

/// The stretch of simulated time over which the busiest frames are averaged.
const BUSY_S: f64 = 10.0;

/// A run to be played in this process.
pub struct Order {
    pub scenario: &'static str,
    pub overrides: Vec<String>,
    pub out: PathBuf,
    pub is_recorded: bool,
}

/// The start of a run, or the end of one of its cycles.
pub struct Frame {
    pub at: Instant,
    pub time_s: f64,
    pub evacuated: u32,
}

pub struct Played {
    pub summary: Summary,
    pub frames: Vec<Frame>,
}

pub struct Lab<'a> {
    play: &'a dyn Fn(Order) -> Result<Played>,
    /// Where recordings are kept, if they are.
    keep: Option<&'a Path>,
    scratch: TempDir,
}

/// A bundled scenario with some keys set.
pub(crate) struct Trial {
    pub scenario: &'static str,
    /// For its folder, after the scenario's name.
    pub label: String,
    /// As for `--set`, parted by spaces.
    pub sets: String,
}

impl<'a> Lab<'a> {
    pub fn new(play: &'a dyn Fn(Order) -> Result<Played>, keep: Option<&'a Path>) -> Result<Self> {
        Ok(Self { play, keep, scratch: TempDir::new().context("cannot make a temporary folder")? })
    }

    /// Without a recording, which would count in the time.
    pub(crate) fn time(&self, trial: &Trial) -> Result<Played> {
        if self.keep.is_some() {
            self.record(trial)?;
        }
        self.play_in(&self.scratch.path().join("timed"), trial, false).map(|(played, _)| played)
    }

    /// Also returns the folder of its recording.
    pub(crate) fn time_and_record(&self, trial: &Trial) -> Result<(Played, PathBuf)> {
        let folder = self.record(trial)?.1;
        Ok((self.play_in(&self.scratch.path().join("timed"), trial, false)?.0, folder))
    }

    pub(crate) fn record(&self, trial: &Trial) -> Result<(Played, PathBuf)> {
        self.play_in(self.keep.unwrap_or(self.scratch.path()), trial, true)
    }

    fn play_in(
        &self,
        parent: &Path,
        trial: &Trial,
        is_recorded: bool,
    ) -> Result<(Played, PathBuf)> {
        let Trial { scenario, label, sets } = trial;
        let out = parent.join(format!("{scenario}-{label}"));
        let overrides = sets.split_whitespace().map(String::from).collect();
        Ok(((self.play)(Order { scenario, overrides, out: out.clone(), is_recorded })?, out))
    }
}

impl Played {
    pub(crate) const COSTS: [&str; 3] = ["ms a frame", "Busiest 10 s", "Paper, ms"];

    /// Beside the paper's.
    pub(crate) fn costs(&self, paper_ms: &str) -> [String; 3] {
        let mean_ms = |frames: &[Frame]| {
            let last = frames.len() - 1;
            (frames[last].at - frames[0].at).as_secs_f64() * 1000.0 / last as f64
        };
        let stretch = self.frames.partition_point(|frame| frame.time_s <= BUSY_S + 1e-3).max(2);
        let busiest_ms = self.frames.windows(stretch).map(mean_ms).fold(0.0, f64::max);
        [format!("{:.3}", mean_ms(&self.frames)), format!("{busiest_ms:.3}"), paper_ms.into()]
    }

    pub(crate) const EGRESS: [&str; 5] = ["Out", "Buried", "Dead", "90 %, s", "Last, s"];

    /// The last time is that of the last who got out at all.
    pub(crate) fn egress(&self) -> [String; 5] {
        let people = &self.summary.people;
        let when = |count: u32| {
            let frame = self.frames.iter().find(|frame| frame.evacuated >= count);
            frame.map_or("never".into(), |frame| format!("{:.1}", frame.time_s))
        };
        let (most, out) = ((people.total * 9).div_ceil(10), people.evacuated);
        let [safe, buried, dead] = [out, people.buried, people.dead].map(|count| count.to_string());
        [safe, buried, dead, when(most), when(out.max(1))]
    }
}

pub(crate) const DISORDER: [&str; 3] = ["BE, bits", "TBR, %", "Paper's TBR"];

/// Of the people of a recording: the mean entropy, and the bias rates from 10 % to 90 %.
pub(crate) fn disorder(run: &Path, reference: &Path, paper_rate: &str) -> Result<[String; 3]> {
    let everybody = Selection::default();
    let bits = measure::mean_entropy(&mut Replay::open(run)?, &everybody)?;
    let rates = measure::bias_rates_per_node(&mut Replay::open(run)?, &everybody, reference)?;
    let percent = |share| 100.0 * quantile(&rates, share);
    let range = || format!("{:.1} to {:.1}", percent(0.1), percent(0.9));
    let range = if rates.is_empty() { "none".into() } else { range() };
    Ok([bits.map_or("none".into(), |bits| format!("{bits:.3}")), range, paper_rate.into()])
}
