//! One agent of the team, and whoever plays it.

use crate::atlas::Atlas;
use crate::links::LinkId;
use crate::outgoing::Outgoing;
use crate::pace::Patience;
use crate::protocol::Message;
use crate::protocol::urn::{component, message};
use crate::report::{Report, Void};
use crate::{orders, sense};
use glam::DVec2;
use rescuesim_agents::{Perception, command};
use rescuesim_proto::Command;
use rescuesim_world::Id;
use rescuesim_world::standard::{CENTRES, KIND};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seat {
    Free,
    /// Answered, and yet to acknowledge this request.
    Offered {
        link: LinkId,
        request: i32,
    },
    /// `since` is the cycle of its first true sense, once it has had that.
    Taken {
        link: LinkId,
        since: Option<u32>,
    },
}

impl Seat {
    pub fn link(self) -> Option<LinkId> {
        match self {
            Self::Free => None,
            Self::Offered { link, .. } | Self::Taken { link, .. } => Some(link),
        }
    }
}

pub struct Slot {
    /// Its place in the briefing and in perceptions.
    pub index: usize,
    pub body: Id,
    pub urn: i32,
    pub seat: Seat,
    /// Whether anybody has ever asked for it.
    pub is_wanted: bool,
    pub patience: Patience,
    pub outgoing: Outgoing,
    pub turn: SlotTurn,
}

/// The agent in the latest turn.
#[derive(Default)]
pub struct SlotTurn {
    position: Option<DVec2>,
    is_alive: bool,
    can_act: bool,
    has_acted: bool,
}

impl Slot {
    pub fn is_taken(&self) -> bool {
        matches!(self.seat, Seat::Taken { .. })
    }

    fn is_playing(&self) -> bool {
        matches!(self.seat, Seat::Taken { since: Some(_), .. })
    }

    /// Whether it has had a player and now needs another.
    pub fn is_deserted(&self) -> bool {
        self.is_wanted && self.turn.is_alive && !self.is_taken()
    }

    /// How long after its start the turn should wait for this agent.
    pub fn wait(&self) -> Duration {
        let is_due = self.is_playing() && self.turn.is_alive && !self.turn.has_acted;
        if is_due { self.patience.limit() } else { Duration::ZERO }
    }

    /// Returns the senses for its player. `now` is `None` if it has left the world.
    pub fn begin_turn(&mut self, atlas: &Atlas, now: Option<&Perception>) -> Vec<Message> {
        let before = std::mem::take(&mut self.turn);
        let Some(now) = now else { return Vec::new() };
        let (position, can_act) = (now.position(), sense::can_act(now));
        self.turn = SlotTurn {
            position: Some(position),
            is_alive: now.is_alive(),
            can_act,
            has_acted: false,
        };
        let Seat::Taken { since, .. } = &mut self.seat else { return Vec::new() };
        let sense = sense::sense(atlas, now, before.position.unwrap_or(position));
        let is_new = *since.get_or_insert(now.cycle) == now.cycle;
        if is_new || can_act && !before.can_act {
            self.patience.renew();
        }
        let missed = setup_cycles(atlas).into_iter().filter(|&cycle| is_new && cycle < now.cycle);
        let mut senses = Vec::from_iter(missed.map(|cycle| sense::backdated(&sense, cycle)));
        senses.push(sense);
        senses
    }

    /// Takes a command of its player's. `elapsed` is the age of the turn, or `None` if that is over.
    /// Returns whether the turn should stay open for more.
    pub fn obey(
        &mut self,
        atlas: &Atlas,
        now: &Perception,
        elapsed: Option<Duration>,
        order: &Message,
        report: &mut Report,
    ) -> bool {
        let Seat::Taken { since: Some(since), .. } = self.seat else { return false };
        let stamp = order.int(component::TIME).and_then(|time| u32::try_from(time).ok());
        let Some(cycle) = stamp.filter(|&cycle| cycle <= now.cycle) else {
            report.count_void("a command without the time of a sense");
            return false;
        };
        let is_backdated = cycle < since && order.urn != message::SUBSCRIBE;
        if !self.turn.is_alive || is_backdated || matches!(order.urn, message::SAY | message::TELL)
        {
            return false;
        }
        let on_time = elapsed.filter(|_| cycle == now.cycle);
        let is_action = !matches!(order.urn, message::SPEAK | message::SUBSCRIBE);
        match on_time {
            None => self.patience.renew(),
            Some(elapsed) if order.urn != message::SUBSCRIBE => self.patience.heard_after(elapsed),
            Some(_) => {}
        }
        if is_action && on_time.is_some() && std::mem::replace(&mut self.turn.has_acted, true) {
            report.count_void("a second action in a cycle");
            return false;
        }
        if cycle < atlas.common.briefing.first_command_cycle || is_action && !self.turn.can_act {
            return is_action && on_time.is_some();
        }
        if is_action && on_time.is_none() {
            report.late_actions += 1;
            return false;
        }
        let is_taken =
            self.queue(atlas, now, cycle, order).map_err(|why| report.count_void(why)).is_ok();
        report.late_messages +=
            u64::from(is_taken && order.urn == message::SPEAK && on_time.is_none());
        is_taken || is_action
    }

    fn queue(
        &mut self,
        atlas: &Atlas,
        now: &Perception,
        cycle: u32,
        order: &Message,
    ) -> Result<(), Void> {
        match order.urn {
            message::SPEAK => self.outgoing.speak(cycle, orders::speech(atlas, order)?),
            message::SUBSCRIBE => {
                let is_centre = CENTRES.contains(&now.own.value(KIND));
                self.outgoing.subscribe(orders::subscription(atlas, is_centre, order)?);
                Ok(())
            }
            _ => self.outgoing.act(orders::action(atlas, now, order)?),
        }
    }

    /// `is_heeded` is false in the first cycles, whose commands the kernel refuses.
    pub fn end_turn(&mut self, is_heeded: bool) -> impl Iterator<Item = Command> + use<> {
        self.patience.end_turn(self.turn.has_acted);
        // Our moves go on from cycle to cycle, and the league's do not.
        let stop = (is_heeded && self.turn.can_act).then(command::stop);
        let agent = self.body.0;
        self.outgoing.take(stop).into_iter().map(move |command| Command { agent, ..command })
    }
}

/// ADF's agents set up their messaging in cycle 1, and subscribe in the first cycle that counts or
/// in the next. One that joins later must still be shown those.
fn setup_cycles(atlas: &Atlas) -> std::collections::BTreeSet<u32> {
    let first = atlas.common.briefing.first_command_cycle.max(1);
    [1, first, first.saturating_add(1)].into()
}
