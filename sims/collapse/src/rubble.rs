//! The heaps and shut doors that make up the table `obstacles`, and the account of what came and went.

use crate::outlines::{Boxed, LEAST_RUBBLE_M2, Outline, boxed, envelope};
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::{AreaId, Bounds, Polygon};
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Result};
use rstar::RTree;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Serialize, Deserialize)]
pub struct Heap {
    pub area: AreaId,
    /// More than the outline holds, once the heap has been shrunk. 0 for a door.
    pub rubble_m2: f64,
    /// As in the table: 0 if it has no end.
    from_s: f32,
    until_s: f32,
    #[serde(skip)]
    outline: Outline,
}

impl Heap {
    fn new(area: AreaId, outline: Outline, from_s: f32) -> Self {
        Self { area, rubble_m2: shape_of(&outline).area_m2(), from_s, until_s: 0.0, outline }
    }

    pub fn is_door(&self) -> bool {
        self.rubble_m2 == 0.0
    }

    pub fn shape(&self) -> Polygon {
        shape_of(&self.outline)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Rubble {
    heaps: BTreeMap<Id, Heap>,
    last_id: u32,
    fallen_m2: f64,
    /// Of the doors that will open, by the bits of that time, which sort as it does.
    openings: BTreeSet<(u32, Id)>,
    #[serde(skip)]
    index: RTree<Boxed<Id>>,
    /// Since the table was last written.
    #[serde(skip)]
    changed: BTreeSet<Id>,
}

impl Rubble {
    pub fn get(&self, id: Id) -> Option<&Heap> {
        self.heaps.get(&id)
    }

    /// Those that may reach into the box, in order of id.
    pub fn near(&self, bounds: Bounds) -> Vec<(Id, &Heap)> {
        let found = self.index.locate_in_envelope_intersecting(envelope(bounds));
        let mut found: Vec<_> = found.map(|entry| (entry.data, &self.heaps[&entry.data])).collect();
        found.sort_unstable_by_key(|&(id, _)| id);
        found
    }

    /// Adds fresh debris.
    pub fn pile(&mut self, area: AreaId, outline: Outline, from_s: f64) {
        let heap = Heap::new(area, outline, from_s as f32);
        self.fallen_m2 += heap.rubble_m2;
        self.add(heap);
    }

    /// Adds a door for the time that it is shut.
    pub fn shut(&mut self, area: AreaId, outline: Outline, spell_s: &Range<f64>) {
        let until_s = if spell_s.end.is_finite() { spell_s.end as f32 } else { 0.0 };
        self.add(Heap { area, rubble_m2: 0.0, from_s: spell_s.start as f32, until_s, outline });
        self.openings.extend((until_s > 0.0).then_some((until_s.to_bits(), Id(self.last_id))));
    }

    /// When a door that is in the table next opens; infinite if none does.
    pub fn next_opening_s(&self) -> f64 {
        self.openings.first().map_or(f64::INFINITY, |&(bits, _)| f32::from_bits(bits).into())
    }

    /// Takes out the doors that are open again by this time.
    pub fn open_doors(&mut self, time_s: f64) {
        while self.next_opening_s() <= time_s
            && let Some((_, id)) = self.openings.pop_first()
        {
            self.take(id);
        }
    }

    /// The outline shrinks towards the centroid by the share of the rubble that goes.
    pub fn shrink(&mut self, id: Id, by_m2: f64) {
        let Some(heap) = self.take(id) else { return };
        let rubble_m2 = heap.rubble_m2 - by_m2;
        if rubble_m2 >= LEAST_RUBBLE_M2 {
            let (centroid, scale) = (middle(&heap.shape()), rubble_m2 / heap.rubble_m2);
            let corners = heap.outline.iter().map(|corner| centroid.lerp(corner.as_dvec2(), scale));
            let outline = corners.map(|corner| corner.as_vec2()).collect();
            self.put(id, Heap { rubble_m2, outline, ..heap });
        }
    }

    /// A heap that stays in one piece keeps its id.
    pub fn replace(&mut self, id: Id, pieces: Vec<Outline>) {
        let Some(Heap { area, from_s, .. }) = self.take(id) else { return };
        match <[Outline; 1]>::try_from(pieces) {
            Ok([only]) => self.put(id, Heap::new(area, only, from_s)),
            Err(pieces) => {
                pieces.into_iter().for_each(|piece| self.add(Heap::new(area, piece, from_s)))
            }
        }
    }

    fn add(&mut self, heap: Heap) {
        self.last_id += 1;
        self.put(Id(self.last_id), heap);
    }

    fn put(&mut self, id: Id, heap: Heap) {
        self.index.insert(boxed(heap.shape().bounds(), id));
        self.heaps.insert(id, heap);
        self.changed.insert(id);
    }

    fn take(&mut self, id: Id) -> Option<Heap> {
        let heap = self.heaps.remove(&id)?;
        self.index.remove(&boxed(heap.shape().bounds(), id));
        self.changed.insert(id);
        Some(heap)
    }

    pub fn publish(&mut self, world: &World, out: &mut Output) {
        if self.changed.is_empty() && self.last_id > 0 {
            return;
        }
        let was_there = |id: &Id| world.row_of(OBSTACLES, *id).is_some();
        let (there, mut gone): (Vec<Id>, Vec<Id>) = std::mem::take(&mut self.changed)
            .into_iter()
            .partition(|id| self.heaps.contains_key(id));
        gone.retain(was_there);
        let new: Vec<Id> = there.iter().copied().filter(|id| !was_there(id)).collect();
        out.change_rows(OBSTACLES, &gone, &new);
        let rows = || there.iter().map(|id| (*id, &self.heaps[id]));
        out.write_lists(OUTLINE, rows().map(|(id, heap)| (id, &heap.outline)));
        let centroids = rows().map(|(id, heap)| (id, middle(&heap.shape()).as_vec2()));
        out.write_rows(OBSTACLE_POSITION, centroids);
        out.write_rows(OBSTACLE_AREA, new.iter().map(|id| (*id, self.heaps[id].area.0)));
        out.write_rows(RUBBLE, rows().map(|(id, heap)| (id, heap.rubble_m2 as f32)));
        if world
            .schema()
            .columns
            .iter()
            .any(|spec| spec.table == OBSTACLES && spec.name == BLOCKS_FROM_S.name)
        {
            out.write_rows(BLOCKS_FROM_S, new.iter().map(|id| (*id, self.heaps[id].from_s)));
            out.write_rows(BLOCKS_UNTIL_S, new.iter().map(|id| (*id, self.heaps[id].until_s)));
        }

        let left_m2 = self.heaps.values().fold(0.0, |sum, heap| sum + heap.rubble_m2);
        out.report("blockades", self.heaps.values().filter(|heap| !heap.is_door()).count() as f64);
        out.report("rubble_m2", left_m2);
        out.report("cleared_m2", (self.fallen_m2 - left_m2).max(0.0));
    }

    /// After a restore. The world holds them exactly, so they are not saved.
    pub fn recall_outlines(&mut self, world: &World) -> Result<()> {
        for (&id, heap) in &mut self.heaps {
            let outline = world.row_of(OBSTACLES, id).and_then(|row| world.list(OUTLINE, row));
            heap.outline = outline.with_context(|| format!("obstacle {id} is not in the world"))?;
            self.index.insert(boxed(heap.shape().bounds(), id));
        }
        Ok(())
    }
}

/// The centroid, unless the shape has shrunk so far that rounding leaves it none.
fn middle(shape: &Polygon) -> glam::DVec2 {
    let centroid = shape.centroid();
    if shape.bounds().contains(centroid) { centroid } else { shape.rings[0][0] }
}
