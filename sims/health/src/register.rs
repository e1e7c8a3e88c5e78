//! Everybody who has come to harm. Nothing here looks at the others, however many they are.

use crate::casualty::{Casualty, Hold, MOST};
use crate::scene::{Body, Scene};
use rescuesim_sim_sdk::Output;
use rescuesim_sim_sdk::settings::HealthSettings;
use rescuesim_sim_sdk::world::Id;
use rescuesim_sim_sdk::world::standard::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

#[derive(Default, Serialize, Deserialize)]
struct Toll {
    lost_hit_points: f64,
    /// A death counts for the cause that took the last hit point.
    deaths: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Register {
    casualties: BTreeMap<Id, Casualty>,
    /// As last published: the living who are wounded, or are buried civilians.
    ailing: BTreeSet<Id>,
    wounded_agents: BTreeSet<Id>,
    /// By cause.
    tolls: BTreeMap<String, Toll>,
    /// Of civilians.
    buried: u32,
    ever_buried: u32,
    #[serde(skip)]
    changed: BTreeSet<Id>,
    #[serde(skip)]
    just_dead: Vec<Id>,
}

impl Register {
    pub fn get(&self, id: Id) -> Option<&Casualty> {
        self.casualties.get(&id)
    }

    pub fn is_wounded(&self, id: Id) -> bool {
        self.get(id).is_some_and(Casualty::is_wounded)
    }

    pub fn edit(&mut self, body: &Body) -> &mut Casualty {
        self.changed.insert(body.id);
        let unhurt = || Casualty { hit_points: body.hit_points.into(), ..Casualty::default() };
        self.casualties.entry(body.id).or_insert_with(unhurt)
    }

    pub fn ailing(&self) -> &BTreeSet<Id> {
        &self.ailing
    }

    /// The ailing, and those who may have joined them in this step.
    pub fn to_be_seen(&self) -> Vec<Id> {
        self.ailing.union(&self.changed).copied().collect()
    }

    pub fn has_wounded_agents(&self) -> bool {
        !self.wounded_agents.is_empty()
    }

    /// Since the last call.
    pub fn just_dead(&mut self) -> Vec<Id> {
        take(&mut self.just_dead)
    }

    pub fn harm(&mut self, body: &Body, cause: &str, hit_points: f64) {
        let casualty = self.edit(body);
        if !casualty.is_alive() {
            return;
        }
        let lost = casualty.hit_points.min(hit_points);
        casualty.hit_points -= lost;
        let has_died = !casualty.is_alive();
        let toll = self.tolls.entry(cause.into()).or_default();
        toll.lost_hit_points += lost;
        toll.deaths += u32::from(has_died);
        self.just_dead.extend(has_died.then_some(body.id));
    }

    pub fn bury(&mut self, body: &Body, minutes: f64) {
        let casualty = self.edit(body);
        casualty.buriedness = (casualty.buriedness + minutes).min(MOST);
        let is_first = !std::mem::replace(&mut casualty.was_ever_buried, true);
        self.ever_buried += u32::from(is_first && body.kind == CIVILIAN);
    }

    pub fn heal_agents_in_refuges(&mut self, scene: &Scene) {
        let bodies = self.wounded_agents.union(&self.changed).filter_map(|&id| scene.body(id));
        let healed = bodies.filter(|body| {
            body.kind != CIVILIAN && scene.is_in_refuge(body) && self.is_wounded(body.id)
        });
        healed.collect::<Vec<_>>().iter().for_each(|body| self.edit(body).heal());
    }

    pub fn publish(&mut self, scene: &Scene, settings: &HealthSettings, out: &mut Output) {
        let bodies: Vec<_> =
            take(&mut self.changed).iter().filter_map(|&id| scene.body(id)).collect();
        self.write_columns(&bodies, out);
        self.tell_the_crowd(&bodies, settings, out);
        bodies.iter().for_each(|body| self.file(body));
        out.report("buried", self.buried.into());
        out.report("ever_buried", self.ever_buried.into());
        out.report("dug_out", (self.ever_buried - self.buried).into());
        for (cause, toll) in &self.tolls {
            out.report(format!("{cause}.deaths"), toll.deaths.into());
            out.report(format!("{cause}.lost_hit_points"), toll.lost_hit_points);
        }
    }

    fn write_columns(&self, bodies: &[Body], out: &mut Output) {
        for (index, column) in [HIT_POINTS, DAMAGE, BURIEDNESS].into_iter().enumerate() {
            let rows = bodies.iter().filter_map(|body| {
                let casualty = &self.casualties[&body.id];
                let old = [body.hit_points, body.damage, body.buriedness][index];
                let new =
                    [casualty.hit_points, casualty.damage(), casualty.buriedness][index] as f32;
                (new != old).then_some((body.id, new))
            });
            out.write_rows(column, rows);
        }
    }

    fn tell_the_crowd(&mut self, bodies: &[Body], settings: &HealthSettings, out: &mut Output) {
        let mut factors = Hold::ALL.map(|_| Vec::new());
        for body in bodies {
            let casualty = self.casualties.get_mut(&body.id).expect("it was edited");
            let hold = casualty.hold(body.kind, settings);
            let held = std::mem::replace(&mut casualty.held, hold);
            if held != hold {
                held.into_iter().for_each(|held| factors[held as usize].push((body.id, 1.0)));
                hold.into_iter().for_each(|hold| factors[hold as usize].push((body.id, 0.0)));
            }
        }
        Hold::ALL.iter().zip(&factors).for_each(|(hold, rows)| out.slow(hold.subject(), rows));
    }

    /// Brings the lists and the count up to date with one casualty.
    fn file(&mut self, body: &Body) {
        let (casualty, is_civilian) = (&self.casualties[&body.id], body.kind == CIVILIAN);
        let is_buried = is_civilian && casualty.buriedness > 0.0;
        self.buried += u32::from(is_buried);
        self.buried -= u32::from(is_civilian && body.buriedness > 0.0);
        let can_seek_care = !is_civilian && casualty.buriedness == 0.0;
        for (list, belongs) in [
            (&mut self.ailing, casualty.is_wounded() || (is_buried && casualty.is_alive())),
            (&mut self.wounded_agents, casualty.is_wounded() && can_seek_care),
        ] {
            _ = if belongs { list.insert(body.id) } else { list.remove(&body.id) };
        }
    }
}
