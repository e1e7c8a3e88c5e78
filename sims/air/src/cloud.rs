//! All of one substance: in the open, among buildings and indoors.

use crate::budget::Budget;
use crate::draw::{Grid, add_resampled, rounded_to, sort, sum_roughly};
use crate::houses::Footprints;
use crate::indoors::{Airing, Indoors};
use crate::open::{Plumes, Puff};
use crate::parts::{Part, add_share, sift_steady};
use crate::sensors::{Readings, SENSOR_DETAIL};
use crate::species::{INDOOR_BITS, Species};
use crate::streets::{self, CELLS_M, Flows, Setting, Streets};
use crate::{Scene, Transport};
use rayon::prelude::*;
use rescuesim_sim_sdk::world::{Layer, Tiles};
use rescuesim_sim_sdk::{Emission, Output, Step};
use serde::{Deserialize, Serialize};
use std::{iter, mem};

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

/// The means over one part of a cycle.
struct Means {
    outdoors: Tiles,
    /// By row of `buildings`.
    indoors: Vec<f32>,
    /// What doses come from: the steady and the other puffs, and the cells of each nest.
    puffs: [Vec<Puff>; 2],
    cells: Vec<Tiles>,
}

/// What all parts of a cycle work with.
struct Workings<'a> {
    scene: &'a Scene,
    step: &'a Step<'a>,
    flows: &'a mut Flows,
    readings: Readings<'a>,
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

    /// Each part goes just as a cycle of its length would, so that warnings and doses are the same.
    pub fn step(
        &mut self,
        emissions: &[Emission],
        step: &Step,
        scene: &Scene,
        flows: &mut Flows,
        out: &mut Output,
    ) {
        self.emitted_kg +=
            emissions.iter().map(|emission| f64::from(emission.mass_kg)).sum::<f64>();
        let (count, glimpses) = (self.species.part_count(), self.species.glimpses.clone());
        let mut workings = Workings { scene, step, flows, readings: Readings::new(&scene.sensors) };
        let (mut outdoors, mut indoors) = (Tiles::new(), vec![0.0; count * scene.houses.all.len()]);
        let (mut puffs, mut cells) = (Vec::new(), Vec::new());
        for (index, part) in Part::all_of(step.time_s, step.cycle_s, count).enumerate() {
            let mut means = self.advance(emissions, &part, &mut workings);
            let slots = indoors.iter_mut().skip(index).step_by(count);
            slots.zip(&means.indoors).for_each(|(slot, &level)| *slot = level);
            add_share(&mut outdoors, &means.outdoors, (count as f32).recip());
            if let Some(glimpse) = glimpses.during(step).find(|glimpse| glimpse.part == index) {
                means.outdoors.retain(|key, _| key.z == 0);
                let tiles = self.finished(means.outdoors, &means.indoors, scene);
                out.write_layer(glimpse.layer, &tiles);
            }
            puffs.push(means.puffs);
            cells.push(means.cells);
        }
        if self.is_empty() {
            let unused = &glimpses.layers[glimpses.during(step).count()..];
            unused.iter().for_each(|name| out.write_layer(name, &Tiles::new()));
        }
        self.publish_means(outdoors, &indoors, workings, out);
        self.publish_doses(sift_steady(puffs), cells, out);
        let air = scene.transport(self.species.matter);
        self.budget(step.time_s + step.cycle_s, air).report(&self.species.layer.name, out);
    }

    fn advance(&mut self, emissions: &[Emission], part: &Part, workings: &mut Workings) -> Means {
        let (houses, times_s) = (&workings.scene.houses, &part.times_s);
        let air = workings.scene.transport(self.species.matter);
        let added = workings.scene.damage.added_changes(workings.step, part);
        let change_rate = &|row: usize| (houses.all[row].changes_per_hour + added(row)) / 3600.0;
        let (length_s, cut_off) = (part.length_s(), self.species.grid.cut_off);
        let airing = Airing { houses, change_rate, air, length_s, cut_off };
        let shares = emissions.iter().filter_map(|emission| part.share_of(emission));
        for emission in self.indoors.let_out(shares.collect(), &airing) {
            self.plumes.add(&emission, times_s.start, air);
        }

        let (species, plumes) = (&self.species, &self.plumes);
        let drawn = plumes.mean_puffs(times_s, air, species.detail(&species.grid));
        let inhaled = |finest| plumes.steady_and_rest(times_s, air, species.detail(finest));
        let puffs = species.scales.last().map(inhaled).unwrap_or_default();
        let share = length_s / workings.step.cycle_s;
        workings.readings.add_puffs(share, || plumes.mean_puffs(times_s, air, SENSOR_DETAIL));
        let [drawn_cells, cells] = self.carry_among_buildings(part, workings);

        let outdoors = Layer::new(self.species.layer.clone(), self.sum_whole(drawn, &drawn_cells));
        let levels = self.indoors.let_in(&outdoors, &airing).into_iter();
        let indoors = levels.map(|level| rounded_to(INDOOR_BITS, level)).collect();
        Means { outdoors: outdoors.into_tiles(), indoors, puffs, cells }
    }

    /// Returns the means in each nest, at the heights of the layer and at those of doses.
    fn carry_among_buildings(&mut self, part: &Part, workings: &mut Workings) -> [Vec<Tiles>; 2] {
        let (species, end_s) = (&self.species, part.times_s.end);
        let Workings { scene, step, flows, readings } = workings;
        let arrivals = self.plumes.retire(end_s, scene.transport(species.matter));
        let setting =
            setting(species, scene).filter(|_| !(arrivals.is_empty() && self.streets.is_empty()));
        let Some(setting) = setting else { return Default::default() };
        self.streets.expect(arrivals, end_s, setting);
        self.streets.advance(part.times_s.clone(), setting, flows);
        let means_on = |grid: &Grid| self.streets.sums(&grid.heights_m, part.length_s().recip());
        let drawn = means_on(&species.grid);
        let inhaled = species.scales.first().map_or(Vec::new(), |grid| {
            if grid.heights_m == species.grid.heights_m { drawn.clone() } else { means_on(grid) }
        });
        readings.add_streets(&self.streets, step.cycle_s);
        self.streets.tidy(end_s, setting, flows);
        [drawn, inhaled]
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

    /// `in_parts` has each building's level in every part.
    fn publish_means(
        &mut self,
        outdoors: Tiles,
        in_parts: &[f32],
        Workings { scene, readings, .. }: Workings,
        out: &mut Output,
    ) {
        let count = self.species.part_count();
        let mean = |levels: &[f32]| levels.iter().sum::<f32>() / count as f32;
        let means = in_parts.chunks(count).map(|levels| rounded_to(INDOOR_BITS, mean(levels)));
        let indoors: Vec<_> = means.collect();
        let whole = self.finished(outdoors, &indoors, scene);
        out.write_layer(&self.species.layer.name, &whole);
        if !scene.sensors.is_empty() {
            out.write(self.species.readings(), &readings.finish(&indoors));
        }
        if !indoors.is_empty() {
            out.write(self.species.indoors(), &indoors);
            self.species.indoor_parts().into_iter().for_each(|column| out.write(column, in_parts));
        }
    }

    /// `puffs` has the steady ones first.
    fn publish_doses(&self, puffs: Vec<Vec<Puff>>, cells: Vec<Vec<Tiles>>, out: &mut Output) {
        let species = &self.species;
        let cells = iter::once(Vec::new()).chain(cells);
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
