//! Tool names and call ids that every provider accepts.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

const MAX_NAME_LENGTH: usize = 64;
const MAX_ID_LENGTH: usize = 40;
const HASH_LENGTH: usize = 12;
const SEPARATOR: &str = "__";

/// Whether every provider accepts `name` as the name of a tool.
pub fn is_legal_tool_name(name: &str) -> bool {
    is_identifier(name, MAX_NAME_LENGTH) && !name.starts_with(is_bad_start)
}

/// A stable legal name for a server's tool: `server__tool` where that can be read one way only.
///
/// Any other alias ends in a hash of the pair and holds no `__`, so the two forms never meet.
pub fn tool_alias(server: &str, tool: &str) -> String {
    let plain = format!("{server}{SEPARATOR}{tool}");
    if is_legal_tool_name(&plain) && plain.find(SEPARATOR) == Some(server.len()) {
        return plain;
    }
    // The tool's name tells the model more than the server's, so it is shortened last.
    let room = MAX_NAME_LENGTH - HASH_LENGTH - "t__".len();
    let tool_words = words(tool, room - 8);
    let server_words = words(server, room - tool_words.len());
    let digest = Sha256::digest(format!("{}:{server}{tool}", server.len()));
    let hash = hex::encode(&digest[..HASH_LENGTH / 2]);
    let pieces = [server_words, tool_words, hash];
    let alias = pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("_");
    if alias.starts_with(is_bad_start) { format!("t{alias}") } else { alias }
}

/// `name` if it is legal, or else a stand-in. Models do call tools by names that they made up.
pub fn legal_tool_name(name: &str) -> String {
    if is_legal_tool_name(name) { name.to_owned() } else { tool_alias("", name) }
}

pub fn is_legal_call_id(id: &str) -> bool {
    is_identifier(id, MAX_ID_LENGTH)
}

/// Takes `wanted` if it is free, or else nine letters and digits, the only form Mistral accepts.
pub fn unused_call_id(wanted: Option<String>, taken: &mut HashSet<String>) -> String {
    let numbered = (taken.len()..).map(|number| format!("call{number:05}"));
    let mut candidates = wanted.into_iter().chain(numbered);
    candidates.find(|id| taken.insert(id.clone())).expect("the numbers do not run out")
}

fn is_identifier(text: &str, max_length: usize) -> bool {
    (1..=max_length).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// Gemini, also behind compatible endpoints, wants a letter or an underscore first.
fn is_bad_start(character: char) -> bool {
    character.is_ascii_digit() || character == '-'
}

/// The letters and digits of `text`, with one underscore for each gap.
fn words(text: &str, max_length: usize) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    let mut joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    joined.truncate(max_length);
    joined.trim_end_matches('_').to_owned()
}
