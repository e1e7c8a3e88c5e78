//! Recordings, result files and measures, and what all who read a recording share.

pub mod flat;
mod folder;
mod heads;
mod keys;
mod means;
pub mod measure;
mod names;
pub mod output;
mod reader;
mod recorder;
mod recording;
pub mod sampler;
mod stranded;
mod summary;
mod tables;

pub use folder::RunFolder;
pub use heads::{HeadCount, HeadCounts};
pub use keys::{ScenarioKeys, THREAT_MINUTES, Threat};
pub use means::HighestMeans;
pub use names::{is_internal_column, is_internal_layer, value_names, whole_layers};
pub use reader::Replay;
pub use recorder::Recorder;
pub use recording::{Frame, Recording};
pub use sampler::{Selection, Window};
pub use stranded::Stranded;
pub use summary::{People, ScoreParts, SimulatorSummary, Summary, WallTimes};
pub use tables::Tables;

/// The newest recording format that this release reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 1;

const HEADER_TOPIC: &str = "/header";
const KEYFRAME_TOPIC: &str = "/keyframe";
const COMMANDS_TOPIC: &str = "/commands";
const CYCLE_TOPIC: &str = "/cycle";

/// A fault in what the user named or gave, as opposed to one of the machine.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);
