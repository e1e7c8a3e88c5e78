//! From where people can reach their exit, a refuge or their route.

use crate::document::Document;
use crate::parties::Party;
use crate::site::Site;
use crate::source::Result;
use rescuesim_geometry::{CellId, Field};
use rescuesim_settings::{Group, Settings, Until};
use std::collections::BTreeSet;

/// Parts of the mesh with no way between them, by number.
pub(crate) type Components = BTreeSet<u32>;

pub(crate) const CONNECT: &str = "open a way between the two, or move one of them";

pub(crate) struct Goals<'a> {
    site: &'a Site,
    /// Indexed like the column `goal`: first those with any exit or refuge, then those of each exit.
    components: Vec<Components>,
}

impl<'a> Goals<'a> {
    pub fn new(site: &'a Site) -> Self {
        let Site { map, mesh, .. } = site;
        let of_cells = |cells: Vec<CellId>| cells.into_iter().map(|cell| mesh.component(cell));
        let is_refuge = |&cell: &CellId| map.area(mesh.area_of(cell)).is_some_and(|a| a.refuge);
        let mut components: Vec<Components> =
            vec![of_cells(mesh.cells().filter(is_refuge).collect()).collect()];
        for exit in &map.exits {
            let own: Components = of_cells(mesh.cells_touching(&exit.shape, exit.level)).collect();
            components[0].extend(&own);
            components.push(own);
        }
        Self { site, components }
    }

    /// From `component` to the component of the route or, without one, to the goal. On a map with
    /// nowhere to go, nobody needs a way.
    pub fn has_way(&self, component: u32, goal: u32, route: Option<u32>) -> bool {
        let of_goal = &self.components[goal as usize];
        route.map_or(of_goal.is_empty() || of_goal.contains(&component), |route| route == component)
    }

    pub fn describe(&self, goal: u32, route: Option<u32>) -> String {
        match (route, goal.checked_sub(1)) {
            (Some(_), _) => "the route".into(),
            (_, Some(index)) => format!("the exit `{}`", self.site.map.exits[index as usize].name),
            _ => "any exit or refuge".into(),
        }
    }

    /// The component that the group's route lies in, if it has one.
    pub fn route(&self, document: &Document, key: &str, group: &Group) -> Result<Option<u32>> {
        let mut first = None;
        for (index, point) in group.route.iter().enumerate() {
            let refuse = |(problem, remedy): (String, String)| {
                document.refuse(&format!("{key}.route.{index}"), problem, remedy)
            };
            let point = point.local(self.site.map.origin);
            let component = self.site.mesh.component(self.site.locate(point).map_err(refuse)?);
            if *first.get_or_insert(component) != component {
                let point = self.site.shown(point);
                let problem = format!("there is no way to {point} from the route's point before");
                return Err(refuse((problem, CONNECT.into())));
            }
        }
        Ok(first)
    }

    /// The crowd keeps a field for each goal in use and for each point of a route.
    pub fn check_number(
        &self,
        document: &Document,
        groups: &[Group],
        people: &[Party],
    ) -> Result<()> {
        let most = Field::most(&self.site.mesh);
        let refuse = |key: &str| {
            let problem = format!("this map has room for {most} different exits and route points");
            let remedy = "use fewer, let groups share them, or simplify the map";
            Err(document.refuse(key, problem + ", and this is one too many", remedy))
        };
        let (mut goals, mut points) = (BTreeSet::new(), BTreeSet::new());
        for party in people {
            goals.extend(party.goals());
            if goals.len() > most {
                return refuse(&party.key);
            }
        }
        for (number, group) in groups.iter().enumerate() {
            for (index, point) in group.route.iter().enumerate() {
                points.insert(point.local(self.site.map.origin).to_array().map(f64::to_bits));
                if goals.len() + points.len() > most {
                    return refuse(&format!("group.{number}.route.{index}"));
                }
            }
        }
        Ok(())
    }

    /// `peopled` are the components in which people may start.
    pub fn check_use(
        &self,
        document: &Document,
        settings: &Settings,
        peopled: &Components,
    ) -> Result<()> {
        let wait_for = |problem: &str, wanted: &str| {
            Err(document.refuse("until", problem, format!("add {wanted}, or remove `until`")))
        };
        if settings.until == Until::Evacuated && self.components[0].is_empty() {
            return wait_for("people have nowhere to go", "an [[exit]] or a refuge");
        }
        if settings.until == Until::Evacuated && peopled.is_empty() {
            return wait_for("there is nobody to evacuate", "a [[group]]");
        }
        match self.components[1..].iter().position(|own| own.is_disjoint(peopled)) {
            Some(index) if !peopled.is_empty() => {
                let problem = format!("nobody can reach {}", self.describe(index as u32 + 1, None));
                let remedy = "open a way to it from where people start, move it, or remove it";
                Err(document.refuse(&format!("exit.{index}.area"), problem, remedy))
            }
            _ => Ok(()),
        }
    }
}
