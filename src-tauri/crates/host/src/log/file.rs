//! The log's two files, which the window and any number of commands share.
//!
//! The crates for rotation keep the file open and count its size themselves, which is right for
//! one process only. Here each line opens the file anew, and no writer ever waits for another.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

const TAIL_BYTES: u64 = 32 << 10;

pub struct LogFile {
    current: PathBuf,
    older: PathBuf,
}

impl LogFile {
    /// At this size the file replaces the older one.
    pub const FULL_BYTES: u64 = 1 << 20;

    pub fn in_folder(data_dir: &Path) -> Self {
        Self { current: data_dir.join("vitrine.log"), older: data_dir.join("vitrine.1.log") }
    }

    pub fn path(&self) -> &Path {
        &self.current
    }

    pub fn append(&self, line: &str) -> io::Result<()> {
        let mut file = self.open()?;
        let bytes = file.metadata()?.len();
        if bytes >= Self::FULL_BYTES {
            match file.try_lock() {
                // Its holder is rotating it, unless that process was suspended just then.
                Err(TryLockError::WouldBlock) if bytes < 2 * Self::FULL_BYTES => {}
                Err(TryLockError::WouldBlock) => return Err(io::ErrorKind::FileTooLarge.into()),
                // Some file systems have no locks.
                Ok(()) | Err(TryLockError::Error(_)) => file = self.rotate()?,
            }
        }
        // One write in append mode, so that lines never mix.
        file.write_all(line.as_bytes())
    }

    /// The last whole lines of both files, at most `count`.
    pub fn tail(&self, count: usize) -> Vec<String> {
        let ends = [&self.older, &self.current].map(|path| end_of(path).unwrap_or_default());
        let mut lines: Vec<_> = ends.iter().flat_map(|end| end.lines()).map(String::from).collect();
        lines.split_off(lines.len().saturating_sub(count))
    }

    fn rotate(&self) -> io::Result<File> {
        // Another process may have done it since the file was opened.
        if fs::metadata(&self.current).is_ok_and(|file| file.len() >= Self::FULL_BYTES) {
            fs::rename(&self.current, &self.older)?;
        }
        self.open()
    }

    fn open(&self) -> io::Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // Windows locks no file that is open for appending alone.
        options.read(true).append(true).create(true).open(&self.current)
    }
}

fn end_of(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let bytes = file.metadata()?.len();
    let start = file.seek(SeekFrom::Start(bytes.saturating_sub(TAIL_BYTES)))?;
    let mut end = Vec::new();
    file.take(bytes - start).read_to_end(&mut end)?;
    let end = String::from_utf8_lossy(&end);
    Ok(if start == 0 { &end } else { end.split_once('\n').unwrap_or_default().1 }.into())
}
