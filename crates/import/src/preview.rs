//! The place at a glance: in a picture, and in a few lines.

use crate::Report;
use crate::place::Place;
use rescuesim_geometry::{Area, AreaKind};
use rescuesim_picture::{Canvas, Page, draw_map};

/// Of the picture's map, for a room and for a city.
const LONGEST_PX: [f64; 2] = [1000.0, 2400.0];

impl Place {
    pub fn preview(&self) -> Vec<u8> {
        let shade = |canvas: &mut Canvas| {
            self.ground
                .as_ref()
                .and_then(|ground| canvas.shade(|at| ground.sample(at), ground.cell_m.x))
        };
        let [least, most] = LONGEST_PX;
        let longest_px = (80.0 * (self.buildings().count() as f64).sqrt()).clamp(least, most);
        let (canvas, legend) =
            draw_map(&self.map, longest_px as u32, &self.reach.cut_off(&self.map), shade);
        let (subtitle, credit) = (&self.outline(), self.credit.unwrap_or_default());
        Page { title: &self.title, subtitle, legend: &legend, credit }.png(&canvas)
    }

    pub fn describe(&self, report: &mut Report) {
        report.find(format!("Map: {}.", self.outline()));
        let (reached, cut_off): (Vec<_>, Vec<_>) =
            self.buildings().partition(|area| self.reach.has_way_to_refuge(area));
        if self.buildings().next().is_some() {
            let (some, all) = (reached.len(), reached.len() + cut_off.len());
            // Rounded down, so that 100 means all.
            let percent = (some * 1000 / all) as f64 / 10.0;
            report
                .find(format!("Reachable from a refuge: {some} of {all} buildings ({percent} %)."));
        }
        for building in cut_off {
            let at = building.shape.centroid() + self.map.origin;
            report.flag(
                "buildings with no way to a refuge",
                format!("building {} at {at:.0}", building.id.0),
            );
        }
        self.credit.inspect(|credit| report.find(credit));
    }

    fn outline(&self) -> String {
        let (size, refuges) =
            (self.map.bounds().size(), self.buildings().filter(|area| area.refuge).count());
        let projection = match &self.frame.projection {
            Some(projection) if projection.epsg().is_some() => projection.to_string(),
            Some(_) => "its files' projection".into(),
            None => "local metres".into(),
        };
        let (buildings, exits) = (self.buildings().count(), self.map.exits.len());
        format!(
            "{:.0} x {:.0} m in {projection}; buildings {buildings}, refuges {refuges}, exits {exits}",
            size.x, size.y
        )
    }

    pub fn buildings(&self) -> impl Iterator<Item = &Area> {
        self.map.areas.iter().filter(|area| area.kind == AreaKind::Building)
    }
}
