//! The secrets that open seats, and the files that pass them to programs started by hand.

use anyhow::{Context, Result};
use rescuesim_kernel::Peer;
use rescuesim_proto::Role;
use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};

pub fn generate() -> Result<String> {
    let half = || {
        getrandom::u64().map_err(|error| anyhow::anyhow!("no random numbers for a token: {error}"))
    };
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}

/// Where this user's kernel at `address` leaves a seat's token. Simulators share one.
pub fn path(address: SocketAddr, peer: &Peer) -> Result<PathBuf> {
    let seat =
        if peer.role == Role::Team { format!("team-{}", peer.name) } else { "simulator".into() };
    path_of(address, &seat)
}

pub fn viewers_path(address: SocketAddr) -> Result<PathBuf> {
    path_of(address, "viewer")
}

fn path_of(address: SocketAddr, seat: &str) -> Result<PathBuf> {
    let name = format!("{address}-{seat}.token").replace([':', '[', ']'], "_");
    Ok(cache_folder()?.join(name))
}

/// It may not be there yet.
pub fn cache_folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no home folder for tokens")?.join("rescuesim"))
}

/// Only this user can read the file, and it goes when the result is dropped.
pub fn publish(path: &Path, token: &str) -> Result<TempPath> {
    let write = || -> Result<()> {
        let folder = path.parent().context("it has no folder")?;
        std::fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(token.as_bytes())?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write the token {}", path.display()))?;
    Ok(TempPath::try_from_path(path)?)
}
