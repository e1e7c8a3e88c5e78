//! Follows chosen bodies through a recording, in the map's own coordinates.

use crate::{BadInput, Replay, ScenarioKeys};
use anyhow::{Context, Result, bail};
use glam::{DVec3, Vec2};
use rescuesim_geometry::{AreaId, Map};
use rescuesim_settings::suggest;
use rescuesim_world::World;
use rescuesim_world::standard::*;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Whom the user asks about.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Each a group's name, or its index from 0.
    pub groups: Vec<String>,
    pub level: Option<i32>,
}

/// The part of a run that the user asks about, with both ends.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub since_s: Option<f64>,
    pub until_s: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub at: DVec3,
    pub level: i32,
}

/// A body that is on the map at the end of a cycle, or has left it in that cycle.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// In [`Sampler::rows`].
    pub index: usize,
    pub row: usize,
    pub spot: Spot,
    /// A cycle earlier, if it was on the map then.
    pub before: Option<Spot>,
    pub is_out: bool,
}

pub struct Snapshot<'a> {
    pub world: &'a World,
    pub cycle: u32,
    pub time_s: f64,
    pub samples: &'a [Sample],
}

pub struct Sampler {
    pub map: Map,
    /// Of `bodies`, whose rows never change.
    pub rows: Vec<usize>,
    /// What each group is called: its name, or else its index.
    pub group_labels: Vec<String>,
    level: Option<i32>,
}

impl Sampler {
    /// `is_usual` says which kinds of body count if the user names no group.
    pub fn new(replay: &Replay, selection: &Selection, is_usual: fn(u8) -> bool) -> Result<Self> {
        let (map, group_labels) = (replay.map()?, ScenarioKeys::of(replay.scene())?.group_labels());
        let wanted = selection.groups.iter().map(|name| group_number(name, &group_labels));
        let wanted: BTreeSet<u32> = wanted.collect::<Result<_, _>>()?;
        let kinds = replay.world().column(KIND).unwrap_or_default();
        let groups = replay.world().column(GROUP).unwrap_or_default();
        let is_chosen = |&row: &usize| match wanted.is_empty() {
            true => is_usual(kinds[row]),
            false => groups.get(row).is_some_and(|group| wanted.contains(group)),
        };
        let rows = (0..kinds.len()).filter(is_chosen).collect();
        let sampler = Self { map, rows, group_labels, level: selection.level };
        if let Some(level) = selection.level.filter(|level| !sampler.levels().contains(level)) {
            bail!(BadInput(format!("the map has no level {level}, only {:?}", sampler.levels())));
        }
        Ok(sampler)
    }

    pub fn of_people(replay: &Replay, selection: &Selection) -> Result<Self> {
        let sampler = Self::new(replay, selection, |kind| kind == CIVILIAN)?;
        if sampler.rows.is_empty() {
            bail!(BadInput("the run has no people: name a --group of other bodies".into()));
        }
        Ok(sampler)
    }

    /// For whole journeys: keeps those who start on the chosen level, wherever they go.
    pub fn by_start(mut self, world: &World) -> Self {
        if let (Some(level), Some(areas)) = (self.level.take(), world.column(AREA)) {
            self.rows.retain(|&row| level_of(&self.map, areas[row]) == level);
        }
        self
    }

    pub fn levels(&self) -> Vec<i32> {
        Vec::from_iter(BTreeSet::from_iter(self.map.areas.iter().map(|area| area.level)))
    }

    pub fn covers(&self, spot: Spot) -> bool {
        self.level.is_none_or(|level| level == spot.level)
    }

    /// Shows `visit` the start and the end of each cycle within the window, on all levels.
    pub fn play(
        &self,
        replay: &mut Replay,
        window: Window,
        mut visit: impl FnMut(&Snapshot) -> Result<()>,
    ) -> Result<()> {
        let cycles = window.cycles(replay.cycle_s())?;
        let (mut latest, mut samples) = (vec![None; self.rows.len()], Vec::new());
        loop {
            let (world, cycle, time_s) = (replay.world(), replay.cycle(), replay.time_s());
            self.sample(world, &mut latest, &mut samples).context("it has no bodies")?;
            if cycles.contains(&cycle) {
                visit(&Snapshot { world, cycle, time_s, samples: &samples })?;
            }
            if cycle == *cycles.end() || replay.advance()?.is_none() {
                break;
            }
        }
        if replay.cycle() < *cycles.start() {
            bail!(BadInput(format!("the recording ends at {} s, before --since", replay.time_s())));
        }
        Ok(())
    }

    /// `latest` has each body's last spot, and whether it was out there.
    fn sample(
        &self,
        world: &World,
        latest: &mut [Option<(Spot, bool)>],
        samples: &mut Vec<Sample>,
    ) -> Option<()> {
        let (status, areas) = (world.column(STATUS)?, world.column(AREA)?);
        let (position, z): (&[Vec2], _) = (world.column(POSITION)?, world.column(Z)?);
        samples.clear();
        for (index, &row) in self.rows.iter().enumerate() {
            let is_out = status[row] == EVACUATED;
            if status[row] == WAITING || (is_out && latest[index].is_some_and(|last| last.1)) {
                continue;
            }
            let at = (position[row].as_dvec2() + self.map.origin).extend(z[row].into());
            let spot = Spot { at, level: level_of(&self.map, areas[row]) };
            let before = latest[index].replace((spot, is_out)).map(|last| last.0);
            samples.push(Sample { index, row, spot, before, is_out });
        }
        Some(())
    }
}

impl Window {
    fn cycles(self, cycle_s: f64) -> Result<RangeInclusive<u32>, BadInput> {
        let (since_s, until_s) = (self.since_s.unwrap_or(0.0), self.until_s.unwrap_or(f64::MAX));
        // Without the slack, rounding could drop a cycle that ends right on the time.
        let (first, last) = ((since_s / cycle_s - 1e-6).ceil(), (until_s / cycle_s + 1e-6).floor());
        if since_s >= 0.0 && first <= last {
            return Ok(first as u32..=last as u32);
        }
        let remedy = format!("give times from 0 s on that are a cycle, {cycle_s} s, apart or more");
        Err(BadInput(format!("no cycle ends between --since and --until: {remedy}")))
    }
}

pub fn level_of(map: &Map, area: u32) -> i32 {
    map.area(AreaId(area)).map_or(0, |area| area.level)
}

/// From 1, as in the column `group`.
fn group_number(name: &str, labels: &[String]) -> Result<u32, BadInput> {
    let by_index = || name.parse().ok().filter(|&index| index < labels.len());
    let index =
        labels.iter().position(|label| label == name).or_else(by_index).ok_or_else(|| {
            let remedy = suggest(name, labels.iter().map(String::as_str));
            BadInput(format!("the run has no group `{name}`: {remedy}"))
        })?;
    Ok(index as u32 + 1)
}
