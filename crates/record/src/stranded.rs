//! Who cannot get away at the end of a run, and where they are.

use crate::sampler::level_of;
use glam::{DVec2, IVec2};
use rescuesim_geometry::Map;
use rescuesim_world::World;
use rescuesim_world::standard::*;
use serde::Serialize;
use std::collections::BTreeMap;

/// People in one area are at one place if their squares of this size touch.
const SQUARE_M: f32 = 5.0;
const MAX_PLACES: usize = 1000;
const MAX_IDS: usize = 100;
const MAX_PLACES_SHOWN: usize = 5;
const MAX_IDS_SHOWN: usize = 8;

/// Living people who are still on the map.
#[derive(Debug, Default, Serialize)]
pub struct Stranded {
    pub count: usize,
    /// The fullest first, up to a limit.
    places: Vec<Place>,
}

#[derive(Debug, Serialize)]
struct Place {
    area: u32,
    level: i32,
    /// Where the one nearest to their middle is, in the map's own coordinates.
    at: [f64; 2],
    count: usize,
    /// The lowest, up to a limit.
    ids: Vec<u32>,
}

impl Stranded {
    pub fn trapped(world: &World, map: &Map) -> Self {
        let trapped = world.column(TRAPPED).unwrap_or_default();
        Self::among((0..trapped.len()).filter(|&row| trapped[row] != 0), world, map)
            .unwrap_or_default()
    }

    pub fn buried(world: &World, map: &Map) -> Self {
        let minutes = world.column(BURIEDNESS).unwrap_or_default();
        Self::among((0..minutes.len()).filter(|&row| minutes[row] > 0.0), world, map)
            .unwrap_or_default()
    }

    fn among(rows: impl Iterator<Item = usize>, world: &World, map: &Map) -> Option<Self> {
        let (kinds, status) = (world.column(KIND)?, world.column(STATUS)?);
        let (areas, positions) = (world.column(AREA)?, world.column(POSITION)?);
        let hit_points = hit_points(world);
        let counts = |&row: &usize| {
            kinds[row] == CIVILIAN
                && [PRESENT, WAITING].contains(&status[row])
                && hit_points(row) > 0.0
        };
        let mut squares = Squares::new();
        for row in rows.filter(counts) {
            let square = (positions[row] / SQUARE_M).floor().as_ivec2().to_array();
            squares.entry((areas[row], square)).or_default().push(row);
        }
        let place = |rows: Vec<usize>| {
            let points = rows.iter().map(|&row| positions[row].as_dvec2() + map.origin);
            let middle = points.clone().sum::<DVec2>() / rows.len() as f64;
            let at = points.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
            Place {
                area: areas[rows[0]],
                level: level_of(map, areas[rows[0]]),
                at: ((at.unwrap_or(middle) * 10.0).round() / 10.0).to_array(),
                count: rows.len(),
                ids: rows.iter().take(MAX_IDS).map(|&row| world.ids(BODIES)[row].0).collect(),
            }
        };
        let mut places: Vec<_> =
            std::iter::from_fn(|| take_huddle(&mut squares)).map(place).collect();
        let count = places.iter().map(|place| place.count).sum();
        places.sort_by_key(|place| std::cmp::Reverse(place.count));
        places.truncate(MAX_PLACES);
        Some(Self { count, places })
    }

    /// For the terminal; none if there is nobody.
    pub(crate) fn lines(&self) -> Vec<String> {
        let shown = &self.places[..self.places.len().min(MAX_PLACES_SHOWN)];
        let others = self.count - shown.iter().map(|place| place.count).sum::<usize>();
        let rest = (others > 0).then(|| format!("{others} elsewhere; see summary.json"));
        shown.iter().map(Place::line).chain(rest).collect()
    }
}

impl Place {
    fn line(&self) -> String {
        let Self { area, level, at: [x, y], count, ids } = self;
        let ids = Vec::from_iter(ids.iter().take(MAX_IDS_SHOWN).map(u32::to_string)).join(", ");
        let more = if *count > MAX_IDS_SHOWN { ", ..." } else { "" };
        let word = if *count == 1 { "id" } else { "ids" };
        format!("{count} near ({x}, {y}) in area {area}, level {level}: {word} {ids}{more}")
    }
}

/// Rows by area and square.
type Squares = BTreeMap<(u32, [i32; 2]), Vec<usize>>;

/// Removes the first square and all that hang together with it. Returns their rows, ascending.
fn take_huddle(squares: &mut Squares) -> Option<Vec<usize>> {
    let ((area, first), mut rows) = squares.pop_first()?;
    let mut open = vec![IVec2::from(first)];
    while let Some(square) = open.pop() {
        for next in (0..9).map(|step| square + IVec2::new(step % 3, step / 3) - 1) {
            if let Some(more) = squares.remove(&(area, next.to_array())) {
                rows.extend(more);
                open.push(next);
            }
        }
    }
    rows.sort_unstable();
    Some(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec2;
    use rescuesim_proto::{Delta, Schema, TableDelta};
    use rescuesim_world::packed::pack;

    /// Each body is its kind, area, x, hit points and whether it is trapped.
    fn trapped(bodies: &[(u8, u32, f32, f32, u8)]) -> Stranded {
        let each = || bodies.iter().copied();
        let (specs, columns) = [
            (KIND.spec(), KIND.delta(&Vec::from_iter(each().map(|body| body.0)))),
            (AREA.spec(), AREA.delta(&Vec::from_iter(each().map(|body| body.1)))),
            (POSITION.spec(), POSITION.delta(&Vec::from_iter(each().map(|b| vec2(b.2, 1.0))))),
            (HIT_POINTS.spec(), HIT_POINTS.delta(&Vec::from_iter(each().map(|body| body.3)))),
            (TRAPPED.spec(), TRAPPED.delta(&Vec::from_iter(each().map(|body| body.4)))),
            (STATUS.spec(), STATUS.delta(&vec![PRESENT; bodies.len()])),
        ]
        .into_iter()
        .unzip();
        let added_ids = pack(&Vec::from_iter(1..=bodies.len() as u32));
        let rows = TableDelta { table: BODIES.into(), added_ids, columns, ..Default::default() };
        let mut world = World::new(Schema { columns: specs, ..Default::default() });
        world.apply(&Delta { tables: vec![rows], ..Default::default() }).unwrap();
        Stranded::trapped(&world, &Map { origin: DVec2::new(1000.0, 0.0), ..Map::default() })
    }

    #[test]
    fn the_living_are_grouped_by_area_and_nearness() {
        let person = |area, x| (CIVILIAN, area, x, 1.0, 1);
        let (dead, free, table) =
            ((CIVILIAN, 1, 4.0, 0.0, 1), (CIVILIAN, 1, 4.0, 1.0, 0), (OBJECT, 1, 4.0, 1.0, 1));
        let together = [11.0, 4.0, 6.0].map(|x| person(1, x));
        let found = trapped(
            &[&[person(1, 50.0), person(2, 5.0), dead, free, table], &together[..]].concat(),
        );
        let lines = [
            "3 near (1006, 1) in area 1, level 0: ids 6, 7, 8",
            "1 near (1050, 1) in area 1, level 0: id 1",
            "1 near (1005, 1) in area 2, level 0: id 2",
        ];
        assert_eq!((found.count, found.lines()), (5, lines.map(String::from).into()));
    }

    #[test]
    fn very_many_are_all_counted_but_not_all_listed() {
        let apart = (2..2002).map(|area| (CIVILIAN, area, 0.0, 1.0, 1));
        let found = trapped(&Vec::from_iter(apart.chain([(CIVILIAN, 1, 0.0, 1.0, 1); 500])));
        assert_eq!((found.count, found.places.len()), (2500, MAX_PLACES));
        assert_eq!((found.places[0].count, found.places[0].ids.len()), (500, MAX_IDS));
        assert_eq!(found.lines()[MAX_PLACES_SHOWN..], ["1996 elsewhere; see summary.json"]);
    }
}
