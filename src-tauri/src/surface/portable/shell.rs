//! The window that the child webviews lie in.

use std::{cell::Cell, path::PathBuf, rc::Rc, time::Duration};

use tauri::{WebviewWindow, async_runtime::spawn, window::Color};
use tokio::{sync::oneshot, time::sleep};
use url::Url;
use vitrine_apps::Theme;
use vitrine_host::{
    api::{SurfaceId, SurfaceInput},
    desktop::{SurfaceEvent, SurfaceListener},
};

use super::{
    child::{Child, Recipe},
    route::Route,
};
use crate::surface::{
    Request, Requests,
    bridge::Bridge,
    life::Webview,
    navigation::Navigations,
    stage::{self, Toolkit},
};

/// The shell's, which each view copies.
#[derive(Clone, Copy)]
pub struct Look {
    pub zoom: f64,
    pub theme: Option<Theme>,
    pub background: Color,
}

struct Shell {
    window: WebviewWindow,
    look: Rc<Cell<Look>>,
}

/// Serves `requests` from now on, with surfaces over the window's own webview. It must be called on the main thread.
pub fn attach(
    window: &WebviewWindow,
    requests: Requests,
    on_input: impl Fn(SurfaceInput) + Send + 'static,
) -> anyhow::Result<()> {
    let look = Look { zoom: 1.0, theme: None, background: Color(255, 255, 255, 255) };
    stage::set_up(Shell { window: window.clone(), look: Rc::new(look.into()) }, on_input);
    spawn(relay(window.clone(), requests));
    Ok(())
}

/// Passes requests to the main thread in their order, but for those of a view that could not be confined.
async fn relay(window: WebviewWindow, mut requests: Requests) {
    let send = |request| _ = window.run_on_main_thread(|| stage::serve(request));
    let mut route = None;
    while let Some(request) = requests.recv().await {
        match (&request, route) {
            (Request::Create(_, _, listener), None) => match Route::prove(&send).await {
                Ok(proven) => {
                    route = Some(proven);
                    send(request);
                }
                Err(error) => listener(SurfaceEvent::CouldNotStart(format!("{error:#}"))),
            },
            (&Request::Load(id, ref page), Some(route)) => match route.refusal(page) {
                Some(why) => {
                    let why = SurfaceEvent::CouldNotStart(why.into());
                    window.run_on_main_thread(move || _ = stage::with(id, |it| it.fail(why))).ok();
                }
                None => send(request),
            },
            _ => send(request),
        }
    }
}

impl Toolkit for Shell {
    fn start_webview(
        &self,
        id: SurfaceId,
        bridge: &Bridge,
        proxy: &Url,
        listener: &SurfaceListener,
    ) -> anyhow::Result<Box<dyn Webview>> {
        let navigations = Rc::new(Navigations::new(bridge, listener));
        let recipe = Recipe { id, window: &self.window, bridge, proxy, listener, navigations };
        Ok(Box::new(Child::start(&recipe, self.look.clone())?))
    }

    fn focus_shell(&self) {
        AsRef::<tauri::Webview>::as_ref(&self.window).set_focus().ok();
    }

    fn set_zoom(&self, zoom: f64) {
        if self.window.set_zoom(zoom).is_ok() {
            self.look.update(|look| Look { zoom, ..look });
        }
    }

    fn set_theme(&self, theme: Option<Theme>, background: &str) {
        let background = background.parse().unwrap_or(self.look.get().background);
        self.window.set_background_color(Some(background)).ok();
        // The shell sends its theme again whenever the window's changes.
        if self.look.replace(Look { theme, background, ..self.look.get() }).theme != theme {
            let of_window = theme.map(|theme| match theme {
                Theme::Light => tauri::Theme::Light,
                Theme::Dark => tauri::Theme::Dark,
            });
            self.window.set_theme(of_window).ok();
        }
    }

    fn after_seconds(&self, seconds: u32, act: Box<dyn FnOnce() + Send>) {
        let window = self.window.clone();
        spawn(async move {
            sleep(Duration::from_secs(seconds.into())).await;
            window.run_on_main_thread(act).ok();
        });
    }

    fn choose_path(&self, save_as: Option<String>, reply: oneshot::Sender<PathBuf>) {
        super::choose_path(&self.window, save_as, reply);
    }
}
