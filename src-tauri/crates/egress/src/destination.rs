//! Where a view asks to connect.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

pub struct Destination {
    /// Lower case, with anything unprintable escaped.
    pub host: String,
    pub port: u16,
}

impl Destination {
    pub fn new(host: &[u8], port: u16) -> Self {
        Self { host: host.to_ascii_lowercase().escape_ascii().to_string(), port }
    }

    /// A wildcard matches the end of a name only, and a resolver or proxy may read no further than
    /// a NUL, slash or colon near its start.
    pub fn is_well_formed(&self) -> bool {
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        self.host.split('.').all(|label| !label.is_empty() && label.bytes().all(is_name_byte))
    }
}

/// The addresses of a host that needs no look-up: a literal, or `localhost` (RFC 6761).
pub fn known_addresses(host: &str) -> Option<Vec<IpAddr>> {
    if host.rsplit('.').next() == Some("localhost") {
        return Some(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]);
    }
    host.trim_matches(['[', ']']).parse().ok().map(|address| vec![address])
}
