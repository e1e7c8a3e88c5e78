use crate::*;
use rescuesim_geometry::Relief;

const FIELD: &str = "map = { walkable = 'POLYGON ((0 0, 100 0, 100 60, 0 60, 0 0))', cell = 1 }\n";

fn heights<const N: usize>(relief: &Relief, points: [[f64; 2]; N]) -> [f64; N] {
    points.map(|point| (relief.height_at(point.into()) * 1000.0).round() / 1000.0)
}

#[test]
fn areas_and_lines_are_cut_and_filled_in_order() {
    let (pit, heap) = (rectangle(20, 20, 60, 40), rectangle(80, 40, 90, 50));
    let earthworks = format!(
        "earthwork = [
          {{ area = {pit}, height = -10, slope = 2 }},
          {{ area = {heap}, height = 3, slope = 0.5 }},
          {{ line = [[40, 0, 0], [40, 30, -10]], width = 4, slope = 1 }}]"
    );
    let relief = load(&format!("{FIELD}{earthworks}"), &[], &[]).map.relief.unwrap();
    assert_eq!(relief.size().to_array(), [101, 61]);
    assert_eq!(heights(&relief, [[25.0, 30.0], [18.0, 30.0], [10.0, 30.0]]), [-10.0, -6.0, 0.0]);
    assert_eq!(heights(&relief, [[85.0, 45.0], [85.0, 38.0], [85.0, 30.0]]), [3.0, 2.0, 0.0]);
    // The ramp is a cutting above the pit's side, and an embankment on its floor.
    assert_eq!(heights(&relief, [[42.0, 9.0], [44.0, 9.0], [40.0, 24.0]]), [-3.0, -1.0, -8.0]);
}

#[test]
fn they_reshape_a_terrain_and_keep_its_cells() {
    let grid = "ncols 3 nrows 2 xllcorner 0 yllcorner 0 cellsize 10 5 5 5 5 5 5";
    let dyke = "earthwork = [{ line = [[0, 0, 8], [0, 20, 8]], slope = 0.2 }]";
    let scenario = load(&format!("map.terrain = 'a.asc'\n{dyke}"), &[("a.asc", grid)], &[]);
    let relief = scenario.map.relief.unwrap();
    assert_eq!(relief.cell_m, 10.0);
    assert_eq!(heights(&relief, [[0.0, 10.0], [10.0, 10.0], [30.0, 10.0]]), [8.0, 6.0, 5.0]);
}

#[test]
fn they_keep_the_terrain_beyond_the_map() {
    let grid = "ncols 4 nrows 1 xllcorner 0 yllcorner 0 cellsize 100 0 0 40 90";
    let dyke = "earthwork = [{ line = [[0, 0, 2], [0, 20, 2]] }]";
    let set = ["map.terrain=a.asc", "map.cell=10"];
    let relief = load(&format!("{FIELD}{dyke}"), &[("a.asc", grid)], &set).map.relief.unwrap();
    assert_eq!(heights(&relief, [[0.0, 10.0], [350.0, 50.0]]), [2.0, 90.0]);
}

#[test]
fn faulty_ones_are_refused() {
    let with = |keys: &str, set| try_load(&format!("{FIELD}earthwork = [{{ {keys} }}]"), &[], set);
    let (near, far) = (rectangle(20, 20, 60, 40), rectangle(900, 20, 960, 40));
    assert_refused(with(&format!("area = {near}"), &[]), ":2:", "neither", "`height`");
    assert_refused(with("line = [[1, 1, 1]]", &[]), ":2:", "neither", "two or more");
    assert_refused(
        with(&format!("area = {far}, height = 2"), &[]),
        ":2:",
        "off the map",
        "coordinates",
    );
    let vast = ["map.walkable=POLYGON((0 0,9000 0,9000 9000,0 0))"];
    assert_refused(
        with(&format!("area = {near}, height = 2"), &vast),
        ":1:",
        "9001 x 9001",
        "larger",
    );
    assert_refused(try_load(FIELD, &[], &[]), ":1:", "no effect", "[[earthwork]]");
}
