//! Files that the user drops or pastes. WebKitGTK gives a page neither, so they are read here.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::ensure;
use base64::{Engine, engine::general_purpose::STANDARD};
use tauri::DragDropEvent;
use vitrine_host::api::{Event, MAX_ATTACHMENTS, MAX_OFFERED_BYTES};

use super::commands::EventSink;
use crate::surface::{Pasted, platform};

pub fn on_drag(event: &DragDropEvent, events: &Arc<EventSink>) {
    match event {
        DragDropEvent::Enter { paths, .. } => {
            events.send(Event::Dragging { files: paths.iter().any(|path| path.is_absolute()) });
        }
        DragDropEvent::Drop { paths, .. } => {
            events.send(Event::Dragging { files: false });
            // A dragged link comes as a path too, but not as an absolute one.
            offer(
                paths.iter().filter(|path| path.is_absolute()).cloned().collect(),
                events.clone(),
            );
        }
        DragDropEvent::Leave => events.send(Event::Dragging { files: false }),
        _ => {}
    }
}

pub fn paste(events: Arc<EventSink>) {
    platform::read_clipboard(move |pasted| match pasted {
        Pasted::Files(paths) => offer(paths, events),
        Pasted::Png(bytes) => send("image.png".into(), Ok(bytes), &events),
    });
}

fn offer(paths: Vec<PathBuf>, events: Arc<EventSink>) {
    tauri::async_runtime::spawn_blocking(move || {
        // One more than fits, so that the shell says that there were too many.
        for path in paths.iter().take(MAX_ATTACHMENTS + 1) {
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
            send(name.into(), read(path), &events);
        }
    });
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    ensure!(fs::metadata(path)?.is_file(), "it is a folder or a device, not a file");
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(MAX_OFFERED_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn send(name: String, bytes: anyhow::Result<Vec<u8>>, events: &EventSink) {
    let refuse =
        |reason| Event::Problem { message: format!("{name} cannot be attached: {reason}.") };
    events.send(match bytes {
        Ok(bytes) if bytes.len() > MAX_OFFERED_BYTES => {
            refuse(format!("it is larger than {} MB", MAX_OFFERED_BYTES / 1_000_000))
        }
        Ok(bytes) => Event::FileOffered { name, base64: STANDARD.encode(bytes) },
        Err(error) => refuse(error.to_string()),
    });
}
