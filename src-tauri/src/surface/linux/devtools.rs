//! The engine's own developer tools.

use gtk::glib;
use webkit2gtk::{SettingsExt, WebInspectorExt, WebView, WebViewExt};

use super::clipboard;

pub fn open(webview: &WebView) {
    let (Some(settings), Some(inspector)) = (webview.settings(), webview.inspector()) else {
        return;
    };
    if !settings.enables_developer_extras() {
        settings.set_enable_developer_extras(true);
        // Docked, they would share the view's slot.
        inspector.connect_attach(|inspector| {
            let inspector = inspector.clone();
            glib::idle_add_local_once(move || inspector.detach());
            true
        });
        inspector.connect_open_window(|inspector| {
            inspector.web_view().inspect(|tools| clipboard::guard_view(tools, || true));
            false
        });
    }
    inspector.show();
}
