//! The servers crate, against real processes and loopback servers.
#![cfg(target_os = "linux")]

mod delivery;
mod messages;
mod oauth;
mod official;
mod processes;
mod protocol;
mod remote;
mod sandbox;
mod support;
