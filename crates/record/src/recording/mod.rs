//! Any message of a recording that is finished, cut off or still growing. Threads share one.

mod block;
mod index;

use crate::{
    BadInput, COMMANDS_TOPIC, CYCLE_TOPIC, FORMAT_VERSION, HEADER_TOPIC, KEYFRAME_TOPIC, folder,
};
use anyhow::{Context, Result, anyhow, bail, ensure};
use block::Block;
use bytes::Bytes;
use index::{Index, Place, Span};
use prost::Message;
use rescuesim_proto::{Commands, CycleRecord, Header, Keyframe, Scene, Schema, Tally};
use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Of decompressed blocks, beside the newest.
const CACHE_BYTES: usize = 16 << 20;
const CACHE_BLOCKS: usize = 32;

/// One committed cycle.
pub struct Frame {
    pub commands: Commands,
    pub record: CycleRecord,
}

pub struct Recording {
    path: PathBuf,
    scene: Scene,
    schema: Schema,
    index: Mutex<Index>,
    /// The most recently used first.
    cache: Mutex<VecDeque<(Place, Arc<Block>)>>,
}

/// What every format's header begins with.
#[derive(Message)]
struct Edition {
    #[prost(uint32, tag = 1)]
    format_version: u32,
    #[prost(string, tag = 2)]
    release: String,
}

impl Recording {
    /// `run` is a run's folder, or its recording.
    pub fn open(run: &Path) -> Result<Arc<Self>, BadInput> {
        let path = if run.is_dir() { run.join(folder::RECORDING) } else { run.into() };
        let file = File::open(&path).map_err(|error| {
            BadInput(format!(
                "cannot open {}: {error}; give the folder of a run that was recorded",
                path.display()
            ))
        })?;
        Self::read_start(&path, file).map(Arc::new).map_err(|error| unusable(&path, error))
    }

    /// Whether a file that is still growing has yet to reach the end of its first keyframe.
    pub fn lacks_start(path: &Path) -> bool {
        File::open(path).ok().and_then(|file| Index::new(file).ok()).is_some_and(|mut index| {
            index.extend();
            index.spans(KEYFRAME_TOPIC).is_empty() && index.damage.is_none() && !index.is_finished
        })
    }

    fn read_start(path: &Path, file: File) -> Result<Self> {
        let mut index = Index::new(file)?;
        index.extend();
        let (scene, schema, cache) = Default::default();
        let recording = Self { path: path.into(), scene, schema, index: index.into(), cache };
        let Some(header) = recording.message(HEADER_TOPIC, 0)? else {
            return Err(recording.why_no_start());
        };
        let Edition { format_version, release } =
            Edition::decode(header.clone()).context(FOREIGN)?;
        ensure!(
            format_version <= FORMAT_VERSION,
            "rescuesim {release} wrote it in format {format_version}, and this one reads up to format {FORMAT_VERSION}"
        );
        let Header { scene, schema, .. } = Header::decode(header).context(FOREIGN)?;
        let (scene, schema) = scene.zip(schema).context(FOREIGN)?;
        if recording.index().spans(KEYFRAME_TOPIC).is_empty() {
            return Err(recording.why_no_start());
        }
        Ok(Self { scene, schema, ..recording })
    }

    fn why_no_start(&self) -> anyhow::Error {
        let index = self.index();
        match &index.damage {
            Some(damage) => anyhow!("{damage}"),
            None if index.is_finished => anyhow!(FOREIGN),
            None => anyhow!("it ends before the first cycle"),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// With all that the simulators registered.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Takes in what has been written since the file was opened or last refreshed.
    pub fn refresh(&self) {
        self.index().extend();
    }

    /// The last whole one.
    pub fn last_cycle(&self) -> u32 {
        self.index().cycles
    }

    /// Whether its writer has closed it, which a crash prevents.
    pub fn is_finished(&self) -> bool {
        self.index().is_finished
    }

    /// Whether a run holds the file's lock, so that more may come.
    pub fn is_being_written(&self) -> bool {
        let index = self.index();
        let attempt = index.file().try_lock_shared().map(|()| index.file().unlock());
        matches!(attempt, Err(TryLockError::WouldBlock))
    }

    /// Fails if something other than the file's end follows the last cycle. Damage within a chunk
    /// shows only when that is read.
    pub fn check_end(&self) -> Result<(), BadInput> {
        let index = self.index();
        index
            .damage
            .as_ref()
            .map_or(Ok(()), |why| Err(self.damaged(index.cycles, anyhow!("{why}"))))
    }

    /// Of a cycle from 1 to the last, as are the next two.
    pub fn frame(&self, cycle: u32) -> Result<Frame, BadInput> {
        Ok(Frame { record: self.record(cycle)?, commands: self.commands(cycle)? })
    }

    pub fn record(&self, cycle: u32) -> Result<CycleRecord, BadInput> {
        let check = |record: Option<CycleRecord>| match record {
            Some(record) if record.cycle == cycle => Ok(record),
            Some(record) => bail!("cycle {} comes next", record.cycle),
            None => bail!("cycle {cycle} is missing"),
        };
        let before = cycle.saturating_sub(1);
        let record = self.decoded(CYCLE_TOPIC, before).and_then(check);
        record.map_err(|error| self.damaged(before, error))
    }

    pub fn commands(&self, cycle: u32) -> Result<Commands, BadInput> {
        let before = cycle.saturating_sub(1);
        let found = self.decoded(COMMANDS_TOPIC, before).map_err(|it| self.damaged(before, it))?;
        Ok(found.unwrap_or_else(|| Commands { cycle, ..Commands::default() }))
    }

    /// The cycle of a keyframe that is a short way before this cycle, or at it.
    pub fn keyframe_before(&self, cycle: u32) -> u32 {
        let index = self.index();
        let spans = index.spans(KEYFRAME_TOPIC);
        let span = spans[..spans.partition_point(|span| span.first_turn <= cycle)].last();
        span.map_or(
            0,
            |span| if span.last_turn <= cycle { span.last_turn } else { span.first_turn },
        )
    }

    /// Of cycle 0.
    pub fn first_tally(&self) -> Option<Tally> {
        self.keyframe(0).ok()?.tally
    }

    pub(crate) fn keyframe(&self, cycle: u32) -> Result<Keyframe> {
        self.decoded(KEYFRAME_TOPIC, cycle)?.context("a keyframe is missing")
    }

    pub(crate) fn damaged(&self, after_cycle: u32, error: anyhow::Error) -> BadInput {
        BadInput(format!("{} is damaged after cycle {after_cycle}: {error:#}", self.path.display()))
    }

    fn decoded<M: Message + Default>(&self, topic: &str, turn: u32) -> Result<Option<M>> {
        Ok(self.message(topic, turn)?.map(M::decode).transpose()?)
    }

    /// The one that has `turn` cycles before it.
    fn message(&self, topic: &str, turn: u32) -> Result<Option<Bytes>> {
        let index = self.index();
        let (spans, wanted, cycles) =
            (index.spans(topic), index.channel(topic), index.channel(CYCLE_TOPIC));
        let span = spans.get(spans.partition_point(|span| span.last_turn < turn));
        let Some(&Span { place, block_turn, .. }) = span.filter(|it| it.first_turn <= turn) else {
            return Ok(None);
        };
        drop(index);
        let mut reached = block_turn;
        for (channel, data) in &self.block(place)?.messages {
            if reached == turn && Some(*channel) == wanted {
                return Ok(Some(data.clone()));
            }
            reached += u32::from(Some(*channel) == cycles);
        }
        Ok(None)
    }

    fn block(&self, place: Place) -> Result<Arc<Block>> {
        let cached = {
            let mut cache = locked(&self.cache);
            cache.iter().position(|(it, _)| *it == place).and_then(|found| cache.remove(found))
        };
        let block = match cached {
            Some((_, block)) => block,
            None => {
                let body = self.index().body(place)?;
                Arc::new(Block::unpack(place.opcode, body)?)
            }
        };
        let (mut cache, mut bytes) = (locked(&self.cache), 0);
        let fitting = cache.iter().take(CACHE_BLOCKS).take_while(|(_, block)| {
            bytes += block.bytes;
            bytes <= CACHE_BYTES
        });
        let kept = fitting.count();
        cache.truncate(kept);
        cache.push_front((place, block.clone()));
        Ok(block)
    }

    fn index(&self) -> MutexGuard<'_, Index> {
        locked(&self.index)
    }
}

const FOREIGN: &str = "rescuesim did not write it";

pub(crate) fn unusable(path: &Path, error: anyhow::Error) -> BadInput {
    BadInput(format!("{} is not a usable recording: {error:#}", path.display()))
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
