//! The server's half of SOCKS5 (RFC 1928), for CONNECT only.
//!
//! Every length is one byte, so a handshake is never more than 519 bytes.

use std::{io, net::IpAddr};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::destination::Destination;

const VERSION: u8 = 5;
const NO_AUTHENTICATION: u8 = 0;
const NO_ACCEPTABLE_METHOD: u8 = 0xff;
const CONNECT: u8 = 1;
const IPV4: u8 = 1;
const NAME: u8 = 3;
const IPV6: u8 = 4;

pub trait Client: AsyncRead + AsyncWrite + Unpin {}
impl<Stream: AsyncRead + AsyncWrite + Unpin> Client for Stream {}

#[derive(Clone, Copy)]
pub enum Reply {
    Connected = 0,
    NotAllowed = 2,
    Unreachable = 4,
    CommandNotSupported = 7,
}

/// Greets the client and reads its request, and not one byte that follows it.
pub async fn read_request(client: &mut impl Client) -> io::Result<Destination> {
    if client.read_u8().await? != VERSION {
        return Err(io::Error::other("not a SOCKS5 greeting"));
    }
    if !read_counted(client).await?.contains(&NO_AUTHENTICATION) {
        client.write_all(&[VERSION, NO_ACCEPTABLE_METHOD]).await?;
        return Err(io::Error::other("the client insists on authentication"));
    }
    client.write_all(&[VERSION, NO_AUTHENTICATION]).await?;

    let [VERSION, command, 0, address_type] = read_array(client).await? else {
        return Err(io::Error::other("not a SOCKS5 request"));
    };
    let host = match address_type {
        NAME => read_counted(client).await?,
        IPV4 => IpAddr::from(read_array::<4>(client).await?).to_string().into_bytes(),
        IPV6 => IpAddr::from(read_array::<16>(client).await?).to_string().into_bytes(),
        _ => return Err(io::Error::other("unknown address type")),
    };
    let port = client.read_u16().await?;
    if command != CONNECT {
        reply(client, Reply::CommandNotSupported).await?;
        return Err(io::Error::other("only CONNECT is served"));
    }
    Ok(Destination::new(&host, port))
}

pub async fn reply(client: &mut impl Client, reply: Reply) -> io::Result<()> {
    client.write_all(&[VERSION, reply as u8, 0, IPV4, 0, 0, 0, 0, 0, 0]).await
}

async fn read_array<const LENGTH: usize>(client: &mut impl Client) -> io::Result<[u8; LENGTH]> {
    let mut bytes = [0; LENGTH];
    client.read_exact(&mut bytes).await?;
    Ok(bytes)
}

async fn read_counted(client: &mut impl Client) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; client.read_u8().await?.into()];
    client.read_exact(&mut bytes).await?;
    Ok(bytes)
}
