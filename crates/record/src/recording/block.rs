//! The messages in one top-level record of an MCAP file, which is usually a compressed chunk.

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use mcap::records::{ChunkHeader, Record};

/// A record begins with its opcode and the length of the rest.
pub const PREFIX_BYTES: usize = 9;
pub const MAX_RECORD_BYTES: u64 = 2 << 30;

#[derive(Default)]
pub struct Block {
    /// The channels that it declares, with their topics.
    pub channels: Vec<(u16, String)>,
    pub messages: Vec<(u16, Bytes)>,
    /// The memory that it holds.
    pub bytes: usize,
}

pub fn parse_prefix([opcode, length @ ..]: [u8; PREFIX_BYTES]) -> (u8, u64) {
    (opcode, u64::from_le_bytes(length))
}

impl Block {
    pub fn unpack(opcode: u8, body: Bytes) -> Result<Self> {
        let mut block = Self { bytes: body.len(), ..Self::default() };
        let Record::Chunk { header, data } = mcap::parse_record(opcode, &body)? else {
            block.add(opcode, &body)?;
            return Ok(block);
        };
        let mut records = decompress(&header, body.slice_ref(&data))?;
        block.bytes = records.len();
        while !records.is_empty() {
            let (opcode, length) = parse_prefix(*records.first_chunk().context(OVERRUN)?);
            ensure!(length <= (records.len() - PREFIX_BYTES) as u64, OVERRUN);
            let record = records.split_to(PREFIX_BYTES + length as usize);
            block.add(opcode, &record.slice(PREFIX_BYTES..))?;
        }
        Ok(block)
    }

    fn add(&mut self, opcode: u8, body: &Bytes) -> Result<()> {
        match mcap::parse_record(opcode, body)? {
            Record::Channel(channel) => self.channels.push((channel.id, channel.topic)),
            Record::Message { header, data } => {
                self.messages.push((header.channel_id, body.slice_ref(&data)))
            }
            _ => {}
        }
        Ok(())
    }
}

const OVERRUN: &str = "a record reaches beyond its chunk";

/// In one call, so that messages can be slices of the result. mcap's readers copy each twice.
fn decompress(header: &ChunkHeader, data: Bytes) -> Result<Bytes> {
    let size = header.uncompressed_size;
    ensure!(size <= MAX_RECORD_BYTES, "a chunk claims to hold {size} bytes");
    let records = match header.compression.as_str() {
        "" => data,
        "zstd" => zstd::bulk::decompress(&data, size as usize)?.into(),
        other => bail!("it is compressed with {other:?}, and rescuesim uses zstd"),
    };
    // 0 stands for no checksum.
    let is_sound = [0, crc32fast::hash(&records)].contains(&header.uncompressed_crc);
    ensure!(is_sound, "a chunk does not match its checksum");
    Ok(records)
}
