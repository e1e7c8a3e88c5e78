//! A survey among other files.

use super::made::yard;
use crate::terrains::ascii;
use crate::{Desk, area_at, extent, wkt_box};
use glam::{DVec2, dvec2};
use rescuesim_import::Request;
use std::io::Cursor;
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::{ColorType, Gray8, RGB8};

fn picture<Colour: ColorType<Inner = u8>>() -> Vec<u8> {
    let (mut bytes, pixel) = (Cursor::new(Vec::new()), vec![128; Colour::BITS_PER_SAMPLE.len()]);
    TiffEncoder::new(&mut bytes).unwrap().write_image::<Colour>(1, 1, &pixel).unwrap();
    bytes.into_inner()
}

#[test]
fn textures_are_passed_over_and_terrain_is_not() {
    let desk = Desk::new();
    desk.put("site/yard.obj", yard().obj()).put("site/yard.tif", picture::<RGB8>());
    desk.put("site/maps/bumps.TIFF", picture::<Gray8>());
    let (_, report) = desk.import(&desk.request(&["site"]));
    assert_eq!(report.dropped["TIFF files that are pictures"].len(), 2);
    desk.import(&Request { overwrite: true, ..desk.request(&["site/yard.obj", "site/yard.tif"]) });

    let desk = Desk::new();
    desk.put("yard/yard.obj", yard().obj()).put("hill.tif", picture::<Gray8>());
    desk.assert_refused(&desk.request(&["yard", "hill.tif"]), &["hill.tif", "where it lies"]);
    desk.put("photos/ortho.tif", picture::<RGB8>());
    desk.assert_refused(&desk.request(&["photos"]), &["ortho.tif", "a picture"]);
}

#[test]
fn a_clip_may_miss_the_survey_and_keep_other_files() {
    let desk = Desk::new();
    desk.put("yard.obj", yard().obj()).put("hall.wkt", wkt_box(45.0, 0.0, 90.0, 20.0));
    desk.put("hill.asc", ascii(DVec2::ZERO, |_| 20.0));
    let clipped = |names: &[&str], clip: &str| {
        let clip = Some(clip.parse().unwrap());
        desk.import(&Request { clip, overwrite: true, ..desk.request(names) })
    };
    let (scenario, report) = clipped(&["yard.obj", "hall.wkt"], "50,0,80,20");
    assert!(area_at(&scenario.map, 60.0, 10.0).is_some() && !desk.path("out/scenery.glb").exists());
    assert!(report.in_full().contains("leaves nothing of\n  "), "{}", report.in_full());

    let (scenario, report) = clipped(&["yard.obj", "hall.wkt", "hill.asc"], "120,120,180,160");
    assert_eq!(extent(&scenario.map).size(), dvec2(60.0, 40.0));
    assert_eq!(report.dropped["files that --clip leaves nothing of"].len(), 2);
}
