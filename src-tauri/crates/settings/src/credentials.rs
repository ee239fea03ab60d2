//! Recognising credentials by their name, place or look, to keep them out of summaries and logs.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use crate::{Secret, Settings, Transport};

const MASK: &str = "•••";

/// Redacting anything shorter would mangle ordinary log lines.
const SHORTEST_REDACTED: usize = 6;

const CREDENTIAL_WORDS: [&str; 9] =
    ["key", "pat", "pass", "pwd", "auth", "sig", "dsn", "jwt", "bearer"];
const CREDENTIAL_ENDINGS: [&str; 11] = [
    "apikey",
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "credential",
    "credentials",
    "authorization",
    "cookie",
    "signature",
];
/// `TOKEN_URL` and `AUTH_MODE` are about credentials without being any.
const DESCRIPTIVE_WORDS: [&str; 14] = [
    "url", "uri", "endpoint", "host", "port", "file", "path", "dir", "type", "mode", "method",
    "name", "limit", "provider",
];
const TOKEN_PREFIXES: [&str; 11] = [
    "sk-",
    "sk_",
    "ghp_",
    "gho_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "AIza",
    "eyJ",
];

/// What it takes for text to count as a credential.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// It follows a name such as `--token`, or is a URL's password.
    Name,
    /// Or it begins as a well-known kind of token does.
    NameOrPrefix,
    NameOrLook,
}

/// Whether a variable, header, option or field of this name holds a credential.
pub fn names_credential(name: &str) -> bool {
    let camel_case_key = name.ends_with("Key");
    let name = name.to_ascii_lowercase();
    let words: Vec<&str> = name.split(|letter: char| !letter.is_ascii_alphanumeric()).collect();
    let is_credential = |word: &&str| {
        CREDENTIAL_WORDS.contains(word)
            || CREDENTIAL_ENDINGS.iter().any(|ending| word.ends_with(ending))
    };
    (camel_case_key || words.iter().any(is_credential))
        && !name.starts_with("--no-")
        && !words.last().is_some_and(|word| DESCRIPTIVE_WORDS.contains(word))
}

/// Whether all of a variable's or header's value is a credential, to judge by its name.
pub fn is_credential(name: &str, value: &str) -> bool {
    names_credential(name) && value.len() >= SHORTEST_REDACTED && !is_something_else(value)
}

fn has_token_prefix(text: &str) -> bool {
    text.len() >= 16 && TOKEN_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
}

fn looks_like_token(text: &str) -> bool {
    let is_random = |run: &str| {
        run.len() >= 20
            && run.contains(|letter: char| letter.is_ascii_digit())
            && run.contains(char::is_alphabetic)
    };
    let is_uuid =
        text.len() == 36 && text.chars().all(|letter| letter.is_ascii_hexdigit() || letter == '-');
    has_token_prefix(text)
        || is_uuid
        || (!text.contains('.') && text.split(['-', '_']).any(is_random))
}

fn is_token_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_.+%~".contains(letter)
}

/// Ends a value inside a longer text, so that its mask cannot hide the next command of a script.
fn is_boundary(letter: char) -> bool {
    letter.is_whitespace() || "\"'`;&|<>(){},".contains(letter)
}

/// Where `text` holds credentials, in order and apart.
pub fn spans(text: &str, evidence: Evidence) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut position = 0;
    while let Some(skipped) = text[position..].find(is_token_letter) {
        let start = position + skipped;
        let end = end_of(text, start, |letter| !is_token_letter(letter));
        let (word, rest) = (&text[start..end], &text[end..]);
        let span = if rest.starts_with("://") {
            let (user, authority_end) = url_user(text, end + 3);
            // The host is never masked.
            position = authority_end;
            user
        } else {
            position = end;
            let named = names_credential(word).then(|| value_after(text, word, end)).flatten();
            let by_look = match evidence {
                Evidence::Name => false,
                Evidence::NameOrPrefix => has_token_prefix(word),
                Evidence::NameOrLook => looks_like_token(word),
            };
            named.or(by_look.then_some(start..end))
        };
        if let Some(span) = span.filter(|span| !span.is_empty()) {
            position = position.max(span.end);
            found.push(span);
        }
    }
    found
}

fn end_of(text: &str, start: usize, stops: impl Fn(char) -> bool) -> usize {
    text[start..].find(stops).map_or(text.len(), |length| start + length)
}

/// The password of a URL, or its user name if that stands alone; and where its authority ends.
fn url_user(text: &str, start: usize) -> (Option<Range<usize>>, usize) {
    let end =
        end_of(text, start, |letter| letter.is_whitespace() || "/\\?#\"'`;|<>".contains(letter));
    let user = text[start..end].rfind('@').map(|at| {
        let password = text[start..start + at].find(':').map_or(0, |colon| colon + 1);
        start + password..start + at
    });
    (user.filter(|span| !text[span.clone()].contains("${")), end)
}

/// The value in `NAME=value`, `"name": "value"`, `--name value` or `Authorization: Bearer value`.
fn value_after(text: &str, name: &str, name_end: usize) -> Option<Range<usize>> {
    let rest = &text[name_end..];
    let assigned = rest.trim_start_matches(['"', '\'', '\\']).strip_prefix(['=', ':']);
    let follows =
        (name.starts_with('-') || name.eq_ignore_ascii_case("bearer")) && rest.starts_with(' ');
    let value = assigned.or(follows.then_some(rest))?.trim_start_matches([' ', '"', '\'', '\\']);
    let value = ["Bearer ", "Basic ", "Token "]
        .iter()
        .find_map(|scheme| value.strip_prefix(scheme))
        .unwrap_or(value);
    let start = text.len() - value.len();
    (!is_something_else(value)).then(|| start..end_of(text, start, is_boundary))
}

/// A reference, another option or a path.
fn is_something_else(value: &str) -> bool {
    value.starts_with("${") || value.starts_with(['-', '/', '.', '~'])
}

/// Each word of a command with its credentials. An option's value runs to the end of its word.
pub fn word_spans(
    words: &[String],
    evidence: Evidence,
) -> impl Iterator<Item = (&str, Vec<Range<usize>>)> {
    let takes_secret = |word: &str| {
        let is_option = word.starts_with('-') && word.chars().all(is_token_letter);
        (is_option && names_credential(word)) || word.eq_ignore_ascii_case("bearer")
    };
    words.iter().enumerate().map(move |(index, word)| {
        let start = match word.split_once('=') {
            Some((option, _)) if takes_secret(option) => Some(option.len() + 1),
            _ => words[..index].last().filter(|before| takes_secret(before)).map(|_| 0),
        };
        let value = start.map(|start| start..word.len());
        match value.filter(|value| !value.is_empty() && !is_something_else(&word[value.clone()])) {
            Some(value) => (word.as_str(), Vec::from([value])),
            None => (word.as_str(), spans(word, evidence)),
        }
    })
}

fn hide(text: &str, spans: Vec<Range<usize>>) -> String {
    let mut shown = String::new();
    let mut position = 0;
    for span in spans {
        shown.extend([&text[position..span.start], MASK]);
        position = span.end;
    }
    shown + &text[position..]
}

/// `text` without what its name, place or look marks as a credential. UUIDs and hashes look so too.
pub fn masked(text: &str) -> String {
    hide(text, spans(text, Evidence::NameOrLook))
}

/// Where a name, a place or a well-known prefix marks a credential in `text`. Ids and hashes pass.
pub fn credential_spans(text: &str) -> Vec<Range<usize>> {
    spans(text, Evidence::NameOrPrefix)
}

pub fn masked_words(words: &[String], evidence: Evidence) -> Vec<String> {
    word_spans(words, evidence).map(|(word, spans)| hide(word, spans)).collect()
}

fn found_in(text: &str) -> Vec<String> {
    spans(text, Evidence::NameOrLook).into_iter().map(|span| text[span].to_owned()).collect()
}

fn found_among(values: &BTreeMap<String, Secret>) -> Vec<String> {
    let mut found = Vec::new();
    for (name, value) in values {
        let text = value.expose();
        found.extend(found_in(text));
        if value.from_keychain
            || (names_credential(name) && !std::path::Path::new(text).is_absolute())
        {
            found.push(text.to_owned());
            // A server may log the token of `Basic ...` by itself.
            found.extend(text.split_once(' ').map(|(_, token)| token.to_owned()));
        }
    }
    found
}

impl Settings {
    /// The values worth redacting from logs, longest first, so that one inside another is no trouble.
    pub fn secrets(&self) -> Vec<Secret> {
        let mut found = Vec::new();
        let exposed = |secret: &Secret| secret.expose().to_owned();
        for transport in self.servers.iter().flat_map(|server| &server.transport) {
            match transport {
                Transport::Stdio(stdio) => {
                    for (word, spans) in word_spans(&stdio.args, Evidence::NameOrLook) {
                        found.extend(spans.into_iter().map(|span| word[span].to_owned()));
                    }
                    found.extend(found_among(&stdio.env));
                }
                Transport::Remote(remote) => {
                    found.extend(found_in(remote.url.as_str()));
                    found.extend(found_among(&remote.headers));
                    found.extend(remote.oauth.client_secret.iter().map(exposed));
                }
            }
        }
        for provider in &self.providers {
            found.extend(provider.api_key.iter().flatten().map(exposed));
            found.extend(provider.base_url.iter().flat_map(|url| found_in(url.as_str())));
        }
        found.retain(|text| text.len() >= SHORTEST_REDACTED);
        found.sort_by(|one, other| (Reverse(one.len()), one).cmp(&(Reverse(other.len()), other)));
        found.dedup();
        found.into_iter().map(Secret::new).collect()
    }
}
