//! The guard, against loopback listeners. Names are resolved by a table, and whatever address the
//! guard dials, the connection goes to a listener of the test's own.

mod allow_list;
mod lifetime;
mod local;
mod properties;
mod support;
mod upstream;
