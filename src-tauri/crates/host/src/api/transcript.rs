//! Chats and what they hold. The store keeps [`Body`] as JSON, so its shape is a stored format.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use vitrine_servers::Progress;

use super::{ChatId, ChatOptions, EntryId, Time};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Chat {
    pub id: ChatId,
    pub title: String,
    pub updated_at: Time,
    pub pinned: bool,
    pub options: ChatOptions,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// Ids rise in the order of the transcript.
    pub id: EntryId,
    pub chat: ChatId,
    pub created_at: Time,
    pub body: Body,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Body {
    Message(Message),
    Reply(Reply),
    Call(Call),
    Summary(Summary),
}

/// What the model is told in place of the entries before it, once the chat has outgrown its context.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Summary {
    pub text: String,
    /// How many of the entries just before it the model still gets as they are.
    pub kept: usize,
}

/// A message under the user's role.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub text: String,
    pub source: MessageSource,
    /// The names of what is attached. `content` gives the blocks.
    pub attachments: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum MessageSource {
    User,
    View { server: String, tool: String },
    Prompt { server: String, name: String },
}

/// One response of the model. The calls that it made follow as entries of their own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    /// Markdown. Empty when the model only made calls.
    pub text: String,
    pub reasoning: String,
    pub state: ReplyState,
    pub tools_left_out: Vec<ToolLeftOut>,
    /// `provider/model`. Empty if none was asked.
    pub model: String,
    pub tokens: Option<Tokens>,
}

impl Reply {
    pub(crate) fn new(model: String, state: ReplyState) -> Self {
        let (text, reasoning, tools_left_out) = Default::default();
        Self { text, reasoning, state, tools_left_out, model, tokens: None }
    }
}

/// As the provider counted them, for one reply.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ReplyState {
    Streaming,
    Done,
    /// The model reached its limit of tokens.
    Truncated,
    Stopped,
    /// Vitrine ended in mid-reply.
    Interrupted,
    Failed {
        reason: String,
        cause: Option<Cause>,
    },
}

/// The common reasons for a failed reply, so that the shell can say what to do in the user's language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    Settings,
    Unreachable,
    BadKey,
    UnknownModel,
    Busy,
    ContextFull,
    CutShort,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolLeftOut {
    pub name: String,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Caller {
    Model,
    View,
    User,
    Server,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub server: String,
    pub tool: String,
    /// A view's own calls appear in the transcript only when their outcome is unknown.
    pub caller: Caller,
    pub arguments: Value,
    pub state: CallState,
    /// The name that the model used for the tool.
    pub alias: Option<String>,
    /// The provider's own id for the call, which it must get back unchanged.
    #[ts(skip)]
    pub provider_id: Option<String>,
    /// The start of the result's text. `content` gives all of it.
    pub text: String,
    /// Whether `content` has more than `text` shows: further text, media or resources.
    pub has_more: bool,
    pub duration_ms: Option<u32>,
}

impl Call {
    pub(crate) fn new(server: &str, tool: &str, caller: Caller, arguments: Value) -> Self {
        Self {
            server: server.into(),
            tool: tool.into(),
            caller,
            arguments,
            state: CallState::Waiting,
            alias: None,
            provider_id: None,
            text: String::new(),
            has_more: false,
            duration_ms: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum CallState {
    /// The model is still writing the arguments, or the gate is asking.
    Waiting,
    Running {
        progress: Option<Progress>,
    },
    Done {
        is_error: bool,
    },
    /// The gate did not let it through.
    Refused {
        reason: String,
    },
    Failed {
        reason: String,
    },
    Cancelled,
    /// Sent, never answered, and not read-only: it may have had its effect.
    OutcomeUnknown {
        reason: String,
        resolution: Option<Resolution>,
    },
}

/// What the user found out about a call whose outcome was unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Resolution {
    Happened,
    DidNotHappen,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Activity {
    #[default]
    Idle,
    WaitingForServers {
        servers: Vec<String>,
    },
    Working,
    Summarising,
}

/// A server's resource, attached to a message.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
pub struct ResourceReference {
    pub server: String,
    pub uri: String,
}
