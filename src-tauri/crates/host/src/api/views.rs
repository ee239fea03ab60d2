//! A view as the shell draws its frame.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vitrine_apps::{DisplayMode, Finding};

use super::{ChatId, SurfaceId, Time, ViewId};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub id: ViewId,
    pub chat: ChatId,
    pub server: String,
    pub tool: String,
    pub uri: String,
    pub phase: Phase,
    /// To be placed while the phase is `loading` or `live`.
    pub surface: Option<SurfaceId>,
    /// The height of the inline slot, in CSS pixels.
    pub height: u32,
    pub position: Position,
    /// The display modes that the view can take.
    pub modes: Vec<DisplayMode>,
    pub prefers_border: Option<bool>,
    pub collapsed: bool,
    /// Whether the `snapshot` command has a picture of it.
    pub has_snapshot: bool,
    pub unresponsive: bool,
    /// It holds input of the user's that it has not saved, so it never sleeps by itself.
    pub unsaved: bool,
    /// When its result was received, if it was drawn from history.
    pub revived_from: Option<Time>,
    /// Calls that wait until the user touches this revived view, or resumes it.
    pub held_calls: u32,
    pub disconnected: bool,
    /// It was blocked for eval, WebAssembly or `blob:` and `data:` code, which one click would allow.
    pub offers_local_code: bool,
    pub notices: Vec<Finding>,
    pub contacts: Vec<Contact>,
    /// What the model will be told in the next request.
    pub model_context: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Phase {
    /// A question about its origins and permissions is open. None of its code has run.
    Asking,
    Loading,
    Live,
    /// It wakes when the shell reports it visible.
    Asleep,
    /// Closed by the user or at its own request. Only `reload` opens it again.
    Closed,
    Failed {
        finding: Finding,
    },
}

/// Where a view is shown. Each position but `inline` holds one view at a time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Position {
    #[default]
    Inline,
    Fullscreen,
    Pip,
    /// Beside the chat. The view is told `inline`, with a fixed height.
    Pinned,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Contact {
    /// An origin, or a host and port.
    pub target: String,
    pub outcome: ContactOutcome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ContactOutcome {
    Connected,
    Blocked,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ViewAction {
    Move {
        position: Position,
    },
    Collapse {
        collapsed: bool,
    },
    Reload,
    /// Also stops a view that does not respond.
    Close,
    /// Lets the held calls of a revived view go on.
    Resume,
    AllowLocalCode,
    RemoveModelContext,
    /// Forgets its saved state and its `localStorage`, and reloads it.
    ClearStorage,
    /// Never runs this resource of this server again, until the block is revoked.
    Block,
}

impl Position {
    /// What the view is told.
    pub(crate) fn mode(self) -> DisplayMode {
        match self {
            Self::Inline | Self::Pinned => DisplayMode::Inline,
            Self::Fullscreen => DisplayMode::Fullscreen,
            Self::Pip => DisplayMode::Pip,
        }
    }
}

impl From<DisplayMode> for Position {
    fn from(mode: DisplayMode) -> Self {
        match mode {
            DisplayMode::Inline => Self::Inline,
            DisplayMode::Fullscreen => Self::Fullscreen,
            DisplayMode::Pip => Self::Pip,
        }
    }
}
