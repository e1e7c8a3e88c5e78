//! Dials the kernel and answers it until the run is over.

use crate::{Assembler, MAX_FRAME_BYTES, Participant, split};
use futures_util::{StreamExt, stream};
use rescuesim_proto::kernel_service_client::KernelServiceClient;
use rescuesim_proto::{Finish, FromKernel, Hello, JoinRequest, Role, ToKernel};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;
use tonic::transport::{Channel, Endpoint};

/// How long [`join_when_up`] waits for a kernel to appear.
const PATIENCE: Duration = Duration::from_secs(60);
const RETRY_INTERVAL: Duration = Duration::from_millis(100);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Lets the system notice a kernel whose machine has vanished, even in the middle of a long step.
const TCP_KEEPALIVE: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    #[error("no kernel answers at {0}")]
    Unreachable(String, #[source] anyhow::Error),
    #[error("the kernel refused to let this participant join: {}", .0.message())]
    Refused(Status),
    #[error("no token can be read from {}: the run has no such seat, or another user started it", .0.display())]
    NoToken(PathBuf),
    #[error("the kernel went away before the run was over: {0}")]
    Lost(String),
    #[error("the run ended early: {0}")]
    RunFailed(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Blocks until the run is over. `address` is a host and a port.
pub fn take_part(
    address: &str,
    hello: Hello,
    participant: &mut dyn Participant,
) -> Result<(), JoinError> {
    // The runtime runs only between answers, on this thread: the kernel says nothing while it waits
    // for one, and a second thread would add a wake-up to every message.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let unreachable = |error| JoinError::Unreachable(address.into(), error);
    let mut kernel =
        KernelServiceClient::new(runtime.block_on(dial(address)).map_err(unreachable)?);
    let (answers, outgoing) = mpsc::channel(1);
    let outgoing = stream::iter([ToKernel::Hello(hello)]).chain(ReceiverStream::new(outgoing));
    let pieces = outgoing.flat_map(|body| stream::iter(split(JoinRequest { body: Some(body) })));
    let mut incoming =
        runtime.block_on(kernel.join(pieces)).map_err(JoinError::Refused)?.into_inner();
    let mut assembler = Assembler::new(usize::MAX);
    let lost = |status: Status| JoinError::Lost(status.message().into());
    while let Some(piece) = runtime.block_on(incoming.message()).map_err(lost)? {
        match assembler.push(piece).map_err(lost)?.and_then(|message| message.body) {
            Some(FromKernel::Finish(Finish { error })) => {
                participant.finish();
                return if error.is_empty() { Ok(()) } else { Err(JoinError::RunFailed(error)) };
            }
            // If the kernel no longer listens, its stream will say why.
            Some(message) => {
                _ = runtime.block_on(answers.send(participant.answer_or_fail(message)))
            }
            None => {}
        }
    }
    Err(JoinError::Lost("it closed the stream".into()))
}

/// Like [`take_part`], for a participant that may start before its kernel has written the token.
pub fn join_when_up(
    address: &str,
    role: Role,
    name: &str,
    token_file: &Path,
    participant: &mut dyn Participant,
) -> Result<(), JoinError> {
    let (began, read_token) =
        (Instant::now(), || fs::read_to_string(token_file).unwrap_or_default());
    loop {
        let token = read_token();
        match take_part(address, Hello::new(role, name, token.trim()), participant) {
            Err(JoinError::Unreachable(..)) if began.elapsed() < PATIENCE => {
                thread::sleep(RETRY_INTERVAL)
            }
            Err(JoinError::Refused(_)) if read_token() != token => {}
            Err(JoinError::Refused(_)) if token.is_empty() => {
                return Err(JoinError::NoToken(token_file.into()));
            }
            result => return result,
        }
    }
}

/// `address` is a kernel's host and port.
pub async fn dial(address: &str) -> anyhow::Result<Channel> {
    let endpoint = Endpoint::from_shared(format!("http://{address}"))?
        .connect_timeout(CONNECT_TIMEOUT)
        .tcp_nodelay(true)
        .tcp_keepalive(Some(TCP_KEEPALIVE))
        .max_frame_size(MAX_FRAME_BYTES);
    Ok(endpoint.connect().await?)
}
