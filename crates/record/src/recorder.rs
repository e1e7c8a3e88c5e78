//! Writes `run.mcap` on a thread of its own; `proto/rescuesim/v1/recording.proto` has the format.

use crate::{
    COMMANDS_TOPIC, CYCLE_TOPIC, FORMAT_VERSION, HEADER_TOPIC, KEYFRAME_TOPIC, RunFolder, folder,
};
use anyhow::{Context, Result, anyhow};
use mcap::{Compression, WriteOptions, Writer, records::MessageHeader};
use prost::Message;
use rescuesim_proto::{Commands, CycleRecord, DESCRIPTORS, Header, Keyframe, Scene, Schema};
use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fs::File, io::BufWriter};
use tempfile::NamedTempFile;

/// Keyframes add a twentieth to a small world's file, and at most a quarter to a large one's.
const DELTA_BYTES_PER_KEYFRAME_BYTE: [usize; 2] = [4, 20];
/// Within those limits, what a seek has to play after its keyframe.
const DELTA_BYTES_PER_SEEK: usize = 48 << 20;
/// The most that is lost if the process is killed.
const FLUSH_INTERVAL: Duration = Duration::from_millis(500);
/// How far viewers lag behind the run.
const WATCHED_FLUSH_INTERVAL: Duration = Duration::from_millis(50);
const QUEUED_MESSAGES: usize = 4;
const CHUNK_BYTES: u64 = 2 << 20;
const TOPICS: [(&str, &str); 4] = [
    (HEADER_TOPIC, "Header"),
    (KEYFRAME_TOPIC, "Keyframe"),
    (COMMANDS_TOPIC, "Commands"),
    (CYCLE_TOPIC, "CycleRecord"),
];

struct Entry {
    topic: &'static str,
    time_s: f64,
    data: Vec<u8>,
}

pub struct Recorder {
    queue: SyncSender<Entry>,
    writer: Option<JoinHandle<Result<()>>>,
    time_s: f64,
    bytes_until_keyframe: usize,
}

impl Recorder {
    pub fn create(
        folder: &RunFolder,
        scene: Scene,
        schema: Schema,
        first: &Keyframe,
    ) -> Result<Self> {
        Self::start(folder.create(folder::RECORDING)?, FLUSH_INTERVAL, scene, schema, first)
    }

    /// Also returns the file, for viewers to read as it grows. One that is not to be kept has no
    /// name, so that nothing is left of it however the process ends.
    pub fn watched(
        folder: &RunFolder,
        is_kept: bool,
        scene: Scene,
        schema: Schema,
        first: &Keyframe,
    ) -> Result<(Self, File)> {
        let (file, reading) = if is_kept {
            (folder.create(folder::RECORDING)?, File::open(folder.path().join(folder::RECORDING))?)
        } else {
            let file = NamedTempFile::new_in(folder.path())?;
            let reading = file.reopen()?;
            (BufWriter::new(file.into_file()), reading)
        };
        Ok((Self::start(file, WATCHED_FLUSH_INTERVAL, scene, schema, first)?, reading))
    }

    fn start(
        file: BufWriter<File>,
        flush_interval: Duration,
        scene: Scene,
        schema: Schema,
        first: &Keyframe,
    ) -> Result<Self> {
        let (queue, entries) = sync_channel(QUEUED_MESSAGES);
        let writer = thread::Builder::new()
            .name("recorder".into())
            .spawn(move || write_all(file, entries, flush_interval))?;
        let mut recorder =
            Self { queue, writer: Some(writer), time_s: 0.0, bytes_until_keyframe: 0 };
        let release = env!("CARGO_PKG_VERSION").into();
        let header = Header {
            format_version: FORMAT_VERSION,
            release,
            scene: Some(scene),
            schema: Some(schema),
        };
        recorder.push(HEADER_TOPIC, &header)?;
        recorder.keyframe(first)?;
        Ok(recorder)
    }

    pub fn commands(&mut self, commands: &Commands) -> Result<()> {
        if !(commands.commands.is_empty() && commands.drawings.is_empty()) {
            self.push(COMMANDS_TOPIC, commands)?;
        }
        Ok(())
    }

    /// Calls `keyframe` if one is due after this cycle.
    pub fn cycle(
        &mut self,
        record: &CycleRecord,
        keyframe: impl FnOnce() -> Keyframe,
    ) -> Result<()> {
        self.time_s = record.time_s;
        let bytes = self.push(CYCLE_TOPIC, record)?;
        self.bytes_until_keyframe = self.bytes_until_keyframe.saturating_sub(bytes);
        if self.bytes_until_keyframe == 0 { self.keyframe(&keyframe()) } else { Ok(()) }
    }

    /// Writes the index and closes the file.
    pub fn finish(self) -> Result<()> {
        drop(self.queue);
        self.writer.map_or(Ok(()), outcome_of)
    }

    fn keyframe(&mut self, keyframe: &Keyframe) -> Result<()> {
        let bytes = self.push(KEYFRAME_TOPIC, keyframe)?;
        let [least, most] = DELTA_BYTES_PER_KEYFRAME_BYTE.map(|factor| factor * bytes);
        self.bytes_until_keyframe = DELTA_BYTES_PER_SEEK.clamp(least, most);
        Ok(())
    }

    fn push(&mut self, topic: &'static str, message: &impl Message) -> Result<usize> {
        let data = message.encode_to_vec();
        let bytes = data.len();
        if self.queue.send(Entry { topic, time_s: self.time_s, data }).is_err() {
            outcome_of(self.writer.take().context("the recording has already failed")?)?;
        }
        Ok(bytes)
    }
}

fn outcome_of(writer: JoinHandle<Result<()>>) -> Result<()> {
    writer
        .join()
        .unwrap_or_else(|_| Err(anyhow!("its thread panicked")))
        .context("cannot write the recording")
}

fn write_all(
    file: BufWriter<File>,
    entries: Receiver<Entry>,
    flush_interval: Duration,
) -> Result<()> {
    // Without seeking, each chunk reaches the file whole, so a cut-off file has only a short tail.
    let options = WriteOptions::new().disable_seeking(true).chunk_size(Some(CHUNK_BYTES));
    let options =
        options.compression(Some(Compression::Zstd)).compression_level(1).compression_threads(0);
    let mut writer = Writer::with_options(file, options)?;
    let mut channels = BTreeMap::new();
    for (topic, message) in TOPICS {
        let schema =
            writer.add_schema(&format!("rescuesim.v1.{message}"), "protobuf", DESCRIPTORS)?;
        channels.insert(topic, writer.add_channel(schema, topic, "protobuf", &BTreeMap::new())?);
    }
    let (mut sequence, mut flushed) = (0, Instant::now());
    loop {
        match entries.recv_timeout(flush_interval) {
            Ok(Entry { topic, time_s, data }) => {
                let time = (time_s * 1e9).round() as u64;
                sequence += 1;
                let header = MessageHeader {
                    channel_id: channels[topic],
                    sequence,
                    log_time: time,
                    publish_time: time,
                };
                writer.write_to_known_channel(&header, &data)?;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if flushed.elapsed() >= flush_interval {
            writer.flush()?;
            flushed = Instant::now();
        }
    }
    writer.finish()?;
    writer.into_inner().into_inner()?;
    Ok(())
}
