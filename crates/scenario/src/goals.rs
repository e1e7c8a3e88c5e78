//! From where bodies can reach their exit, a refuge, their route or their food.

use crate::bodies::Role;
use crate::document::Document;
use crate::realms::Medium;
use crate::site::Site;
use crate::source::Result;
use rescuesim_geometry::CellId;
use rescuesim_settings::{Group, MapPoint3};
use rescuesim_world::standard::CIVILIAN;
use std::collections::BTreeSet;

/// Parts of the mesh with no way between them, by number.
type Components = BTreeSet<u32>;

pub(crate) const CONNECT: &str = "open a way between the two, or move one of them";

pub(crate) struct Goals<'a> {
    pub site: &'a Site,
    /// Indexed like the column `goal`: first those with any exit or refuge, then those of each exit.
    components: Vec<Components>,
    /// The same for the parts that cliffs leave, and the part of each cell.
    terraces: Vec<Components>,
    terrace_of: Vec<u32>,
}

/// What a body needs a way to.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Aim {
    /// The component of its route or its food, and which of the two that is.
    via: Option<(u32, &'static str)>,
    /// As in the column `goal`.
    pub goal: Option<u32>,
}

impl<'a> Goals<'a> {
    pub fn new(site: &'a Site) -> Self {
        let Site { map, mesh, .. } = site;
        let mut cells =
            vec![Vec::from_iter(mesh.cells().filter(|&cell| site.area_of(cell).refuge))];
        for exit in &map.exits {
            let own = mesh.cells_touching(&exit.shape, exit.level);
            cells[0].extend(&own);
            cells.push(own);
        }
        let parts = |part_of: &dyn Fn(&CellId) -> u32| {
            Vec::from_iter(cells.iter().map(|cells| cells.iter().map(part_of).collect()))
        };
        let terrace_of = mesh.terraces();
        let components = parts(&|&cell| mesh.component(cell));
        Self { site, components, terraces: parts(&|cell| terrace_of[cell.0 as usize]), terrace_of }
    }

    /// Whether its way to the aim's goal crosses no cliff.
    pub fn has_gentle_way(&self, cell: CellId, aim: Aim) -> bool {
        let terrace = &self.terrace_of[cell.0 as usize];
        aim.goal.is_none_or(|goal| self.terraces[goal as usize].contains(terrace))
    }

    pub fn exists(&self, goal: u32) -> bool {
        !self.components[goal as usize].is_empty()
    }

    /// On a map with nowhere to go, nobody needs a way.
    pub fn has_way(&self, cell: CellId, goal: u32) -> bool {
        self.components[goal as usize].contains(&self.site.mesh.component(cell))
            || (goal == 0 && !self.exists(0))
    }

    pub fn reaches(&self, cell: CellId, aim: Aim) -> bool {
        self.is_via(cell, aim) && aim.goal.is_none_or(|goal| self.has_way(cell, goal))
    }

    fn is_via(&self, cell: CellId, aim: Aim) -> bool {
        aim.via.is_none_or(|(component, _)| component == self.site.mesh.component(cell))
    }

    /// The indices of the exits that can be reached from any of these cells.
    pub fn exits_from(&self, cells: &[CellId]) -> Vec<usize> {
        let own: Components = cells.iter().map(|&cell| self.site.mesh.component(cell)).collect();
        let exits = self.components[1..].iter().enumerate();
        exits.filter(|(_, of_exit)| !of_exit.is_disjoint(&own)).map(|(index, _)| index).collect()
    }

    /// What there is no way to from the cell; without one, from anywhere.
    pub fn describe(&self, aim: Aim, cell: Option<CellId>) -> String {
        let via = aim.via.filter(|_| cell.is_none_or(|cell| !self.is_via(cell, aim)));
        let what = match (via, aim.goal.and_then(|goal| goal.checked_sub(1))) {
            (Some((_, name)), _) => name.into(),
            (_, Some(index)) => format!("the exit `{}`", self.site.map.exits[index as usize].name),
            _ => "any exit or refuge".into(),
        };
        what + ["", " by road", " by water"][self.site.medium as usize]
    }

    pub fn aim(&self, document: &Document, key: &str, group: &Group, role: Role) -> Result<Aim> {
        let must_leave = role.kind == CIVILIAN && !group.stays() && !group.repeat;
        let mut aim = Aim { via: None, goal: (must_leave || role.goal > 0).then_some(role.goal) };
        let refuse = |name: &str, (problem, remedy): (String, String)| {
            document.refuse(&format!("{key}.{name}"), problem, remedy)
        };
        let no_way = |from: &str, aim: Aim| {
            (format!("there is no way from {from} to {}", self.describe(aim, None)), CONNECT.into())
        };
        if role.goal > 0 && !self.exists(role.goal) {
            return Err(refuse("exit", no_way("anywhere", aim)));
        }
        if let Some(food) = group.food {
            let cell = self.locate_food(food, group.level).map_err(|why| refuse("food", why))?;
            aim.via = Some((self.site.mesh.component(cell), "the food"));
        }
        let mut first = None;
        for (index, point) in group.route.iter().enumerate() {
            let refuse = |why| refuse(&format!("route.{index}"), why);
            let point = point.local(self.site.map.origin);
            let cell = self.site.locate_near(point, group.level).map_err(refuse)?;
            let component = self.site.mesh.component(cell);
            if self.site.mesh.component(*first.get_or_insert(cell)) != component {
                let point = self.site.shown(point);
                let problem = format!("there is no way to {point} from the route's point before");
                return Err(refuse((problem, CONNECT.into())));
            }
        }
        match first {
            Some(cell) if !self.reaches(cell, aim) => {
                Err(refuse("route", no_way("this route", aim)))
            }
            Some(cell) => {
                Ok(Aim { via: Some((self.site.mesh.component(cell), "the route")), ..aim })
            }
            None => Ok(aim),
        }
    }

    fn locate_food(&self, food: MapPoint3, level: i32) -> Result<CellId, (String, String)> {
        let food = food.local(self.site.map.origin);
        let cell = self.site.locate_near(food.truncate(), level)?;
        let bed_z = self.site.area_of(cell).floor_z;
        if self.site.medium == Medium::Water && !(bed_z..=0.0).contains(&food.z) {
            let remedy = format!("give a height from {bed_z}, the bed, to 0, the surface");
            return Err((format!("food at a height of {} m is not in the water", food.z), remedy));
        }
        Ok(cell)
    }
}
