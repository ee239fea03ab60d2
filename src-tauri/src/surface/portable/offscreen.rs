//! Surfaces for `vitrine test`. These engines draw nothing in a hidden window, so this one shows.

use anyhow::Context;
use tauri::{WebviewUrl, WebviewWindowBuilder};
use vitrine_apps::{Environment, MAX_INLINE_HEIGHT};

use crate::surface::Requests;

#[cfg(not(target_os = "linux"))]
pub struct Offscreen;

#[cfg(not(target_os = "linux"))]
impl Offscreen {
    /// # Safety
    ///
    /// It has no preconditions on this platform.
    pub unsafe fn open() -> anyhow::Result<Self> {
        Ok(Self)
    }

    pub fn serve_until<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
        requests: Requests,
        environment: &Environment,
    ) -> anyhow::Result<T> {
        serve_until(work, requests, environment)
    }
}

/// Serves `requests` on this thread until `work` is done.
pub fn serve_until<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
    requests: Requests,
    environment: &Environment,
) -> anyhow::Result<T> {
    let app = tauri::Builder::default().build(crate::tauri_context())?;
    let blank = WebviewUrl::External("about:blank".parse()?);
    let window = WebviewWindowBuilder::new(&app, "stand", blank)
        .title("vitrine test")
        .inner_size(environment.inline_width.into(), MAX_INLINE_HEIGHT.into())
        .incognito(true)
        .focused(false)
        .always_on_top(true)
        .closable(false)
        .build()?;
    // A click would count as the user's word.
    window.set_ignore_cursor_events(true)?;
    super::attach(&window, requests, drop)?;
    let (done, outcome) = std::sync::mpsc::channel();
    let handle = app.handle().clone();
    tauri::async_runtime::spawn(async move {
        done.send(work.await).ok();
        handle.exit(0);
    });
    app.run_return(|_, _| {});
    outcome.try_recv().context("the test's window was closed")
}
