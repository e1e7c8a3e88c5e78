//! Each cell's highest running mean. It moves by whole minutes, whatever the cycle's length.

use crate::flat::combine;
use rescuesim_world::Tiles;
use std::collections::VecDeque;

const MINUTE_S: f64 = 60.0;

pub struct HighestMeans {
    minutes: usize,
    /// What each of the last minutes adds to the mean. The last is under way.
    recent: VecDeque<Tiles>,
    now_s: f64,
    highest: Tiles,
}

impl HighestMeans {
    pub fn new(minutes: u32) -> Self {
        let recent = [Tiles::new()].into();
        Self { minutes: minutes as usize, recent, now_s: 0.0, highest: Tiles::new() }
    }

    /// Takes the levels from the last time up to this one.
    pub fn add(&mut self, levels: &Tiles, until_s: f64) {
        while self.now_s < until_s {
            let minute_ends_s = ((self.now_s / MINUTE_S).floor() + 1.0) * MINUTE_S;
            let end_s = until_s.min(minute_ends_s);
            let share = ((end_s - self.now_s) / (self.minutes as f64 * MINUTE_S)) as f32;
            let minute = self.recent.back_mut().expect("one is always under way");
            combine(minute, levels, |sum, level| sum + share * level);
            if end_s == minute_ends_s {
                self.end_minute();
            }
            self.now_s = end_s;
        }
    }

    pub fn finish(mut self) -> Tiles {
        self.end_minute();
        self.highest
    }

    fn end_minute(&mut self) {
        let mut mean = Tiles::new();
        self.recent.iter().for_each(|minute| combine(&mut mean, minute, |sum, part| sum + part));
        combine(&mut self.highest, &mean, f32::max);
        if self.recent.len() == self.minutes {
            self.recent.pop_front();
        }
        self.recent.push_back(Tiles::new());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_world::TileKey;

    #[test]
    fn the_highest_mean_is_that_of_the_worst_stretch_in_cycles_of_any_length() {
        let key = TileKey { x: 0, y: 0, z: 0 };
        // 6 for the first 7 minutes, clean air for 7, and then 2 for 21.
        let level = |time_s: f64| [6.0, 0.0, 2.0, 2.0, 2.0][(time_s / 420.0) as usize];
        for cycle_s in [0.25, 7.0, 60.0] {
            for (minutes, expected) in [(1, 6.0), (10, 4.2), (30, 74.0 / 30.0), (60, 1.4)] {
                let mut means = HighestMeans::new(minutes);
                for start_s in (0..(2100.0 / cycle_s) as u32).map(|n| f64::from(n) * cycle_s) {
                    let tile = Box::new([[level(start_s); 16]; 16]);
                    means.add(&[(key, tile)].into(), start_s + cycle_s);
                }
                assert!(
                    (means.finish()[&key][3][5] - expected).abs() < 1e-3,
                    "{minutes} {cycle_s}"
                );
            }
        }
    }
}
