//! What the viewer shows of an agent's mind: its target, its way there and a note.

use super::radio::Job;
use crate::command::Command;
use crate::{Perception, WorldModel, draw};
use glam::DVec2;
use rescuesim_geometry::{AreaId, Segment};
use rescuesim_world::standard::*;
use std::fmt;

/// An agent that is further than this from the way that it drew has taken another.
const ASTRAY_M: f64 = 10.0;

#[derive(Clone, Copy)]
pub enum Intent {
    Job(Job),
    Other(&'static str),
}

impl fmt::Display for Intent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Job(Job::Search(building)) => write!(f, "searching building {building}"),
            Self::Job(Job::Comb(_)) => write!(f, "combing the landslide"),
            Self::Job(Job::Dig(body)) => write!(f, "digging out {body}"),
            Self::Job(Job::Carry(body)) => write!(f, "fetching {body}"),
            Self::Job(Job::Unblock(agent)) => write!(f, "opening the way for {agent}"),
            Self::Other(words) => f.write_str(words),
        }
    }
}

#[derive(Default)]
pub struct Sketch {
    /// From the agent to its target, as if there were no rubble; empty unless it is on its way.
    way: Vec<DVec2>,
}

impl Sketch {
    /// Without an action the agent goes on as before.
    pub fn draw(
        &mut self,
        now: &Perception,
        model: &WorldModel,
        intent: Intent,
        action: Option<&Command>,
    ) {
        let here = now.position();
        let is_on_the_way = self.advance_to(here);
        let path = action.filter(|it| it.name == MOVE).map(|it| points(it.numbers("path")));
        match path.as_deref() {
            Some(&[end]) if is_on_the_way && self.way.last() == Some(&end) => {}
            Some(&[end]) => {
                let way = (now.own.value(KIND) != DRONE).then(|| model.path_to(end)).flatten();
                self.way = [vec![here], way.unwrap_or_else(|| vec![end])].concat();
            }
            Some(path) => self.way = [&[here], path].concat(),
            None if action.is_some() => self.way.clear(),
            None => {}
        }
        if let &[_, .., target] = &self.way[..] {
            now.draw(
                draw::line(self.way.iter().copied().take(MAX_PATH_POINTS)).coloured(draw::SKY_BLUE),
            );
            now.draw(draw::dot(target).coloured(draw::YELLOW));
        } else if let Some(target) = action.and_then(|action| target_of(action, now, model)) {
            now.draw(draw::dot(target).coloured(draw::ORANGE));
        }
        now.draw(draw::note(here, intent.to_string()));
    }

    /// Drops what lies behind, which is cheaper than finding the way again. Returns whether the
    /// agent is still near it.
    fn advance_to(&mut self, here: DVec2) -> bool {
        let legs = self.way.array_windows().map(|&[from, to]| Segment { from, to });
        let gaps = legs.map(|leg| leg.nearest_to(here).distance(here)).enumerate();
        let Some((passed, gap_m)) = gaps.min_by(|a, b| a.1.total_cmp(&b.1)) else { return false };
        self.way.splice(..=passed, [here]);
        gap_m < ASTRAY_M
    }
}

/// What an agent that stands still works on.
fn target_of(action: &Command, now: &Perception, model: &WorldModel) -> Option<DVec2> {
    if let Some(building) = action.id("building") {
        return model.common.heart_of(AreaId(building));
    }
    let body = action.id("body").and_then(|id| now.seen(BODIES).find(|body| body.id().0 == id));
    body.map(|body| body.value(POSITION).as_dvec2()).or(points(action.numbers("towards")).pop())
}

fn points(numbers: &[f64]) -> Vec<DVec2> {
    numbers.as_chunks().0.iter().copied().map(DVec2::from_array).collect()
}
