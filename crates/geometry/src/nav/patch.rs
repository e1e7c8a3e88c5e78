//! One area's share of the mesh, which is kept for as long as nothing in that area changes.

use super::convex::{self, Beyond, Outline};
use super::link::TOLERANCE_M;
use super::locate::{Boxes, boxed, envelope};
use super::seal::LEAST_GAP_M;
use crate::{Area, AreaId, Bounds, Polygon, Relief, Segment, Surface, Travel, overlay};
use glam::DVec2;

/// Obstacles grow by this, so that rounding leaves no slivers between them and the kerb.
const OVERGROWTH_M: f64 = 0.02;

pub struct Patch {
    pub area: AreaId,
    pub level: i32,
    /// Cell after cell, each anticlockwise.
    pub sides: Vec<DrawnSide>,
    /// The index of each cell.
    pub cells: Boxes<usize>,
    /// The index of each side on the area's edge.
    rim: Boxes<usize>,
    /// By cell.
    pub surfaces: Vec<Surface>,
}

/// The terrain under one area.
pub struct Lie {
    /// Of all but the cliffs.
    surface: Surface,
    cliffs: Vec<Polygon>,
    travel: Travel,
}

impl Lie {
    pub fn of(area: &Area, relief: Option<&Relief>, travel: Travel) -> Self {
        let relief = relief.filter(|_| area.is_natural());
        let cliffs = relief.map(|relief| relief.cliffs(area.shape.bounds(), travel));
        let surface = if cliffs.is_some() { Surface::Natural } else { Surface::Made };
        Self { surface, cliffs: cliffs.unwrap_or_default(), travel }
    }
}

pub struct DrawnSide {
    pub segment: Segment,
    pub cell: usize,
    pub beyond: Beyond,
    /// The index of the same side in the cell beyond, within this patch.
    pub twin: Option<usize>,
    /// False if no other wall, of this area or of another, can leave a gap at its start.
    pub may_pinch: bool,
}

impl Patch {
    pub fn new(area: &Area, lie: &Lie) -> Result<Self, String> {
        let plain = Self::of(area, lie, convex::cut(area)?);
        Ok(if lie.cliffs.is_empty() { plain } else { plain.without(area, lie, &[]) })
    }

    /// What `obstacles` leave of the area, whose whole patch this is.
    pub fn without(&self, area: &Area, lie: &Lie, obstacles: &[Polygon]) -> Self {
        let grown: Vec<_> =
            obstacles.iter().filter(|shape| shape.rings[0].len() > 2).map(grown).collect();
        let (mut pieces, mut cliffs) =
            (overlay::difference(std::slice::from_ref(&area.shape), &grown), Vec::new());
        if !lie.cliffs.is_empty() {
            [pieces, cliffs] = overlay::divide(&pieces, &lie.cliffs);
        }
        let first_brink = pieces.iter().flat_map(|piece| &piece.rings).map(Vec::len).sum();
        pieces.extend(cliffs.into_iter().filter(|_| lie.travel == Travel::OnFoot));
        let shape = Polygon { rings: pieces.into_iter().flat_map(|piece| piece.rings).collect() };
        let neighbours = shape.edges().map(|edge| self.neighbour_along(edge)).collect();
        // Rings from an overlay never cross, so the only failure is that no ground is left.
        let outlines = convex::cut_with_cliffs(&Area { shape, neighbours, ..*area }, first_brink);
        Self::of(area, lie, outlines.unwrap_or_default())
    }

    fn of(area: &Area, lie: &Lie, outlines: Vec<Outline>) -> Self {
        let (mut cells, mut sides, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
        for (cell, outline) in outlines.iter().enumerate() {
            cells.push(boxed(Bounds::around(outline.sides.iter().map(|side| side.0.from)), cell));
            firsts.push(sides.len());
            let drawn = |&(segment, beyond)| DrawnSide {
                segment,
                cell,
                beyond,
                twin: None,
                may_pinch: false,
            };
            sides.extend(outline.sides.iter().map(drawn));
        }
        let outer = sides.iter().enumerate().filter(|(_, s)| !matches!(s.beyond, Beyond::Cell(_)));
        let rim =
            Boxes::bulk_load(outer.map(|(index, s)| boxed(around(s.segment), index)).collect());
        let surface =
            |outline: &Outline| if outline.is_cliff { Surface::Cliff } else { lie.surface };
        let (cells, surfaces) = (Boxes::bulk_load(cells), outlines.iter().map(surface).collect());
        let mut patch = Self { area: area.id, level: area.level, sides, cells, rim, surfaces };
        for index in 0..patch.sides.len() {
            let DrawnSide { segment, beyond, .. } = patch.sides[index];
            if let Beyond::Cell(other) = beyond {
                let twin =
                    outlines[other].sides.iter().position(|side| side.0 == segment.reversed());
                patch.sides[index].twin = twin.map(|twin| firsts[other] + twin);
            }
            patch.sides[index].may_pinch =
                patch.sides[index].twin.is_none() && patch.is_tight(segment.from);
        }
        patch
    }

    fn is_tight(&self, corner: DVec2) -> bool {
        let near = envelope(Bounds { min: corner, max: corner }.grown(LEAST_GAP_M));
        self.rim.locate_in_envelope_intersecting(near).any(|found| {
            let DrawnSide { segment, beyond, .. } = self.sides[found.data];
            let is_own_wall =
                beyond == Beyond::Wall && [segment.from, segment.to].contains(&corner);
            !is_own_wall && segment.distance_to(corner) < LEAST_GAP_M
        })
    }

    /// The sides on the area's edge that may run along `segment`.
    pub fn rim_near(&self, segment: Segment) -> impl Iterator<Item = usize> {
        self.rim.locate_in_envelope_intersecting(envelope(around(segment))).map(|found| found.data)
    }

    fn neighbour_along(&self, edge: Segment) -> Option<AreaId> {
        let middle = edge.from.midpoint(edge.to);
        self.rim_near(edge).map(|side| &self.sides[side]).find_map(|side| match side.beyond {
            Beyond::Area(id) if side.segment.distance_to(middle) < TOLERANCE_M / 4.0 => Some(id),
            _ => None,
        })
    }
}

fn around(Segment { from, to }: Segment) -> Bounds {
    Bounds { min: from.min(to) - TOLERANCE_M, max: from.max(to) + TOLERANCE_M }
}

/// Moves each corner of the outline outwards. That adds no corners, and so no cells.
fn grown(obstacle: &Polygon) -> Polygon {
    let ring = &obstacle.rings[0];
    let outwards = if overlay::winds_left(ring) { -OVERGROWTH_M } else { OVERGROWTH_M };
    let normal = |from: DVec2, to: DVec2| (to - from).normalize_or_zero().perp();
    let corner = |index: usize| {
        let [before, here, after] = [ring.len() - 1, 0, 1].map(|k| ring[(index + k) % ring.len()]);
        here + (normal(before, here) + normal(here, after)).normalize_or_zero() * outwards
    };
    Polygon { rings: vec![(0..ring.len()).map(corner).collect()] }
}
