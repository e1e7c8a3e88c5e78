//! Carries messages between the kernel and its participants, and holds every wait to a deadline.

use crate::KernelError;
use crate::grpc::{self, Session};
use dashmap::DashMap;
use rescuesim_proto::{Finish, FromKernel, Role, ToKernel};
use rescuesim_wire::Participant;
use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fmt, io, thread};
use tokio::{runtime::Runtime, sync::mpsc};

/// Room for the perceptions that a late team has yet to read, and for `Finish`.
const OUTBOX_MESSAGES: usize = 8;
const INBOX_MESSAGES: usize = 16;
const WATCH_INTERVAL: Duration = Duration::from_millis(200);
const FAREWELL_DEADLINE: Duration = Duration::from_secs(1);

/// A simulator or a team, by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Peer {
    pub role: Role,
    pub name: Arc<str>,
}

impl Peer {
    pub fn simulator(name: &str) -> Self {
        Self { role: Role::Simulator, name: name.into() }
    }

    pub fn team(name: &str) -> Self {
        Self { role: Role::Team, name: name.into() }
    }

    pub fn list(peers: &[Self]) -> String {
        peers.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} `{}`", if self.role == Role::Team { "team" } else { "simulator" }, self.name)
    }
}

/// Who is holding the run up, and for how long so far.
pub struct Waiting<'a> {
    pub peers: &'a [Peer],
    pub elapsed: Duration,
}

/// A peer's message, or why it will send no more.
pub(crate) type Event = (Peer, Result<ToKernel, String>);
type Watcher = Box<dyn FnMut(Waiting) -> Result<(), String>>;

pub struct Hub {
    /// Runs only while the kernel waits, on the kernel's thread, which saves a wake-up per message.
    runtime: Runtime,
    inbox: mpsc::Receiver<Event>,
    to_inbox: mpsc::Sender<Event>,
    outboxes: BTreeMap<Peer, mpsc::Sender<FromKernel>>,
    sessions: Arc<DashMap<Peer, Session>>,
    gone: BTreeSet<Peer>,
    watcher: Watcher,
}

impl Hub {
    pub fn new() -> io::Result<Self> {
        let (to_inbox, inbox) = mpsc::channel(INBOX_MESSAGES);
        Ok(Self {
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
            inbox,
            to_inbox,
            outboxes: BTreeMap::new(),
            sessions: Arc::default(),
            gone: BTreeSet::new(),
            watcher: Box::new(|_| Ok(())),
        })
    }

    /// Seats a participant of this process. It gets a thread, so that deadlines hold for it too.
    pub fn host(&mut self, peer: Peer, mut participant: Box<dyn Participant>) -> io::Result<()> {
        let (mut outbox, inbox) = (self.open_outbox(&peer), self.to_inbox.clone());
        thread::Builder::new().name(peer.name.to_string()).spawn(move || {
            while let Some(message) =
                outbox.blocking_recv().filter(|m| !matches!(m, FromKernel::Finish(_)))
            {
                let answer = catch_unwind(AssertUnwindSafe(|| participant.answer_or_fail(message)));
                _ = inbox.blocking_send((peer.clone(), answer.map_err(|_| "it panicked".into())));
            }
        })?;
        Ok(())
    }

    /// Keeps a seat for a participant that will dial in with this token.
    pub fn expect(&mut self, peer: Peer, token: &str) {
        let session = Session { token: token.into(), outbox: Some(self.open_outbox(&peer)) };
        self.sessions.insert(peer, session);
    }

    /// Serves gRPC, and returns the address with the port that it got.
    pub fn listen(&mut self, address: SocketAddr) -> io::Result<SocketAddr> {
        self.runtime.block_on(grpc::serve(address, self.sessions.clone(), self.to_inbox.clone()))
    }

    /// `watcher` is called five times a second during a wait, and ends the run by giving a reason.
    pub fn watch(&mut self, watcher: impl FnMut(Waiting) -> Result<(), String> + 'static) {
        self.watcher = Box::new(watcher);
    }

    /// Tells everybody that the run is over, and why if it ended early.
    pub fn finish(mut self, error: &str) {
        for outbox in std::mem::take(&mut self.outboxes).into_values() {
            _ = outbox.try_send(FromKernel::Finish(Finish { error: error.into() }));
        }
        let deadline = Instant::now() + FAREWELL_DEADLINE;
        while self
            .sessions
            .iter()
            .any(|seat| seat.outbox.is_none() && !self.gone.contains(seat.key()))
        {
            match self.receive(deadline) {
                Some((peer, Err(_))) => _ = self.gone.insert(peer),
                Some(_) if Instant::now() < deadline => {}
                _ => break,
            }
        }
    }

    pub(crate) fn is_seated(&self, peer: &Peer) -> bool {
        self.outboxes.contains_key(peer)
    }

    /// A peer that does not take the message will miss its deadline or be reported gone.
    pub(crate) fn send(&self, peer: &Peer, message: FromKernel) {
        if let Some(outbox) = self.outboxes.get(peer) {
            _ = outbox.try_send(message);
        }
    }

    /// The run goes on without this team.
    pub(crate) fn drop_team(&mut self, team: &Peer, reason: &str) {
        if let Some(outbox) = self.outboxes.remove(team) {
            tracing::warn!("{team} is out of the run, and its agents get no more orders: {reason}");
            _ = outbox.try_send(FromKernel::Finish(Finish {
                error: format!("{team} was dropped: {reason}"),
            }));
        }
    }

    /// Passes on what the `awaited` send until `take` has accepted a message from each, and returns
    /// those who missed the deadline. A simulator's failure is an error; a team's drops the team.
    pub(crate) fn gather(
        &mut self,
        mut awaited: Vec<Peer>,
        deadline: Duration,
        mut take: impl FnMut(&Peer, ToKernel) -> Result<bool, KernelError>,
    ) -> Result<Vec<Peer>, KernelError> {
        let began = Instant::now();
        let mut next_watch = began + WATCH_INTERVAL;
        while !awaited.is_empty() && began.elapsed() < deadline {
            if let Some((peer, event)) = self.receive(next_watch.min(began + deadline)) {
                let is_done = match event {
                    Err(reason) => {
                        self.gone.insert(peer.clone());
                        self.lose(&peer, reason)?
                    }
                    Ok(ToKernel::Failure(failure)) => self.lose(&peer, failure.reason)?,
                    Ok(message) if awaited.contains(&peer) => take(&peer, message)?,
                    Ok(_) if peer.role == Role::Team => false,
                    Ok(_) => return Err(KernelError::OutOfTurn(peer)),
                };
                awaited.retain(|other| !is_done || *other != peer);
            }
            if Instant::now() >= next_watch && !awaited.is_empty() {
                (self.watcher)(Waiting { peers: &awaited, elapsed: began.elapsed() })
                    .map_err(KernelError::Stopped)?;
                next_watch = Instant::now() + WATCH_INTERVAL;
            }
        }
        Ok(awaited)
    }

    fn lose(&mut self, peer: &Peer, reason: String) -> Result<bool, KernelError> {
        if peer.role != Role::Team {
            return Err(KernelError::Failed { peer: peer.clone(), reason });
        }
        self.drop_team(peer, &reason);
        Ok(true)
    }

    fn receive(&mut self, until: Instant) -> Option<Event> {
        self.runtime.block_on(async {
            tokio::time::timeout_at(until.into(), self.inbox.recv()).await.ok().flatten()
        })
    }

    fn open_outbox(&mut self, peer: &Peer) -> mpsc::Receiver<FromKernel> {
        let (sender, outbox) = mpsc::channel(OUTBOX_MESSAGES);
        self.outboxes.insert(peer.clone(), sender);
        outbox
    }
}
