//! Made surveys, whose truth is known.

mod faults;
mod folders;
mod formats;
mod made;
mod shapes;
mod stages;

use crate::Desk;
use glam::{DVec2, dvec2};
use rescuesim_geometry::{Bounds, Polygon, overlay};
use rescuesim_import::survey::{Format, Options, Reconstruction, Scan, reconstruct};
use rescuesim_import::{Frame, Report, Result};

fn open(desk: &Desk, name: &str, options: &Options) -> Result<Scan> {
    Ok(open_all(desk, &[name], options)?.remove(0))
}

fn open_all(desk: &Desk, names: &[&str], options: &Options) -> Result<Vec<Scan>> {
    let format = |name: &str| match name.rsplit('.').next() {
        Some("obj") => Format::Obj,
        Some("ply") => Format::Ply,
        Some("las" | "laz") => Format::Las,
        _ => Format::Gltf,
    };
    let paths = Vec::from_iter(names.iter().map(|name| desk.path(name)));
    let files = paths.iter().zip(names).map(|(path, name)| (path.as_path(), format(name)));
    Scan::open_all(&Vec::from_iter(files), options)
}

/// What is found in some files, counted from the origin of their coordinates unless told otherwise.
struct Found {
    all: Reconstruction,
    report: Report,
}

impl Found {
    fn in_file(name: &str, contents: impl AsRef<[u8]>) -> Self {
        Self::on(Desk::new().put(name, contents), &[name], &Options::default(), DVec2::ZERO)
    }

    fn on(desk: &Desk, names: &[&str], options: &Options, origin: DVec2) -> Self {
        let window = Bounds::around([DVec2::ZERO]).grown(10_000.0);
        Self::within(desk, names, options, &Frame { projection: None, origin, window })
    }

    fn within(desk: &Desk, names: &[&str], options: &Options, frame: &Frame) -> Self {
        let scans = open_all(desk, names, options).unwrap();
        let mut report = Report::default();
        Self { all: reconstruct(&scans, frame, &mut report).unwrap().unwrap(), report }
    }

    /// The RMS error of the ground.
    fn error_m(&self, truth: impl Fn(DVec2) -> f64) -> f64 {
        let ground = &self.all.ground;
        let errors = (0..).zip(&ground.heights).filter(|(_, height)| !height.is_nan());
        let errors = Vec::from_iter(errors.map(|(nth, &height)| {
            let cell = dvec2((nth % ground.columns).into(), (nth / ground.columns).into());
            f64::from(height) - truth(ground.corner + (cell + 0.5) * ground.cell_m)
        }));
        (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt()
    }

    fn is_walkable(&self, x: f64, y: f64) -> bool {
        self.all.features.grounds.iter().any(|ground| ground.contains(dvec2(x, y)))
    }

    /// Points, polygons and vertices.
    fn row(&self, name: &str) -> Vec<u64> {
        let row = self.report.findings[0].lines().find_map(|line| line.strip_prefix(name)).unwrap();
        row.split_whitespace().map(|count| count.replace(',', "").parse().unwrap()).collect()
    }

    #[track_caller]
    fn assert_only_building(&self, truth: &Polygon, least_iou: f64) {
        let [found] = &self.all.features.buildings[..] else {
            panic!("{:?}", self.all.features.buildings)
        };
        let shared = overlay::intersection(&found.shape, truth);
        let shared_m2: f64 = shared.iter().map(Polygon::area_m2).sum();
        let iou = shared_m2 / (found.shape.area_m2() + truth.area_m2() - shared_m2);
        assert!(iou > least_iou, "{iou}: {found:?}");
    }

    /// That of `made::yard`, the right way round.
    #[track_caller]
    fn assert_is_yard(&self) {
        self.assert_only_building(&made::house(), 0.8);
        let (error_m, height_m) =
            (self.error_m(made::lawn), self.all.features.buildings[0].height_m.unwrap());
        assert!(error_m < 0.1 && (height_m - 6.0).abs() < 0.2, "{error_m}, {height_m}");
        assert!(self.is_walkable(30.0, 25.0) && !self.is_walkable(30.0, 35.0));
    }

    /// The corners of the box round the scenery, its colours and its triangles.
    fn scenery(&self) -> (gltf::mesh::BoundingBox, Vec<[u8; 3]>, Vec<u32>) {
        let file = gltf::Gltf::from_slice(&self.all.scenery).unwrap();
        let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| file.blob.as_deref());
        let colours = reader.read_colors(0).into_iter().flat_map(|all| all.into_rgb_u8());
        let corners = reader.read_indices().unwrap().into_u32();
        (primitive.bounding_box(), colours.collect(), corners.collect())
    }
}
