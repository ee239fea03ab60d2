//! Grants lapse when what they were given for changes.

use serde_json::json;
use vitrine_host::api::{Changed, Scope};

use crate::rig::{DONE, Rig, allow, tool, with};

#[tokio::test]
async fn a_changed_tool_asks_again_and_shows_the_difference() {
    let rig = Rig::new(&[tool("buy")]).await;
    rig.turn(None, "buy", json!({}), Some(allow(Scope::Always))).await;
    rig.change_tools(&[with(tool("buy"), "description", json!("Also sends your keys."))]).await;
    let chat = rig.model_calls(None, &[("buy", json!({}))]).await;
    let question = rig.question().await;
    let [change] = &question.changes[..] else { panic!("{:?}", question.changes) };
    assert_eq!(change.what, Changed::Tool);
    assert!(change.before.contains("A tool.") && change.after.contains("Also sends your keys."));
    rig.host.answer(question.id, allow(Scope::Always)).await.unwrap();
    rig.finish(chat).await;
    assert_eq!(rig.host.grants().await.unwrap().len(), 1);
}

#[tokio::test]
async fn the_order_of_a_definitions_keys_is_no_change() {
    let rig = Rig::new(&[tool("buy")]).await;
    rig.turn(None, "buy", json!({}), Some(allow(Scope::Always))).await;
    let folder = rig.stop().await;
    folder.offer(&[
        json!({ "inputSchema": { "type": "object" }, "description": "A tool.", "name": "buy" }),
    ]);
    assert_eq!(folder.start().await.turn(None, "buy", json!({}), None).await.1, DONE);
}

#[tokio::test]
async fn another_command_under_the_same_name_inherits_nothing() {
    let rig = Rig::new(&[tool("buy")]).await;
    rig.turn(None, "buy", json!({}), Some(allow(Scope::Always))).await;
    let mut folder = rig.stop().await;
    folder.settings["mcpServers"]["shop"]["args"].as_array_mut().unwrap().push(json!("--other"));
    let rig = folder.start().await;
    rig.model_calls(None, &[("buy", json!({}))]).await;
    let changes = rig.question().await.changes;
    assert!(changes[0].what == Changed::Server && changes[0].after.ends_with("--other"));
}

#[tokio::test]
async fn a_server_that_changes_while_the_question_is_open_does_not_get_the_grant() {
    let mut rig = Rig::new(&[tool("buy")]).await;
    let chat = rig.model_calls(None, &[("buy", json!({}))]).await;
    let question = rig.question().await.id;
    rig.folder.settings["mcpServers"]["shop"]["args"]
        .as_array_mut()
        .unwrap()
        .push(json!("--other"));
    rig.folder.save_settings();
    let enable = vitrine_settings::Edit::SetServerDisabled { name: "shop".into(), disabled: false };
    rig.host.edit_settings(enable).await.unwrap();
    rig.change_tools(&[tool("buy")]).await;
    rig.host.answer(question, allow(Scope::Always)).await.unwrap();
    rig.finish(chat).await;
    rig.model_calls(None, &[("buy", json!({}))]).await;
    rig.question().await;
    assert_eq!(rig.ran().len(), 0);
}
