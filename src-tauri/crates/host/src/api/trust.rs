//! Remembered answers and the audit log.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Chat, ChatId, Time};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    pub id: i64,
    pub server: String,
    pub kind: GrantKind,
    /// The tool, origin or permission, where the kind has one.
    pub name: String,
    /// The URI of the view that it is for, if it is for one.
    pub view: String,
    /// `false` for a remembered refusal or block.
    pub allowed: bool,
    /// `None` when it holds in every chat.
    pub chat: Option<Chat>,
    pub created_at: Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum GrantKind {
    ModelCall,
    ViewCall,
    UserCall,
    /// The model calls a tool that a view provides.
    ViewProvidedCall,
    Origin,
    LocalOrigin,
    Permission,
    LocalCode,
    /// The view's exact HTML, under a policy that pins it.
    Html,
    Link,
    Message,
    Download,
    Sampling,
    /// The view, or with no view the whole server, is blocked.
    Block,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct AuditRecord {
    pub id: i64,
    pub time: Time,
    pub chat: Option<ChatId>,
    pub server: String,
    pub kind: AuditKind,
    /// The tool, view, origin or action.
    pub subject: String,
    /// Such as `allow`, `deny`, `sent`, `ok` or `outcome_unknown`.
    pub outcome: String,
    /// Caller, rule, arguments, CSP or hash, with secrets redacted. Null once its chat is deleted.
    pub detail: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum AuditKind {
    Verdict,
    Answer,
    Call,
    Outcome,
    View,
    Connection,
    Grant,
    Settings,
}
