//! Reading text files, and writing them so that a crash leaves the old one or the new one.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

use tempfile::NamedTempFile;

use crate::{SettingsError, paths::folder_of};

/// Claude Code keeps its history beside its servers, so an import can be this large.
pub const MAX_FILE_BYTES: usize = 32 << 20;

pub fn read_text(path: &Path) -> Result<String, SettingsError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(SettingsError::io("read", path))?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(SettingsError::TooLarge(path.to_owned()));
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| SettingsError::Encoding(path.to_owned()))
}

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Leaves an existing file, or a link to a missing one, alone.
pub fn create_new(path: &Path, text: &str) -> io::Result<()> {
    if path.symlink_metadata().is_ok() {
        return Ok(());
    }
    fs::create_dir_all(folder_of(path))?;
    match staged_beside(path, text)?.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

/// Replaces the file that `path` leads to, and keeps `previous` as its backup.
pub fn replace(path: &Path, previous: &str, text: &str) -> io::Result<()> {
    let target = fs::canonicalize(path)?;
    let permissions = fs::metadata(&target)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let staged = staged_beside(&target, text)?;
    staged.as_file().set_permissions(permissions)?;
    let backup = path.with_added_extension("bak");
    staged_beside(&backup, previous)?.persist(&backup)?;
    if fs::read(&target)? != previous.as_bytes() {
        return Err(io::Error::other("another program has just changed it; try again"));
    }
    staged.persist(&target)?;
    Ok(())
}

/// Only its owner can read a temporary file.
fn staged_beside(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder_of(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}
