//! The types that cross this crate's boundary.

use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use url::Url;
use vitrine_settings::{Keychain, ServerSettings};

/// The largest message that a server may send.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024 * 1024;

pub struct Options {
    /// Advertise MCP Apps, to every server whose settings do not turn views off.
    pub views: bool,
    /// Advertise elicitation and sampling.
    pub interactive: bool,
    /// Restart dead servers, with back-off.
    pub restart: bool,
    pub keychain: Keychain,
}

/// What the servers need from the application.
#[async_trait]
pub trait Client: Send + Sync {
    /// The server's snapshot changed, or the server was removed.
    fn changed(&self, server: &str);
    /// A list changed (and the snapshot shows it), a resource was updated, or a URL elicitation completed.
    fn notified(&self, server: &str, method: &str, params: Value);
    /// Answers with an `ElicitResult`. The future is dropped when the answer is no longer wanted.
    async fn elicit(&self, server: &str, params: Value) -> Value;
    /// Answers with a `CreateMessageResult`. The future is dropped when the answer is no longer wanted.
    async fn sample(&self, server: &str, params: Value) -> Result<Value, String>;
    fn open_browser(&self, url: &Url);
    /// Whether [`Client::traffic`] is to be called.
    fn wants_traffic(&self) -> bool {
        false
    }
    /// A message that was `sent` to the server or received, without the server's known secrets.
    fn traffic(&self, _server: &str, _sent: bool, _message: &str) {}
}

/// A server at one moment. The lists are empty unless the status is `Ok`.
#[derive(Clone, Debug)]
pub struct Server {
    pub settings: ServerSettings,
    pub status: ServerStatus,
    /// The version of the server's software, as it reports it.
    pub version: Option<String>,
    /// The revision of MCP in use.
    pub protocol_version: Option<String>,
    pub instructions: Option<String>,
    pub capabilities: Value,
    pub signed_in: bool,
    pub tools: Arc<Vec<Value>>,
    pub prompts: Arc<Vec<Value>>,
    pub resources: Arc<Vec<Value>>,
    pub resource_templates: Arc<Vec<Value>>,
}

impl Server {
    pub(crate) fn unconnected(
        settings: ServerSettings,
        status: ServerStatus,
        signed_in: bool,
    ) -> Self {
        Self {
            settings,
            status,
            version: None,
            protocol_version: None,
            instructions: None,
            capabilities: Value::Object(Default::default()),
            signed_in,
            tools: Arc::default(),
            prompts: Arc::default(),
            resources: Arc::default(),
            resource_templates: Arc::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "state", rename_all = "kebab-case")]
pub enum ServerStatus {
    Starting,
    Ok,
    Failed { reason: String, stderr: String, retrying: bool },
    NeedsSignIn { reason: String },
    Disabled,
}

#[derive(Default)]
pub struct RequestOptions {
    /// Cancels at the server, as does dropping the request's future.
    pub cancel: CancellationToken,
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Progress {
    pub progress: f64,
    pub total: Option<f64>,
    pub message: Option<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RequestError {
    /// The request certainly never ran.
    #[error("{0}")]
    NotSent(String),
    /// The server's own JSON-RPC error.
    #[error("{message}")]
    Refused { code: i64, message: String, data: Option<Value> },
    /// Cancelled after it was sent, so it may have had an effect.
    #[error("The request was cancelled.")]
    Cancelled,
    /// A time-out, the server's death or a broken stream. It may have had an effect.
    #[error("{0}")]
    Unanswered(String),
}

impl RequestError {
    /// Reads a JSON-RPC error object, however sloppy.
    pub(crate) fn refused(mut error: Value) -> Self {
        const INTERNAL_ERROR: i64 = -32603;
        let message = error["message"].as_str().or(error.as_str());
        Self::Refused {
            code: error["code"].as_i64().unwrap_or(INTERNAL_ERROR),
            message: message.unwrap_or("The server reported an error.").into(),
            data: error.get_mut("data").map(Value::take),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LogLine {
    /// `stderr`, or an MCP log level.
    pub level: String,
    pub text: String,
}
