//! What tags and relations are read as.

use super::*;
use rescuesim_geometry::{Facility, Material};
use rescuesim_import::features::Shelter;

#[test]
fn a_multipolygon_is_put_together_from_pieces_that_run_either_way() {
    let (features, report) = Drawing::default()
        .way(1, &[(0, 0), (30, 0), (30, 30)], "")
        .way(2, &[(0, 30), (0, 0)], "")
        .way(3, &[(0, 30), (30, 30)], "")
        .square(4, (10, 10), 10, "")
        .square(5, (50, 0), 5, "building=yes")
        .multipolygon(
            1,
            &[(3, "outer"), (4, "inner"), (1, "outer"), (2, ""), (5, "outer")],
            "building=yes",
        )
        .square(6, (100, 0), 20, "building=yes")
        .square(7, (105, 5), 5, "")
        .multipolygon(2, &[(6, "outer"), (7, "inner")], "")
        .square(8, (200, 0), 10, "")
        .multipolygon(3, &[(99, "outer"), (8, "inner")], "building=yes")
        .read();
    let mut sizes_m2 = sizes_m2(&features);
    sizes_m2.sort_by(f64::total_cmp);
    assert_eq!(sizes_m2, [25.0, 375.0, 800.0]);
    assert_eq!(report.dropped["buildings of which the file holds too little"], ["relation 3"]);
}

#[test]
fn a_building_learns_from_its_parts_its_entrances_and_its_site() {
    let (features, report) = Drawing::default()
        .square(1, (0, 0), 20, "building=yes building:material=Wood")
        .square(2, (0, 0), 10, "building:part=yes height=31,5m")
        .square(3, (10, 10), 10, "building:part=yes height=9")
        .node((20, 0), "entrance=main")
        .square(4, (-10, -10), 50, "amenity=hospital")
        .square(5, (100, 0), 10, "building=roof")
        .node((115, 5), "amenity=fuel")
        .square(6, (200, 0), 10, "building=yes building:levels=3 roof:levels=1 amenity=police")
        .square(7, (300, 0), 10, "building=yes location=underground")
        .square(8, (400, 0), 10, "building=no")
        .node((50, 50), "emergency=fire_hydrant")
        .read();
    let [hospital, pumps, police] = &features.buildings[..] else { panic!("{features:?}") };
    assert_eq!((hospital.height_m, hospital.material), (Some(31.5), Some(Material::Wood)));
    assert_eq!((hospital.shelter, hospital.entrances.len()), (Shelter::Hospital, 1));
    assert_eq!((pumps.is_open_below, pumps.facility), (true, Some(Facility::GasStation)));
    assert_eq!((police.floors, police.facility), (Some(4), Some(Facility::Centre)));
    assert_eq!(report.dropped["buildings under the ground"], ["way 7"]);
    assert!(features.hydrants[0].distance(dvec2(50.0, 50.0)) < 0.02);
}

#[test]
fn a_building_with_no_height_is_guessed_from_its_neighbours_or_its_kind() {
    let (features, _) = Drawing::default()
        .square(1, (0, 0), 20, "building=yes")
        .square(2, (0, 30), 20, "building=garage")
        .square(3, (400, 0), 20, "building=apartments")
        .square(4, (30, 0), 20, "building=yes building:levels=5")
        .square(5, (60, 0), 20, "building=yes building:levels=30")
        .square(6, (90, 0), 20, "building=yes building:levels=6")
        .read();
    assert_eq!([0, 1, 2].map(|index| features.buildings[index].usual_floors), [6, 1, 4]);
}

#[test]
fn streets_get_their_width_level_and_passages() {
    let cases = [
        ("highway=residential", Some((7.0, 0, true))),
        ("highway=primary lanes=4 sidewalk=both", Some((17.0, 0, true))),
        ("highway=footway width=3,5 layer=1", Some((3.5, 0, false))),
        ("highway=service access=private tunnel=building_passage", Some((4.0, 0, true))),
        ("highway=steps bridge=yes", Some((2.0, 1, false))),
        ("highway=motorway oneway=yes foot=no tunnel=yes layer=-2", Some((7.0, -2, true))),
        ("highway=path bridge=no width=4000", Some((2.0, 0, false))),
        ("highway=path access=no", None),
        ("highway=footway indoor=yes", None),
        ("highway=proposed", None),
        ("route=ferry", None),
    ];
    for (tags, expected) in cases {
        let (features, _) = Drawing::default().way(1, &[(0, 0), (50, 0)], tags).read();
        let found = features.streets.first().map(|it| (it.width_m, it.level, it.has_passages));
        assert_eq!(found, expected, "{tags}");
    }
}

#[test]
fn open_land_is_ground_and_open_water_is_water() {
    let cases = [
        ("highway=pedestrian area=yes", true, false),
        ("highway=pedestrian", false, false),
        ("leisure=park", true, false),
        ("amenity=parking", true, false),
        ("amenity=parking parking=underground", false, false),
        ("natural=water", false, true),
        ("leisure=swimming_pool indoor=yes", false, false),
    ];
    for (tags, is_ground, is_water) in cases {
        let (features, _) = Drawing::default().square(1, (0, 0), 50, tags).read();
        let found = [&features.grounds, &features.waters].map(|shapes| covers(shapes, 25.0, 25.0));
        assert_eq!(found, [is_ground, is_water], "{tags}");
    }
    let river = village().way(3, &[(0, 90), (50, 90)], "waterway=river");
    let (features, _) = river.way(4, &[(50, 90), (99, 90)], "waterway=river tunnel=culvert").read();
    assert!(covers(&features.waters, 25.0, 95.0) && !covers(&features.waters, 75.0, 90.0));
}

#[test]
fn the_sea_is_to_the_right_of_a_coastline_that_ends_anywhere() {
    let (features, _) = village()
        .way(3, &[(0, -50), (450, -80)], "natural=coastline")
        .way(4, &[(-200_000, -900), (-300, -50), (0, -50)], "natural=coastline")
        .square(5, (0, -300), 50, "natural=coastline")
        .read();
    let places = [(0.0, -100.0), (490.0, -490.0), (-490.0, -100.0), (0.0, 400.0), (25.0, -275.0)];
    assert_eq!(
        places.map(|(x, y)| covers(&features.waters, x, y)),
        [true, true, true, false, false]
    );
}

#[test]
fn a_river_whose_far_ends_are_missing_lies_between_its_banks() {
    let (features, report) = village()
        .way(3, &[(-600, 100), (600, 100)], "")
        .way(4, &[(-600, 200), (600, 220)], "")
        .multipolygon(1, &[(3, "outer"), (4, "outer"), (77, "outer")], "natural=water")
        .read();
    assert_eq!(
        [50.0, 150.0, 300.0].map(|y| covers(&features.waters, 0.0, y)),
        [false, true, false]
    );
    assert_eq!(report.repaired["waters whose shore had gaps"], ["relation 1"]);
}
