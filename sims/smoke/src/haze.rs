//! Where smoke is so thick that people grope their way.

use crate::effects::groping;
use glam::ivec2;
use rescuesim_sim_sdk::world::{Layer, TILE_SIDE};
use rescuesim_sim_sdk::{Hindrance, Square};

/// Losses of speed come in these steps, so that a haze that wavers is not sent again.
const GRADES: f64 = 20.0;

/// `soot` is read at its lowest height. `indoors` has its level in each building, mg/m3.
pub fn hindrances(
    soot: &Layer,
    extinction: f64,
    indoors: impl Iterator<Item = f32>,
) -> Vec<Hindrance> {
    let loss =
        |mg_m3: f32| ((groping(f64::from(mg_m3) * extinction) * GRADES).round() / GRADES) as f32;
    let side_m = soot.spec.cell_m as f32;
    let lowest = soot.tiles().iter().take_while(|(key, _)| key.z == 0);
    let squares = lowest.flat_map(|(key, tile)| {
        let side = TILE_SIDE as i32;
        (0..).zip(tile.as_flattened()).map(move |(index, &level)| {
            let cell = ivec2(key.x, key.y) * side + ivec2(index % side, index / side);
            let square = Square { middle: (cell.as_vec2() + 0.5) * side_m, side_m, from_s: 0.0 };
            Hindrance { square, building: 0.0, loss: loss(level) }
        })
    });
    let buildings = indoors.zip(1..).map(|(level, number): (f32, u32)| Hindrance {
        building: number as f32,
        loss: loss(level),
        ..Hindrance::default()
    });
    squares.chain(buildings).filter(|place| place.loss > 0.0).collect()
}
