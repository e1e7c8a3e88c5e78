//! The points of a LAS or LAZ file, in batches.

use super::{Facts, Reading, check_numbers, las_header};
use crate::survey::mesh::{Class, Echo, Mesh, Point};
use glam::dvec3;
use las::{PointData, PointDataBuilder, Reader};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

const BATCH_BYTES: u64 = 16 << 20;

pub fn read(path: &Path, ignore_classes: bool, take: &mut dyn FnMut(Mesh)) -> Reading<Facts> {
    let mut reader = las_header::open(path)?;
    let projection = las_header::projection(reader.header());
    let mut batch = PointDataBuilder::new().for_header(reader.header()).build();
    let count = BATCH_BYTES / batch.record_len() as u64;
    while fill(&mut reader, count, &mut batch)? > 0 {
        let cloud = Mesh { points: convert(&batch, ignore_classes)?, triangles: Vec::new() };
        check_numbers(&cloud)?;
        take(cloud);
    }
    let unusable = projection.clone().err();
    Ok(Facts { projection: projection.unwrap_or_default(), unusable, turned: None })
}

fn fill(reader: &mut Reader, count: u64, batch: &mut PointData) -> Reading<u64> {
    // LAZ has no checksum, and its decoder asserts what damaged bytes may break.
    match catch_unwind(AssertUnwindSafe(|| reader.fill_points(count, batch))) {
        Ok(Ok(read)) => Ok(read),
        _ => Err("its points are damaged, or fewer than its header counts".into()),
    }
}

fn convert(batch: &PointData, ignore_classes: bool) -> Reading<Vec<Point>> {
    // Colours are meant to fill 16 bits, but many files have 8, or only zeros.
    let brightest = batch.rgb().into_iter().flatten().map(|(r, g, b)| r.max(g).max(b)).max();
    let shift = brightest.filter(|&it| it > 0).map(|it| if it > 255 { 8 } else { 0 });
    let convert = |from: las::Result<las::Point>| {
        let from = from?;
        let colour = from.color.zip(shift);
        Ok(Point {
            at: dvec3(from.x, from.y, from.z),
            colour: colour
                .map(|(it, shift)| [it.red, it.green, it.blue].map(|part| (part >> shift) as u8)),
            class: match u8::from(from.classification) {
                _ if from.is_withheld => Class::Noise,
                _ if ignore_classes => Class::Unknown,
                2 | 8 | 11 => Class::Ground,
                3..=5 => Class::Plant,
                6 => Class::Building,
                7 | 18 => Class::Noise,
                9 => Class::Water,
                _ => Class::Unknown,
            },
            echo: match (from.return_number, from.number_of_returns) {
                (0, _) | (_, ..=1) => Echo::Only,
                (nth, all) if nth < all => Echo::Early,
                _ => Echo::Last,
            },
        })
    };
    batch.points().map(convert).collect()
}
