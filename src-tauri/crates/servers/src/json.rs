//! Parsing a server's JSON, with the damage that real servers do to text repaired.

use serde::Deserialize;
use serde_json::Value;

/// JavaScript servers cut strings in the middle of a surrogate pair, and others print a legacy
/// encoding. Such characters become U+FFFD rather than costing the whole message.
pub fn parse(bytes: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(bytes).or_else(|_| {
        serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(bytes)))
    })
}

/// The id of a response that `parse` refuses, such as one nested too deeply.
pub fn response_id(bytes: &[u8]) -> Option<Value> {
    #[derive(Deserialize)]
    struct Envelope {
        id: Value,
        method: Option<String>,
    }
    let envelope: Envelope = serde_json::from_slice(bytes).ok()?;
    envelope.method.is_none().then_some(envelope.id)
}

fn without_lone_surrogates(mut text: &str) -> String {
    let mut repaired = String::with_capacity(text.len());
    while let Some(start) = text.find('\\') {
        repaired.push_str(&text[..start]);
        text = &text[start..];
        let length = match (code_unit(text), text.get(6..).and_then(code_unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                repaired.push(char::REPLACEMENT_CHARACTER);
                text = &text[6..];
                continue;
            }
            _ if text.starts_with(r"\\") => 2,
            _ => 1,
        };
        repaired.push_str(&text[..length]);
        text = &text[length..];
    }
    repaired + text
}

fn code_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix(r"\u")?.get(..4)?, 16).ok()
}
