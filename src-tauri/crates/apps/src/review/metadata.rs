//! What can be told from a tool's definition and its view's resource, without running either.

use serde_json::{Map, Value};

use super::{Issue, of_finding};
use crate::{Dialect, Document, MIME_TYPE, Permission, ToolMeta, ViewMeta, limits::quote};

const TOOL_KEYS: [&str; 3] = ["resourceUri", "visibility", "entrypoints"];
const RESOURCE_KEYS: [&str; 6] = [
    "csp",
    "permissions",
    "domain",
    "prefersBorder",
    "availableDisplayModes",
    "preferredDisplayMode",
];

pub fn of_tool(tool: &Value) -> Vec<Issue> {
    let (meta, ui) = (ToolMeta::of(tool), &tool["_meta"]["ui"]);
    let unusable_uri = meta.view.as_ref().and_then(|uri| uri.checked().err());
    let mut issues: Vec<_> = meta.findings.iter().chain(&unusable_uri).map(of_finding).collect();
    issues.extend(unknown_keys(ui, "the tool's _meta.ui", &TOOL_KEYS));
    let is_audience = |entry: &Value| entry == "model" || entry == "app";
    let visibility = &ui["visibility"];
    if !visibility.is_null() && !visibility.as_array().is_some_and(|it| it.iter().all(is_audience))
    {
        issues.push(Issue::warning(
            "unknown-metadata",
            format!(
                "_meta.ui.visibility is {}. Make it a list of \"model\" and \"app\".",
                quote(&visibility.to_string())
            ),
        ));
    }
    if tool["_meta"]["openai/outputTemplate"].is_string() && ui["resourceUri"].is_null() {
        issues.push(Issue::warning(
            "other-dialect",
            "Most hosts do not read openai/outputTemplate. Name the view in _meta.ui.resourceUri too.",
        ));
    }
    issues
}

/// Of the result of `resources/read` for `uri`.
pub fn of_read(uri: &str, result: &Value) -> Option<Issue> {
    let items = result["contents"].as_array()?;
    let other = items.first().filter(|_| items.iter().all(|item| item["uri"] != uri))?;
    Some(Issue::error(
        "wrong-uri",
        format!(
            "Reading {} gave contents with the URI {}. Return the URI that was asked for.",
            quote(uri),
            quote(&other["uri"].to_string())
        ),
    ))
}

pub fn of_document(document: &Document) -> Vec<Issue> {
    let ui = &document.meta["ui"];
    let mut issues: Vec<_> = ViewMeta::of(document).findings.iter().map(of_finding).collect();
    issues.extend(unknown_keys(ui, "the resource's _meta.ui", &RESOURCE_KEYS));
    let permissions = Permission::ALL.map(Permission::key);
    issues.extend(unknown_keys(&ui["permissions"], "_meta.ui.permissions", &permissions));
    let dialect = match document.dialect {
        Dialect::McpApps => return issues,
        Dialect::Openai => "OpenAI's Apps SDK",
        Dialect::McpUi => "MCP-UI",
    };
    issues.push(Issue::warning(
        "other-dialect",
        format!("The view is written for {dialect}, which many hosts do not run. Serve it as a resource of the type {MIME_TYPE}."),
    ));
    issues
}

fn unknown_keys(object: &Value, place: &str, known: &[&str]) -> Option<Issue> {
    let keys = object.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
    let unknown: Vec<_> = keys.filter(|key| !known.contains(key)).collect();
    let is_misplaced = known == TOOL_KEYS && unknown.iter().any(|key| RESOURCE_KEYS.contains(key));
    let fix = match is_misplaced {
        true => "A view's own settings, such as csp, belong in its resource's _meta.ui".into(),
        false => format!("Use only {}", known.join(", ")),
    };
    let message = format!("Hosts ignore {} in {place}. {fix}.", quote(&unknown.join(", ")));
    (!unknown.is_empty()).then(|| Issue::warning("unknown-metadata", message))
}
