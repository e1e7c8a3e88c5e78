use crate::support::*;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};

/// A run that goes on until it is stopped, and has recorded something.
struct Endless {
    process: Option<Child>,
    children: Vec<u32>,
}

impl Endless {
    fn start(desk: &Desk, options: &str) -> Self {
        let mut command =
            desk.command(&format!("run village.toml --out out --set duration=1000h {options}"));
        let process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (id, mut run) = (process.id(), Self { process: Some(process), children: Vec::new() });
        let has_a_cycle = |mut replay: rescuesim_record::Replay| {
            replay.advance().is_ok_and(|frame| frame.is_some())
        };
        wait_until(|| rescuesim_record::Replay::open(&desk.path("out")).is_ok_and(has_a_cycle));
        let ids = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        run.children =
            ids.filter(|&child| status_of(child, "PPid") == Some(id.to_string())).collect();
        assert_eq!(run.children.len(), 8, "seven simulators and a team");
        run
    }

    fn child(&self, word: &str) -> u32 {
        let has_word = |id: &&u32| {
            fs::read_to_string(format!("/proc/{id}/cmdline"))
                .unwrap()
                .split('\0')
                .any(|w| w == word)
        };
        *self.children.iter().find(has_word).unwrap()
    }

    fn id(&self) -> u32 {
        self.process.as_ref().unwrap().id()
    }

    /// Waits for the run and every child to be gone.
    fn end(mut self) -> std::process::Output {
        let output = self.process.take().unwrap().wait_with_output().unwrap();
        wait_until(|| {
            self.children
                .iter()
                .all(|&id| status_of(id, "State").is_none_or(|state| state.starts_with('Z')))
        });
        output
    }
}

impl Drop for Endless {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            _ = process.kill();
        }
    }
}

fn status_of(id: u32, field: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    status
        .lines()
        .find_map(|line| Some(line.strip_prefix(field)?.trim_start_matches(':').trim().into()))
}

/// The recording holds exactly the cycles that the summary counts.
fn assert_recording_is_whole(desk: &Desk) {
    let (mut replay, summary) = (desk.replay("out"), desk.summary("out"));
    while replay.advance().unwrap().is_some() {}
    assert!(!replay.is_cut_off());
    assert_eq!(summary["cycles"], replay.cycle());
    assert_eq!(summary["hash"], format!("{:016x}", replay.world().hash()));
}

#[test]
fn nothing_outlives_a_killed_run_and_its_recording_is_readable() {
    let desk = Desk::new();
    let run = Endless::start(&desk, "");
    let suspended = run.child("air");
    signal("STOP", suspended);
    // The system hangs up on it only if every one of its threads has stopped by then.
    let threads = || std::fs::read_dir(format!("/proc/{suspended}/task")).unwrap();
    let id = |thread: std::fs::DirEntry| thread.file_name().to_str().unwrap().parse().unwrap();
    let has_stopped = |thread| status_of(thread, "State").unwrap().starts_with('T');
    wait_until(|| threads().map(|thread| id(thread.unwrap())).all(has_stopped));
    signal("KILL", run.id());
    run.end();
    assert_mentions(&desk.expect(0, "verify out"), &["cut off", "cycles agree"]);
}

#[test]
fn a_simulator_that_dies_ends_the_run_by_name() {
    let desk = Desk::new();
    let run = Endless::start(&desk, "");
    signal("KILL", run.child("gas"));
    assert_mentions(&printed(1, run.end()), &["simulator `gas`", "out holds the run so far"]);
    assert_recording_is_whole(&desk);
}

#[test]
fn a_simulator_that_hangs_is_named_while_waited_for_and_then_ends_the_run() {
    let desk = Desk::new();
    let run = Endless::start(&desk, "--set kernel.step_deadline=4s");
    signal("STOP", run.child("air"));
    assert_mentions(
        &printed(1, run.end()),
        &["waiting for simulator `air`", "within 4s from simulator `air`"],
    );
    assert_recording_is_whole(&desk);
}

#[test]
fn an_interrupted_run_closes_its_files() {
    let desk = Desk::new();
    let run = Endless::start(&desk, "");
    signal("INT", run.id());
    assert_mentions(&printed(1, run.end()), &["interrupted"]);
    assert_recording_is_whole(&desk);
}

#[test]
fn the_pieces_started_by_hand_give_the_same_run() {
    let desk = Desk::new();
    let line = "kernel village.toml --listen 127.0.0.1:0 --out by-hand --set duration=20s";
    let mut kernel =
        desk.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut log, mut said) = (BufReader::new(kernel.stderr.take().unwrap()), String::new());
    log.read_line(&mut said).unwrap();
    let address = said.trim().strip_prefix("listening on ").unwrap();
    let simulators = ["smoke", "pheromone", "health", "gas", "fire", "crowd", "air"]
        .map(|name| format!("sim {name}"));
    let start = |piece: String| {
        desk.command(&format!("{piece} --kernel {address}")).stderr(Stdio::piped()).spawn().unwrap()
    };
    let pieces: Vec<Child> = ["team".into()].into_iter().chain(simulators).map(start).collect();
    pieces.into_iter().for_each(|piece| drop(printed(0, piece.wait_with_output().unwrap())));
    log.read_to_string(&mut said).unwrap();
    assert!(kernel.wait().unwrap().success(), "{said}");

    assert_eq!(desk.summary("by-hand")["hash"], desk.run("out", "--set duration=20s")["hash"]);
    assert_eq!(
        fs::read_dir(desk.path(".cache/rescuesim")).unwrap().count(),
        0,
        "no token is left behind"
    );
}

#[test]
fn a_reader_that_has_gone_does_not_change_the_exit_status() {
    let desk = Desk::new();
    for (line, status) in [("check village.toml", 0), ("run nowhere.toml", 2)] {
        let closed_pipe = || std::io::pipe().unwrap().1;
        let ended = desk.command(line).stdout(closed_pipe()).stderr(closed_pipe()).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{line}");
    }
}
