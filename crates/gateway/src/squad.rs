//! The team's slots: who plays which, and when their turn is over.

use crate::atlas::{AGENT_KINDS, Atlas};
use crate::links::{Event, LinkId, Links};
use crate::outgoing::Outgoing;
use crate::pace::{Patience, QUIET_TIME, REJOIN_TURNS, shortly_before};
use crate::protocol::Message;
use crate::protocol::urn::{component, message};
use crate::report::Report;
use crate::slot::{Seat, Slot, SlotTurn};
use crate::welcome::{Welcome, refusal};
use anyhow::{Context, Result};
use rescuesim_agents::{Common, TeamPerception};
use rescuesim_proto::{Briefing, Commands, Perception};
use rescuesim_wire::MAX_TEAM_MESSAGE_BYTES;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

pub struct Squad {
    pub links: Links,
    pub report: Report,
    atlas: Atlas,
    welcome: Welcome,
    think_time: Duration,
    /// By the league's id.
    slots: BTreeMap<i32, Slot>,
    cycle: u32,
    perception: Option<TeamPerception>,
    /// `None` between turns.
    turn: Option<Turn>,
    /// The last cycle in which a player came or went.
    last_change: u32,
}

struct Turn {
    began: Instant,
    last_heard: Instant,
}

impl Squad {
    pub fn new(briefing: Briefing, links: Links) -> Result<Self> {
        let think_time = Duration::try_from_secs_f64(briefing.think_time_s)
            .context("the kernel gave no think time")?
            .min(shortly_before(briefing.turn_deadline_s).unwrap_or(Duration::MAX));
        let atlas = Atlas::new(Common::new(briefing)?)?;
        // A third each for actions and for messages; the rest is for subscriptions and framing.
        let most_bytes = MAX_TEAM_MESSAGE_BYTES / 3 / atlas.common.briefing.agents.len().max(1);
        let slots = atlas.common.teammates().enumerate().filter_map(|(index, agent)| {
            let slot = Slot {
                index,
                body: agent.id(),
                urn: atlas.playable_as(agent)?,
                seat: Seat::Free,
                is_wanted: false,
                patience: Patience::new(think_time),
                outgoing: Outgoing::new(most_bytes),
                turn: SlotTurn::default(),
            };
            Some((atlas.ids.of_body(agent.id()), slot))
        });
        Ok(Self {
            links,
            report: Report::default(),
            welcome: Welcome::new(&atlas, think_time),
            think_time,
            slots: slots.collect(),
            atlas,
            cycle: 0,
            perception: None,
            turn: None,
            last_change: 0,
        })
    }

    /// How many of the team the league's protocol has no word for.
    pub fn unplayable(&self) -> usize {
        self.atlas.common.briefing.agents.len() - self.slots.len()
    }

    pub fn is_complete(&self) -> bool {
        self.slots.values().all(Slot::is_taken)
    }

    /// As in `2 of 5 police`.
    pub fn missing(&self) -> String {
        let kinds = AGENT_KINDS.iter().filter_map(|kind| {
            let slots = self.slots.values().filter(|slot| slot.urn == kind.urn);
            let (missing, all) = (slots.clone().filter(|s| !s.is_taken()).count(), slots.count());
            (missing > 0).then(|| format!("{missing} of {all} {}", kind.name))
        });
        Vec::from_iter(kinds).join(", ")
    }

    pub fn begin_turn(&mut self, perception: Perception, began: Instant) {
        perception.outcomes.iter().for_each(|outcome| self.report.count_outcome(outcome));
        self.cycle = perception.cycle;
        let perception = TeamPerception::new(perception, &self.atlas.common.schema);
        let mut stalled = Vec::new();
        for slot in self.slots.values_mut() {
            for sense in slot.begin_turn(&self.atlas, perception.of(slot.index).as_ref()) {
                stalled.extend(slot.seat.link().filter(|&link| !self.links.send(link, &sense)));
            }
        }
        stalled.into_iter().for_each(|link| self.cut_off(link));
        self.perception = Some(perception);
        self.turn = Some(Turn { began, last_heard: Instant::now() });
    }

    /// When the turn ends unless more is heard.
    pub fn end_of_turn(&self) -> Option<Instant> {
        let Turn { began, last_heard } = self.turn.as_ref()?;
        let slots = || self.slots.values();
        let is_rejoining =
            self.cycle < self.last_change + REJOIN_TURNS && slots().any(Slot::is_deserted);
        let wait = if is_rejoining || !slots().any(Slot::is_taken) {
            self.think_time
        } else {
            slots().map(Slot::wait).max().unwrap_or_default()
        };
        Some((*began + wait).max(*last_heard + QUIET_TIME).min(*began + self.think_time))
    }

    pub fn end_turn(&mut self) -> Commands {
        let is_full = self.turn.take().is_some_and(|turn| turn.began.elapsed() >= self.think_time);
        self.report.turns += 1;
        self.report.full_turns += u32::from(is_full);
        let is_heeded = self.cycle >= self.atlas.common.briefing.first_command_cycle;
        let commands = self.slots.values_mut().flat_map(|slot| slot.end_turn(is_heeded));
        let commands = commands.inspect(|command| self.report.count_given(command)).collect();
        Commands::new(self.cycle, commands)
    }

    pub fn handle(&mut self, link: LinkId, event: Event) {
        match event {
            _ if !self.links.is_open(link) => {}
            Event::Closed => self.close(link),
            Event::Garbage => self.cut_off(link),
            Event::Message(message) => {
                if self.read(link, &message).is_none() {
                    self.report
                        .count_void("a message that is unknown, or for no agent of its connection");
                }
            }
        }
    }

    /// `None` if the message makes no sense on this link.
    fn read(&mut self, link: LinkId, message: &Message) -> Option<()> {
        let request = message.int(component::REQUEST_ID);
        let answer = match message.urn {
            message::CONNECT => {
                let kinds = message.ints(component::REQUESTED_KINDS).unwrap_or_default();
                self.offer(link, request?, kinds).unwrap_or(refusal(message.urn, request?))
            }
            message::SIMULATOR_CONNECT | message::VIEWER_CONNECT => refusal(message.urn, request?),
            _ => return self.pass_to_slot(link, message),
        };
        if !self.links.send(link, &answer) {
            self.cut_off(link);
        }
        Some(())
    }

    /// A free slot of the first kind that has one.
    fn offer(&mut self, link: LinkId, request: i32, kinds: &[i32]) -> Option<Message> {
        let preference = |urn| kinds.iter().position(|&kind| kind == urn);
        let ranks = BTreeMap::from_iter(AGENT_KINDS.map(|kind| (kind.urn, preference(kind.urn))));
        let free = self.slots.values_mut().filter(|slot| slot.seat == Seat::Free);
        let slot = free.filter(|slot| ranks[&slot.urn].is_some()).min_by_key(|s| ranks[&s.urn])?;
        let latest = self.perception.as_ref().and_then(|all| all.of(slot.index)).map(|now| now.own);
        let own = latest.or(self.atlas.common.roster.by(slot.index).next())?;
        (slot.seat, slot.is_wanted) = (Seat::Offered { link, request }, true);
        self.links.add_agent(link);
        self.last_change = self.cycle;
        Some(self.welcome.acceptance(&self.atlas, request, own))
    }

    fn pass_to_slot(&mut self, link: LinkId, message: &Message) -> Option<()> {
        let slot = self.slots.get_mut(&message.int(component::AGENT_ID)?);
        let slot = slot.filter(|slot| slot.seat.link() == Some(link))?;
        if message.urn == message::ACKNOWLEDGE {
            let offered = Seat::Offered { link, request: message.int(component::REQUEST_ID)? };
            return (slot.seat == offered).then(|| slot.seat = Seat::Taken { link, since: None });
        }
        let now = self.perception.as_ref()?.of(slot.index);
        let now = now.filter(|_| message::COMMANDS.contains(&message.urn))?;
        let elapsed = self.turn.as_ref().map(|turn| turn.began.elapsed());
        let expects_more = slot.obey(&self.atlas, &now, elapsed, message, &mut self.report);
        if let Some(turn) = self.turn.as_mut().filter(|_| expects_more) {
            turn.last_heard = Instant::now();
        }
        Some(())
    }

    fn cut_off(&mut self, link: LinkId) {
        self.report.cut_off += u64::from(self.links.is_open(link));
        self.close(link);
    }

    fn close(&mut self, link: LinkId) {
        self.links.close(link);
        for slot in self.slots.values_mut().filter(|slot| slot.seat.link() == Some(link)) {
            slot.seat = Seat::Free;
            self.last_change = self.cycle;
        }
    }
}
