//! Search, drafts, undoing a deletion, and backups.

use std::{fs, sync::Arc, time::Duration};

use serde_json::json;
use vitrine_host::{
    api::{DraftAttachments, ExportFormat, File, NamedResource, Outgoing, Scope},
    store::Store,
};

use crate::rig::{Rig, allow, skip, tool, until};

async fn found(rig: &Rig, query: &str) -> Vec<String> {
    rig.host.search(query.into()).await.unwrap().into_iter().map(|hit| hit.excerpt).collect()
}

#[tokio::test]
async fn search_finds_words_and_their_starts_in_any_script_and_takes_no_syntax() {
    let rig = Rig::new(&[]).await;
    for text in ["Crème brûlée recipes", "我想订一张去北京的机票", "京北 AND \"quoted\""]
    {
        rig.say(None, text).await;
    }
    assert_eq!(found(&rig, "RECI creme").await, ["Crème brûlée recipes"]);
    assert_eq!(found(&rig, "北京").await, ["我想订一张去北京的机票"]);
    assert_eq!(found(&rig, "京").await.len(), 2);
    assert_eq!(found(&rig, "done").await.len(), 3);
    assert_eq!(found(&rig, "AND \"quoted").await.len(), 1);
    for query in ["", "*", "\"", "NEAR(a b)", "text:x", "a\0b", "recipes OR 北京"] {
        assert_eq!(found(&rig, query).await.len(), 0, "{query}");
    }
}

#[tokio::test]
async fn a_deletion_can_be_undone_and_then_leaves_no_word_behind() {
    let rig = Rig::new(&[]).await;
    let chat = rig.say(None, "About quinces").await;
    rig.host.delete_chat(chat).await.unwrap();
    assert_eq!(found(&rig, "quinces").await.len(), 0);
    rig.host.undelete_chat(chat).await.unwrap();
    assert_eq!(rig.said(chat).await, ["About quinces"]);
    rig.host.delete_chat(chat).await.unwrap();
    assert!(!rig.stop().await.is_on_disk("quince"));
}

#[tokio::test]
async fn undo_lasts_for_as_long_as_it_is_extended_and_no_longer() {
    let rig = Rig::new(&[]).await;
    let (held, left) = (rig.say(None, "Held").await, rig.say(None, "Left").await);
    for chat in [held, left] {
        rig.host.delete_chat(chat).await.unwrap();
    }
    let deleted = vitrine_host::store::now();
    until("the clock to tick", || (vitrine_host::store::now() > deleted).then_some(())).await;
    skip(Duration::from_secs(6)).await;
    rig.host.extend_undo(held).await.unwrap();
    skip(Duration::from_secs(6)).await;
    rig.host.undelete_chat(left).await.unwrap_err();
    rig.host.undelete_chat(held).await.unwrap();

    rig.host.extend_undo(held).await.unwrap();
    skip(Duration::from_secs(20)).await;
    assert_eq!(rig.said(held).await, ["Held"]);
}

#[tokio::test]
async fn the_attachments_of_a_draft_outlast_a_restart_and_go_with_their_chat() {
    let rig = Rig::new(&[]).await;
    let chat = rig.say(None, "Hello").await;
    let attached = |name: &str| DraftAttachments {
        resources: vec![NamedResource {
            server: "shop".into(),
            uri: "a:b".into(),
            name: "b".into(),
        }],
        files: vec![File {
            name: name.into(),
            mime_type: "text/plain".into(),
            base64: "YQ==".into(),
        }],
    };
    rig.host.set_draft_attachments(Some(chat), attached("quinces")).await.unwrap();
    rig.host.set_draft_attachments(None, attached("pears")).await.unwrap();
    let rig = rig.stop().await.start().await;
    assert_eq!(rig.host.draft_attachments(Some(chat)).await.unwrap(), attached("quinces"));
    assert_eq!(rig.host.draft_attachments(None).await.unwrap(), attached("pears"));
    rig.host.delete_chat(chat).await.unwrap();
    rig.host.set_draft_attachments(Some(chat), attached("medlars")).await.unwrap_err();
    let folder = rig.stop().await;
    assert_eq!(
        ["quinces", "medlars", "pears"].map(|it| folder.is_on_disk(it)),
        [false, false, true]
    );
}

#[tokio::test]
async fn drafts_outlast_a_restart_and_go_when_they_are_sent() {
    let rig = Rig::new(&[]).await;
    let chat = Some(rig.say(None, "Hello").await);
    rig.host.set_draft(chat, "here".into()).await.unwrap();
    rig.host.set_draft(None, "new".into()).await.unwrap();
    let rig = rig.stop().await.start().await;
    assert_eq!(rig.host.draft(chat).await.unwrap(), "here");
    rig.say(chat, "here").await;
    assert_eq!(
        [rig.host.draft(chat).await.unwrap(), rig.host.draft(None).await.unwrap()],
        ["", "new"]
    );
}

#[tokio::test]
async fn a_backup_adds_its_chats_whole_and_once_and_grants_nothing() {
    let old = Rig::new(&[tool("buy")]).await;
    let (chat, _) =
        old.turn(None, "buy", json!({ "item": "pear" }), Some(allow(Scope::Always))).await;
    old.say(Some(chat), "Shelved").await;
    let shelved = old.open(chat).await.0.iter().rev().nth(1).unwrap().id;
    old.say(Some(chat), Outgoing { replaces: Some(shelved), ..Outgoing::from("Medlars") }).await;
    let backup = old.folder.path("backup");
    Store::open(&old.folder.path("data"), Arc::new(drop)).unwrap().back_up(&backup).unwrap();

    let new = Rig::new(&[]).await;
    let own = new.say(None, "My own").await;
    let restore = async || new.host.restore_backup(backup.display().to_string()).await;
    assert_eq!([restore().await.unwrap(), restore().await.unwrap()], [1, 0]);
    let restored = new.host.search("medlars".into()).await.unwrap()[0].chat.id;
    let as_json = |rig: &Rig, chat| rig.host.chat_as(chat, ExportFormat::Json).unwrap();
    assert_eq!(as_json(&new, restored), as_json(&old, chat));
    new.host.switch_branch(restored, new.open(restored).await.1[0].first).await.unwrap();
    assert_eq!(new.said(restored).await, ["Go", "Shelved"]);
    assert_eq!(new.host.grants().await.unwrap(), []);

    let whole = fs::read(&backup).unwrap();
    for damaged in [&whole[..whole.len() / 2], b"not a backup", b""] {
        fs::write(&backup, damaged).unwrap();
        assert!(restore().await.unwrap_err().to_string().contains("backup"));
    }
    assert_eq!(new.said(own).await, ["My own"]);
}
