//! Connected sets of cells.

use super::grid::Grid;

/// The members, in sets that are linked side by side wherever `joined` allows.
pub fn split(
    grid: &Grid,
    member: impl Fn(usize) -> bool,
    joined: impl Fn(usize, usize) -> bool,
) -> impl Iterator<Item = Vec<usize>> {
    let mut taken = vec![false; grid.count()];
    (0..grid.count()).filter_map(move |seed| {
        if taken[seed] || !member(seed) {
            return None;
        }
        Some(flood(grid, seed, &mut taken, |from, to| member(to) && joined(from, to)))
    })
}

pub fn of(grid: &Grid, member: impl Fn(usize) -> bool) -> impl Iterator<Item = Vec<usize>> {
    split(grid, member, |_, _| true)
}

/// The seed and all that it reaches, nearest first. Each cell that `admit` lets in is taken.
pub fn flood(
    grid: &Grid,
    seed: usize,
    taken: &mut [bool],
    mut admit: impl FnMut(usize, usize) -> bool,
) -> Vec<usize> {
    let (mut region, mut done) = (vec![seed], 0);
    taken[seed] = true;
    while let Some(&from) = region.get(done) {
        for to in grid.sides(from) {
            if !taken[to] && admit(from, to) {
                taken[to] = true;
                region.push(to);
            }
        }
        done += 1;
    }
    region
}

/// Spreads the mask by up to `reach_m`, through the cells that are open to it.
pub fn spread(grid: &Grid, mask: &mut [bool], reach_m: f64, is_open: impl Fn(usize) -> bool) {
    let mut front = Vec::from_iter((0..grid.count()).filter(|&cell| mask[cell]));
    for _ in 0..grid.span(reach_m) {
        let near = front.into_iter().flat_map(|cell| grid.around(cell));
        front = near.filter(|&it| is_open(it) && !std::mem::replace(&mut mask[it], true)).collect();
    }
}

/// Turns over the regions of this value that are smaller than `least_m2`.
pub fn erase_small(grid: &Grid, mask: &mut [bool], value: bool, least_m2: f64) {
    let regions = of(grid, |cell| mask[cell] == value);
    let small = Vec::from_iter(regions.filter(|it| grid.area_m2(it.len()) < least_m2).flatten());
    small.into_iter().for_each(|cell| mask[cell] = !value);
}

/// Turns over what has this value and is narrower than three cells.
pub fn erase_thin(grid: &Grid, mask: &[bool], value: bool) -> Vec<bool> {
    let core = grid.map(|cell| grid.around(cell).all(|near| mask[near] == value));
    grid.map(|cell| grid.around(cell).any(|near| core[near]) == value)
}
