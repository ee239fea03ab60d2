//! The app's window: it joins the host, the shell's page and the native surfaces.

mod commands;

use std::{path::Path, sync::Arc};

use anyhow::Context;
use tauri::{AppHandle, Manager, RunEvent, WebviewUrl, WebviewWindowBuilder, WindowEvent};
use tokio::sync::Notify;
use vitrine_host::{Host, Mode, Opening, Options, api::Event};
use vitrine_settings::Paths;

use self::commands::{EventSink, Link};
use crate::surface::{NativeDesktop, Requests, platform};

/// Runs until the user closes the window. It must be called on the main thread, before any other exists.
pub fn run(paths: Paths, opening: Opening) -> anyhow::Result<()> {
    // SAFETY: there is no other thread yet.
    let sandbox_problem = unsafe { platform::prepare() }?;
    let runtime = tokio::runtime::Runtime::new()?;
    tauri::async_runtime::set(runtime.handle().clone());
    let entered = runtime.enter();

    let web_data = paths.data_dir.join("shell");
    let (desktop, requests) = NativeDesktop::new(sandbox_problem);
    let events = Arc::new(EventSink::default());
    let host = Host::start(Options {
        paths,
        mode: Mode::Window(Arc::new(desktop)),
        events: Arc::new({
            let events = events.clone();
            move |event| events.send(event)
        }),
    })?;

    let app = tauri::Builder::default()
        .manage(Link::new(host.clone(), events.clone(), opening))
        .invoke_handler(tauri::generate_handler![
            commands::subscribe,
            commands::host,
            commands::window
        ])
        .build(tauri::generate_context!())?;
    open_window(app.handle(), &web_data, requests, events).context("The window could not open")?;

    let closing = Arc::new(Notify::new());
    runtime.spawn(shut_down_when_asked(app.handle().clone(), host, closing.clone()));
    app.run_return(move |_, event| {
        if let RunEvent::WindowEvent { event: WindowEvent::CloseRequested { api, .. }, .. } = event
        {
            api.prevent_close();
            closing.notify_one();
        }
    });
    drop(entered);
    // A task that blocks, on a locked keyring say, must not keep the process alive.
    runtime.shutdown_background();
    Ok(())
}

fn open_window(
    app: &AppHandle,
    web_data: &Path,
    requests: Requests,
    events: Arc<EventSink>,
) -> anyhow::Result<()> {
    let window = WebviewWindowBuilder::new(app, "shell", WebviewUrl::default())
        .title("Vitrine")
        .inner_size(1100.0, 780.0)
        .min_inner_size(420.0, 480.0)
        .prevent_overflow()
        .data_directory(std::path::absolute(web_data)?)
        .disable_drag_drop_handler()
        .devtools(false)
        .on_navigation(|url| url.scheme() == "tauri" && matches!(url.path(), "" | "/"))
        .build()?;
    window.with_webview(move |shell| {
        let on_input = move |input| events.send(Event::SurfaceInput { input });
        if let Err(error) = platform::attach(shell, requests, on_input) {
            tracing::error!("Views cannot be shown: {error:#}");
        }
    })?;
    Ok(())
}

/// The event loop runs on meanwhile, so that views get their teardown.
async fn shut_down_when_asked(app: AppHandle, host: Host, closing: Arc<Notify>) {
    tokio::select! {
        () = closing.notified() => {}
        Ok(()) = termination() => {}
    }
    for window in app.webview_windows().values() {
        window.hide().ok();
    }
    host.shutdown().await;
    app.exit(0);
}

#[cfg(unix)]
async fn termination() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hang_up = signal(SignalKind::hangup())?;
    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
        _ = hang_up.recv() => {}
    }
    Ok(())
}
