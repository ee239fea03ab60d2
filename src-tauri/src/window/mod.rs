//! The app's window: it joins the host, the shell's page and the native surfaces.

mod commands;
mod files;
mod second_launch;
mod size;

use std::{path::Path, sync::Arc};

use anyhow::Context;
use futures::FutureExt;
use parking_lot::Mutex;
use tauri::{AppHandle, Manager, RunEvent, WebviewUrl, WebviewWindowBuilder, WindowEvent};
use tokio::sync::Notify;
use vitrine_host::{Host, Mode, Opening, Options, api::Event};
use vitrine_settings::Paths;

use self::{
    commands::{EventSink, Link},
    second_launch::Launch,
    size::Size,
};
use crate::surface::{NativeDesktop, Requests, platform};

const SHELL: &str = "shell";

/// Runs until the user closes the window. It must be called on the main thread, before any other exists.
pub fn run(paths: Paths, opening: Opening) -> anyhow::Result<()> {
    let launch = Launch::new(&paths, opening);
    // SAFETY: there is no other thread yet.
    let sandbox_problem = unsafe { platform::prepare() }?;
    let runtime = tokio::runtime::Runtime::new()?;
    tauri::async_runtime::set(runtime.handle().clone());
    let entered = runtime.enter();

    let data_dir = &paths.data_dir;
    let (desktop, requests) = NativeDesktop::new(sandbox_problem);
    let events = Arc::new(EventSink::default());
    let mode = Mode::Window(Arc::new(desktop));
    let start = || {
        let events = events.clone();
        let events = Arc::new(move |event| events.send(event));
        Host::start(Options { paths: paths.clone(), mode: mode.clone(), events })
    };
    let Some(host) = runtime.block_on(launch.start_or_hand_over(data_dir, start))? else {
        return Ok(());
    };

    let app = tauri::Builder::default()
        .manage(Link::new(host.clone(), events.clone(), launch.opening.clone()))
        .invoke_handler(tauri::generate_handler![
            commands::subscribe,
            commands::host,
            commands::window,
            commands::desktop
        ])
        .build(tauri::generate_context!())?;
    let size = Arc::new(Mutex::new(Size::load(data_dir)));
    open_window(app.handle(), data_dir, size.clone(), requests, events)
        .context("The window could not open")?;

    let handle = app.handle().clone();
    let launches = launch.listen(data_dir, move |later| take_launch(&handle, later));
    let launches = async move {
        // Some file systems hold no sockets. The window is of use all the same.
        match launches {
            Ok(launches) => launches.await,
            Err(error) => tracing::warn!("A second launch cannot reach this window: {error:#}"),
        }
    };

    let closing = Arc::new(Notify::new());
    runtime.spawn(shut_down_when_asked(app.handle().clone(), host, closing.clone(), launches));
    app.run_return(move |_, event| {
        if let RunEvent::WindowEvent { event: WindowEvent::CloseRequested { api, .. }, .. } = event
        {
            api.prevent_close();
            closing.notify_one();
        }
    });
    size.lock().save(data_dir);
    drop(entered);
    // A task that blocks, on a locked keyring say, must not keep the process alive.
    runtime.shutdown_background();
    Ok(())
}

fn open_window(
    app: &AppHandle,
    data_dir: &Path,
    size: Arc<Mutex<Size>>,
    requests: Requests,
    events: Arc<EventSink>,
) -> anyhow::Result<()> {
    let Size { width, height, maximized } = *size.lock();
    let window = WebviewWindowBuilder::new(app, SHELL, WebviewUrl::default())
        .title("Vitrine")
        .inner_size(width.into(), height.into())
        .maximized(maximized)
        .min_inner_size(420.0, 480.0)
        .prevent_overflow()
        .data_directory(std::path::absolute(data_dir.join("shell"))?)
        // The accessibility tests reach the page through WebKit's remote inspector, in debug builds alone.
        .devtools(
            cfg!(debug_assertions) && std::env::var_os("WEBKIT_INSPECTOR_HTTP_SERVER").is_some(),
        )
        .on_navigation(|url| url.scheme() == "tauri" && matches!(url.path(), "" | "/"))
        .build()?;
    platform::follow_size(&window.gtk_window()?, move |free| {
        let mut size = size.lock();
        match free {
            Some((width, height)) => *size = Size { width, height, maximized: false },
            None => size.maximized = true,
        }
    });
    let drops = events.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::DragDrop(drag) = event {
            files::on_drag(drag, &drops);
        }
    });
    window.with_webview(move |shell| {
        let on_input = move |input| events.send(Event::SurfaceInput { input });
        if let Err(error) = platform::attach(shell.inner(), requests, on_input) {
            tracing::error!("Views cannot be shown: {error:#}");
        }
    })?;
    Ok(())
}

fn take_launch(app: &AppHandle, Launch { opening, activation_token, .. }: Launch) {
    app.state::<Link>().open(opening);
    let shell = app.get_webview_window(SHELL);
    let bring_forward = move || {
        if let Some(window) = shell.and_then(|shell| shell.gtk_window().ok()) {
            platform::bring_forward(&window, activation_token.as_deref());
        }
    };
    app.run_on_main_thread(bring_forward).ok();
}

/// The event loop runs on meanwhile, so that views get their teardown.
async fn shut_down_when_asked(
    app: AppHandle,
    host: Host,
    closing: Arc<Notify>,
    launches: impl Future<Output = ()>,
) {
    // A window that is closing takes no more launches: they wait, and open their own.
    tokio::select! {
        () = launches.then(|()| std::future::pending()) => {}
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
pub async fn termination() -> std::io::Result<()> {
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
