//! Starts the toolkit, and sets what holds for every webview, the shell's too.

use std::{
    env,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::anyhow;
use gtk::prelude::*;
use webkit2gtk::{
    CacheModel, ContextMenuAction, ContextMenuExt, ContextMenuItemExt, InputMethodContextExt,
    SettingsExt, WebContextExt, WebView, WebViewExt,
};

/// Opens the display. Returns why web processes will run outside the system's sandbox, if they will.
///
/// # Safety
///
/// It sets environment variables, so no other thread may exist.
pub unsafe fn prepare() -> anyhow::Result<Option<String>> {
    let set_default = |name: &str, value: &str| {
        if env::var_os(name).is_none() {
            // SAFETY: this is the only thread.
            unsafe { env::set_var(name, value) };
        }
    };
    // That renderer paints clipped views wrongly without a GPU, and nothing at all on some NVIDIA drivers.
    set_default("WEBKIT_DISABLE_DMABUF_RENDERER", "1");
    // To look for a GPU, WebKit loads the whole software GL driver into this process, which never draws with it.
    if !Path::new("/dev/dri").exists() {
        set_default("WEBKIT_WEB_RENDER_DEVICE_FILE", "/dev/null");
    }
    // A small heap would wait minutes for a full collection, and its garbage holds whole trees of elements.
    set_default("JSC_percentCPUPerMBForFullTimer", "0.01");
    // Left to itself, glibc keeps the room that large messages took.
    #[cfg(target_env = "gnu")]
    // SAFETY: this is the only thread.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20)
    };
    let sandbox_problem = probe_sandbox().err();
    if sandbox_problem.is_none() {
        // SAFETY: this is the only thread.
        unsafe { env::set_var("WEBKIT_FORCE_SANDBOX", "1") };
    }
    gtk::init().map_err(|_| {
        anyhow!(
            "There is no display to open the window on. Check DISPLAY or WAYLAND_DISPLAY, \
             or use `vitrine ask`, which needs none."
        )
    })?;
    // A blinking caret is most of an idle window's work. With blinking off WebKit redraws at every frame
    // instead, so the first blink is put off for days.
    if let Some(settings) = gtk::Settings::default() {
        settings.set_gtk_cursor_blink(true);
        settings.set_gtk_cursor_blink_time(i32::MAX);
    }
    Ok(sandbox_problem)
}

/// WebKit aborts the whole app if it is told to use a sandbox that cannot start, so try one first.
pub fn probe_sandbox() -> Result<(), String> {
    let missing = |program| format!("{program} is not installed");
    let bubblewrap = which::which("bwrap").map_err(|_| missing("bubblewrap"))?;
    which::which("xdg-dbus-proxy").map_err(|_| missing("xdg-dbus-proxy"))?;
    let output = Command::new(bubblewrap)
        .args(["--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-ipc"])
        .args(["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev", "true"])
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("bubblewrap cannot start: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    let reason = String::from_utf8_lossy(&output.stderr);
    Err(format!("this system does not let bubblewrap make a sandbox ({})", reason.trim()))
}

/// Takes the browser out of a webview: its caches, and all of its context menu but editing.
pub fn strip_browser(webview: &WebView) {
    if let Some(context) = webview.context() {
        context.set_cache_model(CacheModel::DocumentViewer);
    }
    if let Some(settings) = WebViewExt::settings(webview) {
        settings.set_enable_page_cache(false);
    }
    // wry turns it off. A page would then neither show a composition nor know that one is under way.
    if let Some(input_method) = webview.input_method_context() {
        input_method.set_enable_preedit(true);
    }
    webview.connect_context_menu(|_, menu, _, _| {
        for item in menu.items() {
            if !is_editing(item.stock_action()) {
                menu.remove(&item);
            }
        }
        menu.n_items() == 0
    });
    // An arrow key that the page leaves unused must not move the focus to another webview.
    webview.connect_focus(|_, direction| {
        use gtk::DirectionType::{TabBackward, TabForward};
        (!matches!(direction, TabForward | TabBackward)).into()
    });
}

/// WebKit goes by `LC_CTYPE`, which people set for their input method. Other programs go by the language of messages.
pub fn follow_system_language(webview: &WebView) {
    let names = gtk::glib::language_names();
    // Each is also listed without its encoding and variant.
    let plain = names.iter().map(|name| name.as_str()).filter(|name| !name.contains(['.', '@']));
    if let Some(context) = webview.context() {
        context.set_preferred_languages(&plain.collect::<Vec<_>>());
    }
}

fn is_editing(action: ContextMenuAction) -> bool {
    use ContextMenuAction::*;
    matches!(
        action,
        Cut | Copy
            | Paste
            | Delete
            | SelectAll
            | InsertEmoji
            | CopyLinkToClipboard
            | CopyImageToClipboard
    )
}
