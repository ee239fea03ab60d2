//! The outcome of a sign-in, and its place in the keychain.

use std::{
    collections::BTreeSet,
    time::{SystemTime, UNIX_EPOCH},
};

use rmcp::transport::auth::{OAuthClientConfig, StoredCredentials};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use url::Url;
use vitrine_settings::{Keychain, OAuthSettings, Secret};

use super::revocation::Revocation;

/// A token this close to its end might expire on the way.
const MARGIN_SECONDS: u64 = 30;

#[derive(Clone, Serialize, Deserialize)]
pub struct Grant {
    pub url: Url,
    /// What led to the authorization server, to find it again.
    pub challenge: Option<String>,
    /// The secret of a dynamic registration.
    pub client_secret: Option<String>,
    pub redirect_uri: String,
    /// Those asked for, which may be more than were granted.
    pub scopes: BTreeSet<String>,
    pub credentials: StoredCredentials,
    pub revocation: Option<Revocation>,
}

impl Grant {
    pub async fn load(keychain: &Keychain, server: &str) -> Option<Self> {
        let (keychain, name) = (keychain.clone(), entry_name(server));
        let stored = spawn_blocking(move || keychain.get(&name)).await;
        serde_json::from_str(stored.ok()?.ok()??.expose()).ok()
    }

    pub async fn save(&self, keychain: &Keychain, server: &str) -> Result<(), String> {
        let (keychain, name) = (keychain.clone(), entry_name(server));
        let secret = Secret::new(json!(self).to_string());
        let saved = spawn_blocking(move || keychain.set(&name, &secret)).await;
        let saved = saved.map_err(|error| error.to_string())?;
        saved.map_err(|error| error.to_string())
    }

    pub fn is_for(&self, url: &Url, settings: &OAuthSettings) -> bool {
        let client_id = settings.client_id.as_ref();
        self.url == *url && client_id.is_none_or(|id| *id == self.credentials.client_id)
    }

    pub fn client(&self, settings: &OAuthSettings) -> OAuthClientConfig {
        let mut client = OAuthClientConfig::new(&self.credentials.client_id, &self.redirect_uri);
        let preregistered = settings.client_secret.as_ref().map(Secret::expose);
        client.client_secret = self.client_secret.clone().or(preregistered.map(String::from));
        client
    }

    pub fn access_token(&self) -> String {
        let tokens = self.tokens();
        tokens["access_token"].as_str().unwrap_or_default().into()
    }

    pub fn can_refresh(&self) -> bool {
        self.tokens()["refresh_token"].is_string()
    }

    /// Whether to refresh before the next request.
    pub fn is_due(&self) -> bool {
        let lifetime = self.tokens()["expires_in"].as_u64();
        let Some((lifetime, received)) = lifetime.zip(self.credentials.token_received_at) else {
            return false;
        };
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        let age = now.unwrap_or_default().as_secs().saturating_sub(received);
        self.can_refresh() && age > lifetime - MARGIN_SECONDS.min(lifetime / 2)
    }

    pub fn tokens(&self) -> Value {
        json!(self.credentials.token_response)
    }
}

pub async fn forget(keychain: &Keychain, server: &str) -> Result<(), String> {
    let (keychain, name) = (keychain.clone(), entry_name(server));
    let forgotten = spawn_blocking(move || match keychain.get(&name) {
        Ok(Some(_)) => keychain.delete(&name).map_err(|error| error.to_string()),
        // A system without a keychain has kept nothing.
        Ok(None) | Err(_) => Ok(()),
    });
    forgotten.await.map_err(|error| error.to_string())?
}

fn entry_name(server: &str) -> String {
    format!("oauth/{server}")
}
