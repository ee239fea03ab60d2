//! Connections to MCP servers. rmcp's client stays in here; the API speaks plain JSON.
//!
//! A `slot` holds one server's state, and its `supervisor` keeps a `connection` open over `stdio`
//! or `remote`. Everything that a server says passes the `wire` before rmcp sees it.

mod api;
mod caller;
mod connection;
mod exchange;
mod failure;
mod handshake;
mod hosted;
mod json;
mod lists;
mod log;
mod oauth;
mod questions;
mod remote;
mod servers;
mod slot;
mod stdio;
mod subscriptions;
mod supervisor;
mod tasks;
mod transport;
mod wire;

pub use api::*;
pub use servers::Servers;
