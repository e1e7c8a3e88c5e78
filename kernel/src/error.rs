use crate::Peer;
use std::time::Duration;

/// Ends the run. Every cycle before it stays committed.
#[derive(Debug, thiserror::Error)]
pub enum KernelError {
    #[error("the scene is unusable: {0}")]
    BadScene(String),
    #[error("the registration of simulator `{simulator}` is refused: {reason}")]
    BadRegistration { simulator: String, reason: String },
    #[error("the result of simulator `{simulator}` is refused: {reason}")]
    BadResult { simulator: String, reason: String },
    #[error("{0} sent a message that was not asked for")]
    OutOfTurn(Peer),
    #[error("{peer} failed: {reason}")]
    Failed { peer: Peer, reason: String },
    #[error(
        "no answer within {deadline:?} from {}; `--set kernel.{setting}=TIME` allows more",
        Peer::list(peers)
    )]
    Stalled { peers: Vec<Peer>, deadline: Duration, setting: &'static str },
    #[error("{0}")]
    Stopped(String),
}
