//! Runs the crowd paper's five experiments at its sizes, and makes our versions of its Tables 3 to 8.
//! `docs/experiments.md` says what the columns mean.

mod lab;
mod paper;
mod table;

pub use lab::{Frame, Lab, Order, Played};
pub use table::Table;

/// One of the paper's experiments.
pub struct Experiment {
    /// Also that of its bundled scenario.
    pub name: &'static str,
    pub run: fn(&Lab) -> anyhow::Result<Vec<Table>>,
}

pub const EXPERIMENTS: [Experiment; 5] = [
    Experiment { name: "campus", run: paper::campus },
    Experiment { name: "canteen", run: paper::canteen },
    Experiment { name: "shoal", run: paper::shoal },
    Experiment { name: "fishing", run: paper::fishing },
    Experiment { name: "mine", run: paper::mine },
];
