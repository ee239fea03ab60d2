//! MCP Apps with no I/O: metadata, origins, CSP and the view session.

mod origin;

pub use origin::{Origin, OriginError, is_local_address};
