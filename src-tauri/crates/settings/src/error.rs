//! Why settings cannot be read or changed. No message quotes a value that could be a secret.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::KeychainError;

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("{file}:{line}:{column}: {message}")]
    Invalid { file: String, line: usize, column: usize, message: String },
    #[error("{}: cannot {verb} the file: {cause}", path.display())]
    Io { path: PathBuf, verb: &'static str, cause: io::Error },
    #[error("{}: the file is not UTF-8 text; save it again with the UTF-8 encoding", .0.display())]
    Encoding(PathBuf),
    #[error("{}: the file is larger than {} MB", .0.display(), crate::disk::MAX_FILE_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{}: cannot watch for changes: {cause}", path.display())]
    Watch { path: PathBuf, cause: notify::Error },
    #[error("this account has no home folder; pass --config and --data-dir")]
    NoHome,
    /// An edit or import that was not made, and why.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Keychain(#[from] KeychainError),
}

impl SettingsError {
    pub(crate) fn io(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), verb, cause }
    }
}

/// A complaint about the value that `keys` lead to.
#[derive(Debug)]
pub(crate) struct Fault {
    pub keys: Vec<String>,
    pub message: String,
}
