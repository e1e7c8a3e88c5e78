//! `--view`: lets viewers into a run, and is the first of them.

use crate::args::Viewing;
use crate::{progress, tokens, view};
use anyhow::Result;
use rescuesim_kernel::{Port, Viewers};
use rescuesim_viewer::{Feed, Server};
use rescuesim_wire::HOLD_LEASE;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use tempfile::TempPath;

/// For viewers elsewhere to fetch the last of a run that has been interrupted.
const FAREWELL: Duration = Duration::from_millis(250);

pub struct Audience {
    /// Ends once the page is served, or cannot be.
    opening: JoinHandle<()>,
    _token_file: TempPath,
}

impl Audience {
    /// `page` is the socket to serve the page on, and `folder` has room for a copy of the run.
    pub fn invite(
        viewers: &Viewers,
        kernel: SocketAddr,
        page: TcpListener,
        viewing: &Viewing,
        folder: &Path,
    ) -> Result<Self> {
        let (token, path) = (tokens::generate()?, tokens::viewers_path(kernel)?);
        viewers.invite(&token, HOLD_LEASE);
        if viewing.hold {
            viewers.hold_for_first();
        }
        let _token_file = tokens::publish(&path, &token)?;
        progress::say(&format!("viewers may join with the token in {}", path.display()));
        let (folder, is_held) = (folder.to_owned(), viewing.hold);
        let open = move || -> Result<()> {
            let run = Feed::connect(&kernel.to_string(), &token)?.follow(&folder)?;
            let server = Server::on(page, &run)?;
            progress::aside(|| view::announce(&server.url()));
            let held = if is_held { " It is held until you press play there." } else { "" };
            progress::say(&format!("Open that address in a browser to watch the run.{held}"));
            thread::spawn(|| server.serve().inspect_err(|error| tracing::warn!("{error:#}")));
            Ok(())
        };
        let opening = thread::spawn(move || {
            open().unwrap_or_else(|error| tracing::warn!("the viewer cannot start: {error:#}"))
        });
        Ok(Self { opening, _token_file })
    }

    /// After a run that has started: has `report` tell its outcome below the page's address, and
    /// serves viewers until it is interrupted.
    pub fn stay(self, port: &Port, report: impl FnOnce(), is_interrupted: fn() -> bool) {
        let ended = Instant::now();
        port.serve_until(|| self.opening.is_finished() || is_interrupted());
        report();
        if !is_interrupted() {
            progress::say("The run is over, and the viewer goes on serving it. Ctrl-C ends it.");
        }
        port.serve_until(|| is_interrupted() && ended.elapsed() > FAREWELL);
    }
}
