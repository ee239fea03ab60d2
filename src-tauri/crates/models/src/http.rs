//! The shared HTTP clients, each built on first use, and small helpers for their messages.

use std::{sync::OnceLock, time::Duration};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{
    Client, Response,
    header::{HeaderValue, InvalidHeaderValue},
    redirect::Policy,
};
use url::{Host, Url};

use crate::error::Failure;

pub const MAX_REPLY_BYTES: usize = 16 * 1024 * 1024;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A model on a slow machine can read a long prompt for minutes before its first word.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(600);
const MAX_REDIRECTS: usize = 5;

pub fn client_for(url: &Url) -> Result<Client, Failure> {
    static CLIENTS: [[OnceLock<Client>; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
    let uses_tls = url.scheme() == "https";
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    let slot = &CLIENTS[usize::from(uses_tls)][usize::from(is_loopback)];
    if let Some(client) = slot.get() {
        return Ok(client.clone());
    }

    // This fails only when another part of the program has installed it already.
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange; the rest of the program uses it"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder()
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(SILENCE_TIMEOUT)
        .redirect(same_origin_redirects());
    if !uses_tls {
        // Loading the system's certificates fails on a machine that has none.
        builder = builder.tls_certs_only([]);
    }
    if is_loopback {
        builder = builder.no_proxy();
    }
    let client = builder.build().map_err(|error| Failure::unreachable(&error))?;
    Ok(slot.get_or_init(|| client).clone())
}

pub async fn text(mut response: Response) -> Result<String, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|_| Failure::CutShort)? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_REPLY_BYTES {
            return Err(Failure::TOO_LONG);
        }
    }
    Ok(String::from_utf8_lossy(&body).into_owned())
}

/// Escapes all but the unreserved characters of RFC 3986.
pub fn escape(text: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// A value that logs leave out.
pub fn secret_header(text: &str) -> Result<HeaderValue, InvalidHeaderValue> {
    let mut value = HeaderValue::from_str(text)?;
    value.set_sensitive(true);
    Ok(value)
}

/// Any other redirect would carry the chat, and perhaps the key, to another host.
fn same_origin_redirects() -> Policy {
    Policy::custom(|attempt| {
        let earlier = attempt.previous();
        let stays = earlier.iter().all(|url| url.origin() == attempt.url().origin());
        if stays && earlier.len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
    })
}
