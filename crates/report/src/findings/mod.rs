//! What a recording shows, gathered in one pass and in memory that its length does not add to.

mod census;
mod crowding;
mod curve;
mod exposure;
mod orders;
mod times;

pub use census::Census;
pub use crowding::{DENSITY_CELL_M, Places};
pub use curve::Curve;
pub use exposure::Exposure;
pub use orders::{Orders, Reason};
pub use times::Times;

use anyhow::Result;
use crowding::Crowding;
use exposure::Exposures;
use rescuesim_geometry::Map;
use rescuesim_proto::Tally;
use rescuesim_record::{Replay, RunFolder, ScenarioKeys};
use serde_json::Value;
use std::collections::BTreeMap;

pub struct Findings {
    pub map: Map,
    pub keys: ScenarioKeys,
    /// `summary.json` if it is of this very run, and otherwise null.
    pub summary: Value,
    pub census: Census,
    /// Of the last cycle.
    pub tally: Option<Tally>,
    pub curves: Curves,
    pub places: Places,
    pub exposures: Vec<Exposure>,
    pub orders: Orders,
    pub times: Times,
    /// By simulator and name, as they last stood.
    pub figures: BTreeMap<String, BTreeMap<String, f64>>,
}

#[derive(Default)]
pub struct Curves {
    pub evacuated: Curve,
    pub remaining: Curve,
    pub dead: Curve,
    pub buried: Curve,
    pub score: Curve,
    pub blockades: Curve,
    pub burning: Curve,
}

impl Findings {
    pub fn gather(replay: &mut Replay) -> Result<Self> {
        let (map, keys) = (replay.map()?, ScenarioKeys::of(replay.scene())?);
        let mut crowding = Crowding::new(replay.world(), &map);
        let mut exposures = Exposures::new(replay.world(), &keys);
        let (mut curves, mut orders) = (Curves::default(), Orders::default());
        let (mut times, mut tally) = (Times::default(), None);
        let mut figures = BTreeMap::<_, BTreeMap<_, _>>::new();
        replay.recording().first_tally().inspect(|tally| curves.add(0.0, tally));
        loop {
            let (world, time_s) = (replay.world(), replay.time_s());
            crowding.add(world, time_s);
            exposures.add(world, time_s);
            curves.burning.add(time_s, census::burning(world) as f64);
            let Some(record) = replay.advance()?.map(|frame| frame.record) else { break };
            tally = record.tally.inspect(|tally| curves.add(record.time_s, tally));
            orders.add(&record);
            record.timing.iter().for_each(|timing| times.add(timing));
            for (simulator, changed) in record.figures {
                figures.entry(simulator).or_default().extend(changed.values);
            }
        }
        let (world, hash) = (replay.world(), format!("{:016x}", replay.world().hash()));
        let summary = RunFolder::summary_of(replay.path()).filter(|it| it["hash"] == *hash);
        let summary = summary.unwrap_or_default();
        // Earlier recordings have neither figures nor times.
        let simulators = summary["simulators"].as_object().filter(|_| times.total_s == 0.0);
        for (name, account) in simulators.into_iter().flatten() {
            let own = serde_json::from_value(account["figures"].clone());
            figures.insert(name.clone(), own.unwrap_or_default());
            times.simulators_s.extend(account["wall_s"].as_f64().map(|s| (name.clone(), s)));
        }
        let (census, places, exposures) =
            (Census::of(world), crowding.finish(), exposures.finish(world));
        Ok(Self {
            map,
            keys,
            summary,
            census,
            tally,
            curves,
            places,
            exposures,
            orders,
            times,
            figures,
        })
    }
}

impl Curves {
    fn add(&mut self, time_s: f64, tally: &Tally) {
        self.score.add(time_s, tally.score);
        self.blockades.add(time_s, tally.blockades.into());

        self.evacuated.add(time_s, tally.evacuated.into());
        self.remaining.add(time_s, tally.alive.saturating_sub(tally.evacuated).into());
        self.dead.add(time_s, tally.total.saturating_sub(tally.alive).into());
        self.buried.add(time_s, tally.buried.into());
    }
}
