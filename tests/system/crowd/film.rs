//! Runs a scenario, and keeps where everybody was in each cycle.

use crate::support::Desk;
use glam::{Vec2, Vec3};
use rescuesim_world::standard::*;
use rescuesim_world::{Column, World};
use serde_json::Value;
use std::ops::Range;

pub struct Film {
    pub summary: Value,
    pub cycle_s: f32,
    /// By cycle from 0, and by row; `None` for a body that is not on the map.
    pub frames: Vec<Vec<Option<Vec3>>>,
    pub last: World,
}

impl Film {
    /// `overrides` are those of `--set`, parted by spaces.
    pub fn of(scenario: &str, overrides: &str) -> Self {
        let desk = Desk::new();
        desk.write("village.toml", scenario);
        let options: String =
            overrides.split_whitespace().map(|set| format!(" --set {set}")).collect();
        let summary = desk.run("out", &format!("--in-process --threads 1{options}"));
        let mut replay = desk.replay("out");
        let mut frames = vec![frame(replay.world())];
        while replay.advance().unwrap().is_some() {
            frames.push(frame(replay.world()));
        }
        Self { summary, cycle_s: replay.cycle_s() as f32, frames, last: replay.world().clone() }
    }

    pub fn people(&self, count: &str) -> u64 {
        self.summary["people"][count].as_u64().unwrap()
    }

    /// When the last one was out.
    #[track_caller]
    pub fn egress_s(&self) -> f32 {
        assert_eq!(self.people("evacuated"), self.people("total"), "{:#}", self.summary);
        self.summary["simulated_s"].as_f64().unwrap() as f32
    }

    pub fn at(&self, time_s: f32, rows: Range<usize>) -> Vec<Vec3> {
        let frame = &self.frames[(time_s / self.cycle_s).round() as usize];
        frame[rows].iter().flatten().copied().collect()
    }

    pub fn path(&self, row: usize) -> Vec<Vec3> {
        self.frames.iter().filter_map(|frame| frame[row]).collect()
    }

    /// Of those who are out too.
    pub fn ends(&self) -> &[Vec2] {
        self.last.column(POSITION).unwrap()
    }

    pub fn hurt(&self) -> usize {
        self.last.column(HIT_POINTS).unwrap().iter().filter(|&&left| left < FULL_HIT_POINTS).count()
    }

    /// Of everybody together.
    pub fn toxic_load(&self, gas: &str) -> f32 {
        let name = format!("toxic_load.{gas}");
        self.last.column(Column::<f32>::new(BODIES, &name, "")).unwrap().iter().sum()
    }

    pub fn all_points(&self, rows: Range<usize>) -> Vec<Vec3> {
        rows.flat_map(|row| self.path(row)).collect()
    }

    /// Over all cycles, between a body of each range.
    pub fn nearest_m(&self, some: Range<usize>, others: Range<usize>) -> f32 {
        let gaps = self.frames.iter().flat_map(|frame| {
            let (some, others) = (&frame[some.clone()], &frame[others.clone()]);
            some.iter()
                .flatten()
                .flat_map(|one| others.iter().flatten().map(|other| one.distance(*other)))
        });
        gaps.fold(f32::INFINITY, f32::min)
    }
}

fn frame(world: &World) -> Vec<Option<Vec3>> {
    let points = world.column(POSITION).unwrap().iter().zip(world.column(Z).unwrap());
    let bodies = points.zip(world.column(STATUS).unwrap());
    bodies.map(|((at, &z), &status)| (status == PRESENT).then(|| at.extend(z))).collect()
}

pub fn length_m(path: &[Vec3]) -> f32 {
    path.windows(2).map(|step| step[0].distance(step[1])).sum()
}

pub fn centre(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len() as f32
}

pub fn mean_distance_m(points: &[Vec3], from: Vec3) -> f32 {
    points.iter().map(|point| point.distance(from)).sum::<f32>() / points.len() as f32
}

pub fn spread_m(points: &[Vec3]) -> f32 {
    mean_distance_m(points, centre(points))
}

/// The scenario without the lines that start with any of these keys.
pub fn without(scenario: &str, keys: &[&str]) -> String {
    let kept = scenario
        .lines()
        .filter(|line| !keys.iter().any(|key| line.starts_with(&format!("{key} ="))));
    let kept = Vec::from_iter(kept);
    assert!(kept.len() < scenario.lines().count(), "it has none of {keys:?}");
    kept.join("\n")
}

#[track_caller]
pub fn assert_within(value: f32, range: Range<f32>) {
    assert!(range.contains(&value), "{value} is not in {range:?}");
}
