//! Lets gas out of releases, tanks and pipes, and keeps each person's toxic load.

mod leak;
mod poison;
mod vessels;

use leak::Leak;
use poison::{Poison, Tolerances};
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::settings::CARBON_MONOXIDE;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{BODIES, HEAT_RELEASE};
use rescuesim_sim_sdk::{Breathers, Casualties, Output, Result, Setup, Simulator, Step, Warner};
use rescuesim_sim_sdk::{decode_state, encode_state, inhaled_layers};
use std::collections::BTreeMap;
use vessels::Vessels;

/// However ill, the living keep this share of their speed. Our own guess.
const CRAWL: f64 = 0.1;
/// Symptoms set in at whole minutes and in grades, so that a walker's way and load do not hang on the
/// cycle's length.
const ONSET_S: f64 = 60.0;
const GRADES: f64 = 20.0;

pub struct Gas {
    /// By substance.
    leaks: BTreeMap<String, Vec<Leak>>,
    vessels: Option<Vessels>,
    poisons: Vec<Poison>,
    /// Before this time there is no poison in the air, but for that of vessels.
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
        let names = settings.airborne().into_iter().filter(|name| settings.is_poison(name));
        let poisons: Vec<_> = names.filter_map(|name| Poison::new(&name, settings)).collect();
        let leaked = poisons.iter().filter_map(|poison| leaks.get(&poison.name)).flatten();
        // Carbon monoxide that leaks is ours to count, and so then is that of fires.
        let fires = settings.fires.iter().filter(|_| settings.is_poison(CARBON_MONOXIDE));
        // Any simulator may emit a scenario's own gas, at any time.
        let own = poisons.iter().any(|poison| settings.is_own_gas(&poison.name)).then_some(0.0);
        let starts_s = leaked.map(Leak::start_s).chain(fires.map(|fire| fire.start.0)).chain(own);
        Ok(Self {
            first_poison_s: earliest(starts_s),
            vessels: Vessels::new(&setup)?,
            leaks,
            warners: vec![Warner::default(); poisons.len()],
            breathers: Breathers::new(&setup.map),
            poisons,
            cycle_s: settings.cycle.0,
            tolerances: Tolerances::new(settings.seed),
            casualties: Casualties::default(),
        })
    }

    fn release(&mut self, step: &Step, out: &mut Output) {
        // From the cycle's number, so that one cycle ends exactly where the next begins.
        let [from_s, to_s] = [step.cycle - 1, step.cycle].map(|end| f64::from(end) * step.cycle_s);
        for (substance, leaks) in &self.leaks {
            let emissions = leaks.iter().filter_map(|leak| leak.emission(from_s..to_s));
            out.emit(substance, &emissions.collect::<Vec<_>>());
        }
        if let Some(vessels) = &mut self.vessels {
            vessels.release(step, &(from_s..to_s), out);
        }
    }

    fn warn(&mut self, step: &Step, out: &mut Output) {
        for (poison, warner) in self.poisons.iter().zip(&mut self.warners) {
            for look in poison.glimpses.looks(step) {
                let find = || poison.warnings(step.world, &look, &self.breathers);
                warner.warn_from(look.time_s, &poison.name, out, find);
            }
        }
    }

    fn expose(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        self.warn(step, out);
        for poison in &self.poisons {
            let injuries = poison.add_loads(step, &self.breathers, &mut self.tolerances, out)?;
            self.casualties.hurt(&poison.name, &injuries, out);
        }
        if step.completes(ONSET_S) {
            self.casualties.slow("gas", vigour, out);
        }
        if self.casualties.count() > 0 {
            out.report("gas.exposed_people", self.casualties.count() as f64);
        }
        Ok(())
    }

    fn next_work_s(&self, step: &Step) -> f64 {
        let leaks = self.leaks.values().flatten().filter(|leak| leak.end_s() >= step.time_s);
        let has_leaked = self.vessels.as_ref().is_some_and(Vessels::has_any_broken);
        let poison_s =
            if has_leaked && !self.poisons.is_empty() { 0.0 } else { self.first_poison_s };
        let poison_s = (!step.world.ids(BODIES).is_empty()).then_some(poison_s);
        let vessels_s = self.vessels.as_ref().map(|vessels| vessels.next_work_s(step.time_s));
        earliest(leaks.map(Leak::start_s).chain(poison_s).chain(vessels_s))
    }
}

impl Simulator for Gas {
    fn register(&self) -> Registration {
        let mut schema = self.vessels.as_ref().map_or(Schema::default(), Vessels::schema);
        schema.columns.extend(self.poisons.iter().map(|poison| poison.load_column().spec()));
        let mut columns = self.breathers.columns(self.poisons.iter().map(|poison| &*poison.name));
        columns.extend(self.vessels.as_ref().map(|_| HEAT_RELEASE.full_name()));
        let layers = self.poisons.iter().flat_map(|gas| inhaled_layers(&gas.name, self.cycle_s));
        let glimpses = self.poisons.iter().flat_map(|gas| &gas.glimpses.layers);
        let notice = self.poisons.first().and_then(|gas| gas.glimpses.stage());
        let stages = [Stage::Sources].into_iter().chain(notice).chain([Stage::Exposure]);
        Registration {
            schema: Some(schema),
            stages: stages.map(Into::into).collect(),
            subscription: Some(Subscription {
                columns,
                layers: layers.chain(glimpses.cloned()).collect(),
                ..Subscription::default()
            }),
        }
    }

    fn start(&mut self, _: &World, out: &mut Output) -> Result<()> {
        self.vessels.iter().for_each(|vessels| vessels.start(out));
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        match step.stage {
            Stage::Sources => self.release(step, out),
            Stage::Notice => self.warn(step, out),
            _ => {
                self.expose(step, out)?;
                // A little early, lest rounding skip a puff that falls between two cycles.
                out.sleep_until((self.next_work_s(step) - step.cycle_s / 2.0).max(0.0));
            }
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        let vessels: Vec<_> = self.vessels.iter().flat_map(Vessels::states).collect();
        encode_state(&(&self.casualties, &self.warners, vessels))
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        let states;
        (self.casualties, self.warners, states) = decode_state(state)?;
        if let Some(vessels) = &mut self.vessels {
            vessels.restore(states);
        }
        Ok(())
    }
}

/// The share of their speed that a share of the lethal load leaves people. Our own guess: half at a
/// quarter.
fn vigour(injury: f64) -> f64 {
    (1.0 - (injury.sqrt() * GRADES).round() / GRADES).max(CRAWL)
}

fn earliest(times_s: impl Iterator<Item = f64>) -> f64 {
    times_s.fold(f64::INFINITY, f64::min)
}
