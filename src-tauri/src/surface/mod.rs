//! The native surfaces: one webview for each view, laid over the shell.
//!
//! Whatever depends on the toolkit is in `platform`. It and `stage` run on the main thread.

mod bridge;
mod life;
#[cfg(target_os = "linux")]
mod linux;
mod navigation;
mod pixels;
#[cfg(any(not(target_os = "linux"), debug_assertions))]
mod portable;
mod stage;
#[cfg(unix)]
mod webkit;

pub mod platform {
    #[cfg(target_os = "linux")]
    pub use super::linux::*;
    #[cfg(not(target_os = "linux"))]
    pub use super::portable::*;
}

use std::{path::PathBuf, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use tokio::sync::{mpsc, oneshot};
use url::Url;
use vitrine_host::{
    api::{SurfaceId, WindowCommand},
    desktop::{Desktop, Page, SurfaceListener},
};

pub use self::stage::obey;

const SNAPSHOT_PATIENCE: Duration = Duration::from_secs(2);

#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only the icon calls there"))]
pub struct Notice {
    pub text: String,
    /// The label of the action that brings the window forward.
    pub action: String,
}

#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "the page reads these there"))]
pub enum Pasted {
    Files(Vec<PathBuf>),
    Png(Vec<u8>),
}

/// A call of [`Desktop`] on its way to the main thread.
pub enum Request {
    Create(SurfaceId, Url, SurfaceListener),
    Load(SurfaceId, Page),
    Post(SurfaceId, String),
    Snapshot(SurfaceId, oneshot::Sender<Vec<u8>>),
    Devtools(SurfaceId),
    Close(SurfaceId),
    /// With a name, a file to save; without, one to open.
    ChoosePath(Option<String>, oneshot::Sender<PathBuf>),
    Obey(WindowCommand),
}

pub type Requests = mpsc::UnboundedReceiver<Request>;

/// Every call joins one queue, even on the main thread. That keeps their order, and lets a listener call back.
#[derive(Clone)]
pub struct NativeDesktop {
    requests: mpsc::UnboundedSender<Request>,
    sandbox_problem: Option<String>,
}

impl NativeDesktop {
    pub fn new(sandbox_problem: Option<String>) -> (Self, Requests) {
        let (requests, queue) = mpsc::unbounded_channel();
        (Self { requests, sandbox_problem }, queue)
    }

    /// For where there is no shell to give commands.
    pub fn command(&self, command: WindowCommand) {
        self.send(Request::Obey(command));
    }

    fn send(&self, request: Request) {
        // The queue closes only when the window has gone, and every surface with it.
        self.requests.send(request).ok();
    }

    fn ask<T: Send + 'static>(
        &self,
        request: impl FnOnce(oneshot::Sender<T>) -> Request,
    ) -> BoxFuture<'static, Option<T>> {
        let (reply, answer) = oneshot::channel();
        self.send(request(reply));
        answer.map(Result::ok).boxed()
    }
}

impl Desktop for NativeDesktop {
    fn create_surface(&self, id: SurfaceId, proxy: Url, listener: SurfaceListener) {
        self.send(Request::Create(id, proxy, listener));
    }

    fn load(&self, id: SurfaceId, page: Page) {
        self.send(Request::Load(id, page));
    }

    fn post(&self, id: SurfaceId, message: String) {
        self.send(Request::Post(id, message));
    }

    fn snapshot(&self, id: SurfaceId) -> BoxFuture<'static, Option<Vec<u8>>> {
        self.ask(|reply| Request::Snapshot(id, reply))
    }

    fn open_devtools(&self, id: SurfaceId) {
        self.send(Request::Devtools(id));
    }

    fn close(&self, id: SurfaceId) {
        self.send(Request::Close(id));
    }

    fn choose_save_path(&self, file_name: String) -> BoxFuture<'static, Option<PathBuf>> {
        self.ask(|reply| Request::ChoosePath(Some(file_name), reply))
    }

    fn choose_open_path(&self) -> BoxFuture<'static, Option<PathBuf>> {
        self.ask(|reply| Request::ChoosePath(None, reply))
    }

    fn engine_version(&self) -> String {
        engine_version()
    }

    fn sandbox_problem(&self) -> Option<String> {
        self.sandbox_problem.clone()
    }
}

/// Needs no display.
pub fn engine_version() -> String {
    let name = cfg_select! {
        target_os = "linux" => "WebKitGTK",
        windows => "WebView2",
        _ => "WebKit",
    };
    format!("{name} {}", wry::webview_version().unwrap_or_else(|error| format!("({error})")))
}
