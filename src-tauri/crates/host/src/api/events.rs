//! What the host tells the shell, in one ordered stream.

use serde::Serialize;
use ts_rs::TS;

use super::{
    Activity, Branch, Chat, ChatId, Entry, EntryId, Question, QuestionId, Server, Setup,
    SurfaceInput, View,
};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "event", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    Setup {
        setup: Setup,
    },
    /// The names of all servers, in the order of the settings.
    ServerNames {
        names: Vec<String>,
    },
    Server {
        server: Server,
    },
    /// All chats, the latest first.
    Chats {
        chats: Vec<Chat>,
    },
    /// A chat was made or changed.
    Chat {
        chat: Chat,
    },
    ChatDeleted {
        chat: ChatId,
    },
    /// The command line started this chat, so the shell should open it.
    ShowChat {
        chat: ChatId,
    },
    /// Answers `open_chat`, or a change of branch. It replaces the chat's entries; a `views` event follows.
    Transcript {
        chat: ChatId,
        entries: Vec<Entry>,
    },
    Views {
        chat: ChatId,
        views: Vec<View>,
    },
    /// An entry was made or changed.
    Entry {
        entry: Entry,
    },
    /// More text for a reply that is streaming.
    Text {
        chat: ChatId,
        entry: EntryId,
        text: String,
    },
    /// More of its reasoning.
    Thought {
        chat: ChatId,
        entry: EntryId,
        text: String,
    },
    /// Follows each `transcript`: the other branches that leave it.
    Branches {
        chat: ChatId,
        branches: Vec<Branch>,
    },
    Activity {
        chat: ChatId,
        activity: Activity,
    },
    /// A view was made or changed.
    View {
        view: View,
    },
    Question {
        question: Question,
    },
    /// It was answered, withdrawn or expired.
    QuestionClosed {
        question: QuestionId,
    },
    GrantsChanged,
    /// Something failed that no command is waiting for.
    Problem {
        message: String,
    },
    /// Whether files are being dragged over the window, which sends this.
    Dragging {
        files: bool,
    },
    /// The user dropped or pasted a file. Sent by the window.
    FileOffered {
        name: String,
        base64: String,
    },
    /// Sent by the window, not the host.
    SurfaceInput {
        input: SurfaceInput,
    },
}
