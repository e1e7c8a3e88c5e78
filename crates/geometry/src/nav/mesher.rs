//! Makes meshes of a map whose obstacles come and go.

use super::link::Meeting;
use super::locate::{Boxes, boxed};
use super::patch::{Lie, Patch};
use super::{NavError, NavMesh, link};
use crate::{Area, Map, Polygon, Travel};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A mesh depends only on the map and the obstacles, not on the order in which they came.
#[derive(Clone)]
pub struct Mesher {
    /// In the order of the map's areas: each as drawn, and as its obstacles leave it.
    whole: Vec<Arc<Patch>>,
    current: Vec<Arc<Patch>>,
    lies: Arc<[Lie]>,
    /// By area: where it meets those that it names, and the indices of those that name it.
    meetings: Vec<Vec<Meeting>>,
    named_by: Vec<BTreeSet<usize>>,
    /// The areas whose meetings are out of date.
    stale: BTreeSet<usize>,
    areas: Arc<Boxes<usize>>,
}

impl Mesher {
    pub fn new(map: &Map) -> Result<Self, NavError> {
        Self::for_travel(map, Travel::OnFoot)
    }

    pub fn for_travel(map: &Map, travel: Travel) -> Result<Self, NavError> {
        let lie = |area| Lie::of(area, map.relief.as_ref(), travel);
        let lies: Arc<[Lie]> = map.areas.iter().map(lie).collect();
        let patch = |(area, lie): (&Area, &Lie)| {
            Patch::new(area, lie)
                .map(Arc::new)
                .map_err(|problem| NavError { area: area.id, problem })
        };
        let whole: Vec<_> = map.areas.iter().zip(&*lies).map(patch).collect::<Result<_, _>>()?;
        let boxes = map.areas.iter().enumerate().map(|(index, a)| boxed(a.shape.bounds(), index));
        let mut named_by = vec![BTreeSet::new(); whole.len()];
        for (index, area) in map.areas.iter().enumerate() {
            let named = area.neighbours.iter().flatten();
            for other in named.filter_map(|id| whole.binary_search_by_key(id, |p| p.area).ok()) {
                named_by[other].insert(index);
            }
        }
        Ok(Self {
            meetings: (0..whole.len()).map(|index| link::meetings(&whole, index)).collect(),
            named_by,
            stale: BTreeSet::new(),
            current: whole.clone(),
            whole,
            lies,
            areas: Arc::new(Boxes::bulk_load(boxes.collect())),
        })
    }

    /// Replaces the obstacles of one of the map's areas. They have no holes.
    pub fn obstruct(&mut self, area: &Area, obstacles: &[Polygon]) {
        let index = self.whole.partition_point(|patch| patch.area < area.id);
        self.current[index] = match obstacles {
            [] => self.whole[index].clone(),
            _ => Arc::new(self.whole[index].without(area, &self.lies[index], obstacles)),
        };
        self.stale.extend(self.named_by[index].iter().chain([&index]));
    }

    pub fn mesh(&mut self) -> NavMesh {
        for index in std::mem::take(&mut self.stale) {
            self.meetings[index] = link::meetings(&self.current, index);
        }
        let mut first_cells = vec![0];
        for patch in &self.current {
            first_cells.push(first_cells[first_cells.len() - 1] + patch.cells.size());
        }
        let (cells, sides, may_pinch) = link::join(&self.current, &self.meetings);
        let (patches, areas) = (self.current.clone(), self.areas.clone());
        let mut mesh = NavMesh { cells, sides, patches, first_cells, areas, ..NavMesh::default() };
        mesh.seal_gaps(&may_pinch);
        let components = mesh.parts(|_, _| true);
        mesh.cells.iter_mut().zip(components).for_each(|(cell, number)| cell.component = number);
        mesh.number_gates();
        mesh.rooms.resize(mesh.sides.len(), Default::default());
        mesh
    }
}
