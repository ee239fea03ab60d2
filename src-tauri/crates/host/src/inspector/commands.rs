//! What the inspector's panel asks.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use serde_json::{Value, json};
use vitrine_apps::{Capability, limits::shorten};
use vitrine_servers::LogLine;

use super::{
    secrets::{HIDDEN, Secrets},
    timeline::Message,
};
use crate::{
    Error, Host, Result,
    api::{Channel, ChatId, RecordedCall, Traffic, TrafficDetail, TrafficId, ViewId},
    blocking,
    text::{legible, reveal_hidden},
};

/// Messages that come close together reach the panel together.
const GATHERING: Duration = Duration::from_millis(100);
const PREVIEW_CHARACTERS: usize = 200;
const CONSOLE_CHARACTERS: usize = 4000;
/// A larger message is not read until it is opened.
const PREVIEWED_BYTES: usize = 64 << 10;

impl Host {
    /// Either way, what was recorded is forgotten and every view has all capabilities again.
    pub async fn inspect(&self, on: bool) -> Result<()> {
        self.inspector.is_on.store(on, Relaxed);
        let before = std::mem::take(&mut *self.inspector.recording.lock());
        self.inspector.changed.send_replace(());
        self.tell_preludes("vitrine/inspect", &json!({ "on": on }));
        let lessened = before.withheld.iter().filter(|(_, withheld)| !withheld.is_empty());
        lessened.for_each(|(view, _)| self.restart_view(*view));
        Ok(())
    }

    pub async fn traffic(&self, after: TrafficId) -> Result<Vec<Traffic>> {
        let inspector = &self.inspector;
        let mut changed = inspector.changed.subscribe();
        if inspector.is_on() && inspector.recording.lock().timeline.after(after).next().is_none() {
            changed.changed().await.ok();
        }
        tokio::time::sleep(GATHERING).await;
        let messages: Vec<_> = inspector.recording.lock().timeline.after(after).cloned().collect();
        let secrets = self.secrets();
        Ok(blocking(move || messages.iter().map(|it| it.for_list(&secrets)).collect()).await)
    }

    pub async fn traffic_detail(&self, id: TrafficId) -> Result<TrafficDetail> {
        let (message, secrets) = (self.recorded(id)?, self.secrets());
        Ok(blocking(move || {
            let call = message.call().map(|(tool, arguments)| RecordedCall {
                tool: secrets.hide_in_sentence(&tool),
                arguments: legible(&secrets.hidden(&arguments)),
            });
            TrafficDetail { message: reveal_hidden(&legible(&message.read(&secrets))), call }
        })
        .await)
    }

    pub async fn export_traffic(&self, ids: Vec<TrafficId>) -> Result<()> {
        let messages: Vec<_> = ids.into_iter().filter_map(|id| self.recorded(id).ok()).collect();
        let desktop = self.desktop().ok_or(Error::Gone("window"))?;
        let Some(path) = desktop.choose_save_path("vitrine-traffic.json".into()).await else {
            return Ok(());
        };
        let secrets = self.secrets();
        blocking(move || {
            let traffic: Vec<_> = messages.iter().map(|it| it.for_export(&secrets)).collect();
            let file = json!({ "vitrine": env!("CARGO_PKG_VERSION"), "traffic": traffic });
            std::fs::write(&path, format!("{file}\n")).map_err(Error::file(&path))
        })
        .await
    }

    pub async fn resend(
        &self,
        chat: Option<ChatId>,
        id: TrafficId,
        mut arguments: Value,
    ) -> Result<ChatId> {
        let message = self.recorded(id)?;
        let (tool, original) = message.call().ok_or(Error::Gone("call"))?;
        restore(&mut arguments, &self.secrets().hidden(&original), &original);
        if arguments.to_string().contains(HIDDEN) {
            let reason =
                format!("A value still holds {HIDDEN}. Type the whole value in its place.");
            return Err(Error::Unusable(reason));
        }
        self.run_tool(chat, message.row.peer, tool, arguments).await
    }

    pub async fn withhold(&self, view: ViewId, capabilities: Vec<Capability>) -> Result<()> {
        self.inspector.recording.lock().withheld.insert(view, capabilities);
        self.reload_view(view)
    }

    pub async fn open_devtools(&self, view: ViewId) -> Result<()> {
        let surface = self.view_now(view)?.0.surface;
        let surface = surface.ok_or_else(|| Error::Unusable("The view is not running.".into()))?;
        self.desktop().ok_or(Error::Gone("window"))?.open_devtools(surface);
        Ok(())
    }

    fn recorded(&self, id: TrafficId) -> Result<Message> {
        self.inspector.recording.lock().timeline.get(id).cloned().ok_or(Error::Gone("message"))
    }
}

/// Puts back each hidden value that the user left as it was `shown`.
fn restore(edited: &mut Value, shown: &Value, original: &Value) {
    match edited {
        _ if edited == shown => *edited = original.clone(),
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, it)| restore(it, &shown[name], &original[name]));
        }
        Value::Array(items) => {
            items
                .iter_mut()
                .enumerate()
                .for_each(|(at, it)| restore(it, &shown[at], &original[at]));
        }
        _ => {}
    }
}

impl Message {
    fn read(&self, secrets: &Secrets) -> Value {
        let too_large = || format!("{} bytes, too large to keep", self.row.bytes).into();
        let is_streamed = self.row.channel == Channel::Model && !self.row.sent;
        let read = if is_streamed { Secrets::read_frames } else { Secrets::read };
        self.text.as_deref().map_or_else(too_large, |text| read(secrets, text))
    }

    /// The tool and the arguments, if this calls a tool of the server's.
    fn call(&self) -> Option<(String, Value)> {
        let Traffic { channel, sent, label, is_answer, .. } = &self.row;
        if label != "tools/call" || *is_answer || *sent != (*channel == Channel::Server) {
            return None;
        }
        let message: Value = serde_json::from_str(self.text.as_deref()?).ok()?;
        let arguments = message["params"].get("arguments").cloned().unwrap_or(json!({}));
        Some((message["params"]["name"].as_str()?.into(), arguments))
    }

    fn for_list(&self, secrets: &Secrets) -> Traffic {
        let mut row = self.row.clone();
        row.label = shorten(&secrets.hide_in_sentence(&row.label), PREVIEW_CHARACTERS);
        if row.bytes > PREVIEWED_BYTES {
            return row;
        }
        let message = self.read(secrets);
        let body = ["params", "result", "error"].into_iter().find_map(|key| message.get(key));
        let body = body.unwrap_or(&message);
        row.preview = reveal_hidden(&shorten(&body.to_string(), PREVIEW_CHARACTERS));
        let plain = |value: &Value, characters| {
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            reveal_hidden(&shorten(&text, characters))
        };
        let line = |level, key| LogLine { level, text: plain(&body[key], CONSOLE_CHARACTERS) };
        row.console = match row.label.as_str() {
            _ if row.channel != Channel::View || row.sent => None,
            "vitrine/console" | "notifications/message" => {
                Some(line(plain(&body["level"], 20), "data"))
            }
            "vitrine/error" => Some(line("error".into(), "message")),
            _ => None,
        };
        row
    }

    fn for_export(&self, secrets: &Secrets) -> Value {
        let row = &self.row;
        json!({
            "time": jiff::Timestamp::from_millisecond(row.time).unwrap_or_default().to_string(),
            "channel": row.channel,
            "peer": row.peer,
            "view": row.view,
            "direction": if row.sent { "sent" } else { "received" },
            "method": secrets.hide_in_sentence(&row.label),
            "durationMs": row.duration_ms,
            "message": self.read(secrets),
        })
    }
}
