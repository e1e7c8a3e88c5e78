//! Moves one body through one step. The constants are our own guesses.

use crate::forces::Felt;
use crate::ground::LONGEST_STEP_M;
use crate::model::Model;
use crate::walker::{Helm, Task, Walker};
use crate::walls::{self, NearWall};
use crate::ways::navigate::Navigator;
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::geometry::{Segment, Walk};
use rescuesim_sim_sdk::settings::Moves;

/// Somebody who stands resists a push of this much, m/s2, and stops from this speed, m/s.
const FOOTHOLD: f32 = 0.3;
const CREEP: f32 = 0.02;
/// Who is too deep in a solid gets out in this time.
const UNWEDGING_S: f32 = 0.3;

pub struct Strider<'a> {
    pub model: &'a Model,
    pub navigator: Navigator<'a>,
    /// The peak acceleration of the ground, m/s2.
    pub shaking: f32,
}

impl Strider<'_> {
    /// One sub-step from `time_s`. `walls` is only working space.
    #[inline]
    pub fn stride(&self, walker: &mut Walker, felt: &Felt, time_s: f64, walls: &mut Vec<NearWall>) {
        let mut velocity = match walker.build.moves {
            Moves::Walks => self.walk(walker, felt, time_s),
            Moves::Swims => self.swim(walker, felt, time_s),
            Moves::Never => self.slide(walker, felt, time_s),
            // It only stood in for a part of a vehicle.
            Moves::Drives => return walker.task = Task::Gone,
        };
        if felt.wedged != Vec2::ZERO {
            let (outwards, depth_m) = felt.wedged.normalize_and_length();
            velocity += outwards * (depth_m / UNWEDGING_S - velocity.dot(outwards)).max(0.0);
        }
        walker.is_still = !walker.is_on_map()
            || match walker.build.moves {
                Moves::Never => velocity.length_squared() < CREEP * CREEP,
                _ => {
                    walker.heading == Vec2::ZERO
                        && walker.velocity.length_squared() < CREEP * CREEP
                        && felt.acceleration.length_squared() < FOOTHOLD * FOOTHOLD
                }
            };
        if walker.is_still {
            walker.velocity = Vec2::ZERO;
        } else {
            self.travel(walker, velocity, walls);
        }
    }

    /// For a sub-step, as far as the walls allow.
    #[inline]
    pub fn travel(&self, walker: &mut Walker, velocity: Vec2, walls: &mut Vec<NearWall>) {
        let (mesh, step_s) = (&self.navigator.ground.mesh, self.model.substep_s);
        walker.velocity = walls::keep_clear(mesh, walker, velocity, step_s, walls);
        let step = walker.velocity * step_s;
        let (to, length_m) = (walker.position + step.as_dvec2(), step.length());
        if length_m < walker.slack.cell_m {
            advance(walker, to, length_m);
        } else {
            self.cross(walker, mesh.walk(walker.cell, walker.position, to), length_m);
        }
    }

    /// Several sub-steps from `time_s` for a body that meets nobody, in as few strides as will do.
    /// Returns how many that were.
    pub fn stride_alone(&self, walker: &mut Walker, time_s: f64, substeps: u32) -> u32 {
        let (mut done, mut strides, mut walls) = (0, 0, Vec::new());
        (walker.density, walker.pressure) = (0.0, 0.0);
        while done < substeps && walker.is_on_map() {
            let now_s = time_s + f64::from(done) * f64::from(self.model.substep_s);
            self.keep_heading(walker, now_s, false);
            done += self.cruise(walker, substeps - done, &mut walls).unwrap_or_else(|| {
                self.stride(walker, &Felt::NOBODY, now_s, &mut walls);
                1
            });
            strides += 1;
        }
        strides
    }

    /// Goes straight on for as many sub-steps as the heading holds, if that is as good as taking
    /// them one by one: at full pace, on course, off stairs and clear of walls.
    fn cruise(
        &self,
        walker: &mut Walker,
        most_substeps: u32,
        walls: &mut Vec<NearWall>,
    ) -> Option<u32> {
        let ground = self.navigator.ground;
        let pace = walker.pace * ground.hill_share(walker, walker.heading);
        let (velocity, substep_m) = (walker.heading * pace, pace * self.model.substep_s);
        let holds_m = walker.slack.heading_m.min(LONGEST_STEP_M / 2.0);
        let substeps = most_substeps.min((holds_m / substep_m).ceil() as u32);
        let is_on_course = velocity.distance(walker.velocity) < 0.1 * pace;
        if substeps < 2 || !is_on_course || walker.heading == Vec2::ZERO || walker.hemmed > 0.0 {
            return None;
        }
        let length_m = substep_m * substeps as f32;
        let to = walker.position + (walker.heading * length_m).as_dvec2();
        let walk = ground.mesh.walk(walker.cell, walker.position, to);
        if walker.is_on_slope || ground.floor(walk.cell).is_sloping() || walker.helm != Helm::Task {
            return None;
        }
        if walker.slack.walls_m < length_m + walker.clearance_m {
            let free_m = ground.mesh.wall_clearance(walk.cell, walk.point, walls::LOOKOUT_M) as f32;
            if free_m < walker.clearance_m {
                return None;
            }
            walker.slack.walls_m = free_m + length_m;
        }
        (walker.velocity, walker.facing, walker.thwarted_s) = (velocity, walker.heading, 0.0);
        self.cross(walker, walk, length_m);
        walls::look_aside(&ground.mesh, walker, walls);
        Some(substeps)
    }

    #[inline]
    pub fn keep_heading(&self, walker: &mut Walker, time_s: f64, is_held_up: bool) {
        match walker.helm {
            Helm::Task => {}
            Helm::Dodge(until_s) if f64::from(until_s) <= time_s => walker.release(),
            Helm::Dodge(_) | Helm::Strategy => return,
        }
        if walker.slack.heading_m <= 0.0 && walker.walks_at(time_s) {
            self.navigator.set_heading(walker, is_held_up);
        }
    }

    /// A step that may lead into another cell, an exit or a refuge.
    fn cross(&self, walker: &mut Walker, mut walk: Walk, length_m: f32) {
        let (ground, from) = (self.navigator.ground, walker.position);
        if walk.wall.is_some() {
            walker.velocity = Vec2::ZERO;
            walker.slack = Default::default();
            return;
        }
        if walker.task == Task::Leave {
            let step = Segment { from, to: walk.point };
            let entry = ground.entry([walker.cell, walk.cell], step, walker.exit);
            // Somebody who still waits is out only if pushed into an exit.
            let walks = walker.heading != Vec2::ZERO;
            if entry.is_some() || walks && ground.is_at_goal(walk.cell, walk.point, walker.exit) {
                let inside =
                    entry.filter(|_| !ground.is_at_goal(walk.cell, walk.point, walker.exit));
                walk = inside.map_or(walk, |entry| ground.mesh.walk(walker.cell, from, entry));
                walker.release();
                walker.take_up(Task::Evacuated);
            }
        }
        advance(walker, walk.point, length_m);
        ground.place(walker, (walk.cell, walk.point));
        // On a slope every step comes here, for its height.
        walker.slack.cell_m = if walker.is_on_slope {
            0.0
        } else {
            ground.slack_m(walk.cell, walk.point, walker.exit)
        };
    }
}

#[inline]
fn advance(walker: &mut Walker, to: DVec2, length_m: f32) {
    walker.position = to;
    walker.slack.cell_m -= length_m;
    walker.slack.walls_m -= length_m;
    // Somebody who is held fast must also think again now and then.
    walker.slack.heading_m -= length_m.max(0.005);
}
