//! Rectangles in the toolkit's whole pixels.

use vitrine_host::api::{Placement, Rect};

/// The size at which a view lays out until it has a slot.
pub const UNPLACED_SIZE: (i32, i32) = (720, 400);
/// The largest side that a webview can be painted at.
const LONGEST_SIDE: i32 = 16_384;

#[derive(Clone, Copy, PartialEq)]
pub struct Pixels {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Pixels {
    /// There are `scale` to a CSS pixel. The size is rounded apart from the position, so that scrolling never resizes a view.
    pub fn of(rect: Rect, scale: f64) -> Self {
        let position = |css: f64| (css * scale).round().clamp(-1e8, 1e8) as i32;
        let length = |css: f64| ((css * scale).round() as i32).clamp(0, LONGEST_SIDE);
        let (width, height) = (length(rect.width), length(rect.height));
        Self { x: position(rect.x), y: position(rect.y), width, height }
    }

    /// The part of the slot that is inside the clip and the window.
    pub fn shown(placement: &Placement, scale: f64) -> Option<Self> {
        let window = Self { x: 0, y: 0, width: LONGEST_SIDE, height: LONGEST_SIDE };
        let clip = Self::of(placement.clip, scale);
        Self::of(placement.slot, scale).intersect(clip)?.intersect(window)
    }

    pub fn intersect(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = self.right().min(other.right()) - x;
        let height = self.bottom().min(other.bottom()) - y;
        (width > 0 && height > 0).then_some(Self { x, y, width, height })
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }
}
