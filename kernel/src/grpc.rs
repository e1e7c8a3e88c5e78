//! The gRPC adapter: admits participants and relays their streams to the hub.

use crate::hub::{Event, Inbox, OUTBOX_MESSAGES};
use crate::{Peer, Viewers};
use dashmap::DashMap;
use futures_util::stream::{self, BoxStream, StreamExt};
use rescuesim_proto::kernel_service_server::{KernelService, KernelServiceServer};
use rescuesim_proto::viewer_service_server::ViewerServiceServer;
use rescuesim_proto::{
    DESCRIPTORS, FromKernel, Hello, JoinRequest, JoinResponse, PROTOCOL_VERSION, Role, ToKernel,
};
use rescuesim_wire::{
    Assembler, MAX_FRAME_BYTES, MAX_SIMULATOR_MESSAGE_BYTES, MAX_TEAM_MESSAGE_BYTES, split,
};
use std::{io, net::SocketAddr, sync::Arc, time::Duration};
use subtle::ConstantTimeEq;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::transport::{Server, server::TcpIncoming};
use tonic::{Request, Response, Status, Streaming};

pub(crate) const HELLO_DEADLINE: Duration = Duration::from_secs(10);

pub(crate) struct Session {
    pub token: String,
    /// Taken by whoever joins.
    pub outbox: Option<mpsc::Receiver<FromKernel>>,
    pub may_rejoin: bool,
}

impl Session {
    fn reopen(&mut self) -> Option<mpsc::Sender<FromKernel>> {
        let (sender, outbox) = self.may_rejoin.then(|| mpsc::channel(OUTBOX_MESSAGES))?;
        self.outbox = Some(outbox);
        Some(sender)
    }
}

struct Door {
    sessions: Arc<DashMap<Peer, Session>>,
    inbox: Inbox,
}

pub(crate) async fn serve(
    address: SocketAddr,
    sessions: Arc<DashMap<Peer, Session>>,
    inbox: Inbox,
    viewers: Viewers,
) -> io::Result<SocketAddr> {
    let incoming = TcpIncoming::bind(address)?.with_nodelay(Some(true));
    let address = incoming.local_addr()?;
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_serving::<KernelServiceServer<Door>>().await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let server = Server::builder()
        .max_frame_size(MAX_FRAME_BYTES)
        .add_service(KernelServiceServer::new(Door { sessions, inbox }))
        .add_service(ViewerServiceServer::new(viewers))
        .add_service(health)
        .add_service(reflection().build_v1().map_err(io::Error::other)?)
        .add_service(reflection().build_v1alpha().map_err(io::Error::other)?);
    tokio::spawn(server.serve_with_incoming(incoming));
    Ok(address)
}

#[tonic::async_trait]
impl KernelService for Door {
    type JoinStream = BoxStream<'static, Result<JoinResponse, Status>>;

    async fn join(
        &self,
        request: Request<Streaming<JoinRequest>>,
    ) -> Result<Response<Self::JoinStream>, Status> {
        let mut incoming = request.into_inner();
        let first = tokio::time::timeout(HELLO_DEADLINE, incoming.message()).await;
        let first = first.map_err(|_| Status::deadline_exceeded("no Hello came"))??;
        let Some(ToKernel::Hello(hello)) = first.and_then(|message| message.body) else {
            return Err(Status::invalid_argument("the first message must be a Hello"));
        };
        let (peer, outbox) = self.admit(&hello)?;
        let (inbox, sessions) = (self.inbox.clone(), self.sessions.clone());
        tokio::spawn(async move {
            _ = inbox.send((peer.clone(), Event::Joined)).await;
            let reason = match relay(incoming, &peer, &inbox).await {
                Ok(()) => "it closed its stream".into(),
                Err(status) => format!("its connection ended ({})", status.message()),
            };
            let next_outbox = sessions.get_mut(&peer).and_then(|mut session| session.reopen());
            _ = inbox.send((peer, Event::Left { reason, next_outbox })).await;
        });
        let pieces = |body| stream::iter(split(JoinResponse { body: Some(body) })).map(Ok);
        Ok(Response::new(ReceiverStream::new(outbox).flat_map(pieces).boxed()))
    }
}

impl Door {
    fn admit(&self, hello: &Hello) -> Result<(Peer, mpsc::Receiver<FromKernel>), Status> {
        check_version(hello.protocol_version)?;
        let fits = |peer: &Peer, session: &Session| {
            peer.role == hello.role() && is_same_token(&session.token, &hello.token)
        };
        let mut opened: Vec<Peer> = self
            .sessions
            .iter()
            .filter(|seat| fits(seat.key(), seat))
            .map(|seat| seat.key().clone())
            .collect();
        opened.sort();
        if opened.is_empty() {
            return Err(Status::unauthenticated("the token opens no seat of that role"));
        }
        let is_meant = |peer: &&Peer| {
            *peer.name == hello.name || (hello.name.is_empty() && peer.role == Role::Team)
        };
        let peer = opened.iter().find(is_meant).ok_or_else(|| {
            Status::not_found(format!(
                "this run has no seat for `{}`, but for {}",
                hello.name,
                Peer::list(&opened)
            ))
        })?;
        let outbox = self.sessions.get_mut(peer).and_then(|mut session| session.outbox.take());
        Ok((
            peer.clone(),
            outbox.ok_or_else(|| Status::already_exists(format!("{peer} has already joined")))?,
        ))
    }
}

pub(crate) fn check_version(theirs: u32) -> Result<(), Status> {
    if theirs == PROTOCOL_VERSION {
        return Ok(());
    }
    let message = format!("this kernel speaks protocol version {PROTOCOL_VERSION}, not {theirs}");
    Err(Status::failed_precondition(message))
}

pub(crate) fn is_same_token(ours: &str, theirs: &str) -> bool {
    ours.as_bytes().ct_eq(theirs.as_bytes()).into()
}

async fn relay(
    mut incoming: Streaming<JoinRequest>,
    peer: &Peer,
    inbox: &Inbox,
) -> Result<(), Status> {
    let is_team = peer.role == Role::Team;
    let mut assembler =
        Assembler::new(if is_team { MAX_TEAM_MESSAGE_BYTES } else { MAX_SIMULATOR_MESSAGE_BYTES });
    while let Some(piece) = incoming.message().await? {
        if let Some(message) = assembler.push(piece)? {
            let body =
                message.body.ok_or_else(|| Status::invalid_argument("a message has no body"))?;
            _ = inbox.send((peer.clone(), Event::Said(body))).await;
        }
    }
    Ok(())
}
