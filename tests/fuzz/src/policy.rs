//! The input is a server's name, a tool's name and an address, a line each, and then a policy.

use url::Url;
use vitrine_apps::Origin;
use vitrine_policy::{Action, Caller, Decision, Hints, Policy, PolicyError};

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let [server, tool, address, text] = text.splitn(4, '\n').collect::<Vec<_>>()[..] else {
        return;
    };
    check_patterns(address);
    let policy = match Policy::parse("policy", text) {
        Ok(policy) => policy,
        Err(PolicyError::Invalid { line, column, .. }) => {
            return crate::assert_is_in(text, line, column);
        }
        Err(other) => panic!("{other} names no place"),
    };
    // Adding a rule fails only where `rule` was written as an inline list.
    let with = |rule: &str| Policy::parse("policy", &format!("{text}\n[[rule]]\n{rule}")).ok();
    let Some(denying) = with("action = ['call', 'origin', 'link']\ndecision = 'deny'") else {
        return;
    };
    let allowing = with("action = ['call', 'origin', 'link']\ndecision = 'allow'").unwrap();
    for action in [
        Action::Call { tool, caller: Caller::View, hints: Hints::default() },
        Action::Origin { origin: address, local: false },
        Action::Link { url: address },
    ] {
        assert_eq!(denying.decide(server, action).decision, Decision::Deny);
        let (before, after) = (policy.decide(server, action), allowing.decide(server, action));
        let is_loosened = after.decision != before.decision;
        assert!(!is_loosened || before.rule == "policy: fallback", "{before:?} became {after:?}");
    }
}

/// However an address is spelt, a rule about a site applies to that site and to no other.
fn check_patterns(address: &str) {
    let decide = |rule: &str, action: Action<'_>| {
        let policy = Policy::parse("policy", &format!("[[rule]]\n{rule}"));
        policy.expect("the rule is valid").decide("server", action).decision
    };
    if let Ok(url) = Url::parse(address)
        && matches!(url.scheme(), "http" | "https")
    {
        let link = Action::Link { url: url.as_str() };
        let is_site = url.host_str().unwrap().trim_end_matches('.') == "example.com";
        let denied = decide("action = 'link'\nurl = 'example.com:*'\ndecision = 'deny'", link);
        assert_eq!(denied == Decision::Deny, is_site);
        let allowed = decide("action = 'link'\nurl = 'example.com:*'\ndecision = 'allow'", link);
        assert_eq!(allowed == Decision::Allow, is_site);
    }
    if let Ok(origin) = address.parse::<Origin>() {
        let shown = origin.to_string();
        let action = Action::Origin { origin: &shown, local: false };
        let rule = |pattern, decision| {
            format!("action = 'origin'\norigin = '{pattern}'\ndecision = '{decision}'")
        };
        assert_eq!(decide(&rule(&*shown, "allow"), action), Decision::Allow);
        if origin.covers("a.example.com", 443) {
            assert_eq!(decide(&rule("a.example.com:443", "deny"), action), Decision::Deny);
        }
        if decide(&rule("https://a.example.com", "allow"), action) == Decision::Allow {
            assert!(matches!(&*shown, "https://a.example.com" | "wss://a.example.com"));
        }
    }
}
