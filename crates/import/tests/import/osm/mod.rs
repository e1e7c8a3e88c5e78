//! OpenStreetMap files that the tests draw.

mod files;
mod pbf;
mod tags;

use crate::Desk;
use glam::{DVec2, dvec2};
use rescuesim_geometry::{Bounds, Polygon};
use rescuesim_import::osm::{self, Extract, Format};
use rescuesim_import::{Features, Frame, Projection, Report};

/// UTM zone 31 has its middle at 3 degrees east, where it meets the equator at this point.
const ORIGIN: DVec2 = dvec2(500_000.0, 0.0);

/// Of a point that is given in metres from the origin. Right to a centimetre.
fn degrees(x: f64, y: f64) -> DVec2 {
    dvec2(3.0 + x / 111_275.0, y / 110_530.0)
}

/// Nodes are numbered by their place, so that ways share them.
#[derive(Clone, Default)]
struct Drawing(String);

impl Drawing {
    fn tags(tags: &str) -> String {
        let pairs = tags.split(' ').filter_map(|tag| tag.split_once('='));
        pairs.map(|(key, value)| format!(r#"<tag k="{key}" v="{value}"/>"#)).collect()
    }

    fn id((x, y): (i32, i32)) -> i64 {
        i64::from(x + 500_000) * 1_000_000 + i64::from(y + 500_000)
    }

    fn node(mut self, (x, y): (i32, i32), tags: &str) -> Self {
        let (id, at, tags) = (Self::id((x, y)), degrees(x.into(), y.into()), Self::tags(tags));
        self.0 += &format!("<node id='{id}' lon='{}' lat='{}'>{tags}</node>\n", at.x, at.y);
        self
    }

    fn way(self, id: i64, line: &[(i32, i32)], tags: &str) -> Self {
        let mut drawing = line.iter().fold(self, |drawing, &point| drawing.node(point, ""));
        let nodes: String =
            line.iter().map(|&it| format!("<nd ref='{}'/>", Self::id(it))).collect();
        drawing.0 += &format!("<way id='{id}'>{nodes}{}</way>\n", Self::tags(tags));
        drawing
    }

    fn square(self, id: i64, (x, y): (i32, i32), side: i32, tags: &str) -> Self {
        self.way(id, &[(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)], tags)
    }

    fn multipolygon(mut self, id: i64, members: &[(i64, &str)], tags: &str) -> Self {
        let member =
            |(way, role): &(i64, &str)| format!("<member type='way' ref='{way}' role='{role}'/>");
        let members: String = members.iter().map(member).collect();
        let tags = Self::tags(&format!("type=multipolygon {tags}"));
        self.0 += &format!("<relation id='{id}'>{members}{tags}</relation>\n");
        self
    }

    fn without_node(self, point: (i32, i32)) -> Self {
        let start = format!("<node id='{}'", Self::id(point));
        Self(self.0.split_inclusive('\n').filter(|line| !line.starts_with(&start)).collect())
    }

    fn xml(&self) -> String {
        format!("<?xml version='1.0'?>\n<osm version='0.6'>\n{}</osm>\n", self.0)
    }

    fn read(&self) -> (Features, Report) {
        read(&[self.xml()])
    }
}

/// In a window that reaches 500 m from the origin.
#[track_caller]
fn read(files: &[String]) -> (Features, Report) {
    let desk = Desk::new();
    let open =
        |xml| Extract::open(&desk.put("town.osm", xml).path("town.osm"), Format::Xml).unwrap();
    let (projection, mut report) = (Projection::from_epsg(32631).ok(), Report::default());
    let frame =
        Frame { projection, origin: ORIGIN, window: Bounds::around([DVec2::ZERO]).grown(500.0) };
    (osm::features(files.iter().map(open).collect(), &frame, &mut report).unwrap(), report)
}

fn covers(shapes: &[Polygon], x: f64, y: f64) -> bool {
    shapes.iter().any(|shape| shape.contains(dvec2(x, y)))
}

fn sizes_m2(features: &Features) -> Vec<f64> {
    features.buildings.iter().map(|building| building.shape.area_m2().round()).collect()
}

fn village() -> Drawing {
    let street = Drawing::default().way(1, &[(-100, 0), (100, 0)], "highway=residential");
    street.square(2, (0, 10), 10, "building=yes")
}
