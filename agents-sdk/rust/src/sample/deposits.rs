//! Finds what landslides have left, and combs it for the buried. Nobody is told of a slide, so on
//! terrain those with nothing else to do scout for rubble that no building has thrown.

use super::radio::{Job, Note, Plot};
use super::turn::{Turn, cheapest};
use crate::{Id, Row, WorldModel};
use glam::{DVec2, IVec2};
use rescuesim_geometry::{AreaKind, Bounds, Polygon};
use rescuesim_world::standard::*;
use std::collections::{BTreeMap, BTreeSet};

/// A plot's side is the range of sight, within these limits. All of it is seen from this share of
/// a side off its middle.
const SIDE_M: [f64; 2] = [5.0, 100.0];
const LOOKING_SHARE: f64 = 0.25;
/// Earth that is too thin to block the way buries people this far beside the rubble.
const FRINGE_M: f64 = 10.0;
/// A building throws rubble no further than it is high, and hardly ever further than this.
const THROW_M: f64 = 60.0;
/// Scouts pass every second plot, which shows them any large deposit, and choose among so many each way.
const SCOUTING_STRIDE: i32 = 2;
const SCOUTING_REACH: i32 = 20;

pub struct Deposits {
    side_m: f64,
    /// The obstacles that it has made up its mind about.
    judged: BTreeSet<Id>,
    /// Where to stand in each plot, if it has open ground.
    spots: BTreeMap<Plot, Option<DVec2>>,
    /// The plot that it is scouting, and since when.
    scouted: Option<(Plot, f64)>,
}

impl Deposits {
    /// `None` if there can be none.
    pub fn new(model: &WorldModel) -> Option<Self> {
        let common = &model.common;
        let has_rubble = common.schema.columns.iter().any(|column| column.name == RUBBLE.name);
        (has_rubble && common.map.relief.is_some()).then(|| Self {
            side_m: common.briefing.sight_range_m.clamp(SIDE_M[0], SIDE_M[1]),
            judged: BTreeSet::new(),
            spots: BTreeMap::new(),
            scouted: None,
        })
    }

    /// Tells of the plots round new earth, and ticks off those that the agent stands in.
    pub fn look(&mut self, turn: &mut Turn) {
        let (now, model) = (turn.now, turn.model);
        for obstacle in now.seen(OBSTACLES).filter(|obstacle| !obstacle.is_door()) {
            let shape =
                self.judged.insert(obstacle.id()).then(|| shape_of(&obstacle.list(OUTLINE)));
            let Some(earth) = shape.filter(|shape| !may_be_thrown(shape, model)) else { continue };
            for plot in self.plots(earth.bounds().grown(FRINGE_M)) {
                if !turn.board.deposits.contains_key(&plot) {
                    turn.board.tell(Note::Deposit(plot), now);
                }
            }
        }
        for &plot in turn.board.deposits.keys() {
            self.spot(plot, model);
        }
        let here = now.position();
        for plot in self.plots(Bounds::around([here]).grown(self.side_m)) {
            let is_wanted = turn.board.deposits.get(&plot) == Some(&false)
                || self.scouted.is_some_and(|(scouted, _)| scouted == plot);
            let is_near = |spot: DVec2| spot.distance(here) < LOOKING_SHARE * self.side_m;
            if is_wanted && self.spots[&plot].is_some_and(is_near) {
                turn.board.tell(Note::Combed(plot), now);
            }
        }
    }

    /// The nearest plot of a deposit that nobody has combed or makes for, and its cost, min.
    pub fn next(&self, turn: &Turn) -> Option<(f64, Job, DVec2)> {
        let open = turn.board.deposits.iter().filter(|&(_, &is_combed)| !is_combed);
        cheapest(open.filter_map(|(&plot, _)| {
            let (job, spot) = (Job::Comb(plot), (*self.spots.get(&plot)?)?);
            let (minutes, ahead) = turn.weigh(job, spot)?;
            let cost = minutes - turn.persistence(spot);
            (ahead == 0).then_some((cost, (cost, job, spot)))
        }))
    }

    /// To a plot nearby that nobody has seen since then, and of those to one that has waited long.
    pub fn scout(&mut self, turn: &mut Turn, since_s: f64) -> Option<DVec2> {
        let seen_s = |plot| turn.board.combed_s.get(&plot).copied().unwrap_or(-1.0);
        let is_free = |plot, spot| turn.weigh(Job::Comb(plot), spot).is_some_and(|it| it.1 == 0);
        let kept = self.scouted.filter(|&(plot, from_s)| {
            seen_s(plot) < from_s && self.spots[&plot].is_some_and(|spot| is_free(plot, spot))
        });
        self.scouted = kept.or_else(|| {
            let (common, here) = (&turn.model.common, turn.now.position());
            let reach_m = self.side_m * f64::from(SCOUTING_REACH);
            let near = self.plots(Bounds::around([here]).grown(reach_m));
            let stale = near.filter(|&plot| {
                plot.iter().all(|index| index % SCOUTING_STRIDE == 0)
                    && seen_s(plot) < since_s.min(turn.now.time_s)
            });
            let plot = cheapest(stale.filter_map(|plot| {
                let spot = self.spot(plot, turn.model)?;
                let is_gentle = !common.mesh.is_cliff(common.mesh.locate(spot, 0)?);
                let cost = seen_s(plot).max(0.0) / 60.0 + turn.minutes_to(spot)?;
                (is_gentle && is_free(plot, spot)).then_some((cost, plot))
            }))?;
            Some((plot, turn.now.time_s))
        });
        let plot = self.scouted?.0;
        self.spots[&plot].inspect(|&spot| turn.claim(Job::Comb(plot), spot))
    }

    fn plots(&self, bounds: Bounds) -> impl Iterator<Item = Plot> + use<> {
        let [min, max] = [bounds.min, bounds.max].map(|at| (at / self.side_m).floor().as_ivec2());
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| [x, y]))
    }

    fn spot(&mut self, plot: Plot, model: &WorldModel) -> Option<DVec2> {
        let middle = (IVec2::from(plot).as_dvec2() + 0.5) * self.side_m;
        *self.spots.entry(plot).or_insert_with(|| {
            let spot = model.common.open_ground_near(middle, self.side_m / 2.0);
            spot.filter(|spot| spot.distance(middle) < self.side_m)
        })
    }
}

/// By a building that the agent has not seen to be whole.
fn may_be_thrown(rubble: &Polygon, model: &WorldModel) -> bool {
    let (map, mesh, corner) = (&model.common.map, &model.common.mesh, rubble.rings[0][0]);
    let near = mesh.cells_near(Bounds::around([corner]).grown(THROW_M));
    let near = BTreeSet::from_iter(near.map(|cell| mesh.area_of(cell)));
    near.into_iter().filter_map(|id| map.area(id)).any(|area| {
        let is_whole = |seen: Row| seen.id().0 == area.id.0 && seen.value(BROKENNESS) == 0;
        area.kind == AreaKind::Building
            && area.shape.distance_to(corner) <= area.height + 1.0
            && !model.remembered(BUILDINGS).any(is_whole)
    })
}
