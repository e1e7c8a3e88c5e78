//! The areas of a map, from the ground up.

use crate::{Canvas, Colour, Entry, Mark, Pen};
use glam::{DVec2, Vec2};
use rescuesim_geometry::{Area, AreaId, AreaKind, Exit, Map};
use std::collections::BTreeSet;

const OFF_MAP: Colour = Colour::hex(0xe6e3dc);
const GROUND: Colour = Colour::hex(0xf3f4e4);
const WATER: Colour = Colour::hex(0xa6d1ee);
const BRIDGE: Colour = Colour::hex(0xf5e67a);
const TUNNEL: Colour = Colour::hex(0x55595f).with_opacity(0.3);
const KERB: Colour = Colour::hex(0x9a9a96);
const QUIET_BUILDING: Colour = Colour::hex(0xcfccd4);
const OTHER_LEVEL: Colour = Colour::GREY.with_opacity(0.12);
const CUT_OFF: Colour = Colour::VERMILION.with_opacity(0.85);
/// The lowest height of each class, m.
const BUILDINGS: [(f64, Colour, &str); 4] = [
    (0.0, Colour::hex(0xcdc6dc), "Building under 8 m"),
    (8.0, Colour::hex(0xa79dc4), "Building 8 to 16 m"),
    (16.0, Colour::hex(0x7b6fa6), "Building 16 to 30 m"),
    (30.0, Colour::hex(0x473a75), "Building over 30 m"),
];
/// Below this scale doors and hydrants would hide the streets.
const DETAIL_PX_PER_M: f64 = 0.5;
const MOST_LABELS: usize = 24;

/// With its legend. `shade` draws relief over the ground, and the areas in `cut_off` stand out.
pub fn draw_map(
    map: &Map,
    longest_px: u32,
    cut_off: &BTreeSet<AreaId>,
    shade: impl FnOnce(&mut Canvas) -> Option<Entry>,
) -> (Canvas, Vec<Entry>) {
    let mut drawing = Drawing::blank(map, longest_px, None);
    let relief = drawing.shaded_ground("Ground within walls", shade);
    drawing.buildings();
    drawing.other_levels();
    drawing.fill(|area| cut_off.contains(&area.id), CUT_OFF, "Cut off");
    if drawing.canvas.px_per_m() >= DETAIL_PX_PER_M {
        drawing.doors_and_hydrants();
    }
    drawing.goal_areas([Colour::GREEN.with_opacity(0.7), Colour::BLUE.with_opacity(0.5)]);
    drawing.goals();
    drawing.number_refuges();
    drawing.legend.extend(relief);
    (drawing.canvas, drawing.legend)
}

#[derive(Clone)]
pub struct Drawing<'a> {
    pub(crate) map: &'a Map,
    /// The only one that is shown; without one, all are.
    level: Option<i32>,
    pub canvas: Canvas,
    pub legend: Vec<Entry>,
}

impl<'a> Drawing<'a> {
    /// The map in quiet colours, to go under what happens on it.
    pub fn backdrop(map: &'a Map, longest_px: u32, level: Option<i32>) -> Self {
        let mut drawing = Self::blank(map, longest_px, level);
        let relief = drawing.shaded_ground("Ground", |canvas| {
            let relief = map.relief.as_ref()?;
            let known = relief.bounds();
            let height = |at| if known.contains(at) { relief.height_at(at) } else { f64::NAN };
            canvas.shade(|at| height(at) as f32, relief.cell_m)
        });
        let is_building = |area: &Area| {
            area.kind == AreaKind::Building && level.is_none_or(|level| level == area.level)
        };
        drawing.fill(is_building, QUIET_BUILDING, "Building");
        drawing.outline(is_building, Colour::GREY);
        if level.is_none() {
            drawing.fill(|area| area.level != 0, OTHER_LEVEL, "Floor above or below");
            drawing.outline(|area| area.level != 0, Colour::GREY);
        }
        drawing.goal_areas([Colour::GREEN.with_opacity(0.22); 2]);
        drawing.legend.extend(relief);
        drawing
    }

    fn blank(map: &'a Map, longest_px: u32, level: Option<i32>) -> Self {
        let bounds = map.bounds();
        let bounds = bounds.grown(0.025 * bounds.size().max_element());
        Self { map, level, canvas: Canvas::new(bounds, longest_px, OFF_MAP), legend: Vec::new() }
    }

    pub(crate) fn shows(&self, level: i32) -> bool {
        self.level.is_none_or(|shown| shown == level)
    }

    fn shaded_ground(
        &mut self,
        words: &str,
        shade: impl FnOnce(&mut Canvas) -> Option<Entry>,
    ) -> Option<Entry> {
        self.ground(words);
        shade(&mut self.canvas).inspect(|_| self.lift_streets())
    }

    fn ground(&mut self, words: &str) {
        let level = self.level.unwrap_or(0);
        let is = |kind| move |area: &Area| area.kind == kind && area.level == level;
        self.fill(is(AreaKind::Water), WATER, "Water");
        self.fill(is(AreaKind::Ground), GROUND, words);
        self.fill(is(AreaKind::Room), GROUND, "Floor");
        self.fill(is(AreaKind::Road), Colour::WHITE, "Street or open ground");
        self.fill(is(AreaKind::Stair), BRIDGE, "Stair or ramp");
        self.outline(is(AreaKind::Road), KERB);
        self.outline(|area| is(AreaKind::Ground)(area) || is(AreaKind::Room)(area), Colour::GREY);
    }

    /// Out of the shade, which only terrain without buildings keeps whole.
    fn lift_streets(&mut self) {
        let (areas, level) = (&self.map.areas, self.level.unwrap_or(0));
        let of = |kind| areas.iter().filter(move |it| it.kind == kind && it.level == level);
        self.canvas.fill(of(AreaKind::Water).map(|area| &area.shape), WATER);
        if of(AreaKind::Building).next().is_some() {
            self.canvas
                .fill(of(AreaKind::Road).map(|area| &area.shape), Colour::WHITE.with_opacity(0.55));
        }
    }

    fn buildings(&mut self) {
        let is_building = |area: &Area| area.kind == AreaKind::Building;
        for (class, (_, colour, words)) in BUILDINGS.into_iter().enumerate() {
            let class_of = |area: &Area| BUILDINGS.iter().rposition(|class| area.height >= class.0);
            self.fill(|area| is_building(area) && class_of(area) == Some(class), colour, words);
        }
        self.outline(is_building, Colour::INK.with_opacity(0.7));
    }

    fn other_levels(&mut self) {
        self.fill(|area| area.level < 0, TUNNEL, "Tunnel or basement");
        self.fill(|area| area.level > 0, BRIDGE, "Bridge or upper floor");
        self.outline(|area| area.level > 0, Colour::INK);
    }

    fn doors_and_hydrants(&mut self) {
        let buildings = self.map.areas.iter().filter(|area| area.kind == AreaKind::Building);
        let doors = buildings.flat_map(Area::edges).filter(|edge| edge.neighbour.is_some());
        let radius_px = (self.canvas.px_per_m() as f32 * 0.7).clamp(1.2, 3.5);
        let doors = doors.map(|door| door.segment.from.midpoint(door.segment.to));
        self.marks(doors.map(|at| (at, Mark::Dot)), radius_px, Colour::INK, "Door");
        let hydrants =
            self.map.hydrants.iter().map(|hydrant| (hydrant.shape.centroid(), Mark::Dot));
        self.marks(hydrants, radius_px + 0.8, Colour::ORANGE, "Hydrant");
    }

    fn refuges_and_exits(&self) -> (Vec<&'a Area>, Vec<&'a Exit>) {
        let Map { areas, exits, .. } = self.map;
        let refuges = areas.iter().filter(|area| area.refuge && self.shows(area.level));
        (refuges.collect(), exits.iter().filter(|exit| self.shows(exit.level)).collect())
    }

    fn goal_areas(&mut self, [of_refuges, of_exits]: [Colour; 2]) {
        let (refuges, exits) = self.refuges_and_exits();
        self.canvas.fill(refuges.iter().map(|area| &area.shape), of_refuges);
        self.canvas.fill(exits.iter().map(|exit| &exit.shape), of_exits);
    }

    fn number_refuges(&mut self) {
        let (refuges, _) = self.refuges_and_exits();
        for refuge in refuges.iter().filter(|_| refuges.len() <= MOST_LABELS) {
            let (at, number) = (refuge.shape.centroid(), refuge.id.0.to_string());
            self.canvas.label(at, &number, Colour::hex(0x006b4e));
        }
    }

    /// The signs of refuges and exits.
    pub fn goals(&mut self) {
        let (refuges, exits) = self.refuges_and_exits();
        let has_room = refuges.len() <= MOST_LABELS;
        let crosses = refuges.iter().map(|area| (area.shape.centroid(), Mark::Cross));
        self.marks(crosses, if has_room { 10.0 } else { 6.0 }, Colour::GREEN, "Refuge");
        let bounds = self.map.bounds();
        let arrows = exits.iter().map(|exit| exit.shape.centroid()).map(|at| {
            (
                at,
                Mark::Arrow((at - bounds.min.midpoint(bounds.max)).as_vec2().normalize_or(Vec2::X)),
            )
        });
        self.marks(arrows, 10.0, Colour::BLUE, "Exit");
        for exit in exits.iter().filter(|_| exits.len() <= MOST_LABELS) {
            self.canvas.label(exit.shape.centroid(), &exit.name, Colour::BLUE);
        }
    }

    pub(crate) fn fill(&mut self, which: impl Fn(&Area) -> bool, colour: Colour, words: &str) {
        let mut areas = self.map.areas.iter().filter(|area| which(area)).peekable();
        self.legend.extend(areas.peek().map(|_| Entry::new(Mark::Square, colour, words)));
        self.canvas.fill(areas.map(|area| &area.shape), colour);
    }

    fn outline(&mut self, which: impl Fn(&Area) -> bool, colour: Colour) {
        let edges = self.map.areas.iter().filter(|area| which(area)).flat_map(Area::edges);
        let walls = edges.filter(|edge| edge.neighbour.is_none()).map(|edge| edge.segment);
        let width_px = (self.canvas.px_per_m() as f32 * 0.6).clamp(0.3, 1.0);
        self.canvas.lines(walls, Pen { colour, width_px });
    }

    /// With an entry in the legend, if there are any.
    pub(crate) fn marks(
        &mut self,
        all: impl Iterator<Item = (DVec2, Mark)>,
        radius_px: f32,
        colour: Colour,
        words: &str,
    ) {
        let mut all = all.peekable();
        self.legend.extend(all.peek().map(|&(_, mark)| Entry::new(mark, colour, words)));
        all.for_each(|(at, mark)| self.canvas.mark(at, mark, radius_px, colour));
    }
}
