//! The portable surface's engine on macOS: WKWebView.

mod channel;
mod input;
mod lockdown;

use std::{cell::Cell, mem::MaybeUninit};

use anyhow::ensure;
use block2::RcBlock;
use objc2::{
    available, msg_send,
    rc::Retained,
    runtime::{AnyObject, NSObjectProtocol},
    sel,
};
use objc2_app_kit::{NSBitmapImageFileType, NSBitmapImageRep, NSImage};
use objc2_foundation::{NSDictionary, NSError};
use objc2_web_kit::WKWebView;
use tokio::sync::oneshot;
use vitrine_apps::Theme;
use vitrine_host::desktop::SurfaceEvent;
use wry::{WebViewBuilder, WebViewBuilderExtDarwin, WebViewExtMacOS};

use super::Recipe;
use crate::surface::{
    bridge::{Call, WRAPPER_URL},
    life::WhenDone,
    stage,
};

/// An app that calls `on_crash` when the shell's web process has ended.
pub fn watching_shell(on_crash: fn(&tauri::Webview)) -> tauri::Builder<tauri::Wry> {
    tauri::Builder::default().on_web_content_process_terminate(on_crash)
}

pub struct Engine {
    pub webview: wry::WebView,
    native: Retained<WKWebView>,
    _monitor: input::Monitor,
}

impl Engine {
    pub fn start(recipe: &Recipe) -> anyhow::Result<Self> {
        ensure!(available!(macos = 14.0), "its connections can be limited only from macOS 14 on");
        let id = recipe.id;
        let builder = WebViewBuilder::new()
            .with_allow_link_preview(false)
            .with_on_web_content_process_terminate_handler(move || {
                stage::with(id, |surface| surface.on_terminated(SurfaceEvent::Crashed));
            });
        let webview = recipe.build(builder)?;
        let native = webview.webview().into_super();
        lockdown::apply(&native)?;
        channel::listen(&webview.manager(), recipe.reader());
        webview.load_url(WRAPPER_URL)?;
        Ok(Self { _monitor: input::Monitor::start(id, native.clone()), webview, native })
    }

    pub fn call(&self, call: Call, when_done: WhenDone) {
        channel::call(&self.native, call, when_done);
    }

    pub fn scale(&self) -> f64 {
        1.0
    }

    /// It has the window's.
    pub fn set_theme(&self, _: Option<Theme>) {}

    pub fn has_keyboard(&self) -> bool {
        input::has_keyboard(&self.native)
    }

    pub fn memory(&self) -> u64 {
        // SAFETY: `lockdown` has checked that the method is there. It gives a `pid_t`, or 0.
        let pid: libc::pid_t = unsafe { msg_send![&*self.native, _webProcessIdentifier] };
        let mut usage = MaybeUninit::<libc::rusage_info_v2>::zeroed();
        // SAFETY: the buffer is of the version asked for, and zeroes are valid if the call fails.
        unsafe {
            if pid > 0 {
                libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, usage.as_mut_ptr().cast());
            }
            usage.assume_init().ri_phys_footprint
        }
    }

    pub fn snapshot(&self, reply: oneshot::Sender<Vec<u8>>) {
        let reply = Cell::new(Some(reply));
        let when_painted = RcBlock::new(move |image: *mut NSImage, _: *mut NSError| {
            // SAFETY: it is null, or valid for the length of this call.
            if let Some((png, reply)) = unsafe { image.as_ref() }.and_then(png).zip(reply.take()) {
                reply.send(png).ok();
            }
        });
        // SAFETY: the block has the documented type.
        unsafe { self.native.takeSnapshotWithConfiguration_completionHandler(None, &when_painted) };
    }

    /// If WebKit's own window cannot be had, the view is still listed in Safari's Develop menu.
    pub fn open_devtools(&self) {
        // SAFETY: each private method is checked for, and has this type in WebKit's headers.
        unsafe {
            self.native.setInspectable(true);
            let preferences = self.native.configuration().preferences();
            if preferences.respondsToSelector(sel!(_setDeveloperExtrasEnabled:))
                && self.native.respondsToSelector(sel!(_inspector))
            {
                let () = msg_send![&*preferences, _setDeveloperExtrasEnabled: true];
                let inspector: Option<Retained<AnyObject>> = msg_send![&*self.native, _inspector];
                if let Some(inspector) = inspector {
                    let () = msg_send![&*inspector, show];
                }
            }
        }
    }

    pub fn terminate(&self) {
        // SAFETY: `lockdown` has checked that the method is there. It takes and gives nothing.
        let () = unsafe { msg_send![&*self.native, _killWebContentProcessAndResetState] };
    }
}

fn png(image: &NSImage) -> Option<Vec<u8>> {
    let bitmap = NSBitmapImageRep::imageRepWithData(&*image.TIFFRepresentation()?)?;
    let (format, options) = (NSBitmapImageFileType::PNG, NSDictionary::new());
    // SAFETY: an empty dictionary holds nothing of a wrong type.
    unsafe { bitmap.representationUsingType_properties(format, &options) }.map(|png| png.to_vec())
}
