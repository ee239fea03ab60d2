//! What a call must pass before it is sent: visibility, schema, policy and the user's say.

use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::time::timeout;
use vitrine_apps::limits::shorten;
use vitrine_policy::Decision;

use super::{
    CallFailure, Card, Need, Party, Refusal, Target, ToolCall,
    consent::{Consent, audit_verdict},
};
use crate::{
    Host, Result,
    api::{AuditKind, CallState, Caller, GrantKind, Subject},
    servers::KnownTool,
    store::{Receipt, Tx, now},
    text::{legible, reveal_hidden, sha256},
};

/// An approval is spent at once, unless the machine was suspended in between.
const APPROVAL_LIFE_MS: i64 = 60_000;
/// How long a question waits to have the view's origins folded in.
const FOLDING_PATIENCE: Duration = Duration::from_secs(3);

/// A tool, and the command or URL of the server that it was found on.
struct Found {
    need: Need,
    tool: Arc<KnownTool>,
    identity: String,
}

pub(super) struct Admitted {
    found: Found,
    pub consent: Consent,
    token: Option<String>,
}

impl Host {
    /// Whether the model's call of this tool would go ahead unasked, whatever its arguments.
    pub(crate) fn is_allowed_already(&self, party: &Party, tool: &Arc<KnownTool>) -> bool {
        let ruling = self.rule(party, &Need::call(GrantKind::ModelCall, tool, None));
        ruling.is_ok_and(|ruling| ruling.decision == Decision::Allow)
    }

    pub(super) async fn admit(&self, call: &ToolCall<'_>) -> Result<Admitted, CallFailure> {
        let party = &call.party;
        // The review of a server calls no tool. A refusal would show as a fault of the view's.
        if self.testing().is_some_and(|testing| testing.tool.is_none()) {
            return std::future::pending().await;
        }
        if !matches!(call.target, Target::View(_)) {
            self.servers.settled_one(&party.server).await;
        }
        let found = self.find(call).and_then(|found| {
            found
                .tool
                .check_arguments(&call.arguments)
                .map_err(CallFailure::Invalid)
                .map(|()| found)
        });
        let found = found.or_else(|failure| {
            let detail = [("caller", &json!(party.caller)), ("rule", &json!(failure.to_string()))];
            self.store
                .write(|tx| tx.audit(party.deed(AuditKind::Verdict, call.tool), "deny", &detail))?;
            Err(failure)
        })?;
        let need = &found.need;
        if let Target::ServerFor(bridge) = call.target
            && !bridge.is_resumed()
            && !self.rule(party, need)?.read_only
        {
            bridge.wait_until_resumed().await;
        }
        let approved = call.approved.then(|| self.rule(party, need)).transpose()?;
        let consent = match approved.filter(|ruling| ruling.decision == Decision::Ask) {
            Some(ruling) => Consent {
                rule: format!("{}, approved on the command line", ruling.rule),
                confirmed: true,
                read_only: ruling.read_only,
            },
            None => {
                self.consent(party, need, &call.arguments, self.card_for(call, &found.tool)).await?
            }
        };
        let approve =
            || self.store.write(|tx| tx.approve(&call.digest(&found), now() + APPROVAL_LIFE_MS));
        let token = consent.confirmed.then(approve).transpose()?;
        Ok(Admitted { found, consent, token })
    }

    /// Finds the tool among those that this caller can see.
    fn find(&self, call: &ToolCall) -> Result<Found, CallFailure> {
        let (name, server_name) = (shorten(call.tool, 200), &call.party.server);
        if let Target::View(bridge) = call.target {
            let tool = bridge.provided_tools().get(call.tool).ok_or_else(|| {
                CallFailure::Invalid(format!("The view no longer provides the tool {name}."))
            })?;
            let need = Need::call(GrantKind::ViewProvidedCall, &tool, Some(&bridge.declaration));
            return Ok(Found { need, tool, identity: String::new() });
        }
        let server = &self.ready_server(server_name).map_err(CallFailure::Failed)?;
        let tool = self.catalogue.tools(server).get(call.tool).ok_or_else(|| {
            CallFailure::Invalid(format!("The server {server_name} has no tool called {name}."))
        })?;
        let visibility = tool.meta.visibility;
        let (kind, view, is_visible) = match (call.target, call.party.caller) {
            (Target::ServerFor(bridge), _) => {
                (GrantKind::ViewCall, Some(&bridge.declaration), visibility.app)
            }
            (_, Caller::User) => (GrantKind::UserCall, None, true),
            _ => (GrantKind::ModelCall, None, visibility.model),
        };
        if !is_visible {
            let whom = if view.is_some() { "views" } else { "the model" };
            return Err(Refusal(format!("The tool {name} is not visible to {whom}.")).into());
        }
        if server.settings.disabled_tools.contains(&tool.name) {
            return Err(Refusal(format!("The tool {name} is turned off.")).into());
        }
        let identity = server.settings.identity.clone();
        Ok(Found { need: Need::call(kind, &tool, view), tool, identity })
    }

    async fn card_for(&self, call: &ToolCall<'_>, tool: &KnownTool) -> Result<Card> {
        let mut card = Card::about(Subject::Call {
            tool: reveal_hidden(call.tool),
            arguments: reveal_hidden(&legible(&call.arguments)),
            claims_read_only: tool.claims_read_only(),
            provided_by_view: matches!(call.target, Target::View(_)),
        });
        match call.target {
            Target::Server(Some(source)) => {
                if let Ok(Ok(fetched)) = timeout(FOLDING_PATIENCE, source.fetch(self)).await {
                    self.fold_view(&mut card, &call.party, &fetched.declaration)?;
                }
            }
            Target::ServerFor(bridge) => {
                self.fold_view_tools(&mut card, &call.party, &bridge.declaration, Some(call.tool))?;
            }
            Target::Server(None) | Target::View(_) => {}
        }
        Ok(card)
    }

    /// Spends the approval and marks the call as sent, both or neither.
    pub(super) fn record_sending(
        &self,
        call: &ToolCall,
        admitted: &Admitted,
    ) -> Result<Option<Receipt>, CallFailure> {
        let Admitted { found, consent, token } = admitted;
        let need = &found.need;
        // Looked up again: the server or its tool may have changed while the call waited.
        let current = self.find(call)?;
        let is_unchanged =
            current.identity == found.identity && current.tool.pin() == found.tool.pin();
        let record = |tx: &Tx| {
            let is_good = match token {
                Some(token) => tx.spend(token, &call.digest(&current))?,
                None => is_unchanged,
            };
            if !is_good {
                audit_verdict(
                    tx,
                    &call.party,
                    need,
                    "deny",
                    "changed since it was approved",
                    &Value::Null,
                )?;
                return Ok(None);
            }
            audit_verdict(tx, &call.party, need, "allow", &consent.rule, &Value::Null)?;
            let detail = [("caller", &json!(call.party.caller)), ("arguments", &call.arguments)];
            tx.audit(call.party.deed(AuditKind::Call, call.tool), "sent", &detail)?;
            if let Some(entry) = call.entry {
                tx.change_call(entry, |call| call.state = CallState::Running { progress: None })?;
            }
            let journal = || tx.journal(call.chat, call.entry, &call.as_entry());
            (!consent.read_only).then(journal).transpose().map(Some)
        };
        let sent = if consent.read_only {
            self.store.write(record)
        } else {
            self.store.write_durably(record)
        };
        let lapsed =
            "The approval lapsed: it expired, or the tool or its server changed meanwhile.";
        sent?.ok_or_else(|| Refusal(lapsed.into()).into())
    }
}

impl ToolCall<'_> {
    /// What an approval is bound to.
    fn digest(&self, Found { tool, identity, .. }: &Found) -> String {
        let Party { server, caller, .. } = &self.party;
        let mut bound = json!([server, identity, tool.pin(), caller, self.arguments]);
        bound.sort_all_objects();
        sha256(bound.to_string())
    }
}
