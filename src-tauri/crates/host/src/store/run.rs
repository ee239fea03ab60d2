//! Which processes are using a data folder. Each holds a file lock, which the system drops when it dies.

use std::{
    collections::HashSet,
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::file::create_private_folder;
use crate::{Error, Result};

/// This process's use of the store.
pub struct Run {
    pub id: String,
    folder: PathBuf,
    _lock: File,
}

impl Run {
    pub fn begin(data_dir: &Path) -> Result<Self> {
        let folder = data_dir.join("runs");
        create_private_folder(&folder)?;
        let id = uuid::Uuid::new_v4().to_string();
        let path = folder.join(&id);
        // It gets its name only once locked, or another process could take it for dead.
        let draft = data_dir.join(format!("{id}.new"));
        let lock = File::create(&draft).map_err(Error::file(data_dir))?;
        lock.lock().and_then(|()| fs::rename(&draft, &path)).map_err(Error::file(&path))?;
        Ok(Self { id, folder, _lock: lock })
    }

    /// If this process dies before it has removed the folder, the next one does.
    pub fn temporary_folder(&self) -> Result<TempDir> {
        let parent = self.work_folder(&self.id);
        create_private_folder(&parent)?;
        TempDir::new_in(&parent).map_err(Error::file(parent))
    }

    pub fn work_folder(&self, id: &str) -> PathBuf {
        self.folder.with_file_name("work").join(id)
    }

    pub fn others(&self) -> Result<HashSet<String>> {
        let mut living = self.living()?;
        living.remove(&self.id);
        Ok(living)
    }

    /// The ids of the runs that are alive. The files of the others are removed.
    pub fn living(&self) -> Result<HashSet<String>> {
        let mut living = HashSet::new();
        for file in fs::read_dir(&self.folder).map_err(Error::file(&self.folder))?.flatten() {
            let id = file.file_name().to_string_lossy().into_owned();
            if File::open(file.path()).is_ok_and(|file| file.try_lock_shared().is_ok()) {
                fs::remove_dir_all(self.work_folder(&id)).ok();
                fs::remove_file(file.path()).ok();
            } else {
                living.insert(id);
            }
        }
        Ok(living)
    }
}

/// Processes that start together take turns at making and migrating the store.
pub fn wait_for_turn(data_dir: &Path) -> Result<File> {
    create_private_folder(data_dir)?;
    let path = data_dir.join("opening.lock");
    File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(Error::file(path))
}

/// Two windows on one folder would each show a part of the truth.
pub fn lock_window(data_dir: &Path) -> Result<File> {
    create_private_folder(data_dir)?;
    let path = data_dir.join("window.lock");
    let file = File::create(&path).map_err(Error::file(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::AlreadyOpen(data_dir.to_owned())),
        Err(TryLockError::Error(cause)) => Err(Error::File { path, cause }),
    }
}
