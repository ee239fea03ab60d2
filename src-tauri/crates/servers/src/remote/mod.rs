//! Servers that are reached over HTTP.

mod body;
mod sse;
mod streamable;

use std::{collections::HashMap, sync::Arc, time::Duration};

use http::{
    HeaderMap, HeaderName, HeaderValue, Method, StatusCode,
    header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, LOCATION, WWW_AUTHENTICATE},
};
use parking_lot::Mutex;
use reqwest::{RequestBuilder, Response, redirect};
use url::{Host, Url};
use vitrine_settings::RemoteSettings;

use crate::{
    caller::Caller,
    failure::{Cause, Failure, root_cause},
    oauth::Authorization,
    wire::Wire,
};

const EVENT_STREAM: &str = "text/event-stream";

#[expect(deprecated, reason = "ring has no post-quantum key exchange; the whole program uses it")]
pub fn install_tls() {
    // It fails only when a provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Route {
    Network,
    /// No proxy could reach this machine's own ports.
    Loopback,
    /// Nor are certificates needed.
    PlainLoopback,
}

/// Built on first use and shared, as loading the system's certificates is slow.
#[derive(Clone, Default)]
pub struct HttpClients(Arc<Mutex<HashMap<Route, reqwest::Client>>>);

impl HttpClients {
    pub async fn for_url(&self, url: &Url) -> Result<reqwest::Client, String> {
        let route = match (is_loopback(url), url.scheme()) {
            (true, "http") => Route::PlainLoopback,
            (true, _) => Route::Loopback,
            (false, _) => Route::Network,
        };
        let clients = self.0.clone();
        let build = tokio::task::spawn_blocking(move || {
            let mut clients = clients.lock();
            if let Some(client) = clients.get(&route) {
                return Ok(client.clone());
            }
            let client = build_client(route).map_err(|error| root_cause(&error))?;
            clients.insert(route, client.clone());
            Ok(client)
        });
        build.await.map_err(|error| error.to_string())?
    }
}

fn build_client(route: Route) -> reqwest::Result<reqwest::Client> {
    install_tls();
    // Headers hold secrets, so they stay with their origin; other redirects would drop the body.
    let redirects = redirect::Policy::custom(|attempt| {
        let stays = attempt.url().origin() == attempt.previous()[0].origin();
        if stays && matches!(attempt.status().as_u16(), 307 | 308) && attempt.previous().len() < 5 {
            attempt.follow()
        } else {
            attempt.stop()
        }
    });
    let builder = reqwest::Client::builder()
        .user_agent(concat!("Vitrine/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(15))
        .redirect(redirects);
    match route {
        Route::Network => builder.build(),
        Route::Loopback => builder.no_proxy().build(),
        Route::PlainLoopback => builder.no_proxy().tls_certs_only([]).build(),
    }
}

/// A server's address, with all that a request to it must carry.
#[derive(Clone)]
pub struct Endpoint {
    url: Url,
    headers: HeaderMap,
    client: reqwest::Client,
    authorization: Option<Arc<Authorization>>,
    history: Arc<streamable::History>,
    wire: Arc<Wire>,
}

impl Endpoint {
    pub async fn new(settings: &RemoteSettings, wire: Arc<Wire>) -> Result<Self, Failure> {
        let mut headers = HeaderMap::new();
        for (name, value) in &settings.headers {
            let parsed = HeaderName::try_from(name).ok();
            let value = HeaderValue::try_from(value.expose().trim()).ok();
            let (parsed, mut value) = parsed.zip(value).ok_or_else(|| {
                let reason = format!("The header \"{name}\" has a character that HTTP forbids.");
                Cause::Unusable.because(reason)
            })?;
            value.set_sensitive(true);
            headers.insert(parsed, value);
        }
        let client = wire.slot.shared.http.for_url(&settings.url).await;
        let client = client.map_err(|error| {
            Cause::Unusable.because(format!("HTTP could not be set up: {error}"))
        })?;
        Ok(Self {
            url: settings.url.clone(),
            headers,
            client,
            authorization: wire.slot.authorization(),
            history: Arc::default(),
            wire,
        })
    }

    fn request(&self, method: Method, url: &Url, accept: &'static str) -> RequestBuilder {
        let mut headers = self.headers.clone();
        headers.insert(ACCEPT, HeaderValue::from_static(accept));
        if method == Method::POST {
            headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        }
        self.client.request(method, url.clone()).headers(headers)
    }

    /// Sends a message. A failure that holds for every later message too loses the connection.
    async fn post(&self, request: RequestBuilder, caller: &Caller) -> Result<Response, Failure> {
        self.send(request, caller).await.inspect_err(|failure| {
            if let Cause::Unreachable | Cause::SignIn | Cause::Unusable = failure.cause {
                self.wire.lose(failure.clone());
            }
        })
    }

    async fn send(&self, request: RequestBuilder, caller: &Caller) -> Result<Response, Failure> {
        let Some(authorization) = &self.authorization else {
            let response = self.send_once(&request, caller, None).await?;
            if response.status() == StatusCode::UNAUTHORIZED {
                let reason = "The server refused the credentials in the settings (HTTP 401).";
                return Err(Cause::Unusable.because(reason));
            }
            return Ok(response);
        };
        let token = authorization.token().await?;
        let mut response = self.send_once(&request, caller, token.as_deref()).await?;
        // A 401 means that the request did not run, so it is safe to repeat.
        if response.status() == StatusCode::UNAUTHORIZED
            && let Some(refused) = token
            && let Some(fresh) = authorization.refresh(refused).await?
        {
            response = self.send_once(&request, caller, Some(&fresh)).await?;
        }
        let challenges = response.headers().get_all(WWW_AUTHENTICATE).iter();
        let challenges: Vec<_> = challenges.flat_map(HeaderValue::to_str).collect();
        match response.status() {
            StatusCode::UNAUTHORIZED => Err(authorization.challenged(challenges.join(", "))),
            StatusCode::FORBIDDEN => match authorization.step_up(challenges.join(", ")) {
                Some(failure) => Err(failure),
                None => Ok(response),
            },
            _ => Ok(response),
        }
    }

    async fn send_once(
        &self,
        request: &RequestBuilder,
        caller: &Caller,
        token: Option<&str>,
    ) -> Result<Response, Failure> {
        let invalid = || Cause::Rejected.because("The request is not valid HTTP.");
        let mut request = request.try_clone().ok_or_else(invalid)?;
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        caller.dispatch()?;
        let sent = request.send().await;
        let unsent = match &sent {
            Ok(response) => turns_away(response.status()),
            Err(error) => error.is_connect() || error.is_builder(),
        };
        if unsent {
            caller.turned_away();
        }
        sent.map_err(|error| {
            let origin = self.url.origin().ascii_serialization();
            let cause = root_cause(&error.without_url());
            if unsent {
                Cause::Unreachable.because(format!("{origin} could not be reached: {cause}"))
            } else {
                Cause::Broken.because(format!("The connection to {origin} broke: {cause}"))
            }
        })
    }
}

/// Whether the settings bring credentials of their own, which leaves no room for OAuth.
pub fn has_credentials(settings: &RemoteSettings) -> bool {
    let is_authorization = |name: &String| name.eq_ignore_ascii_case(AUTHORIZATION.as_str());
    settings.headers.keys().any(is_authorization) || !settings.url.username().is_empty()
}

/// Whether a status shows that the request did not run. A time-out's 408, a 303 after the fact and
/// every 5xx do not.
fn turns_away(status: StatusCode) -> bool {
    matches!(
        status.as_u16(),
        301 | 302 | 307 | 308 | 400..=407 | 410..=417 | 421 | 422 | 426 | 428 | 429 | 431
    )
}

fn is_event_stream(response: &Response) -> bool {
    let media_type = response.headers().get(CONTENT_TYPE);
    let media_type = media_type.and_then(|value| value.to_str().ok());
    media_type.is_some_and(|value| value.to_ascii_lowercase().starts_with(EVENT_STREAM))
}

/// A response that is no success, read as far as it helps to explain.
struct Refusal {
    status: StatusCode,
    location: Option<String>,
    body: Vec<u8>,
}

impl Refusal {
    async fn read(response: Response) -> Self {
        let location = response.headers().get(LOCATION);
        Self {
            status: response.status(),
            location: location.and_then(|value| Some(value.to_str().ok()?.into())),
            body: body::beginning(response).await,
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let mut reason = format!("The server answered HTTP {}", refusal.status);
        let text = String::from_utf8_lossy(&refusal.body);
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(location) = refusal.location {
            reason += &format!(", pointing to {location}. If you trust that address, use it.");
        } else if text.is_empty() || text.starts_with('<') {
            reason += ".";
        } else {
            reason += &format!(": {}", &text[..text.floor_char_boundary(300)]);
        }
        if turns_away(refusal.status) {
            Cause::Rejected.because(reason)
        } else {
            Cause::Broken.because(reason)
        }
    }
}
