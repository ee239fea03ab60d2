//! Remembered answers.

use serde::{Deserialize, Serialize};

use super::{Json, Tx, json, now};
use crate::{
    Result,
    api::{ChatId, Event, Grant, GrantKind, ViewId},
};

/// What a grant is about.
#[derive(Debug, Clone, Copy)]
pub struct GrantKey<'a> {
    pub server: &'a str,
    pub kind: GrantKind,
    pub name: &'a str,
    pub view: &'a str,
}

/// How things stood when the user answered. It is kept whole, so that a change can be shown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pins {
    /// A hash of the server's command or URL.
    pub identity: String,
    pub summary: String,
    pub tool: String,
    pub view: String,
    /// A hash of the view's HTML.
    pub html: String,
}

/// Where something happens, or how far a grant reaches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub chat: Option<ChatId>,
    pub instance: Option<ViewId>,
}

pub struct StoredGrant {
    pub id: i64,
    pub allowed: bool,
    pub place: Place,
    pub pins: Pins,
}

impl Tx<'_> {
    /// The grants that reach `place`, the latest first.
    pub(crate) fn grants_at(&self, key: GrantKey, place: Place) -> Result<Vec<StoredGrant>> {
        self.all(
            "SELECT id, allowed, chat, instance, pins FROM grants
             WHERE server = ? AND kind = ? AND name = ? AND view = ?
             AND (chat IS NULL OR chat = ?) AND (instance IS NULL OR instance = ?) ORDER BY id DESC",
            (key.server, Json(key.kind), key.name, key.view, place.chat, place.instance),
            |row| {
                let place = Place { chat: row.get(2)?, instance: row.get(3)? };
                Ok(StoredGrant { id: row.get(0)?, allowed: row.get(1)?, place, pins: json(row, 4)? })
            },
        )
    }

    pub(crate) fn add_grant(
        &self,
        key: GrantKey,
        place: Place,
        allowed: bool,
        pins: &Pins,
    ) -> Result<()> {
        let GrantKey { server, kind, name, view } = key;
        self.run(
            "INSERT INTO grants (server, kind, name, view, allowed, chat, instance, created_at, pins)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (server, Json(kind), name, view, allowed, place.chat, place.instance, now(), Json(pins)),
        )
        .map(drop)
    }

    pub(crate) fn remove_grant(&self, id: i64) -> Result<()> {
        self.run("DELETE FROM grants WHERE id = ?", [id]).map(drop)
    }

    pub(crate) fn remove_grants_of(&self, server: &str) -> Result<()> {
        self.run("DELETE FROM grants WHERE server = ?", [server])?;
        self.emit(Event::GrantsChanged);
        Ok(())
    }

    /// With an empty `view`, the whole server.
    pub(crate) fn blocks(&self, server: &str, view: &str) -> Result<Vec<StoredGrant>> {
        let key = GrantKey { server, kind: GrantKind::Block, name: "", view };
        self.grants_at(key, Place::default())
    }

    pub(crate) fn grants(&self) -> Result<Vec<Grant>> {
        let sql = "SELECT id, server, kind, name, view, allowed, chat, created_at FROM grants
                   WHERE NOT EXISTS (SELECT 1 FROM chats WHERE chats.id = chat AND deleted_at)
                   ORDER BY server, id";
        let rows = self.all(sql, [], |row| {
            let grant = Grant {
                id: row.get(0)?,
                server: row.get(1)?,
                kind: json(row, 2)?,
                name: row.get(3)?,
                view: row.get(4)?,
                allowed: row.get(5)?,
                chat: None,
                created_at: row.get(7)?,
            };
            Ok((grant, row.get::<_, Option<ChatId>>(6)?))
        })?;
        let with_chat = |(grant, chat): (Grant, Option<ChatId>)| {
            Ok(Grant { chat: chat.map(|chat| self.chat(chat)).transpose()?, ..grant })
        };
        rows.into_iter().map(with_chat).collect()
    }
}
