//! What a view can ask and report, with its parameters checked.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use url::Url;

use crate::{
    DisplayMode,
    limits::{URL_BYTES, VIEW_STATE_BYTES, quote},
    rpc::{Error, Id, METHOD_NOT_FOUND},
};

#[derive(Debug, PartialEq)]
pub enum Request {
    CallTool {
        name: String,
        arguments: Value,
        progress_token: Option<Id>,
    },
    ListTools,
    /// A read that goes to the view's own server as it is.
    Read {
        method: &'static str,
        params: Value,
    },
    Subscribe {
        uri: String,
    },
    Unsubscribe {
        uri: String,
    },
    OpenLink {
        url: Url,
    },
    Message {
        content: Vec<Value>,
    },
    /// In the shape of a tool result.
    UpdateModelContext {
        update: Value,
    },
    DisplayMode {
        mode: DisplayMode,
    },
    SetViewState {
        state: Value,
    },
    Download {
        contents: Vec<Value>,
    },
    Sample {
        params: Value,
    },
}

#[derive(Debug, PartialEq)]
pub enum Notification {
    Height(f64),
    Log {
        level: String,
        text: String,
    },
    RequestTeardown,
    ToolsChanged,
    Cancelled(Id),
    Loaded,
    ScriptError(String),
    Blocked {
        directive: String,
        url: String,
    },
    Storage(StorageChange),
    /// The user changed a field. `text` is what now stands before the caret, if it holds text.
    Edited {
        field: u64,
        text: String,
    },
    Unsupported(String),
    /// A click that stands for a request, and expects no answer.
    Clicked(Request),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct StorageChange {
    pub clear: bool,
    /// `None` removes the key.
    pub changes: BTreeMap<String, Option<String>>,
}

const EDIT_CHARACTERS: usize = 100;

const READS: [&str; 4] =
    ["resources/read", "resources/list", "resources/templates/list", "prompts/list"];

impl Request {
    /// `params` is an object.
    pub(crate) fn parse(method: &str, mut params: Value) -> Result<Self, Error> {
        if let Some(method) = READS.into_iter().find(|read| *read == method) {
            // Only these pass, so that a view cannot speak for the host through `_meta`.
            let params = match method {
                "resources/read" => json!({ "uri": text(&params, "uri")? }),
                _ => params["cursor"]
                    .as_str()
                    .map_or(json!({}), |cursor| json!({ "cursor": cursor })),
            };
            return Ok(Self::Read { method, params });
        }
        Ok(match method {
            "tools/call" => Self::CallTool {
                name: text(&params, "name")?,
                progress_token: Id::deserialize(&params["_meta"]["progressToken"]).ok(),
                arguments: optional_object(&mut params, "arguments")?.unwrap_or_default().into(),
            },
            "tools/list" => Self::ListTools,
            "resources/subscribe" => Self::Subscribe { uri: text(&params, "uri")? },
            "resources/unsubscribe" => Self::Unsubscribe { uri: text(&params, "uri")? },
            "ui/open-link" => Self::OpenLink { url: Self::link(&text(&params, "url")?)? },
            "ui/message" => {
                let content = blocks(&mut params, "content")?;
                if params["role"] != "user" || content.is_empty() {
                    return Err(Error::invalid_params(
                        r#"A message needs the role "user" and some content."#,
                    ));
                }
                Self::Message { content }
            }
            "ui/update-model-context" => {
                let content = blocks(&mut params, "content")?;
                let structured = optional_object(&mut params, "structuredContent")?;
                Self::UpdateModelContext {
                    update: json!({ "content": content, "structuredContent": structured }),
                }
            }
            "ui/request-display-mode" => Self::DisplayMode {
                mode: DisplayMode::deserialize(&params["mode"]).map_err(|_| {
                    Error::invalid_params("`mode` must be inline, fullscreen or pip.")
                })?,
            },
            "ui/set-view-state" => Self::SetViewState { state: view_state(params)? },
            "ui/download-file" => match blocks(&mut params, "contents")? {
                contents if contents.is_empty() => {
                    return Err(Error::invalid_params("`contents` is empty."));
                }
                contents => Self::Download { contents },
            },
            "sampling/createMessage" => Self::Sample { params },
            _ => {
                return Err(Error::new(
                    METHOD_NOT_FOUND,
                    format!("Method not found: {}", quote(method)),
                ));
            }
        })
    }

    /// Other schemes would start programs or open files.
    pub fn link(text: &str) -> Result<Url, Error> {
        let url = Url::parse(text).ok().filter(|_| text.len() <= URL_BYTES);
        url.filter(|url| matches!(url.scheme(), "http" | "https" | "mailto")).ok_or_else(|| {
            Error::invalid_params(format!(
                "Only http, https and mailto links of up to {URL_BYTES} bytes open."
            ))
        })
    }
}

impl Notification {
    /// `None` for one that needs nothing done, as JSON-RPC has unknown notifications ignored.
    pub(crate) fn parse(method: &str, mut params: Value) -> Result<Option<Self>, Error> {
        Ok(Some(match method {
            "ui/notifications/size-changed" => match &params["height"] {
                Value::Null => return Ok(None),
                height => Self::Height(
                    height
                        .as_f64()
                        .ok_or_else(|| Error::invalid_params("`height` must be a number."))?,
                ),
            },
            "notifications/message" => Self::Log {
                level: quote(&text(&params, "level")?),
                text: params["data"]
                    .as_str()
                    .map_or_else(|| quote(&params["data"].to_string()), quote),
            },
            "ui/notifications/request-teardown" => Self::RequestTeardown,
            "notifications/tools/list_changed" => Self::ToolsChanged,
            "notifications/cancelled" => match Id::deserialize(&params["requestId"]) {
                Ok(id) => Self::Cancelled(id),
                Err(_) => return Ok(None),
            },
            "vitrine/loaded" => Self::Loaded,
            "vitrine/error" => Self::ScriptError(quote(&text(&params, "message")?)),
            "vitrine/blocked" => {
                Self::Blocked { directive: text(&params, "directive")?, url: text(&params, "url")? }
            }
            "vitrine/storage" => Self::Storage(
                serde_json::from_value(params)
                    .map_err(|error| Error::invalid_params(quote(&error.to_string())))?,
            ),
            "vitrine/edited" => Self::Edited {
                field: params["field"].as_u64().unwrap_or_default(),
                text: params["text"]
                    .as_str()
                    .unwrap_or_default()
                    .chars()
                    .take(EDIT_CHARACTERS)
                    .collect(),
            },
            "vitrine/unsupported" => Self::Unsupported(quote(&text(&params, "feature")?)),
            "vitrine/link" => Self::Clicked(Request::parse("ui/open-link", params)?),
            "vitrine/download" => {
                let resource =
                    json!({ "name": text(&params, "name")?, "blob": params["blob"].take() });
                Self::Clicked(Request::Download {
                    contents: vec![json!({ "type": "resource", "resource": resource })],
                })
            }
            _ => return Ok(None),
        }))
    }
}

fn text(params: &Value, key: &str) -> Result<String, Error> {
    let text = params[key].as_str().map(str::to_owned);
    text.ok_or_else(|| Error::invalid_params(format!("`{key}` must be a string.")))
}

fn optional_object(params: &mut Value, key: &str) -> Result<Option<Map<String, Value>>, Error> {
    match params[key].take() {
        Value::Null => Ok(None),
        Value::Object(object) => Ok(Some(object)),
        _ => Err(Error::invalid_params(format!("`{key}` must be an object."))),
    }
}

/// The spec has one block where the SDK has a list.
fn blocks(params: &mut Value, key: &str) -> Result<Vec<Value>, Error> {
    let blocks = match params[key].take() {
        Value::Null => Vec::new(),
        Value::Array(blocks) => blocks,
        block => vec![block],
    };
    let is_block = |block: &Value| match block["type"].as_str() {
        Some("text") => block["text"].is_string(),
        Some("image" | "audio") => block["data"].is_string() && block["mimeType"].is_string(),
        Some("resource") => block["resource"]["uri"].is_string(),
        Some("resource_link") => block["uri"].is_string(),
        _ => false,
    };
    if blocks.iter().all(is_block) {
        Ok(blocks)
    } else {
        Err(Error::invalid_params(format!("`{key}` must hold MCP content blocks.")))
    }
}

fn view_state(mut params: Value) -> Result<Value, Error> {
    if params.get("state").is_none() {
        return Err(Error::invalid_params("`state` must be an object or null."));
    }
    let state = json!(optional_object(&mut params, "state")?);
    match state.to_string().len() {
        ..=VIEW_STATE_BYTES => Ok(state),
        bytes => Err(Error::invalid_params(format!(
            "The state has {bytes} bytes; the limit is {VIEW_STATE_BYTES}."
        ))),
    }
}
