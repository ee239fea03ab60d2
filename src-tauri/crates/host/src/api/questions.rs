//! What the host asks the user.
//!
//! Every text in a question has its hidden and direction-changing characters written out, except a form's schema.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Caller, ChatId, QuestionId, Time};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub id: QuestionId,
    /// `None` when a server asks outside any chat.
    pub chat: Option<ChatId>,
    pub server: String,
    pub caller: Caller,
    pub subject: Subject,
    /// What the view declares. Each item can be refused by itself.
    pub access: Vec<Choice>,
    /// The tools that the view may then call unasked. They count for `chat` and `always`, not for `once`.
    pub view_tools: Vec<Choice>,
    /// The answers on offer besides Deny.
    pub scopes: Vec<Scope>,
    /// Why an earlier answer no longer holds.
    pub changes: Vec<Change>,
    /// The rule of the policy that asks.
    pub rule: Option<String>,
    pub expires_at: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Subject {
    Call {
        tool: String,
        /// Indented JSON, in full.
        arguments: String,
        /// The server's claim. If so, an answer may cover all its read-only tools.
        claims_read_only: bool,
        /// The tool is a view's own, not its server's.
        provided_by_view: bool,
    },
    /// A view's first use, with nothing to ask but `access` and `changes`.
    View {
        uri: String,
    },
    /// A declared name turned out to lead to this machine or its network.
    LocalOrigin {
        origin: String,
    },
    /// A remembered answer covers the link's origin.
    Link {
        url: String,
    },
    /// A view wants to send this to the chat.
    Message {
        text: String,
    },
    Download {
        files: Vec<String>,
    },
    /// A view or server wants the model to answer this.
    Sampling {
        text: String,
        max_tokens: u32,
    },
    /// A server asks the user to fill in a form.
    Form {
        message: String,
        schema: Value,
    },
    /// A server asks the user to visit a page.
    Visit {
        message: String,
        url: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Choice {
    /// Names it in [`Answer::refused`].
    pub key: String,
    pub kind: ChoiceKind,
    /// The origin, permission or tool.
    pub name: String,
    pub ticked: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChoiceKind {
    Origin,
    LocalOrigin,
    Permission,
    Tool,
    ReadOnlyTool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Once,
    Chat,
    Always,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Change {
    pub what: Changed,
    pub before: String,
    pub after: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Changed {
    /// Its command or URL.
    Server,
    Tool,
    View,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    pub allow: bool,
    pub scope: Scope,
    /// Also allow every tool that the server now marks read-only.
    pub read_only_tools: bool,
    /// The keys of the choices that are not ticked.
    pub refused: Vec<String>,
    /// The values of a form.
    pub content: Option<Value>,
}
