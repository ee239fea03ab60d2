// Generated from src-tauri/crates/host/src/api by `UPDATE_BINDINGS=1 cargo test --workspace --test host bindings`.

export type About = { version: string, engine: string, settingsFile: string, dataFolder: string, logFile: string, };

export type Activity = { "type": "idle" } | { "type": "waitingForServers", servers: Array<string>, } | { "type": "working" } | { "type": "summarising" };

export type Answer = { allow: boolean, scope: Scope, 
/**
 * Also allow every tool that the server now marks read-only.
 */
readOnlyTools: boolean, 
/**
 * The keys of the choices that are not ticked.
 */
refused: Array<string>, 
/**
 * The values of a form.
 */
content: JsonValue | null, };

export type AuditKind = "verdict" | "answer" | "call" | "outcome" | "view" | "connection" | "grant" | "settings";

export type AuditRecord = { id: number, time: number, chat: number | null, server: string, kind: AuditKind, 
/**
 * The tool, view, origin or action.
 */
subject: string, 
/**
 * Such as `allow`, `deny`, `sent`, `ok` or `outcome_unknown`.
 */
outcome: string, 
/**
 * Caller, rule, arguments, CSP or hash, with secrets redacted. Null once its chat is deleted.
 */
detail: JsonValue, };

export type Blocked = { origin: string, 
/**
 * What `_meta.ui.csp` would have to hold, if anything there can allow it.
 */
entry: string | null, };

export type Body = { "kind": "message" } & Message | { "kind": "reply" } & Reply | { "kind": "call" } & Call | { "kind": "summary" } & Summary;

/**
 * Another way that the chat went on. Branches of one place are in the order of their first entries' ids.
 */
export type Branch = { 
/**
 * The entry of the transcript that it follows, or 0 at the start.
 */
after: number, first: number, };

export type Call = { server: string, tool: string, 
/**
 * A view's own calls appear in the transcript only when their outcome is unknown.
 */
caller: Caller, arguments: JsonValue, state: CallState, 
/**
 * The name that the model used for the tool.
 */
alias: string | null, 
/**
 * The start of the result's text. `content` gives all of it.
 */
text: string, 
/**
 * Whether `content` has more than `text` shows: further text, media or resources.
 */
hasMore: boolean, durationMs: number | null, };

export type CallState = { "type": "waiting" } | { "type": "running", progress: Progress | null, } | { "type": "done", isError: boolean, } | { "type": "refused", reason: string, } | { "type": "failed", reason: string, } | { "type": "cancelled" } | { "type": "outcomeUnknown", reason: string, resolution: Resolution | null, };

export type Caller = "model" | "view" | "user" | "server";

export type Capability = "serverTools" | "serverResources" | "openLinks" | "downloadFile" | "message" | "updateModelContext" | "sampling" | "viewState" | "displayModes" | "styles";

/**
 * The common reasons for a failed reply, so that the shell can say what to do in the user's language.
 */
export type Cause = "settings" | "unreachable" | "badKey" | "unknownModel" | "busy" | "contextFull" | "cutShort";

export type Change = { what: Changed, before: string, after: string, };

export type Changed = "server" | "tool" | "view";

export type Channel = "model" | "server" | "view";

export type Chat = { id: number, title: string, updatedAt: number, pinned: boolean, options: ChatOptions, };

/**
 * Stored as JSON.
 */
export type ChatOptions = { 
/**
 * `provider/model`. With none, the chat follows the settings.
 */
model: string | null, 
/**
 * What the model is not offered in this chat.
 */
off: Array<Switch>, };

export type Choice = { 
/**
 * Names it in [`Answer::refused`].
 */
key: string, kind: ChoiceKind, 
/**
 * The origin, permission or tool.
 */
name: string, ticked: boolean, };

export type ChoiceKind = "origin" | "localOrigin" | "permission" | "tool" | "readOnlyTool";

export type Command = { "command": "announce", } | { "command": "set_environment", environment: Environment, } | { "command": "expect_view", } | { "command": "open_chat", chat: number, } | { "command": "rename_chat", chat: number, title: string, } | { "command": "pin_chat", chat: number, pinned: boolean, } | { "command": "set_chat_options", chat: number, options: ChatOptions, } | { "command": "delete_chat", chat: number, } | { "command": "undelete_chat", chat: number, } | { "command": "extend_undo", chat: number, } | { "command": "search", query: string, } | { "command": "draft", chat: number | null, } | { "command": "set_draft", chat: number | null, text: string, } | { "command": "draft_attachments", chat: number | null, } | { "command": "set_draft_attachments", chat: number | null, attachments: DraftAttachments, } | { "command": "instructions", } | { "command": "set_instructions", text: string, } | { "command": "export_chat", chat: number, format: ExportFormat, } | { "command": "back_up", } | { "command": "choose_backup", } | { "command": "restore_backup", path: string, } | { "command": "dismiss_damage", } | { "command": "send", chat: number | null, message: Outgoing, } | { "command": "send_prompt", chat: number | null, server: string, name: string, arguments: { [key in string]: string }, options: ChatOptions | null, } | { "command": "retry", chat: number, } | { "command": "regenerate", chat: number, entry: number, } | { "command": "switch_branch", chat: number, first: number, } | { "command": "stop", chat: number, } | { "command": "run_tool", chat: number | null, server: string, tool: string, arguments: JsonValue, } | { "command": "content", entry: number, } | { "command": "save_content", entry: number, index: number, } | { "command": "resolve_outcome", entry: number, resolution: Resolution, } | { "command": "open_link", url: string, } | { "command": "answer", question: number, answer: Answer, } | { "command": "extend_questions", } | { "command": "show_views", views: Array<number>, } | { "command": "act_on_view", view: number, action: ViewAction, } | { "command": "snapshot", view: number, } | { "command": "edit_settings", edit: Edit, } | { "command": "accept_edit", key: string, } | { "command": "open_settings_file", } | { "command": "list_models", provider: string, } | { "command": "variables_set", names: Array<string>, } | { "command": "find_local_providers", } | { "command": "host_files", } | { "command": "preview_import", source: ImportSource, } | { "command": "act_on_server", server: string, action: ServerAction, } | { "command": "server_log", server: string, } | { "command": "complete", server: string, target: Completing, argument: string, arguments: { [key in string]: string }, } | { "command": "inspect", on: boolean, } | { "command": "traffic", after: number, } | { "command": "traffic_detail", id: number, } | { "command": "export_traffic", ids: Array<number>, } | { "command": "resend", chat: number | null, id: number, arguments: JsonValue, } | { "command": "inspect_view", view: number, } | { "command": "withhold", view: number, capabilities: Array<Capability>, } | { "command": "open_devtools", view: number, } | { "command": "about", } | { "command": "diagnostics", } | { "command": "grants", } | { "command": "revoke", grants: Array<number>, } | { "command": "audit", search: string, before: number | null, };

/**
 * Whose argument is being completed.
 */
export type Completing = { "type": "prompt", name: string, } | { "type": "template", uri: string, };

export type Contact = { 
/**
 * An origin, or a host and port.
 */
target: string, outcome: ContactOutcome, };

export type ContactOutcome = "connected" | "blocked" | "failed";

export type CspField = "connectDomains" | "resourceDomains" | "frameDomains" | "baseUriDomains";

/**
 * The store was damaged, and a new one has taken its place.
 */
export type Damage = { 
/**
 * Where the damaged one is kept.
 */
folder: string, cause: string, chatsSaved: number, };

/**
 * An entry of `_meta.ui.csp` or `_meta.ui.permissions`.
 */
export type Declared = { list: string, entry: string, standing: Standing, 
/**
 * Why it was dropped.
 */
reason: string | null, };

/**
 * What the shell asks of the desktop around the window. The host takes no part.
 */
export type DesktopCommand = { "command": "notify", text: string, action: string, } | { "command": "withdrawNotification" } | { "command": "pasteFiles" } | { "command": "quit" };

export type DisplayMode = "inline" | "fullscreen" | "pip";

/**
 * Stored as JSON.
 */
export type DraftAttachments = { resources: Array<NamedResource>, files: Array<File>, };

/**
 * Has no `Debug`, as it carries secrets as they were typed.
 */
export type Edit = { "type": "addServer", name: string, 
/**
 * A URL, or a command line, which is split as a shell would.
 */
commandOrUrl: string, 
/**
 * A command's variables, or a URL's headers.
 */
values: Array<NamedValue>, } | { "type": "importServers", source: ImportSource, names: Array<string>, } | { "type": "removeServer", name: string, } | { "type": "setServerDisabled", name: string, disabled: boolean, } | { "type": "setServerViews", name: string, views: boolean, } | { "type": "setToolDisabled", server: string, tool: string, disabled: boolean, } | { "type": "setProvider", name: string, kind: ProviderKind, 
/**
 * Absent removes the address. Empty keeps it as it is written, with any references and secrets.
 */
baseUrl: string | null, 
/**
 * Empty removes the key. Absent keeps it, unless the kind or the host changes.
 */
apiKey: string | null, } | { "type": "removeProvider", name: string, } | { "type": "setModel", model: string, } | { "type": "setPolicy", policy: string, };

export type Entry = { 
/**
 * Ids rise in the order of the transcript.
 */
id: number, chat: number, createdAt: number, body: Body, };

/**
 * The part of the host context that is the same for every view. The shell reports it.
 */
export type Environment = { theme: Theme, 
/**
 * The spec's style variables and no others: an unknown name fails the SDK's handshake.
 */
variables: { [key in string]: string }, locale: string, timeZone: string, touch: boolean, hover: boolean, 
/**
 * The width that an inline view has before its own slot is laid out.
 */
inlineWidth: number, };

export type Event = { "event": "setup", setup: Setup, } | { "event": "serverNames", names: Array<string>, } | { "event": "server", server: Server, } | { "event": "chats", chats: Array<Chat>, } | { "event": "chat", chat: Chat, } | { "event": "chatDeleted", chat: number, } | { "event": "showChat", chat: number, } | { "event": "transcript", chat: number, entries: Array<Entry>, } | { "event": "views", chat: number, views: Array<View>, } | { "event": "entry", entry: Entry, } | { "event": "text", chat: number, entry: number, text: string, } | { "event": "thought", chat: number, entry: number, text: string, } | { "event": "branches", chat: number, branches: Array<Branch>, } | { "event": "activity", chat: number, activity: Activity, } | { "event": "view", view: View, } | { "event": "question", question: Question, } | { "event": "questionClosed", question: number, } | { "event": "grantsChanged" } | { "event": "problem", message: string, } | { "event": "dragging", files: boolean, } | { "event": "fileOffered", name: string, base64: string, } | { "event": "surfaceInput", input: SurfaceInput, };

export type ExportFormat = "markdown" | "json";

/**
 * An image, or a text file.
 */
export type File = { name: string, mimeType: string, base64: string, };

export type Finding = { "code": "no-such-resource", uri: string, detail: string, } | { "code": "wrong-mime-type", found: string | null, } | { "code": "too-large", bytes: number, limit: number, } | { "code": "unreadable-html", detail: string, } | { "code": "server-unavailable", detail: string, } | { "code": "no-handshake", step: HandshakeStep, } | { "code": "script-error", message: string, } | { "code": "origin-blocked", origin: string, field: CspField | null, } | { "code": "redirect-blocked", origin: string, } | { "code": "access-refused", name: string, } | { "code": "entry-dropped", field: CspField, entry: string, reason: string, } | { "code": "needs-local-code" } | { "code": "invalid-message", detail: string, } | { "code": "outdated", form: OutdatedForm, } | { "code": "unsupported", feature: string, } | { "code": "domain-ignored" } | { "code": "size-loop" } | { "code": "slowed" } | { "code": "flooding" } | { "code": "storage-full", limit: number, } | { "code": "crashed" } | { "code": "hung" } | { "code": "out-of-memory" } | { "code": "navigated" } | { "code": "could-not-start", detail: string, } | { "code": "refused" };

export type Grant = { id: number, server: string, kind: GrantKind, 
/**
 * The tool, origin or permission, where the kind has one.
 */
name: string, 
/**
 * The URI of the view that it is for, if it is for one.
 */
view: string, 
/**
 * `false` for a remembered refusal or block.
 */
allowed: boolean, 
/**
 * `None` when it holds in every chat.
 */
chat: Chat | null, createdAt: number, };

export type GrantKind = "modelCall" | "viewCall" | "userCall" | "viewProvidedCall" | "origin" | "localOrigin" | "permission" | "localCode" | "html" | "link" | "message" | "download" | "sampling" | "block";

export type HandshakeStep = "initialize" | "initialized";

export type HeldEdit = { 
/**
 * Names exactly this edit in `accept_edit`.
 */
key: string, kind: HeldKind, name: string, 
/**
 * The command, the address or the policy's text.
 */
detail: string, };

export type HeldKind = "server" | "provider" | "policy";

export type Hit = { chat: Chat, entry: number, createdAt: number, 
/**
 * The text around the first word that was searched for.
 */
excerpt: string, };

export type Hole = { rect: Rect, 
/**
 * Of its corners.
 */
radius: number, };

export type HostFile = { host: string, path: string, };

export type ImportSource = { "type": "file", path: string, } | { "type": "text", text: string, };

export type ImportedServer = { name: string, 
/**
 * The command line or URL. Holds no secret.
 */
summary: string, 
/**
 * The name is taken, and is never overwritten.
 */
exists: boolean, 
/**
 * Why this server cannot be imported.
 */
problem: string | null, };

export type Inspection = { issues: Array<Issue>, 
/**
 * `None` while the view is not running.
 */
csp: string | null, declared: Array<Declared>, blocked: Array<Blocked>, state: string | null, modelContext: string | null, modelSaw: string | null, viewGot: string | null, };

/**
 * A fault of an app, for its author.
 */
export type Issue = { level: Level, 
/**
 * Stable: scripts rely on it.
 */
code: string, 
/**
 * What is wrong, and then how to mend it.
 */
message: string, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type Level = "error" | "warning";

/**
 * A model server that answered on this computer.
 */
export type LocalProvider = { 
/**
 * Named after the program whose usual port it has.
 */
provider: Provider, models: number, };

export type LogLine = { 
/**
 * `stderr`, or an MCP log level.
 */
level: string, text: string, };

/**
 * A message under the user's role.
 */
export type Message = { text: string, source: MessageSource, 
/**
 * The names of what is attached. `content` gives the blocks.
 */
attachments: Array<string>, };

export type MessageSource = { "type": "user" } | { "type": "view", server: string, tool: string, } | { "type": "prompt", server: string, name: string, };

export type NamedResource = { server: string, uri: string, name: string, };

export type NamedValue = { name: string, value: string, 
/**
 * Goes to the keychain, unless it is a `${...}` reference.
 */
secret: boolean, };

export type OutdatedForm = "flat-resource-uri" | "uri-scheme" | "permissions-list" | "csp-shape" | "view-in-result" | "typed-message";

/**
 * A message as the composer has it.
 */
export type Outgoing = { text: string, resources?: Array<ResourceReference>, files?: Array<File>, 
/**
 * The message that this one is an edit of. Its attachments are kept, and it and all that follows it become another branch.
 */
replaces?: number, 
/**
 * For a chat that this message starts.
 */
options?: ChatOptions, };

export type Phase = { "type": "asking" } | { "type": "loading" } | { "type": "live" } | { "type": "asleep" } | { "type": "closed" } | { "type": "failed", finding: Finding, };

export type Placement = { surface: number, 
/**
 * The whole slot, even where it is scrolled out of sight.
 */
slot: Rect, 
/**
 * The surface shows only inside this.
 */
clip: Rect, 
/**
 * Menus and floating frames above the slot. The surface neither paints nor takes input there.
 */
holes: Array<Hole>, };

/**
 * Where a view is shown. Each position but `inline` holds one view at a time.
 */
export type Position = "inline" | "fullscreen" | "pip" | "pinned";

/**
 * Why a command failed.
 */
export type Problem = { code: ProblemCode, message: string, };

/**
 * Only what the shell branches on has a code of its own.
 */
export type ProblemCode = "noModel" | "diskFull" | "other";

export type Progress = { progress: number, total: number | null, message: string | null, };

export type Prompt = { name: string, title: string | null, description: string | null, arguments: Array<PromptArgument>, };

export type PromptArgument = { name: string, description: string | null, required: boolean, };

export type Provider = { name: string, kind: ProviderKind, baseUrl: string | null, };

export type ProviderKind = "anthropic" | "openai" | "gemini" | "bedrock" | "ollama" | "openai-compatible";

export type Question = { id: number, 
/**
 * `None` when a server asks outside any chat.
 */
chat: number | null, server: string, caller: Caller, subject: Subject, 
/**
 * What the view declares. Each item can be refused by itself.
 */
access: Array<Choice>, 
/**
 * The tools that the view may then call unasked. They count for `chat` and `always`, not for `once`.
 */
viewTools: Array<Choice>, 
/**
 * The answers on offer besides Deny.
 */
scopes: Array<Scope>, 
/**
 * Why an earlier answer no longer holds.
 */
changes: Array<Change>, 
/**
 * The rule of the policy that asks.
 */
rule: string | null, expiresAt: number, };

export type RecordedCall = { tool: string, arguments: string, };

/**
 * In the shell's CSS pixels, from the corner of its viewport.
 */
export type Rect = { x: number, y: number, width: number, height: number, };

/**
 * The reply to each command.
 */
export type Replies = { announce: null, set_environment: null, expect_view: null, open_chat: null, rename_chat: null, pin_chat: null, set_chat_options: null, delete_chat: null, undelete_chat: null, extend_undo: null, search: Array<Hit>, draft: string, set_draft: null, draft_attachments: DraftAttachments, set_draft_attachments: null, instructions: string, set_instructions: null, export_chat: string | null, back_up: string | null, choose_backup: string | null, restore_backup: number, dismiss_damage: null, send: number, send_prompt: number, retry: null, regenerate: null, switch_branch: null, stop: null, run_tool: number, content: Array<JsonValue>, save_content: string | null, resolve_outcome: null, open_link: null, answer: null, extend_questions: null, show_views: null, act_on_view: null, snapshot: string | null, edit_settings: null, accept_edit: null, open_settings_file: null, list_models: Array<string>, variables_set: Array<string>, find_local_providers: Array<LocalProvider>, host_files: Array<HostFile>, preview_import: Array<ImportedServer>, act_on_server: null, server_log: Array<LogLine>, complete: Array<string>, inspect: null, traffic: Array<Traffic>, traffic_detail: TrafficDetail, export_traffic: null, resend: number, inspect_view: Inspection, withhold: null, open_devtools: null, about: About, diagnostics: string, grants: Array<Grant>, revoke: null, audit: Array<AuditRecord>, };

/**
 * One response of the model. The calls that it made follow as entries of their own.
 */
export type Reply = { 
/**
 * Markdown. Empty when the model only made calls.
 */
text: string, reasoning: string, state: ReplyState, toolsLeftOut: Array<ToolLeftOut>, 
/**
 * `provider/model`. Empty if none was asked.
 */
model: string, tokens: Tokens | null, };

export type ReplyState = { "type": "streaming" } | { "type": "done" } | { "type": "truncated" } | { "type": "stopped" } | { "type": "interrupted" } | { "type": "failed", reason: string, cause: Cause | null, };

/**
 * What the user found out about a call whose outcome was unknown.
 */
export type Resolution = "happened" | "didNotHappen";

export type Resource = { 
/**
 * A URI, or a URI template.
 */
uri: string, isTemplate: boolean, name: string, description: string | null, };

/**
 * A server's resource, attached to a message.
 */
export type ResourceReference = { server: string, uri: string, };

export type Scope = "once" | "chat" | "always";

export type Server = { name: string, 
/**
 * Its command line or URL.
 */
summary: string, 
/**
 * A held or blocked server is `disabled`.
 */
status: ServerStatus, blocked: boolean, signedIn: boolean, views: boolean, version: string | null, 
/**
 * What it reported before, until the user has acknowledged the change.
 */
previousVersion: string | null, instructions: string | null, tools: Array<Tool>, prompts: Array<Prompt>, resources: Array<Resource>, };

export type ServerAction = { "type": "restart" } | { "type": "signIn" } | { "type": "signOut" } | { "type": "block", blocked: boolean, } | { "type": "acknowledgeVersion" } | { "type": "clearStorage" };

export type ServerStatus = { "state": "starting" } | { "state": "ok" } | { "state": "failed", reason: string, stderr: string, retrying: boolean, } | { "state": "needs-sign-in", reason: string, } | { "state": "disabled" };

export type Setup = { settingsFile: string, 
/**
 * Why the settings or the policy on disk cannot be used. The last good ones stay in force.
 */
error: string | null, warnings: Array<string>, providers: Array<Provider>, 
/**
 * `provider/model`.
 */
model: string | null, 
/**
 * The name of the policy in force.
 */
policy: string, 
/**
 * Edits made on disk that wait for the user's click.
 */
held: Array<HeldEdit>, 
/**
 * Why web processes run outside the system's sandbox, if they do.
 */
sandboxProblem: string | null, damage: Damage | null, };

export type Standing = "declared" | "granted" | "refused" | "dropped";

export type Subject = { "type": "call", tool: string, 
/**
 * Indented JSON, in full.
 */
arguments: string, 
/**
 * The server's claim. If so, an answer may cover all its read-only tools.
 */
claimsReadOnly: boolean, 
/**
 * The tool is a view's own, not its server's.
 */
providedByView: boolean, } | { "type": "view", uri: string, } | { "type": "localOrigin", origin: string, } | { "type": "link", url: string, } | { "type": "message", text: string, } | { "type": "download", files: Array<string>, } | { "type": "sampling", text: string, maxTokens: number, } | { "type": "form", message: string, schema: JsonValue, } | { "type": "visit", message: string, url: string, };

/**
 * What the model is told in place of the entries before it, once the chat has outgrown its context.
 */
export type Summary = { text: string, 
/**
 * How many of the entries just before it the model still gets as they are.
 */
kept: number, };

export type SurfaceInput = { "type": "wheel", surface: number, x: number, y: number, } | { "type": "focused", surface: number, } | { "type": "tabbedOut", surface: number, backwards: boolean, } | { "type": "shortcut", surface: number, key: string, };

export type Switch = { server: string, 
/**
 * With none, the whole server.
 */
tool: string | null, };

export type Theme = "light" | "dark";

/**
 * As the provider counted them, for one reply.
 */
export type Tokens = { input: number, output: number, };

export type Tool = { name: string, title: string | null, description: string, inputSchema: JsonValue, 
/**
 * Only its server's views call it; it is not offered to the model or the user.
 */
appOnly: boolean, disabled: boolean, hasView: boolean, 
/**
 * It opens with `{}` from the launcher, in a new chat.
 */
globalEntrypoint: boolean, 
/**
 * It opens with `{}` inside a chat.
 */
threadEntrypoint: boolean, };

export type ToolLeftOut = { name: string, reason: string, };

/**
 * One message in the timeline.
 */
export type Traffic = { id: number, time: number, channel: Channel, 
/**
 * The model, or the server. A view goes by its server's name.
 */
peer: string, view: number | null, 
/**
 * By the host, as opposed to received by it.
 */
sent: boolean, 
/**
 * Its method, or that of the request that it answers.
 */
label: string, isAnswer: boolean, isError: boolean, 
/**
 * How long the request that it answers had to wait.
 */
durationMs: number | null, bytes: number, 
/**
 * The start of its parameters or result.
 */
preview: string, 
/**
 * Set if it is a line of a view's console.
 */
console: LogLine | null, };

export type TrafficDetail = { message: string, 
/**
 * Set if it is a call that can be sent again.
 */
call: RecordedCall | null, };

export type View = { id: number, chat: number, server: string, tool: string, uri: string, phase: Phase, 
/**
 * To be placed while the phase is `loading` or `live`.
 */
surface: number | null, 
/**
 * The height of the inline slot, in CSS pixels.
 */
height: number, position: Position, 
/**
 * The display modes that the view can take.
 */
modes: Array<DisplayMode>, prefersBorder: boolean | null, collapsed: boolean, 
/**
 * Whether the `snapshot` command has a picture of it.
 */
hasSnapshot: boolean, unresponsive: boolean, 
/**
 * It holds input of the user's that it has not saved, so it never sleeps by itself.
 */
unsaved: boolean, 
/**
 * When its result was received, if it was drawn from history.
 */
revivedFrom: number | null, 
/**
 * Calls that wait until the user touches this revived view, or resumes it.
 */
heldCalls: number, disconnected: boolean, 
/**
 * It was blocked for eval, WebAssembly or `blob:` and `data:` code, which one click would allow.
 */
offersLocalCode: boolean, notices: Array<Finding>, contacts: Array<Contact>, 
/**
 * What the model will be told in the next request.
 */
modelContext: string | null, };

export type ViewAction = { "type": "move", position: Position, } | { "type": "collapse", collapsed: boolean, } | { "type": "reload" } | { "type": "close" } | { "type": "resume" } | { "type": "allowLocalCode" } | { "type": "removeModelContext" } | { "type": "clearStorage" } | { "type": "block" };

export type WindowCommand = { "command": "place", placements: Array<Placement>, } | { "command": "focus", surface: number, backwards: boolean, } | { "command": "refocus", surface: number, } | { "command": "zoom", factor: number, } | { "command": "theme", theme: Theme | null, background: string, } | { "command": "shortcuts", keys: Array<string>, };
