//! A view's webview as a child of the window. It covers only what shows of its slot, and the wrapper shifts the view to match.

use std::{cell::Cell, rc::Rc};

use serde::Deserialize;
use serde_json::json;
use tauri::WebviewWindow;
use tokio::{sync::oneshot, time::timeout};
use url::Url;
use vitrine_host::{
    api::{Placement, SurfaceId},
    desktop::{SurfaceEvent, SurfaceListener},
};
use wry::{
    PageLoadEvent, WebViewBuilder,
    dpi::{LogicalPosition, LogicalSize, PhysicalPosition, PhysicalSize},
};

use super::{engine::Engine, opening::opening, shell::Look};
use crate::surface::{
    SNAPSHOT_PATIENCE,
    bridge::{Bridge, Call, WRAPPER_URL, read_message},
    life::{Surface, Webview, WhenDone},
    navigation::{Cause, Navigations},
    pixels::{Pixels, UNPLACED_SIZE},
    stage,
};

/// Marks [`Input`] on the channel. No JSON text starts with it.
const INPUT: char = '#';

/// What the wrapper takes from a view. It moves the transcript or the focus, and grants nothing.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Input {
    Wheel(f64),
    TabbedOut { backwards: bool },
}

/// What an engine makes a view's webview from.
pub struct Recipe<'a> {
    pub id: SurfaceId,
    pub window: &'a WebviewWindow,
    pub bridge: &'a Bridge,
    pub proxy: &'a Url,
    pub listener: &'a SurfaceListener,
    pub navigations: Rc<Navigations>,
}

impl Recipe<'_> {
    /// It has loaded nothing yet. With no handler for new windows, wry opens none.
    pub fn build(&self, builder: WebViewBuilder<'_>) -> anyhow::Result<wry::WebView> {
        let (id, navigations) = (self.id, self.navigations.clone());
        let builder = self
            .bridge
            .confine(builder, self.proxy)?
            .with_bounds(bounds(parked(UNPLACED_SIZE)))
            .with_general_autofill_enabled(false)
            .with_navigation_handler(move |url| admit(&navigations, url))
            .with_on_page_load_handler(move |event, url| {
                stage::with(id, |surface| on_page_load(surface, event, &url));
            });
        Ok(builder.build_as_child(self.window)?)
    }

    /// Takes the text that the wrapper sends.
    pub fn reader(&self) -> impl Fn(String) + use<> {
        let (id, listener) = (self.id, self.listener.clone());
        move |text| match text.strip_prefix(INPUT).map(serde_json::from_str) {
            None => listener(read_message(text)),
            Some(Ok(input)) => _ = stage::with(id, |surface| on_input(surface, input)),
            Some(Err(_)) => {}
        }
    }
}

pub fn admit(navigations: &Navigations, url: String) -> bool {
    let allowed = navigations.allow(&url, Cause::Other);
    if !allowed {
        navigations.report_refusal(url);
    }
    allowed
}

fn on_page_load(surface: &Surface, event: PageLoadEvent, url: &str) {
    match event {
        // wry does not say which frame navigates, so a link that is dropped on a view can replace the wrapper.
        _ if url != WRAPPER_URL => surface.fail(SurfaceEvent::Crashed),
        PageLoadEvent::Finished => surface.on_wrapper_loaded(),
        PageLoadEvent::Started => {}
    }
}

fn on_input(surface: &Surface, input: Input) {
    match input {
        Input::Wheel(y) if surface.webview.is_open() => surface.pass_wheel(0.0, y),
        Input::TabbedOut { backwards } if surface.webview.has_keyboard() => {
            surface.tab_out(backwards);
        }
        _ => {}
    }
}

pub struct Child {
    id: SurfaceId,
    engine: Engine,
    look: Rc<Cell<Look>>,
    slot: Cell<Pixels>,
    /// Where it lies in the window, unless it is closed.
    opening: Cell<Option<Pixels>>,
    /// The view's frame, from the webview's corner, in CSS pixels.
    frame: Cell<Option<[f64; 4]>>,
    is_rendering: Cell<bool>,
}

impl Child {
    pub fn start(recipe: &Recipe, look: Rc<Cell<Look>>) -> anyhow::Result<Self> {
        let child = Self {
            id: recipe.id,
            engine: Engine::start(recipe)?,
            look,
            slot: parked(UNPLACED_SIZE).into(),
            opening: Cell::default(),
            frame: Cell::default(),
            is_rendering: true.into(),
        };
        child.copy_look();
        Ok(child)
    }

    fn covered(&self) -> Pixels {
        let Pixels { width, height, .. } = self.slot.get();
        self.opening.get().unwrap_or(parked((width.max(1), height.max(1))))
    }

    fn shift_frame(&self, scale: f64) {
        let slot = self.slot.get();
        let corner = self.opening.get().unwrap_or(slot);
        let frame = [slot.x - corner.x, slot.y - corner.y, slot.width, slot.height];
        let frame = frame.map(|length| f64::from(length) / scale);
        if self.frame.replace(Some(frame)) != Some(frame) {
            let call = Call { function: "shift", json: json!(frame).to_string() };
            stage::with(self.id, |surface| surface.run(call));
        }
    }
}

impl Webview for Child {
    fn call(&self, call: Call, when_done: WhenDone) {
        self.engine.call(call, when_done);
    }

    fn place(&self, placement: Option<&Placement>) {
        let scale = self.look.get().zoom * self.engine.scale();
        let before = self.covered();
        if let Some(placement) = placement {
            self.slot.set(Pixels::of(placement.slot, scale));
        }
        self.opening.set(placement.and_then(|placement| opening(placement, scale)));
        if self.is_open() {
            self.set_rendering(true);
        }
        self.shift_frame(scale);
        if self.covered() != before
            && let Err(error) = self.engine.webview.set_bounds(bounds(self.covered()))
        {
            // Left where it was, it could cover a confirmation.
            tracing::warn!("A view could not be moved: {error}");
            self.opening.set(None);
            self.set_rendering(false);
            stage::with(self.id, |surface| surface.fail(SurfaceEvent::Crashed));
        }
    }

    fn is_open(&self) -> bool {
        self.opening.get().is_some()
    }

    fn set_rendering(&self, rendering: bool) {
        if self.is_rendering.replace(rendering) != rendering {
            self.engine.webview.set_visible(rendering).ok();
            self.engine.webview.set_bounds(bounds(self.covered())).ok();
        }
    }

    fn copy_look(&self) {
        let Look { zoom, theme, background } = self.look.get();
        self.engine.webview.zoom(zoom).ok();
        self.engine.webview.set_background_color(background.into()).ok();
        self.engine.set_theme(theme);
    }

    fn has_keyboard(&self) -> bool {
        self.engine.has_keyboard()
    }

    fn take_keyboard(&self) {
        self.engine.webview.focus().ok();
    }

    /// No engine lets us press Tab, so the focus stops at the view's document, one Tab from either end.
    fn enter(&self, _backwards: bool) {
        self.call(Call { function: "enter", json: String::new() }, Box::new(|| {}));
    }

    fn memory(&self) -> u64 {
        self.engine.memory()
    }

    fn snapshot(&self, reply: oneshot::Sender<Vec<u8>>) {
        // A picture of a part would be stretched over the whole slot.
        if self.opening.get().is_some_and(|opening| opening != self.slot.get()) {
            return;
        }
        self.set_rendering(true);
        let (painter, painting) = oneshot::channel();
        self.engine.snapshot(painter);
        tauri::async_runtime::spawn(async move {
            if let Ok(Ok(png)) = timeout(SNAPSHOT_PATIENCE, painting).await {
                reply.send(png).ok();
            }
        });
    }

    fn open_devtools(&self) {
        self.engine.open_devtools();
    }

    fn terminate(&self) {
        self.engine.terminate();
    }
}

/// Beyond the window's corner, where a page still renders.
fn parked((width, height): (i32, i32)) -> Pixels {
    Pixels { x: -width, y: -height, width, height }
}

/// WebView2 counts the screen's own pixels.
fn bounds(Pixels { x, y, width, height }: Pixels) -> wry::Rect {
    if cfg!(windows) {
        let size = PhysicalSize::new(width, height).into();
        wry::Rect { position: PhysicalPosition::new(x, y).into(), size }
    } else {
        let size = LogicalSize::new(width, height).into();
        wry::Rect { position: LogicalPosition::new(x, y).into(), size }
    }
}
