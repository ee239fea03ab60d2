//! Carries text between Rust and the wrapper page. WebView2 gives wry only the top frame's messages.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use vitrine_host::desktop::SurfaceEvent;
use webview2_com::Microsoft::Web::WebView2::Win32::ICoreWebView2;
use windows::core::HSTRING;
use wry::WebViewBuilder;

use crate::surface::{bridge::Call, life::WhenDone, portable::Recipe};

/// Neither is JSON text, which is all that a view can send.
const DONE: &str = "done";
const TOUCHED: &str = "touched";

/// WebView2 tells of no clicks. But one in a frame activates the page around it, which no script can do.
/// This runs first, so the news of a click comes before whatever the view says because of it.
const SCRIPT: &str = "if (window === top) {
    addEventListener('message', () => navigator.userActivation.isActive && ipc.postMessage('touched'));
    chrome.webview.addEventListener('message', ({ data }) => {
      const end = data.indexOf(' ');
      try { vitrine[data.slice(0, end)](data.slice(end + 1)); } finally { ipc.postMessage('done'); }
    });
  }";

#[derive(Default)]
pub struct Channel {
    unanswered: Rc<RefCell<VecDeque<WhenDone>>>,
}

impl Channel {
    pub fn listen<'a>(&self, builder: WebViewBuilder<'a>, recipe: &Recipe) -> WebViewBuilder<'a> {
        let (read, listener) = (recipe.reader(), recipe.listener.clone());
        let unanswered = self.unanswered.clone();
        builder.with_initialization_script(SCRIPT).with_ipc_handler(move |request| {
            match request.body().as_str() {
                DONE => {
                    let oldest = unanswered.borrow_mut().pop_front();
                    oldest.into_iter().for_each(|when_done| when_done());
                }
                TOUCHED => listener(SurfaceEvent::Touched),
                _ => read(request.into_body()),
            }
        })
    }

    /// As a message, since a script that the host runs would count as a click.
    pub fn call(&self, webview: &ICoreWebView2, call: Call, when_done: WhenDone) {
        let message = HSTRING::from(format!("{} {}", call.function, call.json));
        // SAFETY: it only reads the string.
        if unsafe { webview.PostWebMessageAsString(&message) }.is_ok() {
            self.unanswered.borrow_mut().push_back(when_done);
        }
    }
}
