//! What holds for WebKit on both Linux and macOS.
//!
//! wry's own channel is open to every frame there, so a page that a view embeds could speak as the view.
//! Ours lives in a script world of its own, in the top frame alone.

pub const WORLD: &str = "vitrine";
pub const HANDLER: &str = "host";

pub const IN_PAGE: &str =
    "window.ipc = { postMessage: (detail) => dispatchEvent(new CustomEvent('ipc', { detail })) };";
/// One message is in flight at a time, so a flood piles up in the view's process and the window still paints.
pub const IN_WORLD: &str = "let sent = Promise.resolve();
    addEventListener('ipc', ({ detail }) => {
      const send = () => webkit.messageHandlers.host.postMessage(detail);
      sent = sent.then(send, send);
    });";

/// These have no setting of their own.
pub const DISABLED_FEATURES: [&str; 8] = [
    "BackspaceKeyNavigation",
    "DOMPasteAccessRequests",
    "LinkDNSPrefetch",
    "Notifications",
    "PointerLock",
    "PrivateClickMeasurement",
    "ScreenCapture",
    "ScreenWakeLockAPI",
];

/// The body of a function whose argument is `json`. That travels as a string, and is never compiled as script.
pub fn body_calling(function: &str) -> String {
    format!("vitrine.{function}(json)")
}
