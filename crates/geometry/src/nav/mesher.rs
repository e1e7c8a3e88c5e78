//! Makes meshes of a map whose obstacles come and go.

use super::locate::{Boxes, boxed};
use super::patch::Patch;
use super::{NavError, NavMesh, link};
use crate::{Area, Map, Polygon};
use std::sync::Arc;

/// A mesh depends only on the map and the obstacles, not on the order in which they came.
#[derive(Clone)]
pub struct Mesher {
    /// In the order of the map's areas: each as drawn, and as its obstacles leave it.
    whole: Vec<Arc<Patch>>,
    current: Vec<Arc<Patch>>,
    areas: Arc<Boxes<usize>>,
}

impl Mesher {
    pub fn new(map: &Map) -> Result<Self, NavError> {
        let patch = |area: &Area| {
            Patch::new(area).map(Arc::new).map_err(|problem| NavError { area: area.id, problem })
        };
        let whole: Vec<_> = map.areas.iter().map(patch).collect::<Result<_, _>>()?;
        let boxes = map.areas.iter().enumerate().map(|(index, a)| boxed(a.shape.bounds(), index));
        Ok(Self {
            current: whole.clone(),
            whole,
            areas: Arc::new(Boxes::bulk_load(boxes.collect())),
        })
    }

    /// Replaces the obstacles of one of the map's areas. They have no holes.
    pub fn obstruct(&mut self, area: &Area, obstacles: &[Polygon]) {
        let index = self.whole.partition_point(|patch| patch.area < area.id);
        self.current[index] = match obstacles {
            [] => self.whole[index].clone(),
            _ => Arc::new(self.whole[index].without(area, obstacles)),
        };
    }

    pub fn mesh(&self) -> NavMesh {
        let mut first_cells = vec![0];
        for patch in &self.current {
            first_cells.push(first_cells[first_cells.len() - 1] + patch.outlines.len());
        }
        let (cells, sides) = link::join(&self.current, &first_cells);
        let (patches, areas) = (self.current.clone(), self.areas.clone());
        let mut mesh = NavMesh { cells, sides, patches, first_cells, areas, ..NavMesh::default() };
        mesh.seal_gaps();
        mesh.number_components();
        mesh.number_gates();
        mesh.rooms_m.resize(mesh.sides.len(), Default::default());
        mesh
    }
}
