//! A view's webview in its pane.

use std::rc::Rc;

use gtk::prelude::*;
use tokio::sync::oneshot;
use url::Url;
use vitrine_apps::Permission;
use vitrine_host::{
    api::{Placement, SurfaceId},
    desktop::SurfaceListener,
};
use webkit2gtk::{LoadEvent, WebView, WebViewExt};
use wry::{WebViewBuilder, WebViewBuilderExtUnix, WebViewExtUnix};

use super::{
    channel, clipboard, devtools, engine, input, keys, lockdown,
    pane::Pane,
    process::{self, Processes},
    snapshot,
    stage::Shell,
};
use crate::surface::{
    bridge::{Bridge, Call, WRAPPER_URL, read_message},
    life::{Surface, Webview, WhenDone},
    navigation::Navigations,
    stage,
};

pub struct Paned {
    shell: Rc<Shell>,
    webview: wry::WebView,
    pane: Pane,
    processes: Processes,
}

impl Paned {
    pub fn start(
        id: SurfaceId,
        shell: Rc<Shell>,
        bridge: &Bridge,
        proxy: &Url,
        listener: &SurfaceListener,
    ) -> anyhow::Result<Self> {
        let layout = gtk::Layout::builder().build();
        let webview = bridge.confine(WebViewBuilder::new(), proxy)?.build_gtk(&layout)?;
        let widget = webview.webview();
        engine::strip_browser(&widget);
        lockdown::close_features(&widget);
        lockdown::hold_navigation(&widget, Navigations::new(bridge, listener));
        let granting = bridge.clone();
        clipboard::guard_view(&widget, move || granting.grants(Permission::ClipboardWrite));
        channel::listen(&widget, {
            let listener = listener.clone();
            move |text| listener(read_message(text))
        });
        shell.lend_look(&widget);
        let pane = Pane::new(&shell.overlay, layout, widget.clone());
        let processes = Processes::started_by(|| widget.load_uri(WRAPPER_URL));
        input::connect(id, &shell, &widget, pane.widget());
        widget.connect_load_changed(move |_, event| {
            if event == LoadEvent::Finished {
                stage::with(id, Surface::on_wrapper_loaded);
            }
        });
        process::report_end(id, &widget);
        Ok(Self { shell, webview, pane, processes })
    }

    fn widget(&self) -> WebView {
        self.webview.webview()
    }
}

impl Webview for Paned {
    fn call(&self, call: Call, when_done: WhenDone) {
        channel::call(&self.widget(), call, when_done);
    }

    fn place(&self, placement: Option<&Placement>) {
        match placement {
            Some(placement) => self.pane.place(placement, self.shell.scale()),
            None => self.pane.close(),
        }
    }

    fn is_open(&self) -> bool {
        self.pane.is_open()
    }

    fn set_rendering(&self, rendering: bool) {
        self.pane.set_rendering(rendering);
    }

    fn copy_look(&self) {
        self.shell.lend_look(&self.widget());
    }

    fn has_keyboard(&self) -> bool {
        self.widget().is_focus()
    }

    fn take_keyboard(&self) {
        self.widget().set_can_focus(true);
        self.widget().grab_focus();
    }

    fn enter(&self, backwards: bool) {
        let widget = self.widget();
        // After this a Tab enters the view, or a Shift+Tab if `backwards`.
        let call = Call { function: "standAtEdge", json: backwards.to_string() };
        channel::call(&self.widget(), call, move || {
            if widget.is_focus() {
                keys::press_tab(&widget, backwards);
            }
        });
    }

    fn memory(&self) -> u64 {
        self.processes.memory()
    }

    fn snapshot(&self, reply: oneshot::Sender<Vec<u8>>) {
        snapshot::take(self.widget(), reply);
    }

    fn open_devtools(&self) {
        devtools::open(&self.widget());
    }

    fn terminate(&self) {
        self.widget().terminate_web_process();
    }
}
