//! Who there is, and how they are.

use rescuesim_world::World;
use rescuesim_world::standard::*;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Census {
    /// Bodies by their kind.
    pub kinds: BTreeMap<u8, u32>,
    /// These five are civilians.
    pub people: u32,
    pub evacuated: u32,
    pub dead: u32,
    pub buried_alive: u32,
    /// Alive, and neither evacuated nor buried.
    pub trapped: u32,
    pub dead_agents: u32,
}

impl Census {
    pub fn of(world: &World) -> Self {
        let column = |column| world.column(column).unwrap_or_default();
        let (status, trapped, hit_points) = (column(STATUS), column(TRAPPED), hit_points(world));
        let buriedness = world.column(BURIEDNESS).unwrap_or_default();
        let mut census = Self::default();
        for (row, &kind) in column(KIND).iter().enumerate() {
            *census.kinds.entry(kind).or_default() += 1;
            census.people += u32::from(kind == CIVILIAN);
            let count = match (kind, hit_points(row) > 0.0) {
                (CIVILIAN, false) => &mut census.dead,
                (_, false) => &mut census.dead_agents,
                (CIVILIAN, _) if status.get(row) == Some(&EVACUATED) => &mut census.evacuated,
                (CIVILIAN, _) if buriedness.get(row) > Some(&0.0) => &mut census.buried_alive,
                (CIVILIAN, _) if trapped.get(row) > Some(&0) => &mut census.trapped,
                _ => continue,
            };
            *count += 1;
        }
        census
    }

    /// Alive, and not evacuated.
    pub fn remaining(&self) -> u32 {
        self.people - self.dead - self.evacuated
    }
}

pub(super) fn burning(world: &World) -> usize {
    world.column(FIERYNESS).unwrap_or_default().iter().filter(|it| BURNING.contains(it)).count()
}
