//! The other ways that a chat went on. Their entries stay, marked as shelved.

use super::Tx;
use crate::{
    Error, Result,
    api::{Branch, ChatId, EntryId, Event},
};

impl Tx<'_> {
    /// The whole transcript anew, with its branches.
    pub(crate) fn emit_transcript(&self, chat: ChatId) -> Result<()> {
        self.emit(Event::Transcript { chat, entries: self.entries(chat)? });
        let sql = "SELECT after, first FROM branches WHERE chat = ? AND NOT EXISTS (
                       SELECT 1 FROM entries WHERE id = after AND shelved IS NOT NULL) ORDER BY first";
        let branches =
            self.all(sql, [chat], |row| Ok(Branch { after: row.get(0)?, first: row.get(1)? }))?;
        self.emit(Event::Branches { chat, branches });
        Ok(())
    }

    /// The entry of the transcript that `entry` follows, or 0.
    pub(crate) fn entry_before(&self, chat: ChatId, entry: EntryId) -> Result<EntryId> {
        let sql = "SELECT coalesce((SELECT max(id) FROM entries WHERE chat = ?1 AND id < ?2 AND shelved IS NULL), 0)
                   FROM entries WHERE id = ?2 AND chat = ?1 AND shelved IS NULL";
        self.one(sql, (chat, entry), |row| row.get(0))?.ok_or(Error::Gone("message"))
    }

    /// The entry of the transcript that the branch which begins with `first` follows.
    pub(crate) fn branch_point(&self, chat: ChatId, first: EntryId) -> Result<EntryId> {
        let sql = "SELECT after FROM branches WHERE chat = ? AND first = ? AND NOT EXISTS (
                       SELECT 1 FROM entries WHERE id = after AND shelved IS NOT NULL)";
        self.one(sql, (chat, first), |row| row.get(0))?.ok_or(Error::Gone("branch"))
    }

    /// Makes a branch of all that follows `after`, and puts the branch that begins with `instead` in its place.
    pub(crate) fn shelve(
        &self,
        chat: ChatId,
        after: EntryId,
        instead: Option<EntryId>,
    ) -> Result<()> {
        let tail = "chat = ?1 AND id > ?2 AND shelved IS NULL";
        let sql = format!("SELECT id FROM entries WHERE {tail} ORDER BY id LIMIT 1");
        if let Some(first) = self.one(&sql, (chat, after), |row| row.get::<_, EntryId>(0))? {
            self.run(
                &format!("UPDATE entries SET shelved = ?3 WHERE {tail}"),
                (chat, after, first),
            )?;
            self.run("INSERT INTO branches VALUES (?, ?, ?)", (first, chat, after))?;
        }
        self.run(
            "UPDATE entries SET shelved = NULL WHERE chat = ? AND shelved = ?",
            (chat, instead),
        )?;
        self.run("DELETE FROM branches WHERE first = ?", [instead])?;
        self.emit_transcript(chat)
    }
}
