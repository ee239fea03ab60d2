//! A backup is a copy of the store, without the chats that are deleted.

use std::{fs, path::Path};

use rusqlite::{Connection, TransactionBehavior};

use super::{
    Store,
    file::{FILE_NAME, bytes_of, open_read_only},
};
use crate::{Error, Result, api::Time};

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
        ["", "-wal", "-shm"].iter().any(|ending| {
            let part = self.data_dir.join(format!("{FILE_NAME}{ending}"));
            fs::canonicalize(part).is_ok_and(|part| part == path)
        })
    }
}

/// Unlike a copy of the file, this takes in what is still in its write-ahead log.
pub(super) fn copy(source: &Connection, to: &Path) -> rusqlite::Result<()> {
    source.execute("VACUUM INTO CAST(? AS TEXT)", [bytes_of(to)]).map(drop)
}
