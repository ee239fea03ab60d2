//! What a view's egress guard asks and reports.

use std::sync::{Arc, Weak};

use futures::future::BoxFuture;
use serde_json::{Value, json};
use vitrine_apps::Origin;
use vitrine_egress::{self as egress, Observer, Outcome};

use super::Bridge;
use crate::{
    api::{AuditKind, Contact, ContactOutcome, GrantKind, Subject},
    gate::Need,
};

/// The frame lists this many of each outcome, so that blocked ones cannot hide one that connected.
/// The audit log has them all.
const MAX_CONTACTS: usize = 100;

pub struct Lookout(Weak<Bridge>);

impl Lookout {
    pub fn new(bridge: &Arc<Bridge>) -> Self {
        Self(Arc::downgrade(bridge))
    }
}

impl Observer for Lookout {
    fn allow_local(&self, origin: Origin) -> BoxFuture<'static, bool> {
        let bridge = self.0.upgrade();
        Box::pin(async move {
            let Some(bridge) = bridge else { return false };
            // One that is local by its name is on the allow-list only if it was granted as local.
            if origin.is_local() || bridge.local_origins.lock().contains(&origin) {
                return true;
            }
            let subject = Subject::LocalOrigin { origin: origin.to_string() };
            let need = bridge.local_need(&origin);
            let is_allowed =
                bridge.host.permit(&bridge.party, &need, subject, &Value::Null).await.is_ok();
            if is_allowed {
                bridge.local_origins.lock().insert(origin);
            }
            is_allowed
        })
    }

    fn contact(&self, egress::Contact { host, port, outcome }: egress::Contact) {
        let (outcome, reason) = match &outcome {
            Outcome::Connected => (ContactOutcome::Connected, "declared"),
            Outcome::Undeclared => (ContactOutcome::Blocked, "not declared, or not granted"),
            Outcome::LocalRefused => (ContactOutcome::Blocked, "leads to a local address"),
            Outcome::Failed(reason) => (ContactOutcome::Failed, reason.as_str()),
        };
        if let Some(bridge) = self.0.upgrade() {
            bridge.record_contact(format!("{host}:{port}"), outcome, reason);
        }
    }
}

impl Bridge {
    pub(super) fn local_need(&self, origin: &Origin) -> Need {
        Need::new(GrantKind::LocalOrigin, origin.to_string(), Some(&self.declaration))
    }

    pub(super) fn record_contact(&self, target: String, outcome: ContactOutcome, reason: &str) {
        let detail = [("view", &json!(self.declaration.uri)), ("reason", &json!(reason))];
        let word = json!(outcome);
        let deed = self.party.deed(AuditKind::Connection, &target);
        let word = word.as_str().unwrap_or_default();
        self.host.report(self.host.store.write(|tx| tx.audit(deed, word, &detail)));
        let contact = Contact { target, outcome };
        self.change(|view| {
            let alike = view.contacts.iter().filter(|it| it.outcome == outcome).count();
            if alike < MAX_CONTACTS && !view.contacts.contains(&contact) {
                view.contacts.push(contact);
            }
        });
    }
}
