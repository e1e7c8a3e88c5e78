use super::*;
use crate::{Area, AreaKind, Polygon, Relief, Travel};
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
        let error = NavMesh::new(&Map { areas, ..Map::default() }).err().unwrap().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

fn is_joined(mesh: &NavMesh, from: DVec2, to: DVec2) -> bool {
    let [from, to] = [from, to].map(|point| mesh.component(mesh.locate(point, 0).unwrap()));
    from == to
}

fn assert_sound(mesh: &NavMesh) {
    for cell in mesh.cells() {
        let sides = mesh.sides_of(cell);
        assert!(mesh.cells_at(mesh.middle(cell)).any(|found| found == cell));
        for (side, next) in sides.iter().zip(sides.iter().cycle().skip(1)) {
            assert!(side.cell == cell && side.segment.to.distance(next.segment.from) < 1e-9);
            let Some(twin) = side.twin else { continue };
            let back = mesh.side(twin);
            assert!(mesh.cell(back.cell).sides.contains(&twin.0));
            assert!(std::ptr::eq(mesh.side(back.twin.unwrap()), side));
            assert!(back.segment.from.distance(side.segment.to) < 0.01);
        }
    }
}

/// A street of two areas, from x = 0 to 20 and 4 m wide.
fn street() -> Map {
    let mut areas = vec![room(1, [0.0, 0.0], [10.0, 4.0]), room(2, [10.0, 0.0], [20.0, 4.0])];
    (areas[0].neighbours[1], areas[1].neighbours[3]) = (Some(AreaId(2)), Some(AreaId(1)));
    Map { areas, ..Map::default() }
}

#[test]
fn obstacles_close_a_street_when_they_leave_less_than_a_body_and_open_it_when_they_go() {
    let (map, mut rng) = (street(), ChaCha8Rng::seed_from_u64(3));
    let mut mesher = Mesher::new(&map).unwrap();
    for _ in 0..400 {
        // Two heaps whose tips face each other, or one whose tip faces the kerb.
        let (gap_m, x): (f64, f64) = (rng.random_range(0.0..0.6), rng.random_range(8.5..11.5));
        let low_tip = DVec2::new(x, if rng.random() { 0.0 } else { rng.random_range(0.5..3.0) });
        let high_tip = low_tip + DVec2::Y * gap_m;
        let mut heap = |tip: DVec2, base_y: f64| {
            let mut foot = |sign: f64| DVec2::new(x + sign * rng.random_range(0.2..4.0), base_y);
            Polygon { rings: vec![vec![tip, foot(-1.0), foot(1.0)]] }
        };
        let heaps = [heap(low_tip, -0.5), heap(high_tip, 4.5)];
        map.areas.iter().for_each(|area| mesher.obstruct(area, &heaps));
        let mesh = mesher.mesh();
        assert_sound(&mesh);
        let is_open = is_joined(&mesh, DVec2::new(1.0, 2.0), DVec2::new(19.0, 2.0));
        assert!(
            if is_open { gap_m > LEAST_GAP_M } else { gap_m < LEAST_GAP_M + 0.05 },
            "{heaps:?}"
        );
    }
    map.areas.iter().for_each(|area| mesher.obstruct(area, &[]));
    assert_eq!(mesher.mesh().cells().len(), 2);
}

#[test]
fn heaps_of_any_shape_leave_a_sound_mesh() {
    let (map, mut rng) = (street(), ChaCha8Rng::seed_from_u64(4));
    let mut mesher = Mesher::new(&map).unwrap();
    for _ in 0..300 {
        let mut heap = || {
            let middle = DVec2::new(rng.random_range(0.0..20.0), rng.random_range(0.0..4.0));
            let corner =
                |k: i32| middle + DVec2::from_angle(f64::from(k)) * rng.random_range(0.3..1.5);
            Polygon { rings: vec![(0..6).map(corner).collect()] }
        };
        let heaps: Vec<_> = (0..14).map(|_| heap()).collect();
        map.areas.iter().for_each(|area| mesher.obstruct(area, &heaps));
        let mesh = mesher.mesh();
        assert_sound(&mesh);
        assert!(
            mesh.cells().all(|cell| heaps.iter().all(|heap| !heap.contains(mesh.middle(cell))))
        );
    }
}

#[test]
fn a_crack_between_two_houses_is_no_way_and_is_named() {
    let mut yard = room(1, [0.0, 0.0], [20.0, 20.0]);
    for (min_x, max_x) in [(0.1, 10.0), (10.01, 19.9)] {
        yard.shape
            .rings
            .extend(Polygon::rectangle(DVec2::new(min_x, 8.0), DVec2::new(max_x, 12.0)).rings);
    }
    let yard = Area::new(yard.id, yard.kind, yard.shape);
    let mesh = NavMesh::new(&Map { areas: vec![yard], ..Map::default() }).unwrap();
    assert_sound(&mesh);
    assert!(!is_joined(&mesh, DVec2::new(10.0, 2.0), DVec2::new(10.0, 18.0)));
    assert_eq!(mesh.sealed_gaps().len(), 6);
}

#[test]
fn a_near_corner_beyond_a_hairpin_is_not_the_first_bend() {
    let gap = |left: [f64; 2], right: [f64; 2]| Gap {
        ends: [left.into(), right.into()],
        berths_m: [0.15; 2],
    };
    let gaps = [gap([0.0, 12.0], [0.5, 8.0]), gap([6.0, -1.0], [3.0, 2.0])];
    let bend = first_bend([0.25, 0.0].into(), gaps.into_iter(), || [5.0, -2.0].into());
    assert_eq!(bend.corner, [0.5, 8.0].into());
}

/// A yard on cells of 2 m.
fn yard_on(mut yard: Area, height: impl Fn(DVec2) -> f64) -> Map {
    let node = |index: u32| dvec2((index % 101).into(), (index / 101).into()) * 2.0;
    let heights = (0..101 * 101).map(|index| height(node(index)) as f32).collect();
    let relief = Some(Relief { first: DVec2::ZERO, cell_m: 2.0, columns: 101, heights });
    yard.kind = AreaKind::Ground;
    Map { areas: vec![yard], relief, ..Map::default() }
}

#[test]
fn a_step_between_two_heights_of_the_grid_has_no_gap_at_any_angle() {
    for turn in 0..24 {
        let way = DVec2::from_angle(f64::from(turn) * 0.13);
        let step = |at: DVec2| if (at - 100.0).dot(way) > 0.3 { 5.0 } else { 0.0 };
        let mesh = NavMesh::new(&yard_on(room(1, [0.0; 2], [200.0; 2]), step)).unwrap();
        let [low, high] = [-20.0, 20.0].map(|m| mesh.locate(way * m + 100.0, 0).unwrap());
        let terraces = mesh.terraces();
        assert_ne!(terraces[low.0 as usize], terraces[high.0 as usize], "{way}");
        assert_eq!(mesh.component(low), mesh.component(high));
    }
}

#[test]
fn cliffs_take_no_ground_from_walkers_and_all_of_theirs_from_wheels() {
    for seed in 0..6 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let waves = dvec2(rng.random_range(0.05..0.2), rng.random_range(0.05..0.2));
        let hills = |at: DVec2| 12.0 * libm::sin(at.x * waves.x) * libm::sin(at.y * waves.y);
        let map = yard_on(yard(rng), hills);
        let size_m2 = |mesh: &NavMesh| -> f64 {
            mesh.cells().map(|cell| Polygon { rings: vec![mesh.corners(cell)] }.area_m2()).sum()
        };
        let mesh = NavMesh::new(&map).unwrap();
        assert!((size_m2(&mesh) - map.areas[0].shape.area_m2()).abs() < 1.0);
        assert!(mesh.cells().any(|cell| mesh.is_cliff(cell)));
        let wheels = Mesher::for_travel(&map, Travel::OnWheels).unwrap().mesh();
        assert!(size_m2(&wheels) < size_m2(&mesh) && !wheels.cells().any(|it| wheels.is_cliff(it)));
        for (cell, at) in std::iter::repeat_with(|| spot(&mesh, rng)).take(200) {
            let slope = map.relief.as_ref().unwrap().slope(at, 1.0).length();
            assert!(slope < 1.1 || mesh.is_cliff(cell), "{slope} at {at}");
        }
    }
}

#[test]
fn a_path_goes_round_a_crag() {
    let crag = |at: DVec2| (80.0 - 2.0 * at.distance(DVec2::splat(100.0))).clamp(0.0, 20.0);
    let mesh = NavMesh::new(&yard_on(room(1, [0.0; 2], [200.0; 2]), crag)).unwrap();
    let [from, to] =
        [20.0, 180.0].map(|x| dvec2(x, 100.0)).map(|at| (mesh.locate(at, 0).unwrap(), at));
    let points = [vec![from.1], mesh.path(from, to, |_| 1.0).unwrap()].concat();
    let legs = points.array_windows().map(|&[from, to]| Segment { from, to });
    let nearest_m = legs.map(|leg| leg.distance_to(DVec2::splat(100.0))).fold(f64::MAX, f64::min);
    assert!((39.0..45.0).contains(&nearest_m), "{nearest_m}");
}
