//! What the agents tell each other, and how.

use crate::command::{self, Command};
use crate::{Id, Perception, WorldModel};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Few speak at length in the same cycle, so each takes this many times its share of the bandwidth.
const OVERBOOKING: usize = 2;
/// Noise drowns some messages, so news goes out this often.
pub const REPEATS: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    /// A building that a call for help may have come from, and one that needs no further search.
    Suspect(u32),
    Searched(u32),
    Patient(u32, Patient),
    /// A building that burns.
    Fire(u32),
    /// A patient who needs no more help, and a fire that is out.
    Helped(u32),
    Quenched(u32),
    /// The sender sees to this, and is so many minutes from it.
    Claim(Job, u8),
    /// The sender stands at rubble here, on its way there.
    Blocked(Vec2, Vec2),
    /// A plot that a landslide has reached, and one that somebody has looked over.
    Deposit(Plot),
    Combed(Plot),
}

/// A square of the map, by its column and its row.
pub type Plot = [i32; 2];

/// Each with the id of a body or of a building, or with a plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Job {
    Search(u32),
    Dig(u32),
    Carry(u32),
    Unblock(u32),
    Comb(Plot),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patient {
    pub position: Vec2,
    /// Minutes of digging, and about how many minutes it has to live.
    pub buriedness: u8,
    pub lifetime: u8,
}

/// Notes to send, each with how many more times.
pub type Outbox = VecDeque<(Note, u8)>;

/// Each note of the last cycle, with the teammate who sent it.
pub fn listen<'a>(now: &Perception<'a>, model: &'a WorldModel) -> impl Iterator<Item = (Id, Note)> {
    let teammates = &model.common.briefing.agents;
    let messages = now.heard().filter(|message| teammates.binary_search(&message.sender).is_ok());
    messages.flat_map(|message| {
        let mut rest = &message.data[..];
        std::iter::from_fn(move || {
            let note;
            (note, rest) = postcard::take_from_bytes(rest).ok()?;
            Some((Id(message.sender), note))
        })
    })
}

/// On the widest radio channel.
pub fn speak(outbox: &mut Outbox, now: &Perception, model: &WorldModel) -> Vec<Command> {
    let briefing = &model.common.briefing;
    let radios = (0..).zip(&briefing.channels).filter(|(_, channel)| !channel.voice);
    let Some((number, channel)) = radios.max_by_key(|(_, channel)| channel.bandwidth) else {
        outbox.clear();
        return Vec::new();
    };
    if now.cycle < briefing.first_command_cycle {
        return Vec::new();
    }
    let share = OVERBOOKING * channel.bandwidth as usize / briefing.agents.len().max(OVERBOOKING);
    let mut message = Vec::new();
    for _ in 0..outbox.len() {
        let Some(&(note, repeats)) = outbox.front() else { break };
        let bytes = postcard::to_vec(&note).expect("a note is plain data");
        if !message.is_empty() && message.len() + bytes.len() > share {
            break;
        }
        message.extend(bytes);
        outbox.pop_front();
        outbox.extend((repeats > 1).then_some((note, repeats - 1)));
    }
    let is_tuned_in = now.heard().any(|heard| heard.channel == number);
    let subscribe = (!is_tuned_in).then(|| command::subscribe(&[number]));
    let speak = (!message.is_empty()).then(|| command::speak(number, message));
    subscribe.into_iter().chain(speak).collect()
}
