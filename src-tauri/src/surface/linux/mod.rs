//! Surfaces on GTK 3 and WebKitGTK.

mod alert;
mod appearance;
mod channel;
#[cfg(debug_assertions)]
pub(super) mod child;
mod clipboard;
mod devtools;
mod engine;
mod input;
mod keys;
mod lockdown;
pub mod offscreen;
mod pane;
mod presence;
mod process;
mod replay;
mod snapshot;
mod stage;
mod webview;

pub use alert::{alert, choose};
pub use clipboard::read_clipboard;
pub use engine::{prepare, probe_sandbox};
pub use presence::{bring_forward, follow_size, notify};
pub use stage::{app_builder, attach};
