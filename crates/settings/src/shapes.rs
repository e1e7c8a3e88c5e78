//! Shapes on their way to simulators, which read no files.

use crate::Shape;
use glam::DVec2;
use rescuesim_geometry::Polygon;
use wkt::Wkt;

impl Shape {
    /// Keeps every bit of every corner.
    pub fn of(polygons: &[Polygon]) -> Self {
        let list = |parts: Vec<String>| format!("({})", parts.join(", "));
        let ring = |ring: &Vec<DVec2>| {
            list(ring.iter().chain(ring.first()).map(|at| format!("{} {}", at.x, at.y)).collect())
        };
        let polygon = |polygon: &Polygon| list(polygon.rings.iter().map(ring).collect());
        Self(match polygons {
            [one] => format!("POLYGON {}", polygon(one)),
            _ => format!("MULTIPOLYGON {}", list(polygons.iter().map(polygon).collect())),
        })
    }

    /// Counted from `origin`; `None` unless it is a POLYGON or a MULTIPOLYGON whose rings are closed.
    pub fn polygons(&self, origin: DVec2) -> Option<Vec<Polygon>> {
        let ring = |line: &wkt::types::LineString| {
            let (last, corners) = line.coords().split_last()?;
            let local = corners.iter().map(|at| DVec2::new(at.x, at.y) - origin);
            (corners.first() == Some(last)).then(|| local.collect())
        };
        let polygon = |drawn: &wkt::types::Polygon| {
            Some(Polygon { rings: drawn.rings().iter().map(ring).collect::<Option<_>>()? })
        };
        match self.0.parse().ok()? {
            Wkt::Polygon(one) => Some(vec![polygon(&one)?]),
            Wkt::MultiPolygon(several) => several.polygons().iter().map(polygon).collect(),
            _ => None,
        }
    }
}
