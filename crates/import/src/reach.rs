//! Which parts of a map hang together, and from which a refuge or an exit can be reached.

use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, AreaKind, CellId, Map, NavMesh, Polygon};
use rescuesim_raster::Raster;
use std::collections::{BTreeMap, BTreeSet};

/// Parts of the mesh with no way between them, by number.
type Components = BTreeSet<u32>;

pub(crate) struct Reach {
    pub mesh: NavMesh,
    /// By component, its ground outside buildings at street level.
    pub open_m2: BTreeMap<u32, f64>,
    with_refuge: Components,
    with_exit: Components,
}

pub(crate) fn is_open(area: &Area) -> bool {
    area.level == 0 && !matches!(area.kind, AreaKind::Building | AreaKind::Water | AreaKind::Stair)
}

impl Reach {
    pub fn new(map: &Map) -> Result<Self, String> {
        let mesh =
            NavMesh::new(map).map_err(|error| format!("no sound map came of it: {error}"))?;
        let (mut open_m2, mut with_refuge) = (BTreeMap::new(), Components::new());
        for cell in mesh.cells() {
            let area = map.area(mesh.area_of(cell)).expect("the mesh is of this map");
            with_refuge.extend(area.refuge.then(|| mesh.component(cell)));
            if is_open(area) {
                *open_m2.entry(mesh.component(cell)).or_default() +=
                    Polygon { rings: vec![mesh.corners(cell)] }.area_m2();
            }
        }
        if open_m2.is_empty() {
            return Err("there is no ground to walk on".into());
        }
        Ok(Self { mesh, open_m2, with_refuge, with_exit: Components::new() })
    }

    pub fn add_exits(&mut self, map: &Map) {
        let cells =
            map.exits.iter().flat_map(|exit| self.mesh.cells_touching(&exit.shape, exit.level));
        self.with_exit.extend(cells.map(|cell| self.mesh.component(cell)));
    }

    pub fn components_of(&self, area: &Area) -> impl Iterator<Item = u32> {
        self.mesh.cells_of(area.id).map(|cell| self.mesh.component(cell))
    }

    pub fn has_way_to_refuge(&self, area: &Area) -> bool {
        self.components_of(area).any(|component| self.with_refuge.contains(&component))
    }

    pub fn has_way_out(&self, area: &Area) -> bool {
        self.components_of(area).any(|component| self.has_goal(component))
    }

    fn has_goal(&self, component: u32) -> bool {
        self.with_refuge.contains(&component) || self.with_exit.contains(&component)
    }

    /// The open ground with a way to a refuge or an exit.
    pub fn usable_m2(&self) -> f64 {
        self.open_m2.iter().filter(|(component, _)| self.has_goal(**component)).map(|it| it.1).sum()
    }

    /// The dry areas with no way to a refuge or, on a map that has none, to an exit.
    pub fn cut_off(&self, map: &Map) -> BTreeSet<AreaId> {
        let has_way =
            if self.with_refuge.is_empty() { Self::has_way_out } else { Self::has_way_to_refuge };
        let dry = map.areas.iter().filter(|area| area.kind != AreaKind::Water);
        dry.filter(|area| !has_way(self, area)).map(|area| area.id).collect()
    }
}

/// The open ground from which no cliff bars the way to a refuge or an exit.
pub(crate) fn gentle_m2(map: &Map, ground: &Raster) -> f64 {
    let map = Map { relief: Some(ground.clone().into_relief(DVec2::ZERO)), ..map.clone() };
    let mesh = NavMesh::new(&map).expect("only the cliffs are new");
    let terraces = mesh.terraces();
    let terrace = |cell: CellId| terraces[cell.0 as usize];
    let exits = map.exits.iter().flat_map(|exit| mesh.cells_touching(&exit.shape, exit.level));
    let cells_of = |is_wanted: fn(&Area) -> bool| {
        map.areas.iter().filter(move |area| is_wanted(area)).flat_map(|area| mesh.cells_of(area.id))
    };
    let with_goal = Components::from_iter(exits.chain(cells_of(|area| area.refuge)).map(terrace));
    let usable =
        cells_of(is_open).filter(|&it| !mesh.is_cliff(it) && with_goal.contains(&terrace(it)));
    usable.map(|cell| Polygon { rings: vec![mesh.corners(cell)] }.area_m2()).sum()
}
