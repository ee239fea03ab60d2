//! A store that is damaged, or that cannot be written for a while.

use serde_json::json;
use vitrine_host::api::{Body, CallState, ReplyState};

use crate::rig::{Folder, Rig, tool, until};

fn fail(rig: &Rig, what: &str) {
    let trigger =
        format!("CREATE TRIGGER full BEFORE {what} BEGIN SELECT raise(ABORT, 'full'); END");
    rig.folder.sql().execute_batch(&trigger).unwrap();
}

#[tokio::test]
async fn damage_that_shows_later_names_the_file_and_spares_other_chats() {
    let rig = Rig::new(&[]).await;
    let (hurt, spared) = (rig.say(None, "One").await, rig.say(None, "Two").await);
    rig.folder.sql().execute("UPDATE entries SET body = '{' WHERE chat = ?", [hurt]).unwrap();
    let error = rig.host.open_chat(hurt).await.unwrap_err().to_string();
    assert!(error.contains("vitrine.db"), "{error}");
    assert_eq!(rig.said(spared).await, ["Two"]);
}

#[tokio::test]
async fn a_call_whose_result_cannot_be_saved_is_unknown_and_not_left_running() {
    let mut folder = Folder::new(&[tool("pay")]).await;
    folder.settings["policy"] = json!("permissive");
    let rig = folder.start().await;
    fail(&rig, "INSERT ON contents");
    let (_, state) = rig.turn(None, "pay", json!({}), None).await;
    assert!(matches!(state, CallState::OutcomeUnknown { .. }), "{state:?}");
    assert!(rig.last_result().contains("Do not call it again"));
}

#[tokio::test]
async fn a_call_that_cannot_be_journalled_is_not_sent() {
    let mut folder = Folder::new(&[tool("pay")]).await;
    folder.settings["policy"] = json!("permissive");
    let rig = folder.start().await;
    fail(&rig, "INSERT ON sent_calls");
    let (_, state) = rig.turn(None, "pay", json!({}), None).await;
    assert!(matches!(state, CallState::Failed { .. }) && rig.ran().is_empty(), "{state:?}");
}

#[tokio::test]
async fn a_reply_that_met_a_full_disk_ends_once_there_is_room() {
    let rig = Rig::new(&[]).await;
    fail(&rig, "UPDATE ON entries");
    let chat = rig.say(None, "Hello").await;
    let sql = rig.folder.sql();
    sql.execute_batch("DROP TRIGGER full").unwrap();
    let mut unfinished = sql.prepare("SELECT 1 FROM entries WHERE run IS NOT NULL").unwrap();
    until("the reply to end", || (!unfinished.exists([]).unwrap()).then_some(())).await;
    let Body::Reply(reply) = rig.open(chat).await.0.remove(1).body else { panic!("no reply") };
    assert!(matches!(reply.state, ReplyState::Failed { .. }));
}

#[tokio::test]
async fn arguments_too_deep_to_be_read_again_are_not_stored() {
    let rig = Rig::new(&[tool("pay")]).await;
    let deep = (0..126).fold(json!({}), |inner, _| json!({ "a": inner }));
    let started = rig.host.run_tool(None, "shop".into(), "pay".into(), deep).await;
    assert!(started.unwrap_err().to_string().contains("nested deeper"));
}

#[tokio::test]
async fn a_reader_only_delays_the_scrubbing_of_a_deleted_chat() {
    let rig = Rig::new(&[]).await;
    let chat = rig.say(None, "About quinces").await;
    let reader = rig.folder.sql();
    reader.execute_batch("BEGIN; CREATE TEMP TABLE seen AS SELECT id FROM chats").unwrap();
    rig.host.delete_chat(chat).await.unwrap();
    rig.host.shutdown().await;
    reader.execute_batch("COMMIT").unwrap();
    until("the scrub", || (!rig.folder.is_on_disk("quince")).then_some(())).await;
}

#[cfg(unix)]
#[test]
fn the_store_is_private_in_a_folder_that_is_not() {
    use std::{fs, os::unix::fs::PermissionsExt, sync::Arc};

    use vitrine_host::store::Store;

    let folder = tempfile::TempDir::new().unwrap();
    let _store = Store::open(folder.path(), Arc::new(drop)).unwrap();
    for name in ["vitrine.db", "vitrine.db-wal"] {
        assert_eq!(fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o77, 0);
    }
}
