//! Recognising credentials by their name, place or look, to keep them out of summaries and logs.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use crate::{Secret, Settings, Transport};

const MASK: &str = "•••";

/// Redacting anything shorter would mangle ordinary log lines.
const SHORTEST_REDACTED: usize = 6;

const CREDENTIAL_WORDS: [&str; 9] = [
    "key", "pat", "pass", "pwd", "auth", "sig", "dsn", "jwt", "bearer",
];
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

fn names_credential(name: &str) -> bool {
    let camel_case_key = name.ends_with("Key");
    let name = name.to_ascii_lowercase();
    let words: Vec<&str> = name
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .collect();
    let is_credential = |word: &&str| {
        CREDENTIAL_WORDS.contains(word)
            || CREDENTIAL_ENDINGS
                .iter()
                .any(|ending| word.ends_with(ending))
    };
    (camel_case_key || words.iter().any(is_credential))
        && !name.starts_with("--no-")
        && !words
            .last()
            .is_some_and(|word| DESCRIPTIVE_WORDS.contains(word))
}

fn looks_like_token(text: &str) -> bool {
    let is_random = |run: &str| {
        run.len() >= 20
            && run.contains(|letter: char| letter.is_ascii_digit())
            && run.contains(char::is_alphabetic)
    };
    let is_uuid = text.len() == 36
        && text
            .chars()
            .all(|letter| letter.is_ascii_hexdigit() || letter == '-');
    let has_prefix =
        text.len() >= 16 && TOKEN_PREFIXES.iter().any(|prefix| text.starts_with(prefix));
    has_prefix || is_uuid || (!text.contains('.') && text.split(['-', '_']).any(is_random))
}

fn is_token_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_.+%~".contains(letter)
}

/// Ends a value. No mask spans these, so none can hide a second command from its reader.
fn is_boundary(letter: char) -> bool {
    letter.is_whitespace() || "\"'`;&|<>(){},".contains(letter)
}

/// Where `text` holds credentials, in order and apart.
fn spans(text: &str) -> Vec<Range<usize>> {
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
            let named = names_credential(word)
                .then(|| value_after(text, word, end))
                .flatten();
            named.or_else(|| looks_like_token(word).then_some(start..end))
        };
        if let Some(span) = span.filter(|span| !span.is_empty()) {
            position = position.max(span.end);
            found.push(span);
        }
    }
    found
}

fn end_of(text: &str, start: usize, stops: impl Fn(char) -> bool) -> usize {
    text[start..]
        .find(stops)
        .map_or(text.len(), |length| start + length)
}

/// The password of a URL, or its user name if that stands alone; and where its authority ends.
fn url_user(text: &str, start: usize) -> (Option<Range<usize>>, usize) {
    let end = end_of(text, start, |letter| {
        letter.is_whitespace() || "/\\?#\"'`;|<>".contains(letter)
    });
    let user = text[start..end].rfind('@').map(|at| {
        let password = text[start..start + at]
            .find(':')
            .map_or(0, |colon| colon + 1);
        start + password..start + at
    });
    (user.filter(|span| !text[span.clone()].contains("${")), end)
}

/// The value in `NAME=value`, `"name": "value"`, `--name value` or `Authorization: Bearer value`.
fn value_after(text: &str, name: &str, name_end: usize) -> Option<Range<usize>> {
    let rest = &text[name_end..];
    let assigned = rest
        .trim_start_matches(['"', '\'', '\\'])
        .strip_prefix(['=', ':']);
    let follows =
        (name.starts_with('-') || name.eq_ignore_ascii_case("bearer")) && rest.starts_with(' ');
    let value = assigned
        .or(follows.then_some(rest))?
        .trim_start_matches([' ', '"', '\'', '\\']);
    let value = ["Bearer ", "Basic ", "Token "]
        .iter()
        .find_map(|scheme| value.strip_prefix(scheme))
        .unwrap_or(value);
    let start = text.len() - value.len();
    let is_something_else = value.starts_with("${") || value.starts_with(['-', '/', '.', '~']);
    (!is_something_else).then(|| start..end_of(text, start, is_boundary))
}

pub fn masked(text: &str) -> String {
    let mut shown = String::new();
    let mut position = 0;
    for span in spans(text) {
        shown.extend([&text[position..span.start], MASK]);
        position = span.end;
    }
    shown + &text[position..]
}

fn found_in(text: &str) -> Vec<String> {
    spans(text)
        .into_iter()
        .map(|span| text[span].to_owned())
        .collect()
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
                    found.extend(found_in(&stdio.args.join(" ")));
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
            found.extend(
                provider
                    .base_url
                    .iter()
                    .flat_map(|url| found_in(url.as_str())),
            );
        }
        found.retain(|text| text.len() >= SHORTEST_REDACTED);
        found.sort_by(|one, other| (Reverse(one.len()), one).cmp(&(Reverse(other.len()), other)));
        found.dedup();
        found.into_iter().map(Secret::new).collect()
    }
}
