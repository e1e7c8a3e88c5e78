//! Clipping, stitching, denoising, reducing and classes.

use super::Found;
use super::made::{Made, house, las_header, lawn, noise, yard, yard_top};
use crate::Desk;
use glam::{DVec2, dvec2, dvec3};
use las::point::Classification;
use rescuesim_geometry::Bounds;
use rescuesim_import::{Frame, survey::Options};
use std::collections::BTreeMap;

#[test]
fn large_triangles_are_cut_at_the_window_and_the_scenery_has_y_up() {
    let desk = Desk::new();
    desk.put("lawn.obj", Made::field([100, 100], 50.0, lawn).obj());
    let window = Bounds { min: dvec2(10.0, 20.0), max: dvec2(30.0, 40.0) };
    let frame = Frame { projection: None, origin: DVec2::ZERO, window };
    let found = Found::within(&desk, &["lawn.obj"], &Options::default(), &frame);
    assert_eq!(found.row("Original data"), [9, 8, 24]);
    assert!(found.row("Cropped data")[1] < 8 && found.error_m(lawn) < 0.01);
    assert_eq!(found.all.ground.bounds(), window);
    let (extent, ..) = found.scenery();
    assert_eq!((extent.min, extent.max), ([10.0, 20.5, -40.0], [30.0, 21.5, -20.0]));
}

#[test]
fn tiles_are_stitched_and_reduced_tenfold_on_any_number_of_threads() {
    let (desk, names) = (Desk::new(), ["west.obj", "east.obj"]);
    for (name, west) in names.into_iter().zip([0.0, 20.0]) {
        let rough = |at: DVec2| at.extend(yard_top(at) + 0.02 * noise(at));
        let tile = Made::field([20, 30], 0.5, |_| 0.0);
        desk.put(name, tile.moved(|at| rough(dvec2(at.x + west, at.y))).obj());
    }
    let [found, again] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Found::on(&desk, &names, &Options::default(), DVec2::ZERO))
    });
    found.assert_is_yard();
    assert!(found.all.scenery == again.all.scenery);
    assert!(found.all.ground.heights == again.all.ground.heights);
    assert_eq!(found.row("Cropped data")[1], 9600);
    assert!(found.row("After reduction")[1].abs_diff(960) < 50, "{}", found.report.summary());

    // One sheet without a slit has one more point and face than it has edges (Euler).
    let (_, _, corners) = found.scenery();
    let mut edges = BTreeMap::new();
    for &[a, b, c] in corners.as_chunks().0 {
        edges.extend([(a, b), (b, c), (c, a)].map(|(from, to)| ((from.min(to), from.max(to)), ())));
    }
    let reduced = found.row("After reduction");
    assert_eq!(reduced[0] + reduced[1], edges.len() as u64 + 1);
}

#[test]
fn specks_and_spikes_reach_neither_the_ground_nor_the_scenery() {
    let mut made = yard();
    made.points[81 * 50 + 60].z -= 9.0;
    made.points[81 * 45 + 10].z += 15.0;
    for (x, z) in [(30.0, 45.0), (26.0, 10.0)] {
        made.add(Made::field([2, 2], 0.5, |_| z).moved(|at| at + dvec3(x, 10.0, 0.0)));
    }
    for (made, noted) in [(made.clone(), ["2 spikes", "2 specks"]), (made.cloud(), ["4 specks"; 2])]
    {
        let found = Found::in_file("yard.ply", made.ply("binary_little_endian"));
        found.assert_is_yard();
        let ((extent, ..), summary) = (found.scenery(), found.report.summary());
        assert!(extent.min[1] > 19.9 && extent.max[1] < 27.2, "{extent:?}");
        assert!(noted.iter().all(|note| summary.contains(note)), "{summary}");
    }
}

#[test]
fn a_sliver_at_the_edge_of_a_tile_is_no_spike() {
    let mut made = yard();
    made.points.push(dvec3(20.0, -4.0, 21.0));
    let tip = made.points.len() as u32 - 1;
    made.triangles.extend((38..42).map(|base| [base + 1, base, tip]));
    let found = Found::in_file("yard.obj", made.obj());
    assert!(!found.report.summary().contains("spikes"), "{}", found.report.summary());
}

#[test]
fn a_spike_on_a_seam_is_flattened_in_both_tiles_and_counted_once() {
    let (desk, names) = (Desk::new(), ["west.obj", "east.obj"]);
    let height = |at: DVec2| yard_top(at) + if at == dvec2(20.0, 25.0) { 15.0 } else { 0.0 };
    for (name, west) in names.into_iter().zip([0.0, 20.0]) {
        let tile = Made::field([20, 30], 0.5, |at| height(at + dvec2(west, 0.0)));
        desk.put(name, tile.moved(|at| at + dvec3(west, 0.0, 0.0)).obj());
    }
    let found = Found::on(&desk, &names, &Options::default(), DVec2::ZERO);
    assert!(found.report.summary().contains(" 1 spikes"), "{}", found.report.summary());
    assert!(found.scenery().0.max[1] < 27.2);
}

#[test]
fn a_far_stray_does_not_stretch_a_cloud() {
    let mut made = yard();
    made.points.push(dvec3(-90_000.0, 70_000.0, 0.0));
    let found = Found::in_file("yard.las", made.las(las_header(false), |_| {}));
    found.assert_is_yard();
    assert!(found.report.in_full().contains("1 points of"));
}

#[test]
fn a_sparse_cloud_gets_wider_cells_and_no_holes() {
    let found =
        Found::in_file("a.las", Made::field([90, 90], 3.0, lawn).las(las_header(false), |_| {}));
    assert!(found.all.ground.cell_m.x >= 2.0 && found.error_m(lawn) < 0.1);
    assert!(found.all.features.grounds[0].area_m2() > 0.9 * 90.0 * 90.0);
}

#[test]
fn classes_decide_unless_they_are_ignored() {
    let (desk, mound) = (Desk::new(), house());
    let file = yard().las(las_header(false), |point| {
        point.classification = match (point.x, point.y) {
            (30.0.., ..10.0) => Classification::Building,
            (..10.0, 20.0..) => Classification::Water,
            _ => Classification::Ground,
        }
    });
    desk.put("yard.las", file);
    let found = Found::on(&desk, &["yard.las"], &Options::default(), DVec2::ZERO);
    found.assert_only_building(
        &rescuesim_geometry::Polygon::rectangle(dvec2(30.0, 0.0), dvec2(40.0, 10.0)),
        0.9,
    );
    assert!(found.all.ground.sample(mound.centroid()) > 26.0);
    assert!(
        found.all.features.waters[0].contains(dvec2(5.0, 25.0)) && !found.is_walkable(5.0, 25.0)
    );

    let blind = Options { ignore_classes: true, ..Options::default() };
    Found::on(&desk, &["yard.las"], &blind, DVec2::ZERO).assert_is_yard();
}

#[test]
fn a_small_hole_is_walked_over_and_a_large_one_is_not() {
    let mut made = Made::field([40, 40], 0.5, lawn).cloud();
    let is_hole =
        |at: DVec2| at.distance(dvec2(10.0, 10.0)) < 2.0 || at.distance(dvec2(25.0, 25.0)) < 6.0;
    made.points.retain(|point| !is_hole(point.truncate()));
    let found = Found::in_file("lawn.ply", made.ply("binary_little_endian"));
    assert!(found.is_walkable(10.0, 10.0) && !found.is_walkable(25.0, 25.0));
    assert!(found.all.ground.sample(dvec2(25.0, 25.0)).is_nan() && found.error_m(lawn) < 0.05);
}
