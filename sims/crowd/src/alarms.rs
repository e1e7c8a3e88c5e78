//! Brings events and vehicles to bear on the sorted throng.

use crate::events::{Drop, cover};
use crate::extrusion;
use crate::solver::{Solver, State};
use crate::tactics::dodge::{self, CONCERNED_M, REACTION_S, Threat};
use crate::walker::Walker;
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Bounds, Boxes};
use rescuesim_sim_sdk::settings::{Dodge, Moves};
use rescuesim_sph::SAME_FLOOR_M;
use std::collections::BTreeMap;

impl Solver {
    /// Places near which nobody may sleep or walk alone in the round that ends at `end_s`.
    pub fn stirred_spots(&self, end_s: f64, spacing_m: f64) -> Vec<DVec2> {
        let State { events, traffic, arrivals, .. } = &self.state;
        let mut spots = Vec::from_iter(arrivals.due_by(end_s).map(|due| due.position));
        for drop in events.loose_by(end_s) {
            spots.extend(cover(drop.footprint().grown(CONCERNED_M / 2.0), spacing_m));
        }
        for [from, to] in traffic.reaches(&self.model, self.clock.round_s) {
            let steps = (from.distance(to) / spacing_m).ceil();
            spots.extend((0..=steps as u32).map(|step| from.lerp(to, f64::from(step) / steps)));
        }
        spots.extend(
            events.fronts.iter().flat_map(|front| extrusion::stirred(front, end_s, spacing_m)),
        );
        spots
    }

    pub fn dodge_threats(&mut self, time_s: f64) {
        let State { events, traffic, population, .. } = &mut self.state;
        let drops = events.loose_by(time_s - REACTION_S).iter().map(Threat::of);
        let mut by_slot = BTreeMap::<usize, Vec<Threat>>::new();
        for threat in drops.chain(traffic.threats(&self.model, time_s)) {
            let is_concerned = |walker: &Walker| {
                walker.build.moves == Moves::Walks
                    && (walker.z_m - threat.z_m).abs() < SAME_FLOOR_M
                    && self.model.breed(walker).dodge != Dodge::None
            };
            let near =
                self.throng.within(Bounds::around(threat.corners()).grown(CONCERNED_M), threat.z_m);
            for slot in near.filter(|&slot| is_concerned(&population.thronged[slot])) {
                by_slot.entry(slot).or_default().push(threat);
            }
        }
        for (slot, threats) in by_slot {
            let walker = &mut population.thronged[slot];
            dodge::dodge(walker, self.model.breed(walker).dodge, &threats, &self.ground, time_s);
        }
    }

    pub fn squeeze_crowd(&mut self, time_s: f64) {
        let (State { events, population, .. }, step_s) = (&mut self.state, self.clock.substep_s());
        for front in
            events.fronts.iter().filter(|front| (front.from_s..front.until_s).contains(&time_s))
        {
            let bounds = front.space.bounds();
            for walker in
                population.thronged.iter_mut().filter(|walker| bounds.contains(walker.position))
            {
                extrusion::squeeze(walker, front, &self.ground, time_s, step_s);
            }
        }
    }

    /// Of what hits before `end_s`.
    pub fn land_drops(&mut self, end_s: f64) {
        let State { events, population, .. } = &mut self.state;
        let drops = events.land(end_s);
        let reach = |drop: &Drop| drop.footprint().grown(1.0);
        let mut strike = |walker: &Walker, drop: &Drop| {
            // A glancing blow does no harm.
            let struck = drop.footprint().grown(f64::from(walker.build.radius_m) / 2.0);
            if struck.contains(walker.position)
                && (walker.z_m - drop.floor_z_m).abs() < SAME_FLOOR_M
            {
                self.harms.strike(walker, drop.fall.harm);
            }
        };
        for drop in &drops {
            let near = self.throng.within(reach(drop), drop.floor_z_m);
            near.for_each(|slot| strike(&population.thronged[slot], drop));
        }
        if !(drops.is_empty() || population.lying.is_empty()) {
            let boxes = Boxes::new(drops.iter().map(reach));
            for walker in population.lying.values() {
                let over = boxes.meeting(Bounds::around([walker.position]));
                over.into_iter().for_each(|index| strike(walker, &drops[index]));
            }
        }
    }
}
