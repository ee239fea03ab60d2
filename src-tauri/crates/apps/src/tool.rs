//! What a tool's `_meta` says about its view and who may call it.

use serde_json::Value;

use crate::{Finding, OutdatedForm};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Visibility {
    pub model: bool,
    pub app: bool,
}

impl Visibility {
    pub fn names(self) -> Vec<&'static str> {
        let names = [("model", self.model), ("app", self.app)];
        names.into_iter().filter(|(_, visible)| *visible).map(|(name, _)| name).collect()
    }
}

/// The URI that a tool gives for its view, usable or not.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ViewUri(pub String);

impl ViewUri {
    pub fn checked(&self) -> Result<&str, Finding> {
        match self.0.strip_prefix("ui://") {
            Some(rest) if !rest.is_empty() => Ok(&self.0),
            _ => Err(Finding::Outdated { form: OutdatedForm::UriScheme }),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolMeta {
    pub view: Option<ViewUri>,
    pub visibility: Visibility,
    pub global_entrypoint: bool,
    pub thread_entrypoint: bool,
    pub findings: Vec<Finding>,
}

impl ToolMeta {
    pub fn of(tool: &Value) -> Self {
        let meta = &tool["_meta"];
        let ui = &meta["ui"];
        let (standard, flat) = (ui["resourceUri"].as_str(), meta["ui/resourceUri"].as_str());
        let uri = standard.or(flat).or(meta["openai/outputTemplate"].as_str());
        let uses_flat_key = standard.is_none() && flat.is_some();
        let has_entrypoint = |kind: &str| {
            let mut entrypoints = ui["entrypoints"].as_array().into_iter().flatten();
            uri.is_some() && entrypoints.any(|entrypoint| entrypoint["type"] == kind)
        };
        Self {
            view: uri.map(|uri| ViewUri(uri.to_owned())),
            visibility: visibility(meta),
            global_entrypoint: has_entrypoint("global"),
            thread_entrypoint: has_entrypoint("thread"),
            findings: Vec::from_iter(
                uses_flat_key.then_some(Finding::Outdated { form: OutdatedForm::FlatResourceUri }),
            ),
        }
    }
}

fn visibility(meta: &Value) -> Visibility {
    match &meta["ui"]["visibility"] {
        Value::Null => Visibility {
            model: meta["openai/visibility"] != "private",
            app: meta["openai/widgetAccessible"] != false,
        },
        // Anything but a list was still meant to restrict, so it never widens.
        given => {
            let entries = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
            let has = |name: &str| entries.iter().any(|entry| entry == name);
            Visibility { model: has("model"), app: has("app") }
        }
    }
}
