//! Serves the RoboCup Rescue league's TCP protocol for agents. To the kernel it is one more team.
//! `docs/gateway.md` describes it.

mod atlas;
mod config;
mod ids;
mod links;
mod orders;
mod outgoing;
mod pace;
pub mod protocol;
mod report;
mod sense;
mod server;
mod slot;
mod squad;
mod welcome;

pub use links::MAX_FRAME_BYTES;
pub use report::{Fate, Report, Void};

use anyhow::{Context, Result};
use rescuesim_proto::{FromKernel, ToKernel};
use rescuesim_wire::Participant;
use server::Request;
use std::net::{Ipv4Addr, SocketAddr};
use std::{io, thread};
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::{mpsc, oneshot};

/// A whole team may connect before the kernel is ready for it.
const LISTEN_BACKLOG: u32 = 4096;

/// A handle to the gateway's thread, which ends with [`Gateway::close`] or with the last handle.
#[derive(Clone)]
pub struct Gateway {
    address: SocketAddr,
    requests: mpsc::Sender<Request>,
}

impl Gateway {
    /// Listens on loopback; port 0 takes a free one. `notices` gets what the user should read.
    pub fn listen(port: u16, notices: impl FnMut(&str) + Send + 'static) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { bind(port) }).with_context(|| {
            format!("cannot listen for league agents on port {port} (port 0 takes a free one)")
        })?;
        let (address, (requests, incoming)) = (listener.local_addr()?, mpsc::channel(1));
        let serve = move || runtime.block_on(server::serve(listener, incoming, Box::new(notices)));
        thread::Builder::new().name("gateway".into()).spawn(serve)?;
        Ok(Self { address, requests })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Tells the agents that the run is over, and hangs up. `None` if it was closed or never briefed.
    pub fn close(&self) -> Option<Report> {
        self.ask(Request::Close)
    }

    fn ask<T>(&self, request: impl FnOnce(oneshot::Sender<T>) -> Request) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.requests.blocking_send(request(reply)).ok()?;
        answer.blocking_recv().ok()
    }
}

impl Participant for Gateway {
    fn answer(&mut self, message: FromKernel) -> Result<ToKernel> {
        let answer = self.ask(|reply| Request::Answer(message.into(), reply));
        answer.context("the gateway has closed")?.map(ToKernel::Commands)
    }

    fn finish(&mut self) {
        self.close();
    }
}

fn bind(port: u16) -> io::Result<TcpListener> {
    let socket = TcpSocket::new_v4()?;
    // Lets the next match have the port at once. On Windows it would let two matches share it.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind((Ipv4Addr::LOCALHOST, port).into())?;
    socket.listen(LISTEN_BACKLOG)
}
