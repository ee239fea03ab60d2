//! Clicks and keys on a surface. These come from AppKit, so a view cannot forge them.

use std::{cell::Cell, ptr::NonNull};

use block2::RcBlock;
use objc2::{MainThreadOnly, rc::Retained, runtime::AnyObject};
use objc2_app_kit::{NSEvent, NSEventMask, NSEventModifierFlags, NSEventType, NSView};
use objc2_web_kit::WKWebView;
use vitrine_host::{api::SurfaceId, desktop::SurfaceEvent};

use crate::surface::{life::Surface, portable::key_name, stage};

/// Tab, and Shift+Tab.
const TABS: [char; 2] = ['\t', '\u{19}'];

pub struct Monitor(Option<Retained<AnyObject>>);

impl Monitor {
    pub fn start(id: SurfaceId, webview: Retained<WKWebView>) -> Self {
        let last_key = Cell::new(0.0);
        let handler = RcBlock::new(move |pointer: NonNull<NSEvent>| {
            // SAFETY: it is valid for the length of this call.
            let event = unsafe { pointer.as_ref() };
            let is_taken = stage::with(id, |surface| {
                if event.window(webview.mtm()) != webview.window() {
                    return false;
                }
                if event.r#type() != NSEventType::KeyDown {
                    on_click(surface, &webview, event);
                    return false;
                }
                // WebKit sends a key again if the page has left it unused, as late as the page likes.
                let is_new = event.timestamp() > last_key.get();
                last_key.update(|last| event.timestamp().max(last));
                is_new && has_keyboard(&webview) && on_key(surface, event)
            });
            if is_taken == Some(true) { std::ptr::null_mut() } else { pointer.as_ptr() }
        });
        let mask = NSEventMask::KeyDown
            | NSEventMask::LeftMouseDown
            | NSEventMask::RightMouseDown
            | NSEventMask::OtherMouseDown;
        // SAFETY: the block gives back its event, or null.
        Self(unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(mask, &handler) })
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        if let Some(monitor) = &self.0 {
            // SAFETY: it is a monitor, and is removed once.
            unsafe { NSEvent::removeMonitor(monitor) };
        }
    }
}

pub fn has_keyboard(webview: &WKWebView) -> bool {
    let responder = webview.window().and_then(|window| window.firstResponder());
    let view = responder.and_then(|responder| responder.downcast::<NSView>().ok());
    view.is_some_and(|view| view.isDescendantOf(webview))
}

fn on_click(surface: &Surface, webview: &WKWebView, event: &NSEvent) {
    let content = webview.window().and_then(|window| window.contentView());
    let target = content.and_then(|content| content.hitTest(event.locationInWindow()));
    if target.is_some_and(|target| target.isDescendantOf(webview)) {
        surface.report(SurfaceEvent::Touched);
        surface.take_keyboard();
    }
}

/// Whether the shell has taken the key.
fn on_key(surface: &Surface, event: &NSEvent) -> bool {
    let key = event.charactersIgnoringModifiers().and_then(|text| text.to_string().chars().next());
    let key = key.unwrap_or_default();
    let held = event.modifierFlags();
    let is_shifted = held.contains(NSEventModifierFlags::Shift);
    if held.contains(NSEventModifierFlags::Command)
        && !held.contains(NSEventModifierFlags::Option)
        && let Some(shortcut) = surface.find_shortcut(&[key_name("Meta", is_shifted, key)])
    {
        surface.pass_shortcut(shortcut);
        return true;
    }
    if !TABS.contains(&key) {
        surface.report(SurfaceEvent::Touched);
    } else if !surface.is_responsive() {
        // A view that hangs would never hand the keyboard back.
        surface.tab_out(is_shifted);
        return true;
    }
    false
}
