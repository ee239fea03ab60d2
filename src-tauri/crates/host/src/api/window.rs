//! What passes between the shell and the native surfaces. The host takes no part.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use vitrine_apps::Theme;

use super::SurfaceId;

/// In the shell's CSS pixels, from the corner of its viewport.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
pub struct Hole {
    pub rect: Rect,
    /// Of its corners.
    pub radius: f64,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
pub struct Placement {
    pub surface: SurfaceId,
    /// The whole slot, even where it is scrolled out of sight.
    pub slot: Rect,
    /// The surface shows only inside this.
    pub clip: Rect,
    /// Menus and floating frames above the slot. The surface neither paints nor takes input there.
    pub holes: Vec<Hole>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "command", rename_all = "camelCase")]
pub enum WindowCommand {
    /// Surfaces that are not listed are hidden, and keep running.
    Place { placements: Vec<Placement> },
    /// Moves the keyboard into a view, to its first control or its last.
    Focus { surface: SurfaceId, backwards: bool },
    /// Gives the keyboard back to a view, where it was.
    Refocus { surface: SurfaceId },
    /// Zooms the shell and every view.
    Zoom { factor: f64 },
    /// Sets `prefers-color-scheme` in every webview. With no theme it follows the desktop.
    /// Surfaces are opaque, so they take the shell's `background`, a CSS colour.
    Theme { theme: Option<Theme>, background: String },
    /// The keys that the shell keeps while a view has the keyboard, such as `Ctrl+N` or `Ctrl+Shift+O`.
    Shortcuts { keys: Vec<String> },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum SurfaceInput {
    /// The view did not use this turn of the wheel. In CSS pixels.
    Wheel { surface: SurfaceId, x: f64, y: f64 },
    /// The view took the keyboard, by a click or by `focus`.
    Focused { surface: SurfaceId },
    /// Tab went past the view's last control, or its first. The shell has the keyboard again.
    TabbedOut { surface: SurfaceId, backwards: bool },
    /// One of the shell's shortcuts was pressed in a view. The shell has the keyboard again.
    Shortcut { surface: SurfaceId, key: String },
}
