//! The audit log.

use rusqlite::Row;
use serde_json::{Map, Value};

use super::{Json, Tx, json, now};
use crate::{
    Result,
    api::{AuditKind, AuditRecord, ChatId},
};

const RETENTION_MS: i64 = 90 * 24 * 60 * 60 * 1000;
/// Of what one server's views do, this many records of each outcome are kept. So a view that polls
/// cannot fill the disk, and a flood of refused requests cannot push out a call that was sent.
const VIEW_RECORDS: i64 = 150_000;
/// A prime, so that each of the records that a loop writes gets its turn.
const PRUNE_EVERY: i64 = 20_011;
const COLUMNS: &str = "id, time, chat, server, kind, subject, outcome, detail";

/// What a record is about.
#[derive(Debug, Clone, Copy)]
pub struct Deed<'a> {
    kind: AuditKind,
    server: &'a str,
    subject: &'a str,
    chat: Option<ChatId>,
    by_view: bool,
}

impl<'a> Deed<'a> {
    pub fn new(kind: AuditKind, server: &'a str, subject: &'a str) -> Self {
        Self { kind, server, subject, chat: None, by_view: false }
    }

    pub fn in_chat(self, chat: Option<ChatId>) -> Self {
        Self { chat, ..self }
    }

    pub fn by_view(self, by_view: bool) -> Self {
        Self { by_view, ..self }
    }
}

impl Tx<'_> {
    pub(crate) fn audit(&self, deed: Deed, outcome: &str, detail: &[(&str, &Value)]) -> Result<()> {
        let redactor = self.store.redactor.read();
        let redact = |(key, value): &(&str, &Value)| {
            // Our own hashes would be taken for tokens.
            let kept = if *key == "sha256" { (*value).clone() } else { redactor.value(value) };
            ((*key).to_owned(), kept)
        };
        let detail: Map<_, _> = detail.iter().map(redact).collect();
        // A call can end after its chat was deleted.
        let id = self.insert(
            "INSERT INTO audit (time, chat, server, kind, subject, outcome, by_view, detail)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7,
                     iif(?2 IS NULL OR EXISTS (SELECT 1 FROM chats WHERE id = ?2), ?8, NULL))",
            (
                now(),
                deed.chat.filter(|_| !self.store.is_scratch),
                deed.server,
                Json(deed.kind),
                redactor.text(deed.subject),
                outcome,
                deed.by_view,
                Json(detail),
            ),
        )?;
        if id % PRUNE_EVERY == 0 {
            let alike = "FROM audit WHERE by_view AND server = ?1 AND outcome = ?2";
            let sql = format!(
                "DELETE {alike} AND id <= (SELECT id {alike} ORDER BY id DESC LIMIT 1 OFFSET ?3)"
            );
            self.run(&sql, (deed.server, outcome, VIEW_RECORDS))?;
            self.prune_audit()?;
        }
        Ok(())
    }

    /// The latest records that hold `search` and have ids below `before`.
    pub fn search_audit(&self, search: &str, before: i64, count: u32) -> Result<Vec<AuditRecord>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM audit WHERE id < ?
             AND instr(lower(concat_ws(' ', server, kind, subject, outcome, detail)), lower(?))
             ORDER BY id DESC LIMIT ?"
        );
        self.all(&sql, (before, search.trim(), count), record)
    }

    /// The earliest records with ids above `after`.
    pub fn audit_after(&self, after: i64, count: u32) -> Result<Vec<AuditRecord>> {
        let sql = format!("SELECT {COLUMNS} FROM audit WHERE id > ? ORDER BY id LIMIT ?");
        self.all(&sql, (after, count), record)
    }

    pub(super) fn forget_audit_details(&self, chat: ChatId) -> Result<()> {
        self.run("UPDATE audit SET detail = NULL WHERE chat = ?", [chat]).map(drop)
    }

    /// Ids rise with time, so only the records that go are read.
    pub(super) fn prune_audit(&self) -> Result<()> {
        let sql = "DELETE FROM audit WHERE id < coalesce(
                       (SELECT id FROM audit WHERE time >= ? ORDER BY id LIMIT 1), ?)";
        self.run(sql, (now() - RETENTION_MS, i64::MAX)).map(drop)
    }
}

fn record(row: &Row) -> rusqlite::Result<AuditRecord> {
    Ok(AuditRecord {
        id: row.get(0)?,
        time: row.get(1)?,
        chat: row.get(2)?,
        server: row.get(3)?,
        kind: json(row, 4)?,
        subject: row.get(5)?,
        outcome: row.get(6)?,
        detail: json(row, 7)?,
    })
}
