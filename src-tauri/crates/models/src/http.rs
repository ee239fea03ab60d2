//! The shared HTTP clients, each built on first use.

use std::{sync::OnceLock, time::Duration};

use reqwest::{Client, redirect::Policy};
use url::{Host, Url};

use crate::error::Failure;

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

/// Any other redirect would carry the chat, and Anthropic's key header, to another host.
fn same_origin_redirects() -> Policy {
    Policy::custom(|attempt| {
        let earlier = attempt.previous();
        let stays = earlier.iter().all(|url| url.origin() == attempt.url().origin());
        if stays && earlier.len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
    })
}
