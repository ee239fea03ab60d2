//! Full-text search over what the user and the model have said.

use super::{Tx, json};
use crate::{
    Result,
    api::{Body, EntryId, Hit},
};

const MAX_HITS: u32 = 50;
const MAX_WORDS: usize = 32;
const BYTES_BEFORE: usize = 40;
const EXCERPT_BYTES: usize = 200;

impl Tx<'_> {
    pub(super) fn index(&self, id: EntryId, body: &Body) -> Result<()> {
        match words_of(body) {
            "" => Ok(()),
            text => self
                .run("REPLACE INTO search (rowid, text) VALUES (?, ?)", (id, spaced(text)))
                .map(drop),
        }
    }

    /// The latest entries that have a word beginning with each word of `query`.
    pub(crate) fn search(&self, query: &str) -> Result<Vec<Hit>> {
        let words = query.split(|it: char| it.is_whitespace() || it == '\0');
        let words: Vec<_> =
            words.filter(|word| word.contains(char::is_alphanumeric)).take(MAX_WORDS).collect();
        let Some(first_word) = words.first() else { return Ok(Vec::new()) };
        // In quotes, nothing that the user types is query syntax.
        let phrases: Vec<_> = words
            .iter()
            .map(|word| format!("\"{}\"*", spaced(word).replace('"', "\"\"")))
            .collect();
        let sql = "SELECT chat, entries.id, created_at, body FROM search
                   CROSS JOIN entries ON entries.id = search.rowid CROSS JOIN chats ON chats.id = chat
                   WHERE search MATCH ? AND shelved IS NULL AND deleted_at IS NULL
                   ORDER BY search.rowid DESC LIMIT ?";
        let found = self.all(sql, (phrases.join(" "), MAX_HITS), |row| {
            Ok((row.get(0)?, row.get(1)?, row.get(2)?, json::<Body>(row, 3)?))
        })?;
        let hit = |(chat, entry, created_at, body)| {
            let excerpt = excerpt(words_of(&body), first_word);
            Ok(Hit { chat: self.chat(chat)?, entry, created_at, excerpt })
        };
        found.into_iter().map(hit).collect()
    }
}

fn words_of(body: &Body) -> &str {
    match body {
        Body::Message(message) => &message.text,
        Body::Reply(reply) => &reply.text,
        Body::Call(_) | Body::Summary(_) => "",
    }
}

/// Scripts that have no spaces are indexed by character, so that a word of any length is a phrase.
fn spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\u{0E00}'..='\u{0EFF}'
            | '\u{3040}'..='\u{9FFF}'
            | '\u{AC00}'..='\u{D7AF}'
            | '\u{F900}'..='\u{FAFF}'
            | '\u{20000}'..='\u{323AF}' => spaced.extend([' ', character, ' ']),
            _ => spaced.push(character),
        }
    }
    spaced
}

fn excerpt(text: &str, word: &str) -> String {
    // Lower case can have another length, so the place is only near enough.
    let place = text.to_lowercase().find(&word.to_lowercase()).unwrap_or(0);
    let start = text.floor_char_boundary(place.saturating_sub(BYTES_BEFORE));
    let end = text.floor_char_boundary(start + EXCERPT_BYTES);
    let words: Vec<_> = text[start..end].split_whitespace().collect();
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", dots(start > 0), words.join(" "), dots(end < text.len()))
}
