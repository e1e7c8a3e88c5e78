//! `measure`: its arguments, and which measure each leads to.

use crate::args::Whom;
use crate::export::open_for_writing;
use crate::inspect::warn_if_cut_off;
use anstream::{eprintln, println};
use anyhow::Result;
use clap::{Args, Subcommand};
use rescuesim_record::Window;
use rescuesim_record::measure::{self, DensityMap, Request};
use rescuesim_settings::Seconds;
use std::path::PathBuf;

/// In a longer cycle a walker gets round a corner between two recorded positions.
const LONGEST_FINE_CYCLE_S: f64 = 2.0;

#[derive(Args)]
pub struct MeasureOptions {
    /// The folder of a run
    run: PathBuf,
    #[command(flatten)]
    whom: Whom,
    /// Write the details to this table
    #[arg(long, value_name = "FILE", global = true)]
    csv: Option<PathBuf>,
    #[command(subcommand)]
    what: Measure,
}

#[derive(Subcommand)]
enum Measure {
    /// When people get out, in all and by exit
    Egress,
    /// How many cross the line from (X1, Y1) to (X2, Y2), each way
    #[command(allow_negative_numbers = true)]
    Flow {
        x1: f64,
        y1: f64,
        x2: f64,
        y2: f64,
        #[command(flatten)]
        when: When,
    },
    /// A map of people per m2: each cell's mean over time
    Density {
        /// Write the map here, as an ESRI ASCII grid
        file: Option<PathBuf>,
        /// The side of a cell, m
        #[arg(long, value_name = "M", default_value_t = 1.0)]
        cell: f64,
        /// Each cell's maximum instead
        #[arg(long)]
        peak: bool,
        #[command(flatten)]
        when: When,
    },
    /// Behaviour entropy: how disordered the velocities are
    Entropy {
        /// Of each body's neighbourhood, m
        #[arg(long, value_name = "M", default_value_t = measure::USUAL_RADIUS_M)]
        radius: f64,
        #[command(flatten)]
        when: When,
    },
    /// Trajectory bias rate: how far each path strays from a reference
    Bias {
        /// The run with the reference paths [default: the line from each start to its end]
        #[arg(long, value_name = "RUN")]
        against: Option<PathBuf>,
        /// At how many points the paths are compared
        #[arg(long, value_name = "K", default_value_t = measure::USUAL_NODES)]
        nodes: usize,
    },
}

#[derive(Args)]
struct When {
    /// Leave out what is earlier, as in `10s`
    #[arg(long, value_name = "TIME")]
    since: Option<Seconds>,
    /// Leave out what is later, as in `2min`
    #[arg(long, value_name = "TIME")]
    until: Option<Seconds>,
}

impl From<When> for Window {
    fn from(When { since, until }: When) -> Self {
        Self { since_s: since.map(|time| time.0), until_s: until.map(|time| time.0) }
    }
}

pub fn measure(MeasureOptions { run, whom, csv, what }: MeasureOptions) -> Result<()> {
    let mut replay = open_for_writing(&run)?;
    let request = Request { replay: &mut replay, selection: &whom.into(), csv: csv.as_deref() };
    let summary = match what {
        Measure::Egress => measure::egress(request),
        Measure::Flow { x1, y1, x2, y2, when } => {
            measure::flow(request, when.into(), [[x1, y1], [x2, y2]])
        }
        Measure::Density { file, cell, peak, when } => {
            let map = DensityMap { cell_m: cell, is_peak: peak, file: file.as_deref() };
            measure::density(request, when.into(), map)
        }
        Measure::Entropy { radius, when } => measure::entropy(request, when.into(), radius),
        Measure::Bias { against, nodes } => measure::bias(request, against.as_deref(), nodes),
    }?;
    println!("{summary}");
    if replay.cycle_s() > LONGEST_FINE_CYCLE_S {
        let cycle_s = replay.cycle_s();
        eprintln!("note: positions are {cycle_s} s apart; a shorter `cycle` gives finer figures");
    }
    warn_if_cut_off(&replay);
    Ok(())
}
