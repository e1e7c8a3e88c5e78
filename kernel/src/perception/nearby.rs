//! Finds the bodies around the agents without looking at every pair.

use glam::{IVec2, Vec2};

/// Caps the grid when agents are far apart; its cells then grow instead.
const MAX_CELLS_ACROSS: f32 = 256.0;

/// Rows of `bodies`, binned on a grid that covers only what the agents could see.
pub(crate) struct Nearby {
    origin: Vec2,
    cell_m: f32,
    size: IVec2,
    /// Where each cell begins in `rows`, and at last where they end.
    starts: Vec<u32>,
    rows: Vec<u32>,
}

impl Nearby {
    pub fn new(
        eyes: impl Iterator<Item = Vec2>,
        range_m: f32,
        bodies: impl Iterator<Item = (u32, Vec2)>,
    ) -> Self {
        let (min, max) =
            eyes.fold((Vec2::MAX, Vec2::MIN), |(min, max), eye| (min.min(eye), max.max(eye)));
        let cell_m = ((max - min).max_element() / MAX_CELLS_ACROSS).max(range_m).max(1.0);
        let size = ((max - min) / cell_m)
            .as_ivec2()
            .clamp(IVec2::ZERO, IVec2::splat(MAX_CELLS_ACROSS as i32))
            + 3;
        let starts = vec![0; size.element_product() as usize + 1];
        let mut grid = Self { origin: min - cell_m, cell_m, size, starts, rows: Vec::new() };

        let binned: Vec<(usize, u32)> =
            bodies.filter_map(|(row, at)| Some((grid.index(grid.cell(at))?, row))).collect();
        binned.iter().for_each(|&(cell, _)| grid.starts[cell] += 1);
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        grid.rows = vec![0; binned.len()];
        for &(cell, row) in binned.iter().rev() {
            grid.starts[cell] -= 1;
            grid.rows[grid.starts[cell] as usize] = row;
        }
        grid
    }

    /// Every body within range of one of the eyes, and some more.
    pub fn around(&self, eye: Vec2) -> impl Iterator<Item = u32> + '_ {
        let centre = self.cell(eye);
        let cells = (0..9).filter_map(move |step| {
            self.index(centre.saturating_add(IVec2::new(step % 3, step / 3) - 1))
        });
        cells
            .flat_map(|cell| &self.rows[self.starts[cell] as usize..self.starts[cell + 1] as usize])
            .copied()
    }

    fn cell(&self, point: Vec2) -> IVec2 {
        // Truncation is quicker than a floor, and the shift makes it one wherever the grid is.
        ((point - self.origin) / self.cell_m + 1.0).as_ivec2().saturating_sub(IVec2::ONE)
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        (cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all())
            .then(|| (cell.y * self.size.x + cell.x) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::RngExt;

    #[test]
    fn nobody_in_range_is_missed() {
        let mut rng = rescuesim_world::random::stream(1, "nearby", 0);
        for (spread, range) in [(50.0, 30.0), (400.0, 12.0), (20_000.0, 30.0)] {
            let mut point = |spread: f32| {
                Vec2::new(rng.random_range(-spread..spread), rng.random_range(-spread..spread))
            };
            let eyes: Vec<Vec2> = (0..20).map(|_| point(spread)).collect();
            let bodies: Vec<Vec2> =
                (0..2000).map(|body| eyes[body % 20] + point(2.0 * range)).collect();
            let nearby =
                Nearby::new(eyes.iter().copied(), range, (0..).zip(bodies.iter().copied()));
            for eye in eyes {
                let is_in_range = |&row: &u32| bodies[row as usize].distance(eye) <= range;
                let mut found: Vec<u32> = nearby.around(eye).filter(is_in_range).collect();
                found.sort();
                assert!(!found.is_empty());
                assert_eq!(found, (0..2000).filter(is_in_range).collect::<Vec<_>>());
            }
        }
    }
}
