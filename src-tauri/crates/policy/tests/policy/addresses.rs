use vitrine_policy::{Action, Decision};

use crate::policy;

pub fn origin_matches(decision: &str, pattern: &str, origin: &str) -> bool {
    let rule =
        format!("[[rule]]\naction = 'origin'\norigin = '{pattern}'\ndecision = '{decision}'");
    policy(&rule).decide("s", Action::Origin { origin, local: false }).decision != Decision::Ask
}

fn link_matches(decision: &str, pattern: &str, url: &str) -> bool {
    let rule = format!("[[rule]]\naction = 'link'\nurl = '{pattern}'\ndecision = '{decision}'");
    policy(&rule).decide("s", Action::Link { url }).decision != Decision::Ask
}

#[test]
fn a_link_cannot_pass_for_an_allowed_host() {
    for url in
        ["https://a.example.com", "HTTPS://A.B.Example.COM:443/x?y#z", "https://a.example.com./"]
    {
        assert!(link_matches("allow", "https://*.example.com", url), "{url}");
    }
    for url in [
        "https://evil.test/.example.com",
        "https://evil.test?.example.com",
        "https://evil.test#.example.com",
        "https://evil.test\\.example.com",
        "https://a.example.com@evil.test",
        "https://a.example.com:443@evil.test",
        "https://a.example.com.evil.test",
        "https://evilexample.com",
        "https://example.com",
        "http://a.example.com",
        "https://a.example.com:8443",
        "javascript://a.example.com/%0aalert(1)",
        "a.example.com",
    ] {
        assert!(!link_matches("allow", "https://*.example.com", url), "{url}");
        assert!(!origin_matches("allow", "https://*.example.com", url), "{url}");
    }
}

#[test]
fn another_spelling_does_not_escape_a_denial() {
    for (pattern, url) in [
        ("https://evil.test", "https://EVIL.test./"),
        ("https://evil.test", "https://user@evil.test:8443/"),
        ("https://evil.test", "https://%65vil.test"),
        ("evil.test", "http://evil.test"),
        ("https://bücher.test", "https://xn--bcher-kva.test"),
        ("http://127.0.0.1", "http://2130706433"),
        ("http://127.0.0.1", "http://[::ffff:127.0.0.1]"),
        ("http://[::1]", "http://[0:0::1]:81"),
        ("https://a.test/admin/*", "https://a.test/x/../%61dmin/users"),
        ("https://a.test/admin/*", "https://a.test//admin/users"),
        ("https://a.test/admin/*", "https://a.test/x/..%2Fadmin/users"),
        ("https://a.test", "not an address"),
    ] {
        assert!(link_matches("deny", pattern, url), "{pattern} {url}");
    }
    assert!(!link_matches("deny", "http://*", "https://a.test"));
    assert!(!link_matches("deny", "https://a.test:8443", "https://a.test"));
    assert!(!link_matches("deny", "https://a.test/admin/*", "https://a.test/help"));
}

#[test]
fn an_allowed_path_cannot_be_left() {
    let allowed = |url| link_matches("allow", "https://a.test/team/*", url);
    assert!(allowed("https://a.test/team/x/y?z"));
    for url in [
        "https://a.test/team/../other",
        "https://a.test/team/..%2Fother",
        "https://a.test/other?/team/x",
    ] {
        assert!(!allowed(url), "{url}");
    }
}

#[test]
fn a_declared_wildcard_is_allowed_whole_and_denied_in_part() {
    assert!(origin_matches("allow", "https://*.example.com", "https://*.eu.example.com"));
    assert!(!origin_matches("allow", "https://*.eu.example.com", "https://*.example.com"));
    assert!(!origin_matches("allow", "http://localhost:80", "http://localhost:*"));
    assert!(origin_matches("deny", "https://ads.example.com", "wss://*.example.com"));
    assert!(!origin_matches("deny", "https://ads.example.org", "https://*.example.com"));
}

#[test]
fn stars_and_mail_links_match() {
    assert!(link_matches("allow", "*", "https://a.test:8443/x"));
    assert!(link_matches("allow", "mailto:*", "mailto:someone@a.test"));
    assert!(!link_matches("allow", "mailto:*", "https://a.test"));
    assert!(!link_matches("allow", "https://*", "mailto:someone@a.test"));
}
