//! The keychain entries that edits make, and their removal once the file stops referring to them.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;

use crate::{
    Keychain, Secret, SettingsError,
    reference::{Reference, references},
};

/// Marks the entries that edits make. Any other that the file names is not ours to delete.
const PREFIX: &str = "settings/";
/// A reference must also stay one word in a command line.
const RESERVED: &AsciiSet =
    &CONTROLS.add(b'/').add(b'{').add(b'}').add(b'%').add(b' ').add(b'"').add(b'\'').add(b'\\');

pub fn entry_name(parts: &[&str]) -> String {
    let parts: Vec<String> =
        parts.iter().map(|part| utf8_percent_encode(part, RESERVED).to_string()).collect();
    format!("{PREFIX}{}", parts.join("/"))
}

/// Stores `secrets` and writes the file, or does neither.
pub fn commit(
    keychain: &Keychain,
    secrets: &[(String, Secret)],
    old: &Value,
    new: &Value,
    write: impl FnOnce() -> Result<(), SettingsError>,
) -> Result<(), SettingsError> {
    let mut replaced = Vec::new();
    let stored = secrets.iter().try_for_each(|(name, secret)| {
        replaced.push((name, keychain.get(name)?));
        Ok(keychain.set(name, secret)?)
    });
    let outcome = stored.and_then(|()| write());
    if outcome.is_ok() {
        for name in entries_in(old).difference(&entries_in(new)) {
            tidy(keychain, name, None);
        }
    } else {
        for (name, earlier) in replaced.iter().rev() {
            tidy(keychain, name, earlier.as_ref());
        }
    }
    outcome
}

/// The edit's outcome is settled by now, so a failure here is only logged.
fn tidy(keychain: &Keychain, name: &str, value: Option<&Secret>) {
    let outcome = match value {
        Some(value) => keychain.set(name, value),
        None => keychain.delete(name),
    };
    if let Err(error) = outcome {
        tracing::warn!("the keychain entry {name} was left as it is: {error}");
    }
}

fn entries_in(value: &Value) -> BTreeSet<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(entries_in).collect(),
        Value::Object(map) => map.values().flat_map(entries_in).collect(),
        Value::String(text) => references(text)
            .filter_map(|reference| match reference {
                Reference::Keychain(name) if name.starts_with(PREFIX) => Some(name),
                _ => None,
            })
            .collect(),
        _ => BTreeSet::new(),
    }
}
