//! The settings file: reading, editing, watching and importing.

mod address;
mod command_line;
mod credentials;
mod digest;
mod disk;
mod document;
mod draft;
mod edit;
mod error;
mod expand;
mod file;
mod hosts;
mod import;
mod keychain;
mod model;
mod node;
mod paths;
mod provider;
mod read;
mod reference;
mod server;
mod server_entry;
mod spelling;
mod vault;
mod watch;

pub use edit::{Edit, NamedValue};
pub use error::SettingsError;
pub use file::SettingsFile;
pub use hosts::{HostFile, known_host_files};
pub use import::{ImportSource, ImportedServer};
pub use keychain::{Keychain, KeychainError};
pub use model::*;
pub use paths::Paths;
pub use watch::Watcher;
