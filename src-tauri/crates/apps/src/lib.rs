//! MCP Apps with no I/O: metadata, origins, CSP and the view session.

mod capability;
mod context;
mod csp;
mod finding;
pub mod limits;
mod origin;
mod requests;
mod resource;
pub mod review;
pub mod rpc;
mod session;
mod sizing;
mod tool;

pub use capability::Capability;
pub use context::{Container, DisplayMode, Environment, MAX_INLINE_HEIGHT, Theme};
pub use csp::{CspField, Domains, Sandbox, explain_violation};
pub use finding::{Finding, HandshakeStep, OutdatedForm};
pub use origin::{Origin, OriginError, is_local_address};
pub use requests::{Notification, Request, StorageChange};
pub use resource::{Dialect, Document, MIME_TYPE, Permission, ViewMeta};
pub use session::{CallFeed, Incoming, Offer, Session};
pub use sizing::Sizer;
pub use tool::{ToolMeta, ViewUri, Visibility};
