//! Bodies that have no footing on the mesh: those caught in obstacles or in moving earth, and those who are carried.

use crate::ground::Ground;
use crate::solver::{Solver, State};
use crate::walker::{Build, Role, Slack, Task, Walker};
use crate::ways::goals::Goals;
use rescuesim_sim_sdk::geometry::{AreaId, CellId, NavMesh};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Both by row.
#[derive(Default, Serialize, Deserialize)]
pub struct Sidelined {
    /// A walker's cell means nothing here.
    pub caught: BTreeMap<u32, (AreaId, Walker)>,
    pub carriers: BTreeMap<u32, u32>,
}

impl Solver {
    /// Moves everybody from the old mesh to the ground's.
    pub fn change_mesh(&mut self, old: &NavMesh) {
        let State { population, sidelined, orders, review, traffic, watch, sweeping, .. } =
            &mut self.state;
        watch.look_again();
        self.goals.forget_ways(&review.news, &self.ground);
        if let Some(roads) = &mut self.roads {
            roads.obstruct(self.ground.obstacles());
            traffic.set_down(roads);
        }
        orders.forget_ways();
        let walkers = population.take_all().into_iter().map(|w| (old.area_of(w.cell), w));
        let caught = sidelined.caught.extract_if(.., |&row, _| !sweeping.holds(row));
        for (area, walker) in walkers.chain(Vec::from_iter(caught.map(|(_, caught)| caught))) {
            self.set_down(walker, area);
        }
    }

    /// Gives bodies a carrier, or puts them down where they are.
    pub fn carry(&mut self, carriers: &BTreeMap<u32, Option<u32>>) {
        for (&row, &carrier) in carriers {
            if let Some(carrier) = carrier {
                self.state.sidelined.caught.remove(&row);
                self.state.sidelined.carriers.insert(row, carrier);
            } else if self.state.sidelined.carriers.remove(&row).is_some() {
                self.unload(row);
            }
        }
        let loaded = self.state.sidelined.carriers.keys().filter(|row| carriers.contains_key(row));
        self.state.population.take(&loaded.copied().collect());
    }

    /// Those who are due, and wait for room where there is no way out, are trapped too.
    pub fn show_shut_in(&mut self, time_s: f64) {
        let (ground, mut last) = (&self.ground, None);
        for due in self.state.arrivals.due_by(time_s).filter(|due| due.task == Task::Leave) {
            let place = (due.cell, due.position, due.exit);
            let is_shut_in = || {
                let goal = self.goals.to_exit(ground, due.exit, None);
                let spot = ground.footing(due.position, ground.clear_mesh.area_of(due.cell));
                spot.is_none_or(|(cell, _)| !goal.is_open_from(&ground.mesh, cell))
            };
            // A long queue for one spot costs one search.
            let known =
                last.filter(|&(same, _)| same == place).unwrap_or_else(|| (place, is_shut_in()));
            self.shown.show_trapped(due.row, known.1 && due.build.role == Role::Civilian);
            last = Some(known);
        }
    }

    /// It makes for the nearest exit or refuge, and counts as there even if it cannot walk.
    fn unload(&mut self, row: u32) {
        let (area, position) = self.shown.place(row);
        let footing = self.ground.footing(position, area);
        let has_arrived = footing.is_some_and(|(cell, at)| self.ground.is_at_goal(cell, at, 0));
        let task = if has_arrived { Task::Evacuated } else { Task::Leave };
        let response = self.model.breeds[0].response;
        self.set_down(
            Walker { task, response, ..Walker::new(row, (CellId(0), position), Build::ADULT, 0.0) },
            area,
        );
    }

    pub fn set_down(&mut self, mut walker: Walker, area: AreaId) {
        let (ground, State { population, sidelined, orders, .. }) = (&self.ground, &mut self.state);
        let Some((cell, position)) = ground.footing(walker.position, area) else {
            self.shown.show_caught(walker.row, walker.build.role == Role::Civilian);
            sidelined.caught.insert(walker.row, (area, walker));
            return;
        };
        ground.place(&mut walker, (cell, position));
        (walker.way, walker.slack) = (None, Slack::default());
        orders.set_speed(&mut walker);
        reconsider(&mut walker, ground, &self.goals);
        self.shown.show(&walker, ground);
        if walker.is_on_map() {
            population.add(walker);
        }
    }
}

/// Whether it can go on, now that the obstacles have changed.
pub fn reconsider(walker: &mut Walker, ground: &Ground, goals: &Goals) {
    let (mesh, cell) = (&ground.mesh, walker.cell);
    match walker.task {
        Task::Blocked(errand) => walker.take_up(Task::Errand(errand)),
        Task::Trapped(None)
            if goals.to_exit(ground, walker.exit, None).is_open_from(mesh, cell) =>
        {
            walker.take_up(Task::Leave);
        }
        Task::Trapped(Some(point)) if goals.to_point(ground, point).is_open_from(mesh, cell) => {
            walker.take_up(Task::Follow(point));
        }
        _ => {}
    }
}
