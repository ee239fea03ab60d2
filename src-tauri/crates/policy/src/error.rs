//! Why a policy cannot be used, and where.

use std::io;

use toml::Spanned;

#[derive(Debug, thiserror::Error)]
pub enum PolicyError {
    #[error("{name}:{line}:{column}: {message}")]
    Invalid { name: String, line: usize, column: usize, message: String },
    #[error("{name}: cannot read the policy: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("{name}: the policy is not UTF-8 text; save it again with the UTF-8 encoding")]
    Encoding { name: String },
    #[error("{name}: the policy is larger than {} MB", crate::MAX_FILE_BYTES >> 20)]
    TooLarge { name: String },
}

pub(crate) struct Fault {
    offset: usize,
    message: String,
}

impl Fault {
    pub fn at<T>(place: &Spanned<T>, message: impl Into<String>) -> Self {
        Self { offset: place.span().start, message: message.into() }
    }
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        Self {
            offset: error.span().map_or(0, |span| span.start),
            message: error
                .message()
                .replace("unknown field", "unknown key")
                .replace("missing field", "missing key")
                .replace("unknown variant", "unknown value")
                .replace("expected a sequence", "expected [[rule]], with double brackets"),
        }
    }
}

pub(crate) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let later = text.match_indices('\n').map(|(offset, _)| offset + 1);
        Self { text, starts: std::iter::once(0).chain(later).collect() }
    }

    pub fn number_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|start| *start <= offset)
    }

    pub fn place(&self, name: &str, fault: Fault) -> PolicyError {
        let offset = self.text.floor_char_boundary(fault.offset);
        let line = self.number_at(offset);
        PolicyError::Invalid {
            name: name.to_owned(),
            line,
            column: self.text[self.starts[line - 1]..offset].chars().count() + 1,
            message: fault.message + hint(self.text.lines().nth(line - 1).unwrap_or_default()),
        }
    }
}

/// What a web page or a word processor leaves in a line, and the parser does not name.
fn hint(line: &str) -> &'static str {
    if line.trim_start().starts_with("```") {
        "; remove the Markdown fence"
    } else if line.contains('\u{a0}') {
        "; this line has a non-breaking space"
    } else if line.contains(['“', '”', '„', '‘', '’']) {
        "; this line has curly quotes"
    } else {
        ""
    }
}
