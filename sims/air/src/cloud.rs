//! All of one substance: in the open, among buildings and indoors.

use crate::budget::Budget;
use crate::draw::{Grid, add_resampled, rounded_to, sort, sum_roughly};
use crate::houses::Footprints;
use crate::indoors::{Airing, Indoors};
use crate::open::{Plumes, Puff};
use crate::sensors::{Readings, SENSOR_DETAIL};
use crate::species::{INDOOR_BITS, Species};
use crate::streets::{self, CELLS_M, Flows, Setting, Streets};
use crate::{Scene, Transport};
use glam::Vec2;
use rayon::prelude::*;
use rescuesim_sim_sdk::world::{Layer, Tiles};
use rescuesim_sim_sdk::{Emission, Output, Step};
use serde::{Deserialize, Serialize};
use std::{iter, mem, ops::Range};

pub struct Cloud {
    pub species: Species,
    plumes: Plumes,
    streets: Streets,
    indoors: Indoors,
    /// All that was ever emitted.
    emitted_kg: f64,
    footprints: Footprints,
}

#[derive(Serialize, Deserialize)]
pub struct Saved(Plumes, streets::Saved, Indoors, f64);

/// The means in the cells among buildings, with a set of tiles for each nest.
#[derive(Default)]
struct AmongBuildings {
    whole: Vec<Tiles>,
    /// For each part of the cycle that doses come from.
    parts: Vec<Vec<Tiles>>,
    /// For each glimpse.
    glimpses: Vec<Vec<Tiles>>,
}

impl Cloud {
    pub fn new(species: Species) -> Self {
        let (plumes, streets, indoors, footprints) = Default::default();
        Self { species, plumes, streets, indoors, emitted_kg: 0.0, footprints }
    }

    pub fn is_empty(&self) -> bool {
        self.plumes.is_empty() && self.streets.is_empty() && self.indoors.is_empty()
    }

    pub fn saved(&self) -> Saved {
        Saved(self.plumes.clone(), self.streets.saved(), self.indoors.clone(), self.emitted_kg)
    }

    pub fn restore(&mut self, saved: Saved, scene: &Scene, flows: &mut Flows) {
        (self.plumes, self.indoors, self.emitted_kg) = (saved.0, saved.2, saved.3);
        if let Some(setting) = setting(&self.species, scene) {
            self.streets.restore(saved.1, setting, flows);
        }
    }

    pub fn step(
        &mut self,
        emissions: Vec<Emission>,
        step: &Step,
        scene: &Scene,
        flows: &mut Flows,
        out: &mut Output,
    ) {
        let (times_s, air) =
            (step.time_s..step.time_s + step.cycle_s, scene.transport(self.species.matter));
        let change_rate = &scene.houses.change_rates(step.world);
        let cut_off = self.species.grid.cut_off;
        let airing =
            Airing { houses: &scene.houses, change_rate, air, cycle_s: step.cycle_s, cut_off };
        self.emitted_kg +=
            emissions.iter().map(|emission| f64::from(emission.mass_kg)).sum::<f64>();
        for emission in self.indoors.let_out(emissions, &airing) {
            self.plumes.add(&emission, step.time_s, air);
        }

        let detail = self.species.detail(&self.species.grid);
        let puffs_in = |times_s: &_| self.plumes.mean_puffs(times_s, air, detail);
        let (puffs, parts) = (puffs_in(&times_s), self.species.glimpsed_parts());
        let glimpsed = parts.map(|part| puffs_in(&self.species.part_of(&times_s, part))).collect();
        let dose_puffs = self.dose_puffs(&times_s, air);
        let mut readings = Readings::of_puffs(&scene.sensors, || {
            self.plumes.mean_puffs(&times_s, air, SENSOR_DETAIL)
        });
        let cells = self.carry_among_buildings(&times_s, scene, flows, &mut readings);

        let outdoors = Layer::new(self.species.layer.clone(), self.sum_whole(puffs, &cells.whole));
        let mut indoors = vec![0.0; scene.houses.all.len()];
        let mut ends = vec![Vec2::ZERO; indoors.len()];
        for (row, levels) in self.indoors.let_in(&outdoors, &airing) {
            let [mean, first, last] = levels.map(|level| rounded_to(INDOOR_BITS, level as f32));
            (indoors[row], ends[row]) = (mean, Vec2::new(first, last));
        }
        let whole = self.finished(outdoors.into_tiles(), &indoors, scene);
        out.write_layer(&self.species.layer.name, &whole);
        self.publish_glimpses(glimpsed, cells.glimpses, &indoors, scene, out);
        self.publish_doses(dose_puffs, cells.parts, out);
        if !scene.sensors.is_empty() {
            out.write(self.species.readings(), &readings.finish(&indoors));
        }
        if !indoors.is_empty() {
            out.write(self.species.indoors(), &indoors);
            self.species.indoor_ends().into_iter().for_each(|column| out.write(column, &ends));
        }
        self.budget(times_s.end, air).report(&self.species.layer.name, out);
    }

    fn dose_puffs(&self, times_s: &Range<f64>, air: Transport) -> Vec<Vec<Puff>> {
        let (species, plumes) = (&self.species, &self.plumes);
        let of = |finest| {
            plumes.steady_and_parts(times_s, species.parts.len(), air, species.detail(finest))
        };
        species.scales.last().map_or(Vec::new(), of)
    }

    fn carry_among_buildings(
        &mut self,
        times_s: &Range<f64>,
        scene: &Scene,
        flows: &mut Flows,
        readings: &mut Readings,
    ) -> AmongBuildings {
        let (species, mut means) = (&self.species, AmongBuildings::default());
        let arrivals = self.plumes.retire(times_s.end, scene.transport(species.matter));
        let setting =
            setting(species, scene).filter(|_| !(arrivals.is_empty() && self.streets.is_empty()));
        let Some(setting) = setting else { return means };
        self.streets.expect(arrivals, times_s.end, setting);
        let (parts, cycle_s) = (species.parts.len().max(1), times_s.end - times_s.start);
        let per_s = parts as f64 / cycle_s;
        means.whole = vec![Tiles::new(); CELLS_M.len()];
        for part in 0..parts {
            let part_s = species.part_of(times_s, part);
            self.streets.advance(part_s.clone(), part + 1 == parts, setting, flows);
            self.streets.add_sums(&species.grid.heights_m, cycle_s.recip(), &mut means.whole);
            let means_on = |grid: &Grid| {
                let mut tiles = vec![Tiles::new(); CELLS_M.len()];
                self.streets.add_sums(&grid.heights_m, per_s, &mut tiles);
                tiles
            };
            means.parts.extend(species.scales.first().map(means_on));
            let glimpses = species.glimpsed_parts().filter(|&shown| shown == part);
            means.glimpses.extend(glimpses.map(|_| means_on(&species.grid)));
            readings.add_streets(&self.streets, cycle_s);
            self.streets.tidy(part_s.end, setting, flows);
        }
        means
    }

    fn sum_whole(&self, puffs: Vec<Puff>, cells: &[Tiles]) -> Tiles {
        let grid = &self.species.grid;
        let mut tiles =
            if self.species.is_rough { sum_roughly(grid, puffs) } else { grid.sum(&puffs) };
        for (cells, cell_m) in cells.iter().zip(CELLS_M) {
            add_resampled(&mut tiles, grid, cells, cell_m);
        }
        tiles
    }

    /// With the air indoors, and rounded.
    fn finished(&mut self, mut tiles: Tiles, indoors: &[f32], scene: &Scene) -> Tiles {
        let species = &self.species;
        // Smoke's cells are as wide as houses, and indoor air in them would clear the streets.
        if let Some(town) = scene.terrain.town.as_ref().filter(|_| !species.is_rough) {
            self.footprints.paint(&mut tiles, &species.grid, indoors, &town.solids);
        }
        species.grid.rounded(tiles)
    }

    fn publish_glimpses(
        &mut self,
        puffs: Vec<Vec<Puff>>,
        cells: Vec<Vec<Tiles>>,
        indoors: &[f32],
        scene: &Scene,
        out: &mut Output,
    ) {
        for (index, puffs) in puffs.into_iter().enumerate() {
            let outdoors = self.sum_whole(puffs, cells.get(index).map_or(&[], Vec::as_slice));
            let tiles = self.finished(outdoors, indoors, scene);
            out.write_layer(&self.species.glimpses[index].layer, &tiles);
        }
    }

    /// `puffs` has the steady ones first.
    fn publish_doses(&self, puffs: Vec<Vec<Puff>>, cells: Vec<Vec<Tiles>>, out: &mut Output) {
        let species = &self.species;
        let cells = iter::once(Vec::new()).chain(cells).chain(iter::repeat(Vec::new()));
        let layers = species.dose_layers().zip(species.rations());
        for (((names, ration), puffs), mut cells) in layers.zip(puffs).zip(cells) {
            let sorted = sort(puffs, &species.scales, ration);
            cells.resize(sorted.len(), Tiles::new());
            let scales = sorted.par_iter().zip(&mut cells).zip(&species.scales);
            let drawn = scales
                .map(|((puffs, cells), grid)| grid.rounded(grid.add(mem::take(cells), puffs)));
            for (name, tiles) in names.iter().zip(drawn.collect::<Vec<_>>()) {
                out.write_layer(name, &tiles);
            }
        }
    }

    fn budget(&self, now_s: f64, air: Transport) -> Budget {
        let emitted = Budget { released_kg: self.emitted_kg, ..Budget::default() };
        emitted + self.plumes.budget(now_s, air) + self.streets.budget(air) + self.indoors.budget()
    }
}

fn setting<'a>(species: &Species, scene: &'a Scene) -> Option<Setting<'a>> {
    Some(Setting {
        air: scene.transport(species.matter),
        town: scene.terrain.town.as_ref()?,
        allowance: species.allowance(),
        cut_off: species.grid.cut_off,
        simd: scene.simd,
    })
}
