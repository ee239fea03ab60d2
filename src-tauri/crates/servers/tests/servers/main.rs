//! The servers crate, against real processes and loopback servers.
