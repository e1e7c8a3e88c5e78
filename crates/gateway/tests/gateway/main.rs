//! The gateway between a stand-in for the kernel and clients on real sockets.

mod client;
mod commands;
mod connecting;
mod faults;
mod senses;
mod street;
mod turns;

use client::Client;
use rescuesim_gateway::protocol::urn::{component, entity, message, property};
use street::*;

impl Client {
    /// Returns once the gateway has dealt with all that was sent before.
    fn settle(&mut self) {
        assert_eq!(self.ask_for(0, &[]), Err("No more agents".into()));
    }
}
