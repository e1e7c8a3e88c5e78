//! `view`: serves the viewer's page until the process is ended.

use crate::tokens;
use anstream::{eprintln, println};
use anyhow::{Context, Result};
use rescuesim_record::BadInput;
use rescuesim_viewer::{Feed, Run, Server};
use std::io::{IsTerminal, stdout};
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::{fs, sync::Arc};

pub fn replay(path: &Path, port: u16) -> Result<()> {
    let run = Run::open(path)?;
    serve(Server::bind(port)?, &run)
}

pub fn watch(kernel: SocketAddr, token_file: Option<PathBuf>, port: u16) -> Result<()> {
    let token_file = token_file.map_or_else(|| tokens::viewers_path(kernel), Ok)?;
    let token = fs::read_to_string(&token_file).map_err(|error| {
        let remedy =
            "start the kernel with --view, and give --token-file a copy of the file that it names";
        BadInput(format!("cannot read the token {}: {error}; {remedy}", token_file.display()))
    })?;
    let (listener, folder) = (Server::bind(port)?, tokens::cache_folder()?);
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let feed = Feed::connect(&kernel.to_string(), token.trim())?;
    eprintln!("watching the kernel at {kernel}; the page comes once its run has started");
    serve(listener, &feed.follow(&folder)?)
}

fn serve(listener: TcpListener, run: &Arc<Run>) -> Result<()> {
    let server = Server::on(listener, run)?;
    announce(&server.url());
    if let Some(notice) = run.progress().notice {
        eprintln!("note: {notice}");
    }
    eprintln!("Open that address in a browser. Ctrl-C ends the viewer.");
    server.serve()
}

/// Prints the address alone on a line, for scripts, and opens it for a person.
pub fn announce(url: &str) {
    println!("{url}");
    if stdout().is_terminal() {
        // Without a browser, as over SSH, the address is all that we can give.
        _ = open::that_detached(url);
    }
}
