//! Making whole what was left unfinished, by a process that died or by a write that failed.

use super::{Deed, Store, Tx, json};
use crate::{
    Result,
    api::{AuditKind, Body, Call, CallState, ChatId, EntryId, ReplyState},
};

impl Store {
    /// Another process may have died since this one began, or the disk may have been full then.
    pub(crate) fn recover(&self) -> Result<()> {
        match self.read(|tx| tx.dead_runs())?.is_empty() {
            true => Ok(()),
            false => self.write(|tx| tx.recover()),
        }
    }
}

impl Tx<'_> {
    /// Those that left work unfinished.
    fn dead_runs(&self) -> Result<Vec<String>> {
        let sql = "SELECT run FROM entries WHERE run IS NOT NULL UNION SELECT run FROM sent_calls";
        let mut runs: Vec<String> = self.all(sql, [], |row| row.get(0))?;
        if !runs.is_empty() {
            let living = self.store.run.living()?;
            runs.retain(|run| !living.contains(run));
        }
        Ok(runs)
    }

    /// Ends the work of processes that have died.
    pub(super) fn recover(&self) -> Result<()> {
        for run in self.dead_runs()? {
            self.end_sent_calls("run = ?", &run, "Vitrine ended before the server answered.")?;
            let sql = "SELECT id FROM entries WHERE run = ?";
            for id in self.all(sql, [run], |row| row.get(0))? {
                self.end_entry(id, ReplyState::Interrupted, CallState::Cancelled)?;
            }
        }
        Ok(())
    }

    pub(crate) fn is_unfinished(&self, id: EntryId) -> Result<bool> {
        let sql = "SELECT 1 FROM entries WHERE id = ? AND run IS NOT NULL";
        Ok(self.one(sql, [id], |_| Ok(()))?.is_some())
    }

    /// Ends an entry whose own ending could not be stored.
    pub(crate) fn give_up(&self, id: EntryId) -> Result<()> {
        let reason = || String::from("How it ended could not be saved.");
        self.end_sent_calls("entry = ?", id, &reason())?;
        if self.is_unfinished(id)? {
            let reply = ReplyState::Failed { reason: reason(), cause: None };
            self.end_entry(id, reply, CallState::Failed { reason: reason() })?;
        }
        Ok(())
    }

    fn end_sent_calls(&self, which: &str, key: impl rusqlite::ToSql, reason: &str) -> Result<()> {
        let sent: Vec<(ChatId, Option<EntryId>, Option<Call>)> = self.all(
            &format!("DELETE FROM sent_calls WHERE {which} RETURNING chat, entry, call"),
            [key],
            |row| Ok((row.get(0)?, row.get(1)?, json(row, 2)?)),
        )?;
        for (chat, entry, call) in sent {
            let added = call.map(|call| self.add_entry(chat, Body::Call(call))).transpose()?;
            let Some(entry) = entry.or(added) else { continue };
            let mut names = Default::default();
            self.change_call(entry, |call| {
                call.state = CallState::OutcomeUnknown { reason: reason.into(), resolution: None };
                names = (call.server.clone(), call.tool.clone());
            })?;
            let deed = Deed::new(AuditKind::Outcome, &names.0, &names.1);
            self.audit(deed.in_chat(Some(chat)), "outcome_unknown", &[])?;
        }
        Ok(())
    }

    fn end_entry(&self, id: EntryId, of_reply: ReplyState, of_call: CallState) -> Result<()> {
        self.change_entry(id, |body| match body {
            Body::Reply(reply) => reply.state = of_reply,
            Body::Call(call) => call.state = of_call,
            Body::Message(_) | Body::Summary(_) => {}
        })
    }
}
