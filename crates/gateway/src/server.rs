//! The gateway's thread. It serves the agents at all times, while the kernel simulates too.

use crate::links::{Inbox, Links};
use crate::pace::shortly_before;
use crate::protocol::{Message, urn};
use crate::report::Report;
use crate::squad::Squad;
use anyhow::{Result, anyhow};
use rescuesim_proto::{Commands, FromKernel};
use std::time::{Duration, Instant};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};

const NOTICE_INTERVAL: Duration = Duration::from_secs(2);
/// After a failure to accept, which mostly means that the process may open no more files.
const ACCEPT_PAUSE: Duration = Duration::from_millis(5);

pub type Notices = Box<dyn FnMut(&str) + Send>;
type Reply = oneshot::Sender<Result<Commands>>;

pub enum Request {
    Answer(Box<FromKernel>, Reply),
    Close(oneshot::Sender<Report>),
}

/// What the kernel is waiting for.
enum Due {
    Nothing,
    /// The team, by this time if there is one.
    Gathering(Option<Instant>, Reply),
    Turn(Reply),
}

struct Server {
    squad: Squad,
    due: Due,
    notices: Notices,
    last_notice: String,
    next_notice: Instant,
}

pub async fn serve(listener: TcpListener, mut requests: mpsc::Receiver<Request>, notices: Notices) {
    // Those who connect before the briefing wait in the listener's queue.
    let Some(Request::Answer(message, reply)) = requests.recv().await else { return };
    let FromKernel::Briefing(briefing) = *message else { return refuse(reply) };
    let deadline = shortly_before(briefing.join_deadline_s).map(|wait| Instant::now() + wait);
    let (links, inbox) = Links::new();
    let squad = match Squad::new(briefing, links) {
        Ok(squad) => squad,
        Err(error) => return drop(reply.send(Err(error))),
    };
    let (due, next_notice) = (Due::Gathering(deadline, reply), Instant::now());
    let mut server = Server { squad, due, notices, last_notice: String::new(), next_notice };
    if let count @ 1.. = server.squad.unplayable() {
        (server.notices)(&format!(
            "{count} of the team stay idle: the league has no drones, and no centre without a building to itself"
        ));
    }
    let closer = server.run(listener, requests, inbox).await;
    let Squad { links, report, .. } = server.squad;
    (server.notices)(&report.to_string());
    links.close_all(&Message::new(urn::message::SHUTDOWN)).await;
    closer.map(|closer| closer.send(report));
}

impl Server {
    /// Returns whoever asked it to close.
    async fn run(
        &mut self,
        listener: TcpListener,
        mut requests: mpsc::Receiver<Request>,
        mut inbox: Inbox,
    ) -> Option<oneshot::Sender<Report>> {
        loop {
            let alarm = self.answer_if_due();
            let ring = tokio::time::sleep_until(alarm.unwrap_or_else(Instant::now).into());
            tokio::select! {
                request = requests.recv() => match request? {
                    Request::Answer(message, reply) => self.begin_turn(*message, reply),
                    Request::Close(closer) => return Some(closer),
                },
                Some((link, event)) = inbox.recv() => self.squad.handle(link, event),
                accepted = listener.accept() => match accepted {
                    Ok((stream, _)) => self.squad.links.adopt(stream),
                    Err(_) => {
                        self.squad.links.close_oldest_idle();
                        tokio::time::sleep(ACCEPT_PAUSE).await;
                    }
                },
                () = ring, if alarm.is_some() => {}
            }
        }
    }

    fn begin_turn(&mut self, message: FromKernel, reply: Reply) {
        let FromKernel::Perception(perception) = message else { return refuse(reply) };
        self.squad.begin_turn(perception, Instant::now());
        self.due = Due::Turn(reply);
    }

    /// Returns when to look again.
    fn answer_if_due(&mut self) -> Option<Instant> {
        let now = Instant::now();
        let alarm = match self.due {
            Due::Nothing => return None,
            Due::Gathering(deadline, _) => self.gather(deadline, now),
            Due::Turn(_) => self.squad.end_of_turn().filter(|&end| end > now),
        };
        if alarm.is_none() {
            match std::mem::replace(&mut self.due, Due::Nothing) {
                Due::Gathering(_, reply) => _ = reply.send(Ok(Commands::default())),
                Due::Turn(reply) => _ = reply.send(Ok(self.squad.end_turn())),
                Due::Nothing => {}
            }
        }
        alarm
    }

    /// Says who is missing. `None` once the run should start.
    fn gather(&mut self, deadline: Option<Instant>, now: Instant) -> Option<Instant> {
        if self.squad.is_complete() {
            return None;
        }
        if deadline.is_some_and(|deadline| deadline <= now) {
            let missing = self.squad.missing();
            (self.notices)(&format!("starting without {missing}, who may still connect"));
            return None;
        }
        if now >= self.next_notice {
            let notice = format!("waiting for league agents: {}", self.squad.missing());
            if notice != self.last_notice {
                (self.notices)(&notice);
            }
            (self.last_notice, self.next_notice) = (notice, now + NOTICE_INTERVAL);
        }
        Some(deadline.map_or(self.next_notice, |deadline| deadline.min(self.next_notice)))
    }
}

fn refuse(reply: Reply) {
    _ = reply.send(Err(anyhow!("a team expects one briefing and then perceptions")));
}
