//! The debris that others leave, such as a landslide's deposit.

use crate::ground::Ground;
use crate::rubble::Rubble;
use crate::timetable::Cycle;
use rescuesim_sim_sdk::geometry::{Polygon, overlay};
use rescuesim_sim_sdk::proto::Contribution;
use rescuesim_sim_sdk::world::standard::DEBRIS;
use rescuesim_sim_sdk::{Row, Square};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A deposit is cut into heaps of at most this side, so that `clear` gets somewhere with each.
const HEAP_M: f32 = 16.0;
/// What comes on the border of two cycles belongs to the earlier one, however the times are rounded.
const SLACK_S: f64 = 1e-6;

/// What is yet to come down.
#[derive(Default, Serialize, Deserialize)]
pub struct Debris(Vec<Square>);

impl Debris {
    pub fn expect(&mut self, contributions: &[Contribution]) {
        let batches = contributions.iter().filter(|batch| batch.name == DEBRIS);
        self.0.extend(batches.flat_map(Square::all_in));
    }

    pub fn next_s(&self) -> f64 {
        self.0.iter().map(due_s).fold(f64::INFINITY, f64::min)
    }

    pub fn pile(&mut self, cycle: Cycle, ground: &Ground, rubble: &mut Rubble) {
        let mut heaps = BTreeMap::<_, Vec<Polygon>>::new();
        for square in self.0.extract_if(.., |square| due_s(square) < cycle.end_s) {
            let (middle, half_m) = (square.middle.as_dvec2(), f64::from(square.side_m) / 2.0);
            let place = (square.middle / HEAP_M).floor().as_ivec2().to_array();
            let heap = heaps.entry((square.from_s.to_bits(), place)).or_default();
            heap.push(Polygon::rectangle(middle - half_m, middle + half_m));
        }
        for ((from_s, _), squares) in heaps {
            let shapes = overlay::union(&squares);
            for (area, outline) in shapes.iter().flat_map(|shape| ground.cover_outdoors(shape)) {
                rubble.pile(area, outline, f32::from_bits(from_s).into());
            }
        }
    }
}

fn due_s(square: &Square) -> f64 {
    f64::from(square.from_s) - SLACK_S
}
