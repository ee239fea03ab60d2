//! HTTP+SSE, the transport of 2024, which rmcp no longer has.

use std::time::Duration;

use futures::{FutureExt, StreamExt};
use http::Method;
use serde_json::Value;
use tokio::{sync::mpsc, time::timeout};
use url::Url;

use super::{
    EVENT_STREAM, Endpoint, Refusal,
    body::{self, Events},
    is_event_stream, is_loopback,
};
use crate::{
    caller::Caller,
    failure::{Cause, Failure},
    transport::Transport,
    wire::Wire,
};

/// A Streamable HTTP server may open the stream too, and then say nothing.
const FIRST_EVENT_DEADLINE: Duration = Duration::from_secs(5);

impl Endpoint {
    pub async fn sse(self) -> Result<Transport, Failure> {
        let request = self.request(Method::GET, &self.url, EVENT_STREAM);
        let response = self.send(request, &Caller::default()).await?;
        if !response.status().is_success() {
            return Err(Refusal::read(response).await.into());
        }
        let other_protocol = || Cause::Rejected.because("The address is not an MCP server's.");
        if !is_event_stream(&response) {
            return Err(other_protocol());
        }
        let mut events = body::events(response, self.wire.clone());
        let named = timeout(FIRST_EVENT_DEADLINE, named_address(&mut events)).await;
        let inbox = self.inbox(&named.ok().flatten().ok_or_else(other_protocol)?)?;
        let wire = self.wire.clone();
        let (transport, envelopes) = Transport::duplex(move |message| {
            self.wire.tap(true, &message.bytes);
            let request = self.request(Method::POST, &inbox, "*/*").body(message.bytes);
            let endpoint = self.clone();
            async move {
                let response = endpoint.post(request, &message.caller).await?;
                if response.status().is_success() {
                    return Ok(());
                }
                Err(Refusal::read(response).await.into())
            }
            .boxed()
        });
        tokio::spawn(async move {
            let reading = read(events, &wire, &envelopes);
            wire.end.run_until_cancelled(reading).await;
        });
        Ok(transport)
    }

    /// Messages carry our credentials, so they go only to the origin in the settings.
    fn inbox(&self, named: &str) -> Result<Url, Failure> {
        let mut inbox = self.url.join(named.trim()).ok();
        if let Some(inbox) = &mut inbox
            && is_loopback(inbox)
            && is_loopback(&self.url)
        {
            // A server that we call 127.0.0.1 may call itself localhost.
            let _ = inbox.set_host(self.url.host_str());
        }
        let elsewhere = "The server asked for messages to be sent to another origin.";
        let inbox = inbox.filter(|inbox| inbox.origin() == self.url.origin());
        inbox.ok_or_else(|| Cause::Unusable.because(elsewhere))
    }
}

async fn named_address(events: &mut Events) -> Option<String> {
    loop {
        let event = events.next().await?.ok()?;
        if event.event.as_deref() == Some("endpoint") {
            return event.data;
        }
    }
}

async fn read(mut events: Events, wire: &Wire, envelopes: &mpsc::Sender<Value>) {
    while let Some(Ok(event)) = events.next().await {
        let data = event.data.as_ref().filter(|_| body::is_message(&event));
        let read = data.and_then(|data| wire.read(data.as_bytes()));
        for envelope in read.unwrap_or_default() {
            let _ = envelopes.send(envelope).await;
        }
    }
    wire.close(Failure::closed());
}
