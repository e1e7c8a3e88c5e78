//! Takes positions cycle by cycle, and gives them back body by body. Most wait on disk.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::DVec2;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

const MOST_FIXES_IN_MEMORY: usize = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Fix {
    pub at: DVec2,
    pub time_s: f64,
}

pub struct Logbook {
    /// By body.
    recent: Vec<Vec<Fix>>,
    count: usize,
    /// Batches, each of which has for every body a count and that many fixes.
    file: Option<File>,
    batch_starts: Vec<u64>,
}

impl Logbook {
    pub fn new(bodies: usize) -> Self {
        Self { recent: vec![Vec::new(); bodies], count: 0, file: None, batch_starts: Vec::new() }
    }

    pub fn add(&mut self, body: usize, fix: Fix) {
        self.count += usize::from(extend(&mut self.recent[body], fix));
    }

    pub fn make_room(&mut self) -> io::Result<()> {
        if self.count > MOST_FIXES_IN_MEMORY { self.put_away() } else { Ok(()) }
    }

    fn put_away(&mut self) -> io::Result<()> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let mut file = BufWriter::with_capacity(1 << 20, self.file.insert(file));
        self.batch_starts.push(file.stream_position()?);
        for fixes in self.recent.iter_mut().map(std::mem::take) {
            file.write_all(&fixes.len().to_ne_bytes())?;
            file.write_all(bytemuck::cast_slice(&fixes))?;
        }
        self.count = 0;
        file.flush()
    }

    /// Shows `visit` each body that has any fix.
    pub fn read(self, mut visit: impl FnMut(usize, &[Fix]) -> Result<()>) -> Result<()> {
        let batches = self
            .batch_starts
            .iter()
            .filter_map(|&at| Some(BufReader::new(Batch { file: self.file.as_ref()?, at })));
        let (mut batches, mut all, mut stored) = (Vec::from_iter(batches), Vec::new(), Vec::new());
        for (body, recent) in self.recent.iter().enumerate() {
            all.clear();
            for batch in &mut batches {
                let mut count = [0; size_of::<usize>()];
                batch.read_exact(&mut count)?;
                stored.resize(usize::from_ne_bytes(count), Fix::zeroed());
                batch.read_exact(bytemuck::cast_slice_mut(&mut stored))?;
                stored.iter().for_each(|&fix| _ = extend(&mut all, fix));
            }
            recent.iter().for_each(|&fix| _ = extend(&mut all, fix));
            if !all.is_empty() {
                visit(body, &all)?;
            }
        }
        Ok(())
    }
}

/// Of a stop it keeps the start and the end. Returns whether there is now one more.
fn extend(fixes: &mut Vec<Fix>, fix: Fix) -> bool {
    if let [.., before, last] = &mut fixes[..]
        && [before.at, last.at] == [fix.at; 2]
    {
        *last = fix;
        return false;
    }
    fixes.push(fix);
    true
}

/// Reads on from its own place in a file that others read too.
struct Batch<'a> {
    file: &'a File,
    at: u64,
}

impl Read for Batch<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.at))?;
        self.file.read(bytes).inspect(|&count| self.at += count as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_waited_on_disk_comes_back_in_order_and_a_stop_is_two_fixes() {
        let fix = |x: u32, time: u32| Fix { at: DVec2::splat(x.into()), time_s: time.into() };
        let mut logbook = Logbook::new(3);
        for time in 0..1000 {
            logbook.add(0, fix(time, time));
            logbook.add(2, fix(7, time));
            if time % 400 == 3 {
                logbook.put_away().unwrap();
            }
        }
        let mut found = Vec::new();
        let keep = |body, fixes: &[Fix]| {
            found.push((body, fixes.to_vec()));
            Ok(())
        };
        logbook.read(keep).unwrap();
        let walk = Vec::from_iter((0..1000).map(|time| fix(time, time)));
        assert_eq!(found, [(0, walk), (2, vec![fix(7, 0), fix(7, 999)])]);
    }
}
