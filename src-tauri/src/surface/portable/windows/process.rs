//! A view's browser process and its folder, and our own console.

use std::{
    fs, io,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use webview2_com::{
    Microsoft::Web::WebView2::Win32::{
        COREWEBVIEW2_PROCESS_FAILED_KIND_BROWSER_PROCESS_EXITED,
        COREWEBVIEW2_PROCESS_FAILED_KIND_RENDER_PROCESS_EXITED, ICoreWebView2,
        ICoreWebView2Environment, ICoreWebView2Environment8,
    },
    ProcessFailedEventHandler,
};
use windows::{
    Win32::System::{
        Console::{FreeConsole, GetConsoleProcessList},
        ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS},
        Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION},
    },
    core::{Interface, Owned, Result},
};

const REMOVAL_TRIES: u32 = 30;

/// A browser's folder. The page is in private mode, so nothing of it is written there.
pub struct Profile(PathBuf);

impl Profile {
    pub fn new() -> io::Result<Self> {
        Ok(Self(tempfile::TempDir::with_prefix("vitrine-view-")?.keep()))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }
}

impl Drop for Profile {
    /// The browser holds files open until it has ended.
    fn drop(&mut self) {
        let folder = std::mem::take(&mut self.0);
        thread::spawn(move || {
            (0..REMOVAL_TRIES).any(|_| {
                thread::sleep(Duration::from_secs(1));
                fs::remove_dir_all(&folder).is_ok()
            })
        });
    }
}

/// An app that calls `on_crash` when the shell's web process has ended.
pub fn watching_shell(on_crash: fn(&tauri::Webview)) -> tauri::Builder<tauri::Wry> {
    let plugin = tauri::plugin::Builder::<_, ()>::new("revival").on_webview_ready(move |shell| {
        let watching = shell.clone().with_webview(move |native| {
            // SAFETY: it only reads.
            let webview = unsafe { native.controller().CoreWebView2() };
            webview.and_then(|webview| watch(&webview, move || on_crash(&shell))).ok();
        });
        watching.ok();
    });
    tauri::Builder::default().plugin(plugin.build())
}

pub fn watch(webview: &ICoreWebView2, on_crash: impl Fn() + 'static) -> Result<()> {
    let on_failure = ProcessFailedEventHandler::create(Box::new(move |_, failure| {
        let Some(failure) = failure else { return Ok(()) };
        let mut kind = Default::default();
        // SAFETY: it writes one number.
        unsafe { failure.ProcessFailedKind(&mut kind) }?;
        // The browser replaces its other processes itself.
        if kind == COREWEBVIEW2_PROCESS_FAILED_KIND_BROWSER_PROCESS_EXITED
            || kind == COREWEBVIEW2_PROCESS_FAILED_KIND_RENDER_PROCESS_EXITED
        {
            on_crash();
        }
        Ok(())
    }));
    // SAFETY: the webview keeps the handler.
    unsafe { webview.add_ProcessFailed(&on_failure, &mut 0) }
}

/// The private bytes of the browser and of all that it has started.
pub fn memory(environment: &ICoreWebView2Environment) -> Result<u64> {
    let (mut count, mut id, mut bytes) = (0, 0, 0);
    // SAFETY: each call writes one number.
    unsafe {
        let processes = environment.cast::<ICoreWebView2Environment8>()?.GetProcessInfos()?;
        processes.Count(&mut count)?;
        for index in 0..count {
            processes.GetValueAtIndex(index)?.ProcessId(&mut id)?;
            bytes += private_bytes(id as u32).unwrap_or(0);
        }
    }
    Ok(bytes)
}

fn private_bytes(id: u32) -> Result<u64> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is ours to close, and the size is that of the buffer.
    unsafe {
        let process = Owned::new(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, id)?);
        GetProcessMemoryInfo(*process, &mut counters, size_of::<PROCESS_MEMORY_COUNTERS>() as u32)?;
    }
    Ok(counters.PagefileUsage as u64)
}

/// The program has commands too, so Windows gives it a console. One that no shell shares is of no use to the window.
pub fn leave_own_console() {
    // SAFETY: the call is given the buffer's length, and writing to a freed console does nothing.
    unsafe {
        if GetConsoleProcessList(&mut [0; 2]) == 1 {
            FreeConsole().ok();
        }
    }
}
