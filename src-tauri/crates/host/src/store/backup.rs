//! A backup is a copy of the store. Restoring one adds its chats, and removes or replaces nothing.

use std::{fs, path::Path};

use rusqlite::{Connection, OpenFlags};

use super::{APPLICATION_ID, FILE_NAME, Store, Tx, connect, json};
use crate::{Error, Result, api::Event};

/// `:c`, `:e` and `:s` lift the ids of chats, entries and storages above all that this store has used.
const COPY: &[&str] = &[
    "INSERT INTO chats SELECT id + :c, uid, title, updated_at, pinned, NULL, options, loaded_tools, draft
     FROM backup.chats WHERE deleted_at IS NULL AND uid NOT IN (SELECT uid FROM main.chats)",
    "INSERT INTO entries SELECT id + :e, chat + :c, created_at, shelved + :e, iif(run IS NULL, NULL, 'restored'), body
     FROM backup.entries WHERE chat + :c IN (SELECT id FROM main.chats)",
    "INSERT INTO branches SELECT first + :e, chat + :c, iif(after, after + :e, 0)
     FROM backup.branches WHERE chat + :c IN (SELECT id FROM main.chats)",
    "INSERT INTO sent_calls (run, chat, entry, call) SELECT 'restored', chat + :c, entry + :e, call
     FROM backup.sent_calls WHERE chat + :c IN (SELECT id FROM main.chats)",
    "INSERT INTO chunks (entry, is_thought, text) SELECT entry + :e, is_thought, text
     FROM backup.chunks WHERE entry + :e IN (SELECT id FROM main.entries) ORDER BY id",
    "INSERT INTO contents SELECT entry + :e, created_at, for_model, whole
     FROM backup.contents WHERE entry + :e IN (SELECT id FROM main.entries)",
    "INSERT OR IGNORE INTO documents SELECT * FROM backup.documents",
    "INSERT INTO views SELECT id + :e, chat + :c, server, tool, uri, height, collapsed, closed, prefers_border,
         document, dialect, meta, model_context, definition, state
     FROM backup.views WHERE id + :e IN (SELECT id FROM main.entries)",
    "INSERT INTO snapshots SELECT view + :e, png FROM backup.snapshots WHERE view + :e IN (SELECT id FROM main.views)",
    "INSERT OR IGNORE INTO notes SELECT * FROM backup.notes WHERE key IN ('instructions', 'draft')",
    "INSERT OR IGNORE INTO storages SELECT id + :s, server, uri, bytes FROM backup.storages",
    "INSERT INTO storage_items SELECT storage + :s, key, value
     FROM backup.storage_items WHERE storage + :s IN (SELECT id FROM main.storages)",
];

impl Store {
    /// The file appears whole or not at all, and only its owner can read it.
    pub fn back_up(&self, path: &Path) -> Result<()> {
        let store = self.data_dir.join(FILE_NAME);
        if fs::canonicalize(path)
            .is_ok_and(|path| fs::canonicalize(&store).is_ok_and(|it| it == path))
        {
            return Err(Error::Unusable(
                "A backup cannot take the place of the store itself.".into(),
            ));
        }
        let folder =
            path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = tempfile::NamedTempFile::new_in(folder).map_err(Error::file(path))?;
        // A connection of its own, so that chats go on meanwhile.
        let source = Connection::open_with_flags(store, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        source.execute("VACUUM INTO ?", [draft.path().to_string_lossy()])?;
        draft.as_file().sync_all().map_err(Error::file(path))?;
        draft.persist(path).map(drop).map_err(|error| Error::file(path)(error.error))
    }

    /// Gives the number of chats added. Grants stay behind: a file must not be able to allow anything.
    pub fn restore(&self, path: &Path) -> Result<usize> {
        let folder =
            tempfile::TempDir::new_in(&self.data_dir).map_err(Error::file(&self.data_dir))?;
        let copy = folder.path().join(FILE_NAME);
        let bytes = fs::File::open(path)
            .and_then(|mut from| std::io::copy(&mut from, &mut fs::File::create(&copy)?));
        bytes.map_err(Error::file(path))?;
        let id =
            Connection::open(&copy)?.pragma_query_value(None, "application_id", |row| row.get(0));
        if id != Ok(APPLICATION_ID) {
            return Err(Error::Unusable(format!(
                "{} is not a whole Vitrine backup.",
                path.display()
            )));
        }
        drop(connect(&copy).map_err(|cause| Error::opening(path, cause))?);

        self.connection.lock().execute("ATTACH ? AS backup", [copy.to_string_lossy()])?;
        let added = self.write_durably(|tx| tx.copy_backup());
        self.connection.lock().execute("DETACH backup", [])?;
        added
    }
}

impl Tx<'_> {
    fn copy_backup(&self) -> Result<usize> {
        let highest = |sql: &str| {
            self.one(sql, [], |row| row.get::<_, i64>(0)).map(Option::unwrap_or_default)
        };
        let entries = highest("SELECT seq FROM main.sqlite_sequence WHERE name = 'entries'")?;
        let lifts = [
            (":c", highest("SELECT seq FROM main.sqlite_sequence WHERE name = 'chats'")?),
            (":e", entries),
            (":s", highest("SELECT id FROM main.storages ORDER BY id DESC LIMIT 1")?),
        ];
        let mut added = None;
        for sql in COPY {
            let mut statement = self.sql.prepare(sql)?;
            for (name, lift) in lifts {
                if let Some(index) = statement.parameter_index(name)? {
                    statement.raw_bind_parameter(index, lift)?;
                }
            }
            added.get_or_insert(statement.raw_execute()?);
        }
        // Reading each entry also refuses a backup that holds a damaged one.
        let sql = "SELECT id, body FROM main.entries WHERE id > ?";
        for (id, body) in self.all(sql, [entries], |row| Ok((row.get(0)?, json(row, 1)?)))? {
            self.index(id, &body)?;
        }
        self.remove_unused_documents()?;
        self.recover()?;
        self.emit(Event::Chats { chats: self.chats()? });
        Ok(added.unwrap_or(0))
    }
}
