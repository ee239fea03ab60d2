//! The Tauri commands. Only the shell's webview has a way to them.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use tauri::{State, WebviewWindow, ipc::Channel};
use vitrine_host::{
    Host, Opening,
    api::{Command, DesktopCommand, Event, Problem, WindowCommand},
};

use super::files;
use crate::surface::{self, Notice, platform};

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
    openings: Mutex<Option<Vec<Opening>>>,
}

impl Link {
    pub fn new(host: Host, events: Arc<EventSink>, opening: Opening) -> Self {
        Self { host, events, openings: Mutex::new(Some(vec![opening])) }
    }

    pub fn open(&self, opening: Opening) {
        if let Some(waiting) = self.openings.lock().as_mut() {
            return waiting.push(opening);
        }
        let host = self.host.clone();
        tokio::spawn(async move { host.open(opening).await });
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
    let waiting = link.openings.lock().take_if(|_| announces);
    waiting.into_iter().flatten().for_each(|opening| link.open(opening));
    reply
}

/// Tauri runs a command that is not `async` on the main thread, with no hop.
#[tauri::command]
pub fn window(command: WindowCommand) {
    surface::obey(command);
}

#[tauri::command]
pub fn desktop(
    link: State<'_, Link>,
    shell: WebviewWindow,
    command: DesktopCommand,
) -> tauri::Result<()> {
    match command {
        DesktopCommand::Notify { text, action } => {
            platform::notify(&shell, Some(Notice { text, action }))?;
        }
        DesktopCommand::WithdrawNotification => platform::notify(&shell, None)?,
        DesktopCommand::PasteFiles => files::paste(link.events.clone()),
        DesktopCommand::Quit => shell.close()?,
    }
    Ok(())
}
