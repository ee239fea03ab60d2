//! The opening through which a webview shows: the part of its slot inside the clip, less the holes.

use std::{cell::RefCell, f64::consts::FRAC_PI_2, rc::Rc};

use cairo::{Context, FillRule, RectangleInt, Region};
use gtk::{glib::Propagation, prelude::*};
use vitrine_host::api::Placement;
use webkit2gtk::WebView;

use crate::surface::pixels::{Pixels, UNPLACED_SIZE};

/// From the corner of the pane.
#[derive(Default, PartialEq)]
struct Opening {
    width: i32,
    height: i32,
    /// Each with the radius of its corners.
    holes: Vec<(RectangleInt, f64)>,
}

impl Opening {
    /// Where it takes input.
    fn region(&self) -> Region {
        let region = Region::create_rectangle(&RectangleInt::new(0, 0, self.width, self.height));
        let cut = self.holes.iter().try_for_each(|(hole, _)| region.subtract_rectangle(hole));
        cut.map_or_else(|_| Region::create(), |()| region)
    }

    fn clip(&self, context: &Context) {
        let outline = || context.rectangle(0.0, 0.0, self.width.into(), self.height.into());
        outline();
        context.clip();
        context.set_fill_rule(FillRule::EvenOdd);
        for (hole, radius) in &self.holes {
            outline();
            add_rounded(context, hole, *radius);
            context.clip();
        }
    }
}

fn add_rounded(context: &Context, rect: &RectangleInt, radius: f64) {
    let [x, y, width, height] = [rect.x(), rect.y(), rect.width(), rect.height()].map(f64::from);
    let radius = radius.min(width.min(height) / 2.0);
    let (left, top, right, bottom) =
        (x + radius, y + radius, x + width - radius, y + height - radius);
    context.new_sub_path();
    for (quarter, (x, y)) in (0..).zip([(right, bottom), (left, bottom), (left, top), (right, top)])
    {
        let from = f64::from(quarter) * FRAC_PI_2;
        context.arc(x, y, radius, from, from + FRAC_PI_2);
    }
    context.close_path();
}

pub struct Pane {
    /// A `Layout` asks for no room on behalf of its child, and clips it.
    layout: gtk::Layout,
    webview: WebView,
    opening: Rc<RefCell<Opening>>,
}

impl Pane {
    /// A closed pane. The `webview` must be the child of the `layout`.
    pub fn new(overlay: &gtk::Overlay, layout: gtk::Layout, webview: WebView) -> Self {
        let opening = Rc::new(RefCell::new(Opening::default()));
        layout.set_direction(gtk::TextDirection::Ltr);
        layout.set_halign(gtk::Align::Start);
        layout.set_valign(gtk::Align::Start);
        layout.set_no_show_all(true);
        // GTK ignores the shape of a child window when it paints.
        layout.connect_draw({
            let opening = opening.clone();
            move |layout, context| {
                opening.borrow().clip(context);
                layout.foreach(|child| layout.propagate_draw(child, context));
                Propagation::Stop
            }
        });
        webview.set_size_request(UNPLACED_SIZE.0, UNPLACED_SIZE.1);
        overlay.add_overlay(&layout);
        let pane = Self { layout, webview, opening };
        pane.close();
        pane.set_rendering(true);
        pane
    }

    pub fn widget(&self) -> &gtk::Layout {
        &self.layout
    }

    pub fn is_open(&self) -> bool {
        !self.opening.borrow().region().is_empty()
    }

    /// There are `scale` of the toolkit's pixels to a CSS pixel.
    pub fn place(&self, placement: &Placement, scale: f64) {
        let slot = Pixels::of(placement.slot, scale);
        self.webview.set_size_request(slot.width.max(1), slot.height.max(1));

        let Some(bounds) = Pixels::shown(placement, scale) else { return self.close() };
        let holes = placement.holes.iter().map(|hole| {
            let Pixels { x, y, width, height } = Pixels::of(hole.rect, scale);
            (RectangleInt::new(x - bounds.x, y - bounds.y, width, height), hole.radius * scale)
        });
        let opening =
            Opening { width: bounds.width, height: bounds.height, holes: holes.collect() };

        let offset = (slot.x - bounds.x, slot.y - bounds.y);
        if offset != (self.layout.child_x(&self.webview), self.layout.child_y(&self.webview)) {
            self.layout.move_(&self.webview, offset.0, offset.1);
        }
        self.set_rendering(true);
        self.reshape(bounds, opening);
    }

    /// Nothing shows and no input arrives, but the page still takes itself to be visible.
    pub fn close(&self) {
        self.reshape(Pixels { x: 0, y: 0, width: 1, height: 1 }, Opening::default());
    }

    /// A page that is not rendering gets no animation frames, and its timers slow down.
    pub fn set_rendering(&self, rendering: bool) {
        if rendering != self.layout.get_visible() {
            self.layout.set_visible(rendering);
            self.shape_input();
        }
    }

    fn reshape(&self, bounds: Pixels, opening: Opening) {
        self.layout.set_margin_start(bounds.x);
        self.layout.set_margin_top(bounds.y);
        self.layout.set_size_request(bounds.width, bounds.height);
        if *self.opening.borrow() != opening {
            self.opening.replace(opening);
            self.shape_input();
            self.layout.queue_draw();
        }
    }

    fn shape_input(&self) {
        // The overlay puts each child in a window of its own.
        if let Some(window) = self.layout.parent_window().filter(|_| self.layout.is_realized()) {
            window.input_shape_combine_region(&self.opening.borrow().region(), 0, 0);
        }
    }
}

impl Drop for Pane {
    fn drop(&mut self) {
        if let Some(overlay) = self.layout.parent().and_downcast::<gtk::Container>() {
            overlay.remove(&self.layout);
        }
    }
}
