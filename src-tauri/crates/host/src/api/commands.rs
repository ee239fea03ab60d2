//! What the shell asks of the host. Each command is the [`Host`] method of the same name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use vitrine_apps::{Capability, Environment};
use vitrine_servers::LogLine;
use vitrine_settings::{Edit, HostFile, ImportSource, ImportedServer};

use super::{
    About, Answer, AuditRecord, ChatId, ChatOptions, Completing, DraftAttachments, EntryId,
    ExportFormat, Grant, Hit, Inspection, LocalProvider, Outgoing, QuestionId, Resolution,
    ServerAction, Traffic, TrafficDetail, TrafficId, ViewAction, ViewId,
};
use crate::{Error, Host};

/// Why a command failed.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Problem {
    pub code: ProblemCode,
    pub message: String,
}

/// Only what the shell branches on has a code of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ProblemCode {
    NoModel,
    DiskFull,
    Other,
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::NoModel => ProblemCode::NoModel,
            Error::DiskFull(_) => ProblemCode::DiskFull,
            _ => ProblemCode::Other,
        };
        Self { code, message: error.to_string() }
    }
}

macro_rules! commands {
    ($($(#[$doc:meta])* $name:ident($($field:ident: $type:ty),*) -> $reply:ty;)*) => {
        #[derive(Deserialize, TS)]
        #[serde(tag = "command", rename_all_fields = "camelCase")]
        #[allow(non_camel_case_types)]
        pub enum Command {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }

        /// The reply to each command.
        #[derive(TS)]
        pub struct Replies {
            $(pub $name: $reply,)*
        }

        impl Host {
            pub async fn run(&self, command: Command) -> Result<Value, Problem> {
                Ok(match command {
                    $(Command::$name { $($field),* } => {
                        let reply: $reply = self.$name($($field),*).await?;
                        serde_json::json!(reply)
                    })*
                })
            }
        }
    };
}

commands! {
    /// Sends the whole present state as events: setup, servers, chats, activity and open questions.
    announce() -> ();
    /// Views wait for the first one. Send it again when anything in it changes.
    set_environment(environment: Environment) -> ();
    /// The user is typing or choosing an app, so a view may be needed soon.
    expect_view() -> ();

    open_chat(chat: ChatId) -> ();
    rename_chat(chat: ChatId, title: String) -> ();
    pin_chat(chat: ChatId, pinned: bool) -> ();
    set_chat_options(chat: ChatId, options: ChatOptions) -> ();
    /// It can be undone for ten seconds, or until the app ends.
    delete_chat(chat: ChatId) -> ();
    undelete_chat(chat: ChatId) -> ();
    /// Starts those ten seconds again.
    extend_undo(chat: ChatId) -> ();
    /// The latest 50 messages and replies, of all chats, that hold every word.
    search(query: String) -> Vec<Hit>;
    /// With no chat, what is typed for a new one. Sending clears it.
    draft(chat: Option<ChatId>) -> String;
    set_draft(chat: Option<ChatId>, text: String) -> ();
    /// Apart from the text, as they are large and seldom change.
    draft_attachments(chat: Option<ChatId>) -> DraftAttachments;
    set_draft_attachments(chat: Option<ChatId>, attachments: DraftAttachments) -> ();
    /// What the user wants the model to know in every chat.
    instructions() -> String;
    set_instructions(text: String) -> ();
    /// These two show a save dialog, and reply with the file's path unless the user cancels.
    export_chat(chat: ChatId, format: ExportFormat) -> Option<String>;
    back_up() -> Option<String>;
    /// Shows an open dialog, and replies with the file's path unless the user cancels.
    choose_backup() -> Option<String>;
    /// Replies with the number of chats that were added.
    restore_backup(path: String) -> usize;
    dismiss_damage() -> ();
    /// With no chat, starts one. Replies once the message is stored.
    send(chat: Option<ChatId>, message: Outgoing) -> ChatId;
    /// `options` are for a chat that it starts.
    send_prompt(chat: Option<ChatId>, server: String, name: String, arguments: BTreeMap<String, String>, options: Option<ChatOptions>) -> ChatId;
    /// Asks the model again, after a reply that failed or was interrupted.
    retry(chat: ChatId) -> ();
    /// Answers anew the message that `entry` follows. What followed it becomes another branch.
    regenerate(chat: ChatId, entry: EntryId) -> ();
    switch_branch(chat: ChatId, first: EntryId) -> ();
    stop(chat: ChatId) -> ();
    /// Calls a tool as the user, with no model. Replies once the call is in the transcript.
    run_tool(chat: Option<ChatId>, server: String, tool: String, arguments: Value) -> ChatId;
    /// The MCP content blocks of a call's result, or of a message's attachments.
    content(entry: EntryId) -> Vec<Value>;
    /// Shows a save dialog for one of those blocks, and replies with the file's path unless the user cancels.
    save_content(entry: EntryId, index: usize) -> Option<String>;
    resolve_outcome(entry: EntryId, resolution: Resolution) -> ();
    /// Opens a link that the user clicked in the transcript.
    open_link(url: String) -> ();

    answer(question: QuestionId, answer: Answer) -> ();
    /// Every open question gets its full time again.
    extend_questions() -> ();

    /// The views on screen now, in any position. These wake; the others may sleep.
    show_views(views: Vec<ViewId>) -> ();
    act_on_view(view: ViewId, action: ViewAction) -> ();
    /// A `data:` URL of the view as it looked when it fell asleep.
    snapshot(view: ViewId) -> Option<String>;

    edit_settings(edit: Edit) -> ();
    accept_edit(key: String) -> ();
    open_settings_file() -> ();
    list_models(provider: String) -> Vec<String>;
    /// Those of these variables that are set. Their values stay in the host.
    variables_set(names: Vec<String>) -> Vec<String>;
    /// Asks the usual loopback ports of model servers for their models.
    find_local_providers() -> Vec<LocalProvider>;
    host_files() -> Vec<HostFile>;
    preview_import(source: ImportSource) -> Vec<ImportedServer>;
    act_on_server(server: String, action: ServerAction) -> ();
    server_log(server: String) -> Vec<LogLine>;
    complete(server: String, target: Completing, argument: String, arguments: BTreeMap<String, String>) -> Vec<String>;

    /// Starts or ends the inspector's recording, which is empty either way.
    inspect(on: bool) -> ();
    /// Waits until there is traffic with an id above `after`, or the recording ends.
    traffic(after: TrafficId) -> Vec<Traffic>;
    traffic_detail(id: TrafficId) -> TrafficDetail;
    /// Shows a save dialog.
    export_traffic(ids: Vec<TrafficId>) -> ();
    /// Makes a recorded call again, as the user. Hidden values that were left as they are go as they were.
    resend(chat: Option<ChatId>, id: TrafficId, arguments: Value) -> ChatId;
    inspect_view(view: ViewId) -> Inspection;
    /// Reloads the view without these, for as long as the recording lasts.
    withhold(view: ViewId, capabilities: Vec<Capability>) -> ();
    open_devtools(view: ViewId) -> ();

    about() -> About;
    /// Text for a bug report, with no secret and nothing of any chat.
    diagnostics() -> String;

    grants() -> Vec<Grant>;
    revoke(grants: Vec<i64>) -> ();
    /// A page of records that hold `search`, the latest first, with ids below `before`.
    audit(search: String, before: Option<i64>) -> Vec<AuditRecord>;
}
