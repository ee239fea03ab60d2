//! The one way to call a tool, for the model, a view and the user alike.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::{Value, json, value::RawValue};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use vitrine_apps::{limits::shorten, rpc};
use vitrine_policy::Decision;
use vitrine_servers::{Progress, RequestError, RequestOptions};

use super::{
    Card, Need, Party, Refusal,
    consent::{Consent, audit_verdict},
};
use crate::{
    Error, Host, Result,
    api::{AuditKind, Body, Call, CallState, Caller, ChatId, EntryId, GrantKind, Subject},
    content,
    servers::KnownTool,
    store::{Receipt, Tx, now},
    text::{canonical, reveal_hidden, sha256},
    views::{Bridge, Source},
};

/// An approval is spent at once, unless the machine was suspended in between.
const APPROVAL_LIFE_MS: i64 = 60_000;
/// How long a question waits to have the view's origins folded in.
const FOLDING_PATIENCE: Duration = Duration::from_secs(3);
const PREVIEW_BYTES: usize = 2000;
const REASON_CHARACTERS: usize = 2000;

pub struct ToolCall<'a> {
    pub party: Party,
    pub chat: ChatId,
    pub target: Target<'a>,
    pub tool: &'a str,
    pub arguments: Value,
    /// Its place in the transcript. A view's call has none.
    pub entry: Option<EntryId>,
    /// The user named this call on the command line.
    pub approved: bool,
    pub cancel: CancellationToken,
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// A server's tool, for the model or the user, with the view that it would open.
    Server(Option<&'a Source>),
    /// A server's tool, for this view of that server.
    ServerFor(&'a Bridge),
    /// A tool that this view provides, for the model.
    View(&'a Bridge),
}

#[derive(Debug, thiserror::Error)]
pub enum CallFailure {
    /// There is no such tool for this caller, or the arguments do not fit it.
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{}", .0.message)]
    Rejected(rpc::Error),
    #[error("{0}")]
    Failed(String),
    #[error("The call was cancelled.")]
    Cancelled,
    /// Sent, never answered, and not read-only.
    #[error("{0}")]
    Unknown(String),
}

impl From<Error> for CallFailure {
    fn from(error: Error) -> Self {
        Self::Failed(error.to_string())
    }
}

impl CallFailure {
    pub fn state(&self) -> CallState {
        let reason = shorten(&self.to_string(), REASON_CHARACTERS);
        match self {
            Self::Invalid(_) | Self::Refused(_) => CallState::Refused { reason },
            Self::Rejected(_) | Self::Failed(_) => CallState::Failed { reason },
            Self::Cancelled => CallState::Cancelled,
            Self::Unknown(_) => CallState::OutcomeUnknown { reason, resolution: None },
        }
    }
}

pub struct Answered {
    pub result: Value,
    /// The same as text, if it was stored.
    pub stored: Option<Box<RawValue>>,
}

/// A tool, and the command or URL of the server that it was found on.
struct Found {
    need: Need,
    tool: Arc<KnownTool>,
    identity: String,
}

struct Admitted {
    found: Found,
    consent: Consent,
    token: Option<String>,
}

impl Host {
    /// Checks the call, asks if need be, sends it and records how it ended. `on_sent` gets the arguments
    /// once the call is allowed. The future must be driven to its end; `cancel` is the way to stop it.
    pub(crate) async fn call_tool(
        &self,
        call: ToolCall<'_>,
        on_sent: impl FnOnce(&Value),
    ) -> Result<Answered, CallFailure> {
        let admitted = tokio::select! {
            biased;
            () = call.cancel.cancelled() => Err(CallFailure::Cancelled),
            () = call.abandoned() => Err(CallFailure::Cancelled),
            admitted = self.admit(&call) => admitted,
        };
        let sent =
            admitted.and_then(|it| Ok((self.record_sending(&call, &it)?, it.consent.read_only)));
        let (receipt, read_only) = match (sent, call.entry) {
            (Ok(sent), _) => sent,
            (Err(failure), None) => return Err(failure),
            (Err(failure), Some(entry)) => {
                self.store
                    .write(|tx| tx.change_call(entry, |call| call.state = failure.state()))?;
                return Err(failure);
            }
        };
        on_sent(&call.arguments);
        let started = Instant::now();
        let outcome = self.deliver(&call, read_only).await;
        let stored = outcome.as_ref().ok().filter(|_| call.entry.is_some());
        let stored =
            stored.map(|result| serde_json::value::to_raw_value(result).expect("JSON serialises"));
        self.report(self.store.write(|tx| {
            receipt.map(|receipt| tx.settle(receipt)).transpose()?;
            call.record_outcome(tx, &outcome, stored.as_deref(), started.elapsed())
        }));
        outcome.map(|result| Answered { result, stored })
    }

    /// Whether the model's call of this tool would go ahead unasked, whatever its arguments.
    pub(crate) fn is_allowed_already(&self, party: &Party, tool: &Arc<KnownTool>) -> bool {
        let ruling = self.rule(party, &Need::call(GrantKind::ModelCall, tool, None));
        ruling.is_ok_and(|ruling| ruling.decision == Decision::Allow)
    }

    async fn admit(&self, call: &ToolCall<'_>) -> Result<Admitted, CallFailure> {
        let party = &call.party;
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
            arguments: reveal_hidden(&format!("{:#}", call.arguments)),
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
    fn record_sending(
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

    async fn deliver(&self, call: &ToolCall<'_>, read_only: bool) -> Result<Value, CallFailure> {
        let server = &call.party.server;
        let params = json!({ "name": call.tool, "arguments": call.arguments });
        let request = async {
            match call.target {
                Target::View(bridge) => bridge.call_provided_tool(params, &call.cancel).await,
                _ => {
                    let options = RequestOptions {
                        cancel: call.cancel.clone(),
                        progress: call.progress.clone(),
                    };
                    self.servers.request(server, "tools/call", params, options).await
                }
            }
        };
        self.gate.callers.lock().entry(server.clone()).or_default().push(call.chat);
        let outcome = tokio::select! {
            outcome = request => outcome,
            // A call with an effect runs on when its view goes, so that its outcome is known.
            () = call.abandoned(), if read_only => Err(RequestError::Cancelled),
        };
        if let Some(chats) = self.gate.callers.lock().get_mut(server) {
            chats.iter().position(|chat| *chat == call.chat).map(|index| chats.swap_remove(index));
        }
        match outcome {
            Ok(Value::Object(mut result)) => {
                // SDK views drop a result that has a null for an optional field.
                result.retain(|_, field| !field.is_null());
                Ok(result.into())
            }
            Ok(_) => Err(CallFailure::Failed("The result is not a JSON object.".into())),
            Err(RequestError::Refused { code, message, data }) => {
                Err(CallFailure::Rejected(rpc::Error { code, message, data }))
            }
            Err(RequestError::NotSent(_)) if call.cancel.is_cancelled() => {
                Err(CallFailure::Cancelled)
            }
            Err(RequestError::NotSent(reason)) => Err(CallFailure::Failed(reason)),
            Err(RequestError::Cancelled) if read_only => Err(CallFailure::Cancelled),
            Err(RequestError::Unanswered(reason)) if read_only => Err(CallFailure::Failed(reason)),
            Err(RequestError::Cancelled) => {
                Err(CallFailure::Unknown("It was stopped before the server answered.".into()))
            }
            Err(RequestError::Unanswered(reason)) => Err(CallFailure::Unknown(reason)),
        }
    }
}

impl ToolCall<'_> {
    /// Ends when the view that made the call is gone.
    async fn abandoned(&self) {
        match self.target {
            Target::ServerFor(bridge) => bridge.life.cancelled().await,
            _ => std::future::pending().await,
        }
    }

    /// What an approval is bound to.
    fn digest(&self, Found { tool, identity, .. }: &Found) -> String {
        let Party { server, caller, .. } = &self.party;
        sha256(canonical(&json!([server, identity, tool.pin(), caller, self.arguments])))
    }

    fn as_entry(&self) -> Call {
        Call::new(&self.party.server, self.tool, self.party.caller, self.arguments.clone())
    }

    fn record_outcome(
        &self,
        tx: &Tx,
        outcome: &Result<Value, CallFailure>,
        stored: Option<&RawValue>,
        duration: Duration,
    ) -> Result<()> {
        let state = match outcome {
            Ok(result) => CallState::Done { is_error: result["isError"] == true },
            Err(failure) => failure.state(),
        };
        let word = match state {
            CallState::Done { is_error: false } => "ok",
            CallState::Done { is_error: true } => "error",
            CallState::Cancelled => "cancelled",
            CallState::OutcomeUnknown { .. } => "outcome_unknown",
            _ => "failed",
        };
        let duration_ms = u32::try_from(duration.as_millis()).unwrap_or(u32::MAX);
        let (took, reason) =
            (json!(duration_ms), outcome.as_ref().err().map(|it| json!(it.to_string())));
        let detail: Vec<_> = [("durationMs", &took)]
            .into_iter()
            .chain(reason.iter().map(|it| ("reason", it)))
            .collect();
        tx.audit(self.party.deed(AuditKind::Outcome, self.tool), word, &detail)?;

        let Some(entry) = self.entry else {
            if matches!(state, CallState::OutcomeUnknown { .. }) && tx.chat(self.chat).is_ok() {
                tx.add_entry(self.chat, Body::Call(Call { state, ..self.as_entry() }))?;
            }
            return Ok(());
        };
        let blocks = outcome.as_ref().map(content::blocks_of).unwrap_or_default();
        tx.change_call(entry, |call| {
            (call.text, call.has_more) = content::preview(&blocks, PREVIEW_BYTES);
            (call.state, call.duration_ms) = (state, Some(duration_ms));
        })?;
        let for_model = content::for_model(&blocks, content::RESULT_BUDGET);
        stored.map_or(Ok(()), |whole| tx.set_content(entry, &for_model, whole.get()))
    }
}
