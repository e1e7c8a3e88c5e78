//! Everybody's path, in the text form that PedPy loads.

use super::{cycle_s, map_origin, to_file};
use crate::Replay;
use anyhow::{Context, Result};
use glam::DVec2;
use rescuesim_world::World;
use rescuesim_world::standard::{BODIES, EVACUATED, KIND, POSITION, STATUS, WAITING, Z};
use std::path::Path;

/// Frame 0 is the start and frame n the end of cycle n. A body's last frame shows where it got out.
pub fn trajectories(replay: &mut Replay, path: &Path) -> Result<()> {
    let (origin, rate) = (map_origin(replay), 1.0 / cycle_s(replay));
    to_file(replay, path, |replay, file| {
        writeln!(file, "# framerate: {rate} fps\n# id frame x/m y/m z/m kind")?;
        let (mut is_out, mut lines) = (Vec::new(), Vec::new());
        loop {
            lines.clear();
            frame(replay.world(), replay.cycle(), origin, &mut is_out, &mut lines)
                .context("it has no bodies")?;
            file.write_all(&lines)?;
            if replay.advance()?.is_none() {
                return Ok(());
            }
        }
    })
}

fn frame(
    world: &World,
    frame: u32,
    origin: DVec2,
    is_out: &mut Vec<bool>,
    lines: &mut Vec<u8>,
) -> Option<()> {
    let (status, kind) = (world.column(STATUS)?, world.column(KIND)?);
    let (position, z, ids) = (world.column(POSITION)?, world.column(Z)?, world.ids(BODIES));
    is_out.resize(ids.last().map_or(0, |id| id.0 as usize + 1), false);
    let mut digits = itoa::Buffer::new();
    for (row, id) in ids.iter().enumerate().filter(|&(row, _)| status[row] != WAITING) {
        let is_evacuated = status[row] == EVACUATED;
        if std::mem::replace(&mut is_out[id.0 as usize], is_evacuated) && is_evacuated {
            continue;
        }
        for whole in [id.0, frame] {
            lines.extend(digits.format(whole).as_bytes());
            lines.push(b' ');
        }
        for length in (position[row].as_dvec2() + origin).extend(z[row].into()).to_array() {
            push_metres(length, lines);
        }
        lines.extend(digits.format(kind[row]).as_bytes());
        lines.push(b'\n');
    }
    Some(())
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
