//! Views: which are awake, and what each may say and do.
//!
//! The `registry` knows every view of this run, and `sleep` says which are awake. Each of those has a
//! `runner`, which gets it a `source`, access and a `surface`, and then hands its `bridge` to a `pump` until it ends.

mod actions;
mod bridge;
mod downloads;
mod feed;
mod handshake;
mod height;
mod inspection;
mod network;
mod pump;
mod registry;
mod requests;
mod runner;
mod saving;
mod sleep;
mod source;
mod surface;

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::watch;
use vitrine_apps::{CallFeed, Environment};

pub use self::{bridge::Bridge, feed::Feed, source::Source};
use crate::{Host, Mode, api::ViewId, desktop::Desktop};

#[derive(Default)]
pub struct Views {
    registry: Mutex<registry::Registry>,
    /// Ticks whenever a runner ends.
    run_ended: watch::Sender<()>,
    environment: watch::Sender<Option<Arc<Environment>>>,
    /// The calls that are still running. Any other call is in the store.
    feeds: Mutex<HashMap<ViewId, watch::Receiver<CallFeed>>>,
    surfaces: surface::Surfaces,
}

impl Host {
    pub(crate) fn desktop(&self) -> Option<&Arc<dyn Desktop>> {
        match &self.mode {
            Mode::Window(desktop) => Some(desktop),
            Mode::Test(testing) => testing.desktop.as_ref().ok(),
            _ => None,
        }
    }

    /// Passes a server's notification to those of its views that it concerns.
    pub(crate) fn tell_views(&self, server: &str, method: &str, params: &Value) {
        for bridge in self.views.bridges(|view| view.server == server) {
            let is_concerned = match method {
                "notifications/resources/updated" => params["uri"]
                    .as_str()
                    .is_some_and(|uri| bridge.subscriptions.lock().contains(uri)),
                _ => method.ends_with("/list_changed"),
            };
            if is_concerned {
                bridge.speak(|session| session.notify(method, params));
            }
        }
    }
}
