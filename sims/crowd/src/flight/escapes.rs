//! The least harmful ways from every place: to somewhere to stay, and to the exits.

use super::lattice::Lattice;
use super::threats::{CLEAR_M, Forecast, Threats};
use crate::ground::Ground;
use crate::walker::Walker;
use crate::ways::goals::Goals;
use rescuesim_sim_sdk::geometry::{Segment, SideId};
use rescuesim_sim_sdk::settings::Response;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::OnceLock;

/// A stay counts for a walk of ten minutes, and in a shelter for this share of that: the load
/// with one air change an hour, of a gas that harms by the square of its level.
const STAY_M: f32 = 900.0;
const SHELTERED_SHARE: f32 = 0.01;
/// What a metre costs at the very edge of a danger, fading over the second.
const EDGE_TOLL: f32 = 4.0;
const EDGE_M: f32 = 25.0;
/// How far people would walk for a metre more of clearance.
const CLEARANCE_WORTH: f32 = 10.0;
/// Those who want shelter go this far for it, and no toll of a cloud is more than the second.
const SHELTER_WORTH_M: f32 = 500.0;
const DASHING_TOLL: f32 = 1.0;

/// All but the threats is worked out when somebody first needs it.
pub struct Escapes {
    pub threats: Threats,
    lattice: OnceLock<Lattice>,
    /// By response, and by the value of the column `goal`.
    flights: [OnceLock<Routes>; 4],
    exits: Vec<OnceLock<Routes>>,
}

pub struct Routes {
    /// By place.
    pub legs: Vec<Leg>,
    /// By the places where an exit is.
    pub targets: BTreeMap<u32, Segment>,
}

/// The way on from one place.
#[derive(Clone, Copy)]
pub struct Leg {
    /// The place itself, at the end.
    pub next: u32,
    pub side: Option<SideId>,
    pub end: u32,
    /// What dangers add to the whole way and to the stay at its end, m. Infinite if there is no way.
    pub exposure: f32,
}

impl Escapes {
    /// Keeps the lattice of the `old` ones if it still fits.
    pub fn new(forecast: &Forecast, ground: &Ground, old: Option<Self>) -> Option<Self> {
        forecast.reports.first()?;
        let threats = Threats::new(forecast, ground);
        let lattice = old.filter(|old| old.threats.frame == threats.frame).map(|old| old.lattice);
        let exits =
            (0..=ground.exit_count() + ground.refuges.len()).map(|_| OnceLock::new()).collect();
        Some(Self {
            threats,
            lattice: lattice.unwrap_or_default(),
            flights: Default::default(),
            exits,
        })
    }

    /// For when the cells have changed.
    pub fn forget_ways(&mut self) {
        self.lattice.take();
        self.flights.iter_mut().chain(&mut self.exits).for_each(|routes| *routes = OnceLock::new());
    }
}

/// The escapes, with what it takes to search them.
#[derive(Clone, Copy)]
pub struct Guide<'a> {
    pub ground: &'a Ground,
    pub goals: &'a Goals,
    pub escapes: &'a Escapes,
}

impl<'a> Guide<'a> {
    pub fn lattice(&self) -> &'a Lattice {
        let Self { ground, goals, escapes } = *self;
        escapes.lattice.get_or_init(|| {
            let tolls = goals.tolls(ground, goals.to_exit(ground, 0, None));
            Lattice::new(escapes.threats.frame, ground.bounds, &ground.mesh, &tolls)
        })
    }

    pub fn place_of(&self, walker: &Walker) -> Option<u32> {
        self.lattice().place_at(walker.cell, walker.position)
    }

    pub fn flight(&self, response: Response) -> &'a Routes {
        self.escapes.flights[response as usize].get_or_init(|| {
            let stays = (0..self.lattice().places.len()).map(|place| self.stay(place, response));
            let most_toll =
                if response == Response::Shelter { DASHING_TOLL } else { f32::INFINITY };
            Routes { legs: self.search(stays.collect(), most_toll), targets: BTreeMap::new() }
        })
    }

    pub fn way_out(&self, exit: u32) -> &'a Routes {
        self.escapes.exits[exit as usize].get_or_init(|| {
            let (lattice, mut targets) = (self.lattice(), BTreeMap::new());
            let mut ends = vec![[f32::INFINITY; 2]; lattice.places.len()];
            for target in &self.goals.to_exit(self.ground, exit, None).targets {
                let points = lattice.points_along(target.segment);
                for place in points.filter_map(|point| lattice.place_at(target.cell, point)) {
                    let rest_m =
                        target.segment.distance_to(lattice.places[place as usize].spot) as f32;
                    if rest_m < ends[place as usize][0] {
                        ends[place as usize] = [rest_m, 0.0];
                        targets.insert(place, target.segment);
                    }
                }
            }
            Routes { legs: self.search(ends, f32::INFINITY), targets }
        })
    }

    /// What it costs to stay in a place, beside its exposure; and that.
    fn stay(&self, place: usize, response: Response) -> [f32; 2] {
        let (place, threats) = (self.lattice().places[place], &self.escapes.threats);
        let (square, indoors) = (threats.at(place.spot), threats.indoors(self.ground, place.cell));
        let own_toll = indoors.map_or(square.heat_toll, |indoors| indoors.toll);
        let is_sheltered = indoors.is_some_and(|indoors| indoors.is_shelter);
        let unease_m = CLEARANCE_WORTH * (CLEAR_M - square.clearance_m);
        let (unease_m, toll) = match response {
            Response::Shelter if is_sheltered => (0.0, 0.0),
            Response::Either if is_sheltered => {
                (0.0, own_toll.max(SHELTERED_SHARE * square.cloud_toll))
            }
            Response::Shelter => (unease_m + SHELTER_WORTH_M, own_toll.max(square.cloud_toll)),
            _ => (unease_m, own_toll.max(square.cloud_toll)),
        };
        [unease_m, STAY_M * toll]
    }

    /// What a metre in each place adds for unease, and for exposure. A cloud adds at most `most_toll`.
    fn tolls(&self, most_toll: f32) -> Vec<[f32; 2]> {
        let threats = &self.escapes.threats;
        let tolls = self.lattice().places.iter().map(|place| {
            let square = threats.at(place.spot);
            match threats.indoors(self.ground, place.cell) {
                Some(indoors) if indoors.is_shelter => [0.0, indoors.toll.min(most_toll)],
                Some(indoors) => [0.0, indoors.toll],
                None => [
                    (EDGE_TOLL * (1.0 - square.clearance_m / EDGE_M)).clamp(0.0, most_toll),
                    square.cloud_toll.min(most_toll).max(square.heat_toll),
                ],
            }
        });
        tolls.collect()
    }

    /// Dijkstra's search, backwards from what it costs to end in each place, as [`Self::stay`] gives it.
    fn search(&self, ends: Vec<[f32; 2]>, most_toll: f32) -> Vec<Leg> {
        let (lattice, tolls) = (self.lattice(), self.tolls(most_toll));
        let end = |(place, end): (u32, &[f32; 2])| Leg {
            next: place,
            side: None,
            end: place,
            exposure: end[1],
        };
        let mut legs = Vec::from_iter((0..).zip(&ends).map(end));
        let mut costs =
            Vec::from_iter(ends.iter().map(|end| f64::from(end[0]) + f64::from(end[1])));
        let can_help = |&place: &u32| {
            let cost = costs[place as usize];
            cost.is_finite()
                && lattice.links_into(place).iter().any(|link| costs[link.from as usize] > cost)
        };
        // Costs are not negative, so their bits sort as they do.
        let entry = |cost: f64, place: u32| Reverse((cost.to_bits(), place));
        let helpers = (0..legs.len() as u32).filter(can_help);
        let mut open =
            BinaryHeap::from_iter(helpers.map(|place| entry(costs[place as usize], place)));
        while let Some(Reverse((bits, next))) = open.pop() {
            let (cost, rest) = (costs[next as usize], legs[next as usize]);
            if bits != cost.to_bits() {
                continue;
            }
            for link in lattice.links_into(next) {
                let from = link.from as usize;
                // With their mean, it would pay to weave in and out of a wide door.
                let worse = |part: usize| tolls[from][part].max(tolls[next as usize][part]);
                let [unease, exposure] = [0, 1].map(|part| link.length_m * worse(part));
                let total = cost + f64::from(link.cost_m + unease) + f64::from(exposure);
                if total < costs[from] {
                    costs[from] = total;
                    legs[from] = Leg {
                        next,
                        side: link.side,
                        end: rest.end,
                        exposure: rest.exposure + exposure,
                    };
                    open.push(entry(total, link.from));
                }
            }
        }
        legs
    }
}
