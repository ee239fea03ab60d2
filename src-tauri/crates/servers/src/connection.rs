//! An open connection, and single requests on it.

use std::{collections::HashMap, convert::Infallible, sync::Arc};

use parking_lot::Mutex;
use rmcp::{
    Peer, RoleClient, ServiceError,
    model::{ClientNotification, ClientRequest, CustomNotification, CustomRequest},
    service::{PeerRequestOptions, RequestHandle, RunningService},
};
use serde_json::{Value, json};
use tokio::{sync::Notify, time::sleep};
use tokio_util::sync::DropGuard;
use vitrine_settings::Transport;

use crate::{
    RequestError, Server,
    caller::Caller,
    failure::Failure,
    questions::Responder,
    subscriptions,
    wire::{Call, Wire},
};

const LOG_LEVEL: &str = "debug";

/// It closes when the supervisor and the last request in flight have let go of it.
pub struct Connection {
    pub wire: Arc<Wire>,
    pub peer: Peer<RoleClient>,
    /// Whether the server speaks a stateless revision, 2026-07-28 or later.
    pub modern: bool,
    pub capabilities: Value,
    /// A modern server's resource subscriptions, by URI.
    pub listening: Mutex<HashMap<String, DropGuard>>,
    _close: DropGuard,
}

/// Cancels its request at the server unless the answer has come.
struct InFlight {
    handle: Option<RequestHandle<RoleClient>>,
    call: Arc<Call>,
    runtime: tokio::runtime::Handle,
}

impl Drop for InFlight {
    fn drop(&mut self) {
        if let Some(handle) = self.handle.take() {
            self.call.abandon();
            self.runtime.spawn(handle.cancel(None));
        }
    }
}

impl Connection {
    pub fn new(
        wire: Arc<Wire>,
        service: RunningService<RoleClient, Responder>,
        close: DropGuard,
    ) -> Arc<Self> {
        let peer = service.peer().clone();
        let info = peer.peer_info().expect("the handshake is over");
        let unfinished = wire.slot.shared.unfinished.subscribe();
        let connection = Arc::new(Self {
            wire: wire.clone(),
            peer,
            modern: !info.protocol_version.has_initialize(),
            capabilities: json!(info.capabilities),
            listening: Mutex::default(),
            _close: close,
        });
        tokio::spawn(async move {
            let stop = service.cancellation_token();
            let mut waiting = std::pin::pin!(service.waiting());
            if wire.end.run_until_cancelled(&mut waiting).await.is_none() {
                stop.cancel();
                let _ = waiting.await;
            }
            wire.close(Failure::closed());
            drop(unfinished);
        });
        connection
    }

    pub fn declares(&self, capability: &str) -> bool {
        self.capabilities[capability].is_object()
    }

    pub fn describe(&self, server: &mut Server) {
        let Some(info) = self.peer.peer_info() else {
            return;
        };
        server.version = info.server_info.as_ref().map(|about| about.version.clone());
        server.protocol_version = Some(info.protocol_version.to_string());
        server.instructions = info.instructions.clone();
        server.capabilities = self.capabilities.clone();
    }

    /// Tells the server what it keeps for a session: now, and again when that changes or is lost.
    pub async fn keep_session(&self) -> Infallible {
        let session = async {
            loop {
                if !self.modern && self.declares("logging") {
                    let level = json!({ "level": LOG_LEVEL });
                    let _ = self.request("logging/setLevel", level, None).await;
                }
                subscriptions::restore(self).await;
                self.wire.session_renewed.notified().await;
                self.wire.list_changed.iter().for_each(Notify::notify_one);
            }
        };
        let roots = async {
            loop {
                self.wire.roots_changed.notified().await;
                // A modern server asks for the roots whenever it needs them.
                if !self.modern {
                    let changed = CustomNotification::new("notifications/roots/list_changed", None);
                    let changed = ClientNotification::CustomNotification(changed);
                    let _ = self.peer.send_notification(changed).await;
                }
            }
        };
        tokio::select! {
            never = session => never,
            never = roots => never,
        }
    }

    /// One request and its answer, within the server's time limit.
    pub async fn request(
        &self,
        method: &str,
        params: Value,
        caller: Option<&Arc<Caller>>,
    ) -> Result<Value, RequestError> {
        let call = Call::new(&self.wire, caller.cloned().unwrap_or_default());
        tokio::select! {
            biased;
            answer = self.send(method, params, &call) => answer,
            error = self.silence(&call.progressed) => Err(error),
        }
    }

    /// One request and its answer, however long that takes.
    pub async fn send(
        &self,
        method: &str,
        mut params: Value,
        call: &Arc<Call>,
    ) -> Result<Value, RequestError> {
        if self.modern && self.declares("logging") {
            if !params["_meta"].is_object() {
                params["_meta"] = json!({});
            }
            params["_meta"]["io.modelcontextprotocol/logLevel"] = LOG_LEVEL.into();
        }
        let mut request = CustomRequest::new(method, Some(params));
        request.extensions.insert(call.caller.clone());
        if !self.rmcp_reads_result(method) {
            request.extensions.insert(Arc::downgrade(call));
        }
        let request = ClientRequest::CustomRequest(request);
        let options = PeerRequestOptions::no_options();
        let handle = self.peer.send_request_with_option(request, options).await;
        let handle =
            handle.map_err(|error| RequestError::NotSent(self.explain(error).to_string()))?;
        let mut in_flight = InFlight {
            handle: None,
            call: call.clone(),
            runtime: self.wire.slot.shared.runtime.clone(),
        };
        let receipt = (&mut in_flight.handle.insert(handle).rx).await;
        in_flight.handle = None;
        if let Some(answer) = call.answer.lock().take() {
            return answer;
        }
        match receipt.unwrap_or(Err(ServiceError::TransportClosed)) {
            Ok(result) => Ok(json!(result)),
            // The server's own errors arrive through the wire, so rmcp made this one up.
            Err(ServiceError::McpError(error)) if !self.rmcp_reads_result(method) => {
                let reason = format!("The server's answer was lost: {}", error.message);
                Err(RequestError::Unanswered(reason))
            }
            Err(error) => Err(self.explain(error)),
        }
    }

    /// From this list rmcp learns which arguments also travel as HTTP headers.
    fn rmcp_reads_result(&self, method: &str) -> bool {
        let server = self.wire.slot.server();
        let remote = matches!(server.settings.transport, Ok(Transport::Remote(_)));
        remote && self.modern && method == "tools/list"
    }

    /// Ends when the time limit passes with no progress and no question before the user.
    pub async fn silence(&self, progressed: &Notify) -> RequestError {
        let limit = self.wire.slot.server().settings.timeout;
        let mut questions = self.wire.open_questions.subscribe();
        loop {
            let asking = *questions.borrow_and_update() > 0;
            tokio::select! {
                biased;
                () = progressed.notified() => {}
                _ = questions.changed() => {}
                () = sleep(limit), if !asking => break,
            }
        }
        let seconds = limit.as_secs_f64();
        RequestError::Unanswered(format!("The server did not answer within {seconds} s."))
    }

    pub fn explain(&self, error: ServiceError) -> RequestError {
        match error {
            ServiceError::McpError(error) => RequestError::refused(json!(error)),
            ServiceError::TransportSend(error) => Failure::from(error).into(),
            ServiceError::TransportClosed => {
                RequestError::Unanswered(self.wire.failure().unwrap_or_else(Failure::closed).reason)
            }
            error => RequestError::Unanswered(error.to_string()),
        }
    }
}
