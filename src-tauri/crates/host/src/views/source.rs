//! Where a view's document comes from. It is fetched once, by whoever needs it first.

use std::sync::Arc;

use serde_json::json;
use tokio::sync::OnceCell;
use vitrine_apps::{
    Document, Finding, ViewUri,
    limits::{QUOTED_CHARACTERS, shorten},
};
use vitrine_servers::{RequestError, RequestOptions};

use crate::{Host, gate::Declaration, servers::KnownTool};

pub struct Source {
    pub server: String,
    pub uri: ViewUri,
    fetched: OnceCell<Result<Arc<Fetched>, Finding>>,
}

pub struct Fetched {
    pub document: Document,
    pub declaration: Arc<Declaration>,
}

impl Fetched {
    pub fn new(document: Document) -> Arc<Self> {
        Arc::new(Self { declaration: Declaration::of(&document), document })
    }
}

impl Source {
    pub fn new(server: &str, uri: ViewUri) -> Arc<Self> {
        Arc::new(Self { server: server.into(), uri, fetched: OnceCell::new() })
    }

    pub fn of(server: &str, tool: &KnownTool) -> Option<Arc<Self>> {
        tool.meta.view.clone().map(|uri| Self::new(server, uri))
    }

    pub fn in_result(server: &str, uri: String, document: Result<Document, Finding>) -> Arc<Self> {
        let fetched = document.map(Fetched::new).into();
        Arc::new(Self { server: server.into(), uri: ViewUri(uri), fetched })
    }

    /// Whether both have yet to get the same document.
    pub fn will_fetch_for(&self, other: &Self) -> bool {
        let is_same = self.server == other.server && self.uri == other.uri;
        is_same && !self.fetched.initialized() && !other.fetched.initialized()
    }

    pub async fn fetch(&self, host: &Host) -> Result<Arc<Fetched>, Finding> {
        self.fetched.get_or_init(|| self.read(host)).await.clone()
    }

    async fn read(&self, host: &Host) -> Result<Arc<Fetched>, Finding> {
        let uri = self.uri.checked()?;
        let params = json!({ "uri": uri });
        let read =
            host.servers.request(&self.server, "resources/read", params, RequestOptions::default());
        let result = read.await.map_err(|error| {
            let detail = shorten(&error.to_string(), QUOTED_CHARACTERS);
            match error {
                RequestError::Refused { .. } => {
                    Finding::NoSuchResource { uri: shorten(uri, QUOTED_CHARACTERS), detail }
                }
                _ => Finding::ServerUnavailable { detail },
            }
        })?;
        host.inspector.tap_read(&self.server, uri, &result);
        let listed = host.servers.get(&self.server).map(|server| server.resources.clone());
        let listed = listed.iter().flat_map(|list| list.iter()).find(|it| it["uri"] == uri);
        Document::from_read(uri, &result, listed).map(Fetched::new)
    }
}
