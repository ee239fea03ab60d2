//! The guard, against loopback listeners.
