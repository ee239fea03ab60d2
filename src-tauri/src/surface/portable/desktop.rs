//! The window on the desktop of macOS or Windows.

use std::sync::LazyLock;

use parking_lot::Mutex;
use tauri::{UserAttentionType, WebviewWindow, WindowEvent, async_runtime};
use vitrine_host::api::WindowCommand;

use crate::{
    surface::{Notice, Pasted, stage},
    window::revival::Revival,
};

/// These engines always run web processes in the system's sandbox.
pub fn probe_sandbox() -> Result<(), String> {
    Ok(())
}

/// # Safety
///
/// It has no preconditions on this platform.
pub unsafe fn prepare() -> anyhow::Result<Option<String>> {
    #[cfg(windows)]
    super::engine::leave_own_console();
    Ok(probe_sandbox().err())
}

pub fn app_builder() -> tauri::Builder<tauri::Wry> {
    super::engine::watching_shell(revive)
}

fn revive(shell: &tauri::Webview) {
    static REVIVAL: LazyLock<Mutex<Revival>> = LazyLock::new(Mutex::default);
    stage::obey(WindowCommand::Place { placements: Vec::new() });
    let shell = shell.clone();
    async_runtime::spawn_blocking(move || {
        let address = async_runtime::block_on(REVIVAL.lock().after_crash());
        match address.and_then(|address| address.parse().ok()) {
            Some(address) => shell.navigate(address),
            None => shell.window().close(),
        }
    });
}

/// Tells `on_change` the size to open with next time, or `None` while the window is maximised.
pub fn follow_size(
    window: &WebviewWindow,
    on_change: impl Fn(Option<(i32, i32)>) + Send + 'static,
) -> tauri::Result<()> {
    let watched = window.clone();
    window.on_window_event(move |event| {
        let WindowEvent::Resized(size) = event else { return };
        let is = |state: tauri::Result<bool>| state.unwrap_or(false);
        if is(watched.is_maximized()) {
            on_change(None);
        } else if !is(watched.is_fullscreen())
            && !is(watched.is_minimized())
            && let Ok(scale) = watched.scale_factor()
        {
            on_change(Some(size.to_logical::<i32>(scale).into()));
        }
    });
    Ok(())
}

pub fn bring_forward(window: &WebviewWindow, _activation_token: Option<&str>) -> tauri::Result<()> {
    window.unminimize().and_then(|()| window.set_focus())
}

/// Bounces the icon in the Dock, or lights the button in the taskbar. `None` takes that back.
pub fn notify(window: &WebviewWindow, notice: Option<Notice>) -> tauri::Result<()> {
    window.request_user_attention(notice.map(|_| UserAttentionType::Informational))
}

/// These engines give the page copied files and pictures themselves.
pub fn read_clipboard(_take: impl FnOnce(Pasted)) {}

/// As the shell names its shortcuts. Shift is part of typing a symbol such as `+`.
pub fn key_name(modifier: &str, is_shifted: bool, key: char) -> String {
    let shift = if is_shifted && key.is_alphabetic() { "Shift+" } else { "" };
    format!("{modifier}+{shift}{key}")
}
