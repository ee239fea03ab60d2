//! What must hold of each parser, whatever it is fed. A target panics if something does not.
//!
//! No target opens a socket, starts a program or writes a file.

mod egress;
mod metadata;
mod origin;
mod policy;
mod session;
mod settings;
mod streams;

pub type Target = fn(&[u8]);

/// Each has a folder of its name in `seeds`.
pub const TARGETS: [(&str, Target); 8] = [
    ("bedrock", streams::bedrock),
    ("egress", egress::check),
    ("metadata", metadata::check),
    ("origin", origin::check),
    ("policy", policy::check),
    ("session", session::check),
    ("settings", settings::check),
    ("sse", streams::sse),
];

/// An error must point at a place that `text` has, or just past the end of a line.
fn assert_is_in(text: &str, line: usize, column: usize) {
    let found = text.split('\n').nth(line - 1).expect("the error names a line of the text");
    assert!((1..=found.chars().count() + 1).contains(&column), "{found:?} has no column {column}");
}
