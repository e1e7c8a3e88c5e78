//! Bodies that moving earth carries along. They are among the caught for that time, and their cells
//! are those of the mesh without obstacles. The constants are our own guesses.

mod earth;
mod toll;

use crate::ground::{Ground, WRIGGLE_M};
use crate::solver::{Solver, State};
use crate::walker::Walker;
use earth::{Earth, flux};
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::Sweep;
use rescuesim_sim_sdk::geometry::AreaId;
use rescuesim_sim_sdk::settings::Moves;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use toll::Toll;

/// Earth takes a body if it is this thick, or if its thickness times its speed, m2/s, is this much.
const TAKING_M: f32 = 0.5;
const TAKING_FLUX: f32 = 0.3;
const TAKING_FLUX_OF_VEHICLES: f32 = 1.0;
/// It lets go below this share of both.
const HOLDING_SHARE: f32 = 0.5;
/// A body drags on the ground, and has this share of the earth's velocity, so that it is overrun.
const CARRIED_SHARE: f32 = 0.6;
/// What a body keeps from the walls that it is swept along.
const WALL_GAP_M: f64 = 0.1;

#[derive(Default, Serialize, Deserialize)]
pub struct Sweeping {
    pub earth: Earth,
    pub toll: Toll,
    /// By row.
    riders: BTreeMap<u32, Rider>,
    /// The time for which their positions hold.
    moved_s: f64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Rider {
    /// Dead or buried. It stays put until the next cycle, when health has said so.
    is_down: bool,
    is_in_earth: bool,
}

impl Sweeping {
    pub fn holds(&self, row: u32) -> bool {
        self.riders.contains_key(&row)
    }

    pub fn next_stir_s(&self) -> f64 {
        if self.riders.is_empty() { self.earth.next_change_s() } else { 0.0 }
    }
}

impl Solver {
    /// Goes through each change of the earth up to this time.
    pub fn meet_earth(&mut self, time_s: f64) {
        while let change_s = self.state.sweeping.earth.next_change_s()
            && change_s <= time_s
        {
            self.move_riders(change_s);
            self.state.sweeping.earth.move_on_to(change_s);
            self.take_riders();
            self.toss_riders();
            self.drop_riders(|rider| !(rider.is_in_earth || rider.is_down));
        }
    }

    /// At the start of a cycle, once the speeds are known.
    pub fn leave_the_fallen(&mut self) {
        let State { sweeping, sidelined, .. } = &mut self.state;
        // An ambulance may have loaded one.
        sweeping.riders.retain(|row, _| sidelined.caught.contains_key(row));
        self.drop_riders(|rider| !rider.is_in_earth);
    }

    /// No further than the earth's next change.
    pub fn move_riders(&mut self, time_s: f64) {
        let State { sweeping, sidelined, .. } = &mut self.state;
        let time_s = time_s.min(sweeping.earth.next_change_s());
        let span_s = (time_s - std::mem::replace(&mut sweeping.moved_s, time_s)).max(0.0);
        for row in sweeping.riders.keys() {
            let Some((area, walker)) = sidelined.caught.get_mut(row) else { continue };
            drift(walker, walker.velocity.as_dvec2() * span_s, &self.ground);
            *area = self.ground.clear_mesh.area_of(walker.cell);
            self.shown.show_in(walker, *area);
        }
    }

    fn take_riders(&mut self) {
        let State { sweeping, sidelined, population, traffic, .. } = &mut self.state;
        let (ground, Sweeping { earth, riders, toll, .. }) = (&self.ground, sweeping);
        if earth.is_absent() {
            return toll.close();
        }
        let is_taken = |walker: &Walker, area| grip(earth, walker, area, ground, 1.0).is_some();
        let area_of = |walker: &Walker| ground.mesh.area_of(walker.cell);
        let on_foot =
            population.awake().chain(population.asleep()).chain(population.lying.values());
        let on_foot =
            on_foot.filter(|walker| walker.is_on_map() && is_taken(walker, area_of(walker)));
        let rows = BTreeSet::from_iter(on_foot.map(|walker| walker.row));
        let taken = population.take(&rows).into_values().map(|walker| (area_of(&walker), walker));
        let taken = taken.chain(traffic.take(is_taken));
        sidelined.caught.extend(taken.map(|(area, walker)| (walker.row, (area, walker))));
        for (&row, (area, walker)) in &mut sidelined.caught {
            if !riders.contains_key(&row)
                && is_taken(walker, *area)
                && let Some(spot) = ground.clear_mesh.nearest_in(walker.position, *area, WRIGGLE_M)
            {
                (walker.cell, walker.position) = spot;
                walker.release();
                riders.insert(row, Rider::default());
            }
        }
    }

    /// Each takes its velocity from the earth that it is in, and suffers from it.
    fn toss_riders(&mut self) {
        let State { sweeping: Sweeping { earth, toll, riders, .. }, sidelined, .. } =
            &mut self.state;
        for (row, rider) in riders {
            let Some((area, walker)) = sidelined.caught.get_mut(row) else { continue };
            let round_it = grip(earth, walker, *area, &self.ground, HOLDING_SHARE);
            walker.velocity = round_it.map_or(Vec2::ZERO, |earth| CARRIED_SHARE * earth.velocity);
            rider.is_down |= round_it.is_some_and(|earth| toll.suffer(walker, earth));
            rider.is_in_earth = round_it.is_some();
        }
    }

    fn drop_riders(&mut self, is_dropped: impl Fn(&Rider) -> bool) {
        let riders = self.state.sweeping.riders.extract_if(.., |_, rider| is_dropped(rider));
        for (row, rider) in Vec::from_iter(riders) {
            let Some((area, walker)) = self.state.sidelined.caught.remove(&row) else { continue };
            if walker.is_agent() {
                self.state.orders.forget_ways();
            }
            match &self.roads {
                Some(roads) if walker.build.moves == Moves::Drives => {
                    self.state.traffic.put_back(roads, (area, walker), rider.is_down);
                }
                _ => self.set_down(walker, area),
            }
        }
    }
}

/// The earth round a body, if it has this share of what it needs to take it.
#[inline]
fn grip<'a>(
    earth: &'a Earth,
    walker: &Walker,
    area: AreaId,
    ground: &Ground,
    share: f32,
) -> Option<&'a Sweep> {
    let (here, area) = (earth.at(walker.position)?, ground.map.area(area)?);
    let least_flux =
        if walker.build.moves == Moves::Drives { TAKING_FLUX_OF_VEHICLES } else { TAKING_FLUX };
    let is_exposed = area.kind.is_open_ground() && area.level == 0 && walker.z_m < here.thickness_m;
    let is_strong = here.thickness_m >= share * TAKING_M || flux(here) >= share * least_flux;
    (is_exposed && is_strong).then_some(here)
}

/// It goes on along the first wall in its way.
fn drift(walker: &mut Walker, mut shift: DVec2, ground: &Ground) {
    let mesh = &ground.clear_mesh;
    for _ in 0..2 {
        let (from, to) = (walker.position, walker.position + shift);
        let mut walk = mesh.walk(walker.cell, from, to);
        let wall = walk.wall;
        if wall.is_some() {
            walk = mesh.walk(walker.cell, from, walk.point.move_towards(from, WALL_GAP_M));
        }
        (walker.cell, walker.position) = (walk.cell, walk.point);
        let Some(wall) = wall else { return };
        shift = (to - walk.point).project_onto(wall.to - wall.from);
    }
}
