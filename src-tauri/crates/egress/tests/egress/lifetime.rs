//! No connection outlasts the allow-list that let it through.

use tokio::net::TcpStream;

use crate::support::*;

/// Both ends of a connection through the guard.
async fn connection(rig: &mut Rig) -> [TcpStream; 2] {
    let (server, port) = listener().await;
    rig.world.route(&format!("{PUBLIC}:443"), Some(port));
    let client = rig.connect("a.test", 443).await.unwrap();
    [client, soon(server.accept()).await.unwrap().0]
}

#[tokio::test]
async fn a_spare_guard_refuses_everything_until_it_is_opened() {
    let world = World::default();
    let mut rig = Rig::closed(world.network().await, world);
    assert_eq!(rig.guard.proxy_url().as_str(), format!("socks5://127.0.0.1:{}", rig.port));
    assert_eq!(rig.connect("a.test", 443).await.err(), Some(NOT_ALLOWED));
    assert!(rig.world.looked_up().is_empty());
    rig.open(&["https://a.test"]);
    assert_echoes(&mut rig.connect("a.test", 443).await.unwrap()).await;
}

#[tokio::test]
async fn narrowing_cuts_open_connections() {
    let mut rig = Rig::allowing(&["https://a.test", "http://b.test"]).await;
    let ends = connection(&mut rig).await;
    rig.open(&["http://b.test"]);
    for end in ends {
        assert_eq!(rest(end).await, b"");
    }
    assert_eq!(rig.connect("a.test", 443).await.err(), Some(NOT_ALLOWED));
    assert_echoes(&mut rig.connect("b.test", 80).await.unwrap()).await;
}

#[tokio::test]
async fn dropping_cuts_open_connections() {
    let mut rig = Rig::allowing(&["https://a.test"]).await;
    let ends = connection(&mut rig).await;
    drop(rig);
    for end in ends {
        assert_eq!(rest(end).await, b"");
    }
}

#[tokio::test]
async fn narrowing_withdraws_an_open_question() {
    let mut rig = Rig::allowing(&["http://localhost:81"]).await;
    let client = rig.request("localhost", 81).await;
    let mut question = rig.question().await;
    rig.open(&[]);
    soon(question.answer.closed()).await;
    assert_eq!(rest(client).await, [5, 0]);
    assert!(rig.world.dialled().is_empty());
}

#[tokio::test]
async fn a_handshake_begun_before_narrowing_does_not_keep_the_wider_list() {
    use tokio::io::AsyncWriteExt;

    let rig = Rig::allowing(&["https://a.test"]).await;
    let bytes = handshake(b"a.test", 443);
    let mut client = rig.send(&bytes[..3]).await;
    assert_reads(&mut client, &[5, 0]).await;
    rig.open(&[]);
    client.write_all(&bytes[3..]).await.unwrap();
    assert_eq!(rest(client).await, b"");
    assert!(rig.world.dialled().is_empty());
}
