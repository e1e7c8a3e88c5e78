use crate::*;
use rescuesim_world::standard::*;

/// Checks every pair and every wall, with no index to trust.
fn assert_sound(scenario: &Scenario) {
    let points: Vec<_> = positions(scenario).iter().map(|point| point.as_dvec2()).collect();
    let edges = scenario.map.areas.iter().flat_map(|area| area.edges());
    let walls: Vec<_> = edges.filter(|edge| edge.neighbour.is_none()).collect();
    for (index, (&point, area)) in points.iter().zip(column(scenario, AREA)).enumerate() {
        let area = scenario.map.area(rescuesim_geometry::AreaId(area)).unwrap();
        assert!(area.shape.contains(point), "{point} is not in its area");
        assert!(scenario.map.exits.iter().all(|exit| !exit.shape.contains(point)));
        assert!(walls.iter().all(|wall| wall.segment.nearest_to(point).distance(point) >= 0.2));
        assert!(points[..index].iter().all(|other| other.distance(point) >= 0.4), "{point}");
    }
}

fn crowd(side_m: i32, counts: &[usize]) -> String {
    let groups = String::from_iter(counts.iter().map(|count| format!("{{ count = {count} }},")));
    format!("map.walkable = {}\ngroup = [{groups}]", rectangle(0, 0, side_m, side_m))
}

#[test]
fn bodies_keep_their_distance_at_every_density() {
    for counts in [&[10][..], &[300], &[400], &[500], &[620], &[100, 150], &[300, 300], &[20, 580]]
    {
        let scenario = load(&crowd(10, counts), &[], &[]);
        assert_eq!(positions(&scenario).len(), counts.iter().sum::<usize>());
        assert_sound(&scenario);
    }
    assert_sound(&rescuesim_scenario::load("town", &[]).unwrap());
}

#[test]
fn distances_survive_rounding_in_the_far_corner_of_the_largest_map() {
    let (map, corner) =
        (rectangle(0, 0, 25_000, 25_000), rectangle(24_990, 24_990, 25_000, 25_000));
    let groups = format!("[{{ count = 650, area = {corner} }}, {{ count = 1000 }}]");
    assert_sound(&load(&format!("map.walkable = {map}\ngroup = {groups}"), &[], &[]));
}

#[test]
fn as_many_fit_as_the_refusal_says() {
    let refusal = try_load(&crowd(10, &[5000]), &[], &[]);
    assert_refused(refusal.clone(), "scene.toml:2:", "5000 do not fit", "lower the count");
    let report = refusal.unwrap_err().to_string();
    let fitting = report.split_once("only ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    assert_sound(&load(&crowd(10, &[fitting]), &[], &[]));
    assert!(try_load(&crowd(10, &[fitting + 1]), &[], &[]).is_err());
}

#[test]
fn a_crowd_is_even_at_large_and_irregular_up_close() {
    let points = positions(&load(&crowd(60, &[3600]), &[], &[]));
    let mut counts = [0; 9];
    points.iter().for_each(|p| counts[(p.x / 20.0) as usize * 3 + (p.y / 20.0) as usize] += 1);
    // Three standard deviations of a Poisson count.
    assert!(counts.iter().all(|count| (340..=460).contains(count)), "{counts:?}");
    let nearest = |point: &Vec2| {
        let others = points.iter().filter(|other| *other != point);
        others.map(|other| other.distance(*point)).fold(f32::MAX, f32::min)
    };
    let gaps: Vec<_> = points.iter().map(nearest).collect();
    assert!(gaps.iter().filter(|&&gap| gap < 0.5).count() > 500);
    assert!(gaps.iter().filter(|&&gap| gap > 0.9).count() > 200);
}

#[test]
fn ids_follow_position() {
    let points = positions(&load(&crowd(60, &[3600]), &[], &[]));
    let steps_m: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    // In random order the mean step would be 31 m.
    assert!(steps_m / 3600.0 < 2.0, "{steps_m}");
}

#[test]
fn the_seed_decides_and_each_group_has_its_own_stream() {
    let group = |x| format!("[[group]]\ncount = 30\narea = {}\n", rectangle(x, 0, x + 5, 10));
    let place =
        |set: &[&str]| positions(&load(&format!("{HALL}{}{}", group(2), group(12)), &[], set));
    assert_eq!(place(&[]), place(&[]));
    assert_ne!(place(&[]), place(&["seed=2"]));
    assert_eq!(place(&[])[30..], place(&["group.0.count=10"])[10..]);
}

#[test]
fn people_start_only_where_they_have_a_way_out() {
    let house = rectangle(5, 2, 15, 8);
    let house = format!("[[building]]\nid = 1\narea = {house}\ndoors = [{{ at = [5, 5] }}]");
    let toml = format!("{HALL}{house}\n[[group]]\ncount = 200");
    let outdoors = load(&toml, &[], &[]);
    assert!(!column(&outdoors, AREA).contains(&1));
    let anywhere = load(&toml, &[], &[&format!("group.0.area={}", rectangle(-5, -5, 45, 15))]);
    assert!(column(&anywhere, AREA).contains(&1));
    assert!(anywhere.notes[0].starts_with("100 m2 of `group.0.area` stay empty"));
    for scenario in [outdoors, anywhere] {
        assert!(positions(&scenario).iter().all(|point| point.x < 20.0));
        assert_sound(&scenario);
    }
}

#[test]
fn a_given_spot_that_is_not_clear_means_waiting() {
    let at = "[[group]]\nat = [[5, 5], [5.4, 5], [5.1, 5.1], [9, 0.2], [12, 0.1]]";
    let scenario = load(&format!("{HALL}{at}"), &[], &[]);
    assert_eq!(column(&scenario, STATUS), [PRESENT, PRESENT, WAITING, PRESENT, WAITING]);
    assert!(scenario.notes[0].starts_with("2 of `group.0`"));
}
