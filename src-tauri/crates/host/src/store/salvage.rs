//! Filling a new store with what can still be read of a damaged one. A chat comes whole or not at all.

use std::{collections::BTreeSet, path::Path};

use rusqlite::{Connection, Params, params_from_iter, types::Value};

use super::{
    Store, Tx,
    file::{MIGRATIONS, format_of, open_read_only},
    json,
};
use crate::{Error, Result, api::ChatId};

const OF_ENTRIES: &str = "IN (SELECT id FROM entries WHERE chat = ?)";

impl Store {
    /// Gives the number of chats that were saved. The damaged file is only read.
    pub(super) fn salvage(&self, damaged: &Path) -> Result<usize> {
        // SQLite would delete the log of an empty file.
        if damaged.metadata().map_err(Error::file(damaged))?.len() == 0 {
            return Ok(0);
        }
        let source = open_read_only(damaged).map_err(|it| Error::Sql(it).in_store(damaged))?;
        // With this, SQLite reads what is left of a file that was cut short.
        source.execute_batch("PRAGMA writable_schema = ON").ok();
        let is_readable = |format| !(1..MIGRATIONS.len()).contains(&format);
        if !format_of(&source).is_ok_and(is_readable) {
            return Ok(0);
        }
        let whole = |table, condition| self.save(|tx| tx.copy_rows(&source, table, condition, []));
        // First, so that the ids of lost chats are not used again.
        whole("sqlite_sequence", "true")?;
        whole("notes", "json_valid(value)")?;
        whole("grants", "chat IS NULL AND instance IS NULL")?;
        whole("storages", "true")?;
        whole("storage_items", "true")?;
        whole("audit", "true")?;
        for chat in chats_in(&source) {
            self.save(|tx| tx.copy_chat(&source, chat))?;
        }
        self.write(|tx| {
            tx.run("UPDATE audit SET detail = NULL WHERE chat NOT IN (SELECT id FROM chats)", [])?;
            Ok(tx.chats()?.len())
        })
    }

    fn save(&self, copy: impl FnOnce(&Tx) -> Result<()>) -> Result<()> {
        if_readable(self.write(copy))
    }
}

/// Leaves out what cannot be read, but fails if there is no room for it.
fn if_readable(copied: Result<()>) -> Result<()> {
    copied.or_else(|error| if error.is_disk_full() { Err(error) } else { Ok(()) })
}

/// Each list is read up to its first damage, and from both ends.
fn chats_in(source: &Connection) -> BTreeSet<ChatId> {
    let mut chats = BTreeSet::new();
    for list in ["SELECT id FROM chats", "SELECT DISTINCT chat FROM entries"] {
        for order in ["ASC", "DESC"] {
            if let Ok(mut statement) = source.prepare(&format!("{list} ORDER BY 1 {order}"))
                && let Ok(rows) = statement.query_map([], |row| row.get::<_, ChatId>(0))
            {
                chats.extend(rows.map_while(Result::ok));
            }
        }
    }
    chats
}

impl Tx<'_> {
    fn copy_chat(&self, source: &Connection, chat: ChatId) -> Result<()> {
        let copy = |table, condition: &str| self.copy_rows(source, table, condition, [chat]);
        copy("chats", "id = ?")?;
        copy("entries", "chat = ?")?;
        copy("documents", "hash IN (SELECT document FROM views WHERE chat = ?)")?;
        copy("branches", "chat = ?")?;
        copy("views", "chat = ?")?;
        copy("chunks", &format!("entry {OF_ENTRIES}"))?;
        copy("contents", &format!("entry {OF_ENTRIES}"))?;
        // A chat is whole without these, and one bad page of theirs is in the way of every chat.
        if_readable(copy("snapshots", &format!("view {OF_ENTRIES}")))?;
        if_readable(copy("grants", "chat = ?"))?;
        if_readable(copy("grants", &format!("instance {OF_ENTRIES}")))?;
        // Without the journal, an unfinished call that was sent would be shown as cancelled.
        let unfinished = "SELECT 1 FROM entries WHERE chat = ? AND run IS NOT NULL";
        let journal = copy("sent_calls", "chat = ?");
        match self.one(unfinished, [chat], |_| Ok(()))? {
            Some(()) => journal?,
            None => if_readable(journal)?,
        }
        // What SQLite could read may be garbled all the same.
        self.all("SELECT options FROM chats WHERE id = ?", [chat], |row| {
            json::<crate::api::ChatOptions>(row, 0)
        })?;
        self.read_whole(chat)?;
        self.recover()
    }

    fn copy_rows(
        &self,
        source: &Connection,
        table: &str,
        condition: &str,
        params: impl Params,
    ) -> Result<()> {
        let mut select = source.prepare(&format!("SELECT * FROM {table} WHERE {condition}"))?;
        let columns = select.column_count();
        // Chats share documents.
        let insert = format!(
            "INSERT INTO {table} VALUES ({}) ON CONFLICT DO NOTHING",
            vec!["?"; columns].join(", ")
        );
        let mut rows = select.query(params)?;
        while let Some(row) = rows.next()? {
            let values: Vec<Value> =
                (0..columns).map(|it| row.get(it)).collect::<Result<_, _>>()?;
            self.run(&insert, params_from_iter(values))?;
        }
        Ok(())
    }
}
