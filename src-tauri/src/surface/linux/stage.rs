//! The window's content: the shell, with the surfaces over it.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    path::PathBuf,
    rc::Rc,
};

use anyhow::Context;
use gtk::{glib, prelude::*};
use tokio::sync::oneshot;
use vitrine_host::{
    api::{Placement, SurfaceId, SurfaceInput, WindowCommand},
    desktop::SurfaceEvent,
};
use webkit2gtk::{WebView, WebViewExt};

use super::{appearance::Appearance, engine, replay::Replays, snapshot, surface::Surface};
use crate::surface::{Request, Requests};

thread_local! {
    /// It is never dropped, as GTK has gone by the time that the thread ends.
    static STAGE: OnceCell<&'static Stage> = const { OnceCell::new() };
}

/// The shell, as its surfaces see it.
pub struct Shell {
    pub webview: WebView,
    pub overlay: gtk::Overlay,
    pub shortcuts: RefCell<Vec<String>>,
    pub replays: Rc<Replays>,
    on_input: Box<dyn Fn(SurfaceInput)>,
}

impl Shell {
    pub fn tell(&self, input: SurfaceInput) {
        (self.on_input)(input);
    }

    pub fn take_keyboard(&self) {
        self.webview.grab_focus();
    }

    /// A transparent webview would keep traces of all that it has painted, so a view copies the background.
    pub fn lend_look(&self, view: &WebView) {
        view.set_zoom_level(self.webview.zoom_level());
        view.set_background_color(&self.webview.background_color());
    }

    /// The toolkit's pixels in a CSS pixel.
    pub fn scale(&self) -> f64 {
        // WebKit zooms every page by the desktop's text scale, unless that is within 2% of normal.
        let dots_per_inch =
            WidgetExt::screen(&self.webview).map_or(-1.0, |screen| screen.resolution());
        let text_scale = dots_per_inch / 96.0;
        let is_scaled = text_scale > 0.0 && (text_scale - 1.0).abs() > 0.02;
        self.webview.zoom_level() * if is_scaled { text_scale } else { 1.0 }
    }
}

struct Stage {
    shell: Rc<Shell>,
    appearance: Rc<Appearance>,
    surfaces: RefCell<HashMap<SurfaceId, Rc<Surface>>>,
    placements: RefCell<Vec<Placement>>,
}

/// Makes room for surfaces over the shell's webview, and serves `requests` from then on.
pub fn attach(
    webview: WebView,
    mut requests: Requests,
    on_input: impl Fn(SurfaceInput) + 'static,
) -> anyhow::Result<()> {
    let appearance = Appearance::follow_system();
    engine::strip_browser(&webview);
    engine::follow_system_language(&webview);
    // Until the page has painted, so that a dark desktop sees no white flash.
    if let Some(background) = webview.style_context().lookup_color("theme_bg_color") {
        webview.set_background_color(&background);
    }
    // The host has all the state, and a new page asks for it.
    webview.connect_web_process_terminated(|webview, _| {
        obey(WindowCommand::Place { placements: Vec::new() });
        webview.reload();
    });

    let content = webview.parent().and_downcast::<gtk::Box>().context("the shell is in no box")?;
    let window =
        content.toplevel().and_downcast::<gtk::Window>().context("the shell is in no window")?;
    let overlay = gtk::Overlay::new();
    overlay.set_direction(gtk::TextDirection::Ltr);
    content.remove(&webview);
    overlay.add(&webview);
    content.pack_start(&overlay, true, true, 0);
    overlay.show();

    let shell = Shell {
        webview,
        overlay,
        shortcuts: RefCell::default(),
        replays: Replays::watch(&window),
        on_input: Box::new(on_input),
    };
    shell.take_keyboard();
    let stage = STAGE.with(|stage| {
        *stage.get_or_init(|| {
            Box::leak(Box::new(Stage {
                shell: Rc::new(shell),
                appearance,
                surfaces: RefCell::default(),
                placements: RefCell::default(),
            }))
        })
    });
    glib::spawn_future_local(async move {
        while let Some(request) = requests.recv().await {
            stage.serve(request);
        }
    });
    Ok(())
}

/// Carries out a command of the shell's. It must be called on the main thread.
pub fn obey(command: WindowCommand) {
    let Some(stage) = STAGE.with(|stage| stage.get().copied()) else { return };
    match command {
        WindowCommand::Place { placements } => {
            stage.placements.replace(placements);
            stage.arrange();
        }
        WindowCommand::Focus { surface, backwards } => stage.with(surface, |s| s.enter(backwards)),
        WindowCommand::Refocus { surface } => stage.with(surface, |s| s.take_keyboard()),
        WindowCommand::Zoom { factor } => {
            stage.shell.webview.set_zoom_level(factor);
            stage.restyle();
        }
        WindowCommand::Theme { theme, background } => {
            stage.appearance.choose(theme);
            if let Ok(background) = background.parse() {
                stage.shell.webview.set_background_color(&background);
                stage.restyle();
            }
        }
        WindowCommand::Shortcuts { keys } => *stage.shell.shortcuts.borrow_mut() = keys,
    }
}

impl Stage {
    fn serve(&self, request: Request) {
        match request {
            Request::Create(id, proxy, listener) => {
                match Surface::start(id, self.shell.clone(), &proxy, listener.clone()) {
                    Ok(surface) => {
                        self.surfaces.borrow_mut().insert(id, surface);
                        self.arrange();
                    }
                    Err(error) => listener(SurfaceEvent::CouldNotStart(format!("{error:#}"))),
                }
            }
            Request::Load(id, page) => self.with(id, |surface| surface.load(page)),
            Request::Post(id, message) => self.with(id, |surface| surface.post(message)),
            Request::Snapshot(id, reply) => self.with(id, |surface| {
                if surface.is_responsive() {
                    let webview = surface.widget();
                    glib::spawn_future_local(async move {
                        snapshot::png(&webview).await.map(|png| reply.send(png));
                    });
                }
            }),
            Request::Devtools(id) => self.with(id, |it| super::devtools::open(&it.widget())),
            Request::Close(id) => {
                let surface = self.surfaces.borrow_mut().remove(&id);
                surface.inspect(|surface| surface.end());
            }
            Request::ChoosePath(save_as, reply) => self.choose_path(save_as, reply),
        }
    }

    fn with(&self, id: SurfaceId, act: impl FnOnce(&Rc<Surface>)) {
        let surface = self.surfaces.borrow().get(&id).cloned();
        if let Some(surface) = surface {
            act(&surface);
        }
    }

    fn all(&self) -> Vec<Rc<Surface>> {
        self.surfaces.borrow().values().cloned().collect()
    }

    fn restyle(&self) {
        self.all().iter().for_each(|surface| self.shell.lend_look(&surface.widget()));
        self.arrange();
    }

    fn arrange(&self) {
        let placements = self.placements.borrow();
        for surface in self.all() {
            surface.place(placements.iter().find(|placement| placement.surface == surface.id));
        }
    }

    fn choose_path(&self, save_as: Option<String>, reply: oneshot::Sender<PathBuf>) {
        let window = self.shell.overlay.toplevel().and_downcast::<gtk::Window>();
        let action = match save_as {
            Some(_) => gtk::FileChooserAction::Save,
            None => gtk::FileChooserAction::Open,
        };
        let dialog = gtk::FileChooserNative::new(None, window.as_ref(), action, None, None);
        dialog.set_modal(true);
        dialog.set_do_overwrite_confirmation(true);
        let downloads = glib::user_special_dir(glib::UserDirectory::Downloads);
        dialog.set_current_folder(downloads.unwrap_or_else(glib::home_dir));
        if let Some(file_name) = save_as {
            dialog.set_current_name(&file_name);
        }
        // Nothing else keeps a native dialog alive while it shows.
        let waiting = RefCell::new(Some((dialog.clone(), reply)));
        dialog.connect_response(move |_, response| {
            let Some((dialog, reply)) = waiting.take() else { return };
            if let (gtk::ResponseType::Accept, Some(path)) = (response, dialog.filename()) {
                reply.send(path).ok();
            }
        });
        dialog.show();
    }
}
