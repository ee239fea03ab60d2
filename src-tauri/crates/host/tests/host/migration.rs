//! What a release with one more migration does to today's store, and what today's does to that one's.

use std::{
    fs::{self, File},
    path::Path,
    sync::Arc,
    time::{Duration, SystemTime},
};

use rusqlite::Connection;
use tempfile::TempDir;
use vitrine_host::{
    Error, Result,
    store::{MIGRATIONS, Store},
};

use crate::format::store_of_version_1;

const SHOUT: &str = "UPDATE chats SET title = upper(title)";

fn todays_store() -> TempDir {
    let data = TempDir::new().unwrap();
    store_of_version_1(&data.path().join("vitrine.db"));
    open_with(&data, &[]).unwrap();
    data
}

fn open_with(data: &TempDir, further: &[&str]) -> Result<Store> {
    Store::open_with(data.path(), Arc::new(drop), &[MIGRATIONS, further].concat())
}

fn backup_in(data: &TempDir) -> std::path::PathBuf {
    data.path().join(format!("format-{}.backup", MIGRATIONS.len()))
}

fn title_and_format(file: &Path) -> (String, usize) {
    let sql = "SELECT title, user_version FROM chats, pragma_user_version WHERE id = 1";
    let read = |row: &rusqlite::Row| Ok((row.get(0)?, row.get::<_, u32>(1)? as usize));
    Connection::open(file).unwrap().query_row(sql, [], read).unwrap()
}

#[test]
fn a_store_is_backed_up_before_it_is_migrated_and_the_copy_goes_after_30_days() {
    let data = todays_store();
    let (file, backup) = (data.path().join("vitrine.db"), backup_in(&data));
    assert!(!backup.exists());
    let writer = Connection::open(&file).unwrap();
    writer.execute("UPDATE chats SET title = 'In the log'", []).unwrap();
    open_with(&data, &[SHOUT]).unwrap();
    assert_eq!(title_and_format(&file), ("IN THE LOG".into(), MIGRATIONS.len() + 1));
    assert_eq!(title_and_format(&backup), ("In the log".into(), MIGRATIONS.len()));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&backup.metadata().unwrap()) & 0o77, 0);

    for (days, is_kept) in [(29, true), (31, false)] {
        let made_at = SystemTime::now() - Duration::from_hours(24 * days);
        File::options().write(true).open(&backup).unwrap().set_modified(made_at).unwrap();
        open_with(&data, &[SHOUT]).unwrap();
        assert_eq!(backup.exists(), is_kept);
    }
}

#[test]
fn a_store_stays_as_it_was_if_it_is_in_use_or_its_backup_or_a_migration_fails() {
    let data = todays_store();
    let file = data.path().join("vitrine.db");
    let before = title_and_format(&file);
    let refusal = |further: &[&str]| open_with(&data, further).err().unwrap().to_string();

    let older = open_with(&data, &[]).unwrap();
    assert!(refusal(&[SHOUT]).contains("an older Vitrine is using it"));
    drop(older);
    fs::create_dir(backup_in(&data)).unwrap();
    assert!(refusal(&[SHOUT]).contains(".backup"));
    fs::remove_dir(backup_in(&data)).unwrap();
    assert!(refusal(&[SHOUT, "DROP TABLE nothing_such"]).contains("nothing_such"));
    assert_eq!(title_and_format(&file), before);
}

#[test]
fn a_later_store_is_refused_with_the_log_that_its_crash_left_untouched() {
    let (later, data) = (todays_store(), TempDir::new().unwrap());
    let _running = open_with(&later, &[SHOUT]).unwrap();
    let parts = ["vitrine.db", "vitrine.db-wal"];
    let read = |folder: &TempDir| parts.map(|part| fs::read(folder.path().join(part)).unwrap());
    let before = read(&later);
    assert!(!before[1].is_empty());
    for (part, bytes) in parts.iter().zip(&before) {
        fs::write(data.path().join(part), bytes).unwrap();
    }
    assert!(matches!(open_with(&data, &[]), Err(Error::NewerStore(_))));
    assert!(read(&data) == before);
}
