//! `--league-port`: the gateway, through which the league's agents play the scenario's first team.

use crate::args::{RunOptions, TeamChoice};
use crate::progress;
use anyhow::Result;
use rescuesim_gateway::Gateway;
use rescuesim_kernel::Peer;
use rescuesim_proto::Scene;
use rescuesim_record::BadInput;
use rescuesim_wire::Participant;

pub fn check(options: &RunOptions, scene: &Scene) -> Result<(), BadInput> {
    let problem = match options.league_port {
        Some(_) if options.team != TeamChoice::External => {
            "--league-port needs --team external, which leaves the agents to those who connect"
        }
        Some(_) if scene.teams.is_empty() => {
            "--league-port needs agents to play, and this scenario has none; add an [[agent]]"
        }
        _ => return Ok(()),
    };
    Err(BadInput(problem.into()))
}

/// `None` unless the league's agents play this peer.
pub fn port_of(peer: &Peer, scene: &Scene, options: &RunOptions) -> Option<u16> {
    options.league_port.filter(|_| scene.teams.first().is_some_and(|t| *peer == Peer::team(t)))
}

/// A gateway that takes leave of its agents and reports when this is dropped, if it has not before.
pub struct Opened(Gateway);

impl Opened {
    pub fn on(port: u16) -> Result<Self> {
        let gateway = Gateway::listen(port, progress::say)?;
        progress::say(&format!("league agents may connect to {}", gateway.address()));
        Ok(Self(gateway))
    }

    pub fn team(&self) -> Box<dyn Participant> {
        Box::new(self.0.clone())
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        self.0.close();
    }
}
