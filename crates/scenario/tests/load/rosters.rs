use crate::*;
use rescuesim_world::standard::*;

fn try_roster(csv: &str) -> Result<Scenario, ScenarioError> {
    try_load(&format!("{HALL}[[group]]\nfrom = 'people.csv'"), &[("people.csv", csv)], &[])
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    for csv in [
        "x,y,time_s,exit\n2.5,3.125,0,west\n4,5,1.5,\n",
        "\u{feff}x,y,time_s,exit\r\n2.5,3.125,,west\r\n\r\n,,,\r\n4,5,1.5",
        "Visitors; May\n\nX; Y ;Time (s);Exit\n2,5;3,125;0;west\n4;5;1,5;\n",
        "name\texit\ttime_s\ty [m]\tx [m]\nAnn, Jr.\twest\t0\t3.125\t2.5\nBo\t\t1.5\t5\t4\n",
        "\"x\",\"y\",\"time_s\",\"exit\"\n\"2,5\",\"3,125\",\"0\",\"west\"\n4,5,\"1,5\",\"\"\n",
    ] {
        let scenario = try_roster(csv).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(positions(&scenario), [Vec2::new(2.5, 3.125), Vec2::new(4.0, 5.0)], "{csv}");
        assert_eq!(column(&scenario, APPEAR_S), [0.0, 1.5]);
        assert_eq!(column(&scenario, STATUS), [PRESENT, WAITING]);
        assert_eq!(column(&scenario, GOAL), [1, 0]);
    }
}

#[test]
fn a_faulty_roster_names_its_line() {
    for (csv, line, problem, remedy) in [
        ("2,3\n4,5", 1, "no header", "start with x,y"),
        ("x,y\n", 1, "nobody", "add a row"),
        ("x,y,X\n2,3,4", 1, "two columns are named `x`", "keep one"),
        ("x,y,time_min\n2,3,4", 1, "`time_min` would be passed over", "name it `time_s`"),
        ("x,y\r\n2,3\r\n\r\n4,five", 4, "`y` is \"five\"", "give a number"),
        ("x,y\n2,NaN", 2, "`y` is \"NaN\"", "give a number"),
        ("x,y\n2,5,3,5", 2, "more cells", "with a point"),
        ("x;y\n2;3\n1,234;3", 3, "\"1,234\", whose comma may mark", "with a point"),
        ("x;y\n2,5;3\n1.234;3", 3, "\"1.234\", in a file with decimal commas", "one way"),
        ("x,y,time_s\n2,3,-1", 2, "`time_s` is -1", "from 0"),
        ("x,y,exit\n2,3,west\n4,3,West", 3, "no exit `West`", "mean `west`"),
        ("x,y\n2,3\n25,3", 3, "(25, 3) is outside", "move it"),
        ("x,y\n35,3", 2, "no way from (35, 3)", "open a way"),
    ] {
        assert_refused(try_roster(csv), &format!("people.csv:{line}:"), problem, remedy);
    }
}
