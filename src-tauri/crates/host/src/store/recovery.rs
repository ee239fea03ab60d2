//! Making whole what a process left unfinished when it died.

use super::{Deed, Tx, json};
use crate::{
    Result,
    api::{AuditKind, Body, Call, CallState, ChatId, EntryId, ReplyState},
};

impl Tx<'_> {
    pub(super) fn recover(&self) -> Result<()> {
        let living = self.store.run.living()?;
        let sql = "SELECT run FROM entries WHERE run IS NOT NULL UNION SELECT run FROM sent_calls";
        for run in self.all(sql, [], |row| row.get::<_, String>(0))? {
            if !living.contains(&run) {
                self.recover_sent_calls(&run)?;
                self.recover_entries(&run)?;
            }
        }
        Ok(())
    }

    fn recover_sent_calls(&self, run: &str) -> Result<()> {
        let sent: Vec<(ChatId, Option<EntryId>, Option<Call>)> = self.all(
            "DELETE FROM sent_calls WHERE run = ? RETURNING chat, entry, call",
            [run],
            |row| Ok((row.get(0)?, row.get(1)?, json(row, 2)?)),
        )?;
        for (chat, entry, call) in sent {
            let added = call.map(|call| self.add_entry(chat, Body::Call(call))).transpose()?;
            let Some(entry) = entry.or(added) else { continue };
            let mut names = Default::default();
            self.change_call(entry, |call| {
                let reason = "Vitrine ended before the server answered.".into();
                call.state = CallState::OutcomeUnknown { reason, resolution: None };
                names = (call.server.clone(), call.tool.clone());
            })?;
            let deed = Deed::new(AuditKind::Outcome, &names.0, &names.1);
            self.audit(deed.in_chat(Some(chat)), "outcome_unknown", &[])?;
        }
        Ok(())
    }

    fn recover_entries(&self, run: &str) -> Result<()> {
        for id in self.all("SELECT id FROM entries WHERE run = ?", [run], |row| row.get(0))? {
            self.change_entry(id, |body| match body {
                Body::Reply(reply) => reply.state = ReplyState::Interrupted,
                Body::Call(call) => call.state = CallState::Cancelled,
                Body::Message(_) | Body::Summary(_) => {}
            })?;
        }
        Ok(())
    }
}
