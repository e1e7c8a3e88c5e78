//! Takes the last cycle's messages through the noise to their listeners.

use super::Talk;
use crate::perception::{Bodies, Nearby};
use rand::RngExt;
use rescuesim_proto::{Call, Hearing, Message};
use rescuesim_settings::{ChannelKind, Noise};
use rescuesim_world::random::{self, Stream};
use rescuesim_world::standard::*;
use rescuesim_world::{Id, World, packed::pack};
use std::collections::BTreeMap;

impl Talk {
    /// What one team's agents hear at the start of a cycle.
    pub fn hearing(&self, world: &World, cycle: u32, team: u8, agents: &[Id]) -> Hearing {
        let (bodies, sent) = (Bodies::of(world), self.on_air(world, cycle));
        if sent.is_empty() {
            return Hearing { counts: pack(&vec![0u32; agents.len()]), ..Hearing::default() };
        }
        let teams = world.column(TEAM).unwrap_or_default();
        let (mut voices, mut radios) = (Vec::new(), BTreeMap::<u32, Vec<u32>>::new());
        for ((row, message), index) in sent.iter().zip(0..) {
            match self.channels[message.channel as usize].kind {
                ChannelKind::Voice => voices.push((index, bodies.position[*row])),
                ChannelKind::Radio if teams[*row] == team => {
                    radios.entry(message.channel).or_default().push(index)
                }
                ChannelKind::Radio => {}
            }
        }
        let listeners = bodies.aware_rows(world, agents);
        let ears = listeners.iter().flatten().map(|&row| bodies.position[row]);
        let voiced = self.channels.iter().filter(|channel| channel.kind == ChannelKind::Voice);
        let furthest_m = voiced.map(|channel| channel.range).fold(0.0, f64::max);
        let nearby = Nearby::new(ears, furthest_m as f32, voices.into_iter());

        let purpose = format!("talk.output {team}");
        let mut heard = Heard::new(&sent, random::stream(self.seed, &purpose, cycle.into()));
        for (agent, row) in agents.iter().zip(listeners) {
            let mut indices = Vec::new();
            if let Some(ear) =
                row.filter(|&row| bodies.status[row] != FIXED).map(|row| bodies.position[row])
            {
                indices.extend(nearby.around(ear).filter(|&index| {
                    let (row, message) = &sent[index as usize];
                    f64::from(bodies.position[*row].distance(ear))
                        <= self.channels[message.channel as usize].range
                }));
            }
            let channels = self.subscriptions.get(&agent.0).filter(|_| row.is_some());
            let tuned =
                radios.iter().filter(|(number, _)| channels.is_some_and(|c| c.contains(number)));
            indices.extend(tuned.flat_map(|(_, indices)| indices));
            indices.sort_unstable();
            heard.add_listener(&indices, |channel| self.channels[channel as usize].output);
        }
        heard.finish()
    }

    /// The messages that get through the noise at their source, each with its sender's row.
    fn on_air(&self, world: &World, cycle: u32) -> Vec<(usize, Message)> {
        let spoken = self.said.iter().filter_map(|command| {
            let data = command.arguments.get("message")?.data.clone();
            let message = Message { sender: command.agent, channel: command.id("channel")?, data };
            Some((world.row_of(BODIES, Id(command.agent))?, message))
        });
        let voice = self.channels.iter().position(|channel| channel.kind == ChannelKind::Voice);
        let calls = world.column(CALL).unwrap_or_default().iter().enumerate();
        let called = calls.filter(|(_, call)| **call != 0).filter_map(|(row, &call)| {
            let data = if call == Call::Help as u8 { "Help" } else { "Ouch" }.into();
            Some((row, Message { sender: world.ids(BODIES)[row].0, channel: voice? as u32, data }))
        });
        let mut stream = random::stream(self.seed, "talk.input", cycle.into());
        let through_noise = |(row, message): (usize, Message)| match disturb(
            &message,
            self.channels[message.channel as usize].input,
            &mut stream,
        ) {
            Fate::Lost => None,
            Fate::Whole => Some((row, message)),
            Fate::Changed(data) => Some((row, Message { data: data.into(), ..message })),
        };
        spoken.chain(called).filter_map(through_noise).collect()
    }
}

enum Fate {
    Lost,
    Whole,
    Changed(Vec<u8>),
}

fn disturb(message: &Message, noise: Noise, stream: &mut Stream) -> Fate {
    let mut happens = |odds: f64| odds > 0.0 && stream.random_bool(odds);
    if happens(noise.failure) {
        Fate::Lost
    } else if happens(noise.dropout) {
        Fate::Changed(Vec::new())
    } else if noise.flip > 0.0 {
        let flipped =
            |&byte: &u8| (0..8).fold(byte, |byte, bit| byte ^ u8::from(happens(noise.flip)) << bit);
        Fate::Changed(message.data.iter().map(flipped).collect())
    } else {
        Fate::Whole
    }
}

/// Holds only the messages that somebody hears, each once unless noise changes it.
struct Heard<'a> {
    sent: &'a [(usize, Message)],
    stream: Stream,
    /// For each of `sent`, where it stands in `messages`.
    places: Vec<Option<u32>>,
    messages: Vec<Message>,
    counts: Vec<u32>,
    indices: Vec<u32>,
}

impl<'a> Heard<'a> {
    fn new(sent: &'a [(usize, Message)], stream: Stream) -> Self {
        let (messages, counts, indices) = Default::default();
        Self { sent, stream, places: vec![None; sent.len()], messages, counts, indices }
    }

    fn add_listener(&mut self, in_earshot: &[u32], noise_of: impl Fn(u32) -> Noise) {
        let before = self.indices.len();
        for &index in in_earshot {
            let message = &self.sent[index as usize].1;
            let mut keep = |message| {
                self.messages.push(message);
                self.messages.len() as u32 - 1
            };
            self.indices.push(
                match disturb(message, noise_of(message.channel), &mut self.stream) {
                    Fate::Lost => continue,
                    Fate::Whole => {
                        *self.places[index as usize].get_or_insert_with(|| keep(message.clone()))
                    }
                    Fate::Changed(data) => keep(Message { data: data.into(), ..*message }),
                },
            );
        }
        self.counts.push((self.indices.len() - before) as u32);
    }

    fn finish(self) -> Hearing {
        Hearing {
            messages: self.messages,
            counts: pack(&self.counts),
            indices: pack(&self.indices),
        }
    }
}
