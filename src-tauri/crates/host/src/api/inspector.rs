//! What the inspector shows. Secrets have been taken out of every text here.

use serde::Serialize;
use ts_rs::TS;
use vitrine_apps::review::Issue;
use vitrine_servers::LogLine;

use super::{Time, ViewId};

pub type TrafficId = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Model,
    Server,
    View,
}

/// One message in the timeline.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Traffic {
    pub id: TrafficId,
    pub time: Time,
    pub channel: Channel,
    /// The model, or the server. A view goes by its server's name.
    pub peer: String,
    pub view: Option<ViewId>,
    /// By the host, as opposed to received by it.
    pub sent: bool,
    /// Its method, or that of the request that it answers.
    pub label: String,
    pub is_answer: bool,
    pub is_error: bool,
    /// How long the request that it answers had to wait.
    pub duration_ms: Option<u32>,
    pub bytes: usize,
    /// The start of its parameters or result.
    pub preview: String,
    /// Set if it is a line of a view's console.
    pub console: Option<LogLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TrafficDetail {
    pub message: String,
    /// Set if it is a call that can be sent again.
    pub call: Option<RecordedCall>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RecordedCall {
    pub tool: String,
    pub arguments: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    pub issues: Vec<Issue>,
    /// `None` while the view is not running.
    pub csp: Option<String>,
    pub declared: Vec<Declared>,
    pub blocked: Vec<Blocked>,
    pub state: Option<String>,
    pub model_context: Option<String>,
    pub model_saw: Option<String>,
    pub view_got: Option<String>,
}

/// An entry of `_meta.ui.csp` or `_meta.ui.permissions`.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Declared {
    pub list: String,
    pub entry: String,
    pub standing: Standing,
    /// Why it was dropped.
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The view is not running, so nothing has been decided.
    Declared,
    Granted,
    Refused,
    Dropped,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Blocked {
    pub origin: String,
    /// What `_meta.ui.csp` would have to hold, if anything there can allow it.
    pub entry: Option<String>,
}
