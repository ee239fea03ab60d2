//! Telling another spelling of a word from a typo, and both from a different word.

fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars()
        .filter(|letter| !matches!(letter, '_' | '-' | ' '))
        .map(|letter| letter.to_ascii_lowercase())
}

/// Hosts disagree on `baseUrl`, `baseURL` and `base_url`.
pub fn same_word(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

pub fn look_up<T: Copy>(word: &str, table: &[(&str, T)]) -> Option<T> {
    table.iter().find(|(name, _)| same_word(name, word)).map(|(_, value)| *value)
}

pub fn suggestion<'k>(word: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let word: String = letters(word).collect();
    let tolerance = if word.len() < 6 { 1 } else { 2 };
    known
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= tolerance + 1)
        .map(|candidate| {
            (strsim::osa_distance(&word, &letters(candidate).collect::<String>()), candidate)
        })
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
