//! The list of chats.

use rusqlite::Row;

use super::{Json, Tx, json, now};
use crate::{
    Error, Result,
    api::{Chat, ChatId, ChatOptions, DraftAttachments, Event, Time},
};

const CHATS: &str = "SELECT id, title, updated_at, pinned, options FROM chats";
/// The note that holds what is typed for a chat that has yet to start.
const FIRST_DRAFT: &str = "draft";

impl Tx<'_> {
    pub(crate) fn chats(&self) -> Result<Vec<Chat>> {
        self.all(&format!("{CHATS} WHERE deleted_at IS NULL ORDER BY updated_at DESC"), [], chat)
    }

    pub(crate) fn chat(&self, id: ChatId) -> Result<Chat> {
        let sql = format!("{CHATS} WHERE id = ? AND deleted_at IS NULL");
        self.one(&sql, [id], chat)?.ok_or(Error::Gone("chat"))
    }

    /// Marks `chat` as used now, or makes a new one called `title`.
    pub(crate) fn use_chat(&self, chat: Option<ChatId>, title: &str) -> Result<ChatId> {
        let id = match chat {
            Some(id) => id,
            None => self.insert(
                "INSERT INTO chats (uid, title, updated_at, options) VALUES (?, ?, 0, ?)",
                (uuid::Uuid::new_v4().to_string(), title, Json(ChatOptions::default())),
            )?,
        };
        self.change_chat(id, |chat| chat.updated_at = now()).map(|()| id)
    }

    pub(crate) fn change_chat(&self, id: ChatId, change: impl FnOnce(&mut Chat)) -> Result<()> {
        let mut chat = self.chat(id)?;
        change(&mut chat);
        self.run(
            "UPDATE chats SET title = ?, updated_at = ?, pinned = ?, options = ? WHERE id = ?",
            (&chat.title, chat.updated_at, chat.pinned, Json(&chat.options), id),
        )?;
        self.emit(Event::Chat { chat });
        Ok(())
    }

    /// It is out of sight until it is purged, and can be brought back until then.
    pub(crate) fn set_deleted(&self, chat: ChatId, is_deleted: bool) -> Result<()> {
        self.run("UPDATE chats SET deleted_at = ? WHERE id = ?", (is_deleted.then(now), chat))?;
        self.emit(match is_deleted {
            true => Event::ChatDeleted { chat },
            false => Event::Chat { chat: self.chat(chat)? },
        });
        self.emit(Event::GrantsChanged);
        Ok(())
    }

    pub(crate) fn renew_deletion(&self, chat: ChatId) -> Result<()> {
        let sql = "UPDATE chats SET deleted_at = ? WHERE id = ? AND deleted_at IS NOT NULL";
        self.run(sql, (now(), chat)).map(drop)
    }

    /// Removes the chats that were deleted by then.
    pub(crate) fn purge_chats(&self, deleted_by: Time) -> Result<()> {
        let sql = "DELETE FROM chats WHERE deleted_at <= ? RETURNING id";
        let purged: Vec<ChatId> = self.all(sql, [deleted_by], |row| row.get(0))?;
        for chat in purged {
            self.forget_audit_details(chat)?;
            self.remove_note(&attachments_key(Some(chat)))?;
        }
        self.remove_unused_documents()
    }

    pub(crate) fn draft(&self, chat: Option<ChatId>) -> Result<String> {
        let draft = match chat {
            Some(id) => self.one("SELECT draft FROM chats WHERE id = ?", [id], |row| row.get(0)),
            None => self.note(FIRST_DRAFT),
        };
        Ok(draft?.unwrap_or_default())
    }

    pub(crate) fn set_draft(&self, chat: Option<ChatId>, text: &str) -> Result<()> {
        match chat {
            Some(id) => self.run("UPDATE chats SET draft = ? WHERE id = ?", (text, id)).map(drop),
            None => self.set_note(FIRST_DRAFT, &text),
        }
    }

    pub(crate) fn draft_attachments(&self, chat: Option<ChatId>) -> Result<DraftAttachments> {
        Ok(self.note(&attachments_key(chat))?.unwrap_or_default())
    }

    pub(crate) fn set_draft_attachments(
        &self,
        chat: Option<ChatId>,
        attachments: &DraftAttachments,
    ) -> Result<()> {
        if *attachments == DraftAttachments::default() {
            return self.remove_note(&attachments_key(chat));
        }
        // No purge would ever remove those of a chat that has gone.
        chat.map(|id| self.chat(id)).transpose()?;
        self.set_note(&attachments_key(chat), attachments)
    }

    /// The names of the tools that the model has found by searching, the latest last.
    pub(crate) fn loaded_tools(&self, chat: ChatId) -> Result<Vec<String>> {
        let sql = "SELECT loaded_tools FROM chats WHERE id = ?";
        Ok(self.one(sql, [chat], |row| json(row, 0))?.unwrap_or_default())
    }

    pub(crate) fn set_loaded_tools(&self, chat: ChatId, names: &[String]) -> Result<()> {
        self.run("UPDATE chats SET loaded_tools = ? WHERE id = ?", (Json(names), chat)).map(drop)
    }
}

/// They are in a note, so that listing the chats does not read past them.
fn attachments_key(chat: Option<ChatId>) -> String {
    chat.map_or_else(|| "attachments".into(), |id| format!("attachments/{id}"))
}

fn chat(row: &Row) -> rusqlite::Result<Chat> {
    Ok(Chat {
        id: row.get(0)?,
        title: row.get(1)?,
        updated_at: row.get(2)?,
        pinned: row.get(3)?,
        options: json(row, 4)?,
    })
}
