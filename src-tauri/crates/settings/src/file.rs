//! The settings file on disk. Every method blocks, on the disk and perhaps on the keychain.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use crate::{
    Edit, ImportSource, ImportedServer, Keychain, Settings, SettingsError, Watcher, disk,
    document::Document,
    draft::Draft,
    expand::Scope,
    import,
    read::{self, Written},
    vault,
};

const FIRST_RUN: &str = include_str!("first-run.jsonc");

/// Edits take turns, so that none starts from text that another is replacing.
static EDITING: Mutex<()> = Mutex::new(());

#[derive(Debug, Clone)]
pub struct SettingsFile {
    path: PathBuf,
    keychain: Keychain,
}

impl SettingsFile {
    pub fn new(path: PathBuf, keychain: Keychain) -> Self {
        Self { path, keychain }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the commented first-run file, which only its owner can read.
    pub fn create_if_missing(&self) -> Result<(), SettingsError> {
        disk::create_new(&self.path, FIRST_RUN).map_err(SettingsError::io("create", &self.path))
    }

    pub fn load(&self) -> Result<Settings, SettingsError> {
        let text = disk::read_text(&self.path)?;
        read::settings(&self.parse(&text)?, &self.scope())
    }

    /// Calls `on_change`, on a thread of its own, once this file or `also` has changed and settled.
    pub fn watch(
        &self,
        also: Option<&Path>,
        on_change: impl Fn() + Send + Sync + 'static,
    ) -> Result<Watcher, SettingsError> {
        Watcher::start([self.path()].into_iter().chain(also), on_change)
    }

    /// Changes only the text that the edit concerns, and only if the result loads.
    pub fn edit(&self, edit: Edit) -> Result<(), SettingsError> {
        let _turn = EDITING.lock().unwrap_or_else(PoisonError::into_inner);
        let old_text = disk::read_text(&self.path)?;
        let old = self.parse(&old_text)?;
        let mut draft = Draft::new(&old_text, &old)?;
        edit.apply(&mut draft)?;

        let new_text = draft.text();
        let new = self.parse(&new_text)?;
        if let Err(fault) = Written::read(&new.value, &self.scope()) {
            // A fault that was there before has a place in the file; one of the edit's has none yet.
            return Err(match Written::read(&old.value, &self.scope()) {
                Err(earlier) => old.locate(earlier),
                Ok(_) => SettingsError::Refused(fault.message),
            });
        }

        vault::commit(&self.keychain, &draft.secrets, &old.value, &new.value, || {
            disk::replace(&self.path, &old_text, &new_text)
                .map_err(SettingsError::io("write", &self.path))
        })
    }

    /// Lists what `source` offers. Nothing is run or written.
    pub fn preview_import(
        &self,
        source: &ImportSource,
    ) -> Result<Vec<ImportedServer>, SettingsError> {
        let text = match self.path.exists() {
            true => disk::read_text(&self.path)?,
            false => String::new(),
        };
        import::preview(source, &self.parse(&text)?)
    }

    fn parse<'a>(&self, text: &'a str) -> Result<Document<'a>, SettingsError> {
        Document::parse(self.path.display(), text)
    }

    fn scope(&self) -> Scope<'_> {
        Scope::new(&self.path, &self.keychain)
    }
}
