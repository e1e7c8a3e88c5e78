//! Things that each have their time, and are due in the cycle that it falls in.

/// It keeps no state, so nothing of it is saved.
pub struct Timetable<T>(Vec<(f64, T)>);

impl<T> FromIterator<(f64, T)> for Timetable<T> {
    /// Times are rounded as the tables hold them, so that readers agree on the cycle.
    fn from_iter<I: IntoIterator<Item = (f64, T)>>(entries: I) -> Self {
        let rounded = entries.into_iter().map(|(time_s, entry)| (f64::from(time_s as f32), entry));
        let mut entries: Vec<_> = rounded.collect();
        entries.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(entries)
    }
}

impl<T> Timetable<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In order of time, each with its number in that order, from 1.
    pub fn due(&self, cycle: Cycle) -> impl Iterator<Item = (u32, &T)> {
        let indices = self.before(cycle.start_s)..self.before(cycle.end_s);
        indices.map(|index| (index as u32 + 1, &self.0[index].1))
    }

    /// Infinite after the last.
    pub fn next_s(&self, from_s: f64) -> f64 {
        self.0.get(self.before(from_s)).map_or(f64::INFINITY, |entry| entry.0)
    }

    fn before(&self, time_s: f64) -> usize {
        self.0.partition_point(|entry| entry.0 < time_s)
    }
}

#[derive(Clone, Copy)]
pub struct Cycle {
    pub start_s: f64,
    pub end_s: f64,
}

impl Cycle {
    /// From its number, so that one cycle ends exactly where the next begins. Cycle 0 is the start.
    pub fn new(number: u32, cycle_s: f64) -> Self {
        let number = f64::from(number);
        Self { start_s: (number - 1.0) * cycle_s, end_s: number * cycle_s }
    }
}
