//! The tally of every cycle, for charts. It takes a pass over the whole file, which all tabs share.

use crate::{Run, packet::Packet};
use bytes::Bytes;
use rescuesim_proto::Tally;
use serde_json::{Map, Value, json};
use std::time::{Duration, Instant};

/// Then the page gets what there is, and asks again.
const READING_TIME: Duration = Duration::from_millis(100);
const MOST_CYCLES_AT_ONCE: usize = 20_000;

/// From cycle 0, with the time at which each ends.
#[derive(Default)]
pub struct Series(Vec<(f64, Option<Tally>)>);

impl Series {
    pub fn since(&mut self, run: &Run, from: u32) -> Bytes {
        self.read_on(run);
        let progress = run.progress();
        // Older recordings have no tally for the start.
        let first = (from as usize).max(usize::from(self.0[0].1.is_none()));
        let rows = self.0.iter().skip(first).take(MOST_CYCLES_AT_ONCE);
        let rows: Vec<_> = rows.map(|&(time_s, it)| (time_s, it.unwrap_or_default())).collect();
        let column = |value: fn(&Tally) -> Value| rows.iter().map(|(_, it)| value(it)).collect();
        let values = [
            ("time_s", rows.iter().map(|&(time_s, _)| time_s).collect::<Value>()),
            ("score", column(|it| it.score.into())),
            ("total", column(|it| it.total.into())),
            ("alive", column(|it| it.alive.into())),
            ("evacuated", column(|it| it.evacuated.into())),
            ("buried", column(|it| it.buried.into())),
            ("health", column(|it| it.health.into())),
            ("buildings", column(|it| it.buildings.into())),
            ("blockades", column(|it| it.blockades.into())),
        ];
        Packet::of(json!({
            "progress": progress,
            "first_cycle": first,
            "next_cycle": first + rows.len(),
            "values": Map::from_iter(values.map(|(name, values)| (name.into(), values))),
        }))
    }

    fn read_on(&mut self, run: &Run) {
        if self.0.is_empty() {
            self.0.push((0.0, run.recording.first_tally()));
        }
        let (started, next) = (Instant::now(), self.0.len() as u32);
        for cycle in (next..=run.last_cycle()).take_while(|_| started.elapsed() < READING_TIME) {
            match run.recording.record(cycle) {
                Ok(record) => self.0.push((record.time_s, record.tally)),
                Err(error) => return run.found_damage(cycle - 1, &error),
            }
        }
    }
}
