//! Secrets in the operating system's keychain.

use std::path::{Path, PathBuf};

use keyring::Entry;

use crate::{Secret, digest::digest};

#[derive(Debug, thiserror::Error)]
pub enum KeychainError {
    #[error(
        "no keychain is available ({0}); keep the secret in an environment variable \
         and write ${{env:NAME}} in its place"
    )]
    Unavailable(String),
    #[error(
        "the keychain refused ({0}); unlock it, or keep the secret in an environment variable \
         and write ${{env:NAME}} in its place"
    )]
    Refused(String),
}

impl From<keyring::Error> for KeychainError {
    fn from(error: keyring::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

/// Every call blocks, for as long as the user takes if the keychain asks to be unlocked.
#[derive(Debug, Clone)]
pub struct Keychain {
    service: String,
}

impl Keychain {
    /// Each data folder has entries of its own. Nothing is touched until one is used.
    pub fn new(data_dir: &Path) -> Self {
        let folder: PathBuf = data_dir.components().collect();
        let hash = digest(&folder.to_string_lossy().into());
        Self { service: format!("vitrine-{}", &hash[..16]) }
    }

    pub fn get(&self, name: &str) -> Result<Option<Secret>, KeychainError> {
        match self.entry(name)?.get_password() {
            Err(keyring::Error::NoEntry) => Ok(None),
            found => Ok(Some(Secret::new(found?))),
        }
    }

    pub fn set(&self, name: &str, secret: &Secret) -> Result<(), KeychainError> {
        Ok(self.entry(name)?.set_password(secret.expose())?)
    }

    /// Deleting an entry that is not there succeeds.
    pub fn delete(&self, name: &str) -> Result<(), KeychainError> {
        match self.entry(name)?.delete_credential() {
            Err(keyring::Error::NoEntry) => Ok(()),
            outcome => Ok(outcome?),
        }
    }

    fn entry(&self, name: &str) -> Result<Entry, KeychainError> {
        match Entry::store_status() {
            Ok(()) => Ok(Entry::new(&self.service, name)?),
            Err(cause) => Err(KeychainError::Unavailable(cause.to_string())),
        }
    }
}
