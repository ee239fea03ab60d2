//! The keyboard, pointer and wheel on a surface. These come from the toolkit, so a view cannot forge them.

use std::rc::{Rc, Weak};

use gtk::{
    DirectionType,
    gdk::{
        EventKey, EventMask, EventScroll, EventType, InputSource, ModifierType, ScrollDirection,
    },
    glib::Propagation,
    prelude::*,
};
use vitrine_host::{api::SurfaceInput, desktop::SurfaceEvent};

use super::{keys, stage::Shell, surface::Surface};

/// What WebKit scrolls for each unit of a touchpad's motion.
const TOUCHPAD_STEP: f64 = 40.0;

pub fn connect(surface: &Rc<Surface>) {
    let webview = surface.widget();
    // Only the user gives a view the keyboard. Otherwise `window.focus()` would take it.
    webview.set_can_focus(false);
    webview.connect_is_focus_notify(|webview| {
        if !webview.is_focus() {
            webview.set_can_focus(false);
        }
    });
    webview.connect_event(handler(surface, |surface, event: &gtk::gdk::Event| {
        if matches!(event.event_type(), EventType::ButtonPress | EventType::TouchBegin) {
            surface.report(SurfaceEvent::Touched);
            surface.take_keyboard();
        }
        Propagation::Proceed
    }));
    webview.connect_key_press_event(handler(surface, on_key));
    // A view that hangs would never say that it has no use for the wheel.
    webview.connect_scroll_event(handler(surface, |surface, event| {
        if surface.is_responsive() { Propagation::Proceed } else { on_wheel(surface, event) }
    }));

    // What the page leaves unused bubbles up to the pane.
    let pane = surface.pane.widget();
    pane.add_events(EventMask::SCROLL_MASK | EventMask::SMOOTH_SCROLL_MASK);
    pane.connect_scroll_event(handler(surface, on_wheel));
    let on_move = handler(surface, on_focus_move);
    pane.connect_focus(move |pane, direction| on_move(pane, &direction));
}

/// A widget's handlers must not keep its surface alive.
fn handler<Widget, Event>(
    surface: &Rc<Surface>,
    handle: fn(&Surface, &Event) -> Propagation,
) -> impl Fn(&Widget, &Event) -> Propagation + use<Widget, Event> {
    let surface: Weak<Surface> = Rc::downgrade(surface);
    move |_, event| surface.upgrade().map_or(Propagation::Proceed, |s| handle(&s, event))
}

fn on_key(surface: &Surface, event: &EventKey) -> Propagation {
    let shortcut = keys::find_shortcut(event, &surface.shell.shortcuts.borrow());
    if let Some(key) = shortcut {
        surface.shell.take_keyboard();
        surface.shell.tell(SurfaceInput::Shortcut { surface: surface.id, key });
        return Propagation::Stop;
    }
    if keys::is_tab(event) {
        // A view that hangs would never hand the keyboard back.
        if !surface.is_responsive() {
            tab_out(surface, event.state().contains(ModifierType::SHIFT_MASK));
            return Propagation::Stop;
        }
    } else if !keys::is_modifier(event) && !surface.shell.replays.is_replaying() {
        surface.report(SurfaceEvent::Touched);
    }
    Propagation::Proceed
}

/// WebKit asks the toolkit to move the focus when Tab passes the page's last control.
fn on_focus_move(surface: &Surface, direction: &DirectionType) -> Propagation {
    if !surface.widget().is_focus() {
        return Propagation::Proceed;
    }
    match direction {
        DirectionType::TabForward => tab_out(surface, false),
        DirectionType::TabBackward => tab_out(surface, true),
        _ => {}
    }
    Propagation::Stop
}

fn tab_out(surface: &Surface, backwards: bool) {
    surface.shell.take_keyboard();
    surface.shell.tell(SurfaceInput::TabbedOut { surface: surface.id, backwards });
}

fn on_wheel(surface: &Surface, event: &EventScroll) -> Propagation {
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
        let step = wheel_step(event, &surface.shell);
        surface.shell.tell(SurfaceInput::Wheel { surface: surface.id, x: x * step, y: y * step });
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
