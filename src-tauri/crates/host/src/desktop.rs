//! What the host needs of a window. The command line runs without one.

use std::{path::PathBuf, sync::Arc};

use futures::future::BoxFuture;
use serde_json::Value;
use url::Url;
use vitrine_apps::Permission;

use crate::api::SurfaceId;

/// Called from any thread. Calls for one surface take effect in the order they were made.
pub trait Desktop: Send + Sync {
    /// Starts a hidden webview, with a process and storage of its own, that holds the empty wrapper page.
    /// All its network traffic goes to `proxy`.
    fn create_surface(&self, id: SurfaceId, proxy: Url, listener: SurfaceListener);
    /// Gives a surface its view. Called once, perhaps before the wrapper has loaded.
    fn load(&self, id: SurfaceId, page: Page);
    /// Posts JSON to the view.
    fn post(&self, id: SurfaceId, message: String);
    /// A PNG of the view, if one can be had quickly.
    fn snapshot(&self, id: SurfaceId) -> BoxFuture<'static, Option<Vec<u8>>>;
    /// Shows the engine's developer tools for a view, in a window of their own.
    fn open_devtools(&self, id: SurfaceId);
    /// Ends the webview and its processes, even if it hangs.
    fn close(&self, id: SurfaceId);
    /// Shows a save dialog. `None` if the user cancels.
    fn choose_save_path(&self, file_name: String) -> BoxFuture<'static, Option<PathBuf>>;
    /// The same for a file that exists.
    fn choose_open_path(&self) -> BoxFuture<'static, Option<PathBuf>>;
    /// The web engine's name and version.
    fn engine_version(&self) -> String;
    /// Why web processes run outside the system's sandbox, if they do.
    fn sandbox_problem(&self) -> Option<String>;
}

/// Bound to one webview, which is what gives a message its identity. It never blocks.
pub type SurfaceListener = Arc<dyn Fn(SurfaceEvent) + Send + Sync>;

pub struct Page {
    pub html: Arc<str>,
    /// To be sent as a header.
    pub csp: String,
    pub permissions: Vec<Permission>,
    /// The argument of the prelude, which runs before the view's own code.
    pub prelude: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub enum SurfaceEvent {
    /// Whatever the view or its wrapper posted, as JSON text.
    Message(String),
    /// The user clicked or typed in it. This comes from the toolkit, so a view cannot forge it.
    Touched,
    /// Its slot has this size, in the view's CSS pixels.
    Resized {
        width: u32,
        height: u32,
    },
    Responsive(bool),
    /// The view tried to leave its page and was held back. The engine may name only the origin.
    NavigationBlocked(String),
    Crashed,
    OutOfMemory,
    CouldNotStart(String),
}
