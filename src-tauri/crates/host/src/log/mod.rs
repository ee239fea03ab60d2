//! The log of this process: a file in the data folder, and stderr.
//!
//! People paste it into bug reports. So no line may quote a chat, a tool's arguments or result, or
//! what a server, a view or a provider said about those. Names, states and our own words are fine.

mod file;
mod wording;

use std::{
    cmp::Reverse,
    env,
    io::{self, Write},
    panic,
    path::Path,
    process,
    sync::{Arc, LazyLock, OnceLock},
};

use parking_lot::Mutex;
use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};
use vitrine_settings::{Settings, Transport};

pub use self::file::LogFile;
pub(crate) use self::wording::{of_error, view_failed};
use crate::{redaction::Redactor, reveal_hidden};

/// A shorter value is `true`, a port or the like, and hiding it would garble other lines.
const SHORTEST_HIDDEN_VALUE: usize = 8;

static FILE: OnceLock<LogFile> = OnceLock::new();
/// Never locked while text is redacted, as a panic there is itself logged.
static REDACTOR: LazyLock<Mutex<Arc<Redactor>>> = LazyLock::new(Mutex::default);

/// Starts no thread and touches no file. `VITRINE_LOG` names the level for stderr.
pub fn start() {
    let asked = env::var("VITRINE_LOG").ok().and_then(|level| level.parse().ok());
    let asked = asked.unwrap_or(Level::WARN);
    let output = |write: fn(&str), level: Level| {
        let lines = fmt::layer().without_time().with_target(false).with_writer(move || Line(write));
        // Only our own crates: what libraries log can hold headers and tokens.
        lines.with_filter(Targets::new().with_target("vitrine", level))
    };
    let stderr = output(|line| drop(io::stderr().write_all(line.as_bytes())), asked);
    let file = output(append, asked.max(Level::INFO));
    tracing_subscriber::registry().with(stderr.and_then(file)).init();

    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        print(panic);
        error(&wording::of_panic(panic));
    }));
}

/// Lines go to this folder from now on, once it exists.
pub fn keep_in(data_dir: &Path) {
    FILE.get_or_init(|| LogFile::in_folder(data_dir));
}

/// For the file alone, when stderr hears of it in another way.
pub fn error(text: &str) {
    append(&stamped(&format!("ERROR {text}")));
}

/// Adds to what is hidden: a server that earlier settings started may still quote those.
pub(crate) fn hide_secrets_of(settings: &Settings) {
    // Whatever it is called and wherever it stands, it may be a secret.
    let mut given: Vec<&str> = Vec::new();
    for transport in settings.servers.iter().flat_map(|server| &server.transport) {
        match transport {
            Transport::Stdio(stdio) => {
                given.extend(stdio.env.values().map(|value| value.expose()));
                given.extend(stdio.args.iter().map(String::as_str));
            }
            Transport::Remote(remote) => {
                given.extend(remote.headers.values().map(|value| value.expose()));
                given.extend(remote.url.path().split('/'));
            }
        }
    }
    let addresses = settings.providers.iter().flat_map(|provider| &provider.base_url);
    given.extend(addresses.flat_map(|url| url.path().split('/')));
    given.retain(|value| value.len() >= SHORTEST_HIDDEN_VALUE && !Path::new(value).is_absolute());
    let known = settings.secrets();
    let found = given.into_iter().chain(known.iter().map(|secret| secret.expose()));
    let mut secrets: Vec<_> = found.map(String::from).collect();
    // A key of many lines may be quoted one line at a time.
    let lines = secrets.iter().flat_map(|secret| secret.lines()).map(String::from);
    secrets.extend(Vec::from_iter(lines.filter(|line| line.len() >= SHORTEST_HIDDEN_VALUE)));

    let mut redactor = REDACTOR.lock();
    secrets.extend_from_slice(redactor.secrets());
    secrets.sort_by_cached_key(|secret| (Reverse(secret.len()), secret.clone()));
    secrets.dedup();
    *redactor = Arc::new(Redactor::new(secrets));
}

/// One line of bounded length, with no secret and nothing that steers a terminal.
pub(crate) fn safe_line(text: &str) -> String {
    let redactor = REDACTOR.lock().clone();
    reveal_hidden(&redactor.text(text)).replace('\n', "\\n")
}

fn stamped(text: &str) -> String {
    format!("{:.3} [{}] {}\n", jiff::Timestamp::now(), process::id(), safe_line(text.trim()))
}

fn append(line: &str) {
    // A line that cannot be written has nowhere to be reported, and must stop nothing.
    if let Some(file) = FILE.get() {
        file.append(line).ok();
    }
}

/// `tracing` writes each event in one piece.
struct Line(fn(&str));

impl Write for Line {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.0(&stamped(&String::from_utf8_lossy(event)));
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
