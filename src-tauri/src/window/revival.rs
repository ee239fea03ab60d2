//! What to do when the shell's web process dies. The host has all the state, and a new page asks for it.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use super::SHELL_URL;
use crate::surface::platform;

/// A page that lasted this long was not killed by what it showed.
const SOUND_LIFE: Duration = Duration::from_secs(60);
/// The shell then leaves the last chat shut.
const WITHOUT_CHAT: &str = "?afresh";

#[derive(Default)]
pub struct Revival {
    loaded_at: Cell<Option<Instant>>,
    crashes_in_a_row: Cell<u32>,
}

impl Revival {
    /// Gives the address to load, or nothing if the user would rather quit.
    pub async fn after_crash(&self) -> Option<String> {
        let was_brief = self.loaded_at.get().is_some_and(|time| time.elapsed() < SOUND_LIFE);
        let crashes = if was_brief { self.crashes_in_a_row.get() + 1 } else { 1 };
        tracing::warn!("The shell's web process ended, {crashes} in a row.");
        let query = match crashes {
            ..=2 => "",
            3 => WITHOUT_CHAT,
            _ => user_persists().await.then_some(WITHOUT_CHAT)?,
        };
        self.crashes_in_a_row.set(crashes);
        self.loaded_at.set(Some(Instant::now()));
        Some(format!("{SHELL_URL}/{query}"))
    }
}

async fn user_persists() -> bool {
    let text = "Your chats are saved, and any reply that is under way goes on.";
    platform::choose("The window keeps crashing", text, &["Quit", "Try again"]).await == Some(1)
}
