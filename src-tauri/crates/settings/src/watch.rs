//! Noticing that a file has changed. Folders are watched, as editors save by renaming.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::{
    SettingsError,
    paths::{absolute, folder_of},
    sources::Sources,
};

/// A save can be several steps; the file is read once they have stopped for this long.
const SETTLING: Duration = Duration::from_millis(150);
const MAX_LINKS: usize = 16;
const MAX_SOURCE_FOLDERS: usize = 4000;

enum Signal {
    Event(Event),
    Stop,
}

/// Watches until it is dropped.
pub struct Watcher {
    signals: Sender<Signal>,
}

impl Watcher {
    /// For a server's `watch` setting, which must not be empty.
    pub fn of_sources(
        patterns: &[PathBuf],
        on_change: impl Fn() + Send + 'static,
    ) -> Result<Self, SettingsError> {
        // A pattern that is no glob has failed its server already.
        let sources: Vec<_> = patterns.iter().flat_map(|pattern| Sources::new(pattern)).collect();
        let bases: Vec<_> = sources.iter().map(|sources| sources.base.clone()).collect();
        Self::start_with(bases.iter().map(PathBuf::as_path), sources, on_change)
    }

    pub(crate) fn start<'a>(
        files: impl Iterator<Item = &'a Path>,
        on_change: impl Fn() + Send + 'static,
    ) -> Result<Self, SettingsError> {
        Self::start_with(files, Vec::new(), on_change)
    }

    fn start_with<'a>(
        files: impl Iterator<Item = &'a Path>,
        sources: Vec<Sources>,
        on_change: impl Fn() + Send + 'static,
    ) -> Result<Self, SettingsError> {
        let files = files.map(absolute).collect::<Result<Vec<_>, _>>()?;
        let (signals, received) = mpsc::channel();
        let events = signals.clone();
        let backend =
            notify::recommended_watcher(move |event: notify::Result<Event>| match event {
                Ok(event) if event.kind.is_access() => {}
                // Sending fails only once the watcher has been dropped.
                Ok(event) => drop(events.send(Signal::Event(event))),
                Err(error) => tracing::warn!("watching the settings: {error}"),
            });
        let backend =
            backend.map_err(|cause| SettingsError::Watch { path: files[0].clone(), cause })?;
        let mut watch = Watch { files, sources, backend, entries: BTreeSet::new() };
        watch.aim()?;
        thread::spawn(move || watch.run(&received, on_change));
        Ok(Self { signals })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        drop(self.signals.send(Signal::Stop));
    }
}

struct Watch {
    files: Vec<PathBuf>,
    sources: Vec<Sources>,
    backend: RecommendedWatcher,
    /// The directory entries that decide what the files hold.
    entries: BTreeSet<PathBuf>,
}

impl Watch {
    fn run(mut self, signals: &Receiver<Signal>, on_change: impl Fn()) {
        let mut due: Option<Instant> = None;
        loop {
            let signal = match due.map(|due| due.checked_duration_since(Instant::now())) {
                None => signals.recv().map_err(RecvTimeoutError::from),
                Some(Some(remaining)) => signals.recv_timeout(remaining),
                Some(None) => Err(RecvTimeoutError::Timeout),
            };
            match signal {
                Ok(Signal::Event(event)) if self.concerns(&event) => {
                    due = Some(Instant::now() + SETTLING)
                }
                Ok(Signal::Event(_)) => {}
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    due = None;
                    if let Err(error) = self.aim() {
                        tracing::warn!("{error}");
                    }
                    on_change();
                }
            }
        }
    }

    fn concerns(&self, event: &Event) -> bool {
        let is_watched = |path: &PathBuf| {
            self.entries.iter().any(|entry| entry == path || folder_of(entry) == path)
                || self.sources.iter().any(|sources| sources.includes(path))
        };
        event.need_rescan() || event.paths.iter().any(is_watched)
    }

    /// Runs after every change too, as a link may lead elsewhere or a folder be a new one.
    fn aim(&mut self) -> Result<(), SettingsError> {
        let entries: BTreeSet<PathBuf> =
            self.files.iter().flat_map(|file| entries_behind(file)).collect();
        let earlier = std::mem::replace(&mut self.entries, entries);
        let folders: BTreeSet<&Path> = self.entries.iter().map(|entry| folder_of(entry)).collect();
        for stale in
            earlier.iter().map(|entry| folder_of(entry)).filter(|folder| !folders.contains(folder))
        {
            // A deleted folder has lost its watch already.
            drop(self.backend.unwatch(stale));
        }
        for sources in &self.sources {
            let inner = sources.folders(MAX_SOURCE_FOLDERS);
            if inner.len() == MAX_SOURCE_FOLDERS {
                let cause = notify::Error::generic("it holds too many folders; watch fewer");
                return Err(SettingsError::Watch { path: sources.base.clone(), cause });
            }
            for folder in inner {
                match self.backend.watch(&folder, RecursiveMode::NonRecursive) {
                    // A build can remove a folder just after it was listed.
                    Err(cause) if folder.exists() => {
                        return Err(SettingsError::Watch { path: folder, cause });
                    }
                    _ => {}
                }
            }
        }
        folders.into_iter().try_for_each(|folder| {
            let watched = self.backend.watch(folder, RecursiveMode::NonRecursive);
            watched.map_err(|cause| SettingsError::Watch { path: folder.to_owned(), cause })
        })
    }
}

/// The file's own entry, then that of each link's target.
fn entries_behind(file: &Path) -> impl Iterator<Item = PathBuf> {
    let follow =
        |entry: &PathBuf| nearest_entry(&folder_of(entry).join(fs::read_link(entry).ok()?));
    std::iter::successors(nearest_entry(file), follow).take(MAX_LINKS)
}

/// Where the file's folder is missing, the entry whose creation would be the first step to it.
fn nearest_entry(path: &Path) -> Option<PathBuf> {
    path.ancestors()
        .find_map(|step| Some(fs::canonicalize(step.parent()?).ok()?.join(step.file_name()?)))
}
