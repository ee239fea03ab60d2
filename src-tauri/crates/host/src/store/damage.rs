//! A damaged store is kept aside as it is, and a new one takes its place.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::Path,
    sync::Arc,
};

use rusqlite::{Connection, ErrorCode};

use super::{
    Store, Tx,
    file::{FILE_NAME, LOG_NAME, PARTS, corruption, create_private_folder},
    run::Run,
};
use crate::{Error, Result, api::Damage};

const FOLDER_PREFIX: &str = "damaged-";
/// The new store waits under this name, in the folder that the damaged one is moving to.
const REPLACEMENT: &str = "replacement";
/// This file asks the next start to check the whole store, which is too slow to do at every start.
const SUSPICION: &str = "suspected";
const NOTE: &str = "damage";

/// Only SQLite's word on the file's content counts as damage: never a full disk, a lock or a permission.
pub fn diagnose(error: Error, data_dir: &Path) -> Error {
    let path = data_dir.join(FILE_NAME);
    match &error {
        Error::Sql(cause) if is_damage(cause) => {
            File::create(data_dir.join(SUSPICION)).ok();
            Error::Damaged { path, cause: cause.to_string() }
        }
        _ => error.in_store(&path),
    }
}

fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// SQLite would take an emptied file for a new one, and delete its log.
pub fn check_log_has_its_file(data_dir: &Path) -> Result<()> {
    let length = |name| fs::metadata(data_dir.join(name)).map(|file| file.len());
    match (length(FILE_NAME), length(LOG_NAME)) {
        (Ok(0), Ok(1..)) => Err(corruption("the file is empty")),
        _ => Ok(()),
    }
}

pub fn check_if_suspected(connection: &Connection, data_dir: &Path) -> Result<()> {
    let suspicion = data_dir.join(SUSPICION);
    if !suspicion.exists() {
        return Ok(());
    }
    let verdict: String =
        connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    match verdict.as_str() {
        "ok" => fs::remove_file(&suspicion).map_err(Error::file(suspicion)),
        faults => Err(corruption(faults.lines().last().unwrap_or_default())),
    }
}

/// Nothing moves until the new store is whole. No other process may have the damaged one open.
pub fn replace(data_dir: &Path, run: &Run, cause: String) -> Result<()> {
    let time = jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S%.3f").to_string();
    let folder = data_dir.join(format!("{FOLDER_PREFIX}{time}"));
    let work = run.temporary_folder()?;
    let store = Store::open(work.path(), Arc::new(drop))?;
    let chats_saved = store.salvage(&data_dir.join(FILE_NAME))?;
    let damage = Damage { folder: folder.display().to_string(), cause, chats_saved };
    store.write_durably(|tx| tx.set_note(NOTE, &damage))?;
    store.scrub()?;
    drop(store);

    create_private_folder(&folder)?;
    rename(&work.path().join(FILE_NAME), &folder.join(REPLACEMENT))?;
    finish_replacing(data_dir)?;
    let Damage { folder, cause, .. } = damage;
    tracing::warn!(
        "The data was damaged ({cause}), and is kept in {folder}. Chats carried over: {chats_saved}."
    );
    Ok(())
}

/// The process that began it may have died between any two of these steps.
pub fn finish_replacing(data_dir: &Path) -> Result<()> {
    for entry in fs::read_dir(data_dir).map_err(Error::file(data_dir))?.flatten() {
        let (folder, replacement) = (entry.path(), entry.path().join(REPLACEMENT));
        if entry.file_name().to_string_lossy().starts_with(FOLDER_PREFIX) && replacement.exists() {
            for part in PARTS {
                match rename(&data_dir.join(part), &folder.join(part)) {
                    Err(Error::File { cause, .. }) if cause.kind() == ErrorKind::NotFound => {}
                    moved => moved?,
                }
            }
            fs::remove_file(data_dir.join(SUSPICION)).ok();
            rename(&replacement, &data_dir.join(FILE_NAME))?;
        }
    }
    Ok(())
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(Error::file(from))
}

impl Tx<'_> {
    /// What became of the store before this one, until the user has seen it.
    pub fn damage(&self) -> Result<Option<Damage>> {
        self.note(NOTE)
    }

    pub(crate) fn dismiss_damage(&self) -> Result<()> {
        self.remove_note(NOTE)
    }
}
