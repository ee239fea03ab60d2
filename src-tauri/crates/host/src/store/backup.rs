//! A backup is a copy of the store, without the chats that are deleted.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, TransactionBehavior};

use super::{
    Store,
    file::{FILE_NAME, PARTS, bytes_of, create_private_file, open_read_only},
    run::Run,
};
use crate::{Error, Result, api::Time};

/// Chats that are deleted later stay in that copy, so it is not kept for ever.
const KEPT_AFTER_MIGRATION: Duration = Duration::from_hours(30 * 24);

impl Store {
    /// The file appears whole or not at all, and only its owner can read it.
    pub fn back_up(&self, path: &Path) -> Result<()> {
        if self.is_part_of_store(path) {
            return Err(Error::Unusable(
                "A backup cannot take the place of the store itself.".into(),
            ));
        }
        let folder =
            path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = tempfile::NamedTempFile::new_in(folder).map_err(Error::file(path))?;
        let fill = || {
            // A connection of its own, so that chats go on meanwhile.
            copy(&open_read_only(&self.path())?, draft.path())?;
            let mut copied = Connection::open(draft.path())?;
            copied.execute_batch(
                "PRAGMA journal_mode = MEMORY; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;",
            )?;
            self.transact(&mut copied, TransactionBehavior::Immediate, |tx| {
                tx.purge_chats(Time::MAX)
            })
        };
        fill().map_err(|error| error.in_store(path))?;
        draft.as_file().sync_all().map_err(Error::file(path))?;
        draft.persist(path).map(drop).map_err(|error| Error::file(path)(error.error))
    }

    fn is_part_of_store(&self, path: &Path) -> bool {
        let Ok(path) = fs::canonicalize(path) else { return false };
        PARTS
            .iter()
            .any(|part| fs::canonicalize(self.data_dir.join(part)).is_ok_and(|it| it == path))
    }
}

/// The copy is a store in the old format, which the older release opens.
pub(super) fn keep_before_migration(
    source: &Connection,
    format: usize,
    data_dir: &Path,
    run: &Run,
) -> Result<()> {
    let (work, path) = (run.temporary_folder()?, path_for(format, data_dir));
    let draft = work.path().join(FILE_NAME);
    create_private_file(&draft)?;
    copy(source, &draft)?;
    let synced = File::options().write(true).open(&draft).and_then(|file| file.sync_all());
    synced.and_then(|()| fs::rename(&draft, &path)).map_err(Error::file(&path))?;
    // The name must be on the disk before the migration is. Not every system can sync a folder.
    File::open(data_dir).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

pub(super) fn remove_expired(data_dir: &Path, latest_format: usize) {
    for path in (1..latest_format).map(|format| path_for(format, data_dir)) {
        let made_at = fs::metadata(&path).and_then(|file| file.modified());
        if made_at.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_AFTER_MIGRATION)) {
            fs::remove_file(path).ok();
        }
    }
}

fn path_for(format: usize, data_dir: &Path) -> PathBuf {
    data_dir.join(format!("format-{format}.backup"))
}

/// Unlike a copy of the file, this takes in what is still in its write-ahead log.
pub(super) fn copy(source: &Connection, to: &Path) -> rusqlite::Result<()> {
    source.execute("VACUUM INTO CAST(? AS TEXT)", [bytes_of(to)]).map(drop)
}
