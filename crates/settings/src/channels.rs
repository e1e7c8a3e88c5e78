//! Voice and radio.

use crate::*;
use serde::{Deserialize, Serialize};

pub const MAX_CHANNELS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChannelKind {
    Voice,
    #[default]
    Radio,
}

/// The defaults are those of most league maps, without their noise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChannelSettings {
    pub kind: ChannelKind,
    /// Of a voice, m.
    pub range: f64,
    /// Of a voice: the bytes of one message, and one sender's messages in a cycle.
    pub message_size: u32,
    pub messages: u32,
    /// Of a radio: the bytes of one team in a cycle.
    pub bandwidth: u32,
    /// Drawn once for each message.
    pub input: Noise,
    /// Drawn again for each listener.
    pub output: Noise,
}

/// Probabilities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Noise {
    /// That a message is lost.
    pub failure: f64,
    /// That it arrives empty.
    pub dropout: f64,
    /// That each bit is flipped.
    pub flip: f64,
}

impl Default for ChannelSettings {
    fn default() -> Self {
        Self {
            kind: ChannelKind::Radio,
            range: 30.0,
            message_size: 256,
            messages: 1,
            bandwidth: 4000,
            input: Noise::default(),
            output: Noise::default(),
        }
    }
}

impl ChannelSettings {
    pub(crate) fn defaults() -> Vec<Self> {
        vec![Self { kind: ChannelKind::Voice, ..Self::default() }, Self::default()]
    }
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    check_count("channel", settings.channels.len(), MAX_CHANNELS)?;
    for (index, channel) in settings.channels.iter().enumerate() {
        let key = |name: &str| format!("channel.{index}.{name}");
        Fault::unless_within(key("range"), channel.range, 0.0..=100_000.0, "m")?;
        Fault::unless_within(key("bandwidth"), channel.bandwidth.into(), 0.0..=1e7, "bytes")?;
        for (side, noise) in [("input", channel.input), ("output", channel.output)] {
            let Noise { failure, dropout, flip } = noise;
            for (name, odds) in [("failure", failure), ("dropout", dropout), ("flip", flip)] {
                Fault::unless_within(key(&format!("{side}.{name}")), odds, 0.0..=1.0, "")?;
            }
        }
    }
    Ok(())
}
