//! Reads a server's messages before rmcp does.
//!
//! rmcp's types drop the fields that they do not know, and it handles notifications in no fixed
//! order. So a result goes straight to its caller and a notification is handled on the spot;
//! rmcp gets only the envelope that its bookkeeping needs.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock, Weak},
};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;

use crate::{
    Progress, RequestError, caller::Caller, failure::Failure, json, lists::Topic, slot::Slot,
};

/// A server's request keeps its parameters under this key, where rmcp leaves them alone.
pub const VERBATIM: &str = "verbatim";

const LOG_LEVELS: [&str; 8] =
    ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

pub struct Wire {
    pub slot: Arc<Slot>,
    /// Cancelled when nothing more can arrive.
    pub end: CancellationToken,
    /// By `Topic`.
    pub list_changed: [Notify; 3],
    pub roots_changed: Notify,
    /// The server forgot our session, and rmcp has opened another.
    pub session_renewed: Notify,
    /// How many of the server's questions the user has yet to answer.
    pub open_questions: watch::Sender<usize>,
    /// The last request in flight was given up, so nothing needs those answers.
    pub abandoned: Notify,
    failure: watch::Sender<Option<Failure>>,
    calls: Mutex<HashMap<i64, Weak<Call>>>,
}

/// A request in flight. Its id is also its progress token.
pub struct Call {
    wire: Arc<Wire>,
    id: OnceLock<i64>,
    pub caller: Arc<Caller>,
    pub progressed: Notify,
    pub answer: Mutex<Option<Result<Value, RequestError>>>,
}

impl Call {
    pub fn new(wire: &Arc<Wire>, caller: Arc<Caller>) -> Arc<Self> {
        Arc::new(Self {
            wire: wire.clone(),
            id: OnceLock::new(),
            caller,
            progressed: Notify::new(),
            answer: Mutex::default(),
        })
    }

    pub fn register(self: &Arc<Self>, id: i64) {
        if self.id.set(id).is_ok() {
            self.wire.calls.lock().insert(id, Arc::downgrade(self));
        }
    }

    pub fn abandon(&self) {
        if self.wire.calls.lock().len() <= 1 {
            self.wire.abandoned.notify_waiters();
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if let Some(id) = self.id.get() {
            self.wire.calls.lock().remove(id);
        }
    }
}

impl Wire {
    pub fn new(slot: &Arc<Slot>, run: &CancellationToken) -> Arc<Self> {
        Arc::new(Self {
            slot: slot.clone(),
            end: run.child_token(),
            list_changed: Default::default(),
            roots_changed: Notify::new(),
            session_renewed: Notify::new(),
            open_questions: watch::Sender::new(0),
            abandoned: Notify::new(),
            failure: watch::Sender::new(None),
            calls: Mutex::default(),
        })
    }

    /// No new request should use this connection. Those in flight may still be answered.
    pub fn lose(&self, failure: Failure) {
        self.failure.send_modify(|first| {
            first.get_or_insert(failure);
        });
    }

    pub fn close(&self, failure: Failure) {
        self.lose(failure);
        self.end.cancel();
    }

    pub fn failure(&self) -> Option<Failure> {
        self.failure.borrow().clone()
    }

    pub async fn lost(&self) -> Failure {
        let _ = self.failure.subscribe().wait_for(Option::is_some).await;
        self.failure().unwrap_or_else(Failure::closed)
    }

    pub async fn closed(&self) -> Failure {
        self.end.cancelled().await;
        self.failure().unwrap_or_else(Failure::closed)
    }

    pub fn tap(&self, sent: bool, bytes: &[u8]) {
        let Slot { shared, name, log, .. } = &*self.slot;
        if shared.client.wants_traffic() {
            shared.client.traffic(name, sent, &log.redact(&String::from_utf8_lossy(bytes)));
        }
    }

    /// Takes a message or a batch, and returns what rmcp must see of it; `None` if it is not JSON-RPC.
    pub fn read(&self, bytes: &[u8]) -> Option<Vec<Value>> {
        self.tap(false, bytes);
        let messages = match json::parse(bytes) {
            Ok(Value::Array(batch)) => batch,
            Ok(message) => vec![message],
            Err(error) => {
                let id = json::response_id(bytes)?;
                let reason = format!("The server's answer cannot be read: {error}.");
                *self.call(&id)?.answer.lock() = Some(Err(RequestError::Unanswered(reason)));
                return Some(vec![receipt(id)]);
            }
        };
        let is_message = |message: &Value| {
            let has = |key| message.get(key).is_some();
            has("jsonrpc") || has("id") && (has("result") || has("error"))
        };
        let envelopes = |messages: Vec<Value>| {
            let read = |message| self.read_message(message);
            messages.into_iter().filter_map(read).collect()
        };
        messages.iter().all(is_message).then(|| envelopes(messages))
    }

    pub fn read_message(&self, mut message: Value) -> Option<Value> {
        let mut take = |key: &str| {
            let value = message.get_mut(key).map(Value::take);
            value.filter(|value| !value.is_null())
        };
        let params = take("params").unwrap_or_else(|| json!({}));
        match (take("method"), take("id")) {
            (Some(method), Some(id)) => {
                let mut request = json!({ "jsonrpc": "2.0", "id": id, "method": method });
                request["params"][VERBATIM] = params;
                Some(request)
            }
            (Some(method), None) => self.notification(method.as_str()?, params),
            (None, id) => {
                let answer = match take("error") {
                    Some(error) => Err(error),
                    None => Ok(take("result").unwrap_or_else(|| json!({}))),
                };
                Some(self.response(id.unwrap_or_default(), answer))
            }
        }
    }

    fn response(&self, id: Value, answer: Result<Value, Value>) -> Value {
        if let Some(call) = self.call(&id) {
            *call.answer.lock() = Some(answer.map_err(RequestError::refused));
            return receipt(id);
        }
        // The answer to one of rmcp's own requests, such as the handshake.
        let mut response = json!({ "jsonrpc": "2.0", "id": id });
        match answer {
            Ok(result) => response["result"] = result,
            Err(error) => response["error"] = error,
        }
        response
    }

    fn notification(&self, method: &str, params: Value) -> Option<Value> {
        let slot = &self.slot;
        match method {
            "notifications/cancelled" | "notifications/subscriptions/acknowledged" => {
                return Some(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
            }
            "notifications/progress" => {
                let call = self.call(&params["progressToken"])?;
                call.progressed.notify_one();
                call.caller.on_progress.as_ref()?(Progress::deserialize(params).ok()?);
            }
            "notifications/message" => self.log(&params),
            "notifications/resources/updated" | "notifications/elicitation/complete" => {
                slot.shared.client.notified(&slot.name, method, params);
            }
            _ => {
                let mut topics = Topic::ALL.into_iter();
                let topic = topics.find(|topic| topic.notification() == method)?;
                self.list_changed[topic as usize].notify_one();
            }
        }
        None
    }

    fn log(&self, params: &Value) {
        let level = LOG_LEVELS.iter().find(|level| params["level"] == **level);
        let data = &params["data"];
        let mut text = data.as_str().map_or_else(|| data.to_string(), String::from);
        if let Some(logger) = params["logger"].as_str() {
            text = format!("{logger}: {text}");
        }
        self.slot.log.message(level.unwrap_or(&"info"), &text);
    }

    fn call(&self, id: &Value) -> Option<Arc<Call>> {
        // Some servers echo a number as a string.
        let id = id.as_i64().or_else(|| id.as_str()?.parse().ok())?;
        self.calls.lock().get(&id)?.upgrade()
    }
}

/// Tells rmcp that a request is over.
fn receipt(id: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "result": {} })
}
