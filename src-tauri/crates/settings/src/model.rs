//! What a settings file says, once it has been read and checked.

use std::{collections::BTreeMap, fmt, path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

/// Text that must not reach a log, an export or the frontend.
#[derive(Clone, Eq)]
pub struct Secret {
    text: String,
    /// Known to be a credential, whatever it is called and however it looks.
    pub(crate) from_keychain: bool,
}

impl Secret {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), from_keychain: false }
    }

    pub fn expose(&self) -> &str {
        &self.text
    }

    /// A pasted key often brings a space or a line break with it.
    pub(crate) fn trimmed(self) -> Self {
        Self { text: self.text.trim().to_owned(), ..self }
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("[redacted]")
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    /// In the order of the file.
    pub servers: Vec<ServerSettings>,
    pub providers: Vec<ProviderSettings>,
    pub model: Option<ModelChoice>,
    pub policy: PolicyChoice,
    /// Likely typos and the like. None of them stops anything.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ServerSettings {
    pub name: String,
    /// References are expanded. An unset variable fails this server alone, with the reason.
    pub transport: Result<Transport, String>,
    /// The command line or URL as written, for people to read. Holds no secret.
    pub summary: String,
    /// A hash of what runs or is contacted. Grants are bound to it, so it outlasts a rotated token.
    pub identity: String,
    /// A hash of everything that decides what runs and with which environment or headers.
    pub launch_hash: String,
    pub env_file: Option<PathBuf>,
    pub disabled: bool,
    pub views: bool,
    pub disabled_tools: Vec<String>,
    pub roots: Vec<PathBuf>,
    /// Files, folders and globs whose change restarts it.
    pub watch: Vec<PathBuf>,
    /// How long a call may go without an answer or progress.
    pub timeout: Duration,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Transport {
    Stdio(StdioSettings),
    Remote(RemoteSettings),
}

#[derive(Debug, Clone, PartialEq)]
pub struct StdioSettings {
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, Secret>,
    pub cwd: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RemoteSettings {
    pub url: Url,
    pub protocol: RemoteProtocol,
    pub headers: BTreeMap<String, Secret>,
    pub oauth: OAuthSettings,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RemoteProtocol {
    /// Streamable HTTP, or HTTP+SSE if the server refuses it.
    Detect,
    Sse,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct OAuthSettings {
    pub client_id: Option<String>,
    pub client_secret: Option<Secret>,
    pub client_metadata_url: Option<Url>,
    pub scopes: Vec<String>,
    pub callback_port: Option<u16>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ProviderSettings {
    pub name: String,
    pub kind: ProviderKind,
    pub base_url: Option<Url>,
    /// An unset variable fails this provider alone, with the reason.
    pub api_key: Result<Option<Secret>, String>,
    pub max_tokens: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ProviderKind {
    Anthropic,
    Openai,
    Gemini,
    Bedrock,
    Ollama,
    OpenaiCompatible,
}

/// `provider/model`, split at the first slash.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModelChoice {
    pub provider: String,
    pub model: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum PolicyChoice {
    Strict,
    #[default]
    Default,
    Permissive,
    File(PathBuf),
}
