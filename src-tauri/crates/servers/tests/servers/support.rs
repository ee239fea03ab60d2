//! A stand-in for the application, and the fixture server.

use std::{
    fmt::Debug,
    fs,
    net::TcpStream,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::Stdio,
    sync::{
        Arc,
        atomic::{AtomicU16, Ordering},
    },
    time::{Duration, Instant},
};

use async_trait::async_trait;
use parking_lot::Mutex;
pub use serde_json::{Value, json};
use tokio::{
    process::{Child, Command},
    sync::watch,
    task::JoinHandle,
};
pub use tokio_util::sync::CancellationToken;
use url::Url;
pub use vitrine_servers::*;
use vitrine_settings::{Keychain, ServerSettings, SettingsFile};

pub use crate::sandbox::*;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/servers/fixtures");
pub type Answer = Result<Value, RequestError>;

#[derive(Default)]
pub struct User {
    pub notifications: Mutex<Vec<(String, Value)>>,
    pub questions: Mutex<Vec<Value>>,
    pub pages: Mutex<Vec<Url>>,
    /// Questions stay open while this is true. Each open one holds a receiver.
    pub away: watch::Sender<bool>,
}

impl User {
    async fn consider(&self, question: Value) {
        let mut away = self.away.subscribe();
        self.questions.lock().push(question);
        away.wait_for(|away| !away).await.unwrap();
    }

    pub fn heard(&self, method: &str) -> Option<Value> {
        let notifications = self.notifications.lock();
        notifications.iter().find(|(heard, _)| heard == method).map(|(_, params)| params.clone())
    }
}

#[async_trait]
impl Client for User {
    fn changed(&self, _: &str) {}

    fn notified(&self, _: &str, method: &str, params: Value) {
        self.notifications.lock().push((method.into(), params));
    }

    async fn elicit(&self, _: &str, params: Value) -> Value {
        let is_page = params["mode"] == "url";
        self.consider(params).await;
        match is_page {
            true => json!({ "action": "accept" }),
            false => json!({ "action": "accept", "content": { "name": "Ada" } }),
        }
    }

    async fn sample(&self, _: &str, params: Value) -> Result<Value, String> {
        self.consider(params).await;
        let content = json!({ "type": "text", "text": "A sample" });
        Ok(json!({ "role": "assistant", "model": "scripted", "content": content }))
    }

    fn open_browser(&self, url: &Url) {
        self.pages.lock().push(url.clone());
    }
}

#[derive(Clone)]
pub struct App {
    pub servers: Servers,
    pub user: Arc<User>,
}

pub fn options() -> Options {
    let keychain = Keychain::new(Path::new("data"));
    Options { views: true, interactive: true, restart: true, keychain }
}

pub fn settings(entries: Value) -> Vec<ServerSettings> {
    fs::write("settings.json", json!({ "mcpServers": entries }).to_string()).unwrap();
    let file = std::path::absolute("settings.json").unwrap();
    SettingsFile::new(file, options().keychain).load().unwrap().servers
}

impl App {
    pub fn new(options: Options, entries: Value) -> Self {
        let user = Arc::<User>::default();
        let servers = Servers::new(options, user.clone());
        servers.apply(&settings(entries));
        Self { servers, user }
    }

    /// With one server, called `it`, once that has started or failed to.
    pub async fn start(entry: Value) -> Self {
        let app = Self::new(options(), json!({ "it": entry }));
        app.servers.settled().await;
        app
    }

    pub async fn connect(entry: Value) -> Self {
        let app = Self::start(entry).await;
        assert_eq!(app.server().status, ServerStatus::Ok);
        app
    }

    pub fn server(&self) -> Arc<Server> {
        self.servers.get("it").unwrap()
    }

    pub fn tools(&self) -> Vec<String> {
        self.server().tools.iter().map(|tool| tool["name"].as_str().unwrap().into()).collect()
    }

    pub fn failure(&self) -> String {
        match &self.server().status {
            ServerStatus::Failed { reason, .. } => reason.clone(),
            status => panic!("not failed: {status:?}"),
        }
    }

    pub fn log(&self) -> String {
        let line = |line: LogLine| format!("{}: {}\n", line.level, line.text);
        self.servers.log("it").into_iter().map(line).collect()
    }

    pub fn set_timeout(&self, timeout: Duration) {
        self.servers.apply(&[ServerSettings { timeout, ..self.server().settings.clone() }]);
    }

    pub async fn request(&self, method: &str, params: Value) -> Answer {
        self.servers.request("it", method, params, RequestOptions::default()).await
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Answer {
        self.begin(tool, arguments).answer.await.unwrap()
    }

    /// All that the call's result says, as JSON text.
    pub async fn text(&self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments).await.unwrap();
        assert_ne!(result["isError"], true, "{tool}: {result}");
        result.to_string()
    }

    pub fn begin(&self, tool: &str, arguments: Value) -> Running {
        let (cancel, progress) = (CancellationToken::new(), Arc::<Mutex<Vec<_>>>::default());
        let reports = progress.clone();
        let options = RequestOptions {
            cancel: cancel.clone(),
            progress: Some(Arc::new(move |report| reports.lock().push(report))),
        };
        let (servers, params) =
            (self.servers.clone(), json!({ "name": tool, "arguments": arguments }));
        let call = async move { servers.request("it", "tools/call", params, options).await };
        Running { answer: tokio::spawn(call), cancel, progress }
    }
}

pub struct Running {
    pub answer: JoinHandle<Answer>,
    pub cancel: CancellationToken,
    pub progress: Arc<Mutex<Vec<Progress>>>,
}

pub struct Fixture {
    pub entry: Value,
    options: Value,
    process: Option<Child>,
}

impl Fixture {
    /// `"http": true` makes it listen; the other options are those of `server.js`.
    pub async fn new(mut options: Value) -> Self {
        // No other test shares this network.
        static NEXT_PORT: AtomicU16 = AtomicU16::new(4000);
        let port = NEXT_PORT.fetch_add(1, Ordering::Relaxed);
        options["name"] = json!(port);
        if options["http"] != true {
            let args = [format!("{FIXTURES}/server.js"), options.to_string()];
            let entry = json!({ "command": "node", "args": args });
            return Self { entry, options, process: None };
        }
        options["port"] = json!(port);
        let entry = json!({ "url": format!("http://127.0.0.1:{port}/mcp") });
        let mut fixture = Self { entry, options, process: None };
        fixture.listen().await;
        fixture
    }

    /// One for each transport and era.
    pub async fn of_every_kind() -> Vec<Self> {
        let kinds = [
            json!({}),
            json!({ "modern": true }),
            json!({ "http": true }),
            json!({ "http": true, "modern": true }),
            json!({ "http": true, "sse": true }),
        ];
        futures::future::join_all(kinds.map(Self::new)).await
    }

    pub async fn connect(&self) -> App {
        println!("connecting to {}", self.options);
        App::connect(self.entry.clone()).await
    }

    pub fn is(&self, option: &str) -> bool {
        self.options[option] == true
    }

    pub fn entry_with(&self, key: &str, value: Value) -> Value {
        let mut entry = self.entry.clone();
        entry[key] = value;
        entry
    }

    /// The stdio fixture as a shell command.
    pub fn command_line(&self) -> String {
        format!("node '{FIXTURES}/server.js' '{}'", self.options)
    }

    pub async fn listen(&mut self) {
        let mut node = Command::new("node");
        node.arg(format!("{FIXTURES}/server.js")).arg(self.options.to_string());
        self.process =
            Some(listening(&mut node, self.options["port"].as_u64().unwrap() as u16).await);
    }

    pub async fn kill(&mut self) {
        self.process.take().unwrap().kill().await.unwrap();
    }

    pub fn received(&self, method: &str) -> Vec<Value> {
        let journal = fs::read_to_string(format!("{}.journal", self.options["name"]));
        let journal = journal.unwrap_or_default();
        let entries = journal.lines().flat_map(serde_json::from_str::<Value>);
        entries.filter(|entry| entry["method"] == method).collect()
    }

    pub async fn first(&self, method: &str) -> Value {
        found(method, || self.received(method).into_iter().next()).await
    }

    pub fn calls(&self, tool: &str) -> usize {
        self.received("tools/call").iter().filter(|call| call["params"]["name"] == tool).count()
    }
}

pub async fn listening(command: &mut Command, port: u16) -> Child {
    let child = command.stdout(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    until("the port", || TcpStream::connect(("127.0.0.1", port)).is_ok()).await;
    child
}

pub fn shell(script: &str) -> Value {
    json!({ "command": "/bin/sh", "args": ["-c", script] })
}

pub fn write_script(path: &str, script: &str) {
    fs::create_dir_all(Path::new(path).parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
}

pub async fn found<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let since = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(since.elapsed() < Duration::from_secs(90), "waited in vain for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

pub async fn until(what: &str, mut holds: impl FnMut() -> bool) {
    found(what, || holds().then_some(())).await;
}

#[track_caller]
pub fn assert_contains(text: impl AsRef<str>, part: &str) {
    let text = text.as_ref();
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

#[track_caller]
pub fn not_sent(answer: Result<impl Debug, RequestError>) -> String {
    match answer {
        Err(RequestError::NotSent(reason)) => reason,
        other => panic!("expected NotSent: {other:?}"),
    }
}

#[track_caller]
pub fn unanswered(answer: Answer) -> String {
    match answer {
        Err(RequestError::Unanswered(reason)) => reason,
        other => panic!("expected Unanswered: {:.300}", format!("{other:?}")),
    }
}

pub fn form() -> Value {
    let fields =
        json!({ "name": { "type": "string" }, "age": { "type": "integer", "default": 36 } });
    let schema = json!({ "type": "object", "properties": fields });
    json!({ "method": "elicitation/create", "params": { "message": "Who?", "requestedSchema": schema } })
}
