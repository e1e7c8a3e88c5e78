//! The beds of the refuges, and their queues.

use rescuesim_sim_sdk::Output;
use rescuesim_sim_sdk::geometry::{AreaId, Map};
use rescuesim_sim_sdk::world::standard::{OCCUPIED_BEDS, QUEUE, REFUGES};
use rescuesim_sim_sdk::world::{Id, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
struct Ward {
    beds: u32,
    occupied: u32,
    /// By ticket.
    queue: BTreeMap<u64, Id>,
}

#[derive(Serialize, Deserialize)]
struct Stay {
    refuge: AreaId,
    /// `None` in a bed.
    ticket: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Wards {
    wards: BTreeMap<AreaId, Ward>,
    stays: BTreeMap<Id, Stay>,
    last_ticket: u64,
}

impl Wards {
    pub fn new(map: &Map) -> Self {
        let refuges = map.areas.iter().filter(|area| area.refuge);
        let wards = refuges.map(|area| (area.id, Ward { beds: area.beds, ..Ward::default() }));
        Self { wards: wards.collect(), ..Self::default() }
    }

    pub fn ids(&self) -> Vec<Id> {
        self.wards.keys().map(|refuge| Id(refuge.0)).collect()
    }

    pub fn is_in_bed(&self, patient: Id) -> bool {
        self.stays.get(&patient).is_some_and(|stay| stay.ticket.is_none())
    }

    /// Does nothing if the area is no refuge, or the patient has a place already.
    pub fn admit(&mut self, patient: Id, refuge: AreaId) {
        let is_new = !self.stays.contains_key(&patient);
        if let Some(ward) = self.wards.get_mut(&refuge).filter(|_| is_new) {
            self.last_ticket += 1;
            ward.queue.insert(self.last_ticket, patient);
            self.stays.insert(patient, Stay { refuge, ticket: Some(self.last_ticket) });
            self.fill_beds(refuge);
        }
    }

    pub fn discharge(&mut self, patient: Id) {
        let Some(Stay { refuge, ticket }) = self.stays.remove(&patient) else { return };
        let ward = self.wards.get_mut(&refuge).expect("it admitted the patient");
        match ticket {
            Some(ticket) => _ = ward.queue.remove(&ticket),
            None => ward.occupied -= 1,
        }
        self.fill_beds(refuge);
    }

    fn fill_beds(&mut self, refuge: AreaId) {
        let ward = self.wards.get_mut(&refuge).expect("the caller found it");
        while ward.occupied < ward.beds
            && let Some((_, patient)) = ward.queue.pop_first()
        {
            ward.occupied += 1;
            self.stays.insert(patient, Stay { refuge, ticket: None });
        }
    }

    pub fn publish(&self, world: &World, out: &mut Output) {
        if !world.ids(REFUGES).is_empty() {
            let wards = || self.wards.values();
            out.write(OCCUPIED_BEDS, &Vec::from_iter(wards().map(|ward| ward.occupied)));
            out.write(QUEUE, &Vec::from_iter(wards().map(|ward| ward.queue.len() as u32)));
        }
    }
}
