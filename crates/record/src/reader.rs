//! Plays a recording forward, cycle by cycle, in constant memory.

use crate::{
    BadInput, COMMANDS_TOPIC, CYCLE_TOPIC, FORMAT_VERSION, HEADER_TOPIC, KEYFRAME_TOPIC, folder,
};
use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};
use mcap::{McapError, records::Record};
use prost::Message;
use rescuesim_geometry::Map;
use rescuesim_proto::{Commands, CycleRecord, Header, Keyframe, Scene};
use rescuesim_wire::decode_map;
use rescuesim_world::World;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs::File, io::Read};

const MAX_RECORD_BYTES: usize = 2 << 30;

/// One committed cycle.
pub struct Frame {
    pub commands: Commands,
    pub record: CycleRecord,
}

pub struct Replay {
    path: PathBuf,
    messages: Messages,
    scene: Scene,
    world: World,
    cycle: u32,
    time_s: f64,
}

impl Replay {
    /// `run` is a run's folder, or its recording. The world is then that of cycle 0.
    pub fn open(run: &Path) -> Result<Self, BadInput> {
        let path = if run.is_dir() { run.join(folder::RECORDING) } else { run.into() };
        let file = File::open(&path).map_err(|error| {
            BadInput(format!(
                "cannot open {}: {error}; give the folder of a run that was recorded",
                path.display()
            ))
        })?;
        let mut messages = Messages::new(file);
        let (scene, world) = read_start(&mut messages).map_err(|error| {
            BadInput(format!("{} is not a usable recording: {error:#}", path.display()))
        })?;
        Ok(Self { path, messages, scene, world, cycle: 0, time_s: 0.0 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn cycle(&self) -> u32 {
        self.cycle
    }

    /// When the cycle ends.
    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    pub fn cycle_s(&self) -> f64 {
        self.scene.setup.as_ref().map_or(1.0, |setup| setup.cycle_s)
    }

    pub fn map(&self) -> Result<Map> {
        decode_map(self.scene.setup.as_ref().and_then(|setup| setup.map.as_ref()))
    }

    /// Once [`Self::advance`] has reached the end: whether the file stops short, as after a crash.
    pub fn is_cut_off(&self) -> bool {
        self.messages.is_cut_off
    }

    /// Applies the next cycle to the world, and checks it against its hash.
    pub fn advance(&mut self) -> Result<Option<Frame>, BadInput> {
        self.read_cycle().map_err(|error| {
            BadInput(format!(
                "{} is damaged after cycle {}: {error:#}",
                self.path.display(),
                self.cycle
            ))
        })
    }

    fn read_cycle(&mut self) -> Result<Option<Frame>> {
        let mut commands = Commands::new(self.cycle + 1, Vec::new());
        while let Some((topic, data)) = self.messages.next()? {
            if topic == COMMANDS_TOPIC {
                commands = Commands::decode(data)?;
            } else if topic == CYCLE_TOPIC {
                let record = CycleRecord::decode(data)?;
                ensure!(record.cycle == self.cycle + 1, "cycle {} comes next", record.cycle);
                record.changes.iter().try_for_each(|delta| self.world.apply(delta))?;
                ensure!(
                    self.world.hash() == record.hash,
                    "the next cycle's changes do not give its hash"
                );
                (self.cycle, self.time_s) = (record.cycle, record.time_s);
                return Ok(Some(Frame { commands, record }));
            }
        }
        Ok(None)
    }
}

fn read_start(messages: &mut Messages) -> Result<(Scene, World)> {
    let mut expect = |wanted: &str| match messages.next()? {
        Some((topic, data)) if topic == wanted => Ok(data),
        Some(_) => bail!("rescuesim did not write it"),
        None => bail!("it ends before the first cycle"),
    };
    let Header { format_version, release, scene, schema } = Header::decode(expect(HEADER_TOPIC)?)?;
    ensure!(
        format_version <= FORMAT_VERSION,
        "rescuesim {release} wrote it in format {format_version}, and this one reads up to format {FORMAT_VERSION}"
    );
    let keyframe = Keyframe::decode(expect(KEYFRAME_TOPIC)?)?;
    let mut world = World::new(schema.context("it has no schema")?);
    world.apply(&keyframe.world.unwrap_or_default())?;
    Ok((scene.context("it has no scene")?, world))
}

/// The messages of an MCAP file, read without its index, which a crash leaves out.
struct Messages {
    file: File,
    reader: LinearReader,
    topics: BTreeMap<u16, String>,
    is_cut_off: bool,
}

impl Messages {
    fn new(file: File) -> Self {
        let options = LinearReaderOptions::default().with_prevalidate_chunk_crcs(true);
        let reader =
            LinearReader::new_with_options(options.with_record_length_limit(MAX_RECORD_BYTES));
        Self { file, reader, topics: BTreeMap::new(), is_cut_off: false }
    }

    fn next(&mut self) -> Result<Option<(String, Bytes)>> {
        while let Some(event) = self.reader.next_event() {
            match event {
                Ok(LinearReadEvent::ReadRequest(wanted)) => {
                    let count = self.file.read(self.reader.insert(wanted))?;
                    self.reader.notify_read(count);
                }
                Ok(LinearReadEvent::Record { opcode, data }) => {
                    match mcap::parse_record(opcode, data)? {
                        Record::Channel(channel) => {
                            _ = self.topics.insert(channel.id, channel.topic)
                        }
                        Record::Message { header, data } => {
                            let topic =
                                self.topics.get(&header.channel_id).cloned().unwrap_or_default();
                            return Ok(Some((topic, data.into_owned().into())));
                        }
                        _ => {}
                    }
                }
                Err(McapError::UnexpectedEof) => {
                    self.is_cut_off = true;
                    break;
                }
                Err(error) => bail!(error),
            }
        }
        Ok(None)
    }
}
