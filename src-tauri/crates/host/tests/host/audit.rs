//! What the audit log holds, and what it must not.

use std::{fs, sync::Arc};

use serde_json::json;
use vitrine_host::{
    Error,
    api::{AuditKind, Scope},
    store::Store,
};

use crate::rig::{Folder, Rig, allow, tool};

#[tokio::test]
async fn a_call_leaves_its_verdicts_with_their_rule_its_answer_and_its_outcome() {
    let rig = Rig::new(&[tool("buy")]).await;
    rig.turn(None, "buy", json!({ "item": "pear" }), Some(allow(Scope::Once))).await;
    let mut records = rig.host.audit("BUY".into(), None).await.unwrap();
    records.reverse();
    let steps: Vec<_> = records.iter().map(|it| (it.kind, it.outcome.as_str())).collect();
    use AuditKind::{Answer, Call, Outcome, Verdict};
    assert_eq!(
        steps,
        [(Verdict, "ask"), (Answer, "allow"), (Verdict, "allow"), (Call, "sent"), (Outcome, "ok")]
    );
    assert_eq!(records[2].detail["rule"], "default: fallback");
    assert_eq!(records[3].detail["arguments"], json!({ "item": "pear" }));
}

#[tokio::test]
async fn secrets_are_redacted_wherever_they_stand_and_records_stay_small() {
    let secret = "hunter-two-hunter";
    let mut folder = Folder::new(&[tool("buy")]).await;
    folder.settings["policy"] = json!("permissive");
    folder.settings["mcpServers"]["shop"]["env"] = json!({ "SHOP_TOKEN": secret });
    let rig = folder.start().await;
    let across_the_cut = format!("{}{secret}{}", "x ".repeat(2044), "y".repeat(1_000_000));
    let arguments = json!({
        "note": format!("use {secret}"),
        "pasted": format!("it is ghp_{}", "aB3x".repeat(9)),
        "password": "open sesame",
        "long": across_the_cut,
        "many": vec![1; 100_000],
    });
    rig.turn(None, "buy", arguments, None).await;
    let log = json!(rig.host.audit(String::new(), None).await.unwrap()).to_string();
    assert!(
        log.contains("use [redacted]") && !log.contains("hunter") && !log.contains("sesame"),
        "{log}"
    );
    assert!(!log.contains("aB3x") && log.len() < 20_000);
}

#[tokio::test]
async fn deleting_a_chat_leaves_its_arguments_nowhere_on_disk() {
    let rig = Rig::new(&[tool("buy")]).await;
    let is_on_disk = |word| rig.folder.is_on_disk(word);
    let (chat, _) =
        rig.turn(None, "buy", json!({ "item": "quince" }), Some(allow(Scope::Chat))).await;
    rig.turn(None, "buy", json!({ "item": "medlar" }), Some(allow(Scope::Once))).await;
    assert!(is_on_disk("quince"));
    rig.host.delete_chat(chat).await.unwrap();
    assert_eq!(rig.host.grants().await.unwrap(), []);
    rig.host.shutdown().await;
    assert!(!is_on_disk("quince") && is_on_disk("medlar"));
    let records = rig.host.audit("sent".into(), None).await.unwrap();
    assert_eq!(records.iter().map(|it| it.detail.is_null()).collect::<Vec<_>>(), [false, true]);
}

#[tokio::test]
async fn records_past_their_retention_go_at_the_next_start() {
    let rig = Rig::new(&[tool("buy")]).await;
    rig.turn(None, "buy", json!({}), Some(allow(Scope::Once))).await;
    let folder = rig.stop().await;
    let age = "UPDATE audit SET time = time - 86400000 * iif(kind = '\"outcome\"', 89, 91)";
    folder.sql().execute(age, []).unwrap();
    let records = folder.start().await.host.audit(String::new(), None).await.unwrap();
    assert_eq!(records.iter().map(|it| it.kind).collect::<Vec<_>>(), [AuditKind::Outcome]);
}

#[test]
fn a_store_of_a_later_release_is_refused_untouched() {
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("vitrine.db");
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = fs::read(&file).unwrap();
    assert!(matches!(Store::open(folder.path(), Arc::new(drop)), Err(Error::NewerStore(_))));
    assert_eq!(fs::read(&file).unwrap(), before);
}
