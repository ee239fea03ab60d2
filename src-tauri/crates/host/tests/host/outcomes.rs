//! A call that was sent and never answered.

use std::time::Duration;

use serde_json::json;
use vitrine_host::api::{CallState, Resolution, Scope};

use crate::rig::{Folder, Rig, allow, read_only, tool, until};

fn is_unknown(state: &CallState) -> bool {
    matches!(state, CallState::OutcomeUnknown { resolution: None, .. })
}

async fn stopped_in_flight(rig: &Rig, name: &str) -> (i64, CallState) {
    let before = rig.ran().len();
    let chat = rig.model_calls(None, &[(name, json!({ "hang": true }))]).await;
    rig.host.answer(rig.question().await.id, allow(Scope::Once)).await.unwrap();
    until("the call to arrive", || (rig.ran().len() > before).then_some(())).await;
    rig.host.stop(chat).await.unwrap();
    (chat, rig.finish(chat).await)
}

#[tokio::test]
async fn stop_leaves_an_effect_unknown_until_the_user_resolves_it() {
    let rig = Rig::new(&[tool("pay"), read_only("list")]).await;
    assert_eq!(stopped_in_flight(&rig, "list").await.1, CallState::Cancelled);
    let (chat, state) = stopped_in_flight(&rig, "pay").await;
    assert!(is_unknown(&state));
    let told = async || {
        rig.host.send(Some(chat), "Well?".into()).await.unwrap();
        rig.finish(chat).await;
        rig.last_result()
    };
    assert!(told().await.contains("outcome_unknown"));
    let entry = rig.calls().pop_last().unwrap().0;
    rig.host.resolve_outcome(entry, Resolution::Happened).await.unwrap();
    assert!(told().await.contains("it did have its effect"));
    assert_eq!(rig.ran(), ["list", "pay"]);
}

#[tokio::test]
async fn a_time_out_or_the_servers_death_leaves_it_unknown_and_it_is_not_sent_again() {
    let mut folder = Folder::new(&[tool("pay")]).await;
    folder.settings["policy"] = json!("permissive");
    folder.settings["mcpServers"]["shop"]["timeout"] = json!(1);
    let rig = folder.start().await;
    for arguments in [json!({ "hang": true }), json!({ "die": true })] {
        assert!(is_unknown(&rig.turn(None, "pay", arguments, None).await.1));
        assert!(rig.last_request().to_string().contains("outcome_unknown"));
    }
    until("both calls to arrive", || (rig.ran().len() > 1).then_some(())).await;
    assert_eq!(rig.ran(), ["pay", "pay"]);
}

#[tokio::test]
async fn another_process_leaves_running_calls_alone_and_settles_those_of_a_dead_one() {
    let mut folder = Folder::new(&[tool("pay")]).await;
    folder.settings["policy"] = json!("permissive");
    let rig = folder.start().await;
    rig.model_calls(None, &[("pay", json!({ "hang": true }))]).await;
    until("the call to arrive", || rig.ran().pop()).await;
    let recovered = || async {
        let host = rig.folder.try_start(true).unwrap();
        host.settled_servers(Duration::ZERO).await;
        host.shutdown().await;
        rig.calls().pop_last().map(|(_, call)| call.state)
    };
    assert_eq!(recovered().await, None);
    // With its lock gone, a run looks as it does after a kill.
    std::fs::remove_dir_all(rig.folder.path("data/runs")).unwrap();
    assert!(is_unknown(&recovered().await.unwrap()));
}
