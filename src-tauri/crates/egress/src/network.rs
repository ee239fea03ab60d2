//! The way out: name look-ups, TCP connections and the user's proxy settings.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use futures::{
    FutureExt,
    future::{BoxFuture, select_ok},
};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use tokio::{
    net::{TcpStream, lookup_host},
    time::{sleep, timeout},
};

use crate::destination::known_addresses;

const LOOKUP_TIMEOUT: Duration = Duration::from_secs(10);
/// How long one address has before the next is tried beside it (RFC 8305).
const HEAD_START: Duration = Duration::from_millis(250);

type Operation<Input, Output> =
    Arc<dyn Fn(Input) -> BoxFuture<'static, io::Result<Output>> + Send + Sync>;

#[derive(Clone)]
pub struct Network {
    resolver: Operation<String, Vec<IpAddr>>,
    dialer: Operation<SocketAddr, TcpStream>,
    upstream: Arc<Matcher>,
}

impl Network {
    /// The system's resolver, and the proxy that the environment or the system names.
    pub fn system() -> Self {
        let direct = Self::with_resolver(|host| async move {
            Ok(lookup_host((host, 0)).await?.map(|address| address.ip()).collect())
        });
        Self { upstream: Arc::new(Matcher::from_system()), ..direct }
    }

    /// A network with no upstream proxy, where `resolver` answers every look-up.
    pub fn with_resolver<Answer>(
        resolver: impl Fn(String) -> Answer + Send + Sync + 'static,
    ) -> Self
    where
        Answer: Future<Output = io::Result<Vec<IpAddr>>> + Send + 'static,
    {
        Self {
            resolver: Arc::new(move |host| resolver(host).boxed()),
            dialer: Arc::new(|address| TcpStream::connect(address).boxed()),
            upstream: Arc::new(Matcher::builder().build_lossy()),
        }
    }

    /// Has `dialer` open every connection.
    pub fn with_dialer<Answer>(
        self,
        dialer: impl Fn(SocketAddr) -> Answer + Send + Sync + 'static,
    ) -> Self
    where
        Answer: Future<Output = io::Result<TcpStream>> + Send + 'static,
    {
        Self { dialer: Arc::new(move |address| dialer(address).boxed()), ..self }
    }

    /// As if `ALL_PROXY` and `NO_PROXY` had these values.
    pub fn with_upstream(self, proxy: &str, no_proxy: &str) -> Self {
        let upstream = Matcher::builder().all(proxy).no(no_proxy).build_lossy();
        Self { upstream: Arc::new(upstream), ..self }
    }

    pub(crate) fn upstream_for(&self, scheme: &str, host: &str) -> Option<Intercept> {
        self.upstream.intercept(&format!("{scheme}://{host}").parse().ok()?)
    }

    pub(crate) async fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        if let Some(addresses) = known_addresses(host) {
            return Ok(addresses);
        }
        let addresses = timeout(LOOKUP_TIMEOUT, (self.resolver)(host.to_owned())).await??;
        if addresses.is_empty() {
            return Err(io::Error::other("the name has no address"));
        }
        Ok(addresses)
    }

    /// Connects to whichever address answers first. `addresses` must not be empty.
    pub(crate) async fn dial(&self, addresses: &[IpAddr], port: u16) -> io::Result<TcpStream> {
        let attempts = addresses.iter().zip(0..).map(|(&address, position)| {
            Box::pin(async move {
                if position > 0 {
                    sleep(HEAD_START * position).await;
                }
                (self.dialer)(SocketAddr::new(address, port)).await
            })
        });
        let (stream, _slower) = select_ok(attempts).await?;
        stream.set_nodelay(true)?;
        Ok(stream)
    }
}
