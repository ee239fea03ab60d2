//! Calls that the user makes, and outcomes that the user settles.

use serde_json::{Value, json};

use super::{
    call::Calling,
    messages::{TITLE_CHARACTERS, title_from},
};
use crate::{
    Error, Host, Result,
    api::{AuditKind, Body, Call, CallState, Caller, ChatId, EntryId, Resolution},
    servers::check_depth,
    store::Deed,
};

impl Host {
    pub async fn run_tool(
        &self,
        chat: Option<ChatId>,
        server: String,
        tool: String,
        arguments: Value,
    ) -> Result<ChatId> {
        self.start_call(chat, Call::new(&server, &tool, Caller::User, arguments), false)
    }

    pub(crate) fn run_approved_tool(
        &self,
        server: String,
        tool: String,
        arguments: Value,
    ) -> Result<ChatId> {
        self.start_call(None, Call::new(&server, &tool, Caller::User, arguments), true)
    }

    pub async fn resolve_outcome(&self, entry: EntryId, resolution: Resolution) -> Result<()> {
        self.store.write_durably(|tx| {
            let found = tx.entry(entry)?;
            let Body::Call(Call {
                server,
                tool,
                state: CallState::OutcomeUnknown { reason, .. },
                ..
            }) = found.body
            else {
                return Err(Error::Unusable("The outcome of that call is known.".into()));
            };
            let state = CallState::OutcomeUnknown { reason, resolution: Some(resolution) };
            tx.change_call(entry, |call| call.state = state)?;
            let deed = Deed::new(AuditKind::Outcome, &server, &tool).in_chat(Some(found.chat));
            tx.audit(deed, "resolved", &[("resolution", &json!(resolution))])
        })
    }

    fn start_call(&self, chat: Option<ChatId>, call: Call, approved: bool) -> Result<ChatId> {
        check_depth(&call.arguments).map_err(Error::Unusable)?;
        chat.map(|chat| self.store.check_unclaimed(chat)).transpose()?;
        let server = self.servers.get(&call.server);
        let tool = server.and_then(|server| self.catalogue.tools(&server).get(&call.tool));
        let title = tool.and_then(|tool| tool.title()).unwrap_or_else(|| call.tool.clone());
        let (chat, entry) = self.store.write(|tx| {
            let chat = tx.use_chat(chat, &title_from(&title, TITLE_CHARACTERS))?;
            Ok((chat, tx.add_entry(chat, Body::Call(call.clone()))?))
        })?;
        let job = self.begin_call(chat);
        self.runtime.spawn(async move {
            let Call { server, tool, arguments, .. } = call;
            let mut calling = Calling::new(&job, entry, Caller::User, server, tool);
            calling.approved = approved;
            calling.run(Ok(arguments)).await;
        });
        Ok(chat)
    }
}
