//! Settings and servers as the shell shows them. Nothing here holds a secret.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use vitrine_servers::ServerStatus;
use vitrine_settings::ProviderKind;

/// The store was damaged, and a new one has taken its place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Damage {
    /// Where the damaged one is kept.
    pub folder: String,
    pub cause: String,
    pub chats_saved: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    pub settings_file: String,
    /// Why the settings or the policy on disk cannot be used. The last good ones stay in force.
    pub error: Option<String>,
    pub warnings: Vec<String>,
    pub providers: Vec<Provider>,
    /// `provider/model`.
    pub model: Option<String>,
    /// The name of the policy in force.
    pub policy: String,
    /// Edits made on disk that wait for the user's click.
    pub held: Vec<HeldEdit>,
    /// Why web processes run outside the system's sandbox, if they do.
    pub sandbox_problem: Option<String>,
    pub damage: Option<Damage>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Provider {
    pub name: String,
    pub kind: ProviderKind,
    pub base_url: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct About {
    pub version: String,
    pub engine: String,
    pub settings_file: String,
    pub data_folder: String,
    pub log_file: String,
}

/// A model server that answered on this computer.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct LocalProvider {
    /// Named after the program whose usual port it has.
    pub provider: Provider,
    pub models: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct HeldEdit {
    /// Names exactly this edit in `accept_edit`.
    pub key: String,
    pub kind: HeldKind,
    pub name: String,
    /// The command, the address or the policy's text.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum HeldKind {
    Server,
    Provider,
    Policy,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Server {
    pub name: String,
    /// Its command line or URL.
    pub summary: String,
    /// A held or blocked server is `disabled`.
    pub status: ServerStatus,
    pub blocked: bool,
    pub signed_in: bool,
    pub views: bool,
    pub version: Option<String>,
    /// What it reported before, until the user has acknowledged the change.
    pub previous_version: Option<String>,
    pub instructions: Option<String>,
    pub tools: Vec<Tool>,
    pub prompts: Vec<Prompt>,
    pub resources: Vec<Resource>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub name: String,
    pub title: Option<String>,
    pub description: String,
    pub input_schema: Value,
    /// Only its server's views call it; it is not offered to the model or the user.
    pub app_only: bool,
    pub disabled: bool,
    pub has_view: bool,
    /// It opens with `{}` from the launcher, in a new chat.
    pub global_entrypoint: bool,
    /// It opens with `{}` inside a chat.
    pub thread_entrypoint: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Prompt {
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    #[serde(default)]
    pub arguments: Vec<PromptArgument>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PromptArgument {
    pub name: String,
    pub description: Option<String>,
    #[serde(default)]
    pub required: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    /// A URI, or a URI template.
    pub uri: String,
    pub is_template: bool,
    pub name: String,
    pub description: Option<String>,
}

/// Whose argument is being completed.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Completing {
    Prompt { name: String },
    Template { uri: String },
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ServerAction {
    Restart,
    /// Opens the browser, and replies when the sign-in has ended.
    SignIn,
    SignOut,
    Block {
        blocked: bool,
    },
    AcknowledgeVersion,
    /// Forgets the `localStorage` of all its views.
    ClearStorage,
}
