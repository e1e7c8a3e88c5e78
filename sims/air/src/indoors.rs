//! The air in buildings. Each is one well-mixed room, whose air is replaced at a rate.
//!
//! What seeps in is too little to thin the cloud outside, so it is not taken from it. What is let
//! out inside is held there, and comes out as the air is replaced.

use crate::Transport;
use crate::budget::Budget;
use crate::draw::MG_PER_KG;
use crate::houses::{House, Houses};
use libm::expm1;
use rescuesim_sim_sdk::Emission;
use rescuesim_sim_sdk::world::Layer;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, f64::consts::LN_2};

/// A building is clean once it holds less than this share of the lowest published level.
const LAST_TRACE: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Room {
    /// From outside, mg/m3.
    seeped: f64,
    held_kg: f64,
    /// What was held on average over the present part of a cycle.
    mean_kg: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Indoors {
    /// By row of `buildings`; only those that hold anything.
    rooms: BTreeMap<usize, Room>,
    closed: Budget,
}

/// One part of a cycle, for one substance.
pub struct Airing<'a> {
    pub houses: &'a Houses,
    /// Of a row of `buildings`, 1/s.
    pub change_rate: &'a dyn Fn(usize) -> f64,
    pub air: Transport<'a>,
    pub length_s: f64,
    /// The lowest published level, mg/m3.
    pub cut_off: f64,
}

/// Of what is there at the start and lost at a rate: the share that is gone after a time, and the
/// time for which it has been there on average.
fn fade(rate: f64, time_s: f64) -> (f64, f64) {
    let gone = -expm1(-rate * time_s);
    (gone, if rate > 0.0 { gone / rate } else { time_s })
}

impl Indoors {
    pub fn is_empty(&self) -> bool {
        self.rooms.is_empty()
    }

    /// Takes in the emissions that are inside a building, and returns all that reach the open air.
    pub fn let_out(&mut self, emissions: Vec<Emission>, airing: &Airing) -> Vec<Emission> {
        let (mut outside, mut inside) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for emission in emissions {
            match airing.houses.row_at(emission.position.as_dvec3(), airing.air) {
                Some(row) if emission.vented < 0.5 => inside.entry(row).or_default().push(emission),
                _ => outside.push(emission),
            }
        }
        inside.keys().for_each(|&row| _ = self.rooms.entry(row).or_default());
        let decay = LN_2 / airing.air.matter.half_life_s;
        let density = airing.air.matter.density(&airing.air.atmosphere.weather);
        for (&row, room) in &mut self.rooms {
            let (house, changing) = (&airing.houses.all[row], (airing.change_rate)(row));
            let mut lots = vec![(0.0, room.held_kg)];
            for emission in inside.remove(&row).unwrap_or_default() {
                // What is more than would fill it pushes as much out.
                let room_kg = (density * house.volume - room.held_kg).max(0.0);
                let kept_kg = room_kg.min(emission.mass_kg.into());
                outside.push(house.outflow(f64::from(emission.mass_kg) - kept_kg, &emission));
                lots.push((f64::from(emission.start_s + emission.duration_s / 2.0), kept_kg));
                room.held_kg += kept_kg;
            }
            room.mean_kg = 0.0;
            let (mut gone_kg, mut from_s) = (0.0, airing.length_s);
            for (time_s, mass_kg) in lots.into_iter().filter(|lot| lot.1 > 0.0) {
                let (gone, stay_s) = fade(changing + decay, (airing.length_s - time_s).max(0.0));
                (gone_kg, from_s) = (gone_kg + gone * mass_kg, from_s.min(time_s));
                room.mean_kg += mass_kg * stay_s / airing.length_s;
            }
            if gone_kg > 0.0 {
                let is_trace = level(room.held_kg - gone_kg, house) < LAST_TRACE * airing.cut_off;
                gone_kg = if is_trace { room.held_kg } else { gone_kg };
                let aired_kg = gone_kg * changing / (changing + decay);
                let (start_s, duration_s) = (from_s as f32, (airing.length_s - from_s) as f32);
                let times = Emission { start_s, duration_s, ..Emission::default() };
                outside.push(house.outflow(aired_kg, &times));
                self.closed.decayed_kg += gone_kg - aired_kg;
                room.held_kg -= gone_kg;
            }
        }
        outside
    }

    /// Lets the outdoor air in, and returns the mean in each building, mg/m3.
    pub fn let_in(&mut self, outdoors: &Layer, airing: &Airing) -> Vec<f32> {
        let reached = airing.houses.rows_under(outdoors, airing.air);
        reached.for_each(|row| _ = self.rooms.entry(row).or_default());
        let decay = LN_2 / airing.air.matter.half_life_s;
        let mut means = vec![0.0; airing.houses.all.len()];
        self.rooms.retain(|&row, room| {
            let (house, changing) = (&airing.houses.all[row], (airing.change_rate)(row));
            let outside = house.air_round(outdoors, airing.air);
            let balance = outside * changing / (changing + decay).max(f64::MIN_POSITIVE);
            let (gone, stay_s) = fade(changing + decay, airing.length_s);
            let mean = balance + (room.seeped - balance) * stay_s / airing.length_s;
            room.seeped += (balance - room.seeped) * gone;
            means[row] = (mean.max(0.0) + level(room.mean_kg, house)) as f32;
            room.held_kg > 0.0 || room.seeped.max(outside) > LAST_TRACE * airing.cut_off
        });
        means
    }

    pub fn budget(&self) -> Budget {
        Budget { airborne_kg: self.rooms.values().map(|room| room.held_kg).sum(), ..self.closed }
    }
}

/// mg/m3.
fn level(mass_kg: f64, house: &House) -> f64 {
    mass_kg * MG_PER_KG / house.volume
}
