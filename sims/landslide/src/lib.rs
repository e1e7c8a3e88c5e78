//! Earth, rock or snow that slides over the terrain. `docs/landslide.md` describes the model.
//!
//! A slide keeps its own time, in frames, so it runs alike at any cycle length. It is worked out one
//! cycle ahead: the crowd and the owner of the obstacles then hear of each moment before it comes.

mod account;
mod bed;
mod flow;
mod forces;
mod layers;
mod notices;
mod particle;
mod picture;
mod release;

use account::Account;
use bed::Bed;
use flow::Flow;
use layers::Layers;
use picture::Picture;
use release::Release;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{AVOID, DEBRIS, LANDSLIDE, SWEEP};
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step, Sweep, Warning};
use rescuesim_sim_sdk::{decode_state, encode_state};
use rescuesim_sph::SimdLevel;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Slides are drawn, and told to the crowd, at the multiples of this time.
const FRAME_S: f64 = 0.25;
/// One that is still moving after this long is stopped.
const LONGEST_S: f64 = 1800.0;
/// A frame on the border of two cycles belongs to the earlier one, however the times are rounded.
const SLACK_S: f64 = 1e-6;

pub struct Landslides {
    bed: Bed,
    releases: Vec<Release>,
    cell_m: f64,
    cycle_s: f64,
    simd: SimdLevel,
    state: State,
}

/// As at the end of the next cycle. The maps go by the slide's index.
#[derive(Default, Serialize, Deserialize)]
struct State {
    /// Of those that have started, and of those that move.
    accounts: BTreeMap<usize, Account>,
    moving: BTreeMap<usize, Moving>,
    last_frame_s: f64,
    layers: Layers,
    is_published: bool,
}

#[derive(Serialize, Deserialize)]
struct Moving {
    flow: Flow,
    time_s: f64,
    warnings: Vec<Warning>,
    #[serde(skip)]
    sweeps: Vec<Sweep>,
}

impl Landslides {
    pub fn new(Setup { map, settings }: Setup) -> Result<Self> {
        let (origin, bed) = (map.origin, Bed::new(map)?);
        let releases =
            settings.landslides.iter().map(|it| Release::new(it, &settings, &bed, origin));
        let releases = releases.collect::<Result<Vec<_>>>()?;
        let (cell_m, cycle_s) = (layers::cell_m(&releases, &bed), settings.cycle.0);
        Ok(Self {
            bed,
            releases,
            cell_m,
            cycle_s,
            simd: SimdLevel::default(),
            state: State::default(),
        })
    }

    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// Infinite once all have stopped.
    fn next_frame_s(&self) -> f64 {
        let State { accounts, moving, last_frame_s, .. } = &self.state;
        let waiting = self.releases.iter().enumerate().filter(|it| !accounts.contains_key(&it.0));
        let starts_s = waiting.map(|(_, release)| (release.start_s / FRAME_S).ceil() * FRAME_S);
        let next_s = (!moving.is_empty()).then_some(last_frame_s + FRAME_S);
        starts_s.chain(next_s).fold(f64::INFINITY, f64::min)
    }

    /// Works out the cycle after this one, and sleeps until there is more to do.
    fn run_ahead(&mut self, cycle: u32, out: &mut Output) {
        while self.next_frame_s() <= f64::from(cycle + 1) * self.cycle_s + SLACK_S {
            let time_s = self.next_frame_s();
            let has_started = self.start_slides(time_s, out);
            let has_stopped = self.run_frame(time_s, out);
            if has_started || has_stopped {
                self.warn(time_s, out);
            }
            (self.state.last_frame_s, self.state.is_published) = (time_s, false);
        }
        for (index, slide) in &mut self.state.moving {
            out.sweep(LANDSLIDE, &std::mem::take(&mut slide.sweeps));
            self.state.accounts.entry(*index).or_default().settle(&slide.flow, &self.bed);
        }
        let due_s = if self.state.is_published { self.next_frame_s() } else { 0.0 };
        out.sleep_until((due_s - self.cycle_s - 2.0 * SLACK_S).max(0.0));
    }

    fn start_slides(&mut self, time_s: f64, out: &Output) -> bool {
        let (State { accounts, moving, .. }, bed) = (&mut self.state, &self.bed);
        let before = accounts.len();
        for (index, release) in self.releases.iter().enumerate() {
            if release.start_s <= time_s && !accounts.contains_key(&index) {
                let flow = release.flow(bed, release.count);
                let warnings = (out.is_accepted(AVOID) && !release.holds)
                    .then(|| notices::warnings(release, bed, self.simd));
                let (time_s, warnings) = (release.start_s, warnings.unwrap_or_default());
                accounts.insert(index, Account::open(&flow, bed));
                moving.insert(index, Moving { flow, time_s, warnings, sweeps: Vec::new() });
            }
        }
        accounts.len() > before
    }

    /// Brings every slide to this time. Returns whether any has stopped.
    fn run_frame(&mut self, time_s: f64, out: &mut Output) -> bool {
        let State { accounts, moving, layers, .. } = &mut self.state;
        let (bed, before) = (&self.bed, moving.len());
        layers.begin_frame();
        moving.retain(|&index, slide| {
            let (Release { settings, start_s, holds, .. }, flow) =
                (&self.releases[index], &mut slide.flow);
            let account = accounts.entry(index).or_default();
            if !holds {
                let span_s = time_s - std::mem::replace(&mut slide.time_s, time_s);
                flow.advance(bed, self.simd, span_s as f32);
            }
            account.follow(flow);
            let age_s = time_s - start_s;
            let stops = *holds || age_s >= FRAME_S && flow.has_stopped() || age_s >= LONGEST_S;
            if stops {
                flow.halt();
            }
            let picture = Picture::of(flow, bed, self.cell_m);
            layers.add(&picture, stops);
            let is_told = out.is_accepted(SWEEP) || stops;
            let loose = is_told.then(|| Picture::of_loose(flow, bed, self.cell_m)).flatten();
            let picture = loose.unwrap_or(picture);
            if out.is_accepted(SWEEP) {
                slide.sweeps.extend(notices::sweeps(&picture, settings, bed, time_s));
            }
            if stops {
                account.settle(flow, bed);
                account.stopped_s = Some(time_s);
                out.sweep(LANDSLIDE, &slide.sweeps);
                if out.is_accepted(DEBRIS) {
                    out.debris(LANDSLIDE, &notices::debris(&picture, settings, bed, time_s));
                }
            }
            !stops
        });
        layers.end_frame();
        moving.len() < before
    }

    /// Of all that move from this time on.
    fn warn(&self, time_s: f64, out: &mut Output) {
        let circles = self.state.moving.values().flat_map(|slide| slide.warnings.iter().copied());
        out.avoid_from(time_s as f32, LANDSLIDE, &Vec::from_iter(circles));
    }

    fn publish(&mut self, out: &mut Output) {
        let State { accounts, layers, is_published, .. } = &mut self.state;
        if !std::mem::replace(is_published, true) {
            layers.publish(out);
            account::report_volumes(accounts.values(), out);
            accounts.iter().for_each(|(&index, account)| account.report(index, out));
        }
    }
}

impl Simulator for Landslides {
    fn register(&self) -> Registration {
        let layers = layers::specs(self.cell_m);
        Registration {
            schema: Some(Schema { layers, ..Schema::default() }),
            stages: vec![Stage::Motion.into()],
            ..Registration::default()
        }
    }

    fn start(&mut self, _: &World, out: &mut Output) -> Result<()> {
        self.publish(out);
        self.run_ahead(0, out);
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        self.publish(out);
        self.run_ahead(step.cycle, out);
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&self.state)
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        self.state = decode_state(state)?;
        Ok(())
    }
}
