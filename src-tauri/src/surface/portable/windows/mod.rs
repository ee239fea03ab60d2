//! The portable surface's engine on Windows: WebView2.

mod channel;
mod input;
mod lockdown;
mod process;

use std::{cell::Cell, rc::Rc};

use tokio::sync::oneshot;
use vitrine_apps::Theme;
use vitrine_host::desktop::SurfaceEvent;
use webview2_com::{
    CapturePreviewCompletedHandler,
    Microsoft::Web::WebView2::Win32::{
        COREWEBVIEW2_CAPTURE_PREVIEW_IMAGE_FORMAT_PNG, ICoreWebView2Controller3,
    },
};
use windows::{
    Win32::UI::Shell::{IStream_Read, IStream_Reset, IStream_Size, SHCreateMemStream},
    core::Interface,
};
use wry::{WebContext, WebViewBuilder, WebViewExtWindows};

pub use self::process::{leave_own_console, watching_shell};
use self::{channel::Channel, process::Profile};
use super::Recipe;
use crate::surface::{
    bridge::{Call, WRAPPER_URL},
    life::WhenDone,
    stage,
};

pub struct Engine {
    pub webview: wry::WebView,
    channel: Channel,
    has_keyboard: Rc<Cell<bool>>,
    _profile: Profile,
}

impl Engine {
    pub fn start(recipe: &Recipe) -> anyhow::Result<Self> {
        // The proxy is a switch of the browser process, and there is one of those for each folder.
        let profile = Profile::new()?;
        let mut context = WebContext::new(Some(profile.folder().to_owned()));
        let channel = Channel::default();
        let builder = WebViewBuilder::new_with_web_context(&mut context);
        let builder = channel.listen(lockdown::prepare(builder, recipe.proxy)?, recipe);
        let webview = recipe.build(builder)?;
        lockdown::apply(&webview, profile.folder(), recipe.navigations.clone())?;
        let id = recipe.id;
        process::watch(&webview.webview(), move || {
            stage::with(id, |surface| surface.on_terminated(SurfaceEvent::Crashed));
        })?;
        let has_keyboard = input::connect(id, &webview.controller())?;
        webview.load_url(WRAPPER_URL)?;
        Ok(Self { webview, channel, has_keyboard, _profile: profile })
    }

    pub fn call(&self, call: Call, when_done: WhenDone) {
        self.channel.call(&self.webview.webview(), call, when_done);
    }

    /// The screen's pixels in a CSS pixel before zoom, which takes in the system's text size.
    pub fn scale(&self) -> f64 {
        let mut scale = 1.0;
        if let Ok(controller) = self.webview.controller().cast::<ICoreWebView2Controller3>() {
            // SAFETY: it writes one number.
            unsafe { controller.RasterizationScale(&mut scale) }.ok();
        }
        scale
    }

    pub fn set_theme(&self, theme: Option<Theme>) {
        let theme = theme.map_or(wry::Theme::Auto, |theme| match theme {
            Theme::Light => wry::Theme::Light,
            Theme::Dark => wry::Theme::Dark,
        });
        self.webview.set_theme(theme).ok();
    }

    pub fn has_keyboard(&self) -> bool {
        self.has_keyboard.get()
    }

    pub fn memory(&self) -> u64 {
        process::memory(&self.webview.environment()).unwrap_or(0)
    }

    pub fn snapshot(&self, reply: oneshot::Sender<Vec<u8>>) {
        // SAFETY: the stream is ours, and no more is read from it than `png` holds.
        unsafe {
            let Some(stream) = SHCreateMemStream(None) else { return };
            let written = stream.clone();
            let when_painted = CapturePreviewCompletedHandler::create(Box::new(move |outcome| {
                outcome?;
                let length = IStream_Size(&written)? as u32;
                let mut png = vec![0_u8; length as usize];
                IStream_Reset(&written)?;
                IStream_Read(&written, png.as_mut_ptr().cast(), length)?;
                reply.send(png).ok();
                Ok(())
            }));
            let format = COREWEBVIEW2_CAPTURE_PREVIEW_IMAGE_FORMAT_PNG;
            self.webview.webview().CapturePreview(format, &stream, &when_painted).ok();
        }
    }

    pub fn open_devtools(&self) {
        // SAFETY: it has no preconditions.
        unsafe { self.webview.webview().OpenDevToolsWindow() }.ok();
    }

    /// The browser process ends with its last webview, and takes a hung page with it.
    pub fn terminate(&self) {
        // SAFETY: a closed controller fails every later call.
        unsafe { self.webview.controller().Close() }.ok();
    }
}
