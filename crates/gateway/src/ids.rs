//! The league has one range of ids where we have three: areas, bodies and obstacles.

use rescuesim_geometry::AreaId;
use rescuesim_world::Id;
use std::collections::BTreeMap;

/// Bodies count from here, and obstacles from twice this, both passing over the areas' ids.
const RANGE: u32 = 1_000_000_000;

pub struct Ids {
    /// The areas' ids from [`RANGE`] up, ascending, each with how many ids below it are free.
    taken: Vec<(u32, u32)>,
    /// A centre goes by its building's id.
    centres: BTreeMap<Id, AreaId>,
}

impl Ids {
    /// `areas` ascend.
    pub fn new(areas: impl Iterator<Item = AreaId>, centres: BTreeMap<Id, AreaId>) -> Self {
        let high = areas.map(|area| area.0).filter(|&id| id >= RANGE);
        Self { taken: high.zip(0..).map(|(id, below)| (id, id - below)).collect(), centres }
    }

    pub fn of_body(&self, body: Id) -> i32 {
        self.centres.get(&body).map_or_else(|| self.free(RANGE + body.0), |area| area.0 as i32)
    }

    pub fn of_obstacle(&self, obstacle: Id) -> i32 {
        self.free(2 * RANGE + obstacle.0)
    }

    /// Not a centre.
    pub fn body(&self, id: i32) -> Option<Id> {
        self.rank(id)?.checked_sub(RANGE).filter(|&body| body < RANGE).map(Id)
    }

    pub fn obstacle(&self, id: i32) -> Option<Id> {
        self.rank(id)?.checked_sub(2 * RANGE).map(Id)
    }

    /// The free id that has `rank` free ones below it.
    fn free(&self, rank: u32) -> i32 {
        (rank + self.taken.partition_point(|&(_, free)| free <= rank) as u32) as i32
    }

    fn rank(&self, id: i32) -> Option<u32> {
        let id = u32::try_from(id).ok()?;
        let below = self.taken.binary_search_by_key(&id, |&(taken, _)| taken).err()?;
        Some(id - below as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn no_two_things_share_an_id_whatever_the_areas_have() {
        let areas = [5, RANGE + 1, RANGE + 2, RANGE + 6, 2 * RANGE + 4, i32::MAX as u32];
        let ids = Ids::new(areas.into_iter().map(AreaId), BTreeMap::new());
        let mut used = BTreeSet::from(areas.map(|id| id as i32));
        assert!(used.iter().all(|&id| ids.body(id).is_none() && ids.obstacle(id).is_none()));
        for id in (1..20).map(Id) {
            let (body, obstacle) = (ids.of_body(id), ids.of_obstacle(id));
            assert!(used.insert(body) && used.insert(obstacle));
            assert_eq!((ids.body(body), ids.obstacle(body)), (Some(id), None));
            assert_eq!((ids.body(obstacle), ids.obstacle(obstacle)), (None, Some(id)));
        }
    }
}
