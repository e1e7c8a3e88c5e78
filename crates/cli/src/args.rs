use crate::catalog;
use crate::experiments::ExperimentOptions;
use crate::export::Export;
use crate::import::ImportOptions;
use crate::measure::MeasureOptions;
use clap::{Args, Parser, Subcommand, ValueEnum};
use rescuesim_crowd::SimdLevel;
use rescuesim_record::Selection;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

/// A disaster and rescue simulator. Try `rescuesim run town`.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a scenario: start the kernel, the simulators that it needs and a team
    Run(RunOptions),
    /// Run the kernel alone, and wait for simulators and teams to join
    Kernel {
        #[command(flatten)]
        options: RunOptions,
        /// A loopback address, such as 127.0.0.1:7000; port 0 takes a free one
        #[arg(long, value_name = "ADDR", value_parser = loopback)]
        listen: SocketAddr,
    },
    /// Join a kernel as one of the built-in simulators
    Sim {
        /// One that `check` lists or, with `--split-air`, `air.SUBSTANCE`
        #[arg(value_parser = catalog::check_name)]
        name: String,
        #[command(flatten)]
        joining: Joining,
        #[command(flatten)]
        compute: Compute,
    },
    /// Join a kernel as the sample team
    Team {
        /// Which of the scenario's teams to play
        #[arg(long, default_value = "rescue")]
        name: String,
        #[command(flatten)]
        joining: Joining,
    },
    /// Join a kernel as a team that agents of the RoboCup Rescue league play
    Gateway {
        /// Which of the scenario's teams they play
        #[arg(long, default_value = "rescue")]
        name: String,
        /// The loopback port that they connect to; 0 takes a free one
        #[arg(long, value_name = "PORT")]
        league_port: u16,
        #[command(flatten)]
        joining: Joining,
    },
    /// Show a run in the browser
    View {
        /// The folder of a run, or its recording
        #[arg(required_unless_present = "kernel")]
        run: Option<PathBuf>,
        /// Watch the kernel that listens here instead, which was started with --view
        #[arg(long, value_name = "ADDR", value_parser = loopback, conflicts_with = "run")]
        kernel: Option<SocketAddr>,
        /// The file with the viewers' token [default: where a kernel of this user leaves it]
        #[arg(long, value_name = "FILE", conflicts_with = "run")]
        token_file: Option<PathBuf>,
        /// The loopback port to serve the page on; 0 takes a free one
        #[arg(long, default_value_t = 0)]
        port: u16,
    },
    /// Check a scenario without running it
    Check(Source),
    /// Make a scenario of a real place: OpenStreetMap, terrain, surveys and floor plans
    Import(ImportOptions),
    /// Simulate a run again from its recorded commands, and compare every cycle's hash
    Verify {
        /// The folder of a run
        run: PathBuf,
        #[command(flatten)]
        compute: Compute,
    },
    /// Write RUN/report.html: one file that tells anybody how the run went
    Report {
        /// The folder of a run
        run: PathBuf,
        /// Write it here instead
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Write part of a recording in a form that other tools read
    Export {
        /// The folder of a run
        run: PathBuf,
        #[command(subcommand)]
        what: Export,
    },
    /// Measure the crowd of a recording: egress, flow, density, entropy or bias
    Measure(MeasureOptions),
    /// Run the crowd paper's five experiments, and print its tables with our figures
    Experiments(ExperimentOptions),
}

#[derive(Args, Default)]
pub struct Source {
    /// A TOML file, a league map folder, or a bundled scenario: `town`, `match`, `tank`,
    /// `stigmergy`, `campus`, `canteen`, `shoal`, `fishing` or `mine`
    pub scenario: String,
    /// Replace the scenario's seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Replace a key of the scenario, as in `duration=2min` or `group.0.count=500`
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub overrides: Vec<String>,
}

#[derive(Args, Default)]
pub struct RunOptions {
    #[command(flatten)]
    pub source: Source,
    /// The folder for the results [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace the run that the --out folder holds
    #[arg(long, requires = "out")]
    pub overwrite: bool,
    /// Write no run.mcap
    #[arg(long)]
    pub no_record: bool,
    /// Who gives the agents their orders
    #[arg(long, value_enum, default_value_t = TeamChoice::Sample)]
    pub team: TeamChoice,
    /// With `--team external`: let agents of the RoboCup Rescue league play the first team, on this
    /// loopback port. The league's own is 27931; 0 takes a free one
    #[arg(long, value_name = "PORT")]
    pub league_port: Option<u16>,
    /// Give every turn the think time of a contest, instead of ending it once all have answered
    #[arg(long)]
    pub contest: bool,
    /// Wait for teams and simulators however long they take, as under a debugger
    #[arg(long)]
    pub no_deadlines: bool,
    /// Call the simulators directly instead of over gRPC
    #[arg(long)]
    pub in_process: bool,
    /// Give each substance an air simulator of its own, named as in `air.chlorine`
    #[arg(long)]
    pub split_air: bool,
    /// Wait for a simulator of your own to join under this name, beside the built-in ones or in
    /// place of its namesake. May be repeated
    #[arg(long = "await-sim", value_name = "NAME", value_parser = simulator_name)]
    pub awaited_simulators: Vec<String>,
    #[command(flatten)]
    pub viewing: Viewing,
    #[command(flatten)]
    pub compute: Compute,
}

#[derive(Args, Default)]
pub struct Viewing {
    /// Show the run in the browser and let `view --kernel` join it, until Ctrl-C
    #[arg(long)]
    pub view: bool,
    /// The loopback port to serve the page on; 0 takes a free one
    #[arg(long, default_value_t = 0, requires = "view")]
    pub port: u16,
    /// Hold the run before its first cycle, until the page lets it go
    #[arg(long, requires = "view")]
    pub hold: bool,
}

impl RunOptions {
    pub fn clock_overrides(&self) -> Vec<String> {
        let contest = self.contest.then_some("kernel.clock=contest");
        let no_deadlines = self.no_deadlines.then_some("kernel.deadlines=false");
        contest.into_iter().chain(no_deadlines).map(String::from).collect()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum TeamChoice {
    /// The built-in team
    #[default]
    Sample,
    /// Nobody: the agents stand still
    None,
    /// A program of your own, which the run waits for
    External,
}

/// Changes the speed of a run, never its results.
#[derive(Args, Clone, Copy, Default)]
pub struct Compute {
    /// Threads for each process [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Vector instructions: auto, scalar, sse2, sse4.2, avx2, avx512 or neon
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    pub simd: SimdLevel,
}

impl Compute {
    pub fn start_threads(&self) -> anyhow::Result<()> {
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0).into())
            .build_global()?)
    }

    /// For a child process.
    pub fn as_arguments(&self) -> Vec<String> {
        let threads = self.threads.map(|threads| format!("--threads={threads}"));
        threads.into_iter().chain([format!("--simd={}", self.simd)]).collect()
    }
}

#[derive(Args)]
pub struct Joining {
    /// The address that the kernel listens on
    #[arg(long, value_name = "ADDR", value_parser = loopback)]
    pub kernel: SocketAddr,
    /// The file with this seat's token [default: where a kernel of this user leaves it]
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// Read the token from standard input, and exit when that closes
    #[arg(long, hide = true)]
    pub child: bool,
}

#[derive(Args)]
pub struct Whom {
    /// Only this group, of any kind: its name, or its index from 0. May be repeated
    #[arg(long = "group", value_name = "GROUP", global = true)]
    groups: Vec<String>,
    /// Only this storey
    #[arg(long, value_name = "N", global = true, allow_negative_numbers = true)]
    level: Option<i32>,
}

impl From<Whom> for Selection {
    fn from(Whom { groups, level }: Whom) -> Self {
        Self { groups, level }
    }
}

fn simulator_name(text: &str) -> Result<String, String> {
    rescuesim_kernel::check_name(text).map(|()| text.into())
}

fn loopback(text: &str) -> Result<SocketAddr, String> {
    let addresses =
        text.to_socket_addrs().map_err(|error| format!("{error}; give a host and a port"))?;
    let advice = "traffic is not encrypted, so only loopback is served; tunnel the port to reach another machine";
    addresses.filter(|address| address.ip().is_loopback()).min().ok_or(advice.into())
}
