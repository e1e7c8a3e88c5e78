//! What the terminal shows during a run: a bar, who is being waited for, and warnings.

use anstream::eprintln;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rescuesim_kernel::{Peer, Waiting};
use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;

/// Shorter waits are a run's ordinary work.
const NOTABLE_WAIT: Duration = Duration::from_secs(2);

/// There is one terminal, which the bar shares with the log.
static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

pub fn start_logging() {
    let log = tracing_subscriber::fmt()
        .without_time()
        .with_target(false)
        // Reporting that standard error is closed would panic.
        .log_internal_errors(false)
        .with_max_level(tracing::Level::WARN);
    log.with_writer(|| AboveBar).init();
}

pub fn say(line: &str) {
    _ = AboveBar.write_all(format!("{line}\n").as_bytes());
}

/// For whatever else prints during a run.
pub fn aside(print: impl FnOnce()) {
    BAR.suspend(print);
}

struct AboveBar;

impl Write for AboveBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BAR.suspend(|| io::stderr().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

/// Draws nothing unless standard error is a terminal.
pub fn begin(cycles: u32) {
    let style = ProgressStyle::with_template("{bar:30} cycle {pos}/{len}, {eta} left  {wide_msg}");
    BAR.set_style(style.expect("the template is fixed"));
    BAR.reset();
    BAR.set_length(cycles.into());
    BAR.set_draw_target(ProgressDrawTarget::stderr());
}

pub fn advance(cycle: u32, status: impl FnOnce() -> String) {
    if !BAR.is_hidden() {
        BAR.set_position(cycle.into());
        BAR.set_message(status());
    }
}

pub fn end() {
    BAR.finish_and_clear();
}

/// Says who is holding the run up: on the bar, or else in a line whenever that changes.
#[derive(Default)]
pub struct WaitNotice {
    last_line: String,
}

impl WaitNotice {
    pub fn show(&mut self, waiting: &Waiting, is_held: bool) {
        let line = match waiting.peers {
            [] if is_held => "held by a viewer".into(),
            [] => return,
            peers => format!("waiting for {}", Peer::list(peers)),
        };
        if !BAR.is_hidden() {
            BAR.set_message(line);
        } else if waiting.elapsed >= NOTABLE_WAIT && line != self.last_line {
            eprintln!("{line}");
            self.last_line = line;
        }
    }
}
