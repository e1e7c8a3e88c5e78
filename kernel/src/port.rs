//! What is left of a hub after its run: the port, which viewers may go on using.

use std::time::Duration;
use tokio::runtime::Runtime;

const CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Dropping it closes the port.
pub struct Port(pub(crate) Runtime);

impl Port {
    pub fn serve_until(&self, is_done: impl Fn() -> bool) {
        self.0.block_on(async {
            while !is_done() {
                tokio::time::sleep(CHECK_INTERVAL).await;
            }
        });
    }
}
