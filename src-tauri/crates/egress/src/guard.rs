//! The listener, and the life of its connections.

use std::{io, net::Ipv4Addr, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{sleep, timeout},
};
use tokio_util::sync::{CancellationToken, DropGuard};
use url::Url;
use vitrine_apps::Origin;

use crate::{
    Network, Observer, Outcome,
    rules::Rules,
    socks::{self, Reply},
};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Further clients wait in the listener's backlog.
const MAX_HANDSHAKES: usize = 32;
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// One webview's proxy. Dropping it closes the listener and every connection.
pub struct Guard {
    network: Network,
    port: u16,
    term: Arc<Mutex<Term>>,
    lifetime: DropGuard,
}

/// One allow-list's time in force. A connection lasts no longer than the term it began in.
#[derive(Clone)]
struct Term {
    rules: Option<Arc<Rules>>,
    over: CancellationToken,
}

impl Guard {
    /// Starts a guard that refuses everything until it is opened. Needs a tokio runtime.
    pub fn start(network: Network) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let listener = TcpListener::from_std(listener)?;

        let lifetime = CancellationToken::new();
        let term = Arc::new(Mutex::new(Term { rules: None, over: lifetime.child_token() }));
        tokio::spawn(lifetime.clone().run_until_cancelled_owned(accept(listener, term.clone())));
        Ok(Self { network, port, term, lifetime: lifetime.drop_guard() })
    }

    /// `socks5://127.0.0.1:PORT`
    pub fn proxy_url(&self) -> Url {
        Url::parse(&format!("socks5://127.0.0.1:{}", self.port))
            .expect("any port makes a valid URL")
    }

    /// Replaces the allow-list, cuts every connection and drops every unanswered question.
    pub fn open(&self, allowed: Vec<Origin>, observer: Arc<dyn Observer>) {
        let rules = Rules::new(self.network.clone(), self.port, allowed, observer);
        let next = Term { rules: Some(Arc::new(rules)), over: self.lifetime.token().child_token() };
        let previous = std::mem::replace(&mut *self.term.lock(), next);
        previous.over.cancel();
    }
}

async fn accept(listener: TcpListener, term: Arc<Mutex<Term>>) {
    let handshakes = Arc::new(Semaphore::new(MAX_HANDSHAKES));
    while let Ok(handshake) = handshakes.clone().acquire_owned().await {
        let client = match listener.accept().await {
            Ok((client, _)) => client,
            Err(error) => {
                tracing::warn!("the egress guard could not accept a connection: {error}");
                sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
                continue;
            }
        };
        let Term { rules, over } = term.lock().clone();
        tokio::spawn(async move {
            tokio::select! {
                // In this order, so that nothing more is relayed once the term is over.
                biased;
                () = over.cancelled() => {}
                result = serve(client, rules, handshake) => if let Err(error) = result {
                    tracing::debug!("a view's connection ended: {error}");
                }
            }
        });
    }
}

async fn serve(
    mut client: TcpStream,
    rules: Option<Arc<Rules>>,
    handshake: OwnedSemaphorePermit,
) -> io::Result<()> {
    client.set_nodelay(true)?;
    let destination = timeout(HANDSHAKE_TIMEOUT, socks::read_request(&mut client)).await??;
    drop(handshake);
    let Some(rules) = rules else {
        return socks::reply(&mut client, Reply::NotAllowed).await;
    };
    match rules.connect(destination).await {
        Ok(mut admitted) => {
            socks::reply(&mut client, Reply::Connected).await?;
            copy_bidirectional(&mut client, &mut admitted.server).await.map(drop)
        }
        Err(Outcome::Failed(_)) => socks::reply(&mut client, Reply::Unreachable).await,
        Err(_) => socks::reply(&mut client, Reply::NotAllowed).await,
    }
}
