//! The window's content on any platform: the shell, with the surfaces over it. It lives on the main thread.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    path::PathBuf,
    rc::Rc,
};

use tokio::sync::oneshot;
use url::Url;
use vitrine_apps::Theme;
use vitrine_host::{
    api::{Placement, SurfaceId, SurfaceInput, WindowCommand},
    desktop::{SurfaceEvent, SurfaceListener},
};

use super::{
    Request,
    bridge::Bridge,
    life::{Surface, Webview},
};

thread_local! {
    /// It is never dropped, as the toolkit has gone by the time that the thread ends.
    static STAGE: OnceCell<&'static Stage> = const { OnceCell::new() };
}

/// What the stage needs of a platform.
pub trait Toolkit {
    /// A closed webview that has begun to load the wrapper. Its events go to the surface `id`.
    fn start_webview(
        &self,
        id: SurfaceId,
        bridge: &Bridge,
        proxy: &Url,
        listener: &SurfaceListener,
    ) -> anyhow::Result<Box<dyn Webview>>;
    fn focus_shell(&self);
    fn set_zoom(&self, factor: f64);
    fn set_theme(&self, theme: Option<Theme>, background: &str);
    fn after_seconds(&self, seconds: u32, act: Box<dyn FnOnce() + Send>);
    /// With a name, a file to save; without, one to open.
    fn choose_path(&self, save_as: Option<String>, reply: oneshot::Sender<PathBuf>);
}

pub struct Stage {
    pub toolkit: Box<dyn Toolkit>,
    pub shortcuts: RefCell<Vec<String>>,
    on_input: Box<dyn Fn(SurfaceInput)>,
    surfaces: RefCell<HashMap<SurfaceId, Rc<Surface>>>,
    placements: RefCell<Rc<[Placement]>>,
}

pub fn set_up(toolkit: impl Toolkit + 'static, on_input: impl Fn(SurfaceInput) + 'static) {
    let stage = Stage {
        toolkit: Box::new(toolkit),
        shortcuts: RefCell::default(),
        on_input: Box::new(on_input),
        surfaces: RefCell::default(),
        placements: RefCell::default(),
    };
    STAGE.with(|cell| _ = cell.set(Box::leak(Box::new(stage))));
}

fn stage() -> Option<&'static Stage> {
    STAGE.with(|stage| stage.get().copied())
}

/// Acts on a surface, unless it has closed.
pub fn with<T>(id: SurfaceId, act: impl FnOnce(&Surface) -> T) -> Option<T> {
    let surface = stage()?.surfaces.borrow().get(&id).cloned()?;
    Some(act(&surface))
}

/// Carries out a command of the shell's.
pub fn obey(command: WindowCommand) {
    let Some(stage) = stage() else { return };
    match command {
        WindowCommand::Place { placements } => {
            stage.placements.replace(placements.into());
            stage.arrange();
        }
        WindowCommand::Focus { surface, backwards } => _ = with(surface, |s| s.enter(backwards)),
        WindowCommand::Refocus { surface } => _ = with(surface, Surface::take_keyboard),
        WindowCommand::Zoom { factor } => {
            stage.toolkit.set_zoom(factor);
            stage.restyle();
        }
        WindowCommand::Theme { theme, background } => {
            stage.toolkit.set_theme(theme, &background);
            stage.restyle();
        }
        WindowCommand::Shortcuts { keys } => *stage.shortcuts.borrow_mut() = keys,
    }
}

/// Carries out a request of the host's.
pub fn serve(request: Request) {
    let Some(stage) = stage() else { return };
    match request {
        Request::Create(id, proxy, listener) => {
            match Surface::start(id, stage, &proxy, listener.clone()) {
                Ok(surface) => {
                    stage.surfaces.borrow_mut().insert(id, Rc::new(surface));
                    stage.arrange();
                }
                Err(error) => listener(SurfaceEvent::CouldNotStart(format!("{error:#}"))),
            }
        }
        Request::Load(id, page) => _ = with(id, |surface| surface.load(page)),
        Request::Post(id, message) => _ = with(id, |surface| surface.post(message)),
        Request::Snapshot(id, reply) => _ = with(id, |surface| surface.snapshot(reply)),
        Request::Devtools(id) => _ = with(id, |surface| surface.webview.open_devtools()),
        Request::Close(id) => {
            let surface = stage.surfaces.borrow_mut().remove(&id);
            surface.inspect(|surface| surface.end());
        }
        Request::ChoosePath(save_as, reply) => stage.toolkit.choose_path(save_as, reply),
        Request::Obey(command) => obey(command),
    }
}

impl Stage {
    /// Tells the shell.
    pub fn tell(&self, input: SurfaceInput) {
        (self.on_input)(input);
    }

    fn all(&self) -> Vec<Rc<Surface>> {
        self.surfaces.borrow().values().cloned().collect()
    }

    fn restyle(&self) {
        self.all().iter().for_each(|surface| surface.webview.copy_look());
        self.arrange();
    }

    fn arrange(&self) {
        let placements = self.placements.borrow().clone();
        for surface in self.all() {
            surface.place(placements.iter().find(|placement| placement.surface == surface.id));
        }
    }
}
