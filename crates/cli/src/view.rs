//! `view`: serves the viewer's page until the process is ended.

use anstream::{eprintln, println};
use anyhow::Result;
use rescuesim_viewer::{Run, Server};
use std::io::{IsTerminal, stdout};
use std::path::Path;

pub fn replay(path: &Path, port: u16) -> Result<()> {
    let run = Run::open(path)?;
    let server = Server::bind(port, &run)?;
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
