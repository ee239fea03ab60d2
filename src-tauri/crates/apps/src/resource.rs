//! A view's HTML and metadata, checked, from wherever a server put them.

use std::sync::Arc;

use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    CspField, DisplayMode, Domains, Finding, OutdatedForm,
    limits::{HTML_BYTES, quote},
};

pub const MIME_TYPE: &str = "text/html;profile=mcp-app";
const OPENAI_MIME_TYPE: &str = "text/html+skybridge";
const EXTERNAL_PAGE: &str = "an MCP-UI external page (a URL in place of HTML)";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dialect {
    McpApps,
    Openai,
    McpUi,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Permission {
    Camera,
    Microphone,
    Geolocation,
    ClipboardWrite,
}

impl Permission {
    pub const ALL: [Self; 4] =
        [Self::Camera, Self::Microphone, Self::Geolocation, Self::ClipboardWrite];

    /// Its name in `_meta.ui.permissions`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Camera => "camera",
            Self::Microphone => "microphone",
            Self::Geolocation => "geolocation",
            Self::ClipboardWrite => "clipboardWrite",
        }
    }

    /// Its name in an iframe's `allow` attribute.
    pub fn feature(self) -> &'static str {
        match self {
            Self::ClipboardWrite => "clipboard-write",
            other => other.key(),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Document {
    pub uri: String,
    pub dialect: Dialect,
    pub html: Arc<str>,
    /// The resource's `_meta` as the server gave it. [`ViewMeta::of`] reads it.
    pub meta: Value,
}

impl Document {
    /// From a `resources/read` result. `listed` is the resource's entry in `resources/list`.
    pub fn from_read(uri: &str, result: &Value, listed: Option<&Value>) -> Result<Self, Finding> {
        let items = result["contents"].as_array().map_or(&[][..], Vec::as_slice);
        let item = items.iter().find(|item| item["uri"] == uri).or(items.first());
        let item = item.ok_or_else(|| Finding::NoSuchResource {
            uri: quote(uri),
            detail: "The server's answer has no contents.".into(),
        })?;
        let dialect = match mime_type(item).as_deref() {
            Some(MIME_TYPE) => Dialect::McpApps,
            Some(OPENAI_MIME_TYPE) => Dialect::Openai,
            _ => {
                return Err(Finding::WrongMimeType { found: item["mimeType"].as_str().map(quote) });
            }
        };
        let has_view_meta = |meta: &&Value| {
            let mut keys = meta.as_object().into_iter().flat_map(Map::keys);
            keys.any(|key| key == "ui" || key.starts_with("openai/"))
        };
        let places = [Some(item), listed].into_iter().flatten();
        let meta = places.map(|place| &place["_meta"]).find(has_view_meta);
        Ok(Self {
            uri: uri.to_owned(),
            dialect,
            html: html(item)?,
            meta: meta.cloned().unwrap_or_default(),
        })
    }

    /// The URI and the document of a view that only a tool's result mentions.
    pub fn from_result(result: &Value) -> Option<(String, Result<Self, Finding>)> {
        let blocks = || result["content"].as_array().into_iter().flatten();
        if let Some(item) = blocks().find_map(Self::embedded_in) {
            let uri = item["uri"].as_str()?;
            return Some((uri.to_owned(), Self::from_embedded(uri, item)));
        }
        let meta = &result["_meta"];
        let named = [&meta["ui"]["resourceUri"], &meta["ui/resourceUri"]]
            .into_iter()
            .find_map(Value::as_str);
        let mut uris = blocks()
            .filter_map(|block| block["uri"].as_str().or(block["resource"]["uri"].as_str()));
        let uri = named.or_else(|| {
            uris.find(|uri| uri.starts_with("ui://") || uri.starts_with("mcp-app://"))
        })?;
        Some((quote(uri), Err(Finding::Outdated { form: OutdatedForm::ViewInResult })))
    }

    /// The resource of a content block that holds a legacy MCP-UI view.
    pub fn embedded_in(block: &Value) -> Option<&Value> {
        let item = &block["resource"];
        (block["type"] == "resource" && item["uri"].as_str()?.starts_with("ui://")).then_some(item)
    }

    fn from_embedded(uri: &str, item: &Value) -> Result<Self, Finding> {
        match mime_type(item).as_deref() {
            // `@mcp-ui/server` gives the same page each of these, depending on its adapter.
            Some("text/html" | MIME_TYPE | OPENAI_MIME_TYPE) => Ok(Self {
                uri: uri.to_owned(),
                dialect: Dialect::McpUi,
                html: html(item)?,
                meta: item["_meta"].clone(),
            }),
            Some("text/uri-list") => Err(unsupported(EXTERNAL_PAGE)),
            Some(other) if other.contains("remote-dom") => Err(unsupported("MCP-UI remote DOM")),
            _ => Err(Finding::WrongMimeType { found: item["mimeType"].as_str().map(quote) }),
        }
    }
}

/// Without spaces, quotes, capitals or a charset.
fn mime_type(item: &Value) -> Option<String> {
    let text = item["mimeType"].as_str()?.to_ascii_lowercase().replace([' ', '"'], "");
    let parts: Vec<_> = text.split(';').filter(|part| !part.starts_with("charset=")).collect();
    Some(parts.join(";"))
}

fn unsupported(feature: &str) -> Finding {
    Finding::Unsupported { feature: feature.into() }
}

fn html(item: &Value) -> Result<Arc<str>, Finding> {
    let text = text_of(item)?;
    // `@mcp-ui/server` 6 labels an external page's URL as HTML.
    let is_url = ["http://", "https://"].iter().any(|scheme| text.starts_with(scheme));
    if is_url && !text.contains('<') { Err(unsupported(EXTERNAL_PAGE)) } else { Ok(text) }
}

fn text_of(item: &Value) -> Result<Arc<str>, Finding> {
    let unreadable = |detail: String| Finding::UnreadableHtml { detail };
    let check_size = |bytes: usize| match bytes {
        ..=HTML_BYTES => Ok(()),
        _ => Err(Finding::TooLarge { bytes, limit: HTML_BYTES }),
    };
    if let Some(text) = item["text"].as_str() {
        check_size(text.len())?;
        return Ok(text.into());
    }
    let blob =
        item["blob"].as_str().ok_or_else(|| unreadable("It has neither text nor blob.".into()))?;
    check_size(blob.len() / 4 * 3)?;
    let bytes = STANDARD_PAD_INDIFFERENT
        .decode(blob)
        .map_err(|error| unreadable(format!("Its blob is not base64: {error}")))?;
    let text = String::from_utf8(bytes)
        .map_err(|error| unreadable(format!("It is not UTF-8: {error}")))?;
    Ok(text.into())
}

/// What a view declares.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ViewMeta {
    pub domains: Option<Domains>,
    pub permissions: Vec<Permission>,
    pub prefers_border: Option<bool>,
    pub modes: Option<Vec<DisplayMode>>,
    pub preferred_mode: Option<DisplayMode>,
    pub findings: Vec<Finding>,
}

impl ViewMeta {
    pub fn of(document: &Document) -> Self {
        match document.dialect {
            // That dialect declares nothing, and a result may not grant itself anything.
            Dialect::McpUi => Self::default(),
            _ if document.meta["ui"].is_object() => Self::from_ui(&document.meta["ui"]),
            _ => Self::from_ui(&ui_of_openai(&document.meta)),
        }
    }

    /// What consent is bound to, in a form that people can compare.
    pub fn reach(&self) -> Value {
        let mut reach = Map::new();
        for field in CspField::ALL {
            let origins: Vec<_> =
                self.domains.iter().flat_map(|domains| domains.list(field)).collect();
            reach.insert(field.key().into(), json!(origins));
        }
        reach.insert("permissions".into(), json!(self.permissions));
        reach.into()
    }

    fn from_ui(ui: &Value) -> Self {
        let mut findings = Vec::new();
        let outdated = |form| Finding::Outdated { form };
        let is_field = |key: &String| CspField::ALL.iter().any(|field| field.key() == key);
        let csp = ui["csp"].as_object();
        if !ui["csp"].is_null() && !csp.is_some_and(|csp| csp.keys().all(is_field)) {
            findings.push(outdated(OutdatedForm::CspShape));
        }
        if ui["permissions"].is_array() {
            findings.push(outdated(OutdatedForm::PermissionsList));
        }
        if ui["domain"].is_string() {
            findings.push(Finding::DomainIgnored);
        }
        let is_declared = |permission: &Permission| ui["permissions"][permission.key()].is_object();
        Self {
            domains: csp.map(|csp| Domains::parse(csp, &mut findings)),
            permissions: Permission::ALL.into_iter().filter(is_declared).collect(),
            prefers_border: ui["prefersBorder"].as_bool(),
            modes: DisplayMode::list(&ui["availableDisplayModes"]),
            preferred_mode: DisplayMode::deserialize(&ui["preferredDisplayMode"]).ok(),
            findings,
        }
    }
}

fn ui_of_openai(meta: &Value) -> Value {
    let csp = meta["openai/widgetCSP"].as_object().map(|csp| {
        json!({
            "connectDomains": csp.get("connect_domains"),
            "resourceDomains": csp.get("resource_domains"),
            "frameDomains": csp.get("frame_domains"),
        })
    });
    json!({ "csp": csp, "domain": meta["openai/widgetDomain"], "prefersBorder": meta["openai/widgetPrefersBorder"] })
}
