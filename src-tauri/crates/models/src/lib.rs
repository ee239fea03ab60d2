//! Model providers behind one stream of events.
//!
//! A [`Request`] is made legal (`conversation`, `tools`, `schema`), written in the provider's format
//! (`wire`) and sent (`provider`). The frames of the answer (`frames`) are put together into
//! [`Event`]s (`reply`, `calls`). `exchange` drives all that, and tries again where that can help.

mod aws;
mod calls;
mod catalogue;
mod conversation;
mod error;
mod exchange;
mod frames;
mod http;
mod images;
mod names;
mod provider;
mod reasoning;
mod remedy;
mod reply;
mod schema;
mod tools;
mod types;
mod wire;

use std::sync::Arc;

use futures::stream::BoxStream;
use vitrine_settings::ProviderSettings;

pub use error::ModelError;
pub use names::{is_legal_tool_name, tool_alias};
use provider::Provider;
pub use types::{Event, Message, Part, Request, Tool, ToolCall, Usage};
pub use types::{Tap, Wired};

/// One model of one provider. Making one opens no connection, and cloning one is cheap.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    provider: Arc<Provider>,
    name: String,
}

impl Model {
    pub fn new(provider: &ProviderSettings, model: &str) -> Result<Self, ModelError> {
        Ok(Self { provider: Arc::new(Provider::new(provider)?), name: model.to_owned() })
    }

    /// As `provider/model`.
    pub fn label(&self) -> String {
        format!("{}/{}", self.provider.name, self.name)
    }

    /// The last item is always [`Event::End`] or an error. Dropping the stream closes the connection.
    pub fn stream(&self, request: Request) -> BoxStream<'static, Result<Event, ModelError>> {
        exchange::stream(self.clone(), request, None)
    }

    /// The same, and `tap` sees each body that is sent and each frame that comes back.
    pub fn stream_tapped(
        &self,
        request: Request,
        tap: Tap,
    ) -> BoxStream<'static, Result<Event, ModelError>> {
        exchange::stream(self.clone(), request, Some(tap))
    }

    /// The events of an answer that is already at hand. For the fuzzer, which opens no socket.
    #[doc(hidden)]
    pub async fn read_answer(&self, response: reqwest::Response) -> Vec<Result<Event, ModelError>> {
        let mut items = Vec::new();
        let read = async {
            let frames = frames::of(response, self.provider.wire)?;
            let mut reply = reply::Reply::new(frames, self.clone());
            while !matches!(items.last(), Some(Ok(Event::End { .. }))) {
                items.push(Ok(reply.next().await?));
            }
            Ok::<_, error::Failure>(())
        };
        if let Err(failure) = read.await {
            items.push(Err(failure.explain(&self.provider, Some(&self.name))));
        }
        items
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

/// The names of the provider's models, in the provider's order.
pub async fn list_models(provider: &ProviderSettings) -> Result<Vec<String>, ModelError> {
    let provider = Provider::new(provider)?;
    catalogue::list(&provider).await.map_err(|failure| failure.explain(&provider, None))
}
