//! The egress guard: a view's only route to the network.
//!
//! The guard is a SOCKS5 proxy on loopback. With SOCKS the engine names one destination for each
//! connection and leaves resolving it to us, so HTTP, TLS and WebSocket pass the same check, and a
//! connection that is kept alive can never be turned towards another host.

mod destination;
mod guard;
mod network;
mod observer;
mod rules;
mod socks;
mod upstream;

pub use guard::Guard;
pub use network::Network;
pub use observer::{Contact, Observer, Outcome};
pub use rules::MAX_CONNECTIONS;

/// The two halves of serving a connection, for the fuzzer, which opens no socket.
#[doc(hidden)]
pub mod fuzzing {
    pub use crate::{rules::Rules, socks::read_request};
}
