//! When tools were running, noted so that it outlasts a crash.
//!
//! A process that is killed may not have read a tool's last edit of the settings. The next start
//! must not take that edit for one that the user made afterwards. Each process has one empty file:
//! its name says when the first call began, and its time when the last one ended.

use std::{
    fs::{self, File, Metadata},
    path::{Path, PathBuf},
    sync::OnceLock,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use parking_lot::Mutex;

use crate::text::sha256;

const RENEWAL: Duration = Duration::from_secs(1);
/// Past the next renewal, and the second that a killed app's servers get to end in.
const LEASE: Duration = Duration::from_secs(3);
/// A file's times come from a clock that may lag.
const COARSENESS: Duration = Duration::from_millis(20);

pub struct Exposure {
    folder: PathBuf,
    /// Several settings files may share a data folder.
    prefix: String,
    own: OnceLock<PathBuf>,
    calls: Mutex<usize>,
}

impl Exposure {
    pub fn new(data_dir: &Path, settings: &Path) -> Self {
        let prefix = format!("{}-", &sha256(settings.display().to_string())[..16]);
        Self {
            folder: data_dir.join("calling"),
            prefix,
            own: OnceLock::new(),
            calls: Mutex::new(0),
        }
    }

    pub async fn during<T>(&self, call: impl Future<Output = T>) -> T {
        let _running = Running::begin(self);
        let mut call = std::pin::pin!(call);
        loop {
            match tokio::time::timeout(RENEWAL, &mut call).await {
                Ok(outcome) => return outcome,
                Err(_) => self.count(0),
            }
        }
    }

    /// Whether one of these files was last changed while a process ran tools, and may not have read it.
    pub fn covers(&self, files: &[&Path]) -> bool {
        let changes = files.iter().flat_map(|file| [file.metadata(), file.symlink_metadata()]);
        let changes: Vec<_> = changes.flatten().filter_map(|it| changed_at(&it)).collect();
        self.periods().any(|(_, start, end)| changes.iter().any(|it| (start..=end).contains(it)))
    }

    /// For when all edits made until `read_at` have been reviewed.
    pub fn forget_until(&self, read_at: SystemTime) {
        let _no_renewal = self.calls.lock();
        for (file, _, _) in self.periods().filter(|(_, _, end)| *end <= read_at) {
            fs::remove_file(file).ok();
        }
    }

    fn periods(&self) -> impl Iterator<Item = (PathBuf, SystemTime, SystemTime)> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(|file| {
            let start = file.file_name().to_str()?.strip_prefix(&self.prefix)?.parse().ok()?;
            let end = file.metadata().ok()?.modified().ok()?;
            Some((file.path(), UNIX_EPOCH + Duration::from_nanos(start), end))
        })
    }

    fn count(&self, change: isize) {
        let mut calls = self.calls.lock();
        *calls = calls.saturating_add_signed(change);
        let now = SystemTime::now();
        let own = self.own.get_or_init(|| {
            fs::create_dir(&self.folder).ok();
            let start = (now - COARSENESS).duration_since(UNIX_EPOCH).unwrap_or_default();
            self.folder.join(format!("{}{}", self.prefix, start.as_nanos()))
        });
        let end = if *calls > 0 { now + LEASE } else { now };
        if let Err(error) = File::create(own).and_then(|file| file.set_modified(end)) {
            tracing::warn!("after a crash, a tool's edit of the settings may not be held: {error}");
        }
    }
}

struct Running<'a>(&'a Exposure);

impl<'a> Running<'a> {
    fn begin(exposure: &'a Exposure) -> Self {
        exposure.count(1);
        Self(exposure)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.count(-1);
    }
}

/// Unlike the time of modification, a program cannot set this, and a rename moves it.
#[cfg(unix)]
fn changed_at(file: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    Some(UNIX_EPOCH + since)
}

#[cfg(not(unix))]
fn changed_at(file: &Metadata) -> Option<SystemTime> {
    file.modified().ok()
}
