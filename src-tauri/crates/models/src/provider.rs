//! A provider's address, credentials and wire format.

use std::time::Duration;

use reqwest::{RequestBuilder, Response};
use serde_json::Value;
use url::Url;
use vitrine_settings::{ProviderKind, ProviderSettings, Secret};

use crate::{
    ModelError, aws,
    error::{Failure, Report},
    http,
    remedy::{Extra, Extras},
    wire::Wire,
};

/// Shorter keys are placeholders such as "none", and hiding those would garble a message.
const MIN_SECRET_LENGTH: usize = 8;
const OPENAI_HOST: &str = "api.openai.com";
const NO_REGION: &str = "it needs a region. Set AWS_REGION, or a baseUrl such as \
    https://bedrock-runtime.us-east-1.amazonaws.com.";

#[derive(Debug, PartialEq)]
pub struct Provider {
    pub name: String,
    pub kind: ProviderKind,
    pub wire: Wire,
    pub max_tokens: Option<u32>,
    base_url: Url,
    access: Access,
}

#[derive(Debug, PartialEq)]
enum Access {
    Open,
    Key(Secret),
    AwsSignature { region: String },
}

impl Provider {
    pub fn new(settings: &ProviderSettings) -> Result<Self, ModelError> {
        Self::from_settings(settings).map_err(|reason| ModelError::Settings {
            provider: settings.name.clone(),
            reason: reason.to_owned(),
        })
    }

    fn from_settings(settings: &ProviderSettings) -> Result<Self, &str> {
        let access = access(settings)?;
        let mut base_url = match &settings.base_url {
            Some(url) => url.clone(),
            None => usual_address(settings.kind)?.parse().map_err(|_| "it needs a baseUrl.")?,
        };
        if !matches!(base_url.scheme(), "http" | "https") {
            return Err("its baseUrl must start with https:// or http://.");
        }
        let wire = wire(settings.kind, &base_url);
        base_url.set_path(&base_path(settings.kind, wire, base_url.path()));
        let ProviderSettings { kind, max_tokens, .. } = *settings;
        Ok(Self { name: settings.name.clone(), kind, wire, max_tokens, base_url, access })
    }

    /// What the first attempt of a request carries.
    pub fn extras(&self) -> Extras {
        match self.kind {
            ProviderKind::Openai => Extras::ALL.without(Extra::OldLimitName),
            _ => Extras::ALL,
        }
    }

    pub fn url(&self, route: &str) -> Url {
        let mut url = self.base_url.clone();
        url.set_path(&format!("{}{route}", self.base_url.path().trim_end_matches('/')));
        url
    }

    pub fn chat_url(&self, model: &str) -> Url {
        match self.wire {
            Wire::Gemini => {
                let model = http::escape(model.trim_start_matches("models/"));
                let mut url = self.url(&format!("/models/{model}:streamGenerateContent"));
                url.query_pairs_mut().append_pair("alt", "sse");
                url
            }
            Wire::Bedrock => self.url(&format!("/model/{}/converse-stream", http::escape(model))),
            wire => self.url(fixed_route(wire).unwrap_or_default()),
        }
    }

    pub async fn get(&self, url: Url, timeout: Duration) -> Result<Response, Failure> {
        self.send(http::client_for(&url)?.get(url).timeout(timeout)).await
    }

    pub async fn post(&self, url: Url, body: Value) -> Result<Response, Failure> {
        let request = http::client_for(&url)?.post(url).json(&body);
        drop(body);
        self.send(request).await
    }

    async fn send(&self, mut request: RequestBuilder) -> Result<Response, Failure> {
        if self.wire == Wire::Anthropic {
            request = request.header("anthropic-version", "2023-06-01");
        }
        let (client, request) = request.build_split();
        let mut request = request.map_err(|error| Failure::unreachable(&error))?;
        match &self.access {
            Access::Open => {}
            Access::Key(key) => {
                let (name, value) = match self.wire {
                    Wire::Anthropic => ("x-api-key", key.expose().to_owned()),
                    Wire::Gemini => ("x-goog-api-key", key.expose().to_owned()),
                    _ => ("authorization", format!("Bearer {}", key.expose())),
                };
                let value =
                    http::secret_header(&value).map_err(|bad| Failure::unreachable(&bad))?;
                request.headers_mut().insert(name, value);
            }
            Access::AwsSignature { region } => aws::sign(&mut request, region).await?,
        }
        let response =
            client.execute(request).await.map_err(|error| Failure::unreachable(&error))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status(), response.headers().clone());
        let body = http::text(response).await.unwrap_or_default();
        Err(Failure::Reported(Report::from_response(status, &headers, &body)))
    }

    /// Without the user name, password and query, any of which may be secret.
    pub fn printable_address(&self) -> String {
        let path = self.base_url.path().trim_end_matches('/');
        format!("{}{path}", self.base_url.origin().ascii_serialization())
    }

    /// Some endpoints quote the key in their errors, and AWS the session token.
    pub fn redact(&self, text: &str) -> String {
        match &self.access {
            Access::Key(key) if key.expose().len() >= MIN_SECRET_LENGTH => {
                text.replace(key.expose(), "[redacted]")
            }
            Access::AwsSignature { .. } => {
                text.split(" The Canonical String").next().unwrap_or_default().to_owned()
            }
            _ => text.to_owned(),
        }
    }
}

fn access(settings: &ProviderSettings) -> Result<Access, &str> {
    let key = settings.api_key.as_ref().map_err(String::as_str)?;
    let key = key.as_ref().map(|key| key.expose().trim()).filter(|key| !key.is_empty());
    let has_own_address = settings.base_url.is_some();
    match (key, settings.kind) {
        (Some(key), _) if !key.bytes().all(|byte| matches!(byte, b' '..=b'~')) => {
            Err("its API key holds a line break or a character outside ASCII.")
        }
        (Some(key), _) => Ok(Access::Key(Secret::new(key))),
        (None, ProviderKind::Bedrock) => {
            let region = aws::region(settings.base_url.as_ref()).ok_or(NO_REGION)?;
            Ok(Access::AwsSignature { region })
        }
        (None, ProviderKind::Ollama | ProviderKind::OpenaiCompatible) => Ok(Access::Open),
        (None, _) if has_own_address => Ok(Access::Open),
        (None, _) => Err("it needs an API key."),
    }
}

fn usual_address(kind: ProviderKind) -> Result<String, &'static str> {
    Ok(match kind {
        ProviderKind::Anthropic => "https://api.anthropic.com".to_owned(),
        ProviderKind::Openai => format!("https://{OPENAI_HOST}"),
        ProviderKind::Gemini => "https://generativelanguage.googleapis.com".to_owned(),
        ProviderKind::Bedrock => {
            format!("https://bedrock-runtime.{}.amazonaws.com", aws::region(None).ok_or(NO_REGION)?)
        }
        ProviderKind::Ollama => "http://127.0.0.1:11434".to_owned(),
        ProviderKind::OpenaiCompatible => return Err("it needs a baseUrl."),
    })
}

fn wire(kind: ProviderKind, address: &Url) -> Wire {
    let names = |wire| {
        fixed_route(wire).is_some_and(|route| address.path().trim_end_matches('/').ends_with(route))
    };
    match kind {
        ProviderKind::Anthropic => Wire::Anthropic,
        ProviderKind::Gemini => Wire::Gemini,
        ProviderKind::Bedrock => Wire::Bedrock,
        _ if names(Wire::Chat) => Wire::Chat,
        _ if names(Wire::Responses) => Wire::Responses,
        ProviderKind::Ollama => Wire::Ollama,
        ProviderKind::Openai if address.domain() == Some(OPENAI_HOST) => Wire::Responses,
        _ => Wire::Chat,
    }
}

/// The other formats name the model in the route.
fn fixed_route(wire: Wire) -> Option<&'static str> {
    match wire {
        Wire::Chat => Some("/chat/completions"),
        Wire::Responses => Some("/responses"),
        Wire::Anthropic => Some("/messages"),
        Wire::Ollama => Some("/api/chat"),
        Wire::Gemini | Wire::Bedrock => None,
    }
}

/// Takes the forms in which an address gets pasted: with a slash, a whole route, or no version.
fn base_path(kind: ProviderKind, wire: Wire, path: &str) -> String {
    let path = path.trim_end_matches('/');
    if let Some(base) = fixed_route(wire).and_then(|route| path.strip_suffix(route)) {
        return base.to_owned();
    }
    match kind {
        ProviderKind::Anthropic if !path.ends_with("/v1") => format!("{path}/v1"),
        ProviderKind::Gemini if !path.contains("/v1") => format!("{path}/v1beta"),
        ProviderKind::Openai if path.is_empty() => "/v1".to_owned(),
        ProviderKind::Ollama => path.trim_end_matches("/v1").trim_end_matches("/api").to_owned(),
        _ => path.to_owned(),
    }
}
