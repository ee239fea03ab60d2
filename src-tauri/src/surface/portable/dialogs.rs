//! The system's own dialogs on macOS and Windows.

use std::{path::PathBuf, time::Duration};

use rfd::{AsyncMessageDialog, MessageButtons, MessageDialog, MessageDialogResult, MessageLevel};
use tauri::{Manager, WebviewWindow};
use tokio::sync::oneshot;

pub fn choose_path(window: &WebviewWindow, save_as: Option<String>, to: oneshot::Sender<PathBuf>) {
    let mut dialog = rfd::AsyncFileDialog::new().set_parent(window);
    if let Ok(downloads) = window.path().download_dir() {
        dialog = dialog.set_directory(downloads);
    }
    tauri::async_runtime::spawn(async move {
        let chosen = match save_as {
            Some(file_name) => dialog.set_file_name(file_name).save_file().await,
            None => dialog.pick_file().await,
        };
        chosen.map(|file| to.send(file.path().to_owned()))
    });
}

/// For before the window's event loop runs. Returns once the box is closed.
pub fn alert(title: &str, text: &str, _patience: Option<Duration>) {
    MessageDialog::new()
        .set_level(MessageLevel::Error)
        .set_title(title)
        .set_description(text)
        .show();
}

/// Gives the index of the button that was chosen, unless the box was closed.
pub async fn choose(title: &str, text: &str, buttons: &[&str; 2]) -> Option<usize> {
    let [cancel, confirm] = buttons.map(str::to_owned);
    let dialog = AsyncMessageDialog::new()
        .set_level(MessageLevel::Error)
        .set_title(title)
        .set_description(text)
        .set_buttons(MessageButtons::OkCancelCustom(confirm, cancel));
    let MessageDialogResult::Custom(label) = dialog.show().await else { return None };
    buttons.iter().position(|button| *button == label)
}
