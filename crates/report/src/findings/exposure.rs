//! The most that each layer had at each place, whoever registered it.

use super::Curve;
use rescuesim_proto::LayerSpec;
use rescuesim_record::{HighestMeans, ScenarioKeys, THREAT_MINUTES, Threat, flat, whole_layers};
use rescuesim_world::standard::{HEAD_HEIGHT_M, peak_layer_name};
use rescuesim_world::{Layer, Tiles, World};

pub struct Exposure {
    /// Each cell's value that was furthest from 0.
    pub peaks: Layer,
    /// Likewise over the whole map, in each cycle.
    pub curve: Curve,
    /// Where the values hold; `None` for any height, if there was nothing at that of a head.
    pub height_m: Option<f64>,
    pub threats: Vec<Threat>,
    /// If there are threats, each cell's highest mean over their time.
    pub means: Layer,
}

pub struct Exposures(Vec<Watch>);

struct Watch {
    spec: LayerSpec,
    at_head: Extremes,
    /// Kept only for as long as there has been nothing at head height.
    anywhere: Extremes,
    threats: Vec<Threat>,
    means: HighestMeans,
}

#[derive(Default)]
struct Extremes {
    cells: Tiles,
    curve: Curve,
    has_any: bool,
}

impl Exposures {
    pub fn new(world: &World, keys: &ScenarioKeys) -> Self {
        let watches = whole_layers(world).map(|layer| &layer.spec).map(|spec| Watch {
            spec: spec.clone(),
            at_head: Extremes::default(),
            anywhere: Extremes::default(),
            threats: keys.threats(&spec.name, THREAT_MINUTES),
            means: HighestMeans::new(THREAT_MINUTES),
        });
        Self(watches.collect())
    }

    pub fn add(&mut self, world: &World, time_s: f64) {
        for watch in &mut self.0 {
            let layer = world.layer(&watch.spec.name).expect("the schema never changes");
            let levels = flat::at_height(layer, HEAD_HEIGHT_M);
            watch.at_head.add(&levels, time_s);
            if !watch.at_head.has_any {
                watch.anywhere.add(layer.tiles(), time_s);
            }
            if !watch.threats.is_empty() {
                watch.means.add(&levels, time_s);
            }
        }
    }

    /// The most harmful first.
    pub fn finish(self, world: &World) -> Vec<Exposure> {
        let mut all = Vec::from_iter(self.0.into_iter().map(|watch| watch.finish(world)));
        all.sort_by(|a, b| b.harmfulness().total_cmp(&a.harmfulness()));
        all
    }
}

impl Watch {
    fn finish(self, world: &World) -> Exposure {
        let Self { spec, mut at_head, anywhere, threats, means } = self;
        if let Some(within_cycles) = world.layer(&peak_layer_name(&spec.name)) {
            flat::combine(
                &mut at_head.cells,
                &flat::at_height(within_cycles, HEAD_HEIGHT_M),
                further,
            );
        }
        let (extremes, height_m) = match spec.heights_m[..] {
            [only] => (at_head, Some(only)),
            [lowest, .., highest] if at_head.has_any => {
                (at_head, Some(HEAD_HEIGHT_M.max(lowest).min(highest)))
            }
            _ => (anywhere, None),
        };
        let [peaks, means] = [extremes.cells, means.finish()].map(|it| flat::layer_like(&spec, it));
        Exposure { peaks, curve: extremes.curve, height_m, threats, means }
    }
}

impl Exposure {
    /// The value that was furthest from 0.
    pub fn top(&self) -> f64 {
        flat::values(self.peaks.tiles()).fold(0.0, further).into()
    }

    /// Its top as a multiple of the harmful level, or 0 if it has none.
    pub fn harmfulness(&self) -> f64 {
        let limit = self.peaks.spec.harmful_above;
        if limit > 0.0 { self.top() / limit } else { 0.0 }
    }
}

impl Extremes {
    fn add(&mut self, tiles: &Tiles, time_s: f64) {
        let top = flat::values(tiles).fold(0.0, further);
        flat::combine(&mut self.cells, tiles, further);
        self.curve.add(time_s, top.into());
        self.has_any |= top != 0.0;
    }
}

/// From 0.
fn further(kept: f32, value: f32) -> f32 {
    if value.abs() > kept.abs() { value } else { kept }
}
