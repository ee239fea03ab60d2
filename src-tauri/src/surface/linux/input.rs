//! The keyboard, pointer and wheel on a surface. These come from the toolkit, so a view cannot forge them.

use std::rc::Rc;

use gtk::{
    DirectionType,
    gdk::{
        EventKey, EventMask, EventScroll, EventType, InputSource, ModifierType, ScrollDirection,
    },
    glib::Propagation,
    prelude::*,
};
use vitrine_host::{api::SurfaceId, desktop::SurfaceEvent};
use webkit2gtk::WebView;

use super::{keys, stage::Shell};
use crate::surface::{life::Surface, stage};

/// What WebKit scrolls for each unit of a touchpad's motion.
const TOUCHPAD_STEP: f64 = 40.0;

pub fn connect(id: SurfaceId, shell: &Rc<Shell>, webview: &WebView, pane: &gtk::Layout) {
    // Only the user gives a view the keyboard. Otherwise `window.focus()` would take it.
    webview.set_can_focus(false);
    webview.connect_is_focus_notify(|webview| {
        if !webview.is_focus() {
            webview.set_can_focus(false);
        }
    });
    webview.connect_event(handler(id, shell, |surface, _, event: &gtk::gdk::Event| {
        if matches!(event.event_type(), EventType::ButtonPress | EventType::TouchBegin) {
            surface.report(SurfaceEvent::Touched);
            surface.take_keyboard();
        }
        Propagation::Proceed
    }));
    webview.connect_key_press_event(handler(id, shell, on_key));
    // A view that hangs would never say that it has no use for the wheel.
    webview.connect_scroll_event(handler(id, shell, |surface, shell, event| {
        if surface.is_responsive() { Propagation::Proceed } else { on_wheel(surface, shell, event) }
    }));

    // What the page leaves unused bubbles up to the pane.
    pane.add_events(EventMask::SCROLL_MASK | EventMask::SMOOTH_SCROLL_MASK);
    pane.connect_scroll_event(handler(id, shell, on_wheel));
    let on_move = handler(id, shell, on_focus_move);
    pane.connect_focus(move |pane, direction| on_move(pane, &direction));
}

fn handler<Widget, Event>(
    id: SurfaceId,
    shell: &Rc<Shell>,
    handle: fn(&Surface, &Shell, &Event) -> Propagation,
) -> impl Fn(&Widget, &Event) -> Propagation + use<Widget, Event> {
    let shell = shell.clone();
    move |_, event| stage::with(id, |it| handle(it, &shell, event)).unwrap_or(Propagation::Proceed)
}

fn on_key(surface: &Surface, shell: &Shell, event: &EventKey) -> Propagation {
    if let Some(key) = surface.find_shortcut(&keys::names(event)) {
        surface.pass_shortcut(key);
        return Propagation::Stop;
    }
    if keys::is_tab(event) {
        // A view that hangs would never hand the keyboard back.
        if !surface.is_responsive() {
            surface.tab_out(event.state().contains(ModifierType::SHIFT_MASK));
            return Propagation::Stop;
        }
    } else if !keys::is_modifier(event) && !shell.replays.is_replaying() {
        surface.report(SurfaceEvent::Touched);
    }
    Propagation::Proceed
}

/// WebKit asks the toolkit to move the focus when Tab passes the page's last control.
fn on_focus_move(surface: &Surface, _: &Shell, direction: &DirectionType) -> Propagation {
    if !surface.webview.has_keyboard() {
        return Propagation::Proceed;
    }
    match direction {
        DirectionType::TabForward => surface.tab_out(false),
        DirectionType::TabBackward => surface.tab_out(true),
        _ => {}
    }
    Propagation::Stop
}

fn on_wheel(surface: &Surface, shell: &Shell, event: &EventScroll) -> Propagation {
    let (mut x, mut y) = match event.direction() {
        ScrollDirection::Up => (0.0, -1.0),
        ScrollDirection::Down => (0.0, 1.0),
        ScrollDirection::Left => (-1.0, 0.0),
        ScrollDirection::Right => (1.0, 0.0),
        _ => event.delta(),
    };
    if event.state().contains(ModifierType::SHIFT_MASK) {
        (x, y) = (y, x);
    }
    if (x, y) != (0.0, 0.0) {
        let step = wheel_step(event, shell);
        surface.pass_wheel(x * step, y * step);
    }
    Propagation::Stop
}

/// In CSS pixels, and as far as the same motion would scroll over the shell.
fn wheel_step(event: &EventScroll, shell: &Shell) -> f64 {
    let is_precise = event.direction() == ScrollDirection::Smooth
        && event.source_device().is_some_and(|device| device.source() != InputSource::Mouse);
    let notch = f64::from(shell.webview.allocated_height()).powf(2.0 / 3.0);
    (if is_precise { TOUCHPAD_STEP } else { notch }) / shell.scale()
}
