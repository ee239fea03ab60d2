//! What the user sends, sets for a chat, searches for and takes away.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Chat, EntryId, ResourceReference, Time};

pub const MAX_ATTACHMENTS: usize = 20;
/// Of a file that is dropped or pasted, before the shell scales it down or takes its text.
pub const MAX_OFFERED_BYTES: usize = 50_000_000;

/// What the shell asks of the desktop around the window. The host takes no part.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "command", rename_all = "camelCase")]
pub enum DesktopCommand {
    /// Shows only while the window is in the background. `action` labels the way back to it.
    Notify {
        text: String,
        action: String,
    },
    WithdrawNotification,
    /// The files or the picture on the clipboard come as `fileOffered` events.
    PasteFiles,
    Quit,
}

/// A message as the composer has it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
pub struct Outgoing {
    pub text: String,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub resources: Vec<ResourceReference>,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub files: Vec<File>,
    /// The message that this one is an edit of. Its attachments are kept, and it and all that follows it become another branch.
    #[ts(optional)]
    pub replaces: Option<EntryId>,
    /// For a chat that this message starts.
    #[ts(optional)]
    pub options: Option<ChatOptions>,
}

impl From<&str> for Outgoing {
    fn from(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Stored as JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct DraftAttachments {
    pub resources: Vec<NamedResource>,
    pub files: Vec<File>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct NamedResource {
    pub server: String,
    pub uri: String,
    pub name: String,
}

/// An image, or a text file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct File {
    pub name: String,
    pub mime_type: String,
    pub base64: String,
}

/// Stored as JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ChatOptions {
    /// `provider/model`. With none, the chat follows the settings.
    pub model: Option<String>,
    /// What the model is not offered in this chat.
    pub off: Vec<Switch>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Switch {
    pub server: String,
    /// With none, the whole server.
    pub tool: Option<String>,
}

impl ChatOptions {
    pub(crate) fn is_off(&self, server: &str, tool: Option<&str>) -> bool {
        let covers = |switch: &Switch| switch.tool.is_none() || switch.tool.as_deref() == tool;
        self.off.iter().any(|switch| switch.server == server && covers(switch))
    }
}

/// Another way that the chat went on. Branches of one place are in the order of their first entries' ids.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Branch {
    /// The entry of the transcript that it follows, or 0 at the start.
    pub after: EntryId,
    pub first: EntryId,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub chat: Chat,
    pub entry: EntryId,
    pub created_at: Time,
    /// The text around the first word that was searched for.
    pub excerpt: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    Markdown,
    Json,
}
