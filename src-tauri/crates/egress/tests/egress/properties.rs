//! Seeded property tests.

use fastrand::Rng;
use tokio::io::AsyncWriteExt;

use crate::support::*;

const LABELS: [&str; 4] = ["a", "b", "ab", "a-b"];
const PORTS: [u16; 3] = [80, 443, 8080];

fn labels(random: &mut Rng) -> Vec<&'static str> {
    let labels = (0..random.usize(1..=2)).map(|_| random.choice(LABELS).unwrap());
    labels.chain(["test"]).collect()
}

/// An origin in parts, matched label by label and not as the guard does it.
struct Declared {
    scheme: &'static str,
    is_wildcard: bool,
    labels: Vec<&'static str>,
    port: Option<u16>,
}

impl Declared {
    fn any(random: &mut Rng) -> Self {
        let scheme = random.choice(["http", "https", "ws", "wss"]).unwrap();
        let port = random.choice(PORTS).filter(|_| random.bool());
        Self { scheme, is_wildcard: random.bool(), labels: labels(random), port }
    }

    fn written(&self) -> String {
        let wildcard = if self.is_wildcard { "*." } else { "" };
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        format!("{}://{wildcard}{}{port}", self.scheme, self.labels.join("."))
    }

    fn port(&self) -> u16 {
        self.port.unwrap_or(if matches!(self.scheme, "https" | "wss") { 443 } else { 80 })
    }

    fn covers(&self, host: &str, port: u16) -> bool {
        let host = host.to_lowercase();
        let labels = Vec::from_iter(host.split('.'));
        let is_plain = |label: &&str| {
            !label.is_empty() && label.chars().all(|letter| "abest-".contains(letter))
        };
        port == self.port()
            && labels.iter().all(is_plain)
            && labels.ends_with(&self.labels)
            && (labels.len() > self.labels.len()) == self.is_wildcard
    }
}

#[tokio::test]
async fn the_guard_admits_exactly_the_parsed_origins() {
    let mut rig = Rig::allowing(&[]).await;
    let (mut admitted, mut refused) = (Vec::new(), 0);
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let declared = Vec::from_iter((0..random.usize(1..4)).map(|_| Declared::any(random)));
        let written = Vec::from_iter(declared.iter().map(Declared::written));
        rig.open(&Vec::from_iter(written.iter().map(String::as_str)));
        for _ in 0..25 {
            let near = random.choice(&declared).unwrap();
            let before =
                ["", "", "a.", "B.a.", "a", ".", "*.", "b.test\0.", "b/.", "a@", "é.", "a b."];
            let after = ["", "", "", "", "", ".", ".b.test", ":80", "\0"];
            let (before, after) = (random.choice(before).unwrap(), random.choice(after).unwrap());
            let middle = if random.u8(..4) == 0 { labels(random) } else { near.labels.clone() };
            let host = format!("{before}{}{after}", middle.join("."));
            let port =
                if random.u8(..4) == 0 { random.choice(PORTS).unwrap() } else { near.port() };

            let is_declared = declared.iter().any(|origin| origin.covers(&host, port));
            let is_admitted = rig.connect(&host, port).await.is_ok();
            assert_eq!(is_admitted, is_declared, "{host:?} port {port} under {written:?}");
            if is_admitted { admitted.push(host.to_lowercase()) } else { refused += 1 }
        }
    }
    assert!(admitted.len() > 50 && refused > 500, "{} and {refused}", admitted.len());
    assert_eq!(rig.world.looked_up(), admitted);
    assert_eq!(rig.world.dialled().len(), admitted.len());
}

#[tokio::test]
async fn no_damaged_handshake_reaches_anything_else_or_stops_the_guard() {
    let mut rig = Rig::allowing(&["https://a.test"]).await;
    let mut random = Rng::with_seed(1);
    for _ in 0..1000 {
        let mut bytes = handshake(b"a.test", 443);
        let position = random.usize(..bytes.len());
        match random.u8(..5) {
            0 => bytes.truncate(position),
            1 => drop(bytes.remove(position)),
            2 => bytes.insert(position, random.u8(..)),
            3 => bytes[position] = random.u8(..6),
            _ => random.fill(&mut bytes[position..]),
        }
        let mut client = rig.send(&bytes).await;
        let _ = client.shutdown().await;
        rest(client).await;
    }
    assert_echoes(&mut rig.connect("a.test", 443).await.unwrap()).await;
    assert!(rig.world.looked_up().iter().all(|host| host == "a.test"));
    assert!(rig.world.dialled().iter().all(|address| *address == format!("{PUBLIC}:443")));
    let is_printable = |host: &str| host.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    assert!(rig.contacts().iter().all(|contact| is_printable(&contact.host)));
}

#[tokio::test]
async fn a_handshake_may_be_split_anywhere_and_followed_at_once_by_data() {
    let rig = Rig::allowing(&["https://a.test"]).await;
    let bytes = [handshake(b"a.test", 443), b"early".to_vec()].concat();
    for position in 0..bytes.len() {
        let mut client = rig.send(&bytes[..position]).await;
        client.set_nodelay(true).unwrap();
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        client.write_all(&bytes[position..]).await.unwrap();
        assert_reads(&mut reply(client).await.unwrap(), b"early").await;
    }
}
