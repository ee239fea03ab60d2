//! Surfaces on GTK 3 and WebKitGTK.

mod alert;
mod appearance;
mod channel;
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
mod surface;

pub use alert::{alert, choose};
pub use clipboard::{Pasted, read_clipboard};
pub use engine::{prepare, probe_sandbox};
pub use presence::{Notice, bring_forward, follow_size, notify};
pub use stage::{attach, obey};
