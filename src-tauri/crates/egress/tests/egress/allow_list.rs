//! What is declared is reached, and nothing else is so much as looked up.

use tokio::io::AsyncWriteExt;
use vitrine_egress::{Contact, MAX_CONNECTIONS, Network, Outcome};

use crate::support::*;

#[tokio::test]
async fn http_tls_and_websocket_bytes_pass_unchanged_both_ways() {
    let mut rig =
        Rig::allowing(&["http://a.test", "https://a.test", "ws://a.test:81", "wss://a.test:444"])
            .await;
    let every_byte = Vec::from_iter(0..=255);
    let tls = [&[0x16, 3, 1, 1, 0], &every_byte[..]].concat();
    let upgrade = b"GET / HTTP/1.1\r\nUpgrade: websocket\r\n\r\n\x81\x82\0\0\0\0hi";
    for (port, bytes) in
        [(80, &b"GET / HTTP/1.1\r\n\r\n"[..]), (443, &tls), (81, upgrade), (444, &tls)]
    {
        let (server, server_port) = listener().await;
        rig.world.route(&format!("{PUBLIC}:{port}"), Some(server_port));
        let mut client = rig.connect("a.test", port).await.unwrap();
        let (mut server, _) = soon(server.accept()).await.unwrap();
        server.write_all(&every_byte).await.unwrap();
        assert_reads(&mut client, &every_byte).await;
        client.write_all(bytes).await.unwrap();
        client.shutdown().await.unwrap();
        assert_eq!(rest(server).await, bytes);
        let contact = Contact { host: "a.test".into(), port, outcome: Outcome::Connected };
        assert_eq!(rig.contacts().last(), Some(&contact));
    }
}

#[tokio::test]
async fn anything_undeclared_is_refused_with_no_look_up() {
    let mut rig = Rig::allowing(&["https://a.test", "https://*.cdn.test"]).await;
    let undeclared = [
        ("a.test", 80),
        ("b.test", 443),
        ("sub.a.test", 443),
        ("a.test.b.test", 443),
        ("cdn.test", 443),
        ("othercdn.test", 443),
        (".cdn.test", 443),
        ("b.test\0.cdn.test", 443),
        ("b.test/.cdn.test", 443),
        ("b.test:443#.cdn.test", 443),
        ("b.test\r\nX: .cdn.test", 443),
        (PUBLIC, 443),
        ("localhost", 443),
        ("", 443),
    ];
    for (host, port) in undeclared {
        assert_eq!(rig.connect(host, port).await.err(), Some(NOT_ALLOWED), "{host:?}");
        assert_eq!(rig.last_outcome(), Outcome::Undeclared);
    }
    assert_eq!(rig.contacts().len(), undeclared.len());
    assert_eq!([rig.world.looked_up(), rig.world.dialled()], [[""; 0]; 2]);
}

#[tokio::test]
async fn a_wildcard_covers_subdomains_in_any_case() {
    let mut rig = Rig::allowing(&["https://*.cdn.test"]).await;
    for host in ["a.cdn.test", "A_1.b.CDN.test"] {
        assert_echoes(&mut rig.connect(host, 443).await.unwrap()).await;
    }
    assert_eq!(rig.world.looked_up(), ["a.cdn.test", "a_1.b.cdn.test"]);
}

#[tokio::test]
async fn an_address_in_binary_passes_the_same_check() {
    let rig = Rig::allowing(&[&format!("https://{PUBLIC}")]).await;
    let request =
        |kind: u8, address: &[u8]| [&[5, 1, 0, 5, 1, 0, kind], address, &[1, 187]].concat();
    let mapped = std::net::Ipv4Addr::new(203, 0, 113, 8).to_ipv6_mapped().octets();
    for (bytes, refusal) in [
        (request(1, &[203, 0, 113, 7]), None),
        (request(1, &[203, 0, 113, 8]), Some(NOT_ALLOWED)),
        (request(4, &mapped), Some(NOT_ALLOWED)),
    ] {
        assert_eq!(reply(rig.send(&bytes).await).await.err(), refusal);
    }
    assert_eq!(rig.world.dialled(), [format!("{PUBLIC}:443")]);
}

#[tokio::test]
async fn only_socks_connect_is_served() {
    let rig = Rig::allowing(&["http://a.test"]).await;
    for bind_or_udp in [2, 3] {
        let mut bytes = handshake(b"a.test", 80);
        bytes[4] = bind_or_udp;
        assert_eq!(reply(rig.send(&bytes).await).await.err(), Some(7));
    }
    assert_eq!(rest(rig.send(b"GET http://a.test/ HTTP/1.1\r\n\r\n").await).await, b"");
    assert_eq!(rest(rig.send(&[5, 1, 2]).await).await, [5, 0xff]);
    assert!(rig.world.dialled().is_empty());
}

#[tokio::test]
async fn a_failure_is_told_apart_from_a_refusal() {
    let mut rig = Rig::allowing(&["https://gone.test", "https://down.test"]).await;
    rig.world.name("gone.test", &[]);
    rig.world.route(&format!("{PUBLIC}:443"), None);
    for (host, words) in [("gone.test", "not found"), ("down.test", "refused")] {
        assert_eq!(rig.connect(host, 443).await.err(), Some(UNREACHABLE));
        assert!(matches!(rig.last_outcome(), Outcome::Failed(reason) if reason.contains(words)));
    }
}

#[tokio::test]
async fn the_next_address_is_tried_when_the_first_fails() {
    let mut rig = Rig::allowing(&["https://a.test"]).await;
    rig.world.name("a.test", &["2001:db8::1", PUBLIC]);
    rig.world.route("[2001:db8::1]:443", None);
    assert_echoes(&mut rig.connect("a.test", 443).await.unwrap()).await;
}

#[tokio::test]
async fn connections_are_capped_and_a_closed_one_makes_room() {
    let mut rig = Rig::allowing(&["https://a.test"]).await;
    let mut open = Vec::new();
    for _ in 0..MAX_CONNECTIONS {
        open.push(rig.connect("a.test", 443).await.unwrap());
    }
    assert_eq!(rig.connect("a.test", 443).await.err(), Some(UNREACHABLE));
    let mut last = open.pop().unwrap();
    last.shutdown().await.unwrap();
    rest(last).await;
    assert_echoes(&mut rig.connect("a.test", 443).await.unwrap()).await;
}

#[tokio::test]
async fn the_systems_network_reaches_a_declared_listener_and_not_its_neighbour() {
    let ((declared, declared_port), (other, other_port)) = (listener().await, listener().await);
    let mut rig = Rig::closed(Network::system(), World::default());
    rig.open(&[&format!("http://127.0.0.1:{declared_port}")]);
    assert_eq!(rig.connect("127.0.0.1", other_port).await.err(), Some(NOT_ALLOWED));
    let mut client = rig.connect_answering("127.0.0.1", declared_port, true).await.unwrap();
    tokio::spawn(echo_on(soon(declared.accept()).await.unwrap().0));
    assert_echoes(&mut client).await;
    assert!(other.into_std().unwrap().accept().is_err());
}
