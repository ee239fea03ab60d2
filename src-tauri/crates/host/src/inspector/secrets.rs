//! Finding the credentials in traffic: to hide them, and to warn of those in a result.

use std::{collections::HashMap, ops::Range};

use serde_json::Value;
use vitrine_settings::{credential_spans, names_credential};

use crate::{Host, text::reveal_hidden};

pub const HIDDEN: &str = "[redacted]";
const SHORTEST_HIDDEN: usize = 6;
const SHORTEST_LIKELY: usize = 12;
/// Tokens that only mark a place or a task.
const MARKERS: [&str; 6] = ["progress", "page", "next", "cursor", "continuation", "sync"];

/// The values of the settings that are secret, the longest first.
pub struct Secrets(Vec<String>);

impl Host {
    pub(super) fn secrets(&self) -> Secrets {
        let secrets = self.config.now().settings.secrets();
        Secrets(secrets.iter().map(|secret| secret.expose().to_owned()).collect())
    }
}

impl Secrets {
    pub fn hide_in_text(&self, text: &str) -> String {
        self.hide(text, |found| found.len() >= SHORTEST_HIDDEN)
    }

    /// For a sentence that quotes an error, where `Unexpected token: import` must stay readable.
    pub fn hide_in_sentence(&self, text: &str) -> String {
        reveal_hidden(&self.hide(text, looks_random))
    }

    pub fn hide_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.hide_in_text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(fields) => {
                for (name, mut field) in std::mem::take(fields) {
                    match is_secret_field(&name, &field) {
                        true => field = HIDDEN.into(),
                        false => self.hide_in(&mut field),
                    }
                    fields.insert(self.hide(&name, looks_random), field);
                }
            }
            _ => {}
        }
    }

    pub fn hidden(&self, value: &Value) -> Value {
        let mut value = value.clone();
        self.hide_in(&mut value);
        value
    }

    /// What is not JSON becomes a string.
    pub fn read(&self, message: &str) -> Value {
        let mut value = serde_json::from_str(message).unwrap_or_else(|_| message.into());
        self.hide_in(&mut value);
        value
    }

    /// For the frames of a model's reply, where a secret can lie across several. A text that holds one
    /// is put whole into the frame where it begins.
    pub fn read_frames(&self, frames: &str) -> Value {
        let mut frames: Value = serde_json::from_str(frames).unwrap_or_default();
        let mut texts = HashMap::new();
        for frame in frames.as_array_mut().into_iter().flatten() {
            gather_pieces(frame, String::new(), &mut texts);
        }
        for pieces in texts.into_values() {
            let whole: String = pieces.iter().map(|piece| piece.as_str()).collect();
            let mut hidden = self.hide_in_text(&whole);
            if hidden != whole {
                pieces.into_iter().for_each(|piece| *piece = std::mem::take(&mut hidden));
            }
        }
        self.hide_in(&mut frames);
        frames
    }

    /// The path to the first thing in `value` that is likely to be a credential.
    pub fn find_in(&self, value: &Value) -> Option<String> {
        match value {
            Value::String(text) => {
                let is_found = text.contains("PRIVATE KEY-----")
                    || self.0.iter().any(|secret| text.contains(secret))
                    || credential_spans(text).iter().any(|span| is_likely(text, span));
                is_found.then(String::new)
            }
            Value::Array(items) => items
                .iter()
                .enumerate()
                .find_map(|(index, item)| Some(format!("[{index}]{}", self.find_in(item)?))),
            Value::Object(fields) => fields.iter().find_map(|(name, field)| {
                let is_named = is_secret_field(name, field)
                    && !is_ambiguous(name)
                    && field
                        .as_str()
                        .is_some_and(|text| text.len() >= SHORTEST_HIDDEN && !text.contains(' '));
                let rest = if is_named { String::new() } else { self.find_in(field)? };
                Some(format!(".{name}{rest}"))
            }),
            _ => None,
        }
    }

    fn hide(&self, text: &str, is_meant: impl Fn(&str) -> bool) -> String {
        if text.contains("PRIVATE KEY-----") {
            return HIDDEN.into();
        }
        let text = self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN));
        let (mut shown, mut copied) = (String::with_capacity(text.len()), 0);
        for span in credential_spans(&text) {
            let span = up_to_closing_quote(&text, span);
            if span.start >= copied && is_meant(&text[span.clone()]) {
                shown.extend([&text[copied..span.start], HIDDEN]);
                copied = span.end;
            }
        }
        shown + &text[copied..]
    }
}

/// Sorts strings by their place in a frame. Providers tell parallel calls apart by an index.
fn gather_pieces<'a>(
    value: &'a mut Value,
    place: String,
    texts: &mut HashMap<String, Vec<&'a mut String>>,
) {
    match value {
        Value::String(piece) => texts.entry(place).or_default().push(piece),
        Value::Array(items) => {
            items.iter_mut().for_each(|it| gather_pieces(it, place.clone(), texts))
        }
        Value::Object(fields) => {
            let index = fields.iter().find(|(name, _)| name.to_lowercase().ends_with("index"));
            let index = index.and_then(|(_, index)| index.as_u64());
            for (name, field) in fields {
                gather_pieces(field, format!("{place}/{index:?}/{name}"), texts);
            }
        }
        _ => {}
    }
}

/// A quoted value, as in JSON inside a string, can hold spaces and escaped quotes.
fn up_to_closing_quote(text: &str, span: Range<usize>) -> Range<usize> {
    let Some(quote) = text[..span.start].bytes().last().filter(|it| b"\"'".contains(it)) else {
        return span;
    };
    let is_nested = text[..span.start - 1].ends_with('\\');
    let bytes = text.as_bytes();
    let is_end = |at: &usize| {
        bytes[*at] == b'\n' || (bytes[*at] == quote && (is_nested || bytes[at - 1] != b'\\'))
    };
    span.start..(span.end..text.len()).find(is_end).unwrap_or(text.len())
}

fn looks_random(text: &str) -> bool {
    text.len() >= SHORTEST_LIKELY && text.contains(|letter: char| letter.is_ascii_digit())
}

/// An image's base64 can begin as a token does, but is far longer than any.
fn is_likely(text: &str, span: &Range<usize>) -> bool {
    let before = text[..span.start].trim_end_matches(|letter: char| !letter.is_alphanumeric());
    let name = before.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
    looks_random(&text[span.clone()]) && span.len() < 4096 && !name.is_some_and(is_marker)
}

fn is_marker(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    MARKERS.iter().any(|marker| name.contains(marker))
}

/// `key` and `sortKey` are mostly the names of things.
fn is_ambiguous(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with("key")
        && !["api", "secret", "private", "access"].iter().any(|it| name.contains(it))
}

fn is_secret_field(name: &str, field: &Value) -> bool {
    names_credential(name)
        && !is_marker(name)
        && match field {
            Value::String(text) if is_ambiguous(name) => looks_random(text),
            Value::Null | Value::Bool(_) => false,
            // A schema that describes such a field.
            Value::Object(fields) if fields.contains_key("type") => false,
            _ => !is_ambiguous(name),
        }
}
