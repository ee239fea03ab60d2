use vitrine_policy::{Action, Caller, Decision::*, Hints};

use crate::{call, policy, unprompted_actions};

fn matching(conditions: &str) -> impl Fn(&str, Action) -> bool + use<> {
    let policy = policy(&format!("[[rule]]\ndecision = 'deny'\n{conditions}"));
    move |server, action| policy.decide(server, action).decision == Deny
}

#[test]
fn a_verdict_names_the_rule_its_line_or_the_fallback() {
    let policy = policy(
        "fallback = 'deny'\n\n[[rule]]\naction = 'message'\ndecision = 'allow'\n\
         [[rule]]\nname = 'first'\naction = 'download'\ndecision = 'ask'\n\
         [[rule]]\nname = 'second'\naction = 'download'\ndecision = 'ask'",
    );
    let verdict = |action| {
        let verdict = policy.decide("any", action);
        (verdict.decision, verdict.rule)
    };
    assert_eq!(verdict(Action::Message), (Allow, "mine: line 3".into()));
    assert_eq!(verdict(Action::Download), (Ask, "mine: first".into()));
    assert_eq!(verdict(Action::LocalCode), (Deny, "mine: fallback".into()));
}

#[test]
fn an_empty_policy_asks() {
    assert_eq!(policy("").decide("any", call("x", Caller::User)).decision, Ask);
}

#[test]
fn each_action_name_selects_its_own_kind() {
    let names = [
        "call",
        "call",
        "origin",
        "permission",
        "local_code",
        "link",
        "message",
        "download",
        "sampling",
    ];
    for written in names.into_iter().chain(["any"]) {
        let matches = matching(&format!("action = '{written}'"));
        for (name, action) in names.into_iter().zip(unprompted_actions()) {
            assert_eq!(
                matches("s", action),
                written == name || written == "any",
                "{written} {action:?}"
            );
        }
    }
}

#[test]
fn every_condition_must_hold_and_one_entry_of_a_list() {
    let matches = matching(
        "action = 'call'\nserver = 'team-*'\ntool = ['{get,list}_*', '*.review']\ncaller = ['model', 'view']",
    );
    assert!(matches("team-a", call("get_x", Caller::Model)));
    assert!(matches("team-a/b", call("orders.review", Caller::View)));
    assert!(matches("team-a", call("list_a/b\nc", Caller::View)));
    assert!(!matches("my-team-a", call("get_x", Caller::Model)));
    assert!(!matches("team-a", call("forget_x", Caller::Model)));
    assert!(!matches("team-a", call("get_x", Caller::User)));
}

#[test]
fn each_hint_is_a_condition_of_its_own() {
    let keys = ["read_only", "destructive", "open_world"];
    for (written, wanted) in keys.into_iter().flat_map(|key| [(key, true), (key, false)]) {
        let matches = matching(&format!("action = 'call'\n{written} = {wanted}"));
        for claimed in keys {
            let [read_only, destructive, open_world] = keys.map(|key| key == claimed);
            let hints = Hints { read_only, destructive, open_world };
            let action = Action::Call { tool: "x", caller: Caller::Model, hints };
            assert_eq!(matches("s", action), (written == claimed) == wanted);
        }
    }
}

#[test]
fn permissions_and_sampling_have_conditions() {
    let device = matching("action = 'permission'\npermission = ['camera', 'micro*']");
    assert!(device("s", Action::Permission { name: "microphone" }));
    assert!(!device("s", Action::Permission { name: "geolocation" }));
    let sampling = matching("action = ['sampling', 'call']\ncaller = 'view'");
    assert!(sampling("s", Action::Sampling { caller: Caller::View }));
    assert!(!sampling("s", Action::Sampling { caller: Caller::Server }));
}
