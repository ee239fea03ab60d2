//! A guard in a made-up network, and a SOCKS5 client.

use std::{
    collections::HashMap,
    io,
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use futures::{FutureExt, future::BoxFuture};
use parking_lot::Mutex;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::{mpsc, oneshot},
};
use vitrine_apps::Origin;
use vitrine_egress::{Contact, Guard, Network, Observer, Outcome};

/// From a range for documentation, which counts as public and is never dialled for real.
pub const PUBLIC: &str = "203.0.113.7";
pub const NOT_ALLOWED: u8 = 2;
pub const UNREACHABLE: u8 = 4;
const PATIENCE: Duration = Duration::from_secs(60);

type Shared<Value> = Arc<Mutex<Value>>;

/// Fails the test instead of hanging it.
pub async fn soon<Output>(future: impl Future<Output = Output>) -> Output {
    tokio::time::timeout(PATIENCE, future).await.expect("it never happened")
}

pub async fn listener() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

pub struct Question {
    pub origin: String,
    pub answer: oneshot::Sender<bool>,
}

struct Recorder {
    contacts: Shared<Vec<Contact>>,
    questions: mpsc::UnboundedSender<Question>,
}

impl Observer for Recorder {
    fn allow_local(&self, origin: Origin) -> BoxFuture<'static, bool> {
        let (answer, answered) = oneshot::channel();
        let _ = self.questions.send(Question { origin: origin.to_string(), answer });
        answered.map(|answer| answer == Ok(true)).boxed()
    }

    fn contact(&self, contact: Contact) {
        self.contacts.lock().push(contact);
    }
}

/// What the guard can find and reach, and a record of its attempts.
#[derive(Clone, Default)]
pub struct World {
    names: Shared<HashMap<String, Vec<IpAddr>>>,
    /// The loopback port that stands in for an address. `None`: it refuses connections.
    routes: Shared<HashMap<SocketAddr, Option<u16>>>,
    looked_up: Shared<Vec<String>>,
    dialled: Shared<Vec<String>>,
}

impl World {
    /// Any other name resolves to [`PUBLIC`]. With no addresses, the look-up fails.
    pub fn name(&self, name: &str, addresses: &[&str]) {
        let addresses = addresses.iter().map(|address| address.parse().unwrap()).collect();
        self.names.lock().insert(name.to_owned(), addresses);
    }

    /// Any other address leads to an echo server.
    pub fn route(&self, address: &str, port: Option<u16>) {
        self.routes.lock().insert(address.parse().unwrap(), port);
    }

    pub fn looked_up(&self) -> Vec<String> {
        self.looked_up.lock().clone()
    }

    pub fn dialled(&self) -> Vec<String> {
        self.dialled.lock().clone()
    }

    pub async fn network(&self) -> Network {
        let (echo, echo_port) = listener().await;
        tokio::spawn(async move {
            while let Ok((stream, _)) = echo.accept().await {
                tokio::spawn(echo_on(stream));
            }
        });
        let (finder, router) = (self.clone(), self.clone());
        let resolve = move |host: String| {
            let known = finder.names.lock().get(&host).cloned();
            finder.looked_up.lock().push(host);
            std::future::ready(Ok(known.unwrap_or_else(|| vec![PUBLIC.parse().unwrap()])))
        };
        Network::with_resolver(resolve).with_dialer(move |address| {
            router.dialled.lock().push(address.to_string());
            let port = router.routes.lock().get(&address).copied().unwrap_or(Some(echo_port));
            async move {
                TcpStream::connect(("127.0.0.1", port.ok_or(io::ErrorKind::ConnectionRefused)?))
                    .await
            }
        })
    }
}

pub async fn echo_on(mut stream: TcpStream) {
    let (mut reader, mut writer) = stream.split();
    let _ = tokio::io::copy(&mut reader, &mut writer).await;
}

pub struct Rig {
    pub guard: Guard,
    pub world: World,
    pub port: u16,
    pub questions: mpsc::UnboundedReceiver<Question>,
    recorder: Arc<Recorder>,
}

impl Rig {
    pub async fn allowing(origins: &[&str]) -> Self {
        let world = World::default();
        let rig = Self::closed(world.network().await, world);
        rig.open(origins);
        rig
    }

    pub fn closed(network: Network, world: World) -> Self {
        let guard = Guard::start(network).unwrap();
        let port = guard.proxy_url().port().unwrap();
        let (sender, questions) = mpsc::unbounded_channel();
        let recorder = Arc::new(Recorder { contacts: Shared::default(), questions: sender });
        Self { guard, world, port, questions, recorder }
    }

    pub fn open(&self, origins: &[&str]) {
        let origins = origins.iter().map(|origin| origin.parse().unwrap()).collect();
        self.guard.open(origins, self.recorder.clone());
    }

    pub fn contacts(&self) -> Vec<Contact> {
        self.recorder.contacts.lock().clone()
    }

    pub fn last_outcome(&self) -> Outcome {
        self.recorder.contacts.lock().last().expect("a contact").outcome.clone()
    }

    pub async fn question(&mut self) -> Question {
        soon(self.questions.recv()).await.unwrap()
    }

    /// Sends the greeting and the request, and does not wait.
    pub async fn request(&self, host: impl AsRef<[u8]>, port: u16) -> TcpStream {
        self.send(&handshake(host.as_ref(), port)).await
    }

    pub async fn send(&self, bytes: &[u8]) -> TcpStream {
        let mut client = TcpStream::connect(("127.0.0.1", self.port)).await.unwrap();
        client.write_all(bytes).await.unwrap();
        client
    }

    /// Fails the test if the guard asks a question instead of replying.
    pub async fn connect(&mut self, host: impl AsRef<[u8]>, port: u16) -> Result<TcpStream, u8> {
        let client = self.request(host, port).await;
        tokio::select! {
            reply = reply(client) => reply,
            Some(question) = self.questions.recv() => panic!("asked about {}", question.origin),
        }
    }

    /// Fails the test if the guard replies without asking a question.
    pub async fn connect_answering(
        &mut self,
        host: &str,
        port: u16,
        allow: bool,
    ) -> Result<TcpStream, u8> {
        let dialled = self.world.dialled();
        let mut reply = Box::pin(reply(self.request(host, port).await));
        let question = tokio::select! {
            _ = &mut reply => panic!("{host} was not held"),
            question = self.question() => question,
        };
        assert_eq!(self.world.dialled(), dialled, "dialled before the answer");
        question.answer.send(allow).unwrap();
        reply.await
    }
}

pub fn handshake(host: &[u8], port: u16) -> Vec<u8> {
    [&[5, 1, 0, 5, 1, 0, 3, host.len() as u8], host, &port.to_be_bytes()].concat()
}

/// The connection, or the code of the refusal.
pub async fn reply(mut client: TcpStream) -> Result<TcpStream, u8> {
    let mut bytes = [0; 12];
    soon(client.read_exact(&mut bytes)).await.unwrap();
    assert_eq!(bytes[..3], [5, 0, 5]);
    if bytes[3] == 0 { Ok(client) } else { Err(bytes[3]) }
}

pub async fn assert_reads(stream: &mut TcpStream, expected: &[u8]) {
    let mut bytes = vec![0; expected.len()];
    soon(stream.read_exact(&mut bytes)).await.unwrap();
    assert_eq!(bytes, expected);
}

pub async fn assert_echoes(stream: &mut TcpStream) {
    stream.write_all(b"ping").await.unwrap();
    assert_reads(stream, b"ping").await;
}

/// All that arrives until the other side closes or resets the connection.
pub async fn rest(mut stream: TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = soon(stream.read_to_end(&mut bytes)).await;
    bytes
}
