//! The input is settings as JSON or YAML, pasted to be imported, and text to find credentials in.

use std::path::Path;

use vitrine_settings::{
    ImportSource, Keychain, SettingsError, SettingsFile, credential_spans, masked,
};

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    check_masking(&text);
    // A preview expands no reference, so it reads neither files nor the keychain.
    let nowhere = Path::new("/no/such/folder");
    let file = SettingsFile::new(nowhere.join("settings.json"), Keychain::new(nowhere));
    match file.preview_import(&ImportSource::Text { text: text.to_string() }) {
        Ok(servers) => {
            for (index, server) in servers.iter().enumerate() {
                assert!(servers[..index].iter().all(|earlier| earlier.name != server.name));
            }
        }
        // YAML also ends a line at these.
        Err(_) if text.contains(['\r', '\u{85}', '\u{2028}', '\u{2029}']) => {}
        // A fragment gets braces around it, and an error can lie at those.
        Err(_) if text.contains("```") || text.trim_start().starts_with('"') => {}
        Err(SettingsError::Invalid { line, column, .. }) => {
            crate::assert_is_in(&text, line, column);
        }
        Err(_) => {}
    }
}

fn check_masking(text: &str) {
    let mut position = 0;
    for span in credential_spans(text) {
        assert!(span.start >= position && text.get(span.clone()).is_some_and(|it| !it.is_empty()));
        position = span.end;
    }
    // Nothing that stands before or after a credential may keep it from being found.
    const TOKEN: &str = "ghp_0123456789abcdefghij";
    let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
    if !text.contains(TOKEN) {
        assert!(!masked(&format!("{before} {TOKEN} {after}")).contains(TOKEN));
    }
}
