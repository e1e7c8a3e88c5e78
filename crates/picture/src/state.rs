//! What a world has on its map: damage, fires and bodies.

use crate::words::amount;
use crate::{Colour, Drawing, Entry, Mark};
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId};
use rescuesim_world::standard::*;
use rescuesim_world::{Column, Id, World};
use std::ops::RangeInclusive;

const RUBBLE_BROWN: Colour = Colour::hex(0x8a5a2b);
/// Below this share of its hit points a body is drawn as hurt.
const HURT_SHARE: f32 = 0.99;

/// How a body is drawn.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Object,
    Vehicle,
    Animal,
    Unhurt,
    Hurt,
    Buried,
    Dead,
    FireBrigade,
    Ambulance,
    Police,
    Drone,
}

/// With its size beside a person's. Later ones lie on top.
const ROLES: [(Role, Mark, Colour, f32, &str); 11] = [
    (Role::Object, Mark::Block, Colour::hex(0xb9b3a5), 0.8, "Furniture"),
    (Role::Vehicle, Mark::Block, Colour::GREY, 1.5, "Vehicle"),
    (Role::Animal, Mark::Dot, Colour::VERMILION, 0.7, "Animal"),
    (Role::Unhurt, Mark::Dot, Colour::BLUE, 1.0, "Person"),
    (Role::Hurt, Mark::Disc, Colour::YELLOW, 1.0, "Person, hurt"),
    (Role::Buried, Mark::Diamond, Colour::ORANGE, 1.2, "Buried alive"),
    (Role::FireBrigade, Mark::Triangle, Colour::VERMILION, 1.5, "Fire brigade"),
    (Role::Ambulance, Mark::Block, Colour::WHITE, 1.5, "Ambulance"),
    (Role::Police, Mark::Diamond, Colour::BLUE, 1.5, "Police"),
    (Role::Drone, Mark::Star, Colour::PINK, 1.5, "Drone"),
    (Role::Dead, Mark::Saltire, Colour::INK, 1.3, "Dead"),
];

impl Drawing<'_> {
    /// Broken and burnt buildings, and what blocks the way at this time.
    pub fn damage(&mut self, world: &World, time_s: f64) {
        self.buildings_with(world, BROKENNESS, 1..=50, Colour::hex(0xdcc5a6), "Damaged");
        self.buildings_with(
            world,
            BROKENNESS,
            51..=100,
            Colour::hex(0xb9976c),
            "Over half destroyed",
        );
        self.buildings_with(world, FIERYNESS, 5..=8, Colour::hex(0x55565a), "Burnt");
        let (areas, rubble) = (world.column(OBSTACLE_AREA), world.column(RUBBLE));
        let rows = blocking_rows(world, time_s);
        let rows = rows.filter(|&row| areas.is_none_or(|areas| self.shows_area(areas[row])));
        let (heaps, doors): (Vec<_>, _) =
            rows.partition(|&row| rubble.is_none_or(|it| it[row] > 0.0));
        for (rows, colour, words) in
            [(heaps, RUBBLE_BROWN, "Rubble"), (doors, Colour::INK, "Shut or caved in")]
        {
            let shapes = Vec::from_iter(rows.iter().map(|&row| outline(world, row)));
            self.canvas.fill(&shapes, colour);
            self.legend.extend(shapes.first().map(|_| Entry::new(Mark::Square, colour, words)));
        }
    }

    /// Buildings that burn, and tanks and pipes.
    pub fn fires(&mut self, world: &World) {
        self.buildings_with(world, FIERYNESS, BURNING, Colour::hex(0xc8401a), "Burning");
        let vessels = world.column(VESSEL_POSITION).unwrap_or_default().iter();
        let vessels = vessels.map(|at| (at.as_dvec2(), Mark::Star));
        self.marks(vessels, 7.0, Colour::WHITE, "Tank or pipe");
    }

    /// At these points of the map's own coordinates.
    pub fn leaks(&mut self, points: impl Iterator<Item = DVec2>) {
        let origin = self.map.origin;
        self.marks(points.map(|at| (at - origin, Mark::Star)), 8.0, Colour::SKY, "Leak");
    }

    /// Those who are on the map.
    pub fn bodies(&mut self, world: &World) {
        let bodies = self.roles(world).unwrap_or_default();
        let least_px = match bodies.len() {
            ..200 => 4.0,
            200..5000 => 2.6,
            _ => 1.5,
        };
        let person_px = (0.25 * self.canvas.px_per_m() as f32).clamp(least_px, 8.0);
        let mut entries = Vec::new();
        for (role, mark, colour, size, words) in ROLES {
            let radius_px = if size > 1.0 { size * person_px.max(3.5) } else { size * person_px };
            let those = bodies.iter().filter(|(own, _)| *own == role);
            let count = those.clone().count() as f64;
            those.for_each(|&(_, at)| self.canvas.mark(at, mark, radius_px, colour));
            entries.extend(
                (count > 0.0)
                    .then(|| Entry::new(mark, colour, format!("{words} ({})", amount(count)))),
            );
        }
        if !entries.is_empty() {
            self.put_first("On the map", entries.into_iter());
        }
    }

    fn roles(&self, world: &World) -> Option<Vec<(Role, DVec2)>> {
        let (kinds, status) = (world.column(KIND)?, world.column(STATUS)?);
        let (positions, areas) = (world.column(POSITION)?, world.column(AREA)?);
        let (hit_points, buriedness) = (hit_points(world), world.column(BURIEDNESS));
        let role = |row: usize| match kinds[row] {
            OBJECT => Role::Object,
            VEHICLE => Role::Vehicle,
            ANIMAL => Role::Animal,
            _ if hit_points(row) <= 0.0 => Role::Dead,
            _ if buriedness.is_some_and(|minutes| minutes[row] > 0.0) => Role::Buried,
            FIRE_BRIGADE => Role::FireBrigade,
            AMBULANCE => Role::Ambulance,
            POLICE => Role::Police,
            DRONE => Role::Drone,
            _ if hit_points(row) < HURT_SHARE * FULL_HIT_POINTS => Role::Hurt,
            _ => Role::Unhurt,
        };
        let is_there = |&row: &usize| match status[row] {
            WAITING | FIXED => false,
            // Who has died in a refuge no longer counts as evacuated.
            EVACUATED if hit_points(row) > 0.0 => false,
            _ => self.shows_area(areas[row]),
        };
        Some(
            (0..kinds.len())
                .filter(is_there)
                .map(|row| (role(row), positions[row].as_dvec2()))
                .collect(),
        )
    }

    fn shows_area(&self, id: u32) -> bool {
        self.shows(self.map.area(AreaId(id)).map_or(0, |area| area.level))
    }

    fn buildings_with(
        &mut self,
        world: &World,
        column: Column<u8>,
        values: RangeInclusive<u8>,
        colour: Colour,
        words: &str,
    ) {
        let value =
            |area: &Area| world.column(column)?.get(world.row_of(BUILDINGS, Id(area.id.0))?);
        self.fill(|area| value(area).is_some_and(|value| values.contains(value)), colour, words);
    }
}
