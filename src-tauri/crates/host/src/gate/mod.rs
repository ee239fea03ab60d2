//! The gate: who may do what, by the policy, by remembered answers, or by asking.
//!
//! Every tool call goes through [`Host::call_tool`], and anything else that needs the user's say
//! through [`Host::permit`] or [`Host::grant_access`].

mod access;
mod admission;
mod call;
mod card;
mod consent;
mod grants;
mod questions;
mod ruling;

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::watch;

pub use self::{
    access::{Access, Declaration},
    call::{CallFailure, Target, ToolCall},
    card::Card,
    consent::Manners,
    ruling::Need,
};
use crate::{
    Host,
    api::{AuditKind, Caller, ChatId},
    store::{Deed, Place},
};

#[derive(Default)]
pub struct Gate {
    questions: Mutex<questions::Questions>,
    /// Ticks when grants or the settings may have changed.
    rules: watch::Sender<()>,
    /// For each server, the chats of its calls in flight.
    callers: Mutex<HashMap<String, Vec<ChatId>>>,
}

/// Who wants something, of which server, and where.
#[derive(Clone)]
pub struct Party {
    pub server: String,
    pub caller: Caller,
    pub place: Place,
    /// Set when a view is asking.
    pub manners: Option<Arc<Manners>>,
}

impl Party {
    pub fn in_chat(server: &str, caller: Caller, place: Place) -> Self {
        Self { server: server.into(), caller, place, manners: None }
    }

    pub fn deed<'a>(&'a self, kind: AuditKind, subject: &'a str) -> Deed<'a> {
        let deed = Deed::new(kind, &self.server, subject);
        deed.in_chat(self.place.chat).by_view(self.caller == Caller::View)
    }
}

/// Why the gate said no, in words for the user and the model.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// What cannot be checked or recorded does not happen.
impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<Refusal> for vitrine_apps::rpc::Error {
    fn from(refusal: Refusal) -> Self {
        Self::refused(refusal.0)
    }
}

impl Host {
    /// A server's own question belongs to the chat that is calling it, if just one is.
    pub(crate) fn party_of_server(&self, server: &str) -> Party {
        let callers = self.gate.callers.lock();
        let chats = callers.get(server).map_or(&[][..], Vec::as_slice);
        let chat = chats.first().copied().filter(|first| chats.iter().all(|chat| chat == first));
        Party::in_chat(server, Caller::Server, Place { chat, instance: None })
    }

    /// Open questions look again, and live views lose what they may no longer have.
    pub(crate) fn rules_changed(&self) {
        self.gate.rules.send_replace(());
    }

    pub(crate) fn watch_rules(&self) -> watch::Receiver<()> {
        self.gate.rules.subscribe()
    }
}
