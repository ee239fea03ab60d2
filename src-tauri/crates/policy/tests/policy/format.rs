//! The policy file of each release decides as it did.

use vitrine_policy::{Action, Caller, Decision::*, Hints};

use crate::policy;

#[test]
fn each_key_of_release_1_has_its_effect() {
    let policy = policy(include_str!("policy-1.toml"));
    assert!(policy.pins_html() && policy.trusts_read_only("team-a"));
    assert!(!policy.trusts_read_only("shop"));

    let reads = Hints { read_only: true, ..Hints::default() };
    let call = |tool, hints| Action::Call { tool, caller: Caller::View, hints };
    let origin = |origin, local| Action::Origin { origin, local };
    for (server, action, decision, rule) in [
        ("docs", call("get_page", reads), Allow, "reading"),
        ("docs", call("find", reads), Allow, "reading"),
        ("docs", origin("https://a.example.com", false), Allow, "origins"),
        ("docs", Action::Permission { name: "clipboardWrite" }, Ask, "devices"),
        ("docs", Action::Link { url: "https://example.com/team/a" }, Allow, "links"),
        ("docs", Action::LocalCode, Ask, "the rest of a view"),
        ("docs", Action::Message, Ask, "the rest of a view"),
        ("docs", Action::Download, Ask, "the rest of a view"),
        ("docs", Action::Sampling { caller: Caller::Server }, Ask, "sampling"),
        ("rogue-1", Action::Message, Deny, "shut out"),
        ("shop", call("get_page", reads), Deny, "fallback"),
        ("docs", call("put_page", reads), Deny, "fallback"),
        ("docs", call("find", Hints::default()), Deny, "fallback"),
        ("docs", call("find", Hints { destructive: true, ..reads }), Deny, "fallback"),
        ("docs", call("find", Hints { open_world: true, ..reads }), Deny, "fallback"),
        ("docs", origin("https://a.example.com", true), Deny, "fallback"),
        ("docs", origin("https://other.test", false), Deny, "fallback"),
        ("docs", Action::Link { url: "https://example.com/other" }, Deny, "fallback"),
        ("docs", Action::Sampling { caller: Caller::View }, Deny, "fallback"),
    ] {
        let verdict = policy.decide(server, action);
        assert_eq!((verdict.decision, verdict.rule), (decision, format!("mine: {rule}")));
    }
}
