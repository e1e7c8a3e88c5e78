//! The ground as the page draws it: square cells, each cut from south-west to north-east.

use crate::packet::Packet;
use glam::{DVec2, DVec3, UVec2, uvec2};
use rescuesim_geometry::Relief;
use serde_json::{Value, json};
use std::iter;

const MOST_HEIGHTS_A_SIDE: u32 = 512;

pub struct Ground(pub Option<Relief>);

impl Ground {
    pub fn new(relief: Option<&Relief>) -> Self {
        Self(relief.map(|relief| {
            let cells = relief.size() - 1;
            let stride = cells.max_element().div_ceil(MOST_HEIGHTS_A_SIDE - 1).max(1);
            let (size, cell_m) =
                ((cells + stride - 1) / stride + 1, relief.cell_m * f64::from(stride));
            let height = |node: UVec2| relief.height_at(relief.first + node.as_dvec2() * cell_m);
            let heights = nodes(size).map(|node| height(node) as f32).collect();
            Relief { first: relief.first, cell_m, columns: size.x, heights }
        }))
    }

    /// On the cell's triangle, whereas the relief itself is curved within a cell.
    pub fn height_at(&self, point: DVec2) -> f64 {
        let Some(relief) = &self.0 else { return 0.0 };
        let last = relief.size() - 1;
        let place = ((point - relief.first) / relief.cell_m).clamp(DVec2::ZERO, last.as_dvec2());
        let (corner, share) = (place.as_uvec2(), place.fract());
        let between = if share.x > share.y { UVec2::X } else { UVec2::Y };
        let [start, middle, end] = [UVec2::ZERO, between, UVec2::ONE].map(|step| {
            let node = (corner + step).min(last);
            f64::from(relief.heights[(node.y * relief.columns + node.x) as usize])
        });
        start + (middle - start) * share.max_element() + (end - middle) * share.min_element()
    }

    pub fn lift(&self, point: DVec2, above_m: f64) -> DVec3 {
        point.extend(self.height_at(point) + above_m)
    }

    /// Cuts a convex shape into pieces that each lie on one of the ground's triangles.
    pub fn divide(&self, shape: &[DVec2], take: &mut dyn FnMut(&[DVec2])) {
        let Some(relief) = &self.0 else { return take(shape) };
        let place = |point: DVec2| (point - relief.first) / relief.cell_m;
        let last = (relief.size() - 1).as_dvec2();
        slice(shape, &|at| place(at).y, [0.0, last.y], &mut |strip| {
            slice(strip, &|at| place(at).x, [0.0, last.x], &mut |cell| {
                let middle = place(cell.iter().sum::<DVec2>() / cell.len() as f64).floor();
                let diagonal = |at| place(at).x - place(at).y;
                slice(cell, &diagonal, [middle.x - middle.y; 2], take);
            })
        });
    }

    /// Points from one to the other, both included, that are near enough to follow the ground.
    pub fn steps(&self, from: DVec2, to: DVec2) -> Vec<DVec2> {
        let count = self.0.as_ref().map_or(1.0, |it| (from.distance(to) / it.cell_m).ceil());
        let count = count.clamp(1.0, (2 * MOST_HEIGHTS_A_SIDE).into());
        (0..=count as u32).map(|step| from.lerp(to, f64::from(step) / count)).collect()
    }

    pub fn encode(&self, packet: &mut Packet) -> Option<Value> {
        let relief @ Relief { first, cell_m, columns, heights } = self.0.as_ref()?;
        let (rows, heights) = (relief.size().y, packet.array(heights));
        Some(json!({
            "first": first, "cell_m": cell_m, "columns": columns, "rows": rows, "heights": heights,
        }))
    }
}

/// Row after row.
pub fn nodes(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}

/// Cuts a convex shape wherever `measure` is a whole number from `first` to `last`.
fn slice(
    shape: &[DVec2],
    measure: &dyn Fn(DVec2) -> f64,
    [first, last]: [f64; 2],
    take: &mut dyn FnMut(&[DVec2]),
) {
    // Keeps a corner that lies on a line from leaving a sliver beyond it.
    const SLACK: f64 = 1e-6;
    let measures = || shape.iter().map(|&corner| measure(corner));
    let (least, most) = (measures().fold(f64::MAX, f64::min), measures().fold(f64::MIN, f64::max));
    let lines = iter::successors(Some((least + SLACK).ceil().max(first)), |line| Some(line + 1.0));
    let (mut rest, mut below, mut above) = (shape.to_vec(), Vec::new(), Vec::new());
    for line in lines.take_while(|&line| line < most - SLACK && line <= last) {
        for (&from, &to) in rest.iter().zip(rest.iter().cycle().skip(1)) {
            let [start, end] = [from, to].map(|corner| measure(corner) - line);
            below.extend((start <= SLACK).then_some(from));
            above.extend((start >= -SLACK).then_some(from));
            if start.min(end) < -SLACK && start.max(end) > SLACK {
                let crossing = from.lerp(to, start / (start - end));
                below.push(crossing);
                above.push(crossing);
            }
        }
        take(&below);
        std::mem::swap(&mut rest, &mut above);
        below.clear();
        above.clear();
    }
    take(&rest);
}
