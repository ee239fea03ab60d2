//! The user's own proxy.

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
    task::JoinHandle,
};
use vitrine_egress::Outcome;

use crate::support::*;

const ORIGINS: [&str; 4] =
    ["https://a.test", "http://a.test", "https://direct.test", "http://localhost:81"];
const PROXY: &str = "10.0.0.8:3128";

/// A guard whose proxy is at [`PROXY`], and the listener that stands in for that.
async fn behind(prefix: &str) -> (Rig, TcpListener) {
    let (world, (proxy, port)) = (World::default(), listener().await);
    world.name("proxy.test", &["10.0.0.8"]);
    world.route(PROXY, Some(port));
    let network =
        world.network().await.with_upstream(&format!("{prefix}proxy.test:3128"), "direct.test");
    let rig = Rig::closed(network, world);
    rig.open(&ORIGINS);
    (rig, proxy)
}

/// Answers one CONNECT with `status`, then echoes. Yields the request.
fn serve_http(proxy: TcpListener, status: &'static str) -> JoinHandle<String> {
    tokio::spawn(async move {
        let (mut stream, _) = proxy.accept().await.unwrap();
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            head.push(stream.read_u8().await.unwrap().into());
        }
        stream.write_all(format!("HTTP/1.1 {status}\r\n\r\n").as_bytes()).await.unwrap();
        tokio::spawn(echo_on(stream));
        head
    })
}

#[tokio::test]
async fn tls_goes_through_an_http_proxy_by_name_with_its_credentials() {
    let (mut rig, proxy) = behind("http://me:secret@").await;
    let head = serve_http(proxy, "200 OK");
    assert_echoes(&mut rig.connect("a.test", 443).await.unwrap()).await;
    let head = soon(head).await.unwrap();
    assert!(
        head.starts_with("CONNECT a.test:443 ") && head.contains("Basic bWU6c2VjcmV0"),
        "{head}"
    );
    assert_eq!(rig.world.dialled(), [PROXY]);
}

#[tokio::test]
async fn without_tls_the_proxy_is_given_the_address_that_was_checked() {
    let (mut rig, proxy) = behind("http://").await;
    let head = serve_http(proxy, "200 OK");
    assert_echoes(&mut rig.connect("a.test", 80).await.unwrap()).await;
    assert!(soon(head).await.unwrap().starts_with(&format!("CONNECT {PUBLIC}:80 ")));
}

#[tokio::test]
async fn a_socks_proxy_is_used_with_its_credentials() {
    let (mut rig, proxy) = behind("socks5h://me:secret@").await;
    let served = tokio::spawn(async move {
        let (mut stream, _) = proxy.accept().await.unwrap();
        for (request, answer) in [
            (&[5, 1, 2][..], &[5, 2][..]),
            (b"\x01\x02me\x06secret", &[1, 0]),
            (&handshake(b"a.test", 443)[3..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]),
        ] {
            assert_reads(&mut stream, request).await;
            stream.write_all(answer).await.unwrap();
        }
        tokio::spawn(echo_on(stream));
    });
    assert_echoes(&mut rig.connect("a.test", 443).await.unwrap()).await;
    soon(served).await.unwrap();
}

#[tokio::test]
async fn exempt_names_and_this_machine_go_direct() {
    let (mut rig, _proxy) = behind("http://").await;
    assert_echoes(&mut rig.connect("direct.test", 443).await.unwrap()).await;
    assert_echoes(&mut rig.connect_answering("localhost", 81, true).await.unwrap()).await;
    assert_eq!(rig.world.dialled()[..2], ["203.0.113.7:443", "127.0.0.1:81"]);
}

#[tokio::test]
async fn a_proxy_widens_nothing() {
    let (mut rig, _proxy) = behind("http://").await;
    assert_eq!(rig.connect("b.test", 443).await.err(), Some(NOT_ALLOWED));
    rig.world.name("a.test", &["10.0.0.1"]);
    assert_eq!(rig.connect_answering("a.test", 443, false).await.err(), Some(NOT_ALLOWED));
    assert!(rig.world.dialled().is_empty());
}

#[tokio::test]
async fn a_name_that_only_the_proxy_knows_is_held_unless_tls_vouches_for_it() {
    let (mut rig, proxy) = behind("http://").await;
    rig.world.name("a.test", &[]);
    serve_http(proxy, "200 OK");
    assert_eq!(rig.connect_answering("a.test", 80, false).await.err(), Some(NOT_ALLOWED));
    assert_echoes(&mut rig.connect("a.test", 443).await.unwrap()).await;
}

#[tokio::test]
async fn a_proxy_that_fails_is_named_and_not_gone_around() {
    for (prefix, words) in
        [("http://me:secret@", "authorization required"), ("https://me:secret@", "only http://")]
    {
        let (mut rig, proxy) = behind(prefix).await;
        serve_http(proxy, "407 Proxy Authentication Required");
        assert_eq!(rig.connect("a.test", 443).await.err(), Some(UNREACHABLE));
        let Outcome::Failed(reason) = rig.last_outcome() else { panic!("{:?}", rig.contacts()) };
        assert!(reason.contains("proxy.test") && reason.contains(words), "{reason}");
        assert!(!reason.contains("secret"), "{reason}");
        assert!(rig.world.dialled().iter().all(|address| address == PROXY));
    }
}
