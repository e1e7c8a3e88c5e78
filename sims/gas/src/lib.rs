//! Releases toxic gas and keeps each person's toxic load.

mod leak;
mod poison;

use leak::Leak;
use poison::{Poison, Tolerances};
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::settings::CARBON_MONOXIDE;
use rescuesim_sim_sdk::world::{World, standard::BODIES};
use rescuesim_sim_sdk::{Breathers, Casualties, Output, Result, Setup, Simulator, Step, Warner};
use rescuesim_sim_sdk::{decode_state, encode_state, inhaled_layers};
use std::collections::BTreeMap;

/// However ill, the living keep this share of their speed. Our own guess.
const CRAWL: f64 = 0.1;

pub struct Gas {
    /// By substance.
    leaks: BTreeMap<String, Vec<Leak>>,
    /// The released gases that have a probit.
    poisons: Vec<Poison>,
    /// Before this time there is no poison in the air.
    first_poison_s: f64,
    cycle_s: f64,
    tolerances: Tolerances,
    breathers: Breathers,
    casualties: Casualties,
    /// One for each poison.
    warners: Vec<Warner>,
}

impl Gas {
    pub fn new(setup: Setup) -> Result<Self> {
        let settings = &setup.settings;
        let mut leaks: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for release in &settings.releases {
            leaks.entry(release.substance.clone()).or_default().push(Leak::new(release, &setup));
        }
        let poisons: Vec<_> = leaks.keys().filter_map(|name| Poison::new(name, settings)).collect();
        let leaked = poisons.iter().flat_map(|poison| &leaks[&poison.name]).map(Leak::start_s);
        // Carbon monoxide that leaks is ours to count, and so then is that of fires.
        let fires = settings.fires.iter().filter(|_| leaks.contains_key(CARBON_MONOXIDE));
        Ok(Self {
            first_poison_s: earliest(leaked.chain(fires.map(|fire| fire.start.0))),
            leaks,
            warners: vec![Warner::default(); poisons.len()],
            breathers: Breathers::new(&setup.map),
            poisons,
            cycle_s: settings.cycle.0,
            tolerances: Tolerances::new(settings.seed),
            casualties: Casualties::default(),
        })
    }

    fn release(&self, step: &Step, out: &mut Output) {
        // From the cycle's number, so that one cycle ends exactly where the next begins.
        let [from_s, to_s] = [step.cycle - 1, step.cycle].map(|end| f64::from(end) * step.cycle_s);
        for (substance, leaks) in &self.leaks {
            let emissions = leaks.iter().filter_map(|leak| leak.emission(from_s..to_s));
            out.emit(substance, &emissions.collect::<Vec<_>>());
        }
    }

    fn expose(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        for (poison, warner) in self.poisons.iter().zip(&mut self.warners) {
            warner.warn(&poison.name, step, out, || poison.warnings(step.world));
            let injuries = poison.add_loads(step, &self.breathers, &mut self.tolerances, out)?;
            self.casualties.hurt(&poison.name, &injuries, out);
        }
        // Our own guess: half speed at a quarter of the lethal load.
        self.casualties.slow("gas", |_, injury| (1.0 - injury.sqrt()).max(CRAWL), out);
        if self.casualties.count() > 0 {
            out.report("gas.exposed_people", self.casualties.count() as f64);
        }
        Ok(())
    }

    fn next_work_s(&self, step: &Step) -> f64 {
        let leaks = self.leaks.values().flatten().filter(|leak| leak.end_s() >= step.time_s);
        let poison_s = (!step.world.ids(BODIES).is_empty()).then_some(self.first_poison_s);
        earliest(leaks.map(Leak::start_s).chain(poison_s))
    }
}

impl Simulator for Gas {
    fn register(&self) -> Registration {
        let columns = self.poisons.iter().map(|poison| poison.load_column().spec()).collect();
        let layers = self.poisons.iter().flat_map(|gas| inhaled_layers(&gas.name, self.cycle_s));
        Registration {
            schema: Some(Schema { columns, ..Schema::default() }),
            stages: vec![Stage::Sources.into(), Stage::Exposure.into()],
            subscription: Some(Subscription {
                columns: self.breathers.columns(),
                layers: layers.collect(),
                ..Subscription::default()
            }),
        }
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        if step.stage == Stage::Sources {
            self.release(step, out);
        } else {
            self.expose(step, out)?;
            // A little early, lest rounding skip a puff that falls between two cycles.
            out.sleep_until((self.next_work_s(step) - step.cycle_s / 2.0).max(0.0));
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&(&self.casualties, &self.warners))
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        (self.casualties, self.warners) = decode_state(state)?;
        Ok(())
    }
}

fn earliest(times_s: impl Iterator<Item = f64>) -> f64 {
    times_s.fold(f64::INFINITY, f64::min)
}
