//! What the host noticed while it ran a view, said to the view's author.

use serde_json::json;

use super::Issue;
use crate::{CspField, Finding, HandshakeStep, MIME_TYPE, OutdatedForm};

/// The part of `_meta.ui.csp` that would let a view reach `origin`.
pub fn allowing_entry(field: CspField, origin: &str) -> String {
    format!("{}: {}", json!(field.key()), json!([origin]))
}

pub fn of_finding(finding: &Finding) -> Issue {
    let stopped = |why: &str| Issue::error("view-stopped", why);
    match finding {
        Finding::NoSuchResource { uri, detail } => Issue::error(
            "missing-resource",
            format!(
                "Reading {uri} failed ({detail}). Serve the view under the URI that the tool names."
            ),
        ),
        Finding::WrongMimeType { found } => Issue::error(
            "wrong-mime-type",
            format!(
                "The view's MIME type is {}. Set mimeType to \"{MIME_TYPE}\" in the contents that resources/read returns.",
                found.as_deref().unwrap_or("missing")
            ),
        ),
        Finding::TooLarge { bytes, limit } => Issue::error(
            "unusable-resource",
            format!("The view's HTML has {bytes} bytes. Keep it within {limit}."),
        ),
        Finding::UnreadableHtml { detail } => Issue::error(
            "unusable-resource",
            format!(
                "The view's HTML cannot be read ({detail}). Give it as text, or as a base64 blob of UTF-8."
            ),
        ),
        Finding::ServerUnavailable { detail } => Issue::error(
            "server-failed",
            format!("The server gave no answer ({detail}). Look at what it writes to stderr."),
        ),
        Finding::NoHandshake { step: HandshakeStep::Initialize } => Issue::error(
            "no-initialize",
            "The view never sent ui/initialize. Send it as the page starts; with the SDK, call app.connect().",
        ),
        Finding::NoHandshake { step: HandshakeStep::Initialized } => Issue::error(
            "no-initialized",
            "The view never finished its handshake. Send ui/notifications/initialized once ui/initialize is answered.",
        ),
        Finding::ScriptError { message } if message.starts_with("Unhandled rejection") => {
            Issue::error("unhandled-rejection", format!("{message}. Mend its cause, or catch it."))
        }
        Finding::ScriptError { message } => {
            Issue::error("script-error", format!("{message}. Mend its cause, or catch it."))
        }
        Finding::OriginBlocked { origin, field: Some(field) } => Issue::error(
            "blocked-origin",
            format!(
                "A request to {origin} was blocked. Add {} to the resource's _meta.ui.csp.",
                allowing_entry(*field, origin)
            ),
        ),
        Finding::OriginBlocked { origin, field: None } => Issue::error(
            "blocked-origin",
            format!(
                "A request to {origin} was blocked, and no entry in _meta.ui.csp allows one of its kind. Use fetch, a tool call or ui/open-link."
            ),
        ),
        Finding::RedirectBlocked { origin } => Issue::error(
            "blocked-origin",
            format!(
                "A request to {origin} was redirected to an origin that is not declared. Add that one to _meta.ui.csp too."
            ),
        ),
        Finding::AccessRefused { name } => Issue::warning(
            "not-granted",
            format!(
                "The view declares {name}, but ran without it: the policy or the user did not grant it. Allow it in the policy to try the view with it."
            ),
        ),
        Finding::EntryDropped { field, entry, reason } => Issue::warning(
            "dropped-csp-entry",
            format!(
                "{entry} in _meta.ui.csp.{} grants nothing: {reason}. List origins, such as https://api.example.com.",
                field.key()
            ),
        ),
        Finding::NeedsLocalCode => Issue::warning(
            "needs-local-code",
            "The view uses eval, WebAssembly, or a blob: or data: source, which the spec's CSP forbids. Build it without them, or make it work when they fail.",
        ),
        Finding::InvalidMessage { detail } => Issue::error(
            "invalid-message",
            format!(
                "The view sent an invalid message ({detail}). Post JSON-RPC 2.0 objects with the methods of MCP Apps."
            ),
        ),
        Finding::Outdated { form } => outdated(*form),
        Finding::Unsupported { feature } => Issue::warning(
            "other-dialect",
            format!("The view uses {feature}, which MCP Apps does not have. Make it work without."),
        ),
        Finding::DomainIgnored => Issue::warning(
            "host-specific-metadata",
            "_meta.ui.domain means something else in each host, and nothing here. Do not rely on the view's origin.",
        ),
        Finding::SizeLoop => Issue::warning(
            "runaway-size",
            "The view answers each new height with another. Do not size its content by the viewport (100vh, or height: 100% with a margin).",
        ),
        Finding::Slowed => Issue::warning(
            "too-many-messages",
            "The view sends thousands of messages a second, and was slowed. Send fewer.",
        ),
        Finding::StorageFull { limit } => Issue::warning(
            "storage-full",
            format!(
                "The view's localStorage went over {limit} bytes. Keep large data on the server."
            ),
        ),
        Finding::Flooding => stopped("The view kept sending too many messages. Send fewer."),
        Finding::Crashed => {
            stopped("The view's process crashed. Find the cause with the devtools.")
        }
        Finding::Hung => stopped("The view stopped responding. Look for an endless loop."),
        Finding::OutOfMemory => stopped("The view used too much memory. Load less at a time."),
        Finding::Navigated => stopped("The view left its page. Open links with ui/open-link."),
        Finding::CouldNotStart { detail } => {
            stopped(&format!("The view could not be started: {detail}"))
        }
        Finding::Refused => {
            stopped("The view is blocked or was refused. Allow it in the window, or in the policy.")
        }
    }
}

fn outdated(form: OutdatedForm) -> Issue {
    let deprecated = |message: &str| Issue::warning("deprecated-metadata", message);
    match form {
        OutdatedForm::UriScheme => Issue::error(
            "wrong-uri",
            "The view's URI does not begin with ui://. Name it like ui://my-app/view.html, on the tool and on the resource.",
        ),
        OutdatedForm::ViewInResult => Issue::error(
            "no-view",
            "The view is named only in the result. Name it in the tool's _meta.ui.resourceUri.",
        ),
        OutdatedForm::FlatResourceUri => {
            deprecated("_meta[\"ui/resourceUri\"] is deprecated. Use _meta.ui.resourceUri.")
        }
        OutdatedForm::PermissionsList => deprecated(
            "A list in _meta.ui.permissions grants nothing. Use an object, such as {\"camera\": {}}.",
        ),
        OutdatedForm::CspShape => deprecated(
            "_meta.ui.csp has a form that grants nothing. Use only the lists connectDomains, resourceDomains, frameDomains and baseUriDomains.",
        ),
        OutdatedForm::TypedMessage => Issue::warning(
            "other-dialect",
            "The view posted a message like {type: …}, which has no effect. Use JSON-RPC, such as ui/update-model-context.",
        ),
    }
}
