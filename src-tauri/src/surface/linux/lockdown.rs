//! Closes what a view's CSP and frame sandbox leave open.

use std::{
    cell::Cell,
    ffi::{CStr, c_char, c_int, c_void},
};

use gtk::prelude::*;
use vitrine_host::desktop::{SurfaceEvent, SurfaceListener};
use webkit2gtk::{
    AuthenticationRequestExt, NavigationPolicyDecision, NavigationPolicyDecisionExt,
    NavigationType, PolicyDecisionExt, PolicyDecisionType, ResponsePolicyDecision,
    ResponsePolicyDecisionExt, Settings, SettingsExt, URIRequestExt, WebView, WebViewExt,
};

use crate::surface::bridge::{Bridge, SCHEME, VIEW_URL, WRAPPER_URL};

/// These have no setting of their own.
const DISABLED_FEATURES: [&CStr; 8] = [
    c"BackspaceKeyNavigation",
    c"DOMPasteAccessRequests",
    c"LinkDNSPrefetch",
    c"Notifications",
    c"PointerLock",
    c"PrivateClickMeasurement",
    c"ScreenCapture",
    c"ScreenWakeLockAPI",
];

pub fn apply(webview: &WebView, bridge: Bridge, listener: SurfaceListener) {
    if let Some(settings) = WebViewExt::settings(webview) {
        settings.set_enable_webrtc(false);
        settings.set_enable_fullscreen(false);
        // Each capture still needs its permission.
        settings.set_enable_media_stream(true);
        disable_features(&settings);
    }
    webview.connect_script_dialog(|_, _| true);
    webview.connect_print(|_, _| true);
    webview.connect_authenticate(|_, request| {
        request.cancel();
        true
    });
    hold_navigation(webview, bridge, listener);
}

fn hold_navigation(webview: &WebView, bridge: Bridge, listener: SurfaceListener) {
    let wrapper_requested = Cell::new(false);
    webview.connect_decide_policy(move |_, decision, kind| {
        let refused = if let Some(navigation) = decision.downcast_ref::<NavigationPolicyDecision>()
        {
            let action = navigation.navigation_action();
            let url = url_of(action.as_ref().and_then(|action| action.request()));
            let allowed = match url.as_str() {
                _ if kind == PolicyDecisionType::NewWindowAction => false,
                WRAPPER_URL => !wrapper_requested.replace(true),
                url => frame_may_load(url, action.map(|action| action.navigation_type())),
            };
            if allowed && url.starts_with(SCHEME) {
                bridge.expect_request(&url);
            }
            (!allowed).then_some(url)
        } else {
            // Only now does WebKit say which frame is meant. A link dropped on a view aims at the wrapper.
            decision
                .downcast_ref::<ResponsePolicyDecision>()
                .filter(|response| response.is_main_frame_main_resource())
                .map(|response| url_of(response.request()))
                .filter(|url| url != WRAPPER_URL)
        };
        let Some(url) = refused else { return false };
        decision.ignore();
        // A form with no action of its own has nowhere to go, and nothing to report.
        if !url.starts_with(SCHEME) {
            listener(SurfaceEvent::NavigationBlocked(url));
        }
        true
    });
}

/// The parent's `frame-src` has passed the URL by now, so one on the web is for a declared nested frame.
fn frame_may_load(url: &str, cause: Option<NavigationType>) -> bool {
    let Some(path) = url.strip_prefix(VIEW_URL) else {
        return ["https:", "http:", "about:", "blob:", "data:"].iter().any(|s| url.starts_with(s));
    };
    // A router may have moved the view to any path, where it can still reload or follow a fragment.
    match cause {
        Some(NavigationType::FormSubmitted) => false,
        Some(NavigationType::Reload) => true,
        _ => path.is_empty() || path.contains('#'),
    }
}

fn url_of(request: Option<webkit2gtk::URIRequest>) -> String {
    request.and_then(|request| request.uri()).unwrap_or_default().into()
}

// WebKitGTK 2.42 has these, and its Rust bindings do not wrap them.
unsafe extern "C" {
    fn webkit_settings_get_all_features() -> *mut c_void;
    fn webkit_feature_list_get_length(list: *mut c_void) -> usize;
    fn webkit_feature_list_get(list: *mut c_void, index: usize) -> *mut c_void;
    fn webkit_feature_list_unref(list: *mut c_void);
    fn webkit_feature_get_identifier(feature: *mut c_void) -> *const c_char;
    fn webkit_settings_set_feature_enabled(settings: *mut c_void, feature: *mut c_void, on: c_int);
}

fn disable_features(settings: &Settings) {
    // SAFETY: the list owns its features and their names, and is released after the last use.
    unsafe {
        let list = webkit_settings_get_all_features();
        for index in 0..webkit_feature_list_get_length(list) {
            let feature = webkit_feature_list_get(list, index);
            if DISABLED_FEATURES.contains(&CStr::from_ptr(webkit_feature_get_identifier(feature))) {
                webkit_settings_set_feature_enabled(settings.as_ptr().cast(), feature, 0);
            }
        }
        webkit_feature_list_unref(list);
    }
}
