//! The input is what a client sends to the egress guard. Look-ups and connections are only noted.

use std::{
    io::{self, Cursor},
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::{Arc, LazyLock},
};

use futures::{FutureExt, future::BoxFuture};
use parking_lot::Mutex;
use tokio::runtime::{Builder, Runtime};
use vitrine_apps::Origin;
use vitrine_egress::{
    Contact, Network, Observer,
    fuzzing::{Rules, read_request},
};

const ALLOWED: [&str; 4] =
    ["https://api.example", "https://*.cdn.example", "http://localhost:8080", "http://192.0.2.1"];
/// Reserved for documentation, yet not local.
const PUBLIC: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1));

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());

/// It refuses whatever is local, as a user might.
#[derive(Default)]
struct Notes {
    looked_up: Mutex<Vec<String>>,
    dialled: Mutex<Vec<SocketAddr>>,
    contacts: Mutex<Vec<Contact>>,
}

impl Observer for Notes {
    fn allow_local(&self, _: Origin) -> BoxFuture<'static, bool> {
        async { false }.boxed()
    }

    fn contact(&self, contact: Contact) {
        self.contacts.lock().push(contact);
    }
}

pub fn check(input: &[u8]) {
    let notes = Arc::new(Notes::default());
    let mut client = tokio::io::join(Cursor::new(input), Vec::new());
    let Ok(destination) = RUNTIME.block_on(read_request(&mut client)) else { return };
    let request = &input[2 + usize::from(input[1])..client.reader().position() as usize];
    let [5, 1, 0, kind, ref address @ .., high, low] = *request else {
        panic!("{request:?} is no request to connect");
    };
    let port = u16::from_be_bytes([high, low]);
    // Bytes read past the request would be lost to the server.
    let host = match (kind, address) {
        (1, &[a, b, c, d]) => Ipv4Addr::new(a, b, c, d).to_string().into_bytes(),
        (3, [length, name @ ..]) if name.len() == usize::from(*length) => name.to_ascii_lowercase(),
        (4, _) if address.len() == 16 => b"an IPv6 address".into(),
        _ => panic!("{request:?} was read to the wrong length"),
    };

    let allowed = ALLOWED.map(|origin| origin.parse().unwrap()).into();
    let rules = Rules::new(network(&notes), 1080, allowed, notes.clone());
    assert!(RUNTIME.block_on(rules.connect(destination)).is_err());

    let is_label = |label: &[u8]| {
        !label.is_empty() && label.iter().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(it))
    };
    let is_below_cdn = host
        .strip_suffix(b".cdn.example")
        .is_some_and(|rest| rest.split(|byte| *byte == b'.').all(is_label));
    let is_named = port == 443 && (host == b"api.example" || is_below_cdn);
    let is_reached =
        (is_named && !host.starts_with(b"inside.")) || (port == 80 && host == b"192.0.2.1");
    let name = String::from_utf8_lossy(&host);
    assert_eq!(*notes.looked_up.lock(), Vec::from_iter(is_named.then_some(name)));
    assert_eq!(*notes.dialled.lock(), Vec::from_iter(is_reached.then_some((PUBLIC, port).into())));
    let [contact] = &notes.contacts.lock()[..] else { panic!("a connection is reported once") };
    assert!(contact.port == port && contact.host.bytes().all(|it| matches!(it, b' '..=b'~')));
}

/// Names that start with `inside.` lead to this machine.
fn network(notes: &Arc<Notes>) -> Network {
    let (resolving, dialling) = (notes.clone(), notes.clone());
    let resolver = move |host: String| {
        let address = if host.starts_with("inside.") { Ipv4Addr::LOCALHOST.into() } else { PUBLIC };
        resolving.looked_up.lock().push(host);
        async move { Ok(vec![address]) }
    };
    Network::with_resolver(resolver).with_dialer(move |address| {
        dialling.dialled.lock().push(address);
        async { Err(io::ErrorKind::ConnectionRefused.into()) }
    })
}
