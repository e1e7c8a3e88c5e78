//! One agent's commands on their way to the kernel.

use crate::orders::Speech;
use crate::report::Void;
use prost::Message as _;
use rescuesim_proto::Command;
use rescuesim_world::standard::MAX_COMMANDS_PER_AGENT;
use std::collections::BTreeMap;

/// An action and a subscription always have room.
const MESSAGES_PER_TURN: usize = MAX_COMMANDS_PER_AGENT - 2;
/// A late turn's messages can wait beside those of the next.
const MAX_WAITING_MESSAGES: usize = 2 * MESSAGES_PER_TURN;

pub struct Outgoing {
    /// For its action, and again for its messages: no agent can make the team's answer too long.
    most_bytes: usize,
    action: Option<Command>,
    subscription: Option<Command>,
    /// Each with the cycle that it was meant for.
    messages: Vec<(u32, Speech)>,
}

impl Outgoing {
    pub fn new(most_bytes: usize) -> Self {
        Self { most_bytes, action: None, subscription: None, messages: Vec::new() }
    }

    pub fn act(&mut self, action: Command) -> Result<(), Void> {
        self.check_size(&action)?;
        self.action = Some(action);
        Ok(())
    }

    pub fn subscribe(&mut self, subscription: Command) {
        self.subscription = Some(subscription);
    }

    pub fn speak(&mut self, cycle: u32, speech: Speech) -> Result<(), Void> {
        self.check_size(&speech.command)?;
        let is_alike =
            |(then, said): &&(u32, Speech)| (*then, said.channel) == (cycle, speech.channel);
        if self.messages.len() >= MAX_WAITING_MESSAGES
            || self.messages.iter().filter(is_alike).count() >= speech.quota
        {
            return Err("more messages than a cycle allows");
        }
        self.messages.push((cycle, speech));
        Ok(())
    }

    fn check_size(&self, command: &Command) -> Result<(), Void> {
        let fits = command.encoded_len() <= self.most_bytes;
        fits.then_some(()).ok_or("a command too long for one of so many agents")
    }

    /// Messages that this turn has no room for stay for the next, so a late one displaces none.
    pub fn take(&mut self, without_action: Option<Command>) -> Vec<Command> {
        let action = self.action.take().or(without_action);
        let mut commands = Vec::from_iter(action.into_iter().chain(self.subscription.take()));
        let (mut bytes, mut by_channel) = (0, BTreeMap::new());
        let fits = |(_, speech): &mut (u32, Speech)| {
            let count = by_channel.entry(speech.channel).or_insert(0);
            *count += 1;
            bytes += speech.command.encoded_len();
            *count <= speech.quota && bytes <= self.most_bytes
        };
        let said = self.messages.extract_if(.., fits).take(MESSAGES_PER_TURN);
        commands.extend(said.map(|(_, speech)| speech.command));
        commands
    }
}
