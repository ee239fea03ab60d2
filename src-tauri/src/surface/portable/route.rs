//! Proves that the engine uses a view's proxy, before any view runs.
//!
//! An engine can ignore it without an error: under a company's policy, say, or for this machine's own addresses.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, bail};
use futures::{FutureExt, future::BoxFuture};
use tokio::{sync::mpsc, time::timeout};
use vitrine_apps::Origin;
use vitrine_egress::{Contact, Guard, Network, Observer};
use vitrine_host::{
    api::SurfaceId,
    desktop::{Page, SurfaceEvent},
};

use crate::surface::Request;

/// The host counts from one.
const PROBE: SurfaceId = 0;
const LOOPBACK: &str = "127.0.0.1";
/// It leads nowhere, by RFC 6761.
const NAME: &str = "vitrine.invalid";
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub struct Route {
    guards_loopback: bool,
}

impl Route {
    /// Shows a page of ours in a hidden surface, and sees which of its requests come to its guard.
    pub async fn prove(send: impl Fn(Request)) -> anyhow::Result<Self> {
        let guard = Guard::start(Network::system())?;
        let (sighting, mut sightings) = mpsc::unbounded_channel();
        guard.open(Vec::new(), Arc::new(Witness(sighting.clone())));
        let listener = move |event| match event {
            SurfaceEvent::CouldNotStart(why) => drop(sighting.send(Err(why))),
            SurfaceEvent::Crashed => drop(sighting.send(Err("its web process ended".into()))),
            _ => {}
        };
        let proxy = guard.proxy_url();
        let page = probe_page(proxy.port().context("the proxy has no port")?);
        send(Request::Create(PROBE, proxy, Arc::new(listener)));
        send(Request::Load(PROBE, page));
        let proof = timeout(PATIENCE, async {
            let mut guards_loopback = false;
            loop {
                match sightings.recv().await.context("the guard has gone")? {
                    Ok(host) if host == NAME => return Ok(Self { guards_loopback }),
                    Ok(host) => guards_loopback |= host == LOOPBACK,
                    Err(why) => bail!(why),
                }
            }
        });
        let proof = proof.await;
        send(Request::Close(PROBE));
        proof.ok().context(
            "the system's web engine does not use Vitrine's proxy, so a view's connections cannot be limited",
        )?
    }

    /// A view's CSP keeps the view from this machine's ports, but not a page that it embeds.
    pub fn refusal(self, page: &Page) -> Option<&'static str> {
        let embeds_nothing = page.csp.split("; ").any(|directive| directive == "frame-src 'none'");
        (!self.guards_loopback && !embeds_nothing).then_some(
            "it embeds other pages, and the system's web engine would let those reach this computer",
        )
    }
}

/// Its first request is for the guard's own port, so it reaches no other program if it goes round.
fn probe_page(port: u16) -> Page {
    let html = format!(
        r#"<img src="https://{LOOPBACK}:{port}/" onerror="onerror = null; src = 'https://{NAME}/'">"#
    );
    Page {
        html: html.into(),
        csp: "default-src 'none'; img-src https:; script-src 'unsafe-inline'".into(),
        permissions: Vec::new(),
        prelude: serde_json::json!({ "localStorage": {}, "permissions": [] }),
    }
}

struct Witness(mpsc::UnboundedSender<Result<String, String>>);

impl Observer for Witness {
    fn allow_local(&self, _: Origin) -> BoxFuture<'static, bool> {
        async { false }.boxed()
    }

    fn contact(&self, contact: Contact) {
        self.0.send(Ok(contact.host)).ok();
    }
}
