//! A model provider: as it is written, and with its address and key resolved.

use std::env;

use url::Url;

use crate::{
    ProviderKind, ProviderSettings, Secret, address, error::Fault, expand::Scope, node::Node,
    spelling::look_up,
};

const KINDS: &[(&str, ProviderKind)] = &[
    ("anthropic", ProviderKind::Anthropic),
    ("openai", ProviderKind::Openai),
    ("gemini", ProviderKind::Gemini),
    ("bedrock", ProviderKind::Bedrock),
    ("ollama", ProviderKind::Ollama),
    ("openai-compatible", ProviderKind::OpenaiCompatible),
];
const KIND_NAMES: &str = "anthropic, openai, gemini, bedrock, ollama or openai-compatible";

pub struct ProviderEntry {
    pub name: String,
    pub kind: ProviderKind,
    pub base_url: Option<String>,
    api_key: Option<String>,
    max_tokens: Option<u32>,
}

impl ProviderEntry {
    pub fn read(node: &Node, warnings: &mut Vec<Fault>) -> Result<Self, Fault> {
        let name = node.key().to_owned();
        if name.trim().is_empty() || name.contains('/') {
            return Err(node.fault("needs a name with no \"/\" in it"));
        }
        let fields = node.fields("/definitions/provider")?;
        let missing = |key, complaint: String| {
            fields.typo_of(&[key]).unwrap_or_else(|| node.fault(complaint))
        };
        let kind = fields
            .read(&["kind"], |kind| kind.choice(KINDS, KIND_NAMES))?
            .or_else(|| look_up(&name, KINDS))
            .ok_or_else(|| missing("kind", format!("needs a \"kind\": {KIND_NAMES}")))?;
        let base_url = fields.read(&["baseUrl"], address::written)?;
        if base_url.is_none() {
            // Going on would send chats and the key to the kind's own address instead.
            if let Some(typo) = fields.typo_of(&["baseUrl"]) {
                return Err(typo);
            }
            if let Some(stray) = fields.unknown().find(|entry| is_address(entry)) {
                return Err(stray.fault("is not a setting; did you mean \"baseUrl\"?"));
            }
            if kind == ProviderKind::OpenaiCompatible {
                return Err(node.fault("needs a \"baseUrl\", such as \"http://127.0.0.1:8080/v1\""));
            }
        }
        warnings.extend(fields.typos());
        Ok(Self {
            name,
            kind,
            base_url,
            api_key: fields.read(&["apiKey"], Node::text)?,
            max_tokens: fields.read(&["maxTokens"], Node::count)?,
        })
    }

    pub fn resolve(self, scope: &Scope) -> ProviderSettings {
        let base_url = self.base_url.as_ref().map(|url| address::resolve("baseUrl", url, scope));
        let (base_url, api_key) = match base_url.transpose() {
            Ok(url) => {
                let key = self.key(url.as_ref(), scope);
                (url, key)
            }
            Err(reason) => (None, Err(reason)),
        };
        ProviderSettings {
            name: self.name,
            kind: self.kind,
            base_url,
            api_key,
            max_tokens: self.max_tokens,
        }
    }

    fn key(&self, base_url: Option<&Url>, scope: &Scope) -> Result<Option<Secret>, String> {
        let filled = |key: Secret| Some(key.trimmed()).filter(|key| !key.expose().is_empty());
        Ok(match &self.api_key {
            Some(written) => filled(scope.secret(written)?),
            None if base_url.is_none_or(|url| is_own_address(self.kind, url)) => {
                let mut names = usual_variables(self.kind).iter();
                names.find_map(|name| filled(Secret::new(env::var(name).ok()?)))
            }
            None => None,
        })
    }
}

fn is_address(entry: &Node) -> bool {
    let names = [("url", ()), ("endpoint", ()), ("host", ()), ("apiBase", ()), ("apiUrl", ())];
    look_up(entry.key(), &names).is_some()
}

fn usual_variables(kind: ProviderKind) -> &'static [&'static str] {
    match kind {
        ProviderKind::Anthropic => &["ANTHROPIC_API_KEY"],
        ProviderKind::Openai => &["OPENAI_API_KEY"],
        ProviderKind::Gemini => &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
        ProviderKind::Bedrock => &["AWS_BEARER_TOKEN_BEDROCK", "BEDROCK_API_KEY"],
        ProviderKind::Ollama | ProviderKind::OpenaiCompatible => &[],
    }
}

/// A key that the file does not mention goes only to the company that issued it.
fn is_own_address(kind: ProviderKind, url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let is_own_host = match kind {
        ProviderKind::Anthropic => host == "api.anthropic.com",
        ProviderKind::Openai => host == "api.openai.com",
        ProviderKind::Gemini => host == "generativelanguage.googleapis.com",
        ProviderKind::Bedrock => {
            // Anyone can have a bucket under `s3.amazonaws.com`.
            let labels: Vec<&str> = host.split('.').collect();
            matches!(labels[..], ["bedrock-runtime", region, "amazonaws", "com"] if !region.starts_with("s3"))
        }
        ProviderKind::Ollama | ProviderKind::OpenaiCompatible => false,
    };
    is_own_host && url.scheme() == "https" && url.port().is_none()
}
