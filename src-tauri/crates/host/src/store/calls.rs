//! Approvals, and the journal of calls that may have had an effect.

use super::{Json, Tx, now};
use crate::{
    Result,
    api::{Body, Call, ChatId, EntryId, Time},
};

/// A line of the journal.
#[derive(Debug, Clone, Copy)]
pub struct Receipt(i64);

impl Tx<'_> {
    /// Gives a token that is good for one call with this digest.
    pub fn approve(&self, digest: &str, expires_at: Time) -> Result<String> {
        let token = uuid::Uuid::new_v4().to_string();
        self.run("DELETE FROM approvals WHERE expires_at <= ?", [now()])?;
        self.run("INSERT INTO approvals VALUES (?, ?, ?)", (&token, digest, expires_at))?;
        Ok(token)
    }

    /// `false` if the token is spent, has expired or is for another call.
    pub fn spend(&self, token: &str, digest: &str) -> Result<bool> {
        let sql = "DELETE FROM approvals WHERE token = ? AND digest = ? AND expires_at > ?";
        Ok(self.run(sql, (token, digest, now()))? == 1)
    }

    pub(crate) fn change_call(&self, id: EntryId, change: impl FnOnce(&mut Call)) -> Result<()> {
        self.change_entry(id, |body| {
            if let Body::Call(call) = body {
                change(call);
            }
        })
    }

    pub(crate) fn journal(
        &self,
        chat: ChatId,
        entry: Option<EntryId>,
        call: &Call,
    ) -> Result<Receipt> {
        self.insert(
            "INSERT INTO sent_calls (run, chat, entry, call) VALUES (?, ?, ?, ?)",
            (&self.store.run.id, chat, entry, entry.is_none().then_some(Json(call))),
        )
        .map(Receipt)
    }

    pub(crate) fn settle(&self, receipt: Receipt) -> Result<()> {
        self.run("DELETE FROM sent_calls WHERE id = ?", [receipt.0]).map(drop)
    }
}
