//! Policy files and their verdicts.

mod action;
mod address;
mod error;
mod names;
mod rule;
mod syntax;

use std::{fs::File, io::Read, path::Path};

pub use action::{Action, Caller, Decision, Hints, Verdict};
pub use error::PolicyError;
use error::{Fault, Lines};
use names::Names;
use rule::Rule;
use syntax::PolicyText;

pub const DEFAULT: &str = include_str!("../../../../policies/default.toml");
pub const STRICT: &str = include_str!("../../../../policies/strict.toml");
pub const PERMISSIVE: &str = include_str!("../../../../policies/permissive.toml");

const MAX_FILE_BYTES: usize = 1 << 20;

#[derive(Debug, Clone)]
pub struct Policy {
    name: String,
    text: String,
    rules: Vec<Rule>,
    fallback: Decision,
    trusted_servers: Option<Names>,
    pins_html: bool,
}

impl Policy {
    /// `name` begins every error and, without its folder, every verdict's rule.
    pub fn parse(name: &str, text: &str) -> Result<Self, PolicyError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let lines = Lines::new(text);
        Self::compile(name, text, &lines).map_err(|fault| lines.place(name, fault))
    }

    /// The policy is named after its path.
    pub fn read(path: &Path) -> Result<Self, PolicyError> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let read = File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
        match read {
            Err(cause) => Err(PolicyError::Unreadable { name, cause }),
            Ok(length) if length > MAX_FILE_BYTES => Err(PolicyError::TooLarge { name }),
            Ok(_) => match String::from_utf8(bytes) {
                // A failed save leaves this, and asking may be looser than what the file said.
                Ok(text) if text.trim_start_matches('\u{feff}').trim().is_empty() => {
                    let message = "the file is empty; it needs at least fallback = \"ask\"".into();
                    Err(PolicyError::Invalid { name, line: 1, column: 1, message })
                }
                Ok(text) if !text.contains('\0') => Self::parse(&name, &text),
                _ => Err(PolicyError::Encoding { name }),
            },
        }
    }

    fn compile(name: &str, text: &str, lines: &Lines) -> Result<Self, Fault> {
        let written: PolicyText = toml::from_str(text)?;
        let rules = written.rule.iter().map(|rule| {
            let line = lines.number_at(rule.span().start);
            Rule::compile(rule.get_ref(), line)
        });
        let trusted_servers = written.trust_read_only.as_ref().map(Names::compile);
        Ok(Self {
            name: name.to_owned(),
            text: text.to_owned(),
            rules: rules.collect::<Result<_, _>>()?,
            fallback: written.fallback.unwrap_or(Decision::Ask),
            trusted_servers: trusted_servers.transpose()?,
            pins_html: written.pin_html,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The strictest matching rule decides; of equals, the first is named.
    pub fn decide(&self, server: &str, action: Action) -> Verdict {
        let matching = self.rules.iter().filter(|rule| rule.matches(server, action));
        let (decision, label) = match matching.rev().max_by_key(|rule| rule.decision) {
            Some(rule) => (rule.decision, rule.label.as_str()),
            None => (self.fallback, "fallback"),
        };
        // Views and the model read verdicts, and a folder can name the user.
        let file = self.name.rsplit(std::path::is_separator).next().unwrap_or_default();
        Verdict { decision, rule: format!("{file}: {label}") }
    }

    /// Whether the server's claims that a tool is read-only count without the user being asked.
    pub fn trusts_read_only(&self, server: &str) -> bool {
        self.trusted_servers.as_ref().is_some_and(|names| names.contains(server))
    }

    /// Whether a change in a view's HTML makes its grants lapse.
    pub fn pins_html(&self) -> bool {
        self.pins_html
    }
}
