//! The `rescuesim` command: argument parsing and wiring, nothing else.

mod args;
mod audience;
mod catalog;
mod children;
mod experiments;
mod export;
mod import;
mod inspect;
mod league;
mod measure;
mod participate;
mod progress;
mod run;
mod scene;
mod seating;
mod tokens;
mod view;

// The standard macros panic once the reader of a pipe has gone.
use anstream::eprintln;
use args::{Cli, Command};
use clap::Parser;
use rescuesim_record::BadInput;
use rescuesim_scenario::ScenarioError;
use seating::Hosting;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BAD_INPUT: u8 = 2;
/// The status that shells give a program which Ctrl-C ends.
const INTERRUPTED: i32 = 130;

fn main() -> ExitCode {
    let cli = Cli::parse();
    progress::start_logging();
    let Err(error) = execute(cli.command) else { return ExitCode::SUCCESS };
    if let Some(report) = error.downcast_ref::<ScenarioError>() {
        eprintln!("{report}");
        return BAD_INPUT.into();
    }
    eprintln!("error: {error:#}");
    if error.is::<BadInput>() { BAD_INPUT.into() } else { ExitCode::FAILURE }
}

fn execute(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Run(options) => run::run(&options, Hosting::Launch),
        Command::Kernel { options, listen } => run::run(&options, Hosting::Await(listen)),
        Command::Sim { name, joining, compute } => participate::simulate(&name, &joining, &compute),
        Command::Team { name, joining } => participate::play(&name, &joining),
        Command::Gateway { name, league_port, joining } => {
            participate::serve_league(&name, league_port, &joining)
        }
        Command::View { kernel: Some(address), token_file, port, .. } => {
            view::watch(address, token_file, port)
        }
        Command::View { run, port, .. } => view::replay(&run.unwrap_or_default(), port),
        Command::Check(source) => inspect::check(&source),
        Command::Import(options) => import::run(options),
        Command::Verify { run, compute } => inspect::verify(&run, &compute),
        Command::Report { run, out } => export::report(&run, out),
        Command::Export { run, what } => export::export(&run, what),
        Command::Measure(options) => measure::measure(options),
        Command::Experiments(options) => experiments::experiments(&options),
    }
}
