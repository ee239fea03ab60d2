//! Closes what a view's CSP and frame sandbox leave open.

use std::{fs, path::Path, rc::Rc};

use anyhow::{Context, ensure};
use url::Url;
use webview2_com::{
    BasicAuthenticationRequestedEventHandler, ClientCertificateRequestedEventHandler,
    LaunchingExternalUriSchemeEventHandler,
    Microsoft::Web::WebView2::Win32::{
        ICoreWebView2_27, ICoreWebView2Environment7, ICoreWebView2Settings9,
    },
    NavigationStartingEventHandler, ScreenCaptureStartingEventHandler, take_pwstr,
};
use windows::core::{Interface, PWSTR};
use wry::{WebViewBuilder, WebViewBuilderExtWindows, WebViewExtWindows};

use crate::surface::{navigation::Navigations, portable::child::admit};

const SWITCHES: [&str; 7] = [
    // Chromium would reach this machine directly.
    "--proxy-bypass-list=<-loopback>",
    // The guard looks up names, so nothing else may.
    r#"--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1""#,
    // WebRTC cannot be turned off, but it can be held to the proxy. Versions differ in the switch's name.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    // The guard would list the browser's own calls as the view's.
    "--disable-background-networking",
    "--disable-component-update",
    // SmartScreen would send a view's addresses to Microsoft. The others are menus of Edge's.
    "--disable-features=msSmartScreenProtection,msWebOOUI,msPdfOOUI",
];

/// With switches of our own, wry leaves out the proxy's.
pub fn prepare<'a>(builder: WebViewBuilder<'a>, proxy: &Url) -> anyhow::Result<WebViewBuilder<'a>> {
    let port = proxy.port().context("the proxy has no port")?;
    let host = proxy.host_str().context("the proxy has no host")?;
    let switches =
        format!("--proxy-server={}://{host}:{port} {}", proxy.scheme(), SWITCHES.join(" "));
    Ok(builder
        .with_additional_browser_args(switches)
        .with_browser_accelerator_keys(false)
        .with_default_context_menus(false))
}

pub fn apply(
    webview: &wry::WebView,
    folder: &Path,
    navigations: Rc<Navigations>,
) -> anyhow::Result<()> {
    let too_old = "the WebView2 Runtime is too old to confine it";
    let core: ICoreWebView2_27 = webview.webview().cast().context(too_old)?;
    let environment: ICoreWebView2Environment7 = webview.environment().cast().context(too_old)?;
    let token = &mut 0;
    // SAFETY: each call gets its documented arguments, and each string that comes back is freed once.
    unsafe {
        let mut used = PWSTR::null();
        environment.UserDataFolder(&mut used)?;
        ensure!(
            fs::canonicalize(take_pwstr(used))?.starts_with(fs::canonicalize(folder)?),
            "WEBVIEW2_USER_DATA_FOLDER or a policy would make it share a browser with other pages"
        );
        let settings: ICoreWebView2Settings9 = core.Settings()?.cast().context(too_old)?;
        // wry lets a page act as the window's title bar.
        settings.SetIsNonClientRegionSupportEnabled(false)?;
        settings.SetAreDefaultScriptDialogsEnabled(false)?;
        settings.SetAreHostObjectsAllowed(false)?;
        settings.SetIsPasswordAutosaveEnabled(false)?;
        settings.SetIsReputationCheckingRequired(false)?;

        // wry's handler sees the top frame alone.
        let on_navigation = NavigationStartingEventHandler::create(Box::new(move |_, it| {
            let Some(navigation) = it else { return Ok(()) };
            let mut url = PWSTR::null();
            navigation.Uri(&mut url)?;
            navigation.SetCancel(!admit(&navigations, take_pwstr(url)))
        }));
        core.add_FrameNavigationStarting(&on_navigation, token)?;

        macro_rules! cancel {
            ($handler:ident) => {
                &$handler::create(Box::new(|_, it| it.map_or(Ok(()), |it| it.SetCancel(true))))
            };
        }
        core.add_BasicAuthenticationRequested(
            cancel!(BasicAuthenticationRequestedEventHandler),
            token,
        )?;
        core.add_ClientCertificateRequested(
            cancel!(ClientCertificateRequestedEventHandler),
            token,
        )?;
        core.add_LaunchingExternalUriScheme(
            cancel!(LaunchingExternalUriSchemeEventHandler),
            token,
        )?;
        core.add_ScreenCaptureStarting(cancel!(ScreenCaptureStartingEventHandler), token)?;
    }
    Ok(())
}
