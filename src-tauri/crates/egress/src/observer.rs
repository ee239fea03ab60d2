//! What the guard asks of its owner, and what it tells them.

use futures::future::BoxFuture;
use vitrine_apps::Origin;

pub trait Observer: Send + Sync {
    /// Whether `origin`, as it was declared, may lead to this machine or its network.
    /// Connections that wait together share one question. The guard remembers no answer.
    fn allow_local(&self, origin: Origin) -> BoxFuture<'static, bool>;

    /// Called once for each connection, before the view learns the outcome.
    fn contact(&self, contact: Contact);
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Contact {
    /// Printable lower-case ASCII.
    pub host: String,
    pub port: u16,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Connected,
    Undeclared,
    LocalRefused,
    /// The connection was allowed and could not be made, for this reason.
    Failed(String),
}
