//! Slows those who walk where the contribution `hinder` says, as in thick smoke.

use crate::solver::{Solver, State};
use rescuesim_sim_sdk::SlowPlaces;
use rescuesim_sim_sdk::proto::Contribution;
use rescuesim_sim_sdk::settings::Moves;
use rescuesim_sim_sdk::world::standard::HINDER;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A sender and a cause.
type Source = (String, String);

#[derive(Default, Serialize, Deserialize)]
pub struct Haze {
    present: BTreeMap<Source, SlowPlaces>,
    /// In order of arrival.
    coming: Vec<(Source, SlowPlaces)>,
}

impl Haze {
    pub fn expect(&mut self, contributions: &[Contribution]) {
        for hinder in contributions.iter().filter(|contribution| contribution.name == HINDER) {
            let source = (hinder.sender.clone(), hinder.subject.clone());
            self.coming.push((source, SlowPlaces::of(hinder)));
        }
    }

    /// Takes up what is due by this time.
    pub fn advance(&mut self, time_s: f64) {
        self.present.extend(self.coming.extract_if(.., |(_, places)| places.from_s <= time_s));
        self.present.retain(|_, places| !places.is_empty());
    }
}

impl Solver {
    pub fn feel_haze(&mut self) {
        let State { haze, population, orders, .. } = &mut self.state;
        if haze.present.is_empty() && !orders.is_anybody_hindered() {
            return;
        }
        for walker in population.awake_mut().filter(|walker| walker.build.moves == Moves::Walks) {
            let building = self.ground.floor(walker.cell).building;
            let factors = haze.present.values().map(|it| it.factor_at(walker.position, building));
            orders.hinder(walker, factors.product());
        }
    }
}
