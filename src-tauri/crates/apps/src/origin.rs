//! Origins that a view declares. Only a parsed [`Origin`] ever reaches a CSP or an allow-list.

use std::{fmt, net::IpAddr, str::FromStr};

use serde::{Deserialize, Serialize};
use url::{Host, Url};

const MAX_ENTRY_BYTES: usize = 300;
/// The limit of DNS. Punycode can make a host longer than its entry.
const MAX_HOST_BYTES: usize = 253;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Origin {
    scheme: String,
    /// Lower-case ASCII, without the `*.` of a wildcard.
    host: String,
    port: u16,
    any_subdomain: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum OriginError {
    #[error("it does not start with https://, http://, wss:// or ws://")]
    Scheme,
    #[error("an origin has no path, query or user name")]
    NotJustAnOrigin,
    #[error("its host or port is not valid")]
    Host,
    #[error("a wildcard must stand before a whole domain, as in https://*.example.com")]
    Wildcard,
    #[error("a CSP cannot name an IPv6 address")]
    Ipv6,
}

impl Origin {
    /// The origin that `url` belongs to.
    pub fn of(url: &Url) -> Option<Self> {
        url.origin().ascii_serialization().parse().ok()
    }

    /// Without the `*.` of a wildcard.
    pub(crate) fn host(&self) -> &str {
        &self.host
    }

    /// Whether a connection to `host` and `port` falls under this origin.
    pub fn covers(&self, host: &str, port: u16) -> bool {
        let host = host.to_ascii_lowercase();
        let host_matches = if self.any_subdomain {
            host.strip_suffix(&self.host)
                .and_then(|rest| rest.strip_suffix('.'))
                .is_some_and(|subdomain| !subdomain.is_empty())
        } else {
            host == self.host
        };
        host_matches && port == self.port
    }

    /// Whether the name itself says that it is on this machine or its network.
    pub fn is_local(&self) -> bool {
        match self.host.parse() {
            Ok(address) => is_local_address(address),
            Err(_) => match self.host.rsplit_once('.') {
                Some((_, ending)) => matches!(ending, "localhost" | "local" | "internal"),
                None => true,
            },
        }
    }
}

/// Whether `address` is anything but an ordinary address on the public internet.
pub fn is_local_address(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let [first, second, third, _] = v4.octets();
            let carrier_grade = first == 100 && (64..128).contains(&second);
            let reserved = first == 0 || first >= 224 || (first, second, third) == (192, 0, 0);
            v4.is_loopback() || v4.is_private() || v4.is_link_local() || carrier_grade || reserved
        }
        IpAddr::V6(v6) => {
            let embedded = |high: u16, low: u16| {
                is_local_address(IpAddr::V4((u32::from(high) << 16 | u32::from(low)).into()))
            };
            match v6.segments() {
                // NAT64 and 6to4 carry an IPv4 address.
                [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                    embedded(high, low)
                }
                [first, ..] => first & 0xe000 != 0x2000,
            }
        }
    }
}

fn default_port(scheme: &str) -> Option<u16> {
    match scheme {
        "http" | "ws" => Some(80),
        "https" | "wss" => Some(443),
        _ => None,
    }
}

impl FromStr for Origin {
    type Err = OriginError;

    fn from_str(entry: &str) -> Result<Self, OriginError> {
        let (scheme, rest) = entry.split_once("://").ok_or(OriginError::Scheme)?;
        let scheme = scheme.to_ascii_lowercase();
        let usual_port = default_port(&scheme).ok_or(OriginError::Scheme)?;
        let rest = rest.strip_suffix('/').unwrap_or(rest);
        if rest.contains(['/', '\\', '?', '#', '@']) {
            return Err(OriginError::NotJustAnOrigin);
        }
        let (any_subdomain, authority) = match rest.strip_prefix("*.") {
            Some(authority) => (true, authority),
            None => (false, rest),
        };
        if authority.contains('*') {
            return Err(OriginError::Wildcard);
        }
        // The URL parser would silently drop white space.
        let is_blank = |character: char| character.is_whitespace() || character.is_control();
        if entry.len() > MAX_ENTRY_BYTES || authority.contains(is_blank) {
            return Err(OriginError::Host);
        }
        let url = Url::parse(&format!("{scheme}://{authority}")).map_err(|_| OriginError::Host)?;
        let host = match url.host().ok_or(OriginError::Host)? {
            Host::Ipv6(_) => return Err(OriginError::Ipv6),
            Host::Ipv4(_) if any_subdomain => return Err(OriginError::Wildcard),
            host => host.to_string(),
        };
        // URL hosts may hold quotes, commas and semicolons, which mean something in a CSP.
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-')
        };
        if host.len() > MAX_HOST_BYTES || !host.split('.').all(is_label) {
            return Err(OriginError::Host);
        }
        if any_subdomain && !host.contains('.') && host != "localhost" {
            return Err(OriginError::Wildcard);
        }
        let port = url.port().unwrap_or(usual_port);
        Ok(Self { scheme, host, port, any_subdomain })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wildcard = if self.any_subdomain { "*." } else { "" };
        write!(formatter, "{}://{wildcard}{}", self.scheme, self.host)?;
        if default_port(&self.scheme) != Some(self.port) {
            write!(formatter, ":{}", self.port)?;
        }
        Ok(())
    }
}

impl TryFrom<String> for Origin {
    type Error = OriginError;

    fn try_from(entry: String) -> Result<Self, OriginError> {
        entry.parse()
    }
}

impl From<Origin> for String {
    fn from(origin: Origin) -> Self {
        origin.to_string()
    }
}
