//! Spaces that cave in: the table `fronts`, the rubble behind each front, and whom it overtakes.

use crate::band::{self, Band, LAG_M};
use crate::ground::Ground;
use crate::occupants::{Toll, people};
use crate::rubble::Rubble;
use crate::timetable::{Cycle, Timetable};
use glam::DVec2;
use rescuesim_sim_sdk::anyhow::bail;
use rescuesim_sim_sdk::geometry::Map;
use rescuesim_sim_sdk::settings::{CollapseSettings, Extrusion, Settings};
use rescuesim_sim_sdk::world::random::stream;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Result, required};
use std::collections::BTreeSet;

pub struct Extrusions {
    fronts: Vec<Front>,
    /// These two have indices into `fronts`.
    starts: Timetable<usize>,
    bands: Timetable<(usize, Band)>,
    settings: CollapseSettings,
    seed: u64,
}

impl Extrusions {
    pub fn new(settings: &Settings, origin: DVec2) -> Result<Self> {
        let fronts = settings.extrusions.iter().map(|extrusion| front(extrusion, origin));
        let fronts = fronts.collect::<Result<Vec<_>>>()?;
        let starts =
            fronts.iter().enumerate().map(|(index, front)| (front.from_s, index)).collect();
        let bands = fronts.iter().enumerate().flat_map(|(index, front)| {
            band::bands(front).map(move |band| (band.from_s, (index, band)))
        });
        let bands = bands.collect();
        Ok(Self { fronts, starts, bands, settings: settings.collapse.clone(), seed: settings.seed })
    }

    pub fn is_empty(&self) -> bool {
        self.fronts.is_empty()
    }

    pub fn publish(&self, cycle: Cycle, out: &mut Output) {
        let new = || self.starts.due(cycle).map(|(number, &at)| (Id(number), &self.fronts[at]));
        let outline =
            |front: &Front| Vec::from_iter(front.space.rings[0].iter().map(|at| at.as_vec2()));
        out.change_rows(FRONTS, &[], &Vec::from_iter(new().map(|(id, _)| id)));
        out.write_lists(FRONT_OUTLINE, new().map(|(id, front)| (id, outline(front))));
        out.write_rows(FRONT_LEVEL, new().map(|(id, front)| (id, front.level as f32)));
        out.write_rows(FRONT_ORIGIN, new().map(|(id, front)| (id, front.origin.as_vec2())));
        out.write_rows(FRONT_DIRECTION, new().map(|(id, front)| (id, front.direction.as_vec2())));
        out.write_rows(FRONT_SPEED, new().map(|(id, front)| (id, front.speed as f32)));
        out.write_rows(FRONT_FROM_S, new().map(|(id, front)| (id, front.from_s as f32)));
        out.write_rows(FRONT_UNTIL_S, new().map(|(id, front)| (id, front.until_s as f32)));
    }

    pub fn pile(&self, cycle: Cycle, ground: &Ground, rubble: &mut Rubble) {
        for (front, band) in self.bands_of(cycle) {
            let pieces = band.pieces(front);
            for (area, outline) in pieces.iter().flat_map(|piece| ground.cover(piece, front.level))
            {
                rubble.pile(area, outline, band.from_s);
            }
        }
    }

    /// Those who end the cycle in its new rubble, which has held them since it fell. Each is buried
    /// only once, and is then among the `overtaken`.
    pub fn bury(
        &self,
        cycle: Cycle,
        map: &Map,
        world: &World,
        overtaken: &mut BTreeSet<Id>,
        out: &mut Output,
    ) -> Result<()> {
        let bands: Vec<_> = self.bands_of(cycle).collect();
        if bands.is_empty() {
            return Ok(());
        }
        let (positions, mut toll) = (required(world, POSITION)?, Toll::new(&self.settings));
        for person in people(world)? {
            let Some(area) = map.area(person.area) else { continue };
            let is_caught = bands.iter().any(|(front, band)| {
                front.level == area.level && band.holds(front, positions[person.row].as_dvec2())
            });
            if is_caught && overtaken.insert(person.id) {
                let mut rng = stream(self.seed, "collapse.overtaken", person.id.0.into());
                toll.overtake(&person, area.material, &mut rng);
            }
        }
        toll.send(out);
        out.report("overtaken", overtaken.len() as f64);
        Ok(())
    }

    pub fn next_s(&self, from_s: f64) -> f64 {
        self.starts.next_s(from_s).min(self.bands.next_s(from_s))
    }

    fn bands_of(&self, cycle: Cycle) -> impl Iterator<Item = (&Front, &Band)> {
        self.bands.due(cycle).map(|(_, (front, band))| (&self.fronts[*front], band))
    }
}

fn front(extrusion: &Extrusion, origin: DVec2) -> Result<Front> {
    let &Extrusion { ref area, level, from, speed, start, duration, .. } = extrusion;
    let space = match area.polygons(origin).as_deref() {
        Some([space]) if space.rings.len() == 1 => space.clone(),
        _ => bail!("an extrusion's `area` is not one polygon without holes"),
    };
    let front = Front {
        space,
        level,
        origin: from.local(origin),
        direction: extrusion.heading(),
        speed,
        from_s: start.0,
        until_s: f64::INFINITY,
    };
    let whole_s = (band::span_m(&front).end + LAG_M) / speed;
    Ok(Front { until_s: start.0 + duration.map_or(whole_s, |time| time.0.min(whole_s)), ..front })
}
