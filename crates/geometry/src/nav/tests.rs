use super::*;
use crate::{Area, AreaKind, Polygon};
use glam::dvec2;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

fn room(id: u32, min: [f64; 2], max: [f64; 2]) -> Area {
    Area::new(AreaId(id), AreaKind::Room, Polygon::rectangle(min.into(), max.into()))
}

fn mesh_of(areas: Vec<Area>) -> NavMesh {
    NavMesh::new(&Map { areas, ..Map::default() }).unwrap()
}

/// A square of 200 m with skewed blocks of very different sizes, and much open ground.
fn yard(rng: &mut ChaCha8Rng) -> Area {
    let mut yard = room(1, [0.0, 0.0], [200.0, 200.0]);
    for (x, y) in (0..5).flat_map(|x| (0..5).map(move |y| (x, y))) {
        let middle = dvec2(x as f64, y as f64) * 40.0 + 20.0;
        let size = rng.random_range(1.0..19.0);
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let ring = corners.map(|(x, y)| middle + dvec2(x, y) * size * rng.random_range(0.7..1.0));
        yard.shape.rings.extend(rng.random_bool(0.7).then(|| ring.to_vec()));
    }
    Area::new(yard.id, yard.kind, yard.shape)
}

fn spot(mesh: &NavMesh, rng: &mut ChaCha8Rng) -> (CellId, DVec2) {
    let points = std::iter::repeat_with(|| dvec2(rng.random(), rng.random()) * 200.0);
    points.filter_map(|point| Some((mesh.locate(point, 0)?, point))).next().unwrap()
}

#[test]
fn convex_cells_cover_the_area_and_know_its_walls() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let yard = yard(&mut rng);
    let mesh = mesh_of(vec![yard.clone()]);
    let covered = mesh.cells().map(|cell| Polygon { rings: vec![mesh.corners(cell)] }.area_m2());
    assert!((covered.sum::<f64>() - yard.shape.area_m2()).abs() < 1e-6);
    for cell in mesh.cells() {
        assert!(mesh.corners(cell).iter().all(|&corner| mesh.contains(cell, corner)));
        assert_eq!(mesh.component(cell), 0);
    }
    for _ in 0..2000 {
        let ((cell, from), (_, to)) = (spot(&mesh, &mut rng), spot(&mesh, &mut rng));
        assert!(yard.shape.contains(from));
        let walls = yard.shape.edges().map(|wall| wall.nearest_to(from).distance(from));
        assert!((mesh.wall_clearance(cell, from, 15.0) - walls.fold(15.0, f64::min)).abs() < 1e-9);
        let hits = yard.shape.edges().filter_map(|wall| Segment { from, to }.crossing(&wall));
        let walk = mesh.walk(cell, from, to);
        assert!(walk.point.distance(from.lerp(to, hits.fold(1.0, f64::min))) < 1e-6);
        assert!(mesh.contains(walk.cell, walk.point));
    }
}

/// Bellman and Ford's search over the corners that see each other.
fn shortest_m(shape: &Polygon, from: DVec2, to: DVec2) -> f64 {
    let beside = |ring: &Vec<DVec2>| {
        let middle = ring.iter().sum::<DVec2>() / ring.len() as f64;
        ring.iter().map(|&corner| corner + (corner - middle) * 1e-6).collect::<Vec<_>>()
    };
    let mut points = vec![from, to];
    points.extend(shape.rings[1..].iter().flat_map(beside));
    let (mut lengths, mut open) = (vec![f64::INFINITY; points.len()], vec![0]);
    lengths[0] = 0.0;
    while !open.is_empty() {
        for a in std::mem::take(&mut open) {
            for b in 0..points.len() {
                let line = Segment { from: points[a], to: points[b] };
                let length = lengths[a] + line.length();
                if length < lengths[b] && shape.edges().all(|wall| line.crossing(&wall).is_none()) {
                    lengths[b] = length;
                    open.push(b);
                }
            }
        }
    }
    lengths[1]
}

#[test]
fn paths_meet_no_wall_and_are_nearly_shortest() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..5 {
        let yard = yard(&mut rng);
        let mesh = mesh_of(vec![yard.clone()]);
        for _ in 0..30 {
            let (from, to) = (spot(&mesh, &mut rng), spot(&mesh, &mut rng));
            let (mut here, mut length) = (from, 0.0);
            for point in mesh.path(from, to, |_| 1.0).unwrap() {
                let walk = mesh.walk(here.0, here.1, point);
                assert_eq!(walk.wall, None);
                length += here.1.distance(point);
                here = (walk.cell, point);
            }
            assert_eq!(here, to);
            let shortest = shortest_m(&yard.shape, from.1, to.1);
            assert!(length < 1.03 * shortest + 0.5, "{length} against {shortest}");
        }
    }
}

#[test]
fn a_path_goes_round_costly_cells() {
    let mut yard = room(1, [0.0, 0.0], [30.0, 30.0]);
    yard.shape.rings.extend(Polygon::rectangle(dvec2(5.0, 5.0), dvec2(25.0, 25.0)).rings);
    let mesh = mesh_of(vec![Area::new(yard.id, yard.kind, yard.shape)]);
    let [from, south, north, to] = [(2.0, 10.0), (15.0, 2.0), (15.0, 28.0), (28.0, 10.0)]
        .map(|point| (mesh.locate(point.into(), 0).unwrap(), DVec2::from(point)));
    assert!(mesh.path(from, to, |_| 1.0).unwrap()[0].y < 5.0);
    let avoiding = mesh.path(from, to, |cell| if cell == south.0 { 10.0 } else { 1.0 });
    assert!(avoiding.unwrap()[0].y > 24.0);
    let shut = |cell| if cell == south.0 || cell == north.0 { f64::INFINITY } else { 1.0 };
    assert_eq!(mesh.path(from, to, shut), None);
}

#[test]
fn areas_are_linked_where_named_edges_run_along_each_other() {
    let (mut hall, mut porch) =
        (room(1, [0.0, 0.0], [10.0, 10.0]), room(2, [10.0, 4.0], [12.0, 6.0]));
    (hall.neighbours[1], porch.neighbours[3]) = (Some(porch.id), Some(hall.id));
    let (shed, mut loft) = (room(3, [-5.0, 0.0], [0.0, 10.0]), room(4, [0.0, 0.0], [10.0, 10.0]));
    loft.level = 1;
    let mesh = mesh_of(vec![hall, porch, shed, loft]);
    let hall = mesh.locate(dvec2(5.0, 5.0), 0).unwrap();
    let area_after = |to| mesh.area_of(mesh.walk(hall, dvec2(5.0, 5.0), to).cell).0;
    assert_eq!([dvec2(11.0, 5.0), dvec2(11.0, 8.0), dvec2(-1.0, 5.0)].map(area_after), [2, 1, 1]);
    assert_eq!(mesh.wall_clearance(hall, dvec2(10.0, 5.0), 5.0), 1.0);
    assert_eq!(mesh.cells().map(|cell| mesh.component(cell)).collect::<Vec<_>>(), [0, 0, 1, 2]);
    assert_eq!(mesh.area_of(mesh.locate(dvec2(5.0, 5.0), 1).unwrap()), AreaId(4));
    let strip = Polygon::rectangle(dvec2(0.0, 4.5), dvec2(11.0, 5.0));
    assert_eq!(mesh.cells_touching(&strip, 0), [CellId(0), CellId(1)]);
}

#[test]
fn faulty_outlines_are_refused() {
    for (corners, problem) in [
        (vec![(0.0, 0.0), (4.0, 4.0), (4.0, 0.0), (0.0, 5.0)], "area 7 crosses itself"),
        (vec![(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)], "area 7 encloses no ground"),
        (vec![], "area 7 encloses no ground"),
        (vec![(0.0, 0.0), (f64::NAN, 1.0), (2.0, 0.0)], "area 7 has a corner at"),
    ] {
        let shape = Polygon { rings: vec![corners.into_iter().map(DVec2::from).collect()] };
        let areas = vec![Area::new(AreaId(7), AreaKind::Ground, shape)];
        let error = NavMesh::new(&Map { areas, ..Map::default() }).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}
