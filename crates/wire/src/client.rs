//! Dials the kernel and answers it until the run is over.

use crate::{Assembler, MAX_FRAME_BYTES, Participant, split};
use futures_util::StreamExt;
use rescuesim_proto::kernel_service_client::KernelServiceClient;
use rescuesim_proto::{FromKernel, Hello, JoinRequest, ToKernel};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Status, transport::Endpoint};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Lets the system notice a kernel whose machine has vanished, even in the middle of a long step.
const TCP_KEEPALIVE: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    #[error("no kernel answers at {0}")]
    Unreachable(String, #[source] anyhow::Error),
    #[error("the kernel refused to let this participant join: {}", .0.message())]
    Refused(Status),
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
    // Steps run on the runtime's own thread: the kernel says nothing while it waits for one, and a
    // second thread would add a wake-up to every message.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let mut kernel =
            dial(address).await.map_err(|error| JoinError::Unreachable(address.into(), error))?;
        let (answers, outgoing) = mpsc::channel(1);
        let outgoing = futures_util::stream::iter([ToKernel::Hello(hello)])
            .chain(ReceiverStream::new(outgoing));
        let pieces = outgoing
            .flat_map(|body| futures_util::stream::iter(split(JoinRequest { body: Some(body) })));
        let mut incoming = kernel.join(pieces).await.map_err(JoinError::Refused)?.into_inner();
        let mut assembler = Assembler::new(usize::MAX);
        let lost = |status: Status| JoinError::Lost(status.message().into());
        while let Some(piece) = incoming.message().await.map_err(lost)? {
            match assembler.push(piece).map_err(lost)?.and_then(|message| message.body) {
                Some(FromKernel::Finish(finish)) if finish.error.is_empty() => return Ok(()),
                Some(FromKernel::Finish(finish)) => return Err(JoinError::RunFailed(finish.error)),
                // If the kernel no longer listens, its stream will say why.
                Some(message) => _ = answers.send(participant.answer_or_fail(message)).await,
                None => {}
            }
        }
        Err(JoinError::Lost("it closed the stream".into()))
    })
}

async fn dial(address: &str) -> anyhow::Result<KernelServiceClient<tonic::transport::Channel>> {
    let endpoint = Endpoint::from_shared(format!("http://{address}"))?
        .connect_timeout(CONNECT_TIMEOUT)
        .tcp_nodelay(true)
        .tcp_keepalive(Some(TCP_KEEPALIVE))
        .max_frame_size(MAX_FRAME_BYTES);
    Ok(KernelServiceClient::new(endpoint.connect().await?))
}
