//! The portable surface's engine on X11, so that tests here can run what macOS and Windows use.
//!
//! Only debug builds have it. Keys do not reach such a view, as GTK takes it for another window.

use std::{env, path::PathBuf};

use gtk::{gdk::EventType, glib::Propagation, prelude::*};
use tauri::WebviewWindow;
use tokio::sync::oneshot;
use url::Url;
use vitrine_apps::Theme;
use vitrine_host::{api::SurfaceId, desktop::SurfaceEvent};
use webkit2gtk::{NetworkProxyMode, NetworkProxySettings, WebViewExt, WebsiteDataManagerExt};
use wry::{WebViewBuilder, WebViewExtUnix};

use super::{
    channel, devtools, engine, lockdown,
    process::{self, Processes},
    snapshot,
};
use crate::surface::{
    bridge::{Call, WRAPPER_URL},
    life::WhenDone,
    portable::Recipe,
    stage,
};

const CHOICE: &str = "VITRINE_TEST_SURFACE";
/// Stands for an engine that goes round its proxy to reach this machine.
const UNGUARDED_LOOPBACK: &str = "portable-unguarded-loopback";

pub fn is_chosen() -> bool {
    env::var_os(CHOICE).is_some_and(|choice| choice == "portable" || choice == UNGUARDED_LOOPBACK)
}

pub fn choose_path(window: &WebviewWindow, save_as: Option<String>, to: oneshot::Sender<PathBuf>) {
    super::stage::choose_path(window.gtk_window().ok().map(Cast::upcast), save_as, to);
}

pub struct Engine {
    pub webview: wry::WebView,
    processes: Processes,
}

impl Engine {
    pub fn start(recipe: &Recipe) -> anyhow::Result<Self> {
        let webview = recipe.build(WebViewBuilder::new())?;
        let widget = webview.webview();
        engine::strip_browser(&widget);
        lockdown::close_features(&widget);
        if env::var_os(CHOICE).is_some_and(|choice| choice == UNGUARDED_LOOPBACK) {
            bypass_loopback(&widget, recipe.proxy);
        }
        channel::listen(&widget, recipe.reader());
        report_clicks(recipe.id, &widget);
        process::report_end(recipe.id, &widget);
        Ok(Self { processes: Processes::started_by(|| widget.load_uri(WRAPPER_URL)), webview })
    }

    pub fn call(&self, call: Call, when_done: WhenDone) {
        channel::call(&self.webview.webview(), call, when_done);
    }

    pub fn scale(&self) -> f64 {
        1.0
    }

    pub fn set_theme(&self, _: Option<Theme>) {}

    pub fn has_keyboard(&self) -> bool {
        self.webview.webview().has_focus()
    }

    pub fn memory(&self) -> u64 {
        self.processes.memory()
    }

    pub fn snapshot(&self, reply: oneshot::Sender<Vec<u8>>) {
        snapshot::take(self.webview.webview(), reply);
    }

    pub fn open_devtools(&self) {
        devtools::open(&self.webview.webview());
    }

    pub fn terminate(&self) {
        self.webview.webview().terminate_web_process();
    }
}

fn report_clicks(id: SurfaceId, widget: &webkit2gtk::WebView) {
    widget.connect_event(move |_, event| {
        if event.event_type() == EventType::ButtonPress {
            stage::with(id, |surface| surface.report(SurfaceEvent::Touched));
        }
        Propagation::Proceed
    });
}

fn bypass_loopback(widget: &webkit2gtk::WebView, proxy: &Url) {
    let mut settings = NetworkProxySettings::new(Some(proxy.as_str()), &["127.0.0.1"]);
    if let Some(manager) = widget.website_data_manager() {
        manager.set_network_proxy_settings(NetworkProxyMode::Custom, Some(&mut settings));
    }
}
