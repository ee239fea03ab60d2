//! How long a view may take over its handshake, and what is blamed if it never comes.

use std::time::Duration;

use tokio::time::Instant;
use vitrine_apps::{Finding, HandshakeStep};

const LOADING_PATIENCE: Duration = Duration::from_secs(20);
/// Counted from the page's load event.
const LOADED_PATIENCE: Duration = Duration::from_secs(4);
/// The same, once something has gone wrong that would explain the silence.
const SUSPICIOUS_PATIENCE: Duration = Duration::from_secs(1);

pub struct Watchdog {
    /// When the view is reported as failed.
    deadline: Option<Instant>,
    suspect: Option<Finding>,
    has_loaded: bool,
    has_given_up: bool,
}

impl Watchdog {
    pub fn start() -> Self {
        let deadline = Some(Instant::now() + LOADING_PATIENCE);
        Self { deadline, suspect: None, has_loaded: false, has_given_up: false }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    pub fn stop(&mut self) {
        (self.deadline, self.suspect, self.has_given_up) = (None, None, false);
    }

    pub fn page_loaded(&mut self) {
        self.has_loaded = true;
        self.hasten();
    }

    /// For a view that was too busy to speak.
    pub fn extend(&mut self) {
        self.deadline = self.deadline.map(|due| due.max(Instant::now() + LOADED_PATIENCE));
    }

    /// The first fault is blamed, except that a block is the likelier cause of a script error than its effect.
    pub fn suspect(&mut self, finding: &Finding) {
        let is_error = |finding: &Finding| matches!(finding, Finding::ScriptError { .. });
        if self.suspect.as_ref().is_none_or(|first| is_error(first) && !is_error(finding)) {
            self.suspect = Some(finding.clone());
        }
        self.hasten();
    }

    /// Gives the reason why `step` never came.
    pub fn give_up(&mut self, step: HandshakeStep) -> Finding {
        (self.deadline, self.has_given_up) = (None, true);
        self.suspect.clone().unwrap_or(Finding::NoHandshake { step })
    }

    fn hasten(&mut self) {
        if self.has_loaded {
            let patience =
                if self.suspect.is_some() { SUSPICIOUS_PATIENCE } else { LOADED_PATIENCE };
            self.deadline = self.deadline.map(|due| due.min(Instant::now() + patience));
        }
    }
}
