//! Patterns for origins and links. They are compared part by part, never as text, so that a
//! path, a user name or a longer host cannot pass for the host that a rule names.

use percent_encoding::percent_decode_str;
use url::{Host, Url};

use crate::{Decision, names::Names};

/// A set of addresses: a rule's pattern, a declared origin, or the one site of a link.
#[derive(Debug, Clone)]
struct Sites {
    /// `None` is any scheme.
    scheme: Option<String>,
    hosts: Hosts,
    ports: Ports,
}

#[derive(Debug, Clone, PartialEq)]
enum Hosts {
    Any,
    /// Holds the domain with a leading dot.
    Below(String),
    Only(String),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Ports {
    Any,
    Unstated,
    Only(u16),
}

impl Hosts {
    fn parse(text: &str) -> Result<Self, String> {
        if text == "*" {
            return Ok(Self::Any);
        }
        let domain = text.strip_prefix("*.");
        let name = domain.unwrap_or(text);
        if name.contains(['*', '{', '}', ',']) || name.starts_with('.') {
            return Err("a host is a name, `*.` and a name, or `*`".into());
        }
        let host = Host::parse(name).map_err(|error| error.to_string())?;
        Ok(match domain {
            Some(_) => Self::Below(format!(".{}", one_spelling(host))),
            None => Self::Only(one_spelling(host)),
        })
    }

    fn cover(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Any, _) => true,
            (Self::Below(domain), Self::Below(name) | Self::Only(name)) => name.ends_with(domain),
            _ => self == other,
        }
    }
}

fn one_spelling(host: Host) -> String {
    match host {
        Host::Domain(name) => name.trim_end_matches('.').to_owned(),
        Host::Ipv4(address) => address.to_string(),
        Host::Ipv6(address) => address.to_canonical().to_string(),
    }
}

/// A WebSocket reaches the same server as a request does.
fn scheme_family(scheme: &str) -> String {
    match scheme.to_ascii_lowercase().as_str() {
        "wss" => "https".into(),
        "ws" => "http".into(),
        other => other.into(),
    }
}

impl Sites {
    /// Also returns the path, without its leading slash.
    fn parse(text: &str) -> Result<(Self, &str), String> {
        let (scheme, rest) = match text.split_once("://") {
            Some(parts) => parts,
            None if text == "mailto:*" => ("mailto", "*"),
            None => ("*", text),
        };
        let scheme = match scheme_family(scheme).as_str() {
            "*" => None,
            known @ ("https" | "http" | "mailto") => Some(known.to_owned()),
            _ => return Err("the scheme must be https, http, wss, ws or `*`".into()),
        };
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (host, ports) = match authority.rsplit_once(':') {
            Some((host, "*")) => (host, Ports::Any),
            Some((host, port)) if !authority.ends_with(']') => {
                let port = port.parse().map_err(|_| "the port must be a number or `*`")?;
                (host, Ports::Only(port))
            }
            _ if authority == "*" => (authority, Ports::Any),
            _ => (authority, Ports::Unstated),
        };
        let hosts = Hosts::parse(host)?;
        Ok((Self { scheme, hosts, ports }, path))
    }

    fn of_link(url: &Url) -> Self {
        let host = url.host().map(|host| one_spelling(host.to_owned()));
        Self {
            scheme: Some(scheme_family(url.scheme())),
            hosts: Hosts::Only(host.unwrap_or_default()),
            ports: url.port().map_or(Ports::Unstated, Ports::Only),
        }
    }

    /// `ports`, with an unstated one made the default of this scheme.
    fn stated(&self, ports: Ports) -> Ports {
        match (ports, self.scheme.as_deref()) {
            (Ports::Unstated, Some("https")) => Ports::Only(443),
            (Ports::Unstated, Some("http")) => Ports::Only(80),
            _ => ports,
        }
    }

    fn cover(&self, other: &Self) -> bool {
        (self.scheme.is_none() || self.scheme == other.scheme)
            && self.hosts.cover(&other.hosts)
            && (self.ports == Ports::Any || other.stated(self.ports) == other.stated(other.ports))
    }

    fn overlap(&self, other: &Self) -> bool {
        let ports_differ = matches!(
            (self.ports, other.stated(other.ports)),
            (Ports::Only(ours), Ports::Only(theirs)) if ours != theirs
        );
        (self.scheme.is_none() || other.scheme.is_none() || self.scheme == other.scheme)
            && (self.hosts.cover(&other.hosts) || other.hosts.cover(&self.hosts))
            && !ports_differ
    }
}

#[derive(Debug, Clone)]
pub struct AddressPattern {
    sites: Sites,
    path: Option<Names>,
}

impl AddressPattern {
    pub fn for_origins(text: &str) -> Result<Self, String> {
        match Sites::parse(text)? {
            (sites, "" | "*") => Ok(Self { sites, path: None }),
            _ => Err("an origin has no path".into()),
        }
    }

    pub fn for_links(text: &str) -> Result<Self, String> {
        if text.contains(['?', '#']) {
            return Err("a link's query and fragment are not compared, so leave them out".into());
        }
        let (sites, path) = Sites::parse(text)?;
        let path = match path {
            "" => None,
            path => Some(Names::new([decoded(path).as_str()])?),
        };
        Ok(Self { sites, path })
    }

    pub fn matches_origin(&self, origin: &str, decision: Decision) -> bool {
        match Sites::parse(origin) {
            Ok((sites, "")) => self.reaches(&sites, decision),
            _ => decision != Decision::Allow,
        }
    }

    pub fn matches_link(&self, url: &str, decision: Decision) -> bool {
        let Ok(url) = Url::parse(url) else {
            return decision != Decision::Allow;
        };
        let path = decoded(url.path().trim_start_matches('/'));
        // Parsing resolves `..`, but a server may also resolve one that hid behind `%2F`.
        let escapes = path.split(['/', '\\']).any(|segment| segment == "..");
        let path_matches = self.path.as_ref().is_none_or(|paths| match escapes {
            true => decision != Decision::Allow,
            false => paths.contains(&path),
        });
        path_matches && self.reaches(&Sites::of_link(&url), decision)
    }

    /// To allow, a pattern must hold all that is asked for; to ask or deny, any part of it.
    fn reaches(&self, sites: &Sites, decision: Decision) -> bool {
        match decision {
            Decision::Allow => self.sites.cover(sites),
            Decision::Ask | Decision::Deny => self.sites.overlap(sites),
        }
    }
}

fn decoded(path: &str) -> String {
    percent_decode_str(path).decode_utf8_lossy().into_owned()
}
