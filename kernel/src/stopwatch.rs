//! Measures a wait, without the time for which this process itself was suspended.

use std::time::{Duration, Instant};

const REPORT_INTERVAL: Duration = Duration::from_millis(200);

pub(crate) struct Stopwatch {
    pub elapsed: Duration,
    pub next_report: Duration,
    last_read: Instant,
}

impl Stopwatch {
    pub fn new() -> Self {
        Self { elapsed: Duration::ZERO, next_report: REPORT_INTERVAL, last_read: Instant::now() }
    }

    /// Brings `elapsed` up to date. Call it by `next_report` at the latest.
    pub fn is_report_due(&mut self) -> bool {
        let last_read = std::mem::replace(&mut self.last_read, Instant::now());
        self.elapsed += (self.last_read - last_read).min(2 * REPORT_INTERVAL);
        let is_due = self.elapsed >= self.next_report;
        if is_due {
            self.next_report = self.elapsed + REPORT_INTERVAL;
        }
        is_due
    }
}
