//! Buries and wounds those who are inside when a building breaks or a space caves in.

use crate::quakes::{Quakes, pick};
use rand::RngExt;
use rescuesim_sim_sdk::geometry::{AreaId, Material};
use rescuesim_sim_sdk::settings::{BySeverity, CollapseSettings};
use rescuesim_sim_sdk::world::random::Stream;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Result, required};

const WHOLLY_BROKEN: usize = 2;

pub struct Person {
    pub id: Id,
    pub row: usize,
    pub area: AreaId,
    kind: u8,
}

/// The civilians and agents who are on foot.
pub fn people(world: &World) -> Result<impl Iterator<Item = Person>> {
    let (kinds, status) = (required(world, KIND)?, required(world, STATUS)?);
    let (ids, areas) = (world.ids(BODIES), required(world, AREA)?);
    let rows =
        (0..ids.len()).filter(|&row| status[row] == PRESENT && !THINGS.contains(&kinds[row]));
    Ok(rows.map(|row| Person { id: ids[row], row, area: AreaId(areas[row]), kind: kinds[row] }))
}

/// The burials and wounds of one event.
pub struct Toll<'a> {
    settings: &'a CollapseSettings,
    burials: Vec<(Id, f32)>,
    collapse_wounds: Vec<(Id, f32)>,
    burial_wounds: Vec<(Id, f32)>,
}

impl<'a> Toll<'a> {
    pub fn new(settings: &'a CollapseSettings) -> Self {
        Self { settings, burials: vec![], collapse_wounds: vec![], burial_wounds: vec![] }
    }

    /// As in a destroyed building, but nobody escapes burial.
    pub fn overtake(&mut self, person: &Person, material: Material, rng: &mut Stream) {
        let minutes = self.settings.buriedness.of(material)[WHOLLY_BROKEN];
        self.add(person, material, WHOLLY_BROKEN, minutes, rng);
    }

    /// `minutes` of digging are 0 for somebody who is not buried.
    fn add(
        &mut self,
        person: &Person,
        material: Material,
        degree: usize,
        minutes: f64,
        rng: &mut Stream,
    ) {
        let (&Person { id, kind, .. }, settings) = (person, self.settings);
        if minutes > 0.0 {
            self.burials.push((id, minutes as f32));
            let odds = &settings.burial_wound_odds.of(material)[degree];
            let (damage, shares) = (&settings.burial_wound_damage, &settings.burial_wound_shares);
            self.burial_wounds.extend(wound(odds, damage, shares, kind, rng).map(|d| (id, d)));
        }
        let odds = &settings.wound_odds.of(material)[degree];
        let (damage, shares) = (&settings.wound_damage, &settings.wound_shares);
        self.collapse_wounds.extend(wound(odds, damage, shares, kind, rng).map(|d| (id, d)));
    }

    pub fn send(self, out: &mut Output) {
        out.bury(&self.burials);
        for (cause, wounds) in
            WOUND_CAUSES.into_iter().zip([self.collapse_wounds, self.burial_wounds])
        {
            out.wound(cause, &wounds);
        }
    }
}

/// `before` and `after` are the brokenness of each building.
pub fn hit(
    quakes: &Quakes,
    quake: usize,
    [before, after]: [&[u8]; 2],
    world: &World,
    out: &mut Output,
) -> Result<()> {
    let (settings, mut toll) = (&quakes.settings, Toll::new(&quakes.settings));
    for person in people(world)? {
        let Some(&row) = quakes.rows.get(&person.area) else { continue };
        let is_hit = after[row] > before[row] && !quakes.buildings[row].refuge;
        let Some(now) = degree(after[row]).filter(|_| is_hit) else { continue };

        let mut rng = quakes.stream("collapse.occupants", quake, person.id.0);
        let material = quakes.buildings[row].material;
        let depths = settings.buriedness.of(material);
        let minutes = depths[now] - degree(before[row]).map_or(0.0, |earlier| depths[earlier]);
        let is_buried = rng.random::<f64>() < settings.burial_odds.of(material)[now];
        toll.add(&person, material, now, if is_buried { minutes } else { 0.0 }, &mut rng);
    }
    toll.send(out);
    Ok(())
}

/// Partly, half or wholly broken.
fn degree(brokenness: u8) -> Option<usize> {
    match brokenness {
        0 => None,
        1..=25 => Some(0),
        26..=50 => Some(1),
        _ => Some(WHOLLY_BROKEN),
    }
}

fn wound(
    odds: &BySeverity,
    damage: &BySeverity,
    platoon_shares: &[f64; 3],
    kind: u8,
    rng: &mut Stream,
) -> Option<f32> {
    let full = damage[pick(odds, rng)?];
    let platoon = PLATOONS.iter().position(|&platoon| platoon == kind);
    let taken = platoon.map_or(full, |platoon| (full * platoon_shares[platoon]).trunc());
    (taken > 0.0).then_some(taken as f32)
}
