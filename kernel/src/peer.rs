use rescuesim_proto::Role;
use std::{fmt, sync::Arc};

/// A simulator or a team, by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Peer {
    pub role: Role,
    pub name: Arc<str>,
}

impl Peer {
    pub fn simulator(name: &str) -> Self {
        Self { role: Role::Simulator, name: name.into() }
    }

    pub fn team(name: &str) -> Self {
        Self { role: Role::Team, name: name.into() }
    }

    pub fn list(peers: &[Self]) -> String {
        peers.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} `{}`", if self.role == Role::Team { "team" } else { "simulator" }, self.name)
    }
}
