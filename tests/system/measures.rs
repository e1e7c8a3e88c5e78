use crate::support::*;

/// Far from (0, 0), two walk east at 1 m/s, one of them after 10 s, and one walks west.
fn passage() -> Desk {
    let desk = Desk::new();
    desk.write(
        "village.toml",
        r#"duration = "40s"
        cycle = "0.5s"
        map.walkable = "POLYGON ((-9020 0, -9000 0, -9000 10, -9020 10, -9020 0))"
        exit = [
          { name = "=east", area = "POLYGON ((-9001 0, -9000 0, -9000 10, -9001 10, -9001 0))" },
          { name = "west", area = "POLYGON ((-9020 0, -9019 0, -9019 10, -9020 10, -9020 0))" },
        ]
        group = [
          { name = "early", at = [[-9015, 2.5]], speed = 1.0, exit = "=east" },
          { at = [[-9015, 4.5]], speed = 1.0, exit = "=east", delay = "10s" },
          { at = [[-9005, 7.5]], speed = 1.0, exit = "west" },
          { at = [[-9017.5, 9.5]], delay = "1h" },
        ]"#,
    );
    desk.run("out", "--in-process");
    desk
}

/// What it printed, and its table without the headings.
fn measure(desk: &Desk, line: &str) -> (String, Vec<Vec<String>>) {
    let printed = desk.expect(0, &format!("measure out {line} --csv table.csv"));
    let cells = |line: &str| line.split(',').map(String::from).collect();
    (printed, desk.read("table.csv").lines().skip(1).map(cells).collect())
}

fn column(rows: &[Vec<String>], index: usize) -> Vec<&str> {
    rows.iter().map(|row| &*row[index]).collect()
}

#[track_caller]
fn assert_near(cell: &str, expected: f64, tolerance: f64) {
    assert!((cell.parse::<f64>().unwrap() - expected).abs() <= tolerance, "{cell}, not {expected}");
}

#[test]
fn egress_has_each_persons_time_and_exit() {
    let (printed, rows) = measure(&passage(), "egress");
    assert_mentions(&printed, &["3 of 4 are out after 40 s", "=east", "west"]);
    assert_eq!(column(&rows, 1), ["early", "1", "2", "3"]);
    assert_eq!(column(&rows, 5), ["'=east", "'=east", "west", ""]);
    for (row, out_s) in rows.iter().zip([14.5, 24.5, 14.5]) {
        assert_near(&row[3], out_s, 1.0);
    }
}

#[test]
fn flow_counts_each_way_within_the_window_and_the_group() {
    let desk = passage();
    let (printed, rows) = measure(&desk, "flow -9012 0 -9012 10");
    assert_mentions(&printed, &["both ways    3 crossings", "to its left  1 crossings"]);
    assert_eq!(column(&rows, 2), ["right", "left", "right"]);
    assert_eq!(rows[2][3..], ["1", "2"]);
    assert_near(&rows[0][0], 3.5, 0.6);
    for (options, ids) in [("--since 5s --until 10s", ["3"]), ("--group early", ["1"])] {
        let (_, rows) = measure(&desk, &format!("flow -9012 0 -9012 10 {options}"));
        assert_eq!(column(&rows, 1), ids);
    }
}

#[test]
fn density_forgets_those_who_have_left() {
    let desk = passage();
    let (_, rows) = measure(&desk, "density map.asc --cell 2 --since 30s");
    assert_eq!(rows, [["-9017.0", "9.0", "0.25"]]);
    assert_eq!([9.5, 7.5].map(|y| grid_value(&desk.read("map.asc"), -9017.5, y)), [0.25, 0.0]);
    assert_mentions(&measure(&desk, "density --cell 20 --peak").0, &["highest 0.010 /m2"]);
}

#[test]
fn entropy_is_highest_while_two_pass_each_other() {
    let (_, rows) = measure(&passage(), "entropy --radius 6 --since 1s --until 5s");
    assert_eq!((rows.len(), &*rows[8][0], &*rows[8][1]), (9, "5.0", "2"));
    assert_near(&rows[0][4], 0.0, 0.0);
    assert_near(&rows[8][4], 1.0, 0.01);
}

#[test]
fn bias_compares_with_the_straight_line_or_with_another_run() {
    let desk = passage();
    let (printed, rows) = measure(&desk, "bias");
    assert_mentions(&printed, &["3 paths", "1 left out"]);
    assert_near(&rows[0][3], 0.0, 0.05);
    desk.run("aside", "--in-process --set group.0.at=[[-9015,1.5]]");
    let (_, rows) = measure(&desk, "bias --against aside --nodes 7 --group 0");
    assert_near(&rows[0][3], 7.0 * 1.0 / 14.0, 0.05);
}

#[test]
fn the_export_keeps_to_the_groups_that_are_named() {
    let desk = passage();
    desk.expect(0, "export out trajectories walk.txt --group early --group 2 --level 0");
    let walk = desk.read("walk.txt");
    let ids = walk.lines().skip(2).map(|line| line.split(' ').next().unwrap());
    assert_eq!(Vec::from_iter(std::collections::BTreeSet::from_iter(ids)), ["1", "3"]);
}

#[test]
fn bad_requests_are_refused_with_the_cause() {
    let desk = passage();
    for (line, cause) in [
        ("egress --group erly", "did you mean `early`?"),
        ("egress --level -1", "no level -1"),
        ("egress --csv out/cycles.csv", "part of the run"),
        ("flow 0 0 1 1", "off the map"),
        ("flow -9012 1 -9012 1", "two different points"),
        ("entropy --radius nan", "give 0.1 to 20"),
        ("entropy --since 1min", "ends at 40 s"),
        ("density --since 2s --until 1s", "no cycle ends between"),
        ("density --cell 0", "--cell is 0"),
        ("bias --nodes 1", "give 2 to 1000"),
        ("bias --against nowhere", "cannot open nowhere"),
    ] {
        assert_mentions(&desk.expect(2, &format!("measure out {line}")), &[cause]);
    }
}

#[test]
fn things_are_counted_apart_and_storeys_are_measured_apart() {
    let desk = Desk::new();
    desk.write(
        "village.toml",
        r#"duration = "2s"
        map.walkable = "POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0))"
        floor = [{ level = 1, walkable = "POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0))" }]
        group = [
          { at = [[2.5, 2.5]] },
          { at = [[2.5, 2.5]], level = 1 },
          { name = "tables", kind = "furniture", at = [[7.5, 7.5]] },
        ]"#,
    );
    assert_mentions(&desk.expect(0, "check village.toml"), &["people 2, agents 0, others 1"]);
    assert_eq!(desk.run("out", "--in-process")["people"]["total"], 2);
    let last_frame = |options: &str| {
        desk.expect(0, &format!("export out trajectories walk.txt {options}"));
        let walk = desk.read("walk.txt");
        let lines = walk.lines().filter(|line| line.split(' ').nth(1) == Some("2"));
        Vec::from_iter(lines.map(String::from))
    };
    let (below, above) = ("1 2 2.500 2.500 0.000 1", "2 2 2.500 2.500 3.000 1");
    assert_eq!(last_frame(""), [below, above]);
    assert_eq!(last_frame("--level 1"), [above]);
    assert_eq!(last_frame("--group tables"), ["3 2 7.500 7.500 0.000 9"]);
    assert_mentions(&desk.expect(2, "measure out density"), &["choose one with --level"]);
    assert_eq!(measure(&desk, "density --level 0").1, [["2.5", "2.5", "1.0"]]);
}
