//! The state of one body that is on the map.

use crate::flight::Alarm;
use crate::tactics::detour::Detours;
use glam::{DVec2, DVec3, Vec2, Vec3, dvec2};
use rescuesim_sim_sdk::geometry::{CellId, Way};
use rescuesim_sim_sdk::settings::{Moves, Response};
use serde::{Deserialize, Serialize};
use std::mem::discriminant;

/// Of the circle that stands for an average adult.
pub const ADULT_RADIUS_M: f32 = 0.2;
/// Half the depth of a chest, which is what people keep from walls once they have turned sideways.
pub const THINNEST_M: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Agent,
    Civilian,
    Thing,
}

/// What sets a body's heading and pace.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Helm {
    Task,
    Strategy,
    /// Until this time, s.
    Dodge(f32),
}

/// What a body keeps for life.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Build {
    pub radius_m: f32,
    pub role: Role,
    pub moves: Moves,
    pub is_solid: bool,
    /// It has a strategy, or is the opponent in one, so it is never asleep or lone.
    pub is_alert: bool,
}

impl Build {
    pub const ADULT: Self = Self {
        radius_m: ADULT_RADIUS_M,
        role: Role::Civilian,
        moves: Moves::Walks,
        is_solid: false,
        is_alert: false,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    Stand,
    /// Stands, for want of a way to its exit, or to the route point with this number.
    Trapped(Option<u32>),
    /// Makes for its exit.
    Leave,
    /// Is yet to find the nearest leg of the route with this number.
    Join(u32),
    /// Makes for the route point with this number.
    Follow(u32),
    /// Carries out the errand with this number.
    Errand(u32),
    /// Waits at the obstacles in the way of that errand.
    Blocked(u32),
    /// Has entered an exit or a refuge.
    Evacuated,
    /// This copy is out of date, and the next sort drops it.
    Gone,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Walker {
    /// Its row in `bodies`.
    pub row: u32,
    /// Double precision, so that the slowest step counts however far out it is.
    pub position: DVec2,
    pub cell: CellId,
    pub z_m: f32,
    pub is_on_slope: bool,
    /// Its value in the column `group`.
    pub group: u16,
    pub build: Build,
    pub velocity: Vec2,
    /// Of a swimmer: its velocity upwards, and the one that it wants.
    pub rise: f32,
    pub wished_rise: f32,
    /// Where its way leads, and where it walks to get round people. Units, or zero at a stand.
    pub heading: Vec2,
    pub facing: Vec2,
    /// Unhindered by people, m/s.
    pub speed: f32,
    /// The same, but less when it is about to stop.
    pub pace: f32,
    /// By the kernel, itself included, 1/m2; 0 for a lone walker.
    pub density: f32,
    /// What it has lately been used to; infinite at first, so that nobody starts with a shove.
    pub usual_density: f32,
    pub pressure: f32,
    /// What it keeps from walls. Less than its radius while it squeezes through.
    pub clearance_m: f32,
    /// From 0 to 1: how near it is to walls on both sides.
    pub hemmed: f32,
    /// The density that it has lately seen ahead, 1/m2.
    pub crowding: f32,
    /// From 0 to 1: how wide it takes corners.
    pub berth_share: f32,
    pub task: Task,
    pub helm: Helm,
    pub alarm: Alarm,
    /// Its group's, until it gives up on shelters.
    pub response: Response,
    /// A bit for each subject of warnings that it has noticed.
    pub knows: u8,
    /// Whether its strategy has chosen its exit.
    pub has_fled: bool,
    /// The number of its exit or refuge from 1, or 0 for the nearest.
    pub exit: u32,
    pub way: Option<Way>,
    pub sets_off_s: f32,
    /// How long walls or pushes have lately kept it from getting on, though it had room.
    pub thwarted_s: f32,
    pub detours: Detours,
    pub slack: Slack,
    /// Whether its last step left it where it was.
    pub is_still: bool,
}

/// How far a body can go before each kind of question has to be asked again.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Slack {
    pub heading_m: f32,
    /// No wall is nearer than this.
    pub walls_m: f32,
    /// No side of its cell is nearer than this, and no exit.
    pub cell_m: f32,
}

impl Walker {
    /// Standing, with nowhere to go.
    pub fn new(row: u32, (cell, position): (CellId, DVec2), build: Build, speed: f32) -> Self {
        Self {
            row,
            position,
            cell,
            z_m: 0.0,
            is_on_slope: false,
            group: 0,
            build,
            velocity: Vec2::ZERO,
            rise: 0.0,
            wished_rise: 0.0,
            heading: Vec2::ZERO,
            facing: Vec2::ZERO,
            speed,
            pace: 0.0,
            density: 0.0,
            usual_density: f32::INFINITY,
            pressure: 0.0,
            clearance_m: build.radius_m,
            hemmed: 0.0,
            crowding: 0.0,
            berth_share: 0.0,
            task: Task::Stand,
            helm: Helm::Task,
            alarm: Alarm::Unaware,
            response: Response::None,
            knows: 0,
            has_fled: false,
            exit: 0,
            way: None,
            sets_off_s: 0.0,
            thwarted_s: 0.0,
            detours: Detours::default(),
            slack: Slack::default(),
            is_still: false,
        }
    }

    pub fn is_on_map(&self) -> bool {
        !matches!(self.task, Task::Evacuated | Task::Gone)
    }

    pub fn is_agent(&self) -> bool {
        self.build.role == Role::Agent
    }

    /// Whether it could move by itself, but has been slowed to nothing.
    pub fn lies(&self) -> bool {
        self.speed == 0.0 && self.build.moves != Moves::Never
    }

    pub fn point(&self) -> DVec3 {
        self.position.extend(self.z_m.into())
    }

    /// Overrides its task for now.
    pub fn steer(&mut self, helm: Helm, velocity: Vec3) {
        let level = velocity.truncate();
        (self.heading, self.pace) = (level.normalize_or_zero(), level.length());
        (self.helm, self.wished_rise, self.is_still) = (helm, velocity.z, false);
    }

    /// Hands the helm back to its task.
    pub fn release(&mut self) {
        if self.helm != Helm::Task {
            self.steer(Helm::Task, Vec3::ZERO);
            self.slack.heading_m = 0.0;
        }
    }

    pub fn has_somewhere_to_go(&self) -> bool {
        match self.alarm {
            Alarm::Fleeing(_) | Alarm::Entering => self.is_on_map(),
            Alarm::Waiting => false,
            _ => {
                matches!(self.task, Task::Leave | Task::Join(_) | Task::Follow(_) | Task::Errand(_))
            }
        }
    }

    /// Returns whether it now does something else, which also ends its delay.
    pub fn sound(&mut self, alarm: Alarm, time_s: f64) -> bool {
        let before = std::mem::replace(&mut self.alarm, alarm);
        let turns = (before.has_helm() || alarm.has_helm())
            && discriminant(&before) != discriminant(&alarm);
        if turns {
            (self.sets_off_s, self.is_still) = (self.sets_off_s.min(time_s as f32), false);
            (self.heading, self.slack.cell_m) = (Vec2::ZERO, 0.0);
            self.take_up(self.task);
        }
        turns
    }

    pub fn walks_at(&self, time_s: f64) -> bool {
        self.has_somewhere_to_go() && f64::from(self.sets_off_s) <= time_s
    }

    /// Whether, left alone, it will stay put until then.
    pub fn rests_until(&self, time_s: f64) -> bool {
        self.is_still && !self.walks_at(time_s) && self.helm == Helm::Task && !self.build.is_alert
    }

    pub fn take_up(&mut self, task: Task) {
        (self.task, self.way, self.slack.heading_m) = (task, None, 0.0);
        if !self.has_somewhere_to_go() && self.helm == Helm::Task {
            self.thwarted_s = 0.0;
            (self.heading, self.facing, self.velocity) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        }
    }

    /// From 0 to 1, and spread evenly over the rows.
    pub fn quirk(&self) -> f32 {
        (self.row.wrapping_mul(0x9E37_79B9) >> 8) as f32 / 16_777_216.0
    }

    /// Where others feel it to be: up to a millimetre off, so that bodies on one spot can part.
    pub fn felt_position(&self) -> DVec2 {
        // Multiples of two irrational shares of 2^32 spread evenly over a square.
        let spread = |step: u32| f64::from(self.row.wrapping_mul(step).cast_signed());
        self.position
            + dvec2(spread(0xC13F_A9A9), spread(0x91E1_0DA5)) * (0.001 / f64::from(i32::MAX))
    }
}
