//! Gathers what gets into the air into few sources, since each new place costs the air a puff.

use crate::deposits::Droplet;
use glam::{DVec3, dvec3};
use rescuesim_sim_sdk::Emission;
use rescuesim_sim_sdk::geometry::Solids;
use rescuesim_sim_sdk::settings::{Form, Pheromone};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A liquid evaporates from all its marks at once, so its squares double until this many will do.
const MOST_VAPOUR_SQUARES: usize = 128;
const MOST_DOUBLINGS: u32 = 20;
/// Places that differ by less in height may share a source.
const STOREY_M: f64 = 2.0;
/// An agent lets gas out at this height above its feet.
const HAND_M: f64 = 1.0;

/// How often the cell's side was doubled, and which square of that size on which storey.
type Square = (u32, [i32; 3]);

/// The one source of each square, and of each building in it. It is a place where pheromone was
/// laid, and not the square's middle, which may lie beyond a wall.
#[derive(Default, Serialize, Deserialize)]
pub struct Vents(BTreeMap<(Square, Option<usize>), [f32; 3]>);

impl Vents {
    pub fn gather(
        &mut self,
        mut drops: Vec<Droplet>,
        kind: &Pheromone,
        solids: &Solids,
    ) -> Vec<Emission> {
        let side_m = |doublings: u32| kind.cell * f64::from(1 << doublings);
        let square = |place: DVec3, doublings| -> Square {
            let size = dvec3(side_m(doublings), side_m(doublings), STOREY_M);
            (doublings, (place / size).floor().as_ivec3().into())
        };
        let are_few = |&doublings: &u32| {
            let squares = drops.iter().map(|drop| square(drop.place, doublings));
            BTreeSet::from_iter(squares).len() <= MOST_VAPOUR_SQUARES
        };
        let (doublings, height_m) = match kind.form {
            Form::Gas => (0, HAND_M),
            _ => ((1..MOST_DOUBLINGS).find(are_few).unwrap_or(MOST_DOUBLINGS), 0.0),
        };
        // The heaviest drop in a new square places its source.
        drops.sort_by(|a, b| b.mass_kg.total_cmp(&a.mass_kg));
        let mut merged = BTreeMap::new();
        for Droplet { place, mass_kg, times_s } in drops {
            let key = (square(place, doublings), solids.building_at(place));
            let source = place.with_z((place.z + height_m).max(0.0)).as_vec3().into();
            let source = *self.0.entry(key).or_insert(source);
            let (_, sum_kg, span_s) = merged.entry(key).or_insert((source, 0.0, times_s.clone()));
            *sum_kg += mass_kg;
            *span_s = span_s.start.min(times_s.start)..span_s.end.max(times_s.end);
        }
        let emissions = merged.into_values().map(|(source, mass_kg, span_s)| Emission {
            position: source.into(),
            mass_kg: mass_kg as f32,
            start_s: span_s.start.max(0.0) as f32,
            duration_s: (span_s.end - span_s.start) as f32,
            radius_m: side_m(doublings) as f32 / 2.0,
            ..Emission::default()
        });
        emissions.collect()
    }
}
