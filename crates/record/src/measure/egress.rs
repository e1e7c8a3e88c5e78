//! When and where each person gets out.

use super::{Request, mean, quantile};
use crate::Window;
use crate::output::{as_text, rounded, to_csv};
use crate::sampler::{Sample, Sampler};
use anyhow::Result;
use rescuesim_geometry::{AreaId, Bounds, Map};
use rescuesim_world::World;
use rescuesim_world::standard::{AREA, BODIES, GOAL, GROUP};
use std::collections::BTreeMap;

/// Recorded positions are rounded, so they may fall just short of an exit.
const EXIT_SLACK_M: f64 = 0.05;
const MAX_EXITS_SHOWN: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum WayOut {
    Exit(usize),
    Refuge(u32),
    /// A crowd simulator of somebody else's may take people out anywhere.
    Elsewhere,
}

#[derive(Clone, Copy, Default)]
struct Journey {
    start_s: Option<f64>,
    end: Option<(f64, WayOut)>,
}

pub fn egress(request: Request) -> Result<String> {
    let Request { replay, selection, csv } = request;
    let sampler = Sampler::of_people(replay, selection)?.by_start(replay.world());
    let (exits, mut journeys) =
        (Exits::of(&sampler.map), vec![Journey::default(); sampler.rows.len()]);
    sampler.play(replay, Window::default(), |snapshot| {
        for sample in snapshot.samples {
            let journey = &mut journeys[sample.index];
            journey.start_s.get_or_insert(snapshot.time_s);
            journey.end =
                sample.is_out.then(|| (snapshot.time_s, exits.taken(snapshot.world, sample)));
        }
        Ok(())
    })?;

    let (ids, groups) =
        (replay.world().ids(BODIES), replay.world().column(GROUP).unwrap_or_default());
    let rows = sampler.rows.iter().zip(&journeys).map(|(&row, Journey { start_s, end })| {
        let group =
            groups.get(row).and_then(|&n| sampler.group_labels.get(n.checked_sub(1)? as usize));
        let out_s = end.map(|end| end.0);
        let taken_s = out_s.zip(*start_s).map(|(out_s, start_s)| rounded(out_s - start_s));
        let exit = end.map(|end| as_text(&exits.name(end.1)));
        (ids[row].0, group.map(|label| as_text(label)), start_s, out_s, taken_s, exit)
    });
    to_csv(replay, csv, &["id", "group", "start_s", "out_s", "taken_s", "exit"], rows)?;
    Ok(summary(&journeys, &exits, replay.time_s()))
}

fn summary(journeys: &[Journey], exits: &Exits, end_s: f64) -> String {
    let mut ends: Vec<_> = journeys.iter().filter_map(|journey| journey.end).collect();
    ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut lines = format!("{} of {} are out after {end_s} s", ends.len(), journeys.len());
    if ends.is_empty() {
        return lines;
    }
    let mut by_way: BTreeMap<WayOut, Vec<f64>> = BTreeMap::new();
    ends.iter().for_each(|&(time_s, way)| by_way.entry(way).or_default().push(time_s));
    let mut by_way = Vec::from_iter(by_way);
    by_way.sort_by_key(|(_, times_s)| std::cmp::Reverse(times_s.len()));

    let headings = ["people", "first", "50 %", "90 %", "95 %", "last", "mean"];
    lines += &format!("\n  {:<20}", "times, s");
    lines.extend(headings.map(|heading| format!("{heading:>9}")));
    lines += &line("all", &Vec::from_iter(ends.iter().map(|end| end.0)));
    let shown = by_way.iter().take(MAX_EXITS_SHOWN);
    lines.extend(shown.map(|(way, times_s)| line(&exits.name(*way), times_s)));
    if by_way.len() > MAX_EXITS_SHOWN {
        lines += &format!("\n  and {} more exits; --csv has all", by_way.len() - MAX_EXITS_SHOWN);
    }
    lines
}

fn line(name: &str, times_s: &[f64]) -> String {
    let quantiles = [0.0, 0.5, 0.9, 0.95, 1.0].map(|share| quantile(times_s, share));
    let figures =
        quantiles.into_iter().chain([mean(times_s)]).map(|time_s| format!("{time_s:>9.2}"));
    format!("\n  {name:<20}{:>9}{}", times_s.len(), String::from_iter(figures))
}

struct Exits<'a> {
    map: &'a Map,
    bounds: Vec<Bounds>,
}

impl<'a> Exits<'a> {
    fn of(map: &'a Map) -> Self {
        let bounds = map.exits.iter().map(|exit| exit.shape.bounds().grown(EXIT_SLACK_M));
        Self { map, bounds: bounds.collect() }
    }

    /// Exits may overlap, so the body's own comes first.
    fn taken(&self, world: &World, sample: &Sample) -> WayOut {
        let point = sample.spot.at.truncate() - self.map.origin;
        let of_body = |column| world.column::<u32>(column).map_or(0, |values| values[sample.row]);
        let holds = |&index: &usize| {
            self.bounds.get(index).is_some_and(|bounds| bounds.contains(point))
                && self.map.exits[index].shape.distance_to(point) <= EXIT_SLACK_M
        };
        let own = (of_body(GOAL) as usize).checked_sub(1).filter(holds);
        let is_on_level = |&index: &usize| self.map.exits[index].level == sample.spot.level;
        let exit = own.or_else(|| (0..self.bounds.len()).filter(is_on_level).find(holds));
        let refuge = self.map.area(AreaId(of_body(AREA))).filter(|area| area.refuge);
        let refuge = refuge.map(|area| WayOut::Refuge(area.id.0));
        exit.map(WayOut::Exit).or(refuge).unwrap_or(WayOut::Elsewhere)
    }

    fn name(&self, way: WayOut) -> String {
        match way {
            WayOut::Exit(index) => self.map.exits[index].name.clone(),
            WayOut::Refuge(id) => format!("refuge {id}"),
            WayOut::Elsewhere => "elsewhere".into(),
        }
    }
}
