//! The calls of `viewer.proto`.

use super::{Viewers, holds::Hold};
use crate::grpc::{HELLO_DEADLINE, check_version, is_same_token};
use futures_util::stream::{self, BoxStream, StreamExt};
use rescuesim_proto::viewer_service_server::ViewerService;
use rescuesim_proto::{Finish, Pass, SteerRequest, SteerResponse, WatchRequest, WatchResponse};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, Streaming};

/// How often a watcher that has everything looks for more.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[tonic::async_trait]
impl ViewerService for Viewers {
    type WatchStream = BoxStream<'static, Result<WatchResponse, Status>>;
    type SteerStream = ReceiverStream<Result<SteerResponse, Status>>;

    async fn watch(
        &self,
        request: Request<WatchRequest>,
    ) -> Result<Response<Self::WatchStream>, Status> {
        let WatchRequest { pass, from_byte } = request.into_inner();
        self.admit(pass)?;
        let watcher = Watcher { viewers: self.clone(), offset: from_byte, was_held: None };
        // A stream is asked for a message only when the connection has room for it.
        let news = stream::try_unfold(Some(watcher), async |watcher| {
            let Some(mut watcher) = watcher else { return Ok(None) };
            let news = watcher.next().await?;
            let watcher = news.finish.is_none().then_some(watcher);
            Ok(Some((news, watcher)))
        });
        Ok(Response::new(news.boxed()))
    }

    async fn steer(
        &self,
        request: Request<Streaming<SteerRequest>>,
    ) -> Result<Response<Self::SteerStream>, Status> {
        let mut requests = request.into_inner();
        let first = next_request(&mut requests, HELLO_DEADLINE).await?.unwrap_or_default();
        let lease = self.admit(first.pass)?;
        let (hold, (answers, outgoing)) = (Hold::take(self), mpsc::channel(1));
        // A task of its own, so that the hold lapses even if the viewer reads nothing.
        tokio::spawn(async move {
            if let Err(status) = keep(hold, lease, first.steps, requests, &answers).await {
                _ = answers.try_send(Err(status));
            }
        });
        Ok(Response::new(ReceiverStream::new(outgoing)))
    }
}

impl Viewers {
    /// Returns the lease.
    fn admit(&self, pass: Option<Pass>) -> Result<Duration, Status> {
        let pass = pass.ok_or_else(|| Status::unauthenticated("the call has no pass"))?;
        check_version(pass.protocol_version)?;
        match self.0.invitation.get() {
            None => Err(Status::failed_precondition("this kernel was started without --view")),
            Some((token, lease)) if is_same_token(token, &pass.token) => Ok(*lease),
            Some(_) => Err(Status::unauthenticated("the token is not that of this run's viewers")),
        }
    }
}

struct Watcher {
    viewers: Viewers,
    offset: u64,
    was_held: Option<bool>,
}

impl Watcher {
    async fn next(&mut self) -> Result<WatchResponse, Status> {
        loop {
            // Before the file is read, or its last bytes could be missed.
            let ending = self.viewers.0.ending.get().cloned();
            let piece = self.viewers.piece_from(self.offset)?;
            self.offset += piece.len() as u64;
            let held = ending.is_none() && self.viewers.are_holding();
            let finish = ending.filter(|_| piece.is_empty()).map(|error| Finish { error });
            if self.was_held.replace(held) != Some(held) || !piece.is_empty() || finish.is_some() {
                return Ok(WatchResponse { recording: piece.into(), held, finish });
            }
            sleep(POLL_INTERVAL).await;
        }
    }
}

async fn keep(
    hold: Hold,
    lease: Duration,
    mut steps: u32,
    mut requests: Streaming<SteerRequest>,
    answers: &mpsc::Sender<Result<SteerResponse, Status>>,
) -> Result<(), Status> {
    loop {
        hold.allow(steps);
        answers.send_timeout(Ok(SteerResponse {}), lease).await.map_err(|_| lapsed(lease))?;
        let Some(request) = next_request(&mut requests, lease).await? else { return Ok(()) };
        steps = request.steps;
    }
}

async fn next_request(
    requests: &mut Streaming<SteerRequest>,
    patience: Duration,
) -> Result<Option<SteerRequest>, Status> {
    timeout(patience, requests.message()).await.map_err(|_| lapsed(patience))?
}

fn lapsed(patience: Duration) -> Status {
    Status::deadline_exceeded(format!("the viewer was silent for {patience:?}"))
}
