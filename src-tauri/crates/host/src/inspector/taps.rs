//! Where traffic enters the inspector.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::stream::BoxStream;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use vitrine_apps::{Finding, Session, review, rpc};
use vitrine_models::{Event, Model, ModelError, Request, Wired};

use super::{Inspector, Notes, add_once};
use crate::{
    Host,
    api::{Channel, Traffic, ViewId},
    store::now,
};

/// The inspector's own question to the prelude, which is no part of the view's traffic.
pub const PROBE: &str = "vitrine/probe";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope<'a> {
    #[serde(borrow)]
    jsonrpc: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    method: Option<String>,
    params: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
    r#type: Option<&'a RawValue>,
}

fn row(channel: Channel, peer: &str, sent: bool, label: &str, text: &str) -> Traffic {
    Traffic {
        id: 0,
        time: now(),
        channel,
        peer: peer.into(),
        view: None,
        sent,
        label: label.into(),
        is_answer: false,
        is_error: false,
        duration_ms: None,
        bytes: text.len(),
        preview: String::new(),
        console: None,
    }
}

fn milliseconds(duration: Duration) -> Option<u32> {
    duration.as_millis().try_into().ok()
}

impl Inspector {
    /// A JSON-RPC message to or from a server, or with `view` one of its views.
    pub fn tap(&self, server: &str, view: Option<ViewId>, sent: bool, text: &str) {
        if !self.is_on() {
            return;
        }
        let read = text.trim_start().starts_with('{').then(|| serde_json::from_str(text).ok());
        let envelope: Envelope = read.flatten().unwrap_or_default();
        let channel = view.map_or(Channel::Server, |_| Channel::View);
        let label = envelope.method.as_deref().unwrap_or_default();
        let mut row = Traffic { view, ..row(channel, server, sent, label, text) };
        row.is_error = envelope.error.is_some() || label == "vitrine/error";

        let mut recording = self.recording.lock();
        if let Some(id) = envelope.id {
            let question = |by_host| (channel, server.into(), view, by_host, id.get().into());
            if envelope.method.is_some() {
                recording.timeline.ask(question(sent), row.label.clone());
            } else {
                row.is_answer = true;
                if let Some((method, at)) = recording.timeline.unanswered.remove(&question(!sent)) {
                    (row.label, row.duration_ms) = (method, milliseconds(at.elapsed()));
                }
            }
        }
        if row.label == PROBE {
            return;
        }
        if let Some(view) = view {
            recording.notes.entry(view).or_default().take_in(&row, &envelope);
        }
        recording.timeline.add(row, text);
        self.changed.send_replace(());
    }

    pub fn tap_read(&self, server: &str, uri: &str, result: &Value) {
        if self.is_on() {
            let issue = review::of_read(uri, result);
            self.recording.lock().reads.insert((server.into(), uri.into()), issue);
        }
    }

    fn add(&self, row: Traffic, text: &str) {
        if self.is_on() {
            self.recording.lock().timeline.add(row, text);
            self.changed.send_replace(());
        }
    }
}

impl Notes {
    fn take_in(&mut self, row: &Traffic, envelope: &Envelope) {
        self.last_message = Some(Instant::now());
        let read = |field: Option<&RawValue>| {
            field.and_then(|it| serde_json::from_str::<Value>(it.get()).ok()).unwrap_or_default()
        };
        if row.sent {
            let error = read(envelope.error);
            if let Some(reason) =
                error["message"].as_str().filter(|_| error["code"] == rpc::REFUSED)
            {
                add_once(&mut self.refusals, &(row.label.clone(), reason.to_owned()));
            }
        } else if row.label == "ui/notifications/size-changed" {
            self.tallest =
                self.tallest.max(read(envelope.params)["height"].as_f64().unwrap_or(0.0));
        } else if envelope.jsonrpc.or(envelope.r#type).is_none() && envelope.method.is_none() {
            self.add(&Finding::InvalidMessage { detail: "It is not JSON-RPC.".into() });
        }
    }
}

/// One request to a model. The frames of a reply make one message, once it has ended.
struct Exchange {
    host: Host,
    model: String,
    asked: Instant,
    frames: Vec<String>,
}

impl Exchange {
    fn take_in(&mut self, wired: Wired) {
        match wired {
            Wired::Request(body) => {
                self.end(false);
                self.asked = Instant::now();
                let text = body.to_string();
                let row = row(Channel::Model, &self.model, true, "request", &text);
                self.host.inspector.add(row, &text);
            }
            Wired::Frame(frame) => self.frames.push(frame.to_string()),
            Wired::Failure(reason) => {
                self.frames.push(json!({ "error": reason }).to_string());
                self.end(true);
            }
        }
    }

    fn end(&mut self, is_error: bool) {
        if self.frames.is_empty() {
            return;
        }
        let text = format!("[{}]", std::mem::take(&mut self.frames).join(","));
        let reply = row(Channel::Model, &self.model, false, "reply", &text);
        let duration_ms = milliseconds(self.asked.elapsed());
        self.host.inspector.add(Traffic { is_answer: true, is_error, duration_ms, ..reply }, &text);
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.end(false);
    }
}

impl Host {
    /// [`Model::stream`], in the inspector's sight.
    pub(crate) fn ask_model(
        &self,
        model: &Model,
        request: Request,
    ) -> BoxStream<'static, Result<Event, ModelError>> {
        if !self.inspector.is_on() {
            return model.stream(request);
        }
        let (host, name) = (self.clone(), model.name().to_owned());
        let exchange = Exchange { host, model: name, asked: Instant::now(), frames: Vec::new() };
        let exchange = Mutex::new(exchange);
        model.stream_tapped(request, Arc::new(move |wired| exchange.lock().take_in(wired)))
    }

    /// Called before any of a view's code runs.
    pub(crate) fn tap_loading(&self, view: ViewId, session: &mut Session, prelude: &mut Value) {
        if !self.inspector.is_on() {
            return;
        }
        // A teardown is seen only as the load before this one ends.
        self.inspector.note(view, |notes| {
            *notes = Notes { ignored_teardown: notes.ignored_teardown, ..Notes::default() };
        });
        let withheld = self.inspector.recording.lock().withheld.get(&view).cloned();
        let testing = self.testing();
        session.withhold(testing.map(|it| it.withheld.clone()).or(withheld).unwrap_or_default());
        prelude["inspected"] = json!(testing.map_or("panel", |_| "test"));
    }
}
