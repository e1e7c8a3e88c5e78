//! Buries and wounds those who are inside a building when it breaks.

use crate::quakes::{Quakes, pick};
use rand::RngExt;
use rescuesim_sim_sdk::settings::BySeverity;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::random::Stream;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{Output, Result, required};

/// `before` and `after` are the brokenness of each building.
pub fn hit(
    quakes: &Quakes,
    quake: usize,
    [before, after]: [&[u8]; 2],
    world: &World,
    out: &mut Output,
) -> Result<()> {
    let (kinds, status) = (required(world, KIND)?, required(world, STATUS)?);
    let (areas, settings) = (required(world, AREA)?, &quakes.settings);
    let [mut burials, mut collapse_wounds, mut burial_wounds] = [(); 3].map(|()| Vec::new());
    for (body, &id) in world.ids(BODIES).iter().enumerate() {
        let row = quakes.buildings.binary_search_by_key(&areas[body], |building| building.id.0);
        let Ok(row) = row else { continue };
        let (material, kind) = (quakes.buildings[row].material, kinds[body]);
        let is_hit =
            status[body] == PRESENT && after[row] > before[row] && !quakes.buildings[row].refuge;
        let Some(now) = degree(after[row]).filter(|_| is_hit) else { continue };

        let mut rng = quakes.stream("collapse.occupants", quake, id.0);
        let depths = settings.buriedness.of(material);
        let minutes = depths[now] - degree(before[row]).map_or(0.0, |earlier| depths[earlier]);
        if rng.random::<f64>() < settings.burial_odds.of(material)[now] && minutes > 0.0 {
            burials.push((id, minutes as f32));
            let odds = &settings.burial_wound_odds.of(material)[now];
            let (damage, shares) = (&settings.burial_wound_damage, &settings.burial_wound_shares);
            burial_wounds.extend(wound(odds, damage, shares, kind, &mut rng).map(|d| (id, d)));
        }
        let odds = &settings.wound_odds.of(material)[now];
        let (damage, shares) = (&settings.wound_damage, &settings.wound_shares);
        collapse_wounds.extend(wound(odds, damage, shares, kind, &mut rng).map(|d| (id, d)));
    }
    out.bury(&burials);
    for (cause, wounds) in WOUND_CAUSES.into_iter().zip([collapse_wounds, burial_wounds]) {
        out.wound(cause, &wounds);
    }
    Ok(())
}

/// Partly, half or wholly broken.
fn degree(brokenness: u8) -> Option<usize> {
    match brokenness {
        0 => None,
        1..=25 => Some(0),
        26..=50 => Some(1),
        _ => Some(2),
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
