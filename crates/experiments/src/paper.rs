//! The rows of each table, with the figures that the paper gives for its own method.

use crate::lab::{DISORDER, Lab, Played, Trial, disorder};
use crate::table::Table;
use anyhow::Result;
use rescuesim_record::Replay;

const SIZES: [u32; 2] = [100, 500];

pub fn campus(lab: &Lab) -> Result<Vec<Table>> {
    let trial = |count: u32, path: &str| Trial {
        scenario: "campus",
        label: format!("{count}-{path}"),
        sets: format!("group.0.count={count} crowd.path={path}"),
    };
    let mut times = Table::new("Table 3. Outdoor quake: time", &[&["People"], &Played::COSTS]);
    for count in [50, 100] {
        let played = lab.time(&trial(count, "variable-rotation"))?;
        times.add(&[&[count.to_string()], &played.costs("26 to 35")]);
    }
    let (varied, run) = lab.time_and_record(&trial(500, "variable-rotation"))?;
    times.add(&[&["500".into()], &varied.costs("26 to 35")]);

    let title = "Table 4. Outdoor quake: the ways of 500 people, against the shortest";
    let mut ways = Table::new(title, &[&["Method"], &Played::EGRESS, &DISORDER]);
    let (shortest, reference) = lab.record(&trial(500, "funnel"))?;
    let (minimal, other) = lab.record(&trial(500, "minimal-rotation"))?;
    for (method, played, run, paper) in [
        ("Variable-Rotation", varied, &run, "1 to 25"),
        ("Minimal rotation", minimal, &other, "0.5 to 5"),
        ("Shortest way", shortest, &reference, "0.5 to 5"),
    ] {
        ways.add(&[&[method.into()], &played.egress(), &disorder(run, &reference, paper)?]);
    }
    Ok(vec![times, ways])
}

pub fn canteen(lab: &Lab) -> Result<Vec<Table>> {
    let title = "Table 5. Indoor quake: egress, with a piece of furniture for each person";
    let headings = ["People", "Room", "Method"];
    let mut table =
        Table::new(title, &[&headings, &Played::EGRESS, &["Paper, s"], &Played::COSTS[..2]]);
    let rooms = [("unchanging", "quake=[] door=[]"), ("changing", "")];
    // The paper's two differ in the front and in the way, so the two between them are controls.
    let methods = [
        ("Extrusion", "funnel", true),
        ("Control: no front, shortest way", "funnel", false),
        ("Control: front, Variable-Rotation", "variable-rotation", true),
        ("Variable-Rotation", "variable-rotation", false),
    ];
    for (count, paper_s) in SIZES.into_iter().zip(["30 to 40", "110 to 200"]) {
        for (room, changes) in rooms {
            for (method, path, has_front) in methods {
                let (front, start) =
                    if has_front { ("-front", "extrusion.0.start=0s") } else { ("", "") };
                let keys = format!("crowd.path={path} {start}");
                let played = lab.time(&Trial {
                    scenario: "canteen",
                    label: format!("{count}-{room}-{path}{front}"),
                    sets: format!("group.0.count={count} group.1.count={count} {changes} {keys}"),
                })?;
                let what = [count.to_string(), room.into(), method.into()];
                table.add(&[&what, &played.egress(), &[paper_s.into()], &played.costs("")[..2]]);
            }
        }
    }
    Ok(vec![table])
}

pub fn shoal(lab: &Lab) -> Result<Vec<Table>> {
    let mut table = Table::new("Table 6. Fish: time", &[&["Strategy", "Fish"], &Played::COSTS]);
    let strategies = [("Three", 0, ["25", "28"]), ("Four", 1, ["29", "32"])];
    for (strategy, group, paper_ms) in strategies {
        for (count, paper_ms) in SIZES.into_iter().zip(paper_ms) {
            let played = lab.time(&Trial {
                scenario: "shoal",
                label: format!("{count}-{}", strategy.to_lowercase()),
                sets: format!("group.{group}.count={count} group.{}.count=0", 1 - group),
            })?;
            table.add(&[&[strategy.into(), count.to_string()], &played.costs(paper_ms)]);
        }
    }
    Ok(vec![table])
}

pub fn fishing(lab: &Lab) -> Result<Vec<Table>> {
    let title = "Table 7. Underwater fishing: time";
    let mut table = Table::new(title, &[&["Strategy", "Fish"], &Played::COSTS]);
    let strategies =
        [("Five", "defend"), ("Six", "nearest"), ("Six", "farthest"), ("Six", "centre")];
    for (strategy, form) in strategies {
        for (count, paper_ms) in SIZES.into_iter().zip(["28", "32"]) {
            let played = lab.time(&Trial {
                scenario: "fishing",
                label: format!("{count}-{form}"),
                sets: format!("group.0.count={count} group.0.strategy={form}"),
            })?;
            table.add(&[
                &[format!("{strategy}: {form}"), count.to_string()],
                &played.costs(paper_ms),
            ]);
        }
    }
    Ok(vec![table])
}

pub fn mine(lab: &Lab) -> Result<Vec<Table>> {
    let title = "Table 8. Mine landslide, with Strategy Six";
    let headings = ["People", "Vertices"];
    let mut table =
        Table::new(title, &[&headings, &Played::EGRESS[..3], &DISORDER, &Played::COSTS]);
    let rows = [
        (100, 1.55, "1 to 25", "21"),
        (500, 1.095, "1 to 30", "43"),
        (500, 0.895, "1 to 30", "87"),
    ];
    for (count, cell_m, paper_rate, paper_ms) in rows {
        let trial = |label: &str, keys: &str| Trial {
            scenario: "mine",
            label: format!("{count}-{cell_m}m{label}"),
            sets: format!("group.0.count={count} map.cell={cell_m} {keys}"),
        };
        let (played, run) = lab.time_and_record(&trial("", ""))?;
        let (_, reference) = lab.record(&trial("-funnel", "crowd.path=funnel"))?;
        let vertices = Replay::open(&run)?.map()?.relief.map_or(0, |relief| relief.heights.len());
        let disorder = disorder(&run, &reference, paper_rate)?;
        table.add(&[
            &[count.to_string(), vertices.to_string()],
            &played.egress()[..3],
            &disorder,
            &played.costs(paper_ms),
        ]);
    }
    Ok(vec![table])
}
