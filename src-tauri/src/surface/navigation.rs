//! Where a view's frames may go, on any platform.

use std::cell::Cell;

use vitrine_host::desktop::{SurfaceEvent, SurfaceListener};

use super::bridge::{Bridge, OWN_URLS, VIEW_URL, WRAPPER_URL};

#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "wry does not tell the cause"))]
pub enum Cause {
    Form,
    Reload,
    Other,
}

pub struct Navigations {
    bridge: Bridge,
    listener: SurfaceListener,
    wrapper_requested: Cell<bool>,
}

impl Navigations {
    pub fn new(bridge: &Bridge, listener: &SurfaceListener) -> Self {
        Self { bridge: bridge.clone(), listener: listener.clone(), wrapper_requested: false.into() }
    }

    /// If it does, the page will be served.
    pub fn allow(&self, url: &str, cause: Cause) -> bool {
        let allowed = match url {
            WRAPPER_URL => !self.wrapper_requested.replace(true),
            url => frame_may_load(url, cause),
        };
        if allowed && url.starts_with(OWN_URLS) {
            self.bridge.expect_request(url);
        }
        allowed
    }

    pub fn report_refusal(&self, url: String) {
        // A form with no action of its own has nowhere to go, and nothing to report.
        if !url.starts_with(OWN_URLS) {
            (self.listener)(SurfaceEvent::NavigationBlocked(url));
        }
    }
}

/// The parent's `frame-src` has passed the URL by now, so one on the web is for a declared nested frame.
fn frame_may_load(url: &str, cause: Cause) -> bool {
    let Some(path) = url.strip_prefix(VIEW_URL) else {
        let schemes = ["https:", "http:", "about:", "blob:", "data:"];
        return !url.starts_with(OWN_URLS) && schemes.iter().any(|it| url.starts_with(it));
    };
    // A router may have moved the view to any path, where it can still reload or follow a fragment.
    match cause {
        Cause::Form => false,
        Cause::Reload => true,
        Cause::Other => path.is_empty() || path.contains('#'),
    }
}
