//! The parts of the ground that do not yet hang together.

use super::PASSAGE_M;
use super::blocks::Block;
use super::doors::front;
use super::lines::Lines;
use super::ramps::Ramp;
use super::sheets::Sheets;
use rescuesim_geometry::{Polygon, Segment, overlay};
use std::collections::BTreeMap;

/// From a shore to the edge of the ground.
const INSET_M: f64 = PASSAGE_M / 2.0 + 0.02;

pub struct Islands {
    /// By island, on all levels.
    pub sizes_m2: Vec<f64>,
    /// Round the places on level 0 where the middle of a passage may be, each with its island.
    pub shores: Vec<(Segment, usize)>,
}

impl Islands {
    pub fn new(sheets: &Sheets, blocks: &[Block], ramps: &[Ramp]) -> Self {
        let mut cores: Vec<(i32, Polygon)> = Vec::new();
        for level in sheets.levels() {
            let open = sheets.open(level, blocks, ramps);
            cores.extend(overlay::offset(&open, -INSET_M).into_iter().map(|core| (level, core)));
        }
        let edges = |level: i32| {
            let own = cores.iter().enumerate().filter(move |(_, core)| core.0 == level);
            own.flat_map(|(index, core)| core.1.edges().map(move |edge| (edge, index)))
        };
        let lines: BTreeMap<_, _> = sheets.levels().map(|it| (it, Lines::new(edges(it)))).collect();
        let mut bridged = vec![Vec::new(); cores.len()];
        for ramp in ramps {
            let ends = ramp.ends().map(|(level, end)| lines[&level].nearest(front(end)));
            if let [Some((_, one)), Some((_, other))] = ends {
                bridged[one].push(other);
                bridged[other].push(one);
            }
        }
        let (island_of, count) = parts(cores.len(), |core| bridged[core].iter().copied());
        let mut sizes_m2 = vec![0.0; count];
        for ((_, core), &island) in cores.iter().zip(&island_of) {
            let rim_m: f64 = core.edges().map(|edge| edge.length()).sum();
            sizes_m2[island] += core.area_m2() + rim_m * INSET_M;
        }
        Self { sizes_m2, shores: edges(0).map(|(edge, core)| (edge, island_of[core])).collect() }
    }
}

/// The number of the connected part that each thing is in, and how many parts there are.
pub fn parts<I>(things: usize, neighbours: impl Fn(usize) -> I) -> (Vec<usize>, usize)
where
    I: Iterator<Item = usize>,
{
    let (mut part_of, mut count) = (vec![usize::MAX; things], 0);
    for first in 0..things {
        let is_new = part_of[first] == usize::MAX;
        let mut open = Vec::from_iter(is_new.then_some(first));
        while let Some(thing) = open.pop() {
            if std::mem::replace(&mut part_of[thing], count) == usize::MAX {
                open.extend(neighbours(thing));
            }
        }
        count += usize::from(is_new);
    }
    (part_of, count)
}
