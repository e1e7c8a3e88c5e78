//! What one agent knows of the work to be done, by its own eyes and by radio.

use super::radio::{Job, Note, Outbox, Patient, Plot, REPEATS};
use crate::{Id, Perception, Row, WorldModel};
use glam::{DVec2, Vec2};
use rescuesim_geometry::AreaId;
use rescuesim_world::standard::*;
use std::collections::{BTreeMap, BTreeSet};

/// A claim or a call for the police lapses after this many cycles of silence.
const PATIENCE: u32 = 3;
/// A change of buriedness by this much is news, min.
const NOTABLE_DIGGING: u8 = 5;
/// Somebody this near who is not in sight has gone.
const PLAIN_SIGHT_M: f32 = 2.0;

#[derive(Default)]
pub struct Board {
    pub suspects: BTreeSet<u32>,
    pub searched: BTreeSet<u32>,
    /// The plots that a landslide has reached, with whether each has been combed since.
    pub deposits: BTreeMap<Plot, bool>,
    /// When anybody last looked over each plot.
    pub combed_s: BTreeMap<Plot, f64>,
    pub patients: BTreeMap<u32, Patient>,
    /// With when each became known.
    pub fires: BTreeMap<u32, f64>,
    /// Each teammate's last job. Its claim and its call come with the cycle in which they were heard.
    jobs: BTreeMap<Id, Job>,
    claims: BTreeMap<(Job, Id), (u8, u32)>,
    pub calls: BTreeMap<Id, ([Vec2; 2], u32)>,
    /// Places to keep away from for now: how far, and until when.
    pub shunned: Vec<(DVec2, f64, f64)>,
    /// Where the last `move` led.
    pub destination: DVec2,
    pub outbox: Outbox,
}

impl Board {
    pub fn take_in(&mut self, note: Note, sender: Id, now: &Perception) {
        match note {
            Note::Suspect(building) if self.searched.contains(&building) => {}
            Note::Suspect(building) => _ = self.suspects.insert(building),
            Note::Searched(building) => {
                self.suspects.remove(&building);
                self.searched.insert(building);
            }
            Note::Deposit(plot) => _ = self.deposits.entry(plot).or_default(),
            Note::Combed(plot) => {
                self.deposits.entry(plot).and_modify(|is_combed| *is_combed = true);
                self.combed_s.insert(plot, now.time_s);
            }
            Note::Patient(body, patient) => _ = self.patients.insert(body, patient),
            Note::Fire(building) => _ = self.fires.entry(building).or_insert(now.time_s),
            Note::Helped(body) => _ = self.patients.remove(&body),
            Note::Quenched(building) => _ = self.fires.remove(&building),
            Note::Claim(job, minutes) => {
                if let Some(old) = self.jobs.insert(sender, job).filter(|&old| old != job) {
                    self.claims.remove(&(old, sender));
                }
                self.claims.insert((job, sender), (minutes, now.cycle));
            }
            Note::Blocked(at, goal) => _ = self.calls.insert(sender, ([at, goal], now.cycle)),
        }
    }

    /// What goes stale at once is said first, and only once.
    pub fn tell(&mut self, note: Note, now: &Perception) {
        self.take_in(note, now.own.id(), now);
        match note {
            Note::Claim(..) | Note::Blocked(..) => self.outbox.push_front((note, 1)),
            _ => self.outbox.push_back((note, REPEATS)),
        }
    }

    /// Whether the place of a search needs no further look.
    pub fn is_searched(&self, job: Job) -> bool {
        match job {
            Job::Search(building) => self.searched.contains(&building),
            Job::Comb(plot) => self.deposits.get(&plot) == Some(&true),
            _ => false,
        }
    }

    pub fn job_of(&self, agent: Id) -> Option<Job> {
        self.jobs.get(&agent).copied()
    }

    /// Those who see to a job, each with how many minutes it is from there.
    pub fn claimants(&self, job: Job) -> impl Iterator<Item = (u8, Id)> {
        let claims = self.claims.range((job, Id(0))..=(job, Id(u32::MAX)));
        claims.map(|(&(_, agent), &(minutes, _))| (minutes, agent))
    }

    pub fn look(&mut self, now: &Perception, model: &WorldModel) {
        self.claims.retain(|_, (_, cycle)| now.cycle - *cycle <= PATIENCE);
        self.calls.retain(|_, (_, cycle)| now.cycle - *cycle <= PATIENCE);
        self.shunned.retain(|&(_, _, until_s)| now.time_s < until_s);
        self.outbox.retain(|(note, _)| !matches!(note, Note::Claim(..) | Note::Blocked(..)));
        let mut news = Vec::from_iter(now.seen(BUILDINGS).flat_map(|b| self.news_of_building(b)));
        let bodies = || now.seen(BODIES).chain([now.own]);
        news.extend(bodies().filter_map(|body| self.news_of_body(body, now, model)));
        let here = now.position().as_vec2();
        let near = self.patients.iter().filter(|(_, p)| p.position.distance(here) < PLAIN_SIGHT_M);
        let missing = near.filter(|(id, _)| bodies().all(|body| body.id().0 != **id));
        news.extend(missing.map(|(&id, _)| Note::Helped(id)));
        news.into_iter().for_each(|note| self.tell(note, now));
    }

    fn news_of_building(&self, building: Row) -> Option<Note> {
        let id = building.id().0;
        match (BURNING.contains(&building.value(FIERYNESS)), self.fires.contains_key(&id)) {
            (true, false) => Some(Note::Fire(id)),
            (false, true) => Some(Note::Quenched(id)),
            _ => None,
        }
    }

    fn news_of_body(&self, body: Row, now: &Perception, model: &WorldModel) -> Option<Note> {
        let (id, known) = (body.id().0, self.patients.get(&body.id().0));
        if !needs_help(body, now, model) {
            return known.map(|_| Note::Helped(id));
        }
        let patient = Patient {
            position: body.value(POSITION),
            buriedness: body.value(BURIEDNESS).ceil() as u8,
            lifetime: (body.value(HIT_POINTS).max(1.0) / body.value(DAMAGE)) as u8,
        };
        let is_known = known.is_some_and(|known| {
            known.buriedness.div_ceil(NOTABLE_DIGGING)
                == patient.buriedness.div_ceil(NOTABLE_DIGGING)
                && known.position.distance(patient.position) < PLAIN_SIGHT_M
        });
        (!is_known).then_some(Note::Patient(id, patient))
    }
}

/// Small wounds are rounded away, so whoever lies in a broken building counts as hurt.
fn needs_help(body: Row, now: &Perception, model: &WorldModel) -> bool {
    let area = AreaId(body.value(AREA));
    let is_broken = |building: Row| building.id().0 == area.0 && building.value(BROKENNESS) > 0;
    let is_hurt = || {
        body.value(HIT_POINTS) < FULL_HIT_POINTS
            || body.value(DAMAGE) > 0.0
            || now.seen(BUILDINGS).any(is_broken)
    };
    let lies = body.value(KIND) == CIVILIAN && body.value(VELOCITY) == Vec2::ZERO && is_hurt();
    body.value(STATUS) == PRESENT
        && body.value(HIT_POINTS) > 0.0
        && (body.value(BURIEDNESS) > 0.0 || lies)
        && model.common.map.area(area).is_some_and(|area| !area.refuge)
}
