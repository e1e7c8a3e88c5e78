//! What a map's author should know about its ways, though the map runs as it is.

use crate::Scenario;
use crate::goals::Goals;
use crate::realms::Medium;
use crate::region::Region;
use crate::site::{Site, on_level};
use glam::DVec2;
use rescuesim_geometry::{AreaId, CellId, LEAST_GAP_M, Segment};
use rescuesim_world::World;
use rescuesim_world::standard::{CIVILIAN, GROUP, KIND};
use rstar::RTree;
use std::collections::BTreeMap;

const MOST_NAMED: usize = 5;
const LEAGUE_AGENT_WIDTH_M: f64 = 1.0;
/// Maps are drawn to the millimetre, so a door of 1 m may measure a little less.
const ROUNDING_M: f64 = 0.005;
/// Gaps that lie closer together are one passage.
const PASSAGE_LENGTH_M: f64 = 2.0;
/// A smaller part of an area is a crack that nobody needs to reach.
const LEAST_PART_M2: f64 = 1.0;

impl Scenario {
    /// A line for each kind of finding, with a count and the first few.
    pub fn survey(&self) -> Vec<String> {
        let site = Medium::Ground.part_of(&self.map);
        let sealed = site.mesh.sealed_gaps().iter().map(|&gap| (None, gap));
        let narrow = self.settings.map.league.iter().flat_map(|_| {
            let narrows = site.mesh.narrows(LEAGUE_AGENT_WIDTH_M - ROUNDING_M);
            let open = narrows.filter(|(_, gap)| gap.length() >= LEAST_GAP_M);
            open.map(|(cell, gap)| (Some(site.mesh.area_of(cell)), gap))
        });
        let sealed_title = format!("passages under {LEAST_GAP_M} m, too narrow to pass");
        let narrow_title = format!(
            "doors and passages under {LEAGUE_AGENT_WIDTH_M} m, the league's agents' width"
        );
        let goals = if self.map.exits.is_empty() { "refuge" } else { "refuge and exit" };
        let findings = [
            (sealed_title, passages(&site, sealed.collect())),
            (narrow_title, passages(&site, narrow.collect())),
            (format!("areas cut off from every {goals}"), cut_off(&site)),
        ];
        let findings = findings.into_iter().filter(|(_, places)| !places.is_empty());
        let findings = findings.map(|(title, places)| describe(&title, &places));
        findings.chain(self.lack_of_goals()).collect()
    }

    fn lack_of_goals(&self) -> Option<String> {
        let has_goal = !self.map.exits.is_empty() || self.map.areas.iter().any(|area| area.refuge);
        let mut world = World::new(self.schema.clone());
        world.apply(&self.world).expect("we made both");
        let kinds = world.column(KIND).unwrap_or_default();
        let stays = |group: u32| group > 0 && self.settings.groups[group as usize - 1].stays();
        let bodies = kinds.iter().zip(world.column(GROUP).unwrap_or_default());
        let people = bodies.filter(|&(&kind, &group)| kind == CIVILIAN && !stays(group)).count();
        (!has_goal && people > 0).then(|| {
            format!("people with no refuge or exit to go to, as the map has none: {people}")
        })
    }
}

fn describe(title: &str, places: &[String]) -> String {
    let named = places[..places.len().min(MOST_NAMED)].join("; ");
    let rest = if places.len() > MOST_NAMED { "; ..." } else { "" };
    format!("{title}: {}\n  {named}{rest}", places.len())
}

/// The narrowest first.
fn passages(site: &Site, mut gaps: Vec<(Option<AreaId>, Segment)>) -> Vec<String> {
    gaps.sort_by(|a, b| a.1.length().total_cmp(&b.1.length()));
    let (mut seen, mut places) = (RTree::new(), Vec::new());
    for (area, gap) in gaps {
        let middle = gap.from.midpoint(gap.to);
        let reach_m2 = PASSAGE_LENGTH_M * PASSAGE_LENGTH_M;
        if seen.locate_within_distance(middle.to_array(), reach_m2).next().is_none() {
            let area = area.or(site.mesh.cells_at(middle).next().map(|c| site.mesh.area_of(c)));
            let area = area.map(|id| format!(" in area {}", id.0)).unwrap_or_default();
            places.push(format!("{:.2} m at {}{area}", gap.length(), site.shown(rounded(middle))));
            seen.insert(middle.to_array());
        }
    }
    places
}

/// By id. A map with nowhere to go has none.
fn cut_off(site: &Site) -> Vec<String> {
    let (goals, mesh) = (Goals::new(site), &site.mesh);
    // For each area, the cells without a way and whether there are others.
    let mut areas = BTreeMap::<AreaId, (Vec<CellId>, bool)>::new();
    for cell in mesh.cells() {
        let (cells, is_reached) = areas.entry(mesh.area_of(cell)).or_default();
        match goals.has_way(cell, 0) {
            true => *is_reached = true,
            false => cells.push(cell),
        }
    }
    let name = |(id, (cells, is_reached)): (AreaId, (Vec<CellId>, bool))| {
        let &first = cells.first()?;
        let at = site.shown(rounded(mesh.middle(first))) + &on_level(mesh.level_of(first));
        let area_m2 = Region::from_iter(cells.iter().map(|&c| (c, mesh.corners(c)))).area_m2();
        let part = if is_reached { format!("{area_m2:.0} m2 of ") } else { String::new() };
        (!is_reached || area_m2 >= LEAST_PART_M2).then(|| format!("{part}area {} at {at}", id.0))
    };
    areas.into_iter().filter_map(name).collect()
}

fn rounded(point: DVec2) -> DVec2 {
    (point * 10.0).round() / 10.0
}
