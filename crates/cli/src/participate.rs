//! `sim`, `team` and `gateway`: one participant in a process of its own.

use crate::args::{Compute, Joining};
use crate::{catalog, children, league, tokens};
use anstream::eprintln;
use anyhow::{Context, Result};
use rescuesim_kernel::Peer;
use rescuesim_proto::Hello;
use rescuesim_wire::{JoinError, Participant, join_when_up, take_part};

pub fn simulate(name: &str, joining: &Joining, compute: &Compute) -> Result<()> {
    compute.start_threads()?;
    join(&Peer::simulator(name), joining, catalog::simulator(name, compute.simd)?)
}

pub fn play(name: &str, joining: &Joining) -> Result<()> {
    join(&Peer::team(name), joining, catalog::sample_team())
}

pub fn serve_league(name: &str, port: u16, joining: &Joining) -> Result<()> {
    let gateway = league::Opened::on(port)?;
    join(&Peer::team(name), joining, gateway.team())
}

fn join(peer: &Peer, joining: &Joining, mut participant: Box<dyn Participant>) -> Result<()> {
    let address = joining.kernel.to_string();
    if joining.child {
        let hello = Hello::new(peer.role, &peer.name, &children::attach_to_parent()?);
        return match take_part(&address, hello, &mut *participant) {
            // The parent tells the user.
            Err(JoinError::RunFailed(_) | JoinError::Lost(_)) => Ok(()),
            result => Ok(result?),
        };
    }
    let token_file =
        joining.token_file.clone().map_or_else(|| tokens::path(joining.kernel, peer), Ok)?;
    eprintln!("joining the kernel at {address} as {peer}");
    join_when_up(&address, peer.role, &peer.name, &token_file, &mut *participant)
        .with_context(|| peer.to_string())
}
