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
};

/// A save can be several steps; the file is read once they have stopped for this long.
const SETTLING: Duration = Duration::from_millis(150);
const MAX_LINKS: usize = 16;

enum Signal {
    Event(Event),
    Stop,
}

/// Watches until it is dropped.
pub struct Watcher {
    signals: Sender<Signal>,
}

impl Watcher {
    pub(crate) fn start<'a>(
        files: impl Iterator<Item = &'a Path>,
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
        let mut watch = Watch { files, backend, entries: BTreeSet::new() };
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
