//! What can be wrong with a view. The same finding is fatal before the handshake and a quiet notice after it.

use serde::Serialize;
use ts_rs::TS;

use crate::CspField;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "code", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Finding {
    NoSuchResource {
        uri: String,
        detail: String,
    },
    WrongMimeType {
        found: Option<String>,
    },
    TooLarge {
        bytes: usize,
        limit: usize,
    },
    UnreadableHtml {
        detail: String,
    },
    /// The server is not connected, and no copy of the view's HTML is kept.
    ServerUnavailable {
        detail: String,
    },
    NoHandshake {
        step: HandshakeStep,
    },
    ScriptError {
        message: String,
    },
    /// `field` is the list in `_meta.ui.csp` that would declare it, if one can.
    OriginBlocked {
        origin: String,
        field: Option<CspField>,
    },
    /// A granted origin redirected to one that is not. The engine does not say to which.
    RedirectBlocked {
        origin: String,
    },
    /// Declared, but refused by the user or the policy.
    AccessRefused {
        name: String,
    },
    EntryDropped {
        field: CspField,
        entry: String,
        reason: String,
    },
    NeedsLocalCode,
    InvalidMessage {
        detail: String,
    },
    Outdated {
        form: OutdatedForm,
    },
    /// A feature of another dialect that has no match here.
    Unsupported {
        feature: String,
    },
    DomainIgnored,
    SizeLoop,
    /// The view sends faster than the limits allow, and is being slowed.
    Slowed,
    /// The view kept sending past the limits, and was stopped.
    Flooding,
    StorageFull {
        limit: usize,
    },
    Crashed,
    /// The view did not respond, and the user stopped it.
    Hung,
    OutOfMemory,
    /// The view left its page for another.
    Navigated,
    /// The webview or its egress guard could not be started.
    CouldNotStart {
        detail: String,
    },
    /// The user refused or blocked the view.
    Refused,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum HandshakeStep {
    /// `ui/initialize` never came.
    Initialize,
    /// `ui/notifications/initialized` never came.
    Initialized,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum OutdatedForm {
    /// `_meta["ui/resourceUri"]`, which still works. The standard is `_meta.ui.resourceUri`.
    FlatResourceUri,
    /// A URI such as `mcp-app://`. The standard is `ui://`.
    UriScheme,
    /// `permissions` as a list. The standard is an object such as `{"camera": {}}`.
    PermissionsList,
    /// `csp` as text, a list, or with other keys than the four `…Domains` lists.
    CspShape,
    /// A view named only in the result. The standard is `_meta.ui.resourceUri` on the tool.
    ViewInResult,
    /// A message such as `{type: "context-update"}`. The standard is JSON-RPC.
    TypedMessage,
}
