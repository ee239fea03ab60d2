//! The stage on GTK: an overlay on the shell's webview.

use std::{cell::RefCell, path::PathBuf, rc::Rc};

use anyhow::Context;
use gtk::{glib, prelude::*};
use tauri::WebviewWindow;
use tokio::sync::oneshot;
use url::Url;
use vitrine_apps::Theme;
use vitrine_host::{
    api::{SurfaceId, SurfaceInput, WindowCommand},
    desktop::SurfaceListener,
};
use webkit2gtk::{WebView, WebViewExt};

use super::{appearance::Appearance, engine, replay::Replays, webview::Paned};
use crate::{
    surface::{
        Requests,
        bridge::Bridge,
        life::Webview,
        stage::{self, Toolkit, obey},
    },
    window::revival::Revival,
};

/// The shell, as its surfaces see it.
pub struct Shell {
    pub webview: WebView,
    pub overlay: gtk::Overlay,
    pub replays: Rc<Replays>,
    appearance: Rc<Appearance>,
}

impl Shell {
    /// A transparent webview would keep traces of all that it has painted, so a view copies the background.
    pub fn lend_look(&self, view: &WebView) {
        view.set_zoom_level(self.webview.zoom_level());
        view.set_background_color(&self.webview.background_color());
    }

    /// The toolkit's pixels in a CSS pixel.
    pub fn scale(&self) -> f64 {
        // WebKit zooms every page by the desktop's text scale, unless that is within 2% of normal.
        let dots_per_inch =
            WidgetExt::screen(&self.webview).map_or(-1.0, |screen| screen.resolution());
        let text_scale = dots_per_inch / 96.0;
        let is_scaled = text_scale > 0.0 && (text_scale - 1.0).abs() > 0.02;
        self.webview.zoom_level() * if is_scaled { text_scale } else { 1.0 }
    }
}

pub fn app_builder() -> tauri::Builder<tauri::Wry> {
    tauri::Builder::default()
}

/// Makes room for surfaces over the window's own webview, and serves `requests` from then on.
pub fn attach(
    window: &WebviewWindow,
    requests: Requests,
    on_input: impl Fn(SurfaceInput) + Send + 'static,
) -> anyhow::Result<()> {
    #[cfg(debug_assertions)]
    if super::child::is_chosen() {
        return crate::surface::portable::attach(window, requests, on_input);
    }
    Ok(window.with_webview(move |shell| {
        if let Err(error) = lay_over(shell.inner(), requests, on_input) {
            tracing::error!("Views cannot be shown: {error:#}");
        }
    })?)
}

pub fn lay_over(
    webview: WebView,
    mut requests: Requests,
    on_input: impl Fn(SurfaceInput) + 'static,
) -> anyhow::Result<()> {
    let appearance = Appearance::follow_system();
    engine::strip_browser(&webview);
    engine::follow_system_language(&webview);
    super::clipboard::guard_shell(&webview);
    // Until the page has painted, so that a dark desktop sees no white flash.
    if let Some(background) = webview.style_context().lookup_color("theme_bg_color") {
        webview.set_background_color(&background);
    }
    revive_after_crashes(&webview);

    let content = webview.parent().and_downcast::<gtk::Box>().context("the shell is in no box")?;
    let window =
        content.toplevel().and_downcast::<gtk::Window>().context("the shell is in no window")?;
    let overlay = gtk::Overlay::new();
    overlay.set_direction(gtk::TextDirection::Ltr);
    content.remove(&webview);
    overlay.add(&webview);
    content.pack_start(&overlay, true, true, 0);
    overlay.show();

    let shell = Rc::new(Shell { webview, overlay, replays: Replays::watch(&window), appearance });
    shell.focus_shell();
    stage::set_up(shell, on_input);
    glib::spawn_future_local(async move {
        while let Some(request) = requests.recv().await {
            stage::serve(request);
        }
    });
    Ok(())
}

fn revive_after_crashes(shell: &WebView) {
    let revival = Rc::new(Revival::default());
    shell.connect_web_process_terminated(move |shell, _| {
        obey(WindowCommand::Place { placements: Vec::new() });
        let (shell, revival) = (shell.clone(), revival.clone());
        glib::spawn_future_local(async move {
            match revival.after_crash().await {
                Some(address) => shell.load_uri(&address),
                None => {
                    shell.toplevel().and_downcast::<gtk::Window>().iter().for_each(|it| it.close())
                }
            }
        });
    });
}

impl Toolkit for Rc<Shell> {
    fn start_webview(
        &self,
        id: SurfaceId,
        bridge: &Bridge,
        proxy: &Url,
        listener: &SurfaceListener,
    ) -> anyhow::Result<Box<dyn Webview>> {
        Ok(Box::new(Paned::start(id, self.clone(), bridge, proxy, listener)?))
    }

    fn focus_shell(&self) {
        self.webview.grab_focus();
    }

    fn set_zoom(&self, factor: f64) {
        self.webview.set_zoom_level(factor);
    }

    fn set_theme(&self, theme: Option<Theme>, background: &str) {
        self.appearance.choose(theme);
        if let Ok(background) = background.parse() {
            self.webview.set_background_color(&background);
        }
    }

    fn after_seconds(&self, seconds: u32, act: Box<dyn FnOnce() + Send>) {
        glib::timeout_add_seconds_local_once(seconds, act);
    }

    fn choose_path(&self, save_as: Option<String>, reply: oneshot::Sender<PathBuf>) {
        choose_path(self.overlay.toplevel().and_downcast(), save_as, reply);
    }
}

pub fn choose_path(
    window: Option<gtk::Window>,
    save_as: Option<String>,
    reply: oneshot::Sender<PathBuf>,
) {
    let action = match save_as {
        Some(_) => gtk::FileChooserAction::Save,
        None => gtk::FileChooserAction::Open,
    };
    let dialog = gtk::FileChooserNative::new(None, window.as_ref(), action, None, None);
    dialog.set_modal(true);
    dialog.set_do_overwrite_confirmation(true);
    let downloads = glib::user_special_dir(glib::UserDirectory::Downloads);
    dialog.set_current_folder(downloads.unwrap_or_else(glib::home_dir));
    if let Some(file_name) = save_as {
        dialog.set_current_name(&file_name);
    }
    // Nothing else keeps a native dialog alive while it shows.
    let waiting = RefCell::new(Some((dialog.clone(), reply)));
    dialog.connect_response(move |_, response| {
        let Some((dialog, reply)) = waiting.take() else { return };
        if let (gtk::ResponseType::Accept, Some(path)) = (response, dialog.filename()) {
            reply.send(path).ok();
        }
    });
    dialog.show();
}
