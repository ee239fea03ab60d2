//! Providers, against loopback endpoints that enforce each one's rules.

mod addresses;
mod arguments;
mod asides;
mod aws;
mod caching;
mod catalogue;
mod endpoint;
mod errors;
mod properties;
mod reasoning;
mod remedies;
mod requests;
mod streams;
mod support;
mod tools;
