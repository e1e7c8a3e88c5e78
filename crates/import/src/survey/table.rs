//! Table 2 of the crowd paper: how much data each step leaves.

use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub points: u64,
    pub triangles: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.points += other.points;
        self.triangles += other.triangles;
    }
}

/// As in the paper, a vertex is one corner of one polygon.
pub fn of(original: Counts, cropped: Counts, reduced: Counts) -> String {
    let line = |name: &str, [points, polygons, vertices]: [String; 3]| {
        format!("{name:<16}{points:>14}{polygons:>14}{vertices:>14}")
    };
    let row = |name, Counts { points, triangles }| {
        line(name, [points, triangles, 3 * triangles].map(in_thousands))
    };
    [
        line("Survey data", ["Points", "Polygons", "Vertices"].map(String::from)),
        row("Original data", original),
        row("Cropped data", cropped),
        row("After reduction", reduced),
    ]
    .join("\n")
}

fn in_thousands(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", in_thousands(count / 1000), count % 1000),
    }
}
