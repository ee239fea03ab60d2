//! The bounded tail of a server's stderr and log messages.

use std::{cmp::Reverse, collections::VecDeque};

use parking_lot::Mutex;
use vitrine_settings::Transport;

use crate::LogLine;

const STDERR: &str = "stderr";
const MAX_BYTES: usize = 128 * 1024;
const MAX_LINES: usize = 1000;
const MAX_LINE_BYTES: usize = 4096;
const FAILURE_LINES: usize = 40;

#[derive(Default)]
pub struct Log(Mutex<Tail>);

/// Text is split and redacted only when it is read, so a noisy server costs one copy.
#[derive(Default)]
struct Tail {
    entries: VecDeque<Entry>,
    bytes: usize,
    launch: u64,
    /// Longest first, since one may contain another.
    secrets: Vec<String>,
}

struct Entry {
    level: String,
    launch: u64,
    bytes: Vec<u8>,
}

impl Log {
    /// Adds to the secrets; those of earlier settings may still be in the tail.
    pub fn hide_secrets_of(&self, transport: &Transport) {
        let secrets = &mut self.0.lock().secrets;
        secrets.extend(secrets_of(transport));
        secrets.sort_by_cached_key(|secret| (Reverse(secret.len()), secret.clone()));
        secrets.dedup();
    }

    /// What follows belongs to a new attempt to start the server.
    pub fn begin_launch(&self) {
        self.0.lock().launch += 1;
    }

    pub fn stderr(&self, bytes: &[u8]) {
        self.0.lock().push(STDERR, bytes);
    }

    pub fn message(&self, level: &str, text: &str) {
        self.0.lock().push(level, text.as_bytes());
    }

    pub fn redact(&self, text: &str) -> String {
        self.0.lock().redact(text)
    }

    pub fn lines(&self) -> Vec<LogLine> {
        self.0.lock().last_lines(MAX_LINES, |_| true)
    }

    /// The end of what the latest launch wrote to stderr.
    pub fn last_words(&self) -> String {
        let tail = self.0.lock();
        let lines = tail.last_lines(FAILURE_LINES, |entry| {
            entry.level == STDERR && entry.launch == tail.launch
        });
        let lines: Vec<_> = lines.into_iter().map(|line| line.text).collect();
        lines.join("\n")
    }
}

impl Tail {
    fn push(&mut self, level: &str, bytes: &[u8]) {
        let launch = self.launch;
        match self.entries.back_mut() {
            Some(last) if level == STDERR && last.level == STDERR && last.launch == launch => {
                last.bytes.extend_from_slice(bytes);
            }
            _ => self.entries.push_back(Entry { level: level.into(), launch, bytes: bytes.into() }),
        }
        self.bytes += bytes.len();
        if self.bytes > 2 * MAX_BYTES || self.entries.len() > MAX_LINES {
            self.trim();
        }
    }

    fn trim(&mut self) {
        while let Some(mut first) = self.entries.pop_front() {
            self.bytes -= first.bytes.len();
            if self.bytes < MAX_BYTES && self.entries.len() < MAX_LINES {
                // Whole lines only: the end of a cut secret would not be recognised.
                let excess = first.bytes.len().saturating_sub(MAX_BYTES - self.bytes);
                let line_end = first.bytes[excess..].iter().position(|&byte| byte == b'\n');
                if let Some(line_end) = line_end {
                    first.bytes.drain(..=excess + line_end);
                    self.bytes += first.bytes.len();
                    self.entries.push_front(first);
                }
                return;
            }
        }
    }

    fn redact(&self, text: &str) -> String {
        let hide = |text: String, secret: &String| text.replace(secret, "[redacted]");
        self.secrets.iter().fold(text.into(), hide)
    }

    fn last_lines(&self, count: usize, wanted: impl Fn(&Entry) -> bool) -> Vec<LogLine> {
        let mut lines = Vec::new();
        for entry in self.entries.iter().rev().filter(|entry| wanted(entry)) {
            let text = self.redact(&without_escapes(&String::from_utf8_lossy(&entry.bytes)));
            let newest = text.lines().rev().filter(|line| !line.trim().is_empty());
            lines.extend(newest.take(count - lines.len()).map(|line| LogLine {
                level: entry.level.clone(),
                text: line[..line.floor_char_boundary(MAX_LINE_BYTES)].into(),
            }));
        }
        lines.reverse();
        lines
    }
}

/// Colours and cursor movements are noise in a window and a hazard in a terminal.
fn without_escapes(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\x1b' if characters.next_if_eq(&'[').is_some() => {
                characters.find(|last| !(' '..'@').contains(last));
            }
            '\r' => plain.push('\n'),
            '\n' | '\t' => plain.push(character),
            _ if character.is_control() => {}
            _ => plain.push(character),
        }
    }
    plain
}

fn secrets_of(transport: &Transport) -> Vec<String> {
    let mut secrets = Vec::new();
    let mut consider = |name: &str, value: &str| {
        // A server may print `Bearer abc` as `abc`, and a key of many lines one line at a time.
        let lines = value.lines().map(str::trim);
        let parts = lines.chain(value.rsplit(' ').next());
        secrets.extend(parts.filter(|part| is_secret(name, part)).map(String::from));
    };
    let named = match transport {
        Transport::Stdio(stdio) => &stdio.env,
        Transport::Remote(remote) => {
            consider("password", remote.url.password().unwrap_or_default());
            for (name, value) in remote.url.query_pairs() {
                consider(&name, &value);
            }
            if let Some(secret) = &remote.oauth.client_secret {
                consider("secret", secret.expose());
            }
            &remote.headers
        }
    };
    for (name, value) in named {
        consider(name, value.expose());
    }
    secrets
}

/// Hiding every `true` and every path would leave a log that nobody can read.
fn is_secret(name: &str, value: &str) -> bool {
    let name = name.to_lowercase();
    let telling = ["auth", "cookie", "key", "pass", "secret", "token"];
    if telling.iter().any(|word| name.contains(word)) {
        value.len() >= 4
    } else {
        value.len() >= 8 && !value.starts_with('/')
    }
}
