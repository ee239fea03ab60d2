//! What a backup must not hold, and what a restored file must not do.

use std::{fs, path::PathBuf, sync::Arc};

use rusqlite::Connection;
use vitrine_host::{Result, api::GrantKind, store::Store};

use crate::{
    format::{rig_of_version_1, store_of_version_1},
    rig::{Rig, holds, until},
};

fn back_up_to(rig: &Rig, name: &str) -> Result<PathBuf> {
    let path = rig.folder.path(name);
    Store::open(&rig.folder.path("data"), Arc::new(drop))?.back_up(&path).map(|()| path)
}

async fn restore(rig: &Rig, path: PathBuf) -> Result<usize> {
    rig.host.restore_backup(path.display().to_string()).await
}

/// Restores the store of version 1, after `change` was made to it.
async fn restore_changed(rig: &Rig, change: &str) -> Result<usize> {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("changed");
    store_of_version_1(&path);
    let change = format!("PRAGMA foreign_keys = OFF; {change}");
    Connection::open(&path).unwrap().execute_batch(&change).unwrap();
    restore(rig, path).await
}

#[tokio::test]
async fn a_backup_leaves_out_a_chat_that_was_just_deleted() {
    let rig = Rig::new(&[]).await;
    rig.say(None, "About medlars").await;
    rig.host.delete_chat(rig.say(None, "About quinces").await).await.unwrap();
    let backup = back_up_to(&rig, "backup").unwrap();
    assert!(holds(&backup, "medlar") && !holds(&backup, "quince"));
}

#[tokio::test]
async fn a_backup_takes_the_place_of_no_part_of_the_store() {
    let rig = Rig::new(&[]).await;
    for name in ["data/vitrine.db", "data/vitrine.db-wal"] {
        assert!(back_up_to(&rig, name).unwrap_err().to_string().contains("the store itself"));
    }
}

#[tokio::test]
async fn a_chat_that_is_restored_just_after_its_deletion_stays() {
    let rig = Rig::new(&[]).await;
    let chat = rig.say(None, "Hello").await;
    let backup = back_up_to(&rig, "backup").unwrap();
    rig.host.delete_chat(chat).await.unwrap();
    assert_eq!(restore(&rig, backup).await.unwrap(), 1);
    assert_eq!(rig.stop().await.start().await.said(chat).await, ["Hello"]);
}

#[tokio::test]
async fn the_store_of_another_folder_restores_with_what_is_still_in_its_log() {
    let (old, new) = (Rig::new(&[]).await, Rig::new(&[]).await);
    old.say(None, "Hello").await;
    assert_eq!(restore(&new, old.folder.path("data/vitrine.db")).await.unwrap(), 1);
}

#[tokio::test]
async fn no_id_in_a_backup_reaches_a_chat_that_was_there_or_uses_up_the_ids() {
    let rig = Rig::new(&[]).await;
    let own = rig.say(None, "My own").await;
    let change = "INSERT INTO entries SELECT 100, 0, 0, NULL, NULL, body FROM entries WHERE id = 1;
         INSERT INTO entries SELECT 1 << 60, 1, 0, NULL, NULL, body FROM entries WHERE id = 1;";
    restore_changed(&rig, change).await.unwrap();
    rig.say(Some(own), "More").await;
    assert_eq!(rig.said(own).await, ["My own", "More"]);
    assert!(rig.open(own).await.0.iter().all(|entry| entry.id < 100));
}

#[tokio::test]
async fn a_backup_that_is_damaged_within_is_refused_by_name_and_adds_nothing() {
    let rig = Rig::new(&[]).await;
    for change in [
        "UPDATE documents SET html = '<p>Other code, under the same hash.'",
        "UPDATE entries SET body = '{' WHERE id = 2",
        "UPDATE contents SET for_model = '7'",
        "UPDATE views SET height = -1",
        "UPDATE notes SET value = '[' WHERE key = 'instructions'",
        "DROP TABLE snapshots",
        "DROP TABLE snapshots; CREATE VIEW snapshots AS SELECT 0 AS view, x'' AS png",
    ] {
        let error = restore_changed(&rig, change).await.expect_err(change).to_string();
        assert!(error.contains("changed is not a whole") && error.len() < 300, "{error}");
        assert_eq!(rig.host.search("pears".into()).await.unwrap(), []);
    }
    assert_eq!(restore_changed(&rig, "").await.unwrap(), 2);
}

#[tokio::test]
async fn html_from_a_backup_inherits_nothing_that_the_servers_own_view_was_allowed() {
    let rig = rig_of_version_1().await;
    let allowed_to_view = async || {
        let grants = rig.host.grants().await.unwrap();
        grants.iter().filter(|it| it.allowed && it.kind == GrantKind::Origin).count()
    };
    let before = allowed_to_view().await;
    restore_changed(&rig, "UPDATE chats SET uid = uid || 'a'").await.unwrap();
    assert!(before > 0 && allowed_to_view().await == before);
    // The hash is that of no text.
    let other_html = "UPDATE chats SET uid = uid || 'b';
        UPDATE documents SET html = '', hash = 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855';
        UPDATE views SET document = (SELECT hash FROM documents)";
    restore_changed(&rig, other_html).await.unwrap();
    assert_eq!(allowed_to_view().await, 0);
}

#[tokio::test]
async fn the_copy_that_a_killed_restore_left_goes_at_the_next_start() {
    let rig = Rig::new(&[]).await;
    restore_changed(&rig, "").await.unwrap();
    let folder = rig.stop().await;
    let work = fs::read_dir(folder.path("data/work")).unwrap().next().unwrap().unwrap().path();
    fs::write(work.join("vitrine.db"), "About quinces").unwrap();
    until("the run to end", || {
        Store::open(&folder.path("data"), Arc::new(drop)).unwrap();
        (!work.exists()).then_some(())
    })
    .await;
}
