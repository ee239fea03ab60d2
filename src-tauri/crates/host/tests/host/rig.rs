//! A host on a temporary folder, with one server called `shop` and all its events kept.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;
use vitrine_host::{
    Host, Mode, Options,
    api::{
        Answer, Body, Branch, Call, CallState, ChatId, Entry, EntryId, Event, Outgoing, Question,
        Scope,
    },
};
use vitrine_settings::Paths;

use crate::model::{self, Script};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Rig {
    pub host: Host,
    pub folder: Folder,
}

pub struct Folder {
    root: TempDir,
    pub settings: Value,
    pub script: Arc<Mutex<Script>>,
    events: Arc<Mutex<Vec<Event>>>,
}

pub fn tool(name: &str) -> Value {
    json!({ "name": name, "description": "A tool.", "inputSchema": { "type": "object" } })
}

pub fn read_only(name: &str) -> Value {
    with(tool(name), "annotations", json!({ "readOnlyHint": true }))
}

pub fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

pub fn allow(scope: Scope) -> Answer {
    Answer { allow: true, scope, ..Answer::default() }
}

pub fn holds(file: &Path, word: &str) -> bool {
    fs::read(file).is_ok_and(|bytes| bytes.windows(word.len()).any(|it| it == word.as_bytes()))
}

pub async fn until<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
        tokio::time::sleep(Duration::from_millis(3)).await;
    }
}

/// Moves the host's timers on, and lets those that are due act.
pub async fn skip(time: Duration) {
    tokio::time::pause();
    tokio::time::sleep(time).await;
    tokio::time::resume();
}

impl Folder {
    pub async fn new(tools: &[Value]) -> Self {
        let (root, script) = (TempDir::new().unwrap(), Arc::default());
        let server = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/host/server.js");
        let settings = json!({
            "mcpServers": { "shop": { "command": "node", "args": [server, root.path()] } },
            "providers": { "test": { "kind": "openai-compatible", "baseUrl": model::serve(Arc::clone(&script)).await } },
            "model": "test/model",
        });
        let folder = Self { root, settings, script, events: Arc::default() };
        folder.offer(tools);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// The store, as another program would open it.
    pub fn sql(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("data/vitrine.db")).unwrap()
    }

    pub fn is_on_disk(&self, word: &str) -> bool {
        fs::read_dir(self.path("data")).unwrap().any(|file| holds(&file.unwrap().path(), word))
    }

    pub fn offer(&self, tools: &[Value]) {
        fs::write(self.path("draft"), json!(tools).to_string()).unwrap();
        fs::rename(self.path("draft"), self.path("tools.json")).unwrap();
    }

    pub fn use_policy(&mut self, toml: &str) {
        fs::write(self.path("policy.toml"), toml).unwrap();
        self.settings["policy"] = json!(self.path("policy.toml"));
    }

    pub fn save_settings(&self) {
        fs::write(self.path("settings.json"), self.settings.to_string()).unwrap();
    }

    pub fn try_start(&self, interactive: bool) -> vitrine_host::Result<Host> {
        self.try_start_as(Mode::Terminal { interactive })
    }

    pub fn try_start_as(&self, mode: Mode) -> vitrine_host::Result<Host> {
        self.save_settings();
        self.events.lock().clear();
        let events = self.events.clone();
        Host::start(Options {
            paths: Paths { config_file: self.path("settings.json"), data_dir: self.path("data") },
            mode,
            events: Arc::new(move |event| events.lock().push(event)),
        })
    }

    pub async fn start(self) -> Rig {
        let host = self.try_start(true).unwrap();
        host.settled_servers(PATIENCE).await;
        Rig { host, folder: self }
    }
}

impl Rig {
    pub async fn new(tools: &[Value]) -> Self {
        Folder::new(tools).await.start().await
    }

    pub async fn stop(self) -> Folder {
        self.host.shutdown().await;
        self.folder
    }

    /// Begins a turn in which the model makes these calls side by side.
    pub async fn model_calls(&self, chat: Option<ChatId>, calls: &[(&str, Value)]) -> ChatId {
        let calls = calls.iter().map(|(name, arguments)| ((*name).into(), arguments.clone()));
        self.folder.script.lock().replies.push_back(calls.collect());
        self.host.send(chat, "Go".into()).await.unwrap()
    }

    /// Runs a turn with one call, which must ask exactly if there is an `answer`. Gives how the call ended.
    pub async fn turn(
        &self,
        chat: Option<ChatId>,
        name: &str,
        arguments: Value,
        answer: Option<Answer>,
    ) -> (ChatId, CallState) {
        let chat = self.model_calls(chat, &[(name, arguments)]).await;
        if let Some(answer) = answer {
            self.host.answer(self.question().await.id, answer).await.unwrap();
        }
        (chat, self.finish(chat).await)
    }

    /// Waits for the turn to end with no further question, and gives how its last call ended.
    pub async fn finish(&self, chat: ChatId) -> CallState {
        let asked = self.questions_asked();
        tokio::select! {
            () = self.host.until_idle(chat) => self.calls().pop_last().unwrap().1.state,
            _ = until("the turn to end", || (self.questions_asked() > asked).then_some(())) => panic!("it asked"),
        }
    }

    pub async fn question(&self) -> Question {
        until("a question", || self.open_questions().into_iter().next()).await
    }

    pub fn open_questions(&self) -> Vec<Question> {
        let mut open = BTreeMap::new();
        for event in self.folder.events.lock().iter() {
            match event {
                Event::Question { question } => open.insert(question.id, question.clone()),
                Event::QuestionClosed { question } => open.remove(question),
                _ => None,
            };
        }
        open.into_values().collect()
    }

    pub fn questions_asked(&self) -> usize {
        self.count(|event| matches!(event, Event::Question { .. }))
    }

    pub fn count(&self, is_meant: impl Fn(&Event) -> bool) -> usize {
        self.folder.events.lock().iter().filter(|event| is_meant(event)).count()
    }

    pub fn calls(&self) -> BTreeMap<EntryId, Call> {
        let call = |event: &Event| match event {
            Event::Entry { entry } => match &entry.body {
                Body::Call(call) => Some((entry.id, call.clone())),
                _ => None,
            },
            _ => None,
        };
        self.folder.events.lock().iter().filter_map(call).collect()
    }

    /// The names of the tools that the server was asked to run.
    pub fn ran(&self) -> Vec<String> {
        let calls = fs::read_to_string(self.folder.path("calls")).unwrap_or_default();
        calls.lines().map(String::from).collect()
    }

    /// The server changes its tools, and the host has heard.
    pub async fn change_tools(&self, tools: &[Value]) {
        self.folder.offer(tools);
        let started = Instant::now();
        while *self.host.settled_servers(PATIENCE).await[0].tools != tools {
            assert!(started.elapsed() < PATIENCE, "the host never saw the new tools");
            tokio::time::sleep(Duration::from_millis(3)).await;
        }
    }

    /// Runs a turn with no calls.
    pub async fn say(&self, chat: Option<ChatId>, message: impl Into<Outgoing>) -> ChatId {
        let chat = self.host.send(chat, message.into()).await.unwrap();
        self.host.until_idle(chat).await;
        chat
    }

    pub async fn open(&self, chat: ChatId) -> (Vec<Entry>, Vec<Branch>) {
        self.host.open_chat(chat).await.unwrap();
        let events = self.folder.events.lock();
        let opened = events.windows(2).rev().find_map(|pair| match pair {
            [Event::Transcript { entries, .. }, Event::Branches { branches, .. }] => {
                Some((entries.clone(), branches.clone()))
            }
            _ => None,
        });
        opened.unwrap()
    }

    /// The user's messages in the transcript.
    pub async fn said(&self, chat: ChatId) -> Vec<String> {
        let text = |entry: Entry| match entry.body {
            Body::Message(message) => Some(message.text),
            _ => None,
        };
        self.open(chat).await.0.into_iter().filter_map(text).collect()
    }

    pub fn last_request(&self) -> Value {
        self.folder.script.lock().requests.last().unwrap().clone()
    }

    /// What the model was last told about a call.
    pub fn last_result(&self) -> String {
        let request = self.last_request();
        let mut messages = request["messages"].as_array().unwrap().iter();
        messages.rfind(|message| message["role"] == "tool").unwrap()["content"]
            .as_str()
            .unwrap()
            .into()
    }
}

pub const DONE: CallState = CallState::Done { is_error: false };

pub fn refusal(state: CallState) -> String {
    match state {
        CallState::Refused { reason } => reason,
        other => panic!("not refused: {other:?}"),
    }
}
