//! The one transport that rmcp is given, whatever carries the bytes.

use std::sync::{Arc, Weak};

use futures::{FutureExt, TryFutureExt, future::BoxFuture};
use rmcp::{
    RoleClient,
    model::{
        ClientJsonRpcMessage, GetExtensions, GetMeta, NumberOrString, ProgressToken,
        ServerJsonRpcMessage,
    },
    transport::StreamableHttpClientTransport,
};
use serde_json::Value;
use tokio::sync::mpsc;

use crate::{caller::Caller, failure::Failure, remote::Endpoint, wire::Call};

type Sending = BoxFuture<'static, Result<(), Failure>>;

/// A message as it goes out.
pub struct Outgoing {
    pub bytes: Vec<u8>,
    pub caller: Arc<Caller>,
}

impl From<&ClientJsonRpcMessage> for Outgoing {
    fn from(message: &ClientJsonRpcMessage) -> Self {
        let caller = match message {
            ClientJsonRpcMessage::Request(sent) => sent.request.extensions().get().cloned(),
            _ => None,
        };
        let bytes = serde_json::to_vec(message).expect("parameters are always an object");
        Self { bytes, caller: caller.unwrap_or_default() }
    }
}

pub enum Transport {
    /// Stdio and HTTP+SSE: one way out, and one stream of envelopes back.
    Duplex {
        send: Box<dyn Fn(Outgoing) -> Sending + Send>,
        received: mpsc::Receiver<Value>,
    },
    Streamable(StreamableHttpClientTransport<Endpoint>),
}

impl Transport {
    pub fn duplex(
        send: impl Fn(Outgoing) -> Sending + Send + 'static,
    ) -> (Self, mpsc::Sender<Value>) {
        let (envelopes, received) = mpsc::channel(16);
        let send = Box::new(send);
        (Self::Duplex { send, received }, envelopes)
    }
}

impl rmcp::transport::Transport<RoleClient> for Transport {
    type Error = Failure;

    fn send(
        &mut self,
        mut message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Failure>> + Send + 'static {
        register_call(&mut message);
        match self {
            Self::Duplex { send, .. } => send(Outgoing::from(&message)),
            Self::Streamable(transport) => transport.send(message).map_err(Failure::from).boxed(),
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        match self {
            Self::Duplex { received, .. } => loop {
                if let Ok(message) = serde_json::from_value(received.recv().await?) {
                    return Some(message);
                }
            },
            Self::Streamable(transport) => transport.receive().await,
        }
    }

    async fn close(&mut self) -> Result<(), Failure> {
        match self {
            Self::Duplex { .. } => Ok(()),
            Self::Streamable(transport) => Ok(transport.close().await?),
        }
    }
}

/// This is the first place where a request's id is known, and no answer can have come yet.
fn register_call(message: &mut ClientJsonRpcMessage) {
    if let ClientJsonRpcMessage::Request(sent) = message
        && let NumberOrString::Number(id) = sent.id
    {
        let token = ProgressToken(sent.id.clone());
        let request = &mut sent.request;
        if request.get_meta().get_progress_token().is_some() {
            request.get_meta_mut().set_progress_token(token);
        }
        let call = request.extensions().get::<Weak<Call>>();
        if let Some(call) = call.and_then(Weak::upgrade) {
            call.register(id);
        }
    }
}
