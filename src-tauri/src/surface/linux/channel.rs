//! Carries text between Rust and the wrapper page.
//!
//! wry's own channel is open to every frame, so a page that a view embeds could speak as the view.
//! This one lives in a script world of its own, in the top frame alone.

use gtk::{gio::Cancellable, glib::VariantDict};
use javascriptcore::ValueExt;
use webkit2gtk::{
    UserContentInjectedFrames, UserContentManagerExt, UserScript, UserScriptInjectionTime, WebView,
    WebViewExt,
};

use crate::surface::bridge::Call;

const WORLD: &str = "vitrine";
const HANDLER: &str = "host";

const IN_PAGE: &str =
    "window.ipc = { postMessage: (detail) => dispatchEvent(new CustomEvent('ipc', { detail })) };";
/// One message is in flight at a time, so a flood piles up in the view's process and the window still paints.
const IN_WORLD: &str = "let sent = Promise.resolve();
    addEventListener('ipc', ({ detail }) => {
      const send = () => webkit.messageHandlers.host.postMessage(detail);
      sent = sent.then(send, send);
    });";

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

/// The argument travels as a string, and is never compiled as script.
pub fn call(webview: &WebView, call: Call, when_done: impl FnOnce() + 'static) {
    let arguments = VariantDict::new(None);
    arguments.insert_value("json", &call.json.into());
    let body = format!("vitrine.{}(json)", call.function);
    webview.call_async_javascript_function(
        &body,
        Some(&arguments.end()),
        None,
        None,
        Cancellable::NONE,
        |_| when_done(),
    );
}
