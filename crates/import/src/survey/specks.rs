//! A speck is a small cluster that touches nothing: a bird, a false match in the sky, or a
//! reflection that seems to lie below the ground.

use super::grid::Grid;
use super::voxels::{Source, Voxel, Voxels, locate};
use crate::Report;
use glam::{DVec2, DVec3};

const LARGEST_M2: f64 = 25.0;
/// A cluster of so few cells is a speck even if nothing lies above or below it.
const FEW_CELLS: usize = 2;
/// How far apart the returns from one tree may lie.
const CROWN_GAP_M: f64 = 3.0;

pub struct Specks {
    grid: Grid,
    /// The cells and layers that they were in, in order.
    places: Vec<(u32, i32)>,
}

impl Specks {
    pub fn contain(&self, at: DVec3) -> bool {
        self.places.binary_search(&locate(&self.grid, at)).is_ok()
    }
}

#[derive(Clone, Copy, Default)]
struct Cluster {
    cells: usize,
    /// Of those, the cells that a large cluster is in too.
    shared: usize,
    /// Ground that is seen through leaves is scattered, and must stay.
    trusted: bool,
}

pub fn remove(voxels: &mut Voxels, origin: DVec2, report: &mut Report) -> Specks {
    let grid = voxels.grid;
    let (labels, count) = label(voxels);
    let mut clusters = vec![Cluster::default(); count];
    for (voxel, &label) in voxels.all.iter().zip(&labels) {
        let is_classed =
            voxel.source == Source::ClassifiedCloud && voxel.class != Default::default();
        clusters[label as usize].trusted |= voxel.sheltered || is_classed;
    }
    let is_large = |cluster: &Cluster| grid.area_m2(cluster.cells) > LARGEST_M2;
    each_column(voxels, &labels, |present| present.iter().for_each(|&it| clusters[it].cells += 1));
    each_column(voxels, &labels, |present| {
        if present.iter().any(|&it| is_large(&clusters[it])) {
            present.iter().for_each(|&it| clusters[it].shared += 1);
        }
    });
    let is_speck = |it: &Cluster| {
        !it.trusted && !is_large(it) && (it.cells <= FEW_CELLS || 2 * it.shared >= it.cells)
    };

    let (mut places, mut told, mut labels) = (Vec::new(), vec![false; count], labels.into_iter());
    voxels.all.retain(|voxel| {
        let Some(label) = labels.next().filter(|&it| is_speck(&clusters[it as usize])) else {
            return true;
        };
        places.push((voxel.cell, voxel.layer));
        if !std::mem::replace(&mut told[label as usize], true) {
            let (spot, height) = (grid.centre(voxel.cell as usize), f64::from(voxel.layer));
            let at = (origin + spot).extend(height * grid.cell_m);
            report.drop("specks above or below the surveyed surface", format_args!("at {at:.0}"));
        }
        false
    });
    Specks { grid, places }
}

/// Shows which clusters are in each cell.
fn each_column(voxels: &Voxels, mut labels: &[u32], mut visit: impl FnMut(&[usize])) {
    let mut present = Vec::new();
    for column in voxels.columns() {
        present.clear();
        present.extend(labels[..column.len()].iter().map(|&label| label as usize));
        labels = &labels[column.len()..];
        present.sort_unstable();
        present.dedup();
        visit(&present);
    }
}

/// The cluster of each voxel, and how many there are.
fn label(Voxels { grid, all, .. }: &Voxels) -> (Vec<u32>, usize) {
    let mut starts = vec![0; grid.count() + 1];
    all.iter().for_each(|voxel| starts[voxel.cell as usize + 1] += 1);
    (0..grid.count()).for_each(|cell| starts[cell + 1] += starts[cell]);
    let widest = grid.span(CROWN_GAP_M);
    let reach = |voxel: &Voxel| if voxel.pierced || voxel.sheltered { widest } else { 1 };

    let (mut labels, mut count, mut open) = (vec![u32::MAX; all.len()], 0, Vec::new());
    for seed in 0..all.len() {
        if labels[seed] != u32::MAX {
            continue;
        }
        labels[seed] = count;
        open.push(seed);
        while let Some(index) = open.pop() {
            let own = &all[index];
            for cell in grid.around(own.cell as usize) {
                let column = &all[starts[cell]..starts[cell + 1]];
                let first = column.partition_point(|it| it.layer < own.layer - widest);
                let near = column[first..].iter().take_while(|it| it.layer <= own.layer + widest);
                for (next, other) in (starts[cell] + first..).zip(near) {
                    let touches = (other.layer - own.layer).abs() <= reach(own).max(reach(other));
                    if touches && labels[next] == u32::MAX {
                        labels[next] = count;
                        open.push(next);
                    }
                }
            }
        }
        count += 1;
    }
    (labels, count as usize)
}
