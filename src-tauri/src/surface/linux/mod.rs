//! Surfaces on GTK 3 and WebKitGTK.

mod appearance;
mod channel;
mod engine;
mod input;
mod keys;
mod lockdown;
mod pane;
mod process;
mod snapshot;
mod stage;
mod surface;

pub use engine::prepare;
pub use stage::{attach, obey};
