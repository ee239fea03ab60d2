//! What goes to a model and what comes back, in no provider's terms.

use serde_json::Value;

pub type Tap = std::sync::Arc<dyn Fn(Wired) + Send + Sync>;

/// What passes between us and a provider. Headers are left out, as they hold the key.
pub enum Wired<'a> {
    Request(&'a Value),
    Frame(&'a Value),
    Failure(&'a str),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    pub system: Option<String>,
    /// Any sequence will do: the copy that is sent is made legal for the provider.
    pub messages: Vec<Message>,
    pub tools: Vec<Tool>,
    /// The provider's own `maxTokens` caps this.
    pub max_tokens: Option<u32>,
    pub temperature: Option<f64>,
    pub stop: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub schema: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    User(Vec<Part>),
    Assistant { text: String, calls: Vec<ToolCall> },
    ToolResult { call_id: String, parts: Vec<Part>, is_error: bool },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Text(String),
    Image { mime_type: String, base64: String },
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    /// Unique within one reply. Some providers use the same ids again in the next. Send it back
    /// unchanged: the reasoning that led to the call is found by it.
    pub id: String,
    pub name: String,
    /// An object, or why the arguments cannot be used. A call with an error must not run.
    pub arguments: Result<Value, String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Text(String),
    /// The model's reasoning, or the provider's summary of it, where that is sent.
    Thought(String),
    /// Comes just before `End`, if the provider counted.
    Usage(Usage),
    /// The model was not offered this tool. Comes before any output.
    ToolLeftOut {
        name: String,
        reason: String,
    },
    ToolStarted {
        index: usize,
        name: String,
    },
    /// The arguments so far, closed into an object. Rarer as they grow, to keep the cost linear.
    ToolInput {
        index: usize,
        partial: Value,
    },
    End {
        /// `calls[i]` is the call that started with index `i`.
        calls: Vec<ToolCall>,
        /// The reply stopped at the token limit.
        truncated: bool,
    },
}

/// In tokens. `input` includes what came from a cache, and `output` the reasoning.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
}
