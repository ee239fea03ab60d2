//! Which images a request carries. One that a provider refuses would fail the rest of the chat.

use crate::{
    Part,
    conversation::{Abilities, Round},
};

/// The types that providers take, and how each begins in base64.
const TYPES: [(&str, &str); 4] = [
    ("image/png", "iVBORw0KGg"),
    ("image/jpeg", "/9j/"),
    ("image/gif", "R0lGOD"),
    ("image/webp", "UklGR"),
];
/// The lowest limit of any provider.
const MAX_BASE64_BYTES: usize = 5_000_000;
/// For a whole request: Bedrock's limit on the count, and under Gemini's on the size.
const MAX_IMAGES: usize = 20;
const MAX_TOTAL_BASE64_BYTES: usize = 16_000_000;

/// The image as providers take it, or words that say why it is missing.
pub fn sendable(mime_type: &str, base64: &str, abilities: Abilities) -> Part {
    // Servers label JPEGs as PNGs, and Anthropic refuses a wrong label.
    let known = (TYPES.iter().find(|(_, start)| base64.starts_with(start)))
        .or_else(|| TYPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(mime_type)));
    left_out(match known {
        _ if !abilities.images => "this model does not take it",
        None => "it is not a PNG, JPEG, GIF or WebP",
        Some(("image/gif", _)) if !abilities.gifs => "this model does not take a GIF",
        _ if base64.is_empty() => "it is empty",
        _ if base64.len() > MAX_BASE64_BYTES => "it is too large",
        Some(&(name, _)) => {
            return Part::Image { mime_type: name.to_owned(), base64: base64.to_owned() };
        }
    })
}

pub fn keep_newest(rounds: &mut [Round], abilities: Abilities) {
    let (mut count, mut bytes) = (0, 0);
    for round in rounds.iter_mut().rev() {
        let is_refused = count > 0 && !abilities.older_images;
        for part in round.user.iter_mut().rev() {
            let Part::Image { base64, .. } = part else { continue };
            count += 1;
            bytes += base64.len();
            if is_refused || count > MAX_IMAGES || bytes > MAX_TOTAL_BASE64_BYTES {
                *part = left_out("newer images took its place");
            }
        }
    }
}

fn left_out(reason: &str) -> Part {
    Part::Text(format!("[An image was left out: {reason}.]"))
}
