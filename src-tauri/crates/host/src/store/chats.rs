//! Chats and their entries.

use std::collections::HashMap;

use rusqlite::Row;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Json, Tx, json, now};
use crate::{
    Error, Result,
    api::{Body, CallState, Chat, ChatId, Entry, EntryId, Event, ReplyState},
};

impl Tx<'_> {
    pub(crate) fn chats(&self) -> Result<Vec<Chat>> {
        self.all("SELECT id, title, updated_at FROM chats ORDER BY updated_at DESC", [], chat)
    }

    pub(crate) fn chat(&self, id: ChatId) -> Result<Chat> {
        self.one("SELECT id, title, updated_at FROM chats WHERE id = ?", [id], chat)?
            .ok_or(Error::Gone("chat"))
    }

    /// Marks `chat` as used now, or makes a new one called `title`.
    pub(crate) fn use_chat(&self, chat: Option<ChatId>, title: &str) -> Result<ChatId> {
        let id = match chat {
            Some(id) => {
                self.run("UPDATE chats SET updated_at = ? WHERE id = ?", (now(), id)).map(|_| id)?
            }
            None => {
                self.insert("INSERT INTO chats (title, updated_at) VALUES (?, ?)", (title, now()))?
            }
        };
        self.emit(Event::Chat { chat: self.chat(id)? });
        Ok(id)
    }

    pub(crate) fn rename_chat(&self, id: ChatId, title: &str) -> Result<()> {
        self.run("UPDATE chats SET title = ? WHERE id = ?", (title, id))?;
        self.emit(Event::Chat { chat: self.chat(id)? });
        Ok(())
    }

    pub(crate) fn delete_chat(&self, chat: ChatId) -> Result<()> {
        self.run("DELETE FROM chats WHERE id = ?", [chat])?;
        self.remove_unused_documents()?;
        self.forget_audit_details(chat)?;
        self.emit(Event::ChatDeleted { chat });
        self.emit(Event::GrantsChanged);
        Ok(())
    }

    pub(crate) fn entries(&self, chat: ChatId) -> Result<Vec<Entry>> {
        let sql = "SELECT id, chat, created_at, body FROM entries WHERE chat = ? ORDER BY id";
        self.all(sql, [chat], entry)?.into_iter().map(|entry| self.with_chunks(entry)).collect()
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
        self.emit(Event::Entry { entry: Entry { id, chat, created_at, body } });
        Ok(id)
    }

    pub(crate) fn change_entry(&self, id: EntryId, change: impl FnOnce(&mut Body)) -> Result<()> {
        let mut entry = self.entry(id)?;
        change(&mut entry.body);
        self.run("DELETE FROM chunks WHERE entry = ?", [id])?;
        self.run(
            "UPDATE entries SET body = ?, run = ? WHERE id = ?",
            (Json(&entry.body), self.owner_of(&entry.body), id),
        )?;
        self.emit(Event::Entry { entry });
        Ok(())
    }

    pub(crate) fn append_text(&self, chat: ChatId, entry: EntryId, text: String) -> Result<()> {
        self.run("INSERT INTO chunks (entry, text) VALUES (?, ?)", (entry, &text))?;
        self.emit(Event::Text { chat, entry, text });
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

    pub(crate) fn contents_for_model(&self, chat: ChatId) -> Result<HashMap<EntryId, Vec<Value>>> {
        let sql = "SELECT entry, for_model FROM contents JOIN entries ON id = entry WHERE chat = ?";
        Ok(self.all(sql, [chat], |row| Ok((row.get(0)?, json(row, 1)?)))?.into_iter().collect())
    }

    fn with_chunks(&self, mut entry: Entry) -> Result<Entry> {
        if let Body::Reply(reply) = &mut entry.body
            && reply.state == ReplyState::Streaming
        {
            let sql = "SELECT text FROM chunks WHERE entry = ? ORDER BY id";
            reply.text.extend(self.all(sql, [entry.id], |row| row.get::<_, String>(0))?);
        }
        Ok(entry)
    }

    fn owner_of(&self, body: &Body) -> Option<&str> {
        let unfinished = match body {
            Body::Message(_) => false,
            Body::Reply(reply) => reply.state == ReplyState::Streaming,
            Body::Call(call) => {
                matches!(call.state, CallState::Waiting | CallState::Running { .. })
            }
        };
        unfinished.then_some(&self.store.run.id)
    }
}

fn chat(row: &Row) -> rusqlite::Result<Chat> {
    Ok(Chat { id: row.get(0)?, title: row.get(1)?, updated_at: row.get(2)? })
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    Ok(Entry { id: row.get(0)?, chat: row.get(1)?, created_at: row.get(2)?, body: json(row, 3)? })
}
