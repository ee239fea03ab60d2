//! Between a command line and its words.

/// Splits as a shell would, without expanding or running anything. `None` if a quote is left open.
pub fn split(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) {
        // There a backslash separates folders and escapes nothing.
        shlex::split(&line.replace('\\', "\\\\"))
    } else {
        shlex::split(line)
    }
}

/// For people to read: quotes only where a word's ends would be unclear, and hides no character.
pub fn join<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    let shown = words.into_iter().map(|word| {
        let is_plain = |letter: char| {
            letter == '•' || letter.is_alphanumeric() || letter.is_ascii_graphic() && letter != '"'
        };
        match !word.is_empty() && word.chars().all(is_plain) {
            true => word.clone(),
            false => format!("{word:?}"),
        }
    });
    shown.collect::<Vec<_>>().join(" ")
}
