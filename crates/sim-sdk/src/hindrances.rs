//! Makes and reads the contribution `hinder`. `standard.proto` explains the fields.

use crate::contributions::of_rows;
use crate::{Output, Row, Square};
use glam::DVec2;
use rescuesim_proto::Contribution;
use rescuesim_world::standard::HINDER;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One row of a `hinder`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hindrance {
    pub square: Square,
    /// From 1, in place of the square.
    pub building: f32,
    pub loss: f32,
}

impl Row<6> for Hindrance {
    fn fields(&mut self) -> [(&'static str, &mut f32); 6] {
        let [x, y, side, from] = self.square.fields();
        [x, y, side, from, ("building", &mut self.building), ("loss", &mut self.loss)]
    }
}

/// One whole `hinder`, to look places up in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SlowPlaces {
    pub from_s: f64,
    side_m: f64,
    /// The losses in squares, and by row of `buildings`.
    outdoors: BTreeMap<[i32; 2], f32>,
    indoors: BTreeMap<u32, f32>,
}

impl SlowPlaces {
    pub fn of(contribution: &Contribution) -> Self {
        let rows = Hindrance::all_in(contribution);
        let mut places = Self {
            from_s: rows.first().map_or(0.0, |first| first.square.from_s.into()),
            side_m: rows.iter().map(|row| row.square.side_m.into()).fold(0.0, f64::max),
            ..Self::default()
        };
        for Hindrance { square, building, loss } in rows.into_iter().filter(|row| row.loss > 0.0) {
            match (building as u32).checked_sub(1) {
                Some(row) => places.indoors.insert(row, loss),
                None => places.outdoors.insert(places.square_at(square.middle.into()), loss),
            };
        }
        places
    }

    pub fn is_empty(&self) -> bool {
        self.outdoors.is_empty() && self.indoors.is_empty()
    }

    /// The share of their speed that people keep, outdoors or in a row of `buildings`.
    pub fn factor_at(&self, point: DVec2, building: Option<u32>) -> f32 {
        let loss = match building {
            Some(row) => self.indoors.get(&row),
            None => self.outdoors.get(&self.square_at(point)),
        };
        1.0 - loss.unwrap_or(&0.0)
    }

    fn square_at(&self, point: DVec2) -> [i32; 2] {
        (point / self.side_m).floor().as_ivec2().into()
    }
}

impl Output<'_> {
    /// From a time of the run, replaces the places that this simulator has given for the same cause.
    pub fn hinder(&mut self, from_s: f32, cause: &str, places: &[Hindrance]) {
        let none = places.is_empty().then(Hindrance::default);
        let timed = |row: Hindrance| Hindrance { square: Square { from_s, ..row.square }, ..row };
        let rows = places.iter().copied().chain(none).map(timed);
        self.contribute(of_rows(HINDER, cause, &Vec::from_iter(rows)));
    }
}
