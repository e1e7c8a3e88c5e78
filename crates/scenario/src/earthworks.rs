//! The heights of the ground, from `[[earthwork]]`.

use crate::document::Document;
use crate::shapes;
use crate::site::Site;
use crate::source::Result;
use glam::{DVec2, FloatExt, UVec2};
use rescuesim_geometry::{Bounds, Polygon, Relief, Segment};
use rescuesim_raster::MAX_CELLS;
use rescuesim_settings::{Earthwork, Settings};
use std::ops::Range;

/// Along the map's longer side, if nothing else sets the size of a cell.
const USUAL_CELLS: f64 = 500.0;
/// How often the earthworks together may look at a cell, which takes a few seconds.
const MAX_VISITS: u64 = 1_000_000_000;

/// A straight stretch that the ground must meet: an edge of an area, or a leg of a line.
struct Brink {
    segment: Segment,
    heights: [f64; 2],
    half_width_m: f64,
}

pub(crate) fn shape(site: &mut Site, document: &Document, settings: &Settings) -> Result<()> {
    if settings.earthworks.is_empty() {
        return Ok(());
    }
    let (mut relief, mut visits) = (natural_ground(site, document, settings.map.cell)?, 0);
    let extremes = |span: [f64; 2], height: f64| [span[0].min(height), span[1].max(height)];
    let unknown = [f64::INFINITY, f64::NEG_INFINITY];
    let mut span = relief.heights.iter().map(|&height| f64::from(height)).fold(unknown, extremes);
    for (index, earthwork) in settings.earthworks.iter().enumerate() {
        let key = format!("earthwork.{index}");
        let drawn =
            earthwork.area.as_ref().map(|it| shapes::read(document, &format!("{key}.area"), it));
        let areas = shapes::all_to_local(drawn.transpose()?.unwrap_or_default(), site.map.origin);
        let brinks = brinks(earthwork, &areas, site.map.origin);
        span = brinks.iter().flat_map(|brink| brink.heights).fold(span, extremes);
        // No side is longer than it takes to get from the lowest ground to the highest.
        let reach = |brink: &Brink| brink.bounds().grown((span[1] - span[0]) / earthwork.slope);
        if !Bounds::around(brinks.iter().flat_map(|it| [reach(it).min, reach(it).max]))
            .meets(&site.map.bounds())
        {
            let remedy = format!("give it in the map's coordinates; {}", site.extent());
            return Err(document.refuse(&key, "this earthwork is off the map", remedy));
        }
        let windows = brinks.iter().map(reach).chain(areas.iter().map(Polygon::bounds));
        visits += windows
            .map(|it| window(&relief, it).map(|along| along.len() as u64))
            .map(|[x, y]| x * y)
            .sum::<u64>();
        visits += brinks.len() as u64 * u64::from(relief.size().y);
        if visits > MAX_VISITS {
            let remedy = "give a larger `map.cell`, steeper slopes or fewer corners";
            return Err(document.refuse(&key, "the earthworks are too much work", remedy));
        }
        brinks.iter().for_each(|brink| brink.grade(&mut relief, reach(brink), earthwork.slope));
        areas.iter().for_each(|area| level(&mut relief, area, earthwork.height.unwrap_or(0.0)));
    }
    site.map.relief = Some(relief);
    Ok(())
}

/// The terrain, or else level ground at height 0, on a grid over both it and the map.
fn natural_ground(site: &mut Site, document: &Document, cell_m: Option<f64>) -> Result<Relief> {
    let (map, terrain) = (site.map.bounds(), site.map.relief.take());
    // A slide may start on terrain beyond the map.
    let last = |it: &Relief| it.first + (it.size() - 1).as_dvec2() * it.cell_m;
    let corners = terrain.iter().flat_map(|it| [it.first, last(it)]);
    let bounds = Bounds::around(corners.chain([map.min, map.max]));
    let usual_m =
        terrain.as_ref().map_or(bounds.size().max_element() / USUAL_CELLS, |it| it.cell_m);
    let cell_m = cell_m.unwrap_or(usual_m);
    let size = (bounds.size() / cell_m).ceil() + 1.0;
    if size.element_product() > MAX_CELLS as f64 {
        let problem = format!("cells of {cell_m} m make a grid of {} x {}", size.x, size.y);
        let remedy = format!("give a larger `map.cell`, for at most {MAX_CELLS} cells");
        return Err(document.refuse("map.cell", problem, remedy));
    }
    let UVec2 { x: columns, y: rows } = size.as_uvec2();
    let height = |node: u32| {
        let point = bounds.min + UVec2::new(node % columns, node / columns).as_dvec2() * cell_m;
        terrain.as_ref().map_or(0.0, |terrain| terrain.height_at(point) as f32)
    };
    Ok(Relief {
        first: bounds.min,
        cell_m,
        columns,
        heights: (0..columns * rows).map(height).collect(),
    })
}

fn brinks(earthwork: &Earthwork, areas: &[Polygon], origin: DVec2) -> Vec<Brink> {
    let half_width_m = earthwork.width.unwrap_or(0.0) / 2.0;
    let heights = [earthwork.height.unwrap_or(0.0); 2];
    let edges = areas.iter().flat_map(Polygon::edges);
    let legs = earthwork.line.array_windows().map(|&[from, to]| {
        let [from, to] = [from, to].map(|end| end.local(origin));
        let segment = Segment { from: from.truncate(), to: to.truncate() };
        Brink { segment, heights: [from.z, to.z], half_width_m }
    });
    edges.map(|segment| Brink { segment, heights, half_width_m }).chain(legs).collect()
}

impl Brink {
    fn bounds(&self) -> Bounds {
        Bounds::around([self.segment.from, self.segment.to]).grown(self.half_width_m)
    }

    /// Cuts and fills wherever the ground could not be reached from it at this slope.
    fn grade(&self, relief: &mut Relief, reach: Bounds, slope: f64) {
        let ([columns, rows], Segment { from, to }) = (window(relief, reach), self.segment);
        let length_m = from.distance(to).max(f64::MIN_POSITIVE);
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let point = relief.first + UVec2::new(x, y).as_dvec2() * relief.cell_m;
            let nearest = self.segment.nearest_to(point);
            let own_m = self.heights[0].lerp(self.heights[1], nearest.distance(from) / length_m);
            let play_m = slope * (nearest.distance(point) - self.half_width_m).max(0.0);
            let height = &mut relief.heights[(y * relief.columns + x) as usize];
            *height = f64::from(*height).clamp(own_m - play_m, own_m + play_m) as f32;
        }
    }
}

/// Row by row, between the points at which the row enters and leaves the area.
fn level(relief: &mut Relief, area: &Polygon, height_m: f64) {
    let [_, rows] = window(relief, area.bounds());
    for row in rows {
        let y = relief.first.y + f64::from(row) * relief.cell_m;
        let across = area.edges().filter(|edge| (edge.from.y > y) != (edge.to.y > y));
        let mut xs =
            Vec::from_iter(across.map(|Segment { from, to }| y.remap(from.y, to.y, from.x, to.x)));
        xs.sort_by(f64::total_cmp);
        for &ends in xs.as_chunks::<2>().0 {
            let [columns, _] = window(relief, Bounds::around(ends.map(|x| DVec2::new(x, y))));
            let first = row * relief.columns;
            columns.for_each(|column| relief.heights[(first + column) as usize] = height_m as f32);
        }
    }
}

/// The columns and the rows whose heights lie within the bounds.
fn window(relief: &Relief, bounds: Bounds) -> [Range<u32>; 2] {
    let [min, max] = [bounds.min, bounds.max].map(|corner| (corner - relief.first) / relief.cell_m);
    let (start, end) = (min.ceil().as_uvec2(), (max.floor() + 1.0).as_uvec2().min(relief.size()));
    [start.x..end.x, start.y..end.y]
}
