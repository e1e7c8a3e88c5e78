//! `run` and `kernel`: plays a scenario to its end and writes the run's files.

use crate::args::RunOptions;
use crate::audience::Audience;
use crate::progress::{self, WaitNotice};
use crate::scene::{load, scene_for_run};
use crate::seating::{Hosting, Seating, seat};
use anyhow::{Result, anyhow, ensure};
use rescuesim_kernel::{Hub, Kernel, Port, Viewers};
use rescuesim_proto::{CycleRecord, Scene};
use rescuesim_record::{
    People, Recorder, RunFolder, ScoreParts, SimulatorSummary, Stranded, Summary, Tables, WallTimes,
};
use rescuesim_scenario::Scenario;
use rescuesim_viewer::Server;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
const INTERRUPTION: &str = "the run was interrupted";
/// A process can set its handler only once.
static CATCHES_INTERRUPTS: LazyLock<Result<(), ctrlc::Error>> =
    LazyLock::new(|| ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)));

type Observer<'a> = &'a mut dyn FnMut(&CycleRecord);

pub fn run(options: &RunOptions, hosting: Hosting) -> Result<()> {
    options.compute.start_threads()?;
    let Ended { result, folder, port, audience } = play_for_all(options, hosting, &mut |_| {})?;
    let has_audience = audience.is_some();
    let report = || match &result {
        // The run has succeeded even if nobody reads this.
        Ok(summary) => {
            _ = writeln!(io::stdout(), "{summary}\nThe results are in {}", folder.path().display())
        }
        Err(error) if has_audience && !is_interrupted() => progress::say(&format!("{error:#}")),
        Err(_) => {}
    };
    match audience {
        Some(audience) => audience.stay(&port, report, is_interrupted),
        None => report(),
    }
    result.map(drop)
}

/// `observe` is shown the start, and then each cycle.
pub fn play(
    options: &RunOptions,
    hosting: Hosting,
    observe: Observer,
) -> Result<(Summary, RunFolder)> {
    let Ended { result, folder, .. } = play_for_all(options, hosting, observe)?;
    Ok((result?, folder))
}

struct Ended {
    result: Result<Summary>,
    folder: RunFolder,
    port: Port,
    /// If there is anything to show it.
    audience: Option<Audience>,
}

fn play_for_all(options: &RunOptions, hosting: Hosting, observe: Observer) -> Result<Ended> {
    let began = Instant::now();
    let scenario = load(&options.source, &options.clock_overrides())?;
    let scene = scene_for_run(&scenario, options)?;
    crate::league::check(options, &scene)?;
    let viewing = &options.viewing;
    let page = viewing.view.then(|| Server::bind(viewing.port)).transpose()?;
    let folder = match &options.out {
        Some(path) => RunFolder::at(path, options.overwrite)?,
        None => RunFolder::fresh(Path::new("runs"), &scenario.name)?,
    };
    CATCHES_INTERRUPTS.as_ref().map_err(|error| anyhow!("cannot catch interrupts: {error}"))?;

    let mut hub = Hub::new()?;
    let seating = seat(&mut hub, &scene, options, hosting)?;
    let viewers = hub.viewers().clone();
    let invite = |(page, kernel)| Audience::invite(&viewers, kernel, page, viewing, folder.path());
    let audience = page.zip(seating.address).map(invite).transpose()?;
    watch(&mut hub, seating);
    progress::begin(scenario.settings.cycles());
    let run = Run { scenario: &scenario, folder: &folder, options, began };
    let result = run.play(&mut hub, scene, observe);
    progress::end();
    let port =
        hub.finish(&result.as_ref().err().map(|error| format!("{error:#}")).unwrap_or_default());
    Ok(Ended { result, folder, port, audience: audience.filter(|_| viewers.have_recording()) })
}

fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The hub keeps the seating, and so the children, for as long as it lives.
fn watch(hub: &mut Hub, mut seating: Seating) {
    let (mut notice, viewers) = (WaitNotice::default(), hub.viewers().clone());
    hub.watch(move |waiting| {
        notice.show(&waiting, viewers.are_holding());
        seating.check_alive(waiting.peers)?;
        if is_interrupted() { Err(INTERRUPTION.into()) } else { Ok(()) }
    });
}

struct Run<'a> {
    scenario: &'a Scenario,
    folder: &'a RunFolder,
    options: &'a RunOptions,
    began: Instant,
}

impl Run<'_> {
    /// Whatever ends the run, the files hold every cycle that was committed.
    fn play(&self, hub: &mut Hub, scene: Scene, observe: Observer) -> Result<Summary> {
        let viewers = hub.viewers().clone();
        let mut kernel = Kernel::start(hub, &scene, None)?;
        self.folder.remove_earlier_run()?;
        let mut tables = Tables::create(
            self.folder,
            kernel.world(),
            self.scenario.settings.sensors.iter().map(|sensor| &*sensor.name),
        )?;
        let mut recorder = self.start_recording(&kernel, scene, &viewers)?;
        let mut last = CycleRecord {
            hash: kernel.world().hash(),
            tally: Some(kernel.tally()),
            ..Default::default()
        };

        let (startup, running) = (self.began.elapsed().as_secs_f64(), Instant::now());
        let (mut result, mut held) = (Ok(()), Duration::ZERO);
        observe(&last);
        while result.is_ok() && !kernel.is_over() {
            result = cycle(&mut kernel, &mut recorder, &mut tables, &mut held)
                .inspect(&mut *observe)
                .map(|record| last = record);
        }
        let result = result.and(recorder.map_or(Ok(()), Recorder::finish)).and(tables.finish());

        let wall_s = WallTimes { startup, cycles: (running.elapsed() - held).as_secs_f64() };
        let error = result.as_ref().err().map(|error| format!("{error:#}"));
        let summary = Summary { error, ..self.summarise(&kernel, &last, wall_s) };
        let kept = || {
            format!(
                "stopped after cycle {}; {} holds the run so far",
                last.cycle,
                self.folder.path().display()
            )
        };
        anyhow::Context::with_context(result.and(summary.write(self.folder)), kept)?;
        Ok(summary)
    }

    /// Viewers need a recording even if the user wants none.
    fn start_recording(
        &self,
        kernel: &Kernel,
        scene: Scene,
        viewers: &Viewers,
    ) -> Result<Option<Recorder>> {
        let (schema, is_kept) = (kernel.world().schema().clone(), !self.options.no_record);
        if !self.options.viewing.view {
            let record = || Recorder::create(self.folder, scene, schema, &kernel.keyframe());
            return is_kept.then(record).transpose();
        }
        let (recorder, file) =
            Recorder::watched(self.folder, is_kept, scene, schema, &kernel.keyframe())?;
        viewers.show(file);
        Ok(Some(recorder))
    }

    fn summarise(&self, kernel: &Kernel, last: &CycleRecord, wall_s: WallTimes) -> Summary {
        let tally = last.tally.unwrap_or_default();
        let trapped = Stranded::trapped(kernel.world(), &self.scenario.map);
        Summary {
            scenario: self.scenario.name.clone(),
            seed: self.scenario.settings.seed,
            error: None,
            cycles: last.cycle,
            simulated_s: last.time_s,
            hash: format!("{:016x}", last.hash),
            score: tally.score,
            score_parts: ScoreParts {
                alive: tally.alive,
                health: tally.health,
                buildings: tally.buildings,
            },
            people: People {
                total: tally.total,
                alive: tally.alive,
                dead: tally.total - tally.alive,
                evacuated: tally.evacuated,
                buried: tally.buried,
                trapped: trapped.count as u32,
            },
            trapped,
            buried: Stranded::buried(kernel.world(), &self.scenario.map),
            wall_s,
            simulators: summarise_simulators(kernel),
        }
    }
}

/// The parts of a split simulator count as one, so that a summary reads the same either way.
fn summarise_simulators(kernel: &Kernel) -> BTreeMap<String, SimulatorSummary> {
    let mut summaries = BTreeMap::new();
    for (name, figures, waited) in kernel.reports() {
        let empty = SimulatorSummary { wall_s: 0.0, figures: BTreeMap::new() };
        let summary = summaries.entry(crate::catalog::whole_of(name).into()).or_insert(empty);
        summary.wall_s = summary.wall_s.max(waited.as_secs_f64());
        summary.figures.extend(figures.clone());
    }
    summaries
}

fn cycle(
    kernel: &mut Kernel,
    recorder: &mut Option<Recorder>,
    tables: &mut Tables,
    held: &mut Duration,
) -> Result<CycleRecord> {
    ensure!(!is_interrupted(), INTERRUPTION);
    kernel.wait_while_held(held)?;
    let commands = kernel.decide()?;
    if let Some(recorder) = recorder {
        recorder.commands(&commands)?;
    }
    let record = kernel.simulate(&commands)?;
    if let Some(recorder) = recorder {
        recorder.cycle(&record, || kernel.keyframe())?;
    }
    tables.add(&record, kernel.world())?;
    let tally = kernel.tally();
    progress::advance(record.cycle, || {
        format!("{} evacuated, {} dead", tally.evacuated, tally.total - tally.alive)
    });
    Ok(CycleRecord { changes: Vec::new(), ..record })
}
