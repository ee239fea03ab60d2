//! A provider's address, credentials and wire format.

use std::time::Duration;

use serde_json::Value;
use url::Url;
use vitrine_settings::{ProviderKind, ProviderSettings, Secret};

use crate::{
    ModelError,
    error::{Failure, Report},
    http,
};

const LIST_TIMEOUT: Duration = Duration::from_secs(30);
/// Shorter keys are placeholders such as "none", and hiding those would garble a message.
const MIN_SECRET_LENGTH: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wire {
    OpenAi,
    Anthropic,
}

impl Wire {
    fn chat_route(self) -> &'static str {
        match self {
            Self::OpenAi => "/chat/completions",
            Self::Anthropic => "/messages",
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Provider {
    pub name: String,
    pub kind: ProviderKind,
    pub wire: Wire,
    pub max_tokens: Option<u32>,
    base_url: Url,
    key: Option<Secret>,
}

impl Provider {
    pub fn new(settings: &ProviderSettings) -> Result<Self, ModelError> {
        let unusable = |reason: &str| ModelError::Settings {
            provider: settings.name.clone(),
            reason: reason.to_owned(),
        };
        let (wire, usual_address) = match settings.kind {
            ProviderKind::Anthropic => (Wire::Anthropic, Some("https://api.anthropic.com")),
            ProviderKind::Openai => (Wire::OpenAi, Some("https://api.openai.com")),
            ProviderKind::Ollama => (Wire::OpenAi, Some("http://127.0.0.1:11434")),
            ProviderKind::OpenaiCompatible => (Wire::OpenAi, None),
            ProviderKind::Gemini => return Err(ModelError::Unsupported { kind: "Gemini" }),
            ProviderKind::Bedrock => return Err(ModelError::Unsupported { kind: "Bedrock" }),
        };
        let key = settings.api_key.as_ref().map_err(|reason| unusable(reason))?;
        let key = key.as_ref().map(|key| key.expose().trim()).filter(|key| !key.is_empty());
        if key.is_some_and(|key| !key.bytes().all(|byte| matches!(byte, b' '..=b'~'))) {
            return Err(unusable("its API key holds a line break or a character outside ASCII."));
        }
        let address = settings.base_url.clone().or_else(|| usual_address?.parse().ok());
        let mut base_url = address.ok_or_else(|| unusable("it needs a baseUrl."))?;
        if !matches!(base_url.scheme(), "http" | "https") {
            return Err(unusable("its baseUrl must start with https:// or http://."));
        }
        if key.is_none() && settings.base_url.is_none() && settings.kind != ProviderKind::Ollama {
            return Err(unusable("it needs an API key."));
        }
        base_url.set_path(&base_path(settings.kind, wire, base_url.path()));
        Ok(Self {
            name: settings.name.clone(),
            kind: settings.kind,
            wire,
            max_tokens: settings.max_tokens,
            base_url,
            key: key.map(Secret::new),
        })
    }

    pub fn chat_url(&self) -> Url {
        self.url(self.wire.chat_route())
    }

    pub fn headers(&self) -> Vec<(&'static str, String)> {
        let key = self.key.as_ref().map(Secret::expose);
        match self.wire {
            Wire::OpenAi => {
                Vec::from_iter(key.map(|key| ("authorization", format!("Bearer {key}"))))
            }
            Wire::Anthropic => [("anthropic-version", "2023-06-01".to_owned())]
                .into_iter()
                .chain(key.map(|key| ("x-api-key", key.to_owned())))
                .collect(),
        }
    }

    /// Without the user name, password and query, any of which may be secret.
    pub fn printable_address(&self) -> String {
        let path = self.base_url.path().trim_end_matches('/');
        format!("{}{path}", self.base_url.origin().ascii_serialization())
    }

    /// Some endpoints quote the key in their errors.
    pub fn redact(&self, text: &str) -> String {
        match self.key.as_ref().map(Secret::expose) {
            Some(key) if key.len() >= MIN_SECRET_LENGTH => text.replace(key, "[redacted]"),
            _ => text.to_owned(),
        }
    }

    pub async fn list_models(&self) -> Result<Vec<String>, ModelError> {
        self.fetch_models().await.map_err(|failure| failure.explain(self, None))
    }

    async fn fetch_models(&self) -> Result<Vec<String>, Failure> {
        let url = self.url("/models");
        let mut request = http::client_for(&url)?.get(url).timeout(LIST_TIMEOUT);
        if self.wire == Wire::Anthropic {
            // The largest page there is; the default holds twenty.
            request = request.query(&[("limit", 1000)]);
        }
        for (name, value) in self.headers() {
            request = request.header(name, value);
        }
        let response = request.send().await.map_err(|error| Failure::unreachable(&error))?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = response.text().await.map_err(|_| Failure::CutShort)?;
        if !status.is_success() {
            return Err(Failure::Reported(Report::from_response(status, &headers, &body)));
        }
        let body: Value = serde_json::from_str(&body).map_err(|_| Failure::NotAnApi)?;
        let models = match body.get("data").unwrap_or(&body) {
            Value::Array(models) => models.as_slice(),
            // Ollama, before any model has been pulled.
            Value::Null => &[],
            _ => return Err(Failure::NotAnApi),
        };
        Ok(models.iter().filter_map(|model| model["id"].as_str()).map(str::to_owned).collect())
    }

    fn url(&self, route: &str) -> Url {
        let mut url = self.base_url.clone();
        url.set_path(&format!("{}{route}", self.base_url.path().trim_end_matches('/')));
        url
    }
}

/// Takes the forms in which an address gets pasted: with a slash, a whole route, or no `/v1`.
fn base_path(kind: ProviderKind, wire: Wire, path: &str) -> String {
    let path = path.trim_end_matches('/');
    if let Some(base) = path.strip_suffix(wire.chat_route()) {
        return base.to_owned();
    }
    let lacks_version = match kind {
        ProviderKind::Anthropic => !path.ends_with("/v1"),
        ProviderKind::OpenaiCompatible => false,
        _ => path.is_empty(),
    };
    if lacks_version { format!("{path}/v1") } else { path.to_owned() }
}
