//! A damaged store is kept aside as it is, and what can be read of it is carried over.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use rusqlite::Connection;
use tempfile::TempDir;
use vitrine_host::{Error, Result, api::Damage, store::Store};

use crate::format::{assert_chats_are_whole, folder_of_version_1, store_of_version_1};

const PAGE: usize = 4096;

fn open(data: &Path) -> Result<Store> {
    Store::open(data, Arc::new(drop))
}

fn damage_of(store: &Store) -> Option<Damage> {
    store.read(|tx| tx.damage()).unwrap()
}

fn whole_store() -> Vec<u8> {
    let data = TempDir::new().unwrap();
    store_of_version_1(&data.path().join("vitrine.db"));
    drop(open(data.path()).unwrap());
    fs::read(data.path().join("vitrine.db")).unwrap()
}

fn folder_with(bytes: &[u8]) -> (TempDir, PathBuf) {
    let data = TempDir::new().unwrap();
    let file = data.path().join("vitrine.db");
    fs::write(&file, bytes).unwrap();
    (data, file)
}

fn spoil_page(file: &Path, page: usize) {
    let mut bytes = fs::read(file).unwrap();
    bytes[page * PAGE..][..PAGE].fill(0xAA);
    fs::write(file, bytes).unwrap();
}

fn spoil_table(file: &Path, table: &str) {
    let sql = "SELECT rootpage - 1 FROM sqlite_schema WHERE name = ?";
    let page: u32 =
        Connection::open(file).unwrap().query_row(sql, [table], |it| it.get(0)).unwrap();
    spoil_page(file, page as usize);
}

#[test]
fn a_damaged_store_is_kept_as_it_is_and_named_with_its_cause() {
    let whole = whole_store();
    let filled = |range: std::ops::Range<usize>, byte| {
        let mut bytes = whole.clone();
        bytes[range].fill(byte);
        bytes
    };
    for (bytes, cause, chats_saved) in [
        (b"Somebody's letter, saved under the wrong name.".to_vec(), "not a database", 0),
        (filled(PAGE..whole.len(), 0xAA), "malformed", 0),
        (whole[..PAGE * 2].to_vec(), "malformed", 0),
        // These four bytes are the format's number, and these the number of pages.
        (filled(60..64, 0), "format number", 2),
        (filled(30..31, 1), "malformed", 2),
    ] {
        let (data, _) = folder_with(&bytes);
        let damage = damage_of(&open(data.path()).unwrap()).expect(cause);
        assert!(damage.cause.contains(cause) && damage.chats_saved == chats_saved, "{damage:?}");
        assert!(fs::read(Path::new(&damage.folder).join("vitrine.db")).unwrap() == bytes);
        assert_eq!(damage_of(&open(data.path()).unwrap()), Some(damage));
    }
}

#[test]
fn its_log_is_kept_with_it() {
    let (live, file) = folder_with(&whole_store());
    let writer = Connection::open(&file).unwrap();
    writer.execute("UPDATE chats SET title = 'Only in the log'", []).unwrap();
    let log = fs::read(live.path().join("vitrine.db-wal")).unwrap();
    let mut spoilt = fs::read(&file).unwrap();
    spoilt[PAGE..].fill(0xAA);
    for bytes in [spoilt, Vec::new()] {
        let (data, _) = folder_with(&bytes);
        fs::write(data.path().join("vitrine.db-wal"), &log).unwrap();
        let folder = PathBuf::from(damage_of(&open(data.path()).unwrap()).unwrap().folder);
        assert!(fs::read(folder.join("vitrine.db")).unwrap() == bytes);
        assert!(fs::read(folder.join("vitrine.db-wal")).unwrap() == log);
    }
}

#[test]
fn whichever_page_is_spoilt_a_whole_store_comes_of_it() {
    let whole = whole_store();
    let mut random = fastrand::Rng::with_seed(1);
    for page in random.choose_multiple(0..whole.len() / PAGE, 12) {
        let (data, file) = folder_with(&whole);
        spoil_page(&file, page);
        fs::write(data.path().join("suspected"), "").unwrap();
        assert!(damage_of(&open(data.path()).unwrap()).is_some(), "page {page}");
        let sql = Connection::open(&file).unwrap();
        let verdict: String = sql.query_row("PRAGMA integrity_check", [], |it| it.get(0)).unwrap();
        assert_eq!(verdict, "ok");
        assert!(!sql.prepare("PRAGMA foreign_key_check").unwrap().exists([]).unwrap());
    }
}

#[test]
fn a_bad_page_of_a_minor_table_costs_no_chat_that_is_whole_without_it() {
    // One of the two chats has a call that only the journal can settle.
    for (table, chats_saved) in [("snapshots", 2), ("grants", 2), ("sent_calls", 1)] {
        let (data, file) = folder_with(b"");
        store_of_version_1(&file);
        spoil_table(&file, table);
        fs::write(data.path().join("suspected"), "").unwrap();
        let damage = damage_of(&open(data.path()).unwrap()).unwrap();
        assert_eq!(damage.chats_saved, chats_saved, "{table}");
    }
}

#[tokio::test]
async fn chats_and_grants_that_can_be_read_come_over_whole() {
    let folder = folder_of_version_1().await;
    spoil_table(&folder.path("data/vitrine.db"), "unfinished_entries");
    let rig = folder.start().await;
    assert_eq!(rig.host.setup().damage.unwrap().chats_saved, 2);
    assert_chats_are_whole(&rig).await;
    let host = &rig.host;
    assert!(!host.grants().await.unwrap().is_empty());
    host.dismiss_damage().await.unwrap();
    assert_eq!(host.setup().damage, None);
}

#[tokio::test]
async fn a_chat_that_would_stop_every_start_is_left_behind_alone() {
    let folder = folder_of_version_1().await;
    folder.sql().execute("UPDATE entries SET body = '{' WHERE run IS NOT NULL", []).unwrap();
    let rig = folder.start().await;
    assert_eq!(rig.host.setup().damage.unwrap().chats_saved, 1);
    assert!(rig.host.open_chat(1).await.is_ok() && rig.host.open_chat(2).await.is_err());
    assert!(rig.say(None, "Hello").await > 3);
}

#[test]
fn damage_found_later_is_dealt_with_once_nobody_has_the_store_open() {
    let (data, file) = folder_with(&whole_store());
    spoil_table(&file, "storage_items");
    let first = open(data.path()).unwrap();
    let uri: String = Connection::open(&file)
        .and_then(|sql| sql.query_row("SELECT uri FROM storages", [], |it| it.get(0)))
        .unwrap();
    let error = first.read(|tx| tx.storage("shop", &uri)).unwrap_err();
    assert!(matches!(error, Error::Damaged { .. }) && error.to_string().contains("start it again"));

    assert_eq!(damage_of(&open(data.path()).unwrap()), None);
    drop(first);
    let store = open(data.path()).unwrap();
    assert_eq!(damage_of(&store).unwrap().chats_saved, 2);
    assert!(store.read(|tx| tx.storage("shop", &uri)).unwrap().is_empty());
}

#[test]
fn a_store_that_another_process_has_open_is_not_moved() {
    let (data, file) = folder_with(&whole_store());
    let _first = open(data.path()).unwrap();
    Connection::open(&file).unwrap().pragma_update(None, "user_version", 0).unwrap();
    assert!(matches!(open(data.path()), Err(Error::Damaged { .. })));
}

#[test]
fn a_move_that_a_crash_cut_short_is_finished() {
    let (data, file) = folder_with(b"Damaged");
    let folder = data.path().join("damaged-earlier");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("replacement"), whole_store()).unwrap();
    fs::write(data.path().join("vitrine.db-wal"), "Its log").unwrap();
    fs::rename(file, folder.join("vitrine.db")).unwrap();
    assert!(open(data.path()).unwrap().read(|tx| tx.view_document(3)).unwrap().is_some());
    assert_eq!(fs::read(folder.join("vitrine.db-wal")).unwrap(), b"Its log");
}

#[test]
fn nothing_else_is_taken_for_damage() {
    let is_untouched = |data: &Path| {
        let mut names = fs::read_dir(data).unwrap().map(|it| it.unwrap().file_name());
        names.all(|name| !name.to_string_lossy().starts_with("damaged"))
    };
    let (data, _) = folder_with(&whole_store());
    fs::write(data.path().join("suspected"), "").unwrap();
    open(data.path()).unwrap();
    assert!(is_untouched(data.path()) && !data.path().join("suspected").exists());

    let (data, file) = folder_with(b"");
    Connection::open(&file).unwrap().execute_batch("CREATE TABLE recipes (name)").unwrap();
    let before = fs::read(&file).unwrap();
    assert!(open(data.path()).err().unwrap().to_string().contains("another program"));
    assert!(is_untouched(data.path()) && fs::read(&file).unwrap() == before);

    // As with a file that may not be opened, which root cannot be given.
    fs::remove_file(&file).unwrap();
    fs::create_dir(&file).unwrap();
    assert!(matches!(open(data.path()), Err(Error::Store { .. })) && is_untouched(data.path()));
}
