//! Voice and radio: who may say what, and who hears it in the next cycle.

mod hearing;

use crate::commands::{outcome_of, recorded_outcome};
use rand::seq::SliceRandom;
use rescuesim_proto::{
    Channel, Command, CommandSpec, CycleRecord, Listeners, Outcome, OutcomeStatus,
};
use rescuesim_settings::{ChannelKind, ChannelSettings, Settings};
use rescuesim_world::standard::*;
use rescuesim_world::{Id, World, random};
use std::collections::BTreeMap;

pub(crate) struct Talk {
    channels: Vec<ChannelSettings>,
    /// How many radio channels an agent, and a centre, may listen to.
    allowances: [u32; 2],
    seed: u64,
    /// The last cycle's `speak` commands that were within the limits.
    said: Vec<Command>,
    /// By agent.
    subscriptions: BTreeMap<u32, Vec<u32>>,
}

/// What has been used up in this cycle: messages by voice channel and agent, and bytes by radio
/// channel and team.
type Used = BTreeMap<(u32, u32), u32>;

impl Talk {
    pub fn new(settings: &Settings) -> Self {
        Self {
            channels: settings.channels.clone(),
            allowances: [settings.kernel.subscriptions, settings.kernel.centre_subscriptions],
            seed: settings.seed,
            said: Vec::new(),
            subscriptions: BTreeMap::new(),
        }
    }

    pub fn commands() -> [CommandSpec; 2] {
        [speak_spec(), subscribe_spec()].map(|spec| CommandSpec { owner: "kernel".into(), ..spec })
    }

    pub fn owns(command: &Command) -> bool {
        [SPEAK, SUBSCRIBE].contains(&&*command.name)
    }

    /// What agents are told of the channels.
    pub fn channels(&self) -> Vec<Channel> {
        let told = |channel: &ChannelSettings| match channel.kind {
            ChannelKind::Voice => Channel {
                voice: true,
                range_m: channel.range,
                message_bytes: channel.message_size,
                messages: channel.messages,
                ..Channel::default()
            },
            ChannelKind::Radio => Channel { bandwidth: channel.bandwidth, ..Channel::default() },
        };
        self.channels.iter().map(told).collect()
    }

    /// Agents get their turn on the air in a new random order in every cycle.
    fn in_turn<'a>(
        &self,
        cycle: u32,
        commands: &'a [Command],
    ) -> impl Iterator<Item = &'a Command> + use<'a> {
        let mut turns: Vec<_> = commands.chunk_by(|a, b| a.agent == b.agent).collect();
        turns.shuffle(&mut random::stream(self.seed, "talk.order", cycle.into()));
        turns.into_iter().flatten().filter(|command| Self::owns(command))
    }

    pub fn carry_out(&mut self, world: &World, cycle: u32, commands: &[Command]) -> Vec<Outcome> {
        let (mut used, mut outcomes) = (Used::new(), Vec::new());
        self.said.clear();
        for command in self.in_turn(cycle, commands) {
            let row = world.row_of(BODIES, Id(command.agent));
            let of =
                |column| row.zip(world.column(column)).map_or(0, |(row, all): (_, &[u8])| all[row]);
            let is_centre = CENTRES.contains(&of(KIND));
            let result = match &*command.name {
                SPEAK => self.speak(command, of(TEAM), is_centre, &mut used),
                _ => self.subscribe(command, is_centre),
            };
            outcomes.push(outcome_of(command, cycle, result.unwrap_or_else(Outcome::refused)));
        }
        outcomes
    }

    fn speak(
        &mut self,
        command: &Command,
        team: u8,
        is_centre: bool,
        used: &mut Used,
    ) -> Result<Outcome, String> {
        let number =
            command.id("channel").filter(|&number| (number as usize) < self.channels.len());
        let number =
            number.ok_or_else(|| format!("there are {} channels, from 0", self.channels.len()))?;
        let (channel, bytes) =
            (&self.channels[number as usize], command.data("message").len() as u32);
        let (user, cost, limit) = match channel.kind {
            ChannelKind::Voice if is_centre => return Err("a centre has no voice".into()),
            ChannelKind::Voice if bytes > channel.message_size => {
                return Err(format!("a voice message may have {} bytes", channel.message_size));
            }
            ChannelKind::Voice => (command.agent, 1, channel.messages),
            ChannelKind::Radio => (team.into(), bytes, channel.bandwidth),
        };
        // As in the league, a message that does not fit still takes up the rest.
        let total = used.entry((number, user)).or_default();
        *total = total.saturating_add(cost);
        match channel.kind {
            _ if *total <= limit => self.said.push(command.clone()),
            ChannelKind::Voice => return Err(format!("a voice has {limit} messages in a cycle")),
            ChannelKind::Radio => return Err(format!("the channel's {limit} bytes are used up")),
        }
        Ok(Outcome::done())
    }

    fn subscribe(&mut self, command: &Command, is_centre: bool) -> Result<Outcome, String> {
        let (wanted, most) = (command.numbers("channels"), self.allowances[usize::from(is_centre)]);
        if wanted.len() > most as usize {
            return Err(format!("it may listen to {most} channels"));
        }
        let exists = |number: &&f64| (0..self.channels.len()).any(|known| known as f64 == **number);
        let known: Vec<u32> = wanted.iter().filter(exists).map(|&number| number as u32).collect();
        let is_whole = known.len() == wanted.len();
        self.subscriptions.insert(command.agent, known);
        let partial =
            || Outcome::partial(format!("there are {} channels, from 0", self.channels.len()));
        Ok(if is_whole { Outcome::done() } else { partial() })
    }

    pub fn listeners(&self) -> BTreeMap<u32, Listeners> {
        let mut listeners = BTreeMap::<u32, Listeners>::new();
        for (&agent, channels) in &self.subscriptions {
            for &channel in channels {
                listeners.entry(channel).or_default().agents.push(agent);
            }
        }
        listeners.values_mut().for_each(|listeners| listeners.agents.dedup());
        listeners
    }

    /// Becomes what it was after a recorded cycle.
    pub fn recall(&mut self, commands: &[Command], record: &CycleRecord) {
        let was_said = |command: &&Command| {
            let outcome = recorded_outcome(record, command);
            command.name == SPEAK
                && outcome.is_some_and(|outcome| outcome.status() == OutcomeStatus::Done)
                && command.id("channel").is_some_and(|n| (n as usize) < self.channels.len())
        };
        self.said = self.in_turn(record.cycle, commands).filter(was_said).cloned().collect();
        self.subscriptions.clear();
        for (&channel, listeners) in &record.listeners {
            for &agent in &listeners.agents {
                self.subscriptions.entry(agent).or_default().push(channel);
            }
        }
    }

    pub fn save(&self) -> Vec<Command> {
        let subscriptions = self.subscriptions.iter().map(|(&agent, channels)| {
            let channels = channels.iter().map(|&channel| channel.into());
            Command { agent, ..Command::new(SUBSCRIBE).with_numbers("channels", channels) }
        });
        self.said.iter().cloned().chain(subscriptions).collect()
    }

    pub fn restore(&mut self, saved: &[Command]) {
        let (said, subscriptions): (Vec<_>, Vec<_>) = saved.iter().partition(|c| c.name == SPEAK);
        let channels = |c: &Command| c.numbers("channels").iter().map(|&n| n as u32).collect();
        self.said = said.into_iter().cloned().collect();
        self.subscriptions = subscriptions.into_iter().map(|c| (c.agent, channels(c))).collect();
    }
}
