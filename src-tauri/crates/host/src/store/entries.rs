//! The entries of a chat, and what they hold.

use std::collections::HashMap;

use rusqlite::Row;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Json, Tx, json, now};
use crate::{
    Error, Result,
    api::{Body, CallState, ChatId, Entry, EntryId, Event, ReplyState, Summary},
};

impl Tx<'_> {
    /// The transcript: the entries of no other branch.
    pub(crate) fn entries(&self, chat: ChatId) -> Result<Vec<Entry>> {
        let sql = "SELECT id, chat, created_at, body FROM entries
                   WHERE chat = ? AND shelved IS NULL ORDER BY id";
        self.all(sql, [chat], entry)?.into_iter().map(|entry| self.with_chunks(entry)).collect()
    }

    /// The transcript's latest summary, and the entries that it does not stand for. No others are read.
    pub(crate) fn entries_after_summary(
        &self,
        chat: ChatId,
    ) -> Result<(Option<String>, Vec<Entry>)> {
        let mut statement = self.sql.prepare_cached(
            "SELECT id, chat, created_at, body FROM entries
             WHERE chat = ? AND shelved IS NULL ORDER BY id DESC",
        )?;
        let mut rows = statement.query_map([chat], entry)?;
        let (mut summary, mut entries, mut wanted) = (None, Vec::new(), usize::MAX);
        while entries.len() < wanted
            && let Some(entry) = rows.next().transpose()?
        {
            match entry.body {
                Body::Summary(Summary { text, kept }) if summary.is_none() => {
                    (summary, wanted) = (Some(text), entries.len().saturating_add(kept));
                }
                Body::Summary(_) => {}
                _ => entries.push(self.with_chunks(entry)?),
            }
        }
        entries.reverse();
        Ok((summary, entries))
    }

    pub(crate) fn entry(&self, id: EntryId) -> Result<Entry> {
        let sql = "SELECT id, chat, created_at, body FROM entries WHERE id = ?";
        self.with_chunks(self.one(sql, [id], entry)?.ok_or(Error::Gone("message"))?)
    }

    pub(crate) fn add_entry(&self, chat: ChatId, body: Body) -> Result<EntryId> {
        let created_at = now();
        let id = self.insert(
            "INSERT INTO entries (chat, created_at, body, run) VALUES (?, ?, ?, ?)",
            (chat, created_at, Json(&body), self.owner_of(&body)),
        )?;
        self.index(id, &body)?;
        self.emit(Event::Entry { entry: Entry { id, chat, created_at, body } });
        Ok(id)
    }

    pub(crate) fn change_entry(&self, id: EntryId, change: impl FnOnce(&mut Body)) -> Result<()> {
        let mut entry = self.entry(id)?;
        change(&mut entry.body);
        self.run("DELETE FROM chunks WHERE entry = ?", [id])?;
        let sql = "UPDATE entries SET body = ?, run = ? WHERE id = ? RETURNING shelved IS NULL";
        let values = (Json(&entry.body), self.owner_of(&entry.body), id);
        let is_in_transcript = self.one(sql, values, |row| row.get(0))?;
        self.index(id, &entry.body)?;
        if is_in_transcript == Some(true) {
            self.emit(Event::Entry { entry });
        }
        Ok(())
    }

    /// More of a reply that is streaming. Either may be empty.
    pub(crate) fn append(
        &self,
        chat: ChatId,
        entry: EntryId,
        thought: &str,
        text: &str,
    ) -> Result<()> {
        let sql = "INSERT INTO chunks (entry, is_thought, text) VALUES (?, ?, ?)";
        if !thought.is_empty() {
            self.run(sql, (entry, true, thought))?;
            self.emit(Event::Thought { chat, entry, text: thought.into() });
        }
        if !text.is_empty() {
            self.run(sql, (entry, false, text))?;
            self.emit(Event::Text { chat, entry, text: text.into() });
        }
        Ok(())
    }

    /// `whole` is in the shape of a tool result.
    pub(crate) fn set_content(
        &self,
        entry: EntryId,
        for_model: &[Value],
        whole: &str,
    ) -> Result<()> {
        let values = (entry, now(), Json(for_model), whole);
        self.run("INSERT INTO contents VALUES (?, ?, ?, ?)", values).map(drop)
    }

    pub(crate) fn content<T: DeserializeOwned>(&self, entry: EntryId) -> Result<Option<T>> {
        self.one("SELECT whole FROM contents WHERE entry = ?", [entry], |row| json(row, 0))
    }

    /// Of the transcript's entries from `first` on.
    pub(crate) fn contents_for_model(
        &self,
        chat: ChatId,
        first: EntryId,
    ) -> Result<HashMap<EntryId, Vec<Value>>> {
        let sql = "SELECT entry, for_model FROM entries JOIN contents ON entry = id
                   WHERE chat = ? AND id >= ? AND shelved IS NULL";
        let contents = self.all(sql, (chat, first), |row| Ok((row.get(0)?, json(row, 1)?)))?;
        Ok(contents.into_iter().collect())
    }

    fn with_chunks(&self, mut entry: Entry) -> Result<Entry> {
        if let Body::Reply(reply) = &mut entry.body
            && reply.state == ReplyState::Streaming
        {
            let sql = "SELECT is_thought, text FROM chunks WHERE entry = ? ORDER BY id";
            for (is_thought, text) in
                self.all(sql, [entry.id], |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))?
            {
                if is_thought { &mut reply.reasoning } else { &mut reply.text }.push_str(&text);
            }
        }
        Ok(entry)
    }

    fn owner_of(&self, body: &Body) -> Option<&str> {
        let unfinished = match body {
            Body::Message(_) | Body::Summary(_) => false,
            Body::Reply(reply) => reply.state == ReplyState::Streaming,
            Body::Call(call) => {
                matches!(call.state, CallState::Waiting | CallState::Running { .. })
            }
        };
        unfinished.then_some(&self.store.run.id)
    }
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    Ok(Entry { id: row.get(0)?, chat: row.get(1)?, created_at: row.get(2)?, body: json(row, 3)? })
}
