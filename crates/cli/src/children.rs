//! The processes that `run` starts. None outlives it, however it ends.
//!
//! A child's standard input is a pipe that only the parent holds open. The token comes through it,
//! unseen by other processes, and when the system closes it the child exits.

use anyhow::{Context, Result};
use rescuesim_kernel::Peer;
use std::io::{self, Write};
use std::process::{self, Command, Stdio};

pub struct Child {
    pub peer: Peer,
    process: process::Child,
}

impl Child {
    pub fn start(peer: Peer, arguments: Vec<String>, token: &str) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(arguments).arg("--child").stdin(Stdio::piped());
        // In a group of its own, a child is spared the terminal's Ctrl-C, and is hung up on even if
        // it is suspended when the parent dies.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = Self {
            process: command.spawn().with_context(|| format!("cannot start {peer}"))?,
            peer,
        };
        writeln!(child.process.stdin.as_mut().context("the child has no pipe")?, "{token}")?;
        Ok(child)
    }

    /// An error if the process has ended.
    pub fn check_alive(&mut self) -> Result<(), String> {
        let status = self.process.try_wait().map_err(|error| error.to_string())?;
        status
            .map_or(Ok(()), |status| Err(format!("the process of {} ended ({status})", self.peer)))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// The child's side: returns the token, and ends this process when the parent is gone.
pub fn attach_to_parent() -> Result<String> {
    let mut token = String::new();
    io::stdin().read_line(&mut token)?;
    std::thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(1);
    });
    Ok(token.trim().into())
}
