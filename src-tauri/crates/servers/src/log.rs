//! The bounded tail of a server's stderr and log messages.

use std::{cmp::Reverse, collections::VecDeque};

use parking_lot::Mutex;

use vitrine_settings::{ServerSettings, Settings};

use crate::LogLine;

const STDERR: &str = "stderr";
const MAX_BYTES: usize = 128 * 1024;
const MAX_LINES: usize = 1000;
const MAX_LINE_BYTES: usize = 4096;
const FAILURE_LINES: usize = 40;
const SHORTEST_SECRET: usize = 4;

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
    pub fn hide_secrets_of(&self, server: &ServerSettings) {
        let secrets = Settings { servers: vec![server.clone()], ..Settings::default() }.secrets();
        // A key of many lines may be printed one line at a time.
        self.hide(secrets.iter().flat_map(|secret| secret.expose().lines()).map(String::from));
    }

    pub fn hide(&self, more: impl IntoIterator<Item = String>) {
        let secrets = &mut self.0.lock().secrets;
        secrets.extend(more.into_iter().filter(|secret| secret.len() >= SHORTEST_SECRET));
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
