//! Closes what a view's CSP and frame sandbox leave open. Apple has made public no switch for most of it.

use anyhow::ensure;
use objc2::{
    ClassType, msg_send,
    rc::Retained,
    runtime::{AnyObject, NSObjectProtocol},
    sel,
};
use objc2_foundation::{NSArray, NSString};
use objc2_web_kit::{WKPreferences, WKWebView};

use crate::surface::webkit::DISABLED_FEATURES;

/// These could go round the proxy.
const UNGUARDED_FEATURES: [&str; 2] = ["LinkPreconnect", "WebTransport"];

/// Fails if a later WebKit lacks a method that confining or stopping a view needs.
pub fn apply(webview: &WKWebView) -> anyhow::Result<()> {
    // SAFETY: these only read.
    let preferences = unsafe { webview.configuration().preferences() };
    ensure!(
        webview.respondsToSelector(sel!(_webProcessIdentifier))
            && webview.respondsToSelector(sel!(_killWebContentProcessAndResetState))
            && preferences.respondsToSelector(sel!(_setPeerConnectionEnabled:))
            && preferences.respondsToSelector(sel!(_setEnabled:forFeature:))
            && WKPreferences::class().class_method(sel!(_features)).is_some(),
        "this version of WebKit cannot confine it"
    );
    // SAFETY: the private methods are there, and have these types in WebKit's headers.
    unsafe {
        preferences.setElementFullscreenEnabled(false);
        // It would send a view's addresses to another company.
        preferences.setFraudulentWebsiteWarningEnabled(false);
        let () = msg_send![&*preferences, _setPeerConnectionEnabled: false];
        let features: Retained<NSArray<AnyObject>> = msg_send![WKPreferences::class(), _features];
        for feature in features.to_vec() {
            let key: Retained<NSString> = msg_send![&*feature, key];
            let key = key.to_string();
            let name = key.trim_end_matches("Enabled");
            if DISABLED_FEATURES.contains(&name) || UNGUARDED_FEATURES.contains(&name) {
                let () = msg_send![&*preferences, _setEnabled: false, forFeature: &*feature];
            }
        }
    }
    Ok(())
}
