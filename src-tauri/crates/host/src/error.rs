//! Why the host could not do what it was asked.

use std::{
    io,
    path::{Path, PathBuf},
};

use vitrine_models::ModelError;
use vitrine_policy::PolicyError;
use vitrine_servers::RequestError;
use vitrine_settings::SettingsError;

use crate::api::{Cause, ReplyState};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("No model is set up. Add a provider and choose a model in the settings.")]
    NoModel,
    #[error("The provider {0} has a new address, which waits for your approval in the window.")]
    ProviderHeld(String),
    #[error("There is no provider called {0} in the settings.")]
    NoSuchProvider(String),
    #[error("This chat is still answering. Wait, or stop it first.")]
    Busy,
    #[error(
        "Another Vitrine, such as `vitrine ask`, is answering in this chat. Wait until it ends."
    )]
    BusyElsewhere,
    #[error("That {0} no longer exists.")]
    Gone(&'static str),
    /// What the user gave cannot be used, and why.
    #[error("{0}")]
    Unusable(String),
    #[error("Vitrine is already open with the data folder {}.", .0.display())]
    AlreadyOpen(PathBuf),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("{what} could not be opened: {cause}")]
    Launch { what: String, cause: io::Error },
    #[error("{}: the data cannot be opened: {cause}", path.display())]
    Unopenable { path: PathBuf, cause: String },
    #[error("{}: the data was written by a newer Vitrine, and is left untouched. Update Vitrine to open it.", .0.display())]
    NewerStore(PathBuf),
    #[error(
        "{}: the data is damaged ({cause}). Close every Vitrine and start it again: \
         the file is then kept aside, and the chats that can be read are carried over.",
        path.display()
    )]
    Damaged { path: PathBuf, cause: String },
    #[error("The disk is full, so {} cannot be written. Free some space and try again.", .0.display())]
    DiskFull(PathBuf),
    #[error("The data could not be read or saved: {0}")]
    Sql(#[from] rusqlite::Error),
    /// What [`Error::Sql`] becomes as it leaves the store.
    #[error("{}: the data could not be read or saved: {cause}", path.display())]
    Store { path: PathBuf, cause: Box<rusqlite::Error> },
    #[error("{server}: {cause}")]
    Server { server: String, cause: Box<RequestError> },
    #[error("{0}")]
    SignIn(String),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Policy(#[from] PolicyError),
    #[error(transparent)]
    Model(#[from] ModelError),
}

impl From<Error> for ReplyState {
    fn from(error: Error) -> Self {
        use ModelError::*;
        let cause = match &error {
            Error::Model(Settings { .. } | WrongAddress { .. }) => Some(Cause::Settings),
            Error::Model(Unreachable { .. }) => Some(Cause::Unreachable),
            Error::Model(BadKey { .. }) => Some(Cause::BadKey),
            Error::Model(UnknownModel { .. }) => Some(Cause::UnknownModel),
            Error::Model(RateLimited { .. } | Overloaded { .. }) => Some(Cause::Busy),
            Error::Model(ContextFull { .. }) => Some(Cause::ContextFull),
            Error::Model(CutShort { .. }) => Some(Cause::CutShort),
            _ => None,
        };
        Self::Failed { reason: error.to_string(), cause }
    }
}

impl Error {
    pub(crate) fn unless_within(what: &str, text: &str, bytes: usize) -> Result<()> {
        match text.len() <= bytes {
            true => Ok(()),
            false => Err(Self::Unusable(format!("{what} can hold at most {bytes} bytes."))),
        }
    }

    pub(crate) fn unopenable(path: &Path, cause: impl ToString) -> Self {
        Self::Unopenable { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn in_store(self, path: &Path) -> Self {
        match self {
            Self::Sql(_) if self.is_disk_full() => Self::DiskFull(path.into()),
            Self::Sql(cause) => Self::Store { path: path.into(), cause: cause.into() },
            other => other,
        }
    }

    pub(crate) fn is_disk_full(&self) -> bool {
        use rusqlite::ffi::{SQLITE_FULL, SQLITE_IOERR_SHMSIZE};
        match self {
            Self::Sql(cause) => cause.sqlite_error().is_some_and(|it| {
                matches!(it.extended_code.get(), SQLITE_FULL | SQLITE_IOERR_SHMSIZE)
            }),
            other => matches!(other, Self::DiskFull(_)),
        }
    }

    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| match cause.kind() {
            io::ErrorKind::StorageFull => Self::DiskFull(path.into()),
            _ => Self::File { path: path.into(), cause },
        }
    }
}
