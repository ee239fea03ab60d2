//! The inspector, and `vitrine test`. While neither runs, every tap here is the load of one flag.
//!
//! The `taps` feed the `timeline` and the notes on each view, from which `review` makes the issues.
//! Whatever leaves this module has passed `secrets`.

mod commands;
mod review;
mod secrets;
mod taps;
mod testing;
mod timeline;

use std::{
    collections::HashMap,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Instant,
};

use parking_lot::Mutex;
use tokio::sync::watch;
use vitrine_apps::{Capability, Finding, review::Issue};

pub use self::testing::{Tested, Testing};
use crate::api::ViewId;

/// Of each kind, for one view.
const MAX_NOTES: usize = 200;

#[derive(Default)]
pub struct Inspector {
    is_on: AtomicBool,
    recording: Mutex<Recording>,
    /// Ticks with each message, and when it is turned on or off.
    changed: watch::Sender<()>,
}

#[derive(Default)]
struct Recording {
    timeline: timeline::Timeline,
    notes: HashMap<ViewId, Notes>,
    /// What was wrong with the last read of a server's view, by the server and the URI.
    reads: HashMap<(String, String), Option<Issue>>,
    withheld: HashMap<ViewId, Vec<Capability>>,
}

/// What one load of a view has done, beyond what its frame shows.
#[derive(Default, Clone)]
pub struct Notes {
    findings: Vec<Finding>,
    /// Its requests that were refused: the method and the reason.
    refusals: Vec<(String, String)>,
    tallest: f64,
    unnamed_controls: Vec<String>,
    pub ignored_teardown: bool,
    last_message: Option<Instant>,
}

impl Notes {
    pub fn add(&mut self, finding: &Finding) {
        add_once(&mut self.findings, finding);
    }
}

fn add_once<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) {
    if list.len() < MAX_NOTES && !list.contains(item) {
        list.push(item.clone());
    }
}

impl Inspector {
    pub fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    pub fn note(&self, view: ViewId, change: impl FnOnce(&mut Notes)) {
        if self.is_on() {
            change(self.recording.lock().notes.entry(view).or_default());
        }
    }

    fn notes(&self, view: ViewId) -> Notes {
        self.recording.lock().notes.get(&view).cloned().unwrap_or_default()
    }
}
