//! The socket, on loopback only.

use crate::{Run, State, guard, routes};
use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use rescuesim_record::BadInput;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    /// The path that the page is at.
    root: String,
    run: Arc<Run>,
}

impl Server {
    /// Port 0 takes a free one.
    pub fn bind(port: u16) -> Result<TcpListener> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let remedy = "give --port another number, or leave it out";
            BadInput(format!("the viewer cannot listen on port {port}: {error}; {remedy}"))
        })?;
        listener.set_nonblocking(true)?;
        Ok(listener)
    }

    pub fn on(listener: TcpListener, run: &Arc<Run>) -> Result<Self> {
        // A team on this machine could find the port, and must not see the whole of its world.
        let root = match run.link().is_some() || run.progress().state == State::Live {
            true => format!("/{:016x}{:016x}/", getrandom::u64()?, getrandom::u64()?),
            false => "/".into(),
        };
        Ok(Self { address: listener.local_addr()?, listener, root, run: run.clone() })
    }

    pub fn url(&self) -> String {
        format!("http://{}{}", self.address, self.root)
    }

    /// Takes this thread for good.
    pub fn serve(self) -> Result<()> {
        let app = match &*self.root {
            "/" => routes::all(self.run),
            secret => Router::new().nest_service(secret, routes::all(self.run)),
        };
        let app = app.layer(middleware::from_fn(guard::check));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let listener = listener.tap_io(|socket| _ = socket.set_nodelay(true));
            axum::serve(listener, app).await.context("the viewer's server has failed")
        })
    }
}
