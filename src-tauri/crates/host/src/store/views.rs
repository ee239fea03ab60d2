//! What a view needs to be drawn again.

use rusqlite::Row;
use serde_json::Value;
use vitrine_apps::Document;

use super::{Json, Tx, json};
use crate::{
    Error, Result,
    api::{ChatId, Time, ViewId},
};

const RECORDS: &str = "SELECT id, chat, server, tool, uri, height, collapsed, closed,
    prefers_border, model_context, EXISTS (SELECT 1 FROM snapshots WHERE view = id),
    (SELECT created_at FROM contents WHERE entry = id) FROM views";

const IN_TRANSCRIPT: &str = "EXISTS (SELECT 1 FROM entries JOIN chats ON chats.id = entries.chat
    WHERE entries.id = views.id AND shelved IS NULL AND deleted_at IS NULL)";

pub struct ViewRecord {
    pub id: ViewId,
    pub chat: ChatId,
    pub server: String,
    pub tool: String,
    pub uri: String,
    pub height: u32,
    pub collapsed: bool,
    pub closed: bool,
    pub prefers_border: Option<bool>,
    /// Content blocks, as the model gets them.
    pub model_context: Option<Vec<Value>>,
    pub has_snapshot: bool,
    pub result_at: Option<Time>,
}

impl Tx<'_> {
    /// It starts as tall as the last view of the same resource, which is the best guess there is.
    pub(crate) fn add_view(
        &self,
        id: ViewId,
        server: &str,
        uri: &str,
        definition: &Value,
        usual_height: u32,
    ) -> Result<()> {
        self.run(
            "INSERT INTO views (id, chat, server, tool, uri, definition, height)
             SELECT id, chat, ?2, ?3, ?4, ?5, coalesce((
                 SELECT height FROM (SELECT id, server, uri, height FROM views ORDER BY id DESC LIMIT 200)
                 WHERE server = ?2 AND uri = ?4 ORDER BY id DESC LIMIT 1), ?6)
             FROM entries WHERE id = ?1",
            (id, server, definition["name"].as_str(), uri, Json(definition), usual_height),
        )
        .map(drop)
    }

    pub(crate) fn views(&self, chat: ChatId) -> Result<Vec<ViewRecord>> {
        self.all(
            &format!("{RECORDS} WHERE chat = ? AND {IN_TRANSCRIPT} ORDER BY id"),
            [chat],
            record,
        )
    }

    pub(crate) fn view(&self, id: ViewId) -> Result<ViewRecord> {
        self.one(&format!("{RECORDS} WHERE id = ? AND {IN_TRANSCRIPT}"), [id], record)?
            .ok_or(Error::Gone("view"))
    }

    /// The definition of its tool when it was called, and the state that the view saved.
    pub fn view_definition_and_state(&self, id: ViewId) -> Result<(Value, Value)> {
        let sql = "SELECT definition, state FROM views WHERE id = ?";
        self.one(sql, [id], |row| Ok((json(row, 0)?, json(row, 1)?)))?.ok_or(Error::Gone("view"))
    }

    pub fn view_document(&self, id: ViewId) -> Result<Option<Document>> {
        let sql = "SELECT uri, dialect, meta, html FROM views JOIN documents ON hash = document
                   WHERE id = ?";
        self.one(sql, [id], |row| {
            Ok(Document {
                uri: row.get(0)?,
                dialect: json(row, 1)?,
                meta: json(row, 2)?,
                html: row.get(3)?,
            })
        })
    }

    pub(crate) fn set_view_document(
        &self,
        id: ViewId,
        document: &Document,
        hash: &str,
        prefers_border: Option<bool>,
    ) -> Result<()> {
        let known = self.one("SELECT 1 FROM documents WHERE hash = ?", [hash], |_| Ok(()))?;
        if known.is_none() {
            self.run("INSERT INTO documents VALUES (?, ?)", (hash, &*document.html))?;
        }
        self.run(
            "UPDATE views SET document = ?, dialect = ?, meta = ?, prefers_border = ? WHERE id = ?",
            (hash, Json(document.dialect), Json(&document.meta), prefers_border, id),
        )?;
        if known.is_none() { self.remove_unused_documents() } else { Ok(()) }
    }

    pub(super) fn remove_unused_documents(&self) -> Result<()> {
        let sql =
            "DELETE FROM documents WHERE NOT EXISTS (SELECT 1 FROM views WHERE document = hash)";
        self.run(sql, []).map(drop)
    }

    pub(crate) fn set_view_tool(&self, id: ViewId, uri: &str, definition: &Value) -> Result<()> {
        let sql = "UPDATE views SET uri = ?, definition = ? WHERE id = ?";
        self.run(sql, (uri, Json(definition), id)).map(drop)
    }

    pub(crate) fn set_view_height(&self, id: ViewId, height: u32) -> Result<()> {
        self.run("UPDATE views SET height = ? WHERE id = ?", (height, id)).map(drop)
    }

    pub(crate) fn set_view_collapsed(&self, id: ViewId, collapsed: bool) -> Result<()> {
        self.run("UPDATE views SET collapsed = ? WHERE id = ?", (collapsed, id)).map(drop)
    }

    pub(crate) fn set_view_closed(&self, id: ViewId, closed: bool) -> Result<()> {
        self.run("UPDATE views SET closed = ? WHERE id = ?", (closed, id)).map(drop)
    }

    pub(crate) fn set_view_state(&self, id: ViewId, state: &Value) -> Result<()> {
        self.run("UPDATE views SET state = ? WHERE id = ?", (Json(state), id)).map(drop)
    }

    /// With no `id`, those of all the server's views. Their pictures go too, as they show the state.
    pub(crate) fn clear_view_states(&self, server: &str, id: Option<ViewId>) -> Result<()> {
        let meant = "server = ?1 AND (?2 IS NULL OR id = ?2)";
        self.run(&format!("UPDATE views SET state = 'null' WHERE {meant}"), (server, id))?;
        let sql =
            format!("DELETE FROM snapshots WHERE view IN (SELECT id FROM views WHERE {meant})");
        self.run(&sql, (server, id)).map(drop)
    }

    pub(crate) fn set_model_context(&self, id: ViewId, blocks: Option<&[Value]>) -> Result<()> {
        self.run("UPDATE views SET model_context = ? WHERE id = ?", (blocks.map(Json), id))
            .map(drop)
    }

    pub(crate) fn snapshot(&self, id: ViewId) -> Result<Option<Vec<u8>>> {
        self.one("SELECT png FROM snapshots WHERE view = ?", [id], |row| row.get(0))
    }

    pub(crate) fn set_snapshot(&self, id: ViewId, png: &[u8]) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO snapshots SELECT id, ? FROM views WHERE id = ?";
        self.run(sql, (png, id)).map(drop)
    }
}

fn record(row: &Row) -> rusqlite::Result<ViewRecord> {
    Ok(ViewRecord {
        id: row.get(0)?,
        chat: row.get(1)?,
        server: row.get(2)?,
        tool: row.get(3)?,
        uri: row.get(4)?,
        height: row.get(5)?,
        collapsed: row.get(6)?,
        closed: row.get(7)?,
        prefers_border: row.get(8)?,
        model_context: json(row, 9)?,
        has_snapshot: row.get(10)?,
        result_at: row.get(11)?,
    })
}
