//! The height of a view's inline slot.

use std::time::Duration;

use tokio::time::Instant;
use vitrine_apps::{Finding, Sizer};

use super::Bridge;
use crate::api::Position;

/// A revived view first draws its empty state, and the page must not jump for that.
const REDRAWING: Duration = Duration::from_secs(3);

pub struct Height {
    sizer: Sizer,
    /// Whether a revived view still has the height that was reserved for it.
    is_reserved: bool,
    /// The last smaller height that it asked for meanwhile, and when to look at that again.
    withheld: Option<(f64, Instant)>,
}

impl Height {
    pub fn new(height: u32, is_reserved: bool) -> Self {
        Self { sizer: Sizer::new(height), is_reserved, withheld: None }
    }

    pub fn reserved_until(&self) -> Option<Instant> {
        self.withheld.map(|(_, until)| until)
    }

    /// A view that still waits for an answer has not finished drawing.
    pub fn review_reservation(&mut self, bridge: &Bridge) {
        self.is_reserved &= bridge.has_requests_in_flight();
        if let Some((height, _)) = self.withheld.take() {
            self.report(bridge, height);
        }
    }

    pub fn user_acted(&mut self) {
        self.is_reserved = false;
        self.sizer.user_acted();
    }

    pub fn report(&mut self, bridge: &Bridge, wanted: f64) {
        if bridge.position() != Position::Inline {
            return;
        }
        let before = self.sizer.height();
        let until = self.withheld.take().map_or(Instant::now() + REDRAWING, |(_, until)| until);
        if self.is_reserved && wanted.ceil() < before.into() {
            self.withheld = Some((wanted, until));
            return;
        }
        self.sizer.report(wanted, std::time::Instant::now());
        let height = self.sizer.height();
        if height != before {
            bridge.change(|view| view.height = height);
            let host = &bridge.host;
            host.report(host.store.write(|tx| tx.set_view_height(bridge.id, height)));
        }
        if self.sizer.is_damping() {
            bridge.notice(Finding::SizeLoop);
        }
    }
}
