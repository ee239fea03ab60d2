//! One view's webview, from its start to its end, on any platform.

use std::cell::{Cell, RefCell};

use tokio::sync::oneshot;
use url::Url;
use vitrine_host::{
    api::{Placement, SurfaceId, SurfaceInput},
    desktop::{Page, SurfaceEvent, SurfaceListener},
};

use super::{
    bridge::{Bridge, Call},
    stage::{self, Stage},
};

const MEMORY_LIMIT: u64 = 2 << 30;
const SECONDS_BETWEEN_CHECKS: u32 = 1;
/// A view hangs once it has left a ping unanswered for this many checks.
const CHECKS_UNTIL_HUNG: u32 = 4;
/// A view out of sight renders for this many checks, because views measure themselves in an animation frame.
const CHECKS_UNTIL_RESTING: u32 = 5;

pub type WhenDone = Box<dyn FnOnce()>;

/// What a surface needs of a platform.
pub trait Webview {
    /// `when_done` runs once the wrapper has.
    fn call(&self, call: Call, when_done: WhenDone);
    /// With no placement it is closed: nothing shows and no input arrives, but the page takes itself to be visible.
    fn place(&self, placement: Option<&Placement>);
    fn is_open(&self) -> bool;
    /// A page that is not rendering gets no animation frames, and its timers slow down.
    fn set_rendering(&self, rendering: bool);
    /// Takes the shell's zoom and colours.
    fn copy_look(&self);
    fn has_keyboard(&self) -> bool;
    fn take_keyboard(&self);
    /// Moves the focus to the view's first control, or its last.
    fn enter(&self, backwards: bool);
    /// In bytes, measured from outside.
    fn memory(&self) -> u64;
    fn snapshot(&self, reply: oneshot::Sender<Vec<u8>>);
    fn open_devtools(&self);
    /// Kills the web process, whatever it is doing.
    fn terminate(&self);
}

enum Phase {
    /// With the calls that wait for the wrapper.
    Starting(Vec<Call>),
    Running,
    Ended,
}

pub struct Surface {
    pub id: SurfaceId,
    pub webview: Box<dyn Webview>,
    stage: &'static Stage,
    bridge: Bridge,
    listener: SurfaceListener,
    phase: RefCell<Phase>,
    size: Cell<Option<(u32, u32)>>,
    /// How many checks ago the unanswered ping was sent.
    ping_age: Cell<Option<u32>>,
    checks_out_of_sight: Cell<u32>,
}

impl Surface {
    pub fn start(
        id: SurfaceId,
        stage: &'static Stage,
        proxy: &Url,
        listener: SurfaceListener,
    ) -> anyhow::Result<Self> {
        let bridge = Bridge::default();
        Ok(Self {
            id,
            webview: stage.toolkit.start_webview(id, &bridge, proxy, &listener)?,
            stage,
            bridge,
            listener,
            phase: RefCell::new(Phase::Starting(Vec::new())),
            size: Cell::default(),
            ping_age: Cell::default(),
            checks_out_of_sight: Cell::default(),
        })
    }

    pub fn report(&self, event: SurfaceEvent) {
        (self.listener)(event);
    }

    pub fn load(&self, page: Page) {
        self.run(self.bridge.load(page));
        self.keep_checking();
    }

    pub fn post(&self, message: String) {
        self.run(Call::post(message));
    }

    pub fn snapshot(&self, reply: oneshot::Sender<Vec<u8>>) {
        if self.is_responsive() {
            self.webview.snapshot(reply);
        }
    }

    /// With no placement the surface is hidden.
    pub fn place(&self, placement: Option<&Placement>) {
        let placement = placement.filter(|_| !self.has_ended());
        self.webview.place(placement);
        if let Some(Placement { slot, .. }) = placement {
            let (width, height) = (slot.width.round() as u32, slot.height.round() as u32);
            if self.size.replace(Some((width, height))) != Some((width, height)) {
                self.report(SurfaceEvent::Resized { width, height });
            }
        }
        if self.webview.is_open() {
            self.checks_out_of_sight.set(0);
        } else if self.webview.has_keyboard() {
            self.stage.toolkit.focus_shell();
        }
    }

    pub fn take_keyboard(&self) {
        if !self.webview.has_keyboard() && !self.has_ended() {
            self.webview.set_rendering(true);
            self.webview.take_keyboard();
            self.on_focused();
        }
    }

    pub fn on_focused(&self) {
        self.stage.tell(SurfaceInput::Focused { surface: self.id });
    }

    /// Moves the keyboard to the view's first control, or its last.
    pub fn enter(&self, backwards: bool) {
        if !self.is_responsive() {
            return self.stage.tell(SurfaceInput::TabbedOut { surface: self.id, backwards });
        }
        self.take_keyboard();
        self.webview.enter(backwards);
    }

    pub fn tab_out(&self, backwards: bool) {
        self.stage.toolkit.focus_shell();
        self.stage.tell(SurfaceInput::TabbedOut { surface: self.id, backwards });
    }

    /// The shell's shortcut, such as `Ctrl+Shift+O`, that goes by one of a key's `names`.
    pub fn find_shortcut(&self, names: &[String]) -> Option<String> {
        let is_pressed = |key: &&String| names.iter().any(|name| name.eq_ignore_ascii_case(key));
        self.stage.shortcuts.borrow().iter().find(is_pressed).cloned()
    }

    pub fn pass_shortcut(&self, key: String) {
        self.stage.toolkit.focus_shell();
        self.stage.tell(SurfaceInput::Shortcut { surface: self.id, key });
    }

    /// In CSS pixels.
    pub fn pass_wheel(&self, x: f64, y: f64) {
        self.stage.tell(SurfaceInput::Wheel { surface: self.id, x, y });
    }

    pub fn is_responsive(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Running)
            && self.ping_age.get().is_none_or(|age| age < CHECKS_UNTIL_HUNG)
    }

    fn keep_checking(&self) {
        let id = self.id;
        let check = move || {
            stage::with(id, |surface| {
                if !surface.has_ended() {
                    surface.check();
                    surface.keep_checking();
                }
            });
        };
        self.stage.toolkit.after_seconds(SECONDS_BETWEEN_CHECKS, Box::new(check));
    }

    /// Looks after the view's memory, its liveness and its rendering.
    fn check(&self) {
        if !matches!(*self.phase.borrow(), Phase::Running) {
            return;
        }
        if self.webview.memory() > MEMORY_LIMIT {
            return self.fail(SurfaceEvent::OutOfMemory);
        }
        if let Some(age) = self.ping_age.get() {
            self.ping_age.set(Some(age + 1));
            if age + 1 == CHECKS_UNTIL_HUNG {
                self.report(SurfaceEvent::Responsive(false));
            }
            return;
        }
        self.ping();
        if !self.webview.is_open() {
            self.checks_out_of_sight.update(|checks| checks + 1);
            self.webview.set_rendering(self.checks_out_of_sight.get() <= CHECKS_UNTIL_RESTING);
        }
    }

    /// The wrapper shares a thread with the view, so it answers only while the view lets it.
    fn ping(&self) {
        self.ping_age.set(Some(0));
        let id = self.id;
        self.webview.call(Call::ping(), Box::new(move || _ = stage::with(id, Self::on_answer)));
    }

    fn on_answer(&self) {
        if !self.has_ended() && self.ping_age.take() >= Some(CHECKS_UNTIL_HUNG) {
            self.report(SurfaceEvent::Responsive(true));
        }
    }

    pub fn end(&self) {
        if !matches!(self.phase.replace(Phase::Ended), Phase::Ended) {
            self.place(None);
            self.webview.terminate();
        }
    }

    pub fn fail(&self, why: SurfaceEvent) {
        self.end();
        self.report(why);
    }

    fn has_ended(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Ended)
    }

    pub fn run(&self, call: Call) {
        match &mut *self.phase.borrow_mut() {
            Phase::Starting(waiting) => return waiting.push(call),
            Phase::Ended => return,
            Phase::Running => {}
        }
        self.webview.call(call, Box::new(|| {}));
    }

    pub fn on_wrapper_loaded(&self) {
        let waiting = match &mut *self.phase.borrow_mut() {
            Phase::Starting(waiting) => std::mem::take(waiting),
            _ => return,
        };
        self.phase.replace(Phase::Running);
        waiting.into_iter().for_each(|call| self.run(call));
    }

    /// The web process has gone, for the reason `why` if it had started.
    pub fn on_terminated(&self, why: SurfaceEvent) {
        let event = match self.phase.replace(Phase::Ended) {
            Phase::Ended => return,
            Phase::Starting(_) => {
                SurfaceEvent::CouldNotStart("its web process ended as it started".into())
            }
            Phase::Running => why,
        };
        self.place(None);
        self.report(event);
    }
}
