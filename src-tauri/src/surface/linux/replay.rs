//! WebKit sends a key through the window again if its page has left it unused.
//!
//! By then the keyboard may have moved, so a view that answers late could press Enter in the shell.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
};

use gtk::{
    gdk::EventKey,
    glib::{Propagation, WeakRef},
    prelude::*,
};

const PRESSES_REMEMBERED: usize = 4096;

struct Press {
    time: u32,
    key: u16,
    target: WeakRef<gtk::Widget>,
}

#[derive(Default)]
pub struct Replays {
    presses: RefCell<VecDeque<Press>>,
    is_replaying: Cell<bool>,
}

impl Replays {
    /// From now on a key that comes again goes where it went first.
    pub fn watch(window: &gtk::Window) -> Rc<Self> {
        let replays = Rc::new(Self::default());
        let watcher = replays.clone();
        window.connect_key_press_event(move |window, event| watcher.route(window, event));
        replays
    }

    /// Whether the key that is being handled has come before.
    pub fn is_replaying(&self) -> bool {
        self.is_replaying.get()
    }

    fn route(&self, window: &gtk::Window, event: &EventKey) -> Propagation {
        let Some(focus) = window.focused_widget() else { return Propagation::Proceed };
        let first_target = self.remember(event, &focus);
        self.is_replaying.set(first_target.is_some());
        match first_target.map(|target| target.upgrade()) {
            None => return Propagation::Proceed,
            Some(Some(target)) if target == focus => return Propagation::Proceed,
            // Its webview waits for it, and would take the next key for it instead.
            Some(Some(target)) => _ = target.event(event),
            Some(None) => {}
        }
        Propagation::Stop
    }

    /// Where the press went before, if it is not new.
    fn remember(&self, event: &EventKey, focus: &gtk::Widget) -> Option<WeakRef<gtk::Widget>> {
        let (time, key) = (event.time(), event.hardware_keycode());
        let mut presses = self.presses.borrow_mut();
        if let Some(press) = presses.iter().find(|press| (press.time, press.key) == (time, key)) {
            return Some(press.target.clone());
        }
        presses.truncate(PRESSES_REMEMBERED);
        presses.push_front(Press { time, key, target: focus.downgrade() });
        None
    }
}
