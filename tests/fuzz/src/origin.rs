//! The input is an entry of a view's list of origins, and on the next line a host to connect to.

use url::Url;
use vitrine_apps::Origin;

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let (entry, other_host) = text.rsplit_once('\n').unwrap_or((&text, ""));
    let Ok(origin) = entry.parse::<Origin>() else { return };
    let shown = origin.to_string();
    assert_is_a_plain_source(&shown);
    assert_eq!(shown.parse().as_ref(), Ok(&origin), "what is stored reads back the same");

    // What the user is shown must be the site that a URL parser finds in what was declared.
    let url_of = |origin: &str| Url::parse(&origin.replacen("://*.", "://", 1)).expect("a URL");
    let url = url_of(&shown);
    assert_eq!(url.origin(), url_of(entry).origin());

    let (host, port) = (url.host_str().unwrap(), url.port_or_known_default().unwrap());
    let is_wildcard = shown.contains('*');
    assert_eq!(origin.covers(host, port), !is_wildcard);
    assert_eq!(origin.covers(&format!("a.{host}"), port), is_wildcard);
    assert!(!origin.covers(&format!("a{host}"), port));
    assert!(!origin.covers(host, port ^ 1) && !origin.covers(&format!("a.{host}"), port ^ 1));
    if origin.covers(other_host, port) {
        let other = other_host.to_ascii_lowercase();
        assert!(if is_wildcard { other.ends_with(&format!(".{host}")) } else { other == host });
    }
}

/// One host-source of a CSP, which can end no directive and is no keyword.
pub fn assert_is_a_plain_source(source: &str) {
    let (scheme, rest) = source.split_once("://").expect("a source has a scheme");
    assert!(matches!(scheme, "http" | "https" | "ws" | "wss"), "{source}");
    let rest = rest.strip_prefix("*.").unwrap_or(rest);
    let (host, port) = rest.split_once(':').unwrap_or((rest, "0"));
    let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    assert!(host.split('.').all(|it| !it.is_empty() && it.bytes().all(is_plain)), "{source}");
    assert!(port.parse::<u16>().is_ok(), "{source}");
}
