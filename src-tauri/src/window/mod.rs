//! The app's window: it joins the host, the shell's page and the native surfaces.

mod commands;
mod files;
#[cfg_attr(unix, path = "mailbox/unix.rs")]
#[cfg_attr(windows, path = "mailbox/windows.rs")]
mod mailbox;
mod refusal;
pub mod revival;
mod second_launch;
mod size;
mod termination;

use std::{path::Path, sync::Arc};

use anyhow::Context;
use futures::FutureExt;
use parking_lot::Mutex;
use tauri::{AppHandle, Manager, RunEvent, WebviewUrl, WebviewWindowBuilder, WindowEvent};
use tokio::sync::Notify;
use url::Position;
use vitrine_host::{Host, Mode, Opening, Options, api::Event};
use vitrine_settings::Paths;

pub use self::termination::termination;
use self::{
    commands::{EventSink, Link},
    second_launch::Launch,
    size::Size,
};
use crate::surface::{NativeDesktop, Requests, platform};

const SHELL: &str = "shell";
pub const SHELL_URL: &str =
    if cfg!(windows) { "http://tauri.localhost" } else { "tauri://localhost" };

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
    let started = runtime.block_on(launch.start_or_hand_over(data_dir, start));
    let Some(host) = started.inspect_err(refusal::explain)? else {
        return Ok(());
    };

    let app = platform::app_builder()
        .manage(Link::new(host.clone(), events.clone(), launch.opening.clone()))
        .invoke_handler(tauri::generate_handler![
            commands::subscribe,
            commands::host,
            commands::window,
            commands::desktop
        ])
        .build(crate::tauri_context())?;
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
    runtime.spawn(shut_down_when_asked(
        app.handle().clone(),
        host.clone(),
        closing.clone(),
        launches,
    ));
    let (tasks, data_dir) = (runtime.handle().clone(), data_dir.clone());
    let mut is_shut_down = false;
    app.run_return(move |_, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::CloseRequested { api, .. }, .. } => {
            api.prevent_close();
            closing.notify_one();
        }
        RunEvent::ExitRequested { .. } => is_shut_down = true,
        // Quit on macOS, and logging out of Windows, come straight here and may not return.
        RunEvent::Exit => {
            size.lock().save(&data_dir);
            if !is_shut_down {
                tasks.block_on(host.shutdown());
            }
        }
        _ => {}
    });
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
        .on_navigation(|url| {
            &url[..Position::BeforePath] == SHELL_URL && matches!(url.path(), "" | "/")
        })
        .build()?;
    platform::follow_size(&window, move |free| {
        let mut size = size.lock();
        match free {
            Some((width, height)) => *size = Size { width, height, maximized: false },
            None => size.maximized = true,
        }
    })?;
    let drops = events.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::DragDrop(drag) = event {
            files::on_drag(drag, &drops);
        }
    });
    platform::attach(&window, requests, move |input| events.send(Event::SurfaceInput { input }))
}

fn take_launch(app: &AppHandle, Launch { opening, activation_token, .. }: Launch) {
    app.state::<Link>().open(opening);
    let shell = app.get_webview_window(SHELL);
    let bring_forward = move || {
        if let Some(shell) = shell {
            platform::bring_forward(&shell, activation_token.as_deref()).ok();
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
