//! A child webview is one rectangle, with no clip and no holes.

use vitrine_host::api::Placement;

use crate::surface::pixels::Pixels;

/// The part of the slot that can show without covering a hole.
pub fn opening(placement: &Placement, scale: f64) -> Option<Pixels> {
    let mut holes = placement.holes.iter().map(|hole| Pixels::of(hole.rect, scale));
    holes.try_fold(Pixels::shown(placement, scale)?, largest_beside)
}

fn largest_beside(open: Pixels, hole: Pixels) -> Option<Pixels> {
    let Some(hole) = open.intersect(hole) else { return Some(open) };
    let area = |side: &Pixels| side.width * side.height;
    let sides = [
        Pixels { width: hole.x - open.x, ..open },
        Pixels { height: hole.y - open.y, ..open },
        Pixels { x: hole.right(), width: open.right() - hole.right(), ..open },
        Pixels { y: hole.bottom(), height: open.bottom() - hole.bottom(), ..open },
    ];
    sides.into_iter().max_by_key(area).filter(|side| area(side) > 0)
}
