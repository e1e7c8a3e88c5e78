//! The viewer as a client of a running kernel: `viewer.proto` from the other side.

mod feed;
mod steering;

pub use feed::Feed;
pub(crate) use steering::{hold, step};

use anyhow::{Context, Result};
use rescuesim_proto::viewer_service_client::ViewerServiceClient;
use std::sync::atomic::AtomicBool;
use tonic::transport::Channel;

pub(crate) struct Link {
    address: String,
    token: String,
    /// By any viewer, as the kernel last said.
    pub is_held: AtomicBool,
}

impl Link {
    /// Each call gets a connection of its own, so that a hold never queues behind the recording.
    async fn dial(&self) -> Result<ViewerServiceClient<Channel>> {
        let channel = rescuesim_wire::dial(&self.address).await;
        let channel = channel.with_context(|| format!("no kernel answers at {}", self.address))?;
        Ok(ViewerServiceClient::new(channel))
    }
}
