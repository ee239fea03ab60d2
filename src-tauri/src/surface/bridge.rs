//! What one webview is served and told, on any platform. The other end is `frontend/view/wrapper`.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use anyhow::{Context, bail, ensure};
use parking_lot::Mutex;
use serde_json::json;
use url::Url;
use vitrine_apps::{Permission, limits::MESSAGE_BYTES};
use vitrine_frontend::{PRELUDE, WRAPPER};
use vitrine_host::desktop::{Page, SurfaceEvent};
use wry::{
    PermissionKind, PermissionResponse, ProxyConfig, ProxyEndpoint, WebViewBuilder,
    http::{Response, StatusCode, header},
};

const SCHEME: &str = "vitrine-view";
// WebView2 has no custom schemes, so there wry serves `SCHEME://HOST` as `http://SCHEME.HOST`.
// Those hosts are nobody's domain, and one site, which keeps the view in the wrapper's process.
pub const OWN_URLS: &str = if cfg!(windows) { "http://vitrine-view." } else { "vitrine-view://" };
pub const WRAPPER_URL: &str = cfg_select! {
    windows => "http://vitrine-view.frame.vitrine.localhost/",
    _ => "vitrine-view://frame/",
};
pub const VIEW_URL: &str = cfg_select! {
    windows => "http://vitrine-view.app.vitrine.localhost/",
    _ => "vitrine-view://app/",
};

/// WebKitGTK hands a page to the parser 8 KB at a time, and the parser copies all of a script for each
/// piece: 2 GB for a view of 4 MB. So a large page begins with a script that is as long as itself. That
/// arrives last and holds up the parser, which then gets the page whole.
const BRAKE_PATH: &str = "vitrine-brake.js";
const BRAKE_FROM_BYTES: usize = if cfg!(target_os = "linux") { 256 << 10 } else { usize::MAX };

/// Its `frame-src` is what stops a view from navigating itself away.
fn wrapper_csp() -> String {
    format!(
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
         frame-src {}; frame-ancestors 'none'",
        VIEW_URL.trim_end_matches('/')
    )
}

/// A function of the wrapper's, and its argument.
pub struct Call {
    pub function: &'static str,
    pub json: String,
}

impl Call {
    pub fn post(message: String) -> Self {
        Self { function: "post", json: message }
    }

    pub fn ping() -> Self {
        Self { function: "ping", json: String::new() }
    }
}

#[derive(Default, Clone)]
pub struct Bridge {
    page: Arc<OnceLock<Page>>,
    expected_url: Arc<Mutex<Option<String>>>,
}

impl Bridge {
    /// A webview that keeps nothing, and has no route out but `proxy`.
    pub fn confine<'a>(
        &self,
        builder: WebViewBuilder<'a>,
        proxy: &Url,
    ) -> anyhow::Result<WebViewBuilder<'a>> {
        let (page, bridge) = (self.page.clone(), self.clone());
        Ok(builder
            .with_incognito(true)
            .with_proxy_config(proxy_config(proxy)?)
            .with_focused(false)
            .with_devtools(false)
            .with_autoplay(false)
            .with_download_started_handler(|_, _| false)
            .with_permission_handler(move |kind| {
                decide_permission(kind, page.get().map_or(&[], |page| &page.permissions))
            })
            .with_custom_protocol(SCHEME.into(), move |_, request| {
                let url = request.uri().to_string().replacen(&format!("{SCHEME}://"), OWN_URLS, 1);
                bridge.serve(&url).unwrap_or_else(|error| {
                    tracing::debug!("A view's request was refused: {error}");
                    let mut response = Response::default();
                    *response.status_mut() = StatusCode::NOT_FOUND;
                    response
                })
            }))
    }

    /// The call that shows `page`.
    pub fn load(&self, page: Page) -> Call {
        let page = self.page.get_or_init(|| page);
        let features: Vec<_> = page.permissions.iter().map(policy_feature).collect();
        let frame =
            json!({ "url": VIEW_URL, "allow": features.join("; "), "messageLimit": MESSAGE_BYTES });
        Call { function: "load", json: frame.to_string() }
    }

    #[cfg(target_os = "linux")]
    pub fn grants(&self, permission: Permission) -> bool {
        self.page.get().is_some_and(|page| page.permissions.contains(&permission))
    }

    /// A page is served once for each navigation, so that a script cannot keep the window busy fetching it.
    pub fn expect_request(&self, url: &str) {
        *self.expected_url.lock() = url.split('#').next().map(str::to_owned);
    }

    fn serve(&self, url: &str) -> anyhow::Result<Response<Cow<'static, [u8]>>> {
        let is_expected = self.expected_url.lock().take_if(|expected| expected == url).is_some();
        // WebView2 may ask for a page before it tells of the navigation.
        let is_early = cfg!(windows) && matches!(url, WRAPPER_URL | VIEW_URL);
        ensure!(is_expected || is_early, "nothing is served at {url}");
        let page = || self.page.get().context("there is no view yet");
        let (kind, csp, body) = match url {
            WRAPPER_URL => ("html", wrapper_csp(), WRAPPER.to_owned()),
            _ if url.strip_prefix(VIEW_URL) == Some(BRAKE_PATH) => {
                let padding = " ".repeat(page()?.html.len());
                let script = format!("document.currentScript.remove(){padding}");
                ("javascript", page()?.csp.clone(), script)
            }
            _ => {
                let page = page()?;
                if needs_brake(page) {
                    self.expect_request(&format!("{VIEW_URL}{BRAKE_PATH}"));
                }
                ("html", page.csp.clone(), document(page))
            }
        };
        Ok(Response::builder()
            .header(header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))
            .header(header::CONTENT_SECURITY_POLICY, csp)
            .header(header::CACHE_CONTROL, "no-store")
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::X_DNS_PREFETCH_CONTROL, "off")
            .body(body.into_bytes().into())?)
    }
}

/// The view's HTML behind the prelude, which adds no line.
fn document(page: &Page) -> String {
    // Parsed from text, so that a `__proto__` key stays data. Without `<` nothing can end the element.
    let config = json!(page.prelude.to_string()).to_string().replace('<', "\\u003c");
    let html = page.html.trim_start_matches('\u{feff}');
    let brake = needs_brake(page).then(|| format!(r#"<script src="/{BRAKE_PATH}"></script>"#));
    let (prelude, brake) = (PRELUDE.trim_end(), brake.unwrap_or_default());
    format!("<!DOCTYPE html><script>({prelude})(JSON.parse({config}))</script>{brake}{html}")
}

fn needs_brake(page: &Page) -> bool {
    page.html.len() >= BRAKE_FROM_BYTES
}

/// The wrapper shares the view's process, so it can say nothing that a view may not.
pub fn read_message(text: String) -> SurfaceEvent {
    match text.strip_prefix('!') {
        Some(url) => SurfaceEvent::NavigationBlocked(url.to_owned()),
        None => SurfaceEvent::Message(text),
    }
}

fn proxy_config(proxy: &Url) -> anyhow::Result<ProxyConfig> {
    let endpoint = ProxyEndpoint {
        host: proxy.host_str().context("the proxy has no host")?.to_owned(),
        port: proxy.port_or_known_default().context("the proxy has no port")?.to_string(),
    };
    match proxy.scheme() {
        "http" => Ok(ProxyConfig::Http(endpoint)),
        "socks5" => Ok(ProxyConfig::Socks5(endpoint)),
        other => bail!("a view cannot use a {other} proxy"),
    }
}

fn policy_feature(permission: &Permission) -> &'static str {
    match permission {
        Permission::Camera => "camera",
        Permission::Microphone => "microphone",
        Permission::Geolocation => "geolocation",
        Permission::ClipboardWrite => "clipboard-write",
    }
}

fn decide_permission(kind: PermissionKind, granted: &[Permission]) -> PermissionResponse {
    let needed = match kind {
        PermissionKind::Camera => Permission::Camera,
        PermissionKind::Microphone => Permission::Microphone,
        PermissionKind::Geolocation => Permission::Geolocation,
        _ => return PermissionResponse::Deny,
    };
    if granted.contains(&needed) { PermissionResponse::Allow } else { PermissionResponse::Deny }
}
