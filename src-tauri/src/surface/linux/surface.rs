//! One view's webview, from its start to its end.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use gtk::{glib, prelude::*};
use url::Url;
use vitrine_host::{
    api::{Placement, SurfaceId, SurfaceInput},
    desktop::{Page, SurfaceEvent, SurfaceListener},
};
use webkit2gtk::{LoadEvent, WebProcessTerminationReason, WebView, WebViewExt};
use wry::{WebViewBuilderExtUnix, WebViewExtUnix};

use super::{channel, engine, input, keys, lockdown, pane::Pane, process::Processes, stage::Shell};
use crate::surface::bridge::{Bridge, Call, WRAPPER_URL, read_message};

const MEMORY_LIMIT: u64 = 2 << 30;
const SECONDS_BETWEEN_CHECKS: u32 = 1;
/// A view hangs once it has left a ping unanswered for this many checks.
const CHECKS_UNTIL_HUNG: u32 = 4;
/// A view out of sight renders for this many checks, because views measure themselves in an animation frame.
const CHECKS_UNTIL_RESTING: u32 = 5;

enum Phase {
    /// With the calls that wait for the wrapper.
    Starting(Vec<Call>),
    Running,
    Ended,
}

pub struct Surface {
    pub id: SurfaceId,
    pub shell: Rc<Shell>,
    webview: wry::WebView,
    pub pane: Pane,
    bridge: Bridge,
    listener: SurfaceListener,
    processes: Processes,
    phase: RefCell<Phase>,
    size: Cell<Option<(u32, u32)>>,
    /// How many checks ago the unanswered ping was sent.
    ping_age: Cell<Option<u32>>,
    checks_out_of_sight: Cell<u32>,
}

impl Surface {
    pub fn start(
        id: SurfaceId,
        shell: Rc<Shell>,
        proxy: &Url,
        listener: SurfaceListener,
    ) -> anyhow::Result<Rc<Self>> {
        let bridge = Bridge::default();
        let layout = gtk::Layout::builder().build();
        let webview = bridge.webview(proxy)?.build_gtk(&layout)?;
        let widget = webview.webview();
        engine::strip_browser(&widget);
        lockdown::apply(&widget, bridge.clone(), listener.clone());
        channel::listen(&widget, {
            let listener = listener.clone();
            move |text| listener(read_message(text))
        });
        shell.lend_look(&widget);
        let surface = Rc::new(Self {
            id,
            pane: Pane::new(&shell.overlay, layout, widget.clone()),
            processes: Processes::started_by(|| widget.load_uri(WRAPPER_URL)),
            shell,
            webview,
            bridge,
            listener,
            phase: RefCell::new(Phase::Starting(Vec::new())),
            size: Cell::default(),
            ping_age: Cell::default(),
            checks_out_of_sight: Cell::default(),
        });
        input::connect(&surface);
        let weak = Rc::downgrade(&surface);
        widget.connect_load_changed(move |_, event| {
            if let (LoadEvent::Finished, Some(surface)) = (event, weak.upgrade()) {
                surface.on_wrapper_loaded();
            }
        });
        let weak = Rc::downgrade(&surface);
        widget.connect_web_process_terminated(move |_, reason| {
            if let Some(surface) = weak.upgrade() {
                surface.on_terminated(reason);
            }
        });
        Ok(surface)
    }

    pub fn widget(&self) -> WebView {
        self.webview.webview()
    }

    pub fn report(&self, event: SurfaceEvent) {
        (self.listener)(event);
    }

    pub fn load(self: &Rc<Self>, page: Page) {
        self.run(self.bridge.load(page));
        let weak = Rc::downgrade(self);
        glib::timeout_add_seconds_local(SECONDS_BETWEEN_CHECKS, move || {
            let surface = weak.upgrade().filter(|surface| !surface.has_ended());
            surface.inspect(Self::check).is_some().into()
        });
    }

    pub fn post(&self, message: String) {
        self.run(Call::post(message));
    }

    /// With no placement the surface is hidden.
    pub fn place(&self, placement: Option<&Placement>) {
        match placement.filter(|_| !self.has_ended()) {
            Some(placement) => {
                self.pane.place(placement, self.shell.scale());
                let slot = placement.slot;
                let (width, height) = (slot.width.round() as u32, slot.height.round() as u32);
                if self.size.replace(Some((width, height))) != Some((width, height)) {
                    self.report(SurfaceEvent::Resized { width, height });
                }
            }
            None => self.pane.close(),
        }
        if self.pane.is_open() {
            self.checks_out_of_sight.set(0);
        } else if self.widget().is_focus() {
            self.shell.take_keyboard();
        }
    }

    pub fn take_keyboard(&self) {
        let widget = self.widget();
        if !widget.is_focus() && !self.has_ended() {
            self.pane.set_rendering(true);
            widget.set_can_focus(true);
            widget.grab_focus();
            self.shell.tell(SurfaceInput::Focused { surface: self.id });
        }
    }

    /// Moves the keyboard to the view's first control, or its last.
    pub fn enter(&self, backwards: bool) {
        if !self.is_responsive() {
            return self.shell.tell(SurfaceInput::TabbedOut { surface: self.id, backwards });
        }
        self.take_keyboard();
        let widget = self.widget();
        channel::call(&self.widget(), Call::stand_at_edge(backwards), move || {
            if widget.is_focus() {
                keys::press_tab(&widget, backwards);
            }
        });
    }

    pub fn is_responsive(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Running)
            && self.ping_age.get().is_none_or(|age| age < CHECKS_UNTIL_HUNG)
    }

    /// Looks after the view's memory, its liveness and its rendering.
    fn check(self: &Rc<Self>) {
        if !matches!(*self.phase.borrow(), Phase::Running) {
            return;
        }
        if self.processes.memory() > MEMORY_LIMIT {
            self.end();
            return self.report(SurfaceEvent::OutOfMemory);
        }
        if let Some(age) = self.ping_age.get() {
            self.ping_age.set(Some(age + 1));
            if age + 1 == CHECKS_UNTIL_HUNG {
                self.report(SurfaceEvent::Responsive(false));
            }
            return;
        }
        self.ping();
        if !self.pane.is_open() {
            self.checks_out_of_sight.update(|checks| checks + 1);
            self.pane.set_rendering(self.checks_out_of_sight.get() <= CHECKS_UNTIL_RESTING);
        }
    }

    /// The wrapper shares a thread with the view, so it answers only while the view lets it.
    fn ping(self: &Rc<Self>) {
        self.ping_age.set(Some(0));
        let weak = Rc::downgrade(self);
        channel::call(&self.widget(), Call::ping(), move || {
            let Some(surface) = weak.upgrade().filter(|surface| !surface.has_ended()) else {
                return;
            };
            if surface.ping_age.take() >= Some(CHECKS_UNTIL_HUNG) {
                surface.report(SurfaceEvent::Responsive(true));
            }
        });
    }

    /// Kills the web process, whatever it is doing.
    pub fn end(&self) {
        if !matches!(self.phase.replace(Phase::Ended), Phase::Ended) {
            self.place(None);
            self.widget().terminate_web_process();
        }
    }

    fn has_ended(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Ended)
    }

    fn run(&self, call: Call) {
        match &mut *self.phase.borrow_mut() {
            Phase::Starting(waiting) => waiting.push(call),
            Phase::Running => channel::call(&self.widget(), call, || {}),
            Phase::Ended => {}
        }
    }

    fn on_wrapper_loaded(&self) {
        let mut phase = self.phase.borrow_mut();
        if let Phase::Starting(waiting) = &mut *phase {
            waiting.drain(..).for_each(|call| channel::call(&self.widget(), call, || {}));
            *phase = Phase::Running;
        }
    }

    fn on_terminated(&self, reason: WebProcessTerminationReason) {
        let event = match (self.phase.replace(Phase::Ended), reason) {
            (Phase::Ended, _) => return,
            (Phase::Starting(_), _) => {
                SurfaceEvent::CouldNotStart("its web process ended as it started".into())
            }
            (_, WebProcessTerminationReason::ExceededMemoryLimit) => SurfaceEvent::OutOfMemory,
            _ => SurfaceEvent::Crashed,
        };
        self.place(None);
        self.report(event);
    }
}
