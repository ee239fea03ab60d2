//! Bounds on what a view may be and send. `docs/security.md` lists them.

use serde_json::Value;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

pub const HTML_BYTES: usize = 16 * MIB;
pub const MESSAGE_BYTES: usize = 32 * MIB;
/// Half of what serde_json reads, so that a value can be wrapped, stored and read again.
pub const JSON_DEPTH: usize = 64;
pub const VIEW_STATE_BYTES: usize = MIB;
pub const LOCAL_STORAGE_BYTES: usize = 5 * MIB;
pub const ORIGINS_PER_LIST: usize = 64;
pub const URL_BYTES: usize = 8 * KIB;
/// A view's or server's text is cut to this where it is quoted in a finding.
pub const QUOTED_CHARACTERS: usize = 500;

pub fn is_too_deep(value: &Value) -> bool {
    fn exceeds(value: &Value, levels: usize) -> bool {
        let child_exceeds = |child| exceeds(child, levels - 1);
        match value {
            Value::Array(items) => levels == 0 || items.iter().any(child_exceeds),
            Value::Object(fields) => levels == 0 || fields.values().any(child_exceeds),
            _ => false,
        }
    }
    exceeds(value, JSON_DEPTH)
}

/// At most `characters` of `text`, with an ellipsis if more was there.
pub fn shorten(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub(crate) fn quote(text: &str) -> String {
    shorten(text, QUOTED_CHARACTERS)
}
