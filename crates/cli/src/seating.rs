//! Gives every simulator and team of a run its seat: a direct call, a child process or a stranger's.

use crate::args::{RunOptions, TeamChoice};
use crate::children::Child;
use crate::{catalog, league, tokens};
use anstream::eprintln;
use anyhow::{Context, Result};
use rescuesim_kernel::{Hub, Peer};
use rescuesim_proto::{Role, Scene};
use std::collections::{BTreeMap, btree_map::Entry};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use tempfile::TempPath;

#[derive(Clone, Copy)]
pub enum Hosting {
    /// Start the built-in participants.
    Launch,
    /// Listen here for participants that somebody else starts.
    Await(SocketAddr),
}

/// Dropping it ends the children and removes the token files.
#[derive(Default)]
pub struct Seating {
    /// The kernel's, unless nobody needs a port.
    pub address: Option<SocketAddr>,
    children: Vec<Child>,
    gateway: Option<league::Opened>,
    token_files: BTreeMap<PathBuf, TempPath>,
}

pub fn seat(
    hub: &mut Hub,
    scene: &Scene,
    options: &RunOptions,
    hosting: Hosting,
) -> Result<Seating> {
    let simulators = scene.simulators.iter().map(|name| Peer::simulator(name));
    let teams = scene
        .teams
        .iter()
        .filter(|_| options.team != TeamChoice::None)
        .map(|name| Peer::team(name));
    let is_launching = matches!(hosting, Hosting::Launch);
    let league_port = |peer: &Peer| league::port_of(peer, scene, options);
    let is_built_in = |peer: &Peer| match peer.role {
        Role::Team if league_port(peer).is_some() => true,
        Role::Team => is_launching && options.team == TeamChoice::Sample,
        _ if options.awaited_simulators.iter().any(|name| *name == *peer.name) => false,
        _ => is_launching || options.in_process,
    };
    let (direct, remote): (Vec<_>, Vec<_>) =
        simulators.chain(teams).partition(|peer| options.in_process && is_built_in(peer));
    let mut seating = Seating::default();
    for peer in direct {
        let participant = if let Some(port) = league_port(&peer) {
            seating.gateway.insert(league::Opened::on(port)?).team()
        } else if peer.role == Role::Team {
            catalog::sample_team()
        } else {
            catalog::simulator(&peer.name, options.compute.simd)?
        };
        hub.host(peer, participant)?;
    }

    let address = match hosting {
        Hosting::Await(address) => address,
        Hosting::Launch if remote.is_empty() && !options.viewing.view => return Ok(seating),
        Hosting::Launch => (Ipv4Addr::LOCALHOST, 0).into(),
    };
    let address = hub.listen(address).with_context(|| format!("cannot listen on {address}"))?;
    seating.address = Some(address);
    if !is_launching || options.viewing.view || !remote.iter().all(is_built_in) {
        eprintln!("listening on {address}");
    }
    let simulator_token = tokens::generate()?;
    for peer in remote {
        let token =
            if peer.role == Role::Team { tokens::generate()? } else { simulator_token.clone() };
        hub.expect(peer.clone(), &token);
        if is_built_in(&peer) {
            seating.launch(league_port(&peer), peer, address, &token, options)?;
        } else {
            hub.let_rejoin(&peer);
            seating.invite(&peer, address, &token)?;
        }
    }
    Ok(seating)
}

impl Seating {
    /// An error if the process of one of these has ended.
    pub fn check_alive(&mut self, peers: &[Peer]) -> Result<(), String> {
        self.children
            .iter_mut()
            .filter(|child| peers.contains(&child.peer))
            .try_for_each(Child::check_alive)
    }

    fn launch(
        &mut self,
        league_port: Option<u16>,
        peer: Peer,
        address: SocketAddr,
        token: &str,
        options: &RunOptions,
    ) -> Result<()> {
        let name = format!("--name={}", peer.name);
        let mut arguments = match (peer.role, league_port) {
            (_, Some(port)) => vec!["gateway".into(), name, format!("--league-port={port}")],
            (Role::Team, _) => vec!["team".into(), name],
            _ => {
                [vec!["sim".into(), peer.name.to_string()], options.compute.as_arguments()].concat()
            }
        };
        arguments.push(format!("--kernel={address}"));
        self.children.push(Child::start(peer, arguments, token)?);
        Ok(())
    }

    fn invite(&mut self, peer: &Peer, address: SocketAddr, token: &str) -> Result<()> {
        let path = tokens::path(address, peer)?;
        if let Entry::Vacant(entry) = self.token_files.entry(path.clone()) {
            entry.insert(tokens::publish(&path, token)?);
        }
        eprintln!("{peer} may join with the token in {}", path.display());
        Ok(())
    }
}
