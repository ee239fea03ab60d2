//! The bundled demo: an ordinary rmcp server whose tools answer with MCP Apps views.

mod apps;
mod meetings;
mod orders;
mod reply;
mod sales;
mod sample;
mod server;
mod spelling;
mod store;

use std::path::Path;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

pub use server::{DemoServer, Session};

/// Serves the demo on stdin and stdout until the client leaves.
///
/// Approvals and bookings are kept in `state_dir`, which several processes may share, or else in memory.
pub async fn serve_stdio(state_dir: Option<&Path>) -> anyhow::Result<()> {
    let server = DemoServer::new(state_dir, Session::sample());
    match server.serve(rmcp::transport::stdio()).await {
        Ok(running) => drop(running.waiting().await?),
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
