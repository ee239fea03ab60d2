//! Providers, against loopback endpoints.
