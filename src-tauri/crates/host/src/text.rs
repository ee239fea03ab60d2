//! Untrusted text, made safe to read, compare and quote.

use std::fmt::Write;

use icu_properties::props::{
    BinaryProperty, DefaultIgnorableCodePoint, EnumeratedProperty, GeneralCategory,
    GeneralCategoryGroup,
};
use serde_json::Value;
use sha2::{Digest, Sha256};

/// Writes out hidden and direction-changing characters, so that text cannot look like other text.
pub fn reveal_hidden(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) {
            write!(shown, "\\u{{{:04X}}}", u32::from(character)).expect("strings grow");
        } else {
            shown.push(character);
        }
    }
    shown
}

pub(crate) fn is_hidden(character: char) -> bool {
    match character {
        '\n' | '\t' | ' '..='~' => false,
        // Unicode counts the blank of Braille as a symbol.
        '\u{2800}' => true,
        _ => {
            let unprinted = GeneralCategoryGroup::Other.union(GeneralCategoryGroup::Separator);
            unprinted.contains(GeneralCategory::for_char(character))
                || DefaultIgnorableCodePoint::for_char(character)
        }
    }
}

/// JSON for a person to read. Only a small value is indented, as that can make it 65 times as long.
pub(crate) fn legible(value: &Value) -> String {
    const INDENTED_BYTES: usize = 64 << 10;
    let compact = value.to_string();
    if compact.len() > INDENTED_BYTES { compact } else { format!("{value:#}") }
}

/// Indented JSON with its keys in order, so that equal values give equal text.
pub(crate) fn canonical(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    format!("{sorted:#}")
}

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}
