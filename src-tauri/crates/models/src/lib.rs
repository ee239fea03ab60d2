//! Model providers behind one stream of events.
//!
//! A [`Request`] is made legal for the provider (`conversation`, `tools`, `schema`) and sent
//! (`transport`). The frames of the answer (`frames`) are put together into [`Event`]s (`reply`,
//! `calls`). `exchange` drives all that, and tries again where that can help.

mod calls;
mod conversation;
mod error;
mod exchange;
mod frames;
mod http;
mod names;
mod provider;
mod reply;
mod schema;
mod tools;
mod transport;
mod types;

use std::sync::Arc;

use futures::stream::BoxStream;
use vitrine_settings::ProviderSettings;

pub use error::ModelError;
pub use names::{is_legal_tool_name, tool_alias};
use provider::Provider;
pub use types::{Event, Message, Part, Request, Tool, ToolCall};

/// One model of one provider. Making or cloning one costs no I/O.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    provider: Arc<Provider>,
    name: String,
}

impl Model {
    pub fn new(provider: &ProviderSettings, model: &str) -> Result<Self, ModelError> {
        Ok(Self { provider: Arc::new(Provider::new(provider)?), name: model.to_owned() })
    }

    /// The last item is always [`Event::End`] or an error. Dropping the stream closes the connection.
    pub fn stream(&self, request: Request) -> BoxStream<'static, Result<Event, ModelError>> {
        exchange::stream(self.clone(), request)
    }
}

/// The names of the provider's models, in the provider's order.
pub async fn list_models(provider: &ProviderSettings) -> Result<Vec<String>, ModelError> {
    Provider::new(provider)?.list_models().await
}
