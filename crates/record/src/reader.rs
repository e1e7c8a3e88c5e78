//! A world that is played forward through a recording, or set to any of its cycles.

use crate::recording::unusable;
use crate::{BadInput, Frame, Recording};
use anyhow::{Result, ensure};
use rescuesim_geometry::Map;
use rescuesim_proto::{CycleRecord, Scene};
use rescuesim_wire::decode_map;
use rescuesim_world::World;
use std::{path::Path, sync::Arc};

/// After an error its world is that of no cycle.
#[derive(Clone)]
pub struct Replay {
    recording: Arc<Recording>,
    world: World,
    cycle: u32,
    time_s: f64,
}

impl Replay {
    /// `run` is a run's folder, or its recording. The world is then that of cycle 0.
    pub fn open(run: &Path) -> Result<Self, BadInput> {
        Self::of(Recording::open(run)?)
    }

    pub fn of(recording: Arc<Recording>) -> Result<Self, BadInput> {
        Self::at(recording, 0)
    }

    /// As [`Self::seek`].
    pub fn at(recording: Arc<Recording>, cycle: u32) -> Result<Self, BadInput> {
        let start = recording.keyframe_before(cycle);
        let world = world_of_keyframe(&recording, start).map_err(|error| match start {
            0 => unusable(recording.path(), error),
            _ => recording.damaged(start, error),
        })?;
        let mut replay = Self { recording, world, cycle: start, time_s: 0.0 };
        replay.play_to(cycle)?;
        if replay.cycle == start && start > 0 {
            // Only the cycle's record has its time.
            let record = CycleRecord { changes: Vec::new(), ..replay.recording.record(start)? };
            replay.apply(&record, true)?;
        }
        Ok(replay)
    }

    pub fn recording(&self) -> &Arc<Recording> {
        &self.recording
    }

    pub fn path(&self) -> &Path {
        self.recording.path()
    }

    pub fn scene(&self) -> &Scene {
        self.recording.scene()
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn cycle(&self) -> u32 {
        self.cycle
    }

    /// When the cycle ends.
    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    pub fn cycle_s(&self) -> f64 {
        self.scene().setup.as_ref().map_or(1.0, |setup| setup.cycle_s)
    }

    pub fn map(&self) -> Result<Map> {
        decode_map(self.scene().setup.as_ref().and_then(|setup| setup.map.as_ref()))
    }

    /// Once the last cycle is reached: whether the file stops short, as after a crash.
    pub fn is_cut_off(&self) -> bool {
        self.cycle == self.recording.last_cycle() && !self.recording.is_finished()
    }

    /// Applies the next cycle to the world, and checks it against its hash.
    pub fn advance(&mut self) -> Result<Option<Frame>, BadInput> {
        if self.cycle == self.recording.last_cycle() {
            return self.recording.check_end().map(|()| None);
        }
        let frame = self.recording.frame(self.cycle + 1)?;
        self.apply(&frame.record, true)?;
        Ok(Some(frame))
    }

    /// Goes to this cycle, or to the last if there are fewer, and checks it against its hash.
    pub fn seek(&mut self, cycle: u32) -> Result<(), BadInput> {
        if self.leads_to(cycle) {
            return self.play_to(cycle);
        }
        *self = Self::at(self.recording.clone(), cycle)?;
        Ok(())
    }

    /// Whether playing on is quicker than starting from a keyframe.
    pub fn leads_to(&self, cycle: u32) -> bool {
        self.cycle <= cycle && self.recording.keyframe_before(cycle) <= self.cycle + 1
    }

    fn play_to(&mut self, cycle: u32) -> Result<(), BadInput> {
        let last = cycle.min(self.recording.last_cycle());
        (self.cycle + 1..=last)
            .try_for_each(|cycle| self.apply(&self.recording.record(cycle)?, cycle == last))
    }

    fn apply(&mut self, record: &CycleRecord, is_checked: bool) -> Result<(), BadInput> {
        let mut apply = || {
            record.changes.iter().try_for_each(|delta| self.world.apply(delta))?;
            ensure!(
                !is_checked || self.world.hash() == record.hash,
                "the next cycle's changes do not give its hash"
            );
            Ok(())
        };
        apply().map_err(|error| self.recording.damaged(self.cycle, error))?;
        (self.cycle, self.time_s) = (record.cycle, record.time_s);
        Ok(())
    }
}

fn world_of_keyframe(recording: &Recording, cycle: u32) -> Result<World> {
    let keyframe = recording.keyframe(cycle)?;
    ensure!(keyframe.cycle == cycle, "the keyframe of cycle {} comes next", keyframe.cycle);
    let mut world = World::new(recording.schema().clone());
    world.apply(&keyframe.world.unwrap_or_default())?;
    Ok(world)
}
