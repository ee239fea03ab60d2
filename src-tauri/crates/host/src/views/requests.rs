//! Answering what a view asks.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use url::Url;
use vitrine_apps::{
    DisplayMode, Request,
    limits::shorten,
    rpc::{self, Id},
};
use vitrine_servers::{Progress, RequestError, RequestOptions};

use super::Bridge;
use crate::{
    Error,
    api::{GrantKind, MessageSource, Subject},
    content,
    gate::{CallFailure, Need, Target, ToolCall},
    launch,
    rate::Rate,
    text::reveal_hidden,
};

const MAX_REQUESTS: usize = 256;
const MAX_REQUEST_BYTES: usize = 128 << 20;
const MAX_SUBSCRIPTIONS: usize = 256;
/// Links, messages and downloads, each of which puts something before the user.
const INTERRUPTIONS_PER_MINUTE: u32 = 30;

pub(super) type Answer = Result<Value, rpc::Error>;

pub struct InFlight {
    /// Numbered by us, as a view may use one id twice.
    requests: HashMap<u64, (Option<Id>, CancellationToken)>,
    last_number: u64,
    bytes: usize,
    interruptions: Rate,
}

impl Default for InFlight {
    fn default() -> Self {
        let interruptions = Rate::new(INTERRUPTIONS_PER_MINUTE, Duration::from_secs(60));
        Self { requests: HashMap::new(), last_number: 0, bytes: 0, interruptions }
    }
}

impl From<Error> for rpc::Error {
    fn from(error: Error) -> Self {
        // The cause can name paths and addresses, which are no business of a view's.
        tracing::warn!("a view's request failed: {}", crate::log::of_error(&error));
        Self::new(rpc::INTERNAL_ERROR, "The host could not do that.")
    }
}

impl Bridge {
    /// With no `id`, nobody waits for the answer.
    pub(super) fn serve(self: &Arc<Self>, id: Option<Id>, request: Request, bytes: usize) {
        // These take effect in the order that they were sent.
        let answer = match request {
            Request::SetViewState { state } => self.set_view_state(state),
            Request::UpdateModelContext { update } => self.update_model_context(&update),
            Request::DisplayMode { mode } => Ok(json!({ "mode": self.request_mode(mode) })),
            request => match self.admit(id.clone(), bytes) {
                Ok((number, cancel)) => {
                    let bridge = self.clone();
                    self.host.runtime.spawn(async move {
                        let answer = bridge.answer(request, cancel).await;
                        let mut in_flight = bridge.in_flight.lock();
                        in_flight.requests.remove(&number);
                        in_flight.bytes -= bytes;
                        drop(in_flight);
                        id.iter().for_each(|id| bridge.respond(id, &answer));
                    });
                    return;
                }
                Err(error) => Err(error),
            },
        };
        id.iter().for_each(|id| self.respond(id, &answer));
    }

    pub(super) fn has_requests_in_flight(&self) -> bool {
        !self.in_flight.lock().requests.is_empty()
    }

    pub(super) fn cancel_request(&self, id: &Id) {
        let in_flight = self.in_flight.lock();
        let meant = in_flight.requests.values().filter(|(of, _)| of.as_ref() == Some(id));
        meant.for_each(|(_, cancel)| cancel.cancel());
    }

    fn admit(&self, id: Option<Id>, bytes: usize) -> Result<(u64, CancellationToken), rpc::Error> {
        let mut in_flight = self.in_flight.lock();
        if in_flight.requests.len() >= MAX_REQUESTS || in_flight.bytes + bytes > MAX_REQUEST_BYTES {
            return Err(rpc::Error::refused(format!(
                "A view may have {MAX_REQUESTS} requests in flight, of {} MB in all.",
                MAX_REQUEST_BYTES >> 20
            )));
        }
        in_flight.last_number += 1;
        in_flight.bytes += bytes;
        let (number, cancel) = (in_flight.last_number, CancellationToken::new());
        in_flight.requests.insert(number, (id, cancel.clone()));
        Ok((number, cancel))
    }

    async fn answer(self: &Arc<Self>, request: Request, cancel: CancellationToken) -> Answer {
        if let Request::CallTool { name, arguments, progress_token } = request {
            return self.call_tool(&name, arguments, progress_token, cancel).await;
        }
        let answer = async {
            match request {
                Request::ListTools => self.list_tools().await,
                Request::Read { method, params } => self.forward(method, params).await,
                Request::Subscribe { uri } => self.subscribe(uri).await,
                Request::Unsubscribe { uri } => {
                    self.unsubscribe(uri).await;
                    Ok(json!({}))
                }
                Request::OpenLink { url } => self.open_link(&url).await,
                Request::Message { content } => self.send_message(content).await,
                Request::Download { contents } => self.download(contents).await,
                Request::Sample { params } => {
                    self.wait_until_resumed().await;
                    self.host.sample(&self.party, Some(&self.declaration), &params).await
                }
                _ => Err(rpc::Error::new(rpc::INTERNAL_ERROR, "The request was answered already.")),
            }
        };
        tokio::select! {
            biased;
            () = self.life.cancelled() => Err(rpc::Error::refused("The view has ended.")),
            () = cancel.cancelled() => Err(rpc::Error::refused("The request was cancelled.")),
            answer = Box::pin(answer) => answer,
        }
    }

    async fn call_tool(
        self: &Arc<Self>,
        tool: &str,
        arguments: Value,
        token: Option<Id>,
        cancel: CancellationToken,
    ) -> Answer {
        let progress = token.map(|token| {
            let bridge = self.clone();
            Arc::new(move |progress: Progress| {
                let mut params = json!(progress);
                params["progressToken"] = json!(token);
                params
                    .as_object_mut()
                    .into_iter()
                    .for_each(|it| it.retain(|_, field| !field.is_null()));
                bridge.speak(|session| session.notify("notifications/progress", &params));
            }) as Arc<dyn Fn(Progress) + Send + Sync>
        });
        let call = ToolCall {
            party: self.party.clone(),
            chat: self.chat,
            target: Target::ServerFor(self),
            tool,
            arguments,
            entry: None,
            approved: false,
            cancel,
            progress,
        };
        let outcome = self.host.call_tool(call, |_| ()).await;
        outcome.map(|answered| answered.result).map_err(|failure| match failure {
            CallFailure::Rejected(error) => error,
            CallFailure::Invalid(reason) => rpc::Error::invalid_params(reason),
            CallFailure::Refused(_) | CallFailure::Cancelled => {
                rpc::Error::refused(failure.to_string())
            }
            CallFailure::Failed(reason) => rpc::Error::new(rpc::INTERNAL_ERROR, reason),
            CallFailure::Unknown(reason) => rpc::Error {
                code: rpc::INTERNAL_ERROR,
                message: format!("outcome_unknown: the call may have had its effect. {reason}"),
                data: Some(json!({ "outcome": "outcome_unknown" })),
            },
        })
    }

    async fn list_tools(&self) -> Answer {
        let Self { host, party, .. } = self;
        host.servers.settled_one(&party.server).await;
        let server = host.ready_server(&party.server);
        let server = server.map_err(|reason| rpc::Error::new(rpc::INTERNAL_ERROR, reason))?;
        let tools = host.catalogue.tools(&server);
        let callable = tools.all().iter().filter(|tool| {
            tool.meta.visibility.app && !server.settings.disabled_tools.contains(&tool.name)
        });
        Ok(json!({ "tools": callable.map(|tool| &tool.definition).collect::<Vec<_>>() }))
    }

    pub(super) async fn forward(&self, method: &str, params: Value) -> Answer {
        let answer = self.host.servers.request(
            &self.party.server,
            method,
            params,
            RequestOptions::default(),
        );
        answer.await.map_err(|error| match error {
            RequestError::Refused { code, message, data } => rpc::Error { code, message, data },
            other => rpc::Error::new(rpc::INTERNAL_ERROR, other.to_string()),
        })
    }

    async fn subscribe(&self, uri: String) -> Answer {
        if self.subscriptions.lock().len() >= MAX_SUBSCRIPTIONS {
            return Err(rpc::Error::refused(format!(
                "A view may have {MAX_SUBSCRIPTIONS} subscriptions."
            )));
        }
        // Noted first, so that it is undone even if the view ends before the answer.
        let is_new = self.subscriptions.lock().insert(uri.clone());
        let answer = self.forward("resources/subscribe", json!({ "uri": uri })).await;
        if is_new && answer.is_err() {
            self.subscriptions.lock().remove(&uri);
        }
        answer
    }

    /// The server has one subscription for all its views.
    async fn unsubscribe(&self, uri: String) {
        self.subscriptions.lock().remove(&uri);
        let siblings = self.host.views.bridges(|view| view.server == self.party.server);
        if !siblings.iter().any(|bridge| bridge.subscriptions.lock().contains(&uri)) {
            // A server that is gone has no subscriptions left to end.
            self.forward("resources/unsubscribe", json!({ "uri": uri })).await.ok();
        }
    }

    pub(super) fn drop_subscriptions(self: &Arc<Self>) {
        for uri in std::mem::take(&mut *self.subscriptions.lock()) {
            let bridge = self.clone();
            self.host.runtime.spawn(async move { bridge.unsubscribe(uri).await });
        }
    }

    /// Lets the view put something before the user.
    pub(super) async fn interrupt(
        &self,
        need: Need,
        subject: Subject,
        detail: Value,
    ) -> Result<(), rpc::Error> {
        if self.in_flight.lock().interruptions.take().is_err() {
            return Err(rpc::Error::refused(format!(
                "A view may ask for {INTERRUPTIONS_PER_MINUTE} links, messages and downloads a minute."
            )));
        }
        self.wait_until_resumed().await;
        Ok(self.host.permit(&self.party, &need, subject, &detail).await?)
    }

    pub(super) async fn open_link(&self, url: &Url) -> Answer {
        let site = match url.origin() {
            origin if origin.is_tuple() => origin.ascii_serialization(),
            _ => format!("{}:", url.scheme()),
        };
        let need = Need {
            url: url.to_string(),
            ..Need::new(GrantKind::Link, site, Some(&self.declaration))
        };
        self.interrupt(need, Subject::Link { url: url.to_string() }, json!({ "url": url })).await?;
        Ok(self.outcome(launch(url.as_str())))
    }

    async fn send_message(&self, blocks: Vec<Value>) -> Answer {
        let host = &self.host;
        let describe = |block: &Value| match block["text"]
            .as_str()
            .filter(|_| block["type"] == "text")
        {
            Some(text) => text.to_owned(),
            None => content::as_text(&content::for_model(std::slice::from_ref(block), usize::MAX)),
        };
        let text = blocks.iter().map(describe).collect::<Vec<_>>().join("\n\n");
        if text.len() > content::ATTACHMENT_BUDGET {
            let limit = content::ATTACHMENT_BUDGET;
            return Err(rpc::Error::invalid_params(format!(
                "A message can hold {limit} bytes of text."
            )));
        }
        let is_prompted = self.manners.was_just_touched();
        if let Err(error) = host.model_of(Some(self.chat)) {
            if is_prompted {
                host.report::<()>(Err(error));
            }
            return Err(rpc::Error::refused("No model is ready to answer."));
        }
        if !is_prompted && !host.chats.admits_unprompted_message(self.chat) {
            return Err(rpc::Error::refused("Views have sent too many messages by themselves."));
        }
        let need = Need::new(GrantKind::Message, "", Some(&self.declaration));
        let detail = json!({ "text": shorten(&text, 10_000) });
        self.interrupt(need, Subject::Message { text: reveal_hidden(&text) }, detail).await?;
        let source =
            MessageSource::View { server: self.party.server.clone(), tool: self.tool.clone() };
        Ok(self.outcome(host.send_for_view(self.chat, source, blocks).await))
    }

    /// The user hears why it failed; the view, only that it did.
    pub(super) fn outcome(&self, outcome: crate::Result<()>) -> Value {
        self.host.report(outcome).map_or(json!({ "isError": true }), |()| json!({}))
    }

    fn update_model_context(&self, update: &Value) -> Answer {
        let mut blocks = update["content"].as_array().cloned().unwrap_or_default();
        let structured = update["structuredContent"].as_object().filter(|it| !it.is_empty());
        blocks.extend(
            structured.map(|_| content::text_block(update["structuredContent"].to_string())),
        );
        let blocks =
            Some(content::for_model(&blocks, content::RESULT_BUDGET)).filter(|it| !it.is_empty());
        self.host.store.write(|tx| tx.set_model_context(self.id, blocks.as_deref()))?;
        self.change(|view| view.model_context = blocks.as_deref().map(content::as_text));
        Ok(json!({}))
    }

    /// A view may not fill the window on being scrolled past, nor undo the user's choice by itself.
    fn request_mode(&self, mode: DisplayMode) -> DisplayMode {
        let is_free = self.is_resumed() && !self.is_placed_by_user.load(Relaxed);
        if mode != self.position().mode()
            && (is_free || self.manners.was_just_touched())
            && self.speak(|session| session.modes()).contains(&mode)
        {
            self.host.move_view(self.id, mode.into());
        }
        self.position().mode()
    }
}
