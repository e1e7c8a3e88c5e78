//! The agents' connections. Each has a task of its own and a bounded queue, so none can hold up
//! another.

use crate::protocol::Message;
use bytes::Bytes;
use prost::Message as _;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinHandle;

/// Twice the longest message that can be spoken.
pub const MAX_FRAME_BYTES: u32 = 128 << 10;
/// Frames that may wait for a reader, for each of its agents, once the system's buffers are full.
const BACKLOG_FRAMES: usize = 128;
/// Of those that hold no agent. Refused ones stay open, and one more closes the oldest.
const MAX_IDLE_LINKS: usize = 1024;
const INBOX_EVENTS: usize = 64;
/// Less than the kernel waits for a team to take its leave.
const FAREWELL_DEADLINE: Duration = Duration::from_millis(500);

/// Counts connections in the order in which they came.
pub type LinkId = u64;

pub enum Event {
    Message(Message),
    /// A frame that is too long or is no message. Nothing after it can be trusted.
    Garbage,
    Closed,
}

pub type Inbox = mpsc::Receiver<(LinkId, Event)>;

struct Link {
    outbox: mpsc::Sender<Vec<u8>>,
    task: JoinHandle<()>,
    agents: usize,
}

pub struct Links {
    open: BTreeMap<LinkId, Link>,
    last_id: LinkId,
    to_inbox: mpsc::Sender<(LinkId, Event)>,
}

impl Links {
    pub fn new() -> (Self, Inbox) {
        let (to_inbox, inbox) = mpsc::channel(INBOX_EVENTS);
        (Self { open: BTreeMap::new(), last_id: 0, to_inbox }, inbox)
    }

    pub fn adopt(&mut self, stream: TcpStream) {
        if self.idle().count() >= MAX_IDLE_LINKS {
            self.close_oldest_idle();
        }
        self.last_id += 1;
        // `send` bounds it, by the number of agents that the link comes to hold.
        let (outbox, frames) = mpsc::channel(Semaphore::MAX_PERMITS);
        let task = tokio::spawn(serve(self.last_id, stream, frames, self.to_inbox.clone()));
        self.open.insert(self.last_id, Link { outbox, task, agents: 0 });
    }

    pub fn is_open(&self, id: LinkId) -> bool {
        self.open.contains_key(&id)
    }

    pub fn add_agent(&mut self, id: LinkId) {
        self.open.entry(id).and_modify(|link| link.agents += 1);
    }

    /// False if the other end has fallen too far behind to be sent any more.
    #[must_use]
    pub fn send(&self, id: LinkId, message: &Message) -> bool {
        let Some(Link { outbox, agents, .. }) = self.open.get(&id) else { return true };
        let has_room =
            outbox.max_capacity() - outbox.capacity() < BACKLOG_FRAMES * (*agents).max(1);
        if has_room {
            // If the task has ended, it has said so in the inbox.
            _ = outbox.try_send(message.frame());
        }
        has_room
    }

    pub fn close(&mut self, id: LinkId) {
        if let Some(link) = self.open.remove(&id) {
            link.task.abort();
        }
    }

    pub fn close_oldest_idle(&mut self) {
        let oldest = self.idle().next();
        oldest.into_iter().for_each(|id| self.close(id));
    }

    /// Gives every link a moment to deliver what it has, and then `last`. The inbox must be gone.
    pub async fn close_all(self, last: &Message) {
        let last = last.frame();
        let hang_up = |link: Link| {
            _ = link.outbox.try_send(last.clone());
            link.task
        };
        let tasks: Vec<_> = self.open.into_values().map(hang_up).collect();
        let all_done = async {
            for task in tasks {
                _ = task.await;
            }
        };
        _ = tokio::time::timeout(FAREWELL_DEADLINE, all_done).await;
    }

    fn idle(&self) -> impl Iterator<Item = LinkId> {
        self.open.iter().filter(|(_, link)| link.agents == 0).map(|(&id, _)| id)
    }
}

async fn serve(
    id: LinkId,
    mut stream: TcpStream,
    frames: mpsc::Receiver<Vec<u8>>,
    inbox: mpsc::Sender<(LinkId, Event)>,
) {
    _ = stream.set_nodelay(true);
    let (reader, writer) = stream.split();
    let end = tokio::select! {
        Err(end) = read_all(id, reader, &inbox) => end,
        Err(_) = write_all(writer, frames) => Event::Closed,
    };
    _ = inbox.send((id, end)).await;
}

/// Reads on after the inbox has gone: to close a socket with unread bytes would reset it, which
/// Python's agents take for an error.
async fn read_all(
    id: LinkId,
    reader: ReadHalf<'_>,
    inbox: &mpsc::Sender<(LinkId, Event)>,
) -> Result<Infallible, Event> {
    let mut reader = BufReader::new(reader);
    loop {
        ask_for_more(&reader);
        let length = reader.read_u32().await.map_err(|_| Event::Closed)?;
        if length > MAX_FRAME_BYTES {
            return Err(Event::Garbage);
        }
        let mut body = vec![0; length as usize];
        ask_for_more(&reader);
        reader.read_exact(&mut body).await.map_err(|_| Event::Closed)?;
        let message = Message::decode(Bytes::from(body)).map_err(|_| Event::Garbage)?;
        _ = inbox.send((id, Event::Message(message))).await;
    }
}

/// The league's clients hold each write back until the one before is acknowledged, which Linux would
/// put off for longer than the quiet time. It forgets this option again by itself.
#[cfg(target_os = "linux")]
fn ask_for_more(reader: &BufReader<ReadHalf<'_>>) {
    if reader.buffer().is_empty() {
        _ = reader.get_ref().as_ref().set_quickack(true);
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_more(_: &BufReader<ReadHalf<'_>>) {}

/// Each frame goes in one write: Java's agents lose their place if one stalls for a second.
async fn write_all(
    mut writer: WriteHalf<'_>,
    mut frames: mpsc::Receiver<Vec<u8>>,
) -> std::io::Result<()> {
    while let Some(frame) = frames.recv().await {
        writer.write_all(&frame).await?;
    }
    writer.shutdown().await
}
