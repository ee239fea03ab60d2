//! The one way to call a tool, for the model, a view and the user alike.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::{Value, json, value::RawValue};
use tokio_util::sync::CancellationToken;
use vitrine_apps::{limits::shorten, rpc};
use vitrine_servers::{Progress, RequestError, RequestOptions};

use super::{Party, Refusal};
use crate::{
    Error, Host, Result,
    api::{AuditKind, Body, Call, CallState, ChatId, EntryId},
    content,
    store::Tx,
    views::{Bridge, Source},
};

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
        let outcome = self.config.exposure.during(self.deliver(&call, read_only)).await;
        let stored = outcome.as_ref().ok().filter(|_| call.entry.is_some());
        let stored =
            stored.map(|result| serde_json::value::to_raw_value(result).expect("JSON serialises"));
        self.report(self.store.write(|tx| {
            receipt.map(|receipt| tx.settle(receipt)).transpose()?;
            call.record_outcome(tx, &outcome, stored.as_deref(), started.elapsed())
        }));
        outcome.map(|result| Answered { result, stored })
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

    pub(super) fn as_entry(&self) -> Call {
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
