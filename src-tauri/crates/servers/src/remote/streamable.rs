//! Streamable HTTP. rmcp runs the sessions, headers and resumption; this is the HTTP beneath.

use std::{
    collections::HashMap,
    future::ready,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use futures::{StreamExt, stream};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};
use reqwest::{RequestBuilder, Response};
use rmcp::{
    model::{ClientJsonRpcMessage, ClientRequest, RequestId},
    transport::{
        StreamableHttpClientTransport,
        common::client_side_sse::ExponentialBackoff,
        streamable_http_client::{
            StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError,
            StreamableHttpPostResponse as Answer,
        },
    },
};
use serde_json::{Value, json};
use sse_stream::Sse;
use tokio::time::timeout;

use super::{
    EVENT_STREAM, Endpoint, Refusal,
    body::{self, Events},
    is_event_stream,
};
use crate::{
    caller::Caller,
    failure::{Cause, Failure},
    transport::{Outgoing, Transport},
};

const SESSION: &str = "mcp-session-id";
const JSON_OR_EVENTS: &str = "application/json, text/event-stream";
/// Saying goodbye must not hold up the application's exit.
const GOODBYE_DEADLINE: Duration = Duration::from_secs(1);

type Error = StreamableHttpError<Failure>;
type Headers = HashMap<HeaderName, HeaderValue>;

/// What has happened on a connection so far.
#[derive(Default)]
pub struct History {
    initialized: AtomicBool,
    streamed: AtomicBool,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Client(failure) => failure,
            Error::SessionExpired | Error::ReinitializationFailed(_) => {
                Cause::Rejected.because("The server ended the session and gave no new one.")
            }
            error => Cause::Broken.because(format!("The connection broke: {error}")),
        }
    }
}

impl Endpoint {
    pub fn streamable(self) -> Transport {
        let mut resume = ExponentialBackoff::default();
        resume.max_delay = Some(Duration::from_secs(60));
        // rmcp logs this address, and the real one may hold a secret.
        let mut config = StreamableHttpClientTransportConfig::with_uri("endpoint");
        config.retry_config = Arc::new(resume);
        config.max_concurrent_requests = 256;
        config.control_request_timeout = Duration::from_secs(30);
        Transport::Streamable(StreamableHttpClientTransport::with_client(self, config))
    }

    fn in_session(
        &self,
        method: Method,
        session: Option<&str>,
        headers: &Headers,
    ) -> RequestBuilder {
        let accept = match method {
            Method::GET => EVENT_STREAM,
            _ => JSON_OR_EVENTS,
        };
        let request = self.request(method, &self.url, accept);
        let request = request.headers(HeaderMap::from_iter(headers.clone()));
        match session {
            Some(session) => request.header(SESSION, session),
            None => request,
        }
    }

    /// The response's events, each message replaced by what rmcp must see of it.
    fn envelopes(&self, response: Response) -> Events {
        let wire = self.wire.clone();
        // Some HTTP+SSE servers answer even a POST with their endless stream.
        let is_ours = |event: &Result<Sse, _>| {
            ready(!matches!(event, Ok(event) if event.event.as_deref() == Some("endpoint")))
        };
        let events = body::events(response, wire.clone()).take_while(is_ours);
        let replaced = events.flat_map(move |event| {
            let mut event = match event {
                Ok(event) => event,
                Err(error) => return stream::iter(vec![Err(error)]),
            };
            let data = event.data.take().filter(|_| body::is_message(&event));
            let read = data.and_then(|data| wire.read(data.as_bytes()));
            let envelopes = read.into_iter().flatten().map(as_event);
            // The emptied event still carries the id and delay to resume with.
            stream::iter([event].into_iter().chain(envelopes).map(Ok).collect::<Vec<_>>())
        });
        replaced.boxed()
    }

    /// The specification says 404, but servers built on the TypeScript SDK's example say 400. rmcp
    /// repeats the request in a new session, so either counts only if a mere ping gets it too.
    async fn has_expired(
        &self,
        session: Option<&str>,
        headers: &Headers,
        refusal: &Refusal,
    ) -> bool {
        if session.is_none() || !matches!(refusal.status.as_u16(), 400 | 404) {
            return false;
        }
        let id = uuid::Uuid::new_v4().to_string();
        let ping = json!({ "jsonrpc": "2.0", "id": id, "method": "ping" });
        let ping = self.in_session(Method::POST, session, headers).body(ping.to_string());
        let answer = self.send(ping, &Caller::default()).await;
        answer.is_ok_and(|answer| answer.status() == refusal.status)
    }

    fn refused(&self, refusal: Refusal, id: Option<&RequestId>) -> Result<Answer, Error> {
        // A server that refuses early has not read the id.
        let error = serde_json::from_slice::<Value>(&refusal.body).unwrap_or_default();
        let is_rpc = error["error"]["code"].is_i64() && error.get("jsonrpc").is_some();
        // A gateway that gave up does not speak for the server.
        let from_gateway = matches!(refusal.status.as_u16(), 408 | 502..=504);
        if id.is_some() && is_rpc && !from_gateway {
            let response = json!({ "id": id, "error": error["error"] });
            if let Some(answer) = as_answer(self.wire.read_message(response), None) {
                return Ok(answer);
            }
        }
        Err(Error::Client(refusal.into()))
    }
}

impl StreamableHttpClient for Endpoint {
    type Error = Failure;

    async fn post_message(
        &self,
        _: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Result<Answer, Error> {
        let id = match &message {
            ClientJsonRpcMessage::Request(sent) => {
                if matches!(sent.request, ClientRequest::InitializeRequest(_))
                    && self.history.initialized.swap(true, Relaxed)
                {
                    self.wire.session_renewed.notify_one();
                }
                Some(&sent.id)
            }
            _ => None,
        };
        let request = self.in_session(Method::POST, session.as_deref(), &headers);
        let Outgoing { bytes, caller } = Outgoing::from(&message);
        self.wire.tap(true, &bytes);
        let response = self.post(request.body(bytes), &caller).await;
        let response = response.map_err(Error::Client)?;
        if !response.status().is_success() {
            let refusal = Refusal::read(response).await;
            if self.has_expired(session.as_deref(), &headers, &refusal).await {
                return Err(Error::SessionExpired);
            }
            return self.refused(refusal, id);
        }
        let Some(id) = id.filter(|_| response.status() != StatusCode::ACCEPTED) else {
            return Ok(Answer::Accepted);
        };
        let session = response.headers().get(SESSION);
        let session = session.and_then(|value| Some(value.to_str().ok()?.to_owned()));
        if is_event_stream(&response) {
            return Ok(Answer::Sse(self.envelopes(response), session));
        }
        let body = body::whole(response).await.map_err(Error::Client)?;
        let mut envelope = self.wire.read(&body).and_then(|mut read| read.pop());
        if let Some(envelope) = &mut envelope
            && envelope["id"].is_null()
        {
            envelope["id"] = json!(id);
        }
        as_answer(envelope, session).ok_or_else(|| {
            Error::Client(Cause::Broken.because("The server's answer is not an MCP message."))
        })
    }

    async fn get_stream(
        &self,
        _: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _: Option<String>,
        headers: Headers,
    ) -> Result<Events, Error> {
        let mut request = self.in_session(Method::GET, session.as_deref(), &headers);
        if let Some(last_event) = last_event {
            request = request.header("last-event-id", last_event);
        }
        // Of the errors, rmcp gives up on this one and retries the others.
        let give_up = Error::ServerDoesNotSupportSse;
        let response = match self.send(request, &Caller::default()).await {
            Ok(response) => response,
            Err(failure) if failure.cause == Cause::Broken => return Err(Error::Client(failure)),
            Err(failure) => {
                if failure.cause == Cause::Unreachable {
                    self.wire.lose(failure);
                }
                return Err(give_up);
            }
        };
        if response.status().is_success() && is_event_stream(&response) {
            self.history.streamed.store(true, Relaxed);
            return Ok(self.envelopes(response));
        }
        let refusal = Refusal::read(response).await;
        // Many servers have no route for GET at all, and that is a 404 too.
        if self.history.streamed.load(Relaxed)
            && self.has_expired(session.as_deref(), &headers, &refusal).await
        {
            Err(Error::SessionExpired)
        } else if refusal.status.is_server_error() || refusal.status == StatusCode::CONFLICT {
            Err(Error::Client(refusal.into()))
        } else {
            Err(give_up)
        }
    }

    async fn delete_session(
        &self,
        _: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Result<(), Error> {
        if self.wire.failure().is_none() {
            let request = self.in_session(Method::DELETE, Some(&session), &headers);
            let _ = timeout(GOODBYE_DEADLINE, self.send(request, &Caller::default())).await;
        }
        Ok(())
    }
}

fn as_event(envelope: Value) -> Sse {
    Sse::default().data(envelope.to_string())
}

fn as_answer(envelope: Option<Value>, session: Option<String>) -> Option<Answer> {
    Some(Answer::Json(serde_json::from_value(envelope?).ok()?, session))
}
