//! Lays out features that the tests draw, and checks the map.

mod buildings;
mod levels;
mod random;
mod soundness;

use glam::{DVec2, dvec2};
use rescuesim_geometry::{Area, AreaKind, Bounds, Map, NavMesh, Polygon};
use rescuesim_import::features::{Footprint, Street};
use rescuesim_import::layout::lay_out;
use rescuesim_import::{Features, Frame, Report};

struct Town {
    map: Map,
    mesh: NavMesh,
    report: Report,
}

impl Town {
    /// In a window that reaches 1 km from the origin.
    #[track_caller]
    fn new(features: Features) -> Self {
        let window = Bounds::around([DVec2::ZERO]).grown(1000.0);
        let (frame, mut report) =
            (Frame { projection: None, origin: DVec2::ZERO, window }, Report::default());
        let map = lay_out(features, &frame, &mut report).unwrap();
        let mesh = NavMesh::new(&map).unwrap();
        soundness::check(&map);
        Self { map, mesh, report }
    }

    #[track_caller]
    fn of(streets: Vec<Street>, buildings: Vec<Footprint>) -> Self {
        Self::new(Features { streets, buildings, ..Features::default() })
    }

    fn all(&self, kind: AreaKind) -> impl Iterator<Item = &Area> {
        self.map.areas.iter().filter(move |area| area.kind == kind)
    }

    fn at(&self, x: f64, y: f64, level: i32) -> Option<&Area> {
        self.map.area(self.mesh.area_of(self.mesh.locate(dvec2(x, y), level)?))
    }

    fn kind_at(&self, x: f64, y: f64) -> Option<AreaKind> {
        self.at(x, y, 0).map(|area| area.kind)
    }

    fn are_joined(&self, one: &Area, other: &Area) -> bool {
        let parts = |area: &Area| self.mesh.cells_of(area.id).map(|it| self.mesh.component(it));
        parts(one).any(|part| parts(other).any(|it| it == part))
    }

    fn reaches_refuge(&self, area: &Area) -> bool {
        self.map.areas.iter().any(|other| other.refuge && self.are_joined(area, other))
    }

    fn is_all_reached(&self) -> bool {
        self.all(AreaKind::Building).all(|building| self.reaches_refuge(building))
    }

    /// The middle of each, and what it leads into.
    fn doors(&self, building: &Area) -> Vec<(DVec2, AreaKind)> {
        let doors = building.edges().filter_map(|edge| {
            let middle = edge.segment.from.midpoint(edge.segment.to);
            Some((middle, self.map.area(edge.neighbour?)?.kind))
        });
        doors.collect()
    }
}

fn rectangle(west: f64, south: f64, east: f64, north: f64) -> Polygon {
    Polygon::rectangle(dvec2(west, south), dvec2(east, north))
}

fn house(west: f64, south: f64, east: f64, north: f64) -> Footprint {
    Footprint::new(format!("house {west} {south}"), rectangle(west, south, east, north))
}

fn street(line: &[(f64, f64)], level: i32) -> Street {
    let line = line.iter().map(|&point| point.into()).collect();
    Street { line, width_m: 6.0, level, has_passages: false }
}

/// Along the x axis.
fn high_street() -> Street {
    street(&[(-200.0, 0.0), (200.0, 0.0)], 0)
}
