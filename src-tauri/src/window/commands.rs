//! The Tauri commands. Only the shell's webview has a way to them.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use tauri::{State, ipc::Channel};
use vitrine_host::{
    Host, Opening,
    api::{Command, Event, Problem, WindowCommand},
};

use crate::surface::platform;

/// Passes events to the shell's page, once it listens.
#[derive(Default)]
pub struct EventSink(Mutex<Option<Channel<Event>>>);

impl EventSink {
    pub fn send(&self, event: Event) {
        // The channel numbers its events, and the page takes them in that order.
        if let Some(Err(error)) = self.0.lock().as_ref().map(|channel| channel.send(event)) {
            tracing::debug!("An event did not reach the shell: {error}");
        }
    }
}

pub struct Link {
    host: Host,
    events: Arc<EventSink>,
    /// What the command line asked for, until the shell is there to show it.
    opening: Mutex<Option<Opening>>,
}

impl Link {
    pub fn new(host: Host, events: Arc<EventSink>, opening: Opening) -> Self {
        Self { host, events, opening: Mutex::new(Some(opening)) }
    }
}

#[tauri::command]
pub fn subscribe(link: State<'_, Link>, events: Channel<Event>) {
    *link.events.0.lock() = Some(events);
}

#[tauri::command]
pub async fn host(link: State<'_, Link>, command: Command) -> Result<Value, Problem> {
    let announces = matches!(command, Command::announce {});
    let reply = link.host.run(command).await;
    if let Some(opening) = link.opening.lock().take_if(|_| announces) {
        let host = link.host.clone();
        tokio::spawn(async move { host.open(opening).await });
    }
    reply
}

/// Tauri runs a command that is not `async` on the main thread, with no hop.
#[tauri::command]
pub fn window(command: WindowCommand) {
    platform::obey(command);
}
