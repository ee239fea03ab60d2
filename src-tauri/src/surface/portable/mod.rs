//! Surfaces as child webviews of the window, for macOS and Windows.

mod child;
#[cfg(not(target_os = "linux"))]
mod desktop;
#[cfg(not(target_os = "linux"))]
mod dialogs;
#[cfg(not(target_os = "linux"))]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod engine;
pub mod offscreen;
mod opening;
mod route;
mod shell;

pub use child::Recipe;
#[cfg(not(target_os = "linux"))]
pub use desktop::*;
#[cfg(not(target_os = "linux"))]
pub use dialogs::*;
pub use shell::attach;

#[cfg(target_os = "linux")]
use super::linux::child::{self as engine, choose_path};
