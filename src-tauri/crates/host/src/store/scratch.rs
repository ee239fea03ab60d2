//! The store of `vitrine test`, whose chats and views live in memory alone.

use std::path::Path;

use super::{
    Store,
    file::{bytes_of, connect},
};
use crate::{EventSink, Result};

impl Store {
    /// It starts with the user's lasting grants and blocks, and shares their audit log and notes.
    pub(crate) fn open_scratch(data_dir: &Path, events: EventSink) -> Result<Self> {
        let mut store = Self::open(data_dir, events)?;
        let path = store.path();
        let scratch = connect(Path::new(":memory:"), &path)?;
        scratch.execute("ATTACH CAST(? AS TEXT) AS kept", [bytes_of(&path)])?;
        // SQLite looks in the attached file for a table that the main one lacks.
        scratch.execute_batch(
            "PRAGMA kept.synchronous = NORMAL; PRAGMA kept.secure_delete = ON;
             DROP TABLE main.audit; DROP TABLE main.notes;
             INSERT INTO main.grants SELECT * FROM kept.grants WHERE chat IS NULL AND instance IS NULL;",
        )?;
        (*store.connection.get_mut(), store.is_scratch) = (scratch, true);
        Ok(store)
    }
}
