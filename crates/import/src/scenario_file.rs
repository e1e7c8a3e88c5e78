//! scenario.toml: an evacuation, and in a town a quake, for its user to build on.

use crate::folder::{MAP, SCENERY, TERRAIN};
use crate::place::{Place, Setting};
use crate::reach::gentle_m2;
use rescuesim_geometry::{Area, Exit};
use rescuesim_raster::Raster;
use std::fmt::{self, Display, Formatter};
use toml::Value;

// Our own guesses. The caps keep a first run quick.
const FLOOR_M2_PER_PERSON: f64 = 100.0;
const STREET_M2_PER_PERSON: f64 = 200.0;
const PLAN_M2_PER_PERSON: f64 = 8.0;
const MOST_INDOORS: f64 = 2000.0;
const MOST_OUTDOORS: f64 = 1000.0;
const MOST_IN_THE_WILD: f64 = 100.0;
const LEAST_GENTLE_M2: f64 = 100.0;
const BUILDINGS_PER_AGENT: usize = 40;
const MOST_AGENTS: usize = 10;
/// Over the map's whole length, which leaves time for detours and queues.
const SLOW_M_S: f64 = 0.5;
/// From its lowest ground to its highest, perhaps over cliffs.
const CLIMB_S_PER_M: f64 = 18.0;
/// Those of a league match. Digging takes up to 80 minutes, and most wounds kill only after hours.
const RESCUE_S: f64 = 5.0 * 3600.0;
const RESCUE_CYCLE_S: u32 = 60;

pub(crate) struct ScenarioFile<'a>(pub &'a Place);

impl Display for ScenarioFile<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.head(f)?;
        if let Some(open_m2) = self.open_m2() {
            writeln!(f, "until = \"evacuated\"")?;
            self.map(f)?;
            self.people(f, open_m2)?;
            self.team(f)?;
            self.quake(f)?;
        } else {
            writeln!(
                f,
                "# It has no people, since the ground at its exits is too steep to walk on."
            )?;
            self.map(f)?;
        }
        self.0.map.exits.iter().try_for_each(|exit| self.exit(f, exit))
    }
}

impl ScenarioFile<'_> {
    fn head(&self, f: &mut Formatter) -> fmt::Result {
        let Place { title, credit, map, ground, .. } = self.0;
        writeln!(f, "# Imported from {title}. Everybody makes for the nearest refuge or exit.")?;
        credit.iter().try_for_each(|credit| writeln!(f, "# {credit}"))?;
        let (bounds, length_m) = (map.bounds(), map.bounds().size().length());
        let (min, max) = (bounds.min + map.origin, bounds.max + map.origin);
        writeln!(f, "# Points are [x, y] in metres, from {min:.0} in the south-west to {max:.0}.")?;
        let [low, high] = ground.as_ref().map_or([0.0; 2], Raster::range);
        let most_s = length_m / SLOW_M_S + f64::from(high - low) * CLIMB_S_PER_M;
        let most_s = most_s.max(if self.has_quake() { RESCUE_S } else { 0.0 });
        writeln!(f, "duration = \"{}min\"", (most_s / 600.0).ceil() * 10.0)?;
        let usual_s = if length_m < 1000.0 { 1 } else { 10 };
        writeln!(f, "cycle = \"{}s\"", if self.has_quake() { RESCUE_CYCLE_S } else { usual_s })
    }

    fn map(&self, f: &mut Formatter) -> fmt::Result {
        let Place { frame, ground, scenery, .. } = self.0;
        writeln!(f, "\n[map]\nfile = \"{MAP}\"")?;
        ground.iter().try_for_each(|_| writeln!(f, "terrain = \"{TERRAIN}\""))?;
        scenery.iter().try_for_each(|_| writeln!(f, "scenery = \"{SCENERY}\""))?;
        if let Some(projection) = &frame.projection {
            writeln!(f, "projection = {}", Value::from(projection.to_string()))?;
        }
        if self.refuges().next().is_some() {
            writeln!(
                f,
                "refuges = [                # any building with a door, by its `id` in {MAP}"
            )?;
            for refuge in self.refuges() {
                writeln!(f, "    {{ building = {}, beds = {} }},", refuge.id.0, refuge.beds)?;
            }
            writeln!(f, "]")?;
        }
        Ok(())
    }

    /// Where people can start outdoors; `None` if cliffs leave them no room.
    fn open_m2(&self) -> Option<f64> {
        let Place { map, reach, ground, .. } = self.0;
        let ground = ground.as_ref().filter(|_| self.homes().next().is_none());
        let open_m2 = ground.map_or(reach.usable_m2(), |ground| gentle_m2(map, ground));
        (open_m2 >= LEAST_GENTLE_M2.min(reach.usable_m2() / 2.0)).then_some(open_m2)
    }

    fn people(&self, f: &mut Formatter, open_m2: f64) -> fmt::Result {
        let setting = self.0.setting;
        let homes = Vec::from_iter(self.homes());
        if !homes.is_empty() {
            let floors = |area: &&Area| area.shape.area_m2() * f64::from(area.floors.min(10));
            let count =
                rounded(homes.iter().map(floors).sum::<f64>() / FLOOR_M2_PER_PERSON, MOST_INDOORS);
            writeln!(f, "\n[[group]]\nname = \"indoors\"\ncount = {count}\nindoors = true")?;
            writeln!(f, "delay_up_to = \"1min\"       # before they set off")?;
        }
        let (name, each_m2, most) = match (setting, homes.is_empty()) {
            (Setting::Plan, _) => ("people", PLAN_M2_PER_PERSON, MOST_OUTDOORS),
            (_, true) => ("outdoors", STREET_M2_PER_PERSON, MOST_IN_THE_WILD),
            (_, false) => ("outdoors", STREET_M2_PER_PERSON, MOST_OUTDOORS),
        };
        writeln!(f, "\n[[group]]                  # anywhere, unless you give an `area`")?;
        writeln!(f, "name = \"{name}\"\ncount = {}", rounded(open_m2 / each_m2, most))
    }

    fn team(&self, f: &mut Formatter) -> fmt::Result {
        let count = (self.0.buildings().count() / BUILDINGS_PER_AGENT).clamp(1, MOST_AGENTS);
        let base = self.refuges().max_by(|a, b| a.shape.area_m2().total_cmp(&b.shape.area_m2()));
        for kind in ["fire-brigade", "ambulance", "police"] {
            writeln!(f, "\n[[agent]]\nkind = \"{kind}\"\ncount = {count}")?;
            base.iter().try_for_each(|base| writeln!(f, "building = {}", base.id.0))?;
        }
        Ok(())
    }

    fn quake(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self.has_quake() {
            true => "\n[[quake]]                  # remove it for a plain evacuation\n",
            false => "\n# Nothing happens to them yet. For an earthquake, take the # off the next line.\n# [[quake]]\n",
        })
    }

    fn exit(&self, f: &mut Formatter, Exit { name, shape, .. }: &Exit) -> fmt::Result {
        let ring = &shape.rings[0];
        let corners = ring.iter().chain(&ring[..1]).map(|&corner| {
            let at = ((corner + self.0.map.origin) * 100.0).round() / 100.0 + 0.0;
            format!("{} {}", at.x, at.y)
        });
        writeln!(f, "\n[[exit]]\nname = {}", Value::from(name.as_str()))?;
        writeln!(f, "area = \"POLYGON (({}))\"", Vec::from_iter(corners).join(", "))
    }

    /// Where a team can save people: some are indoors, and there is a refuge to take them to.
    fn has_quake(&self) -> bool {
        self.homes().next().is_some() && self.refuges().next().is_some()
    }

    fn homes(&self) -> impl Iterator<Item = &Area> {
        self.0.buildings().filter(|area| !area.refuge && self.0.reach.has_way_out(area))
    }

    fn refuges(&self) -> impl Iterator<Item = &Area> {
        self.0.buildings().filter(|area| area.refuge)
    }
}

/// To two digits.
fn rounded(count: f64, most: f64) -> f64 {
    let step = [(1000.0, 100.0), (100.0, 10.0)]
        .iter()
        .find(|(from, _)| count >= *from)
        .map_or(1.0, |it| it.1);
    ((count / step).round() * step).clamp(1.0, most)
}
