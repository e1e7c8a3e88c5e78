//! Where each topic's messages lie in a file that may be cut off, or still growing.
//!
//! MCAP's own index comes at the very end, so a crash leaves it out. But each chunk is followed by a
//! list of its messages, and these lists give the same without decompressing anything.

use super::block::{Block, MAX_RECORD_BYTES, PREFIX_BYTES, parse_prefix};
use crate::CYCLE_TOPIC;
use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use mcap::MAGIC;
use mcap::records::{Record, op};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

/// A top-level record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub opcode: u8,
    start: u64,
    end: u64,
}

/// The messages of one topic in one block. A message's *turn* is the number of cycles before it.
#[derive(Clone, Copy)]
pub struct Span {
    pub place: Place,
    /// The turn at which the block begins.
    pub block_turn: u32,
    pub first_turn: u32,
    pub last_turn: u32,
}

pub struct Index {
    file: File,
    /// All before this has been indexed.
    reached: u64,
    topics: BTreeMap<u16, String>,
    spans: BTreeMap<String, Vec<Span>>,
    pub cycles: u32,
    pub is_finished: bool,
    /// Why nothing beyond `cycles` can be read.
    pub damage: Option<String>,
}

impl Index {
    pub fn new(file: File) -> Result<Self> {
        let (topics, spans, reached) = (BTreeMap::new(), BTreeMap::new(), MAGIC.len() as u64);
        let index =
            Self { file, reached, topics, spans, cycles: 0, is_finished: false, damage: None };
        let start = index.read(0, reached.min(index.file.metadata()?.len()))?;
        ensure!(MAGIC.starts_with(&start), "it is no MCAP file");
        Ok(index)
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn spans(&self, topic: &str) -> &[Span] {
        self.spans.get(topic).map_or(&[], Vec::as_slice)
    }

    pub fn channel(&self, topic: &str) -> Option<u16> {
        self.topics.iter().find(|(_, name)| *name == topic).map(|(&channel, _)| channel)
    }

    pub fn body(&self, place: Place) -> Result<Bytes> {
        self.read(place.start + PREFIX_BYTES as u64, place.end)
    }

    /// Takes in the whole records that have come since the last call.
    pub fn extend(&mut self) {
        if !self.is_finished && self.damage.is_none() {
            self.damage = self.scan().err().map(|error| format!("{error:#}"));
        }
    }

    fn scan(&mut self) -> Result<()> {
        let size = self.file.metadata()?.len();
        while let Some(place) = self.place_at(self.reached, size)? {
            if [op::CHUNK, op::CHANNEL, op::MESSAGE].contains(&place.opcode) {
                self.add(place, size)?;
            }
            self.reached = place.end;
            if place.opcode == op::DATA_END {
                self.is_finished = true;
                return Ok(());
            }
        }
        let has_end = size > 2 * MAGIC.len() as u64 && self.read(size - 8, size)? == MAGIC;
        ensure!(!has_end, "the record at byte {} is broken", self.reached);
        Ok(())
    }

    /// `None` unless a whole record starts there.
    fn place_at(&self, start: u64, size: u64) -> Result<Option<Place>> {
        let body = start + PREFIX_BYTES as u64;
        if body > size {
            return Ok(None);
        }
        let (opcode, length) = parse_prefix(self.read(start, body)?[..].try_into()?);
        // No record has opcode 0, but a power cut may leave zeros at a file's end.
        let is_whole = opcode != 0 && length <= MAX_RECORD_BYTES.min(size - body);
        Ok(is_whole.then(|| Place { opcode, start, end: body + length }))
    }

    fn add(&mut self, place: Place, size: u64) -> Result<()> {
        let channels = match self.listed_channels(place, size)? {
            Some(channels) => channels,
            None => {
                let block = Block::unpack(place.opcode, self.body(place)?)?;
                self.topics.extend(block.channels);
                block.messages.iter().map(|&(channel, _)| channel).collect()
            }
        };
        let block_turn = self.cycles;
        for channel in channels {
            let topic = self.topics.get(&channel).context("a message has no channel")?;
            let (spans, turn) = (self.spans.entry(topic.clone()).or_default(), self.cycles);
            match spans.last_mut() {
                Some(span) if span.place == place => span.last_turn = turn,
                _ => spans.push(Span { place, block_turn, first_turn: turn, last_turn: turn }),
            }
            self.cycles += u32::from(topic == CYCLE_TOPIC);
        }
        Ok(())
    }

    /// The channel of each of a chunk's messages in order, if the lists after it are sure to be whole.
    fn listed_channels(&self, chunk: Place, size: u64) -> Result<Option<Vec<u16>>> {
        let (mut messages, mut next) = (Vec::new(), chunk.end);
        while let Some(place) = self.place_at(next, size)? {
            if place.opcode != op::MESSAGE_INDEX {
                messages.sort_unstable();
                let channels = messages.iter().map(|&(_, channel)| channel).collect();
                return Ok((!messages.is_empty()).then_some(channels));
            }
            match mcap::parse_record(place.opcode, &self.body(place)?) {
                Ok(Record::MessageIndex(list)) if self.topics.contains_key(&list.channel_id) => {
                    messages.extend(list.records.iter().map(|it| (it.offset, list.channel_id)))
                }
                _ => break,
            }
            next = place.end;
        }
        Ok(None)
    }

    fn read(&self, start: u64, end: u64) -> Result<Bytes> {
        let (mut file, mut bytes) = (&self.file, vec![0; (end - start) as usize]);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
