use vitrine_policy::{Action, Caller, DEFAULT, Decision::*, Hints, PERMISSIVE, STRICT};

use crate::{call, policy, unprompted_actions};

const LOCAL: Action = Action::Origin { origin: "http://localhost:3000", local: true };
const OWN_DESTRUCTIVE_CALL: Action = Action::Call {
    tool: "wipe",
    caller: Caller::User,
    hints: Hints { read_only: false, destructive: true, open_world: false },
};

#[test]
fn default_allows_only_the_users_own_calls() {
    let default = policy(DEFAULT);
    assert_eq!(default.decide("any", OWN_DESTRUCTIVE_CALL).decision, Allow);
    for action in unprompted_actions().into_iter().chain([LOCAL]) {
        assert_eq!(default.decide("any", action).decision, Ask, "{action:?}");
    }
    assert!(!default.trusts_read_only("any") && !default.pins_html());
}

#[test]
fn permissive_asks_nothing() {
    let permissive = policy(PERMISSIVE);
    for action in unprompted_actions().into_iter().chain([LOCAL, OWN_DESTRUCTIVE_CALL]) {
        assert_eq!(permissive.decide("any", action).decision, Allow, "{action:?}");
    }
    assert!(permissive.trusts_read_only("io.github.team/server") && !permissive.pins_html());
}

#[test]
fn strict_denies_sampling_and_local_origins_and_asks_before_destruction() {
    let strict = policy(STRICT);
    assert_eq!(strict.decide("any", call("search", Caller::User)).decision, Allow);
    assert_eq!(strict.decide("any", OWN_DESTRUCTIVE_CALL).decision, Ask);
    assert_eq!(strict.decide("any", LOCAL).decision, Deny);
    for action in unprompted_actions() {
        let expected = if matches!(action, Action::Sampling { .. }) { Deny } else { Ask };
        assert_eq!(strict.decide("any", action).decision, expected, "{action:?}");
    }
    assert!(strict.pins_html() && !strict.trusts_read_only("any"));
}

#[test]
fn the_examples_in_the_default_policy_work_once_uncommented() {
    let lines = DEFAULT.lines().map(|line| match line.strip_prefix("# ") {
        Some(code) if code.contains(" = ") || code == "[[rule]]" => code,
        _ => line,
    });
    let uncommented = policy(&lines.collect::<Vec<_>>().join("\n"));
    assert_eq!(uncommented.decide("files", call("delete_file", Caller::Model)).decision, Deny);
}

#[test]
fn the_examples_in_the_manual_do_what_it_says() {
    let blocks = include_str!("../../../../../docs/policies.md").split("```toml").skip(1);
    let examples: Vec<_> = blocks.map(|block| policy(block.split("```").next().unwrap())).collect();
    assert_eq!(
        examples[0].decide("files", call("remove_all", Caller::User)).rule,
        "mine: no deleting"
    );
    assert!(examples[0].trusts_read_only("team-wiki"));
    let origin =
        |origin| examples[1].decide("any", Action::Origin { origin, local: false }).decision;
    assert_eq!(origin("https://cdn.example.com"), Allow);
    assert_eq!(origin("wss://tracker.test:8443"), Deny);
}
