//! Two hosts on one data folder, as when `vitrine ask` runs beside the window.

use serde_json::json;
use vitrine_host::{
    Error,
    api::{Body, CallState, Event},
};

use crate::rig::{Folder, tool, until};

#[tokio::test]
async fn a_chat_is_shut_to_others_while_its_turn_runs_and_is_shown_again_after() {
    let mut folder = Folder::new(&[tool("pay")]).await;
    folder.settings["policy"] = json!("permissive");
    let rig = folder.start().await;
    let other = rig.folder.try_start(true).unwrap();
    let chat = rig.model_calls(None, &[("pay", json!({ "hang": true }))]).await;
    until("the call", || rig.ran().pop()).await;

    let refusals = [
        other.send(Some(chat), "Me too".into()).await.map(drop),
        other.retry(chat).await,
        other.regenerate(chat, 1).await,
        other.run_tool(Some(chat), "shop".into(), "pay".into(), json!({})).await.map(drop),
        other.delete_chat(chat).await,
    ];
    assert!(refusals.iter().all(|it| matches!(it, Err(Error::BusyElsewhere))), "{refusals:?}");
    other.until_idle(other.send(None, "Elsewhere".into()).await.unwrap()).await;

    other.open_chat(chat).await.unwrap();
    rig.host.stop(chat).await.unwrap();
    let shows_the_end = |event: &Event| {
        let Event::Transcript { entries, .. } = event else { return false };
        let mut bodies = entries.iter().map(|entry| &entry.body);
        bodies.any(|it| matches!(it, Body::Call(it) if matches!(it.state, CallState::OutcomeUnknown { .. })))
    };
    until("the transcript", || (rig.count(shows_the_end) > 0).then_some(())).await;
    other.until_idle(other.send(Some(chat), "Me too".into()).await.unwrap()).await;
    assert_eq!(rig.said(chat).await, ["Go", "Me too"]);
}
