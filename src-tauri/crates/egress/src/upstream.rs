//! Tunnels through the user's own proxy.

use std::{
    error::Error,
    future::{Ready, ready},
    io,
    task::{Context, Poll},
};

use http::Uri;
use hyper_util::{
    client::{
        legacy::connect::proxy::{SocksV5, Tunnel},
        proxy::matcher::Intercept,
    },
    rt::TokioIo,
};
use tokio::net::TcpStream;
use tower_service::Service;

use crate::Network;

/// Asks `proxy` for a connection to `authority` (`host:port`). Errors hold no credentials.
pub async fn tunnel(
    network: &Network,
    proxy: &Intercept,
    authority: &str,
) -> io::Result<TcpStream> {
    negotiate(network, proxy, authority)
        .await
        .map_err(|error| io::Error::other(format!("the proxy at {} failed: {error}", proxy.uri())))
}

async fn negotiate(
    network: &Network,
    proxy: &Intercept,
    authority: &str,
) -> Result<TcpStream, Box<dyn Error + Send + Sync>> {
    let target: Uri = authority.parse()?;
    let address = proxy.uri().clone();
    let stream = match address.scheme_str() {
        Some("http") => {
            let connection = Connection::open(network, &address, 80).await?;
            let mut tunnel = Tunnel::new(address, connection);
            if let Some(credentials) = proxy.basic_auth() {
                tunnel = tunnel.with_auth(credentials.clone());
            }
            tunnel.call(target).await?
        }
        Some("socks5" | "socks5h") => {
            let connection = Connection::open(network, &address, 1080).await?;
            let mut tunnel = SocksV5::new(address, connection);
            if let Some((user, password)) = proxy.raw_auth() {
                tunnel = tunnel.with_auth(user.to_owned(), password.to_owned());
            }
            tunnel.call(target).await?
        }
        // Going around the proxy would send traffic where the user does not expect it.
        _ => return Err("only http:// and socks5:// proxies are supported".into()),
    };
    Ok(stream.into_inner())
}

/// A connection to the proxy, in the shape of the connector that hyper's tunnels expect.
struct Connection(Option<TcpStream>);

impl Connection {
    async fn open(network: &Network, proxy: &Uri, usual_port: u16) -> io::Result<Self> {
        let addresses = network.resolve(proxy.host().unwrap_or_default()).await?;
        let stream = network.dial(&addresses, proxy.port_u16().unwrap_or(usual_port)).await?;
        Ok(Self(Some(stream)))
    }
}

impl Service<Uri> for Connection {
    type Response = TokioIo<TcpStream>;
    type Error = io::Error;
    type Future = Ready<io::Result<Self::Response>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, _: Uri) -> Self::Future {
        ready(self.0.take().map(TokioIo::new).ok_or_else(|| io::ErrorKind::NotConnected.into()))
    }
}
