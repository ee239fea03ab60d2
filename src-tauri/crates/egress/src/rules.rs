//! Decides whether a connection may be made, and makes it.

use std::{
    collections::HashMap,
    io,
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use parking_lot::Mutex;
use tokio::{
    net::TcpStream,
    sync::{Semaphore, SemaphorePermit},
    time::timeout,
};
use vitrine_apps::{Origin, is_local_address};

use crate::{Contact, Network, Observer, Outcome, destination::Destination, upstream};

/// How many connections one view may have open or waiting for an answer.
pub const MAX_CONNECTIONS: usize = 128;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Rules {
    network: Network,
    own_port: u16,
    allowed: Vec<Origin>,
    observer: Arc<dyn Observer>,
    questions: Mutex<HashMap<Origin, Shared<BoxFuture<'static, bool>>>>,
    slots: Semaphore,
}

/// A connection to a server. It counts towards [`MAX_CONNECTIONS`] until it is dropped.
pub struct Admitted<'rules> {
    pub server: TcpStream,
    _slot: SemaphorePermit<'rules>,
}

impl Rules {
    pub fn new(
        network: Network,
        own_port: u16,
        allowed: Vec<Origin>,
        observer: Arc<dyn Observer>,
    ) -> Self {
        let slots = Semaphore::new(MAX_CONNECTIONS);
        Self { network, own_port, allowed, observer, questions: Mutex::default(), slots }
    }

    /// Connects if that is allowed, and tells the observer either way.
    pub async fn connect(&self, destination: Destination) -> Result<Admitted<'_>, Outcome> {
        let result = self.admit(&destination).await;
        let outcome = result.as_ref().map_or_else(Outcome::clone, |_| Outcome::Connected);
        self.observer.contact(Contact { host: destination.host, port: destination.port, outcome });
        result
    }

    async fn admit(&self, destination: &Destination) -> Result<Admitted<'_>, Outcome> {
        let origin = self.origin_of(destination).ok_or(Outcome::Undeclared)?;
        let slot = self.slots.try_acquire().map_err(|_| {
            Outcome::Failed(format!("the view already has {MAX_CONNECTIONS} connections"))
        })?;
        Ok(Admitted { server: self.reach(origin, destination).await?, _slot: slot })
    }

    /// Where two origins cover the destination, the one without TLS decides: it is checked harder.
    fn origin_of(&self, destination: &Destination) -> Option<&Origin> {
        if !destination.is_well_formed() {
            return None;
        }
        let covers = |origin: &&Origin| origin.covers(&destination.host, destination.port);
        self.allowed.iter().filter(covers).min_by_key(|origin| uses_tls(origin))
    }

    async fn reach(
        &self,
        origin: &Origin,
        destination: &Destination,
    ) -> Result<TcpStream, Outcome> {
        let Destination { host, port } = destination;
        // Asked before the look-up, which is itself traffic on the local network.
        if origin.is_local() {
            self.ask(origin).await?;
        }
        let tls = uses_tls(origin);
        let proxy = self.network.upstream_for(if tls { "https" } else { "http" }, host);
        let addresses = match self.network.resolve(host).await {
            Ok(addresses) => addresses,
            // On some networks only the proxy can resolve outside names.
            Err(_) if proxy.is_some() => Vec::new(),
            Err(error) => return Err(Outcome::Failed(format!("the name was not found: {error}"))),
        };
        let on_this_machine = addresses.iter().copied().any(is_this_machine);
        if on_this_machine && *port == self.own_port {
            return Err(Outcome::Failed("that address is the guard's own".to_owned()));
        }
        // A proxy that is given a name may find any address for it. Under TLS the certificate
        // check keeps the view from talking to a local service there; without TLS nothing does.
        let is_unchecked = addresses.is_empty() && !tls;
        if !origin.is_local() && (is_unchecked || addresses.iter().copied().any(is_local_address)) {
            self.ask(origin).await?;
        }

        let connecting = async {
            // To a proxy, loopback is another machine.
            let Some(proxy) = proxy.filter(|_| !on_this_machine) else {
                return self.network.dial(&addresses, *port).await;
            };
            // IPv4 first: the proxy may have no IPv6 route.
            let authority = match addresses.iter().min_by_key(|address| address.is_ipv6()) {
                Some(&checked) if !tls => SocketAddr::new(checked, *port).to_string(),
                _ => format!("{host}:{port}"),
            };
            upstream::tunnel(&self.network, &proxy, &authority).await
        };
        timeout(CONNECT_TIMEOUT, connecting)
            .await
            .unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
            .map_err(|error| Outcome::Failed(error.to_string()))
    }

    async fn ask(&self, origin: &Origin) -> Result<(), Outcome> {
        let question = {
            let (observer, asked) = (self.observer.clone(), origin.clone());
            let fresh = async move { observer.allow_local(asked).await }.boxed().shared();
            let mut questions = self.questions.lock();
            questions.retain(|_, question| question.peek().is_none());
            questions.entry(origin.clone()).or_insert(fresh).clone()
        };
        if question.await { Ok(()) } else { Err(Outcome::LocalRefused) }
    }
}

fn uses_tls(origin: &Origin) -> bool {
    matches!(origin.to_string().split_once("://"), Some(("https" | "wss", _)))
}

fn is_this_machine(address: IpAddr) -> bool {
    let address = address.to_canonical();
    address.is_loopback() || address.is_unspecified()
}
