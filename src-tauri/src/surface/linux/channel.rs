//! Carries text between Rust and the wrapper page, as `webkit` describes.

use gtk::{gio::Cancellable, glib::VariantDict};
use javascriptcore::ValueExt;
use webkit2gtk::{
    UserContentInjectedFrames, UserContentManagerExt, UserScript, UserScriptInjectionTime, WebView,
    WebViewExt,
};

use crate::surface::{
    bridge::Call,
    webkit::{HANDLER, IN_PAGE, IN_WORLD, WORLD, body_calling},
};

/// Gives the wrapper its `window.ipc`. It must be called before the page loads.
pub fn listen(webview: &WebView, on_text: impl Fn(String) + 'static) {
    let Some(content) = webview.user_content_manager() else { return };
    let (frames, time) = (UserContentInjectedFrames::TopFrame, UserScriptInjectionTime::Start);
    content.add_script(&UserScript::new(IN_PAGE, frames, time, &[], &[]));
    content.add_script(&UserScript::for_world(IN_WORLD, frames, time, WORLD, &[], &[]));
    content.connect_script_message_received(Some(HANDLER), move |_, message| {
        if let Some(value) = message.js_value() {
            on_text(value.to_str().into());
        }
    });
    content.register_script_message_handler_in_world(HANDLER, WORLD);
}

pub fn call(webview: &WebView, call: Call, when_done: impl FnOnce() + 'static) {
    let arguments = VariantDict::new(None);
    arguments.insert_value("json", &call.json.into());
    let body = body_calling(call.function);
    webview.call_async_javascript_function(
        &body,
        Some(&arguments.end()),
        None,
        None,
        Cancellable::NONE,
        |_| when_done(),
    );
}
