//! Restoring a backup adds its chats and replaces nothing. The file is untrusted.

use std::{fs, path::Path};

use rusqlite::{Connection, ErrorCode};
use serde_json::Value;

use super::{
    Deed, Json, Store, Tx,
    backup::copy,
    file::{FILE_NAME, bytes_of, connect, is_ours, open_read_only},
    json,
};
use crate::{
    Error, Result,
    api::{AuditKind, ChatId, Event, GrantKind},
    text::sha256,
};

/// A chat whose deletion can still be undone would be taken as present, and then purged.
const UNDELETE: &str = "UPDATE main.chats SET deleted_at = NULL WHERE deleted_at IS NOT NULL
    AND uid IN (SELECT uid FROM backup.chats WHERE deleted_at IS NULL)";

/// What is added gets the next free ids, in its old order. Every row comes through these tables,
/// so none can land in a chat or a storage that was here before.
const NUMBER: &str = "
    CREATE TEMP TABLE chat_ids (was INTEGER PRIMARY KEY, id INTEGER);
    CREATE TEMP TABLE entry_ids (was INTEGER PRIMARY KEY, id INTEGER, chat INTEGER);
    CREATE TEMP TABLE storage_ids (was INTEGER PRIMARY KEY, id INTEGER);
    INSERT INTO chat_ids
    SELECT id, row_number() OVER (ORDER BY id) + coalesce((SELECT seq FROM main.sqlite_sequence WHERE name = 'chats'), 0)
    FROM backup.chats WHERE deleted_at IS NULL AND uid NOT IN (SELECT uid FROM main.chats);
    INSERT INTO entry_ids
    SELECT old.id, row_number() OVER (ORDER BY old.id) + coalesce((SELECT seq FROM main.sqlite_sequence WHERE name = 'entries'), 0), c.id
    FROM backup.entries old JOIN chat_ids c ON c.was = old.chat;
    INSERT INTO storage_ids
    SELECT id, row_number() OVER (ORDER BY id) + coalesce((SELECT max(id) FROM main.storages), 0)
    FROM backup.storages old
    WHERE NOT EXISTS (SELECT 1 FROM main.storages own WHERE own.server = old.server AND own.uri = old.uri);";

/// HTML from a file must not inherit what the user allowed the server's own view.
/// The pin of its HTML stays, or the file's would be pinned as the first that was seen.
const REVOKE: &str = "DELETE FROM main.grants WHERE allowed AND chat IS NULL AND instance IS NULL
    AND kind != ? AND (server, view) IN (
        SELECT server, uri FROM (
            SELECT server, uri, document FROM backup.views JOIN entry_ids e ON e.was = views.id
            WHERE document IS NOT NULL
            EXCEPT SELECT server, uri, document FROM main.views))
    RETURNING server, name";

const COPY: &str = "
    INSERT INTO main.chats SELECT c.id, uid, title, updated_at, pinned, NULL, options, loaded_tools, draft
    FROM backup.chats old JOIN chat_ids c ON c.was = old.id;
    INSERT INTO main.entries
    SELECT e.id, e.chat, created_at, (SELECT id FROM entry_ids WHERE was = shelved), iif(run IS NULL, NULL, 'restored'), body
    FROM backup.entries old JOIN entry_ids e ON e.was = old.id;
    INSERT INTO main.branches SELECT e.id, e.chat, coalesce((SELECT id FROM entry_ids WHERE was = after), 0)
    FROM backup.branches JOIN entry_ids e ON e.was = first;
    INSERT INTO main.sent_calls (run, chat, entry, call)
    SELECT 'restored', c.id, (SELECT id FROM entry_ids WHERE was = entry), call
    FROM backup.sent_calls JOIN chat_ids c ON c.was = chat;
    INSERT INTO main.chunks (entry, is_thought, text) SELECT e.id, is_thought, text
    FROM backup.chunks old JOIN entry_ids e ON e.was = entry ORDER BY old.id;
    INSERT INTO main.contents SELECT e.id, created_at, for_model, whole
    FROM backup.contents JOIN entry_ids e ON e.was = entry;
    INSERT OR IGNORE INTO main.documents SELECT hash, html FROM backup.documents;
    INSERT INTO main.views SELECT e.id, e.chat, server, tool, uri, height, collapsed, closed,
        prefers_border, document, dialect, meta, model_context, definition, state
    FROM backup.views old JOIN entry_ids e ON e.was = old.id;
    INSERT INTO main.snapshots SELECT e.id, png FROM backup.snapshots JOIN entry_ids e ON e.was = view;
    INSERT OR IGNORE INTO main.notes SELECT key, value FROM backup.notes WHERE key IN ('instructions', 'draft');
    INSERT INTO main.storages SELECT s.id, server, uri, bytes
    FROM backup.storages old JOIN storage_ids s ON s.was = old.id;
    INSERT INTO main.storage_items SELECT s.id, key, value
    FROM backup.storage_items JOIN storage_ids s ON s.was = storage;";

const TIDY: &str = "DROP TABLE chat_ids; DROP TABLE entry_ids; DROP TABLE storage_ids;";

impl Store {
    /// Gives the number of chats added. Grants stay behind: a file must not be able to allow anything.
    pub fn restore(&self, path: &Path) -> Result<usize> {
        fs::metadata(path).map_err(Error::file(path))?;
        let folder = self.run.temporary_folder()?;
        let copied = folder.path().join(FILE_NAME);
        let restore = || {
            let source = open_read_only(path)?;
            check(&source, path)?;
            copy(&source, &copied)?;
            drop(connect(&copied, path)?);

            let mut connection = self.connection.lock();
            connection.execute("ATTACH CAST(? AS TEXT) AS backup", [bytes_of(&copied)])?;
            let added = self.transact_durably(&mut connection, |tx| tx.copy_backup(path));
            connection.execute("DETACH backup", [])?;
            added
        };
        restore().map_err(|error| match error {
            Error::Sql(cause) if !is_the_machines_fault(&cause) => not_whole(path, cause),
            error => error.in_store(&self.path()),
        })
    }
}

fn check(source: &Connection, path: &Path) -> Result<()> {
    // In a table's place, either could run for ever.
    let computed =
        "SELECT 1 FROM pragma_table_list WHERE type IN ('view', 'virtual') AND name != 'search'";
    match is_ours(source)? && !source.prepare(computed)?.exists([])? {
        true => Ok(()),
        false => Err(not_whole(path, "Vitrine did not write it")),
    }
}

fn not_whole(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Unusable(format!("{} is not a whole Vitrine backup. Cause: {cause}.", path.display()))
}

fn is_the_machines_fault(error: &rusqlite::Error) -> bool {
    use ErrorCode::{DatabaseBusy, DiskFull, SystemIoFailure};
    matches!(error.sqlite_error_code(), Some(DatabaseBusy | DiskFull | SystemIoFailure))
}

impl Tx<'_> {
    fn copy_backup(&self, path: &Path) -> Result<usize> {
        // A view is drawn from whatever HTML is kept under its hash.
        let is_true = self.all("SELECT hash, html FROM backup.documents", [], |row| {
            Ok(row.get::<_, String>(0)? == sha256(row.get::<_, String>(1)?))
        })?;
        if is_true.contains(&false) {
            return Err(not_whole(path, "the HTML of a view does not match its hash"));
        }
        let undeleted = self.run(UNDELETE, [])?;
        self.sql.execute_batch(NUMBER)?;
        let revoked: Vec<(String, String)> =
            self.all(REVOKE, [Json(GrantKind::Html)], |row| Ok((row.get(0)?, row.get(1)?)))?;
        for (server, name) in &revoked {
            self.audit(Deed::new(AuditKind::Grant, server, name), "revoked", &[])?;
        }
        self.sql.execute_batch(COPY)?;
        let added = self.read_added()?;
        self.sql.execute_batch(TIDY)?;
        self.remove_unused_documents()?;
        self.recover()?;
        self.emit(Event::Chats { chats: self.chats()? });
        self.emit(Event::GrantsChanged);
        Ok(undeleted + added)
    }

    /// Indexes the chats that were added and counts them. Damage shows now, and not at every later turn.
    fn read_added(&self) -> Result<usize> {
        let chats = self.all("SELECT id FROM chat_ids", [], |row| row.get(0))?;
        chats.iter().try_for_each(|chat| self.read_whole(*chat))?;
        let sql = "SELECT value FROM main.notes WHERE key IN ('instructions', 'draft')";
        self.all(sql, [], |row| json::<String>(row, 0).map(drop))?;
        Ok(chats.len())
    }

    /// Indexes a chat that came from another file, and fails if any of it cannot be read.
    pub(super) fn read_whole(&self, chat: ChatId) -> Result<()> {
        self.loaded_tools(chat)?;
        self.views(chat)?;
        for id in
            self.all("SELECT id FROM main.entries WHERE chat = ?", [chat], |row| row.get(0))?
        {
            self.index(id, &self.entry(id)?.body)?;
        }
        let sql =
            "SELECT for_model FROM main.contents JOIN main.entries ON id = entry WHERE chat = ?";
        self.all(sql, [chat], |row| json::<Vec<Value>>(row, 0).map(drop)).map(drop)
    }
}
