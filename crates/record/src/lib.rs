//! Recordings, result files, exports and measures.

pub mod export;
mod folder;
pub mod measure;
mod output;
mod reader;
mod recorder;
mod recording;
mod sampler;
mod stranded;
mod summary;
mod tables;

pub use folder::RunFolder;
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
