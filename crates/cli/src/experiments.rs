//! `experiments`: its arguments, and the runs that it asks for.

use crate::args::{Compute, RunOptions, Source};
use crate::run;
use crate::seating::Hosting;
use anstream::println;
use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValuesParser;
use rescuesim_experiments::{EXPERIMENTS, Frame, Lab, Order, Played};
use std::path::PathBuf;
use std::time::Instant;

#[derive(Args)]
pub struct ExperimentOptions {
    /// Only these [default: all five]
    #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(EXPERIMENTS.map(|it| it.name)))]
    names: Vec<String>,
    /// Keep the runs here, each recorded in a folder of its own
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the runs that the --out folder holds
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Replace the scenarios' seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Replace a key in every run, as in `crowd.speed=1.34`
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    #[command(flatten)]
    compute: Compute,
}

pub fn experiments(options: &ExperimentOptions) -> Result<()> {
    options.compute.start_threads()?;
    let play = |order| play(order, options);
    let (lab, names) = (Lab::new(&play, options.out.as_deref())?, &options.names);
    for experiment in &EXPERIMENTS {
        if names.is_empty() || names.iter().any(|name| name == experiment.name) {
            (experiment.run)(&lab)?.iter().for_each(|table| println!("{table}"));
        }
    }
    Ok(())
}

fn play(order: Order, options: &ExperimentOptions) -> Result<Played> {
    let overrides = [order.overrides, options.overrides.clone()].concat();
    let run = RunOptions {
        source: Source { scenario: order.scenario.into(), seed: options.seed, overrides },
        out: Some(order.out),
        overwrite: options.overwrite,
        no_record: !order.is_recorded,
        in_process: true,
        compute: options.compute,
        ..RunOptions::default()
    };
    let mut frames = Vec::new();
    let (summary, _) = run::play(&run, Hosting::Launch, &mut |record| {
        let evacuated = record.tally.unwrap_or_default().evacuated;
        frames.push(Frame { at: Instant::now(), time_s: record.time_s, evacuated });
    })?;
    Ok(Played { summary, frames })
}
