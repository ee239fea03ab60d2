//! What servers tell and ask the host.

use async_trait::async_trait;
use serde_json::{Value, json};
use url::Url;
use vitrine_apps::{Request, limits::shorten};
use vitrine_servers::Client;

use crate::{
    Host, WeakHost,
    api::{Scope, Subject},
    gate::Card,
    launch,
    text::reveal_hidden,
};

const MESSAGE_CHARACTERS: usize = 10_000;

#[async_trait]
impl Client for WeakHost {
    fn changed(&self, server: &str) {
        if let Some(host) = self.upgrade() {
            host.announce_server(server);
            host.follow_servers_in_views();
        }
    }

    fn notified(&self, server: &str, method: &str, params: Value) {
        if let Some(host) = self.upgrade() {
            host.tell_views(server, method, &params);
        }
    }

    async fn elicit(&self, server: &str, params: Value) -> Value {
        match self.upgrade() {
            Some(host) => host.elicit(server, params).await,
            None => json!({ "action": "cancel" }),
        }
    }

    async fn sample(&self, server: &str, params: Value) -> Result<Value, String> {
        let host = self.upgrade().ok_or("Vitrine is closing.")?;
        let party = host.party_of_server(server);
        host.sample(&party, None, &params).await.map_err(|error| error.message)
    }

    fn wants_traffic(&self) -> bool {
        self.upgrade().is_some_and(|host| host.inspector.is_on())
    }

    fn traffic(&self, server: &str, sent: bool, message: &str) {
        if let Some(host) = self.upgrade() {
            host.inspector.tap(server, None, sent, message);
        }
    }

    fn open_browser(&self, url: &Url) {
        if let Some(host) = self.upgrade() {
            host.report(launch(url.as_str()));
        }
    }
}

impl Host {
    async fn elicit(&self, server: &str, mut params: Value) -> Value {
        let message = params["message"].as_str().unwrap_or_default();
        let message = reveal_hidden(&shorten(message, MESSAGE_CHARACTERS));
        let page = match params["url"].as_str().filter(|_| params["mode"] == "url") {
            Some(url) => match Request::link(url) {
                Ok(url) => Some(url),
                Err(_) => return json!({ "action": "decline" }),
            },
            None => None,
        };
        let subject = match (&page, params.get_mut("requestedSchema")) {
            (Some(url), _) => Subject::Visit { message, url: url.to_string() },
            (None, Some(schema)) => Subject::Form { message, schema: schema.take() },
            (None, None) => return json!({ "action": "decline" }),
        };
        let party = self.party_of_server(server);
        let card = Card { scopes: vec![Scope::Once], ..Card::about(subject) };
        match (self.put_question(&party, &card, || false).await, page) {
            (Ok(Some(answer)), _) if !answer.allow => json!({ "action": "decline" }),
            (Ok(Some(_)), Some(url)) => match self.report(launch(url.as_str())) {
                Some(()) => json!({ "action": "accept" }),
                None => json!({ "action": "cancel" }),
            },
            (Ok(Some(answer)), None) => {
                json!({ "action": "accept", "content": answer.content.unwrap_or(json!({})) })
            }
            _ => json!({ "action": "cancel" }),
        }
    }
}
