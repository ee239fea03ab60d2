//! Closes what a view's CSP and frame sandbox leave open.

use std::ffi::{CStr, c_char, c_int, c_void};

use gtk::prelude::*;
use webkit2gtk::{
    AuthenticationRequestExt, NavigationPolicyDecision, NavigationPolicyDecisionExt,
    NavigationType, PolicyDecisionExt, PolicyDecisionType, ResponsePolicyDecision,
    ResponsePolicyDecisionExt, Settings, SettingsExt, URIRequestExt, WebView, WebViewExt,
};

use crate::surface::{
    bridge::WRAPPER_URL,
    navigation::{Cause, Navigations},
    webkit::DISABLED_FEATURES,
};

pub fn close_features(webview: &WebView) {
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
}

pub fn hold_navigation(webview: &WebView, navigations: Navigations) {
    webview.connect_decide_policy(move |_, decision, kind| {
        let refused = if let Some(navigation) = decision.downcast_ref::<NavigationPolicyDecision>()
        {
            let action = navigation.navigation_action();
            let url = url_of(action.as_ref().and_then(|action| action.request()));
            let cause = match action.map(|action| action.navigation_type()) {
                Some(NavigationType::FormSubmitted) => Cause::Form,
                Some(NavigationType::Reload) => Cause::Reload,
                _ => Cause::Other,
            };
            let allowed =
                kind != PolicyDecisionType::NewWindowAction && navigations.allow(&url, cause);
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
        navigations.report_refusal(url);
        true
    });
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
            let name = CStr::from_ptr(webkit_feature_get_identifier(feature)).to_string_lossy();
            if DISABLED_FEATURES.contains(&&*name) {
                webkit_settings_set_feature_enabled(settings.as_ptr().cast(), feature, 0);
            }
        }
        webkit_feature_list_unref(list);
    }
}
