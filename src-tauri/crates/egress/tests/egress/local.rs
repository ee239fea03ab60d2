//! The way to this machine and its network is held until the observer allows it.

use vitrine_egress::Outcome;

use crate::support::*;

#[tokio::test]
async fn a_public_name_with_a_local_address_is_held() {
    let mut rig = Rig::allowing(&["https://a.test"]).await;
    let v4 = "127.0.0.1 127.9.9.9 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1";
    let v6 = "::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1";
    for address in v4.split(' ').chain(v6.split(' ')) {
        for addresses in [&[address][..], &[PUBLIC, address]] {
            rig.world.name("a.test", addresses);
            assert_eq!(rig.connect_answering("a.test", 443, false).await.err(), Some(NOT_ALLOWED));
            assert_eq!(rig.last_outcome(), Outcome::LocalRefused);
        }
    }
    assert!(rig.world.dialled().is_empty());
}

#[tokio::test]
async fn once_allowed_the_address_that_was_checked_is_dialled() {
    let mut rig = Rig::allowing(&["https://*.a.test"]).await;
    rig.world.name("x.a.test", &["10.0.0.1"]);
    let client = rig.request("x.a.test", 443).await;
    let question = rig.question().await;
    assert_eq!(question.origin, "https://*.a.test");
    rig.world.name("x.a.test", &["10.0.0.2"]);
    question.answer.send(true).unwrap();
    assert_echoes(&mut reply(client).await.unwrap()).await;
    assert_eq!(rig.world.dialled(), ["10.0.0.1:443"]);
}

#[tokio::test]
async fn a_name_that_turns_local_is_held_from_then_on() {
    let mut rig = Rig::allowing(&["http://a.test"]).await;
    rig.connect("a.test", 80).await.unwrap();
    rig.world.name("a.test", &["127.0.0.1"]);
    assert!(rig.connect_answering("a.test", 80, false).await.is_err());
    assert_eq!(rig.world.dialled(), [format!("{PUBLIC}:80")]);
}

#[tokio::test]
async fn an_origin_declared_as_local_is_held_before_any_look_up() {
    for host in ["localhost", "app.localhost", "127.0.0.1", "192.168.0.9", "printer.local", "nas"] {
        let mut rig = Rig::allowing(&[&format!("http://{host}:81")]).await;
        assert!(rig.connect_answering(host, 81, false).await.is_err());
        assert!(rig.world.looked_up().is_empty());
        assert_echoes(&mut rig.connect_answering(host, 81, true).await.unwrap()).await;
    }
}

#[tokio::test]
async fn waiting_connections_share_a_question_and_hold_up_no_other() {
    let mut rig = Rig::allowing(&["http://home.test", "http://a.test"]).await;
    rig.world.name("home.test", &["10.0.0.1"]);
    let waiting = [rig.request("home.test", 80).await, rig.request("home.test", 80).await];
    let question = rig.question().await;
    soon(async {
        while rig.world.looked_up().len() < waiting.len() {
            tokio::task::yield_now().await;
        }
    })
    .await;
    assert_echoes(&mut rig.connect("a.test", 80).await.unwrap()).await;
    question.answer.send(true).unwrap();
    for client in waiting {
        assert_echoes(&mut reply(client).await.unwrap()).await;
    }
    // The answer is the observer's to remember, so that revoking it takes effect.
    assert!(rig.connect_answering("home.test", 80, false).await.is_err());
}

#[tokio::test]
async fn the_guard_does_not_connect_to_itself() {
    let mut rig = Rig::allowing(&[]).await;
    rig.open(&[&format!("http://localhost:{}", rig.port)]);
    assert_eq!(rig.connect_answering("localhost", rig.port, true).await.err(), Some(UNREACHABLE));
    assert!(rig.world.dialled().is_empty());
}
