//! Moving the credentials of a typed or pasted server entry to the keychain.

use std::ops::Range;

use serde_json::Value;

use crate::{
    credentials::{Evidence, is_credential, spans, word_spans},
    draft::Draft,
};

/// A UUID or a hash is too often no secret, and would be hidden from whoever edits the file.
const EVIDENCE: Evidence = Evidence::NameOrPrefix;

/// Puts a reference in the place of each credential.
pub fn entry(draft: &mut Draft, server: &str, entry: &mut Value) {
    within(draft, &["server", server], entry);
}

fn within(draft: &mut Draft, owner: &[&str], value: &mut Value) {
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                let owner = [owner, &[key]].concat();
                match field {
                    // Other hosts name a kind of sign-in under `auth`.
                    Value::String(text) if key != "auth" && is_credential(key, text) => {
                        *text = draft.conceal(&owner, text);
                    }
                    _ => within(draft, &owner, field),
                }
            }
        }
        Value::Array(items) => {
            let words = items.iter().map(|item| item.as_str().unwrap_or_default().to_owned());
            let words: Vec<_> = words.collect();
            for (index, (_, found)) in word_spans(&words, EVIDENCE).enumerate() {
                if let Value::String(word) = &mut items[index] {
                    replace(draft, &[owner, &[&index.to_string()]].concat(), word, found);
                }
            }
        }
        Value::String(text) => replace(draft, owner, text, spans(text, EVIDENCE)),
        _ => {}
    }
}

fn replace(draft: &mut Draft, owner: &[&str], text: &mut String, found: Vec<Range<usize>>) {
    // A part of a reference is no credential, and a script's `$NAME` is the shell's to fill in.
    if text.contains("${") {
        return;
    }
    for (index, span) in found.into_iter().enumerate().rev() {
        let secret = &text[span.clone()];
        if !secret.starts_with('$') {
            let reference = draft.conceal(&[owner, &[&index.to_string()]].concat(), secret);
            text.replace_range(span, &reference);
        }
    }
}
