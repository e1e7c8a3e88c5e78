//! The web viewer's server. `web/client.js` describes all that it sends.

mod agent;
mod cursors;
mod description;
mod frame;
mod grid;
mod guard;
mod inspect;
mod live;
mod map;
mod packet;
mod page;
mod routes;
mod run;
mod series;
mod server;

pub use live::Feed;
pub use run::{Progress, Run, State};
pub use server::Server;
