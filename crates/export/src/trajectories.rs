//! Everybody's path, in the text form that PedPy loads.

use anyhow::Result;
use rescuesim_record::output::to_file;
use rescuesim_record::sampler::{Sampler, Snapshot};
use rescuesim_record::{Replay, Selection, Window};
use rescuesim_world::standard::{BODIES, KIND, THINGS};
use std::{io::Write, path::Path};

/// Frame 0 is the start and frame n the end of cycle n. A body's last frame shows where it got out.
pub fn trajectories(replay: &mut Replay, selection: &Selection, path: &Path) -> Result<()> {
    let sampler = Sampler::new(replay, selection, |kind| !THINGS.contains(&kind))?;
    let (recording, rate) = (replay.path().to_owned(), 1.0 / replay.cycle_s());
    to_file(&recording, path, |file| {
        writeln!(file, "# framerate: {rate} fps\n# id frame x/m y/m z/m kind")?;
        let mut lines = Vec::new();
        sampler.play(replay, Window::default(), |snapshot| {
            lines.clear();
            push_frame(&sampler, snapshot, &mut lines);
            Ok(file.write_all(&lines)?)
        })
    })
}

fn push_frame(sampler: &Sampler, snapshot: &Snapshot, lines: &mut Vec<u8>) {
    let (ids, kinds) =
        (snapshot.world.ids(BODIES), snapshot.world.column(KIND).unwrap_or_default());
    let mut digits = itoa::Buffer::new();
    for sample in snapshot.samples.iter().filter(|sample| sampler.covers(sample.spot)) {
        for whole in [ids[sample.row].0, snapshot.cycle] {
            lines.extend(digits.format(whole).as_bytes());
            lines.push(b' ');
        }
        for length in sample.spot.at.to_array() {
            push_metres(length, lines);
        }
        lines.extend(digits.format(kinds[sample.row]).as_bytes());
        lines.push(b'\n');
    }
}

/// To the millimetre, and many times faster than `{:.3}`.
fn push_metres(metres: f64, line: &mut Vec<u8>) {
    let millimetres = (metres.abs() * 1000.0 + 0.5) as u64;
    if metres < 0.0 {
        line.push(b'-');
    }
    line.extend(itoa::Buffer::new().format(millimetres / 1000).as_bytes());
    let digit = |place: u64| b'0' + (millimetres / place % 10) as u8;
    line.extend([b'.', digit(100), digit(10), digit(1), b' ']);
}

#[cfg(test)]
mod tests {
    #[test]
    fn lengths_read_as_the_standard_formatter_writes_them() {
        for metres in [0.0, 0.0004, -0.0504, 0.9996, -12.3456, 5_412_345.678_9] {
            let mut line = Vec::new();
            super::push_metres(metres, &mut line);
            assert_eq!(String::from_utf8(line).unwrap(), format!("{metres:.3} "));
        }
    }
}
