//! Grids of values, in the colours of a scale. Each is a layer of one height.

use crate::{Drawing, Entry, Mark, Scale};
use glam::{DVec2, dvec2, ivec2};
use rescuesim_world::{Layer, TILE_SIDE};

/// A cell takes at least this much of the picture, so that a single one still shows.
const LEAST_CELL_PX: f64 = 2.5;

impl Drawing<'_> {
    /// Blended between the cells, as agents smell it.
    pub fn layer(&mut self, layer: &Layer, scale: &Scale, heading: &str) {
        if layer.spec.cell_m * self.canvas.px_per_m() < LEAST_CELL_PX {
            return self.squares(layer, scale, heading);
        }
        let ([columns, rows], canvas) = (self.canvas.size_px(), &self.canvas);
        let pixels = (0..rows).flat_map(|y| (0..columns).map(move |x| dvec2(x.into(), y.into())));
        // An empty cell stays empty, or every patch would be a cell too wide.
        let is_empty =
            |at: DVec2| layer.cell((at / layer.spec.cell_m).floor().as_ivec2(), 0) == 0.0;
        let points = pixels.map(|pixel| canvas.point_of(pixel + 0.5));
        let values = points.map(|at| if is_empty(at) { 0.0 } else { layer.sample(at.extend(0.0)) });
        self.colour_in(&Vec::from_iter(values), scale, heading);
    }

    /// Each cell as it is. Where they overlap, the value furthest from 0 shows.
    pub fn squares(&mut self, layer: &Layer, scale: &Scale, heading: &str) {
        let ([columns, rows], cell_m) = (self.canvas.size_px(), layer.spec.cell_m);
        let half_px = (cell_m * self.canvas.px_per_m()).max(LEAST_CELL_PX) as f32 / 2.0;
        let mut values = vec![0.0_f32; (columns * rows) as usize];
        for (middle, value) in cells(layer).filter(|&(_, value)| value != 0.0) {
            let middle = self.canvas.pixel_of(middle);
            let [first, end] = [middle - half_px, middle + half_px]
                .map(|at| at.round().as_uvec2().min([columns, rows].into()));
            for index in (first.y..end.y).flat_map(|y| y * columns + first.x..y * columns + end.x) {
                let kept = &mut values[index as usize];
                *kept = if value.abs() > kept.abs() { value } else { *kept };
            }
        }
        self.colour_in(&values, scale, heading);
    }

    /// Takes a value for each pixel.
    fn colour_in(&mut self, values: &[f32], scale: &Scale, heading: &str) {
        for (pixel, &value) in self.canvas.pixels.pixels_mut().iter_mut().zip(values) {
            scale.colour_of(value).inspect(|colour| colour.cover(pixel));
        }
        if !scale.is_empty() {
            self.put_first(heading, scale.entries());
        }
    }

    /// In the legend, above the map's own entries.
    pub(crate) fn put_first(&mut self, heading: &str, entries: impl Iterator<Item = Entry>) {
        let is_first = self.legend.first().is_some_and(|entry| entry.mark != Mark::Heading);
        let rest = is_first.then(|| Entry::heading("Map"));
        self.legend.splice(..0, [Entry::heading(heading)].into_iter().chain(entries).chain(rest));
    }
}

/// The middle and the value of each.
pub fn cells(layer: &Layer) -> impl Iterator<Item = (DVec2, f32)> {
    const SIDE: i32 = TILE_SIDE as i32;
    layer.tiles().iter().flat_map(move |(key, tile)| {
        let first = ivec2(key.x, key.y).as_dvec2() * f64::from(SIDE);
        let place = move |index| {
            (first + ivec2(index % SIDE, index / SIDE).as_dvec2() + 0.5) * layer.spec.cell_m
        };
        (0..).map(place).zip(tile.as_flattened().iter().copied())
    })
}
