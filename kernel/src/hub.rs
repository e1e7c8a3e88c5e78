//! Carries messages between the kernel and its participants, and holds every wait to a deadline.

use crate::grpc::{self, Session};
use crate::stopwatch::Stopwatch;
use crate::{KernelError, Peer, Port, Viewers};
use dashmap::DashMap;
use rescuesim_proto::{Finish, FromKernel, Role, ToKernel};
use rescuesim_wire::Participant;
use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};
use tokio::{runtime::Runtime, sync::mpsc};

/// Room for the perceptions that a late team has yet to read, and for `Finish`.
pub(crate) const OUTBOX_MESSAGES: usize = 8;
const INBOX_MESSAGES: usize = 16;
const FAREWELL_DEADLINE: Duration = Duration::from_secs(1);
/// How soon a run that is held notices a step or its release.
const HOLD_INTERVAL: Duration = Duration::from_millis(10);

/// Who is holding the run up, and for how long so far.
pub struct Waiting<'a> {
    pub peers: &'a [Peer],
    pub elapsed: Duration,
}

#[expect(clippy::large_enum_variant, reason = "nearly every event is a message")]
pub(crate) enum Event {
    Joined,
    Said(ToKernel),
    /// With an outbox for whoever takes the seat next, if anybody may.
    Left {
        reason: String,
        next_outbox: Option<mpsc::Sender<FromKernel>>,
    },
}

pub(crate) type Inbox = mpsc::Sender<(Peer, Event)>;

/// The seat of a team that has left or been dropped, and may come back.
struct Vacancy {
    /// `None` until a dropped team's old connection has ended.
    outbox: Option<mpsc::Sender<FromKernel>>,
    is_awaited: bool,
    is_taken: bool,
}

type Watcher = Box<dyn FnMut(Waiting) -> Result<(), String>>;

pub struct Hub {
    /// Runs only while the kernel waits, on the kernel's thread, which saves a wake-up per message.
    runtime: Runtime,
    inbox: mpsc::Receiver<(Peer, Event)>,
    to_inbox: Inbox,
    outboxes: BTreeMap<Peer, mpsc::Sender<FromKernel>>,
    sessions: Arc<DashMap<Peer, Session>>,
    gone: BTreeSet<Peer>,
    vacancies: BTreeMap<Peer, Vacancy>,
    watcher: Watcher,
    viewers: Viewers,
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
            vacancies: BTreeMap::new(),
            watcher: Box::new(|_| Ok(())),
            viewers: Viewers::default(),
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
                let panicked = |_| Event::Left { reason: "it panicked".into(), next_outbox: None };
                _ = inbox.blocking_send((peer.clone(), answer.map_or_else(panicked, Event::Said)));
            }
        })?;
        Ok(())
    }

    /// Keeps a seat for a participant that will dial in with this token.
    pub fn expect(&mut self, peer: Peer, token: &str) {
        let outbox = Some(self.open_outbox(&peer));
        self.sessions.insert(peer, Session { token: token.into(), outbox, may_rejoin: false });
    }

    /// An expected team may join again whenever its connection has ended.
    pub fn let_rejoin(&mut self, team: &Peer) {
        if let Some(mut session) = self.sessions.get_mut(team) {
            session.may_rejoin = team.role == Role::Team;
        }
    }

    /// Serves gRPC, and returns the address with the port that it got.
    pub fn listen(&mut self, address: SocketAddr) -> io::Result<SocketAddr> {
        let (sessions, inbox) = (self.sessions.clone(), self.to_inbox.clone());
        self.runtime.block_on(grpc::serve(address, sessions, inbox, self.viewers.clone()))
    }

    pub fn viewers(&self) -> &Viewers {
        &self.viewers
    }

    /// `watcher` is called five times a second during a wait, and ends the run by giving a reason.
    pub fn watch(&mut self, watcher: impl FnMut(Waiting) -> Result<(), String> + 'static) {
        self.watcher = Box::new(watcher);
    }

    /// Tells everybody that the run is over, and why if it ended early.
    pub fn finish(mut self, error: &str) -> Port {
        self.viewers.end(error);
        self.seat_returned();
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
                Some((peer, Event::Left { .. })) => _ = self.gone.insert(peer),
                Some(_) if Instant::now() < deadline => {}
                _ => break,
            }
        }
        Port(self.runtime)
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

    /// The run goes on without this team, unless it may join again and does.
    pub(crate) fn drop_team(&mut self, team: &Peer, reason: &str) {
        let Some(outbox) = self.outboxes.remove(team) else { return };
        let error = format!("{team} was dropped: {reason}");
        _ = outbox.try_send(FromKernel::Finish(Finish { error }));
        if self.sessions.get(team).is_some_and(|session| session.may_rejoin) {
            tracing::warn!("{team} is dropped, and may join again: {reason}");
            let vacancy = Vacancy { outbox: None, is_awaited: true, is_taken: false };
            self.vacancies.insert(team.clone(), vacancy);
        } else {
            tracing::warn!("{team} is out of the run, and its agents get no more orders: {reason}");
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
        let mut watch = Stopwatch::new();
        while !awaited.is_empty() && watch.elapsed < deadline {
            self.wait_once(&mut awaited, &mut watch, deadline, &mut take)?;
        }
        Ok(awaited)
    }

    /// Lets time pass, and goes on serving the port.
    pub(crate) fn pause(&mut self, length: Duration) -> Result<(), KernelError> {
        let mut watch = Stopwatch::new();
        while watch.elapsed < length {
            self.wait_once(&mut Vec::new(), &mut watch, length, &mut |_, _| Ok(false))?;
        }
        Ok(())
    }

    /// A run in which everybody sleeps never waits, and would otherwise never serve the port.
    pub(crate) fn serve_viewers(&self) {
        if self.viewers.are_invited() {
            self.runtime.block_on(tokio::task::yield_now());
        }
    }

    pub(crate) fn wait_while_held(&mut self) -> Result<(), KernelError> {
        let mut watch = Stopwatch::new();
        while !self.viewers.let_cycle_begin() {
            let until = watch.elapsed + HOLD_INTERVAL;
            self.wait_once(&mut Vec::new(), &mut watch, until, &mut |_, _| Ok(false))?;
        }
        Ok(())
    }

    /// Whether it has lost its seat and has either come back or not yet been waited for.
    pub(crate) fn is_expected_back(&self, team: &Peer) -> bool {
        self.vacancies.get(team).is_some_and(|vacancy| vacancy.is_awaited || vacancy.is_taken)
    }

    /// Waits, once, for each team that has been cut off or dropped.
    pub(crate) fn await_returns(&mut self, patience: Duration) -> Result<(), KernelError> {
        let mut awaited = Vec::new();
        for (team, vacancy) in &mut self.vacancies {
            let is_due = std::mem::take(&mut vacancy.is_awaited) && !vacancy.is_taken;
            awaited.extend(is_due.then(|| team.clone()));
        }
        for team in self.gather(awaited, patience, |_, _| Ok(false))? {
            tracing::warn!("{team} has not come back within {patience:?}; the run goes on");
        }
        Ok(())
    }

    /// Gives the teams that have come back their seats, and returns them.
    pub(crate) fn seat_returned(&mut self) -> Vec<Peer> {
        let (taken, open): (BTreeMap<_, _>, _) =
            std::mem::take(&mut self.vacancies).into_iter().partition(|entry| entry.1.is_taken);
        self.vacancies = open;
        let seat = |(team, vacancy): (Peer, Vacancy)| {
            tracing::warn!("{team} is back, and takes its agents over");
            self.outboxes.extend(vacancy.outbox.map(|outbox| (team.clone(), outbox)));
            team
        };
        taken.into_iter().map(seat).collect()
    }

    fn wait_once(
        &mut self,
        awaited: &mut Vec<Peer>,
        watch: &mut Stopwatch,
        deadline: Duration,
        take: &mut impl FnMut(&Peer, ToKernel) -> Result<bool, KernelError>,
    ) -> Result<(), KernelError> {
        let longest = deadline.min(watch.next_report).saturating_sub(watch.elapsed);
        if let Some((peer, event)) = self.receive(Instant::now() + longest) {
            let is_done = match event {
                Event::Joined => self.note_return(&peer),
                Event::Left { reason, next_outbox } => {
                    self.note_leaving(&peer, reason, next_outbox)?
                }
                Event::Said(ToKernel::Failure(failure)) => self.lose(&peer, failure.reason)?,
                Event::Said(message) if awaited.contains(&peer) => take(&peer, message)?,
                Event::Said(_) if peer.role == Role::Team => false,
                Event::Said(_) => return Err(KernelError::OutOfTurn(peer)),
            };
            awaited.retain(|other| !is_done || *other != peer);
        }
        if watch.is_report_due() {
            let waiting = Waiting { peers: awaited, elapsed: watch.elapsed };
            (self.watcher)(waiting).map_err(KernelError::Stopped)?;
        }
        Ok(())
    }

    fn note_return(&mut self, peer: &Peer) -> bool {
        self.gone.remove(peer);
        self.vacancies.get_mut(peer).map(|vacancy| vacancy.is_taken = true).is_some()
    }

    fn note_leaving(
        &mut self,
        peer: &Peer,
        reason: String,
        next_outbox: Option<mpsc::Sender<FromKernel>>,
    ) -> Result<bool, KernelError> {
        self.gone.insert(peer.clone());
        if next_outbox.is_none() {
            return self.lose(peer, reason);
        }
        let was_seated = self.outboxes.remove(peer).is_some();
        if was_seated {
            tracing::warn!("{peer} is cut off, and may join again: {reason}");
        }
        let is_awaited = was_seated || self.vacancies.get(peer).is_some_and(|old| old.is_awaited);
        let vacancy = Vacancy { outbox: next_outbox, is_awaited, is_taken: false };
        self.vacancies.insert(peer.clone(), vacancy);
        // A dropped team leaves on its way back, which must not end the wait for it.
        Ok(was_seated)
    }

    fn lose(&mut self, peer: &Peer, reason: String) -> Result<bool, KernelError> {
        if peer.role != Role::Team {
            return Err(KernelError::Failed { peer: peer.clone(), reason });
        }
        let was_seated = self.is_seated(peer);
        self.drop_team(peer, &reason);
        Ok(was_seated)
    }

    fn receive(&mut self, until: Instant) -> Option<(Peer, Event)> {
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
