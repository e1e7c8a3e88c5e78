//! Sums, differences and overlaps of polygons, on a grid of 0.1 mm.

use crate::Polygon;
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::{angle::Angle, point::IntPoint};
use i_overlay::mesh::int::arc::ArcOptions;
use i_overlay::mesh::int::outline::offset::IntOutlineOffset;
use i_overlay::mesh::int::stroke::offset::IntStrokeOffset;
use i_overlay::mesh::int::style::{IntLineCap, IntLineJoin, IntOutlineStyle, IntStrokeStyle};

/// How far from the local origin the grid goes, which is well beyond any map.
pub const REACH_M: f64 = 100_000.0;
const STEPS_PER_M: f64 = 10_000.0;
/// Corners stay sharp down to an angle of 60 degrees.
const MITRE: IntLineJoin = IntLineJoin::Miter(Angle::from_bits(u32::MAX / 6));

pub fn on_grid(point: DVec2) -> [i32; 2] {
    (point.clamp(DVec2::splat(-REACH_M), DVec2::splat(REACH_M)) * STEPS_PER_M)
        .round()
        .as_ivec2()
        .into()
}

pub fn snapped(point: DVec2) -> DVec2 {
    (point * STEPS_PER_M).round() / STEPS_PER_M
}

pub fn union(parts: &[Polygon]) -> Vec<Polygon> {
    combine(parts, &[], OverlayRule::Subject)
}

/// What any of `whole` covers and none of `cut`. Corners in a straight line stay, as doors end there.
pub fn difference(whole: &[Polygon], cut: &[Polygon]) -> Vec<Polygon> {
    combine(whole, cut, OverlayRule::Difference)
}

pub fn intersection(one: &Polygon, other: &Polygon) -> Vec<Polygon> {
    combine(std::slice::from_ref(one), std::slice::from_ref(other), OverlayRule::Intersect)
}

/// What lies outside `cut` and what lies inside. The two have the same corners along their border.
pub fn divide(whole: &[Polygon], cut: &[Polygon]) -> [Vec<Polygon>; 2] {
    [OverlayRule::Difference, OverlayRule::Intersect].map(|rule| combine(whole, cut, rule))
}

/// All within `margin_m` of the shape, up to a twentieth of the grid's reach. Its arcs are drawn
/// with chords that stray no more than `flatness_m`.
pub fn widened(shape: &Polygon, margin_m: f64, flatness_m: f64) -> Vec<Polygon> {
    let turns = libm::acos((1.0 - flatness_m / margin_m).max(0.0)) / std::f64::consts::PI;
    let max_step = Angle::from_bits((turns * f64::from(u32::MAX)) as u32);
    let join = IntLineJoin::Round(ArcOptions { max_step, ..ArcOptions::default() });
    let style = IntOutlineStyle::new((margin_m.min(REACH_M / 20.0) * STEPS_PER_M) as i32);
    let rings: Vec<_> = contours(shape).collect();
    to_polygons(rings.outline(&style.line_join(join)).unwrap_or_default())
}

/// Moves each edge outwards, or inwards by a negative margin, and keeps corners sharp.
pub fn offset(shapes: &[Polygon], margin_m: f64) -> Vec<Polygon> {
    let style = IntOutlineStyle::new((margin_m * STEPS_PER_M) as i32).line_join(MITRE);
    let rings: Vec<_> = shapes.iter().flat_map(contours).collect();
    to_polygons(rings.outline(&style).unwrap_or_default())
}

/// A band along a line, which reaches half its width beyond each end with cut corners.
pub fn stroke(line: &[DVec2], width_m: f64) -> Vec<Polygon> {
    let half = (width_m / 2.0 * STEPS_PER_M) as i32;
    let tip = [IntPoint::new(half, -half / 2), IntPoint::new(half, half / 2)];
    let cap = IntLineCap::Custom(tip.into());
    let style = IntStrokeStyle::new(2 * half).line_join(MITRE);
    let style = style.start_cap(cap.clone()).end_cap(cap);
    to_polygons(contour(line).stroke(&style, false).unwrap_or_default())
}

/// What an odd number of the rings enclose, however they wind and cross.
pub fn even_odd(rings: &[Vec<DVec2>]) -> Vec<Polygon> {
    let mut overlay = Overlay::<i32>::new(0);
    rings.iter().for_each(|ring| overlay.add_contour(&contour(ring), ShapeType::Subject));
    to_polygons(overlay.overlay(OverlayRule::Subject, FillRule::EvenOdd))
}

fn combine(subject: &[Polygon], clip: &[Polygon], rule: OverlayRule) -> Vec<Polygon> {
    let mut overlay = Overlay::<i32>::new(0);
    overlay.options = IntOverlayOptions {
        preserve_input_collinear: true,
        preserve_output_collinear: true,
        ogc: true,
        ..Default::default()
    };
    for (polygons, role) in [(subject, ShapeType::Subject), (clip, ShapeType::Clip)] {
        polygons.iter().flat_map(contours).for_each(|contour| overlay.add_contour(&contour, role));
    }
    to_polygons(overlay.overlay(rule, FillRule::NonZero))
}

fn contours(polygon: &Polygon) -> impl Iterator<Item = Vec<IntPoint>> {
    polygon.rings.iter().enumerate().map(|(index, ring)| {
        let mut contour = contour(ring);
        // Holes must wind against outlines, so that the two cancel.
        if winds_left(ring) != (index == 0) {
            contour.reverse();
        }
        contour
    })
}

fn contour(corners: &[DVec2]) -> Vec<IntPoint> {
    corners.iter().map(|&corner| on_grid(corner)).map(|[x, y]| IntPoint::new(x, y)).collect()
}

fn to_polygons(shapes: Vec<Vec<Vec<IntPoint>>>) -> Vec<Polygon> {
    let to_metres = |point: &IntPoint| DVec2::new(point.x.into(), point.y.into()) / STEPS_PER_M;
    let to_polygon = |rings: Vec<Vec<IntPoint>>| Polygon {
        rings: rings.iter().map(|ring| ring.iter().map(to_metres).collect()).collect(),
    };
    shapes.into_iter().map(to_polygon).collect()
}

pub fn winds_left(ring: &[DVec2]) -> bool {
    let fans = ring.windows(2).map(|pair| (pair[0] - ring[0]).perp_dot(pair[1] - ring[0]));
    fans.sum::<f64>() > 0.0
}
