use crate::*;
use glam::DVec2;
use rescuesim_geometry::Relief;

const HEADER: &str = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n";
const ALONE: &str = "map.terrain = 'hill.asc'";

fn relief(grid: &str) -> Relief {
    load(ALONE, &[("hill.asc", grid)], &[]).map.relief.unwrap()
}

#[test]
fn every_spelling_of_a_grid_gives_the_same_heights() {
    let heights = vec![4.0, 5.0, 6.5, 1.0, 2.0, 3.0];
    let wanted = Relief { first: DVec2::splat(5.0), cell_m: 10.0, columns: 3, heights };
    for grid in [
        &format!("{HEADER}NODATA_value -9999\n1 2 3\n4 5 6.5\n"),
        &format!("\u{feff}{HEADER}\n 1 2 3 \n 4 5 6.5 \n\n").to_uppercase().replace('\n', "\r\n"),
        "nrows\t2 ncols 3 XLLCENTER 5 yllcenter 5,0 dx 10 dy 1e1 1 2 3,0 4 5 6,5",
    ] {
        assert_eq!(relief(grid), wanted, "{grid}");
    }
}

#[test]
fn a_far_grid_alone_is_the_ground_and_one_under_a_drawn_map_changes_no_area() {
    let grid = HEADER.replace("xllcorner 0", "xllcorner 500100") + "1 2 3 4 5 6";
    let map = load(&format!("{ALONE}\n[[group]]\ncount = 5"), &[("hill.asc", &grid)], &[]).map;
    assert_eq!((map.origin.x, map.bounds().size()), (500_000.0, dvec2(30.0, 20.0)));
    assert_eq!(map.relief.unwrap().height_at(dvec2(110.0, 15.0)), 1.5);

    let grid = format!("{HEADER}1 2 3 4 5 6");
    let map = load(HALL, &[("hill.asc", &grid)], &["map.terrain=hill.asc"]).map;
    assert_eq!((map.areas, map.relief), (load(HALL, &[], &[]).map.areas, Some(relief(&grid))));
}

#[test]
fn holes_in_a_slope_are_filled_with_the_slope_and_oblong_cells_are_squared() {
    let slope = |point: DVec2| 100.0 + 0.3 * point.x - 0.1 * point.y;
    let points =
        || (0..40).rev().flat_map(|y| (0..80).map(move |x| dvec2(x.into(), 2.0 * f64::from(y))));
    for (key, hole) in [("", "-9999"), ("", "nan"), ("nodata_value -3.4028235e38", "-3.40282e38")] {
        let is_hole = |point: DVec2| point.distance(DVec2::splat(40.0)) < 20.0;
        let cell = |point| if is_hole(point) { hole.into() } else { slope(point).to_string() };
        let cells = Vec::from_iter(points().map(cell)).join(" ");
        let filled =
            relief(&format!("ncols 80 nrows 40 xllcenter 0 yllcenter 0 dx 1 dy 2 {key} {cells}"));
        let errors = points().map(|point| (filled.height_at(point) - slope(point)).abs());
        let worst_m =
            errors.fold(0.0, |worst: f64, error| if error < worst { worst } else { error });
        assert!(worst_m < 0.3, "{hole}: {worst_m}");
    }
}

#[test]
fn a_bad_grid_is_refused_with_its_file_and_line() {
    let with = |from, to| HEADER.replace(from, to) + "1 2 3\n4 5 6";
    let cases = [
        (format!("{HEADER}1 2 3\n4"), ":7:", "cut off after 4 of its 3 x 2", "again"),
        (format!("{HEADER}1 2 3\n4 5 6\n7"), ":8:", "goes on after", "`nrows`"),
        (format!("{HEADER}1,2,3\n4,5,6"), ":6:", "not a number", "spaces"),
        (format!("{HEADER}1 2 3\n4 -32768 6"), ":7:", "over 12000 m", "NODATA_value"),
        (format!("{HEADER}{}", "-9999 ".repeat(6)), ":6:", "no cell", "has data"),
        ("north: 20\nsouth: 0".into(), ":1:", "no key of an ESRI", "begins with ncols"),
        (String::new(), "", "no `ncols`", "begins with ncols"),
        (with("cellsize 10", "cellsize 0.0008"), ":5:", "between 0.01 and", "not degrees"),
        (with("ncols 3", "ncols 1e18"), ":1:", "over the limit", "cut out"),
        (with("nrows 2", "nrows 0"), ":2:", "no number of cells", "from 1"),
    ];
    for (grid, line, problem, remedy) in cases {
        let loaded = try_load(ALONE, &[("hill.asc", &grid)], &[]);
        assert_refused(loaded, &format!("hill.asc{line}"), problem, remedy);
    }
    let far = with("yllcorner 0", "yllcorner 10");
    let loaded = try_load(HALL, &[("hill.asc", &far)], &["map.terrain=hill.asc"]);
    assert_refused(loaded, "--set", "hill.asc reaches from (0, 10)", "same coordinates");
    let loaded = try_load(ALONE, &[("hill.asc", &with("cellsize 10", "cellsize 9000"))], &[]);
    assert_refused(loaded, "scene.toml:1:", "this map reaches", "25000 m");
}

#[test]
fn a_building_may_give_its_height() {
    let house = format!("{HALL}[[building]]\nid = 7\nfloors = 4\narea = {}", rectangle(5, 2, 9, 6));
    let with =
        |height: &str| try_load(&house, &[], &[format!("building.0.height={height}").as_str()]);
    assert_eq!(with("10.5").unwrap().map.areas[0].height, 10.5);
    assert_refused(with("0"), "--set", "height", "");
}
