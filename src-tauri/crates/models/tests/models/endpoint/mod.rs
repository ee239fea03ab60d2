//! A loopback endpoint that refuses what the real provider would, and otherwise follows a script.

pub mod answers;
pub mod rules;
mod strict;

use std::{collections::VecDeque, io, sync::Arc};

use axum::{
    Router,
    body::{Body, Bytes},
    extract::DefaultBodyLimit,
    http::{HeaderMap, Method, Response, Uri},
};
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{net::TcpListener, sync::oneshot};
use vitrine_models::{Model, Request};
use vitrine_settings::{ProviderKind, ProviderSettings, Secret};

use crate::support::{Heard, hear};

pub const KEY: &str = "key-for-the-tests";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Bedrock,
    Ollama,
}

pub const FORMATS: [Format; 6] = [
    Format::Chat,
    Format::Responses,
    Format::Anthropic,
    Format::Gemini,
    Format::Bedrock,
    Format::Ollama,
];

impl Format {
    pub fn model(self) -> &'static str {
        match self {
            Self::Chat | Self::Responses => "gpt-5",
            Self::Anthropic => "claude-sonnet-4-5",
            Self::Gemini => "gemini-3-pro",
            Self::Bedrock => "us.anthropic.claude-sonnet-4-5-v1:0",
            Self::Ollama => "qwen3:8b",
        }
    }
}

pub struct Answer {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub chunks: Vec<Vec<u8>>,
    pub ending: Ending,
}

pub enum Ending {
    Clean,
    /// The connection breaks when the sender is dropped.
    BreaksOn(oneshot::Receiver<()>),
    /// Stays open. The sender is dropped when the client goes away.
    Open(oneshot::Sender<()>),
}

impl Answer {
    pub fn new(status: u16, media_type: &str, chunks: Vec<Vec<u8>>) -> Self {
        let headers = vec![("content-type", media_type.to_owned())];
        Self { status, headers, chunks, ending: Ending::Clean }
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::new(status, "application/json", vec![body.to_string().into()])
    }

    pub fn events(text: &str) -> Self {
        Self::new(200, "text/event-stream; charset=utf-8", vec![text.into()])
    }

    pub fn refusal(message: &str) -> Self {
        Self::json(400, json!({ "error": { "message": message } }))
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    fn into_response(self) -> Response<Body> {
        let ending = stream::once(async move {
            match self.ending {
                Ending::Clean => None,
                Ending::BreaksOn(signal) => signal.await.err().map(|e| Err(io::Error::other(e))),
                Ending::Open(_held) => std::future::pending().await,
            }
        });
        let chunks = stream::iter(self.chunks).map(Ok).chain(ending.filter_map(std::future::ready));
        let mut response = Response::builder().status(self.status);
        for (name, value) in self.headers {
            response = response.header(name, value);
        }
        response.body(Body::from_stream(chunks)).unwrap()
    }
}

#[derive(Clone)]
pub struct Received {
    pub method: Method,
    pub target: String,
    pub headers: HeaderMap,
    pub bytes: Bytes,
    pub body: Value,
}

impl Received {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

#[derive(Default)]
struct State {
    script: VecDeque<Answer>,
    received: Vec<Received>,
    broken_rules: Vec<String>,
}

pub struct Endpoint {
    pub format: Format,
    pub address: String,
    state: Arc<Mutex<State>>,
}

impl Endpoint {
    pub async fn start(format: Format, script: impl IntoIterator<Item = Answer>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State::default()));
        let endpoint = Self { format, address, state: state.clone() };
        endpoint.script(script);
        let serve = move |method, uri: Uri, headers, bytes: Bytes| async move {
            let body = serde_json::from_slice(&bytes).unwrap_or_default();
            let received = Received { method, target: uri.to_string(), headers, bytes, body };
            // No client may keep a connection to a port that the next test could be given.
            state.lock().answer(format, received).header("connection", "close").into_response()
        };
        let router = Router::new().fallback(serve).layer(DefaultBodyLimit::disable());
        tokio::spawn(axum::serve(listener, router).into_future());
        endpoint
    }

    /// An endpoint that answers "Fine." once.
    pub async fn agreeable(format: Format) -> Self {
        Self::start(format, [format.says("Fine.")]).await
    }

    pub fn script(&self, answers: impl IntoIterator<Item = Answer>) {
        self.state.lock().script.extend(answers);
    }

    pub fn settings(&self) -> ProviderSettings {
        let (kind, path) = match self.format {
            Format::Chat => (ProviderKind::OpenaiCompatible, "/v1"),
            Format::Responses => (ProviderKind::Openai, "/v1/responses"),
            Format::Anthropic => (ProviderKind::Anthropic, ""),
            Format::Gemini => (ProviderKind::Gemini, ""),
            Format::Bedrock => (ProviderKind::Bedrock, ""),
            Format::Ollama => (ProviderKind::Ollama, ""),
        };
        self.settings_at(kind, path)
    }

    pub fn settings_at(&self, kind: ProviderKind, path: &str) -> ProviderSettings {
        ProviderSettings {
            name: "test".to_owned(),
            kind,
            base_url: Some(format!("{}{path}", self.address).parse().unwrap()),
            api_key: Ok(Some(Secret::new(KEY))),
            max_tokens: None,
        }
    }

    pub fn model(&self) -> Model {
        Model::new(&self.settings(), self.format.model()).unwrap()
    }

    pub async fn ask(&self, request: Request) -> Heard {
        self.ask_with(&self.model(), request).await
    }

    /// Fails if any attempt broke a rule, even one that a retry made up for.
    pub async fn ask_with(&self, model: &Model, request: Request) -> Heard {
        let heard = hear(model, request).await;
        let broken = self.state.lock().broken_rules.join("\n");
        assert!(broken.is_empty(), "{:?}: {broken}", self.format);
        heard
    }

    pub fn received(&self) -> Vec<Received> {
        self.state.lock().received.clone()
    }

    pub fn last(&self) -> Received {
        self.state.lock().received.last().expect("a request").clone()
    }

    /// The last request, in no provider's terms.
    pub fn seen(&self) -> rules::Seen {
        rules::check(self.format, &self.last()).unwrap()
    }
}

impl State {
    fn answer(&mut self, format: Format, received: Received) -> Answer {
        let broken =
            (received.method == Method::POST).then(|| rules::check(format, &received).err());
        self.received.push(received);
        let answer = match broken.flatten() {
            None => self.script.pop_front().ok_or("the script has no more answers".to_owned()),
            Some(rule) => Err(rule),
        };
        answer.unwrap_or_else(|fault| {
            self.broken_rules.push(fault.clone());
            Answer::refusal(&fault)
        })
    }
}

/// Asks a new endpoint that gives `answer`.
pub async fn hello_with(format: Format, answer: Answer) -> Heard {
    Endpoint::start(format, [answer]).await.ask(crate::support::hello()).await
}
