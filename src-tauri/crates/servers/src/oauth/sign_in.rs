//! The authorization code flow, through the user's own browser.

use std::{collections::BTreeSet, time::Duration};

use rmcp::transport::auth::{
    AuthorizationManager, AuthorizationMetadata, AuthorizationMetadataResolution, CredentialStore,
    OAuthClientConfig,
};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{Authorization, grant::Grant, redirect::Redirect, revocation::Revocation};
use crate::{Client, remote::is_loopback};

const DEADLINE: Duration = Duration::from_secs(600);

type Error = Box<dyn std::error::Error + Send + Sync>;

impl Authorization {
    pub async fn sign_in(&self, browser: &dyn Client) -> Result<(), String> {
        let replaced = CancellationToken::new();
        self.state.lock().signing_in = Some(replaced.clone().drop_guard());
        let flow = timeout(DEADLINE, self.authorize(browser));
        let grant = match replaced.run_until_cancelled(flow).await {
            Some(Ok(grant)) => grant.map_err(|error| format!("The sign-in failed. {error}"))?,
            Some(Err(_)) => return Err("The sign-in was not finished within ten minutes.".into()),
            None => return Err("The sign-in was cancelled.".into()),
        };
        let _replacing = self.replacing.lock().await;
        self.state.lock().missing_scopes.clear();
        self.keep(grant).await;
        Ok(())
    }

    async fn authorize(&self, browser: &dyn Client) -> Result<Grant, Error> {
        let previous = self.grant().await;
        let challenge = self.state.lock().challenge.clone();
        let (mut manager, store, found) = self.discover(challenge.as_deref()).await?;
        check_safety(&found)?;
        let issuer = previous.as_ref().and_then(|grant| grant.credentials.issuer.as_ref());
        let metadata = &found.metadata;
        let same_issuer = issuer == metadata.issuer.as_ref().or(Some(&metadata.token_endpoint));
        if previous.is_some() && !same_issuer && self.settings.client_id.is_some() {
            return Err("The server now uses another authorization server than the client ID in the settings was used with. Sign out first if you expect that.".into());
        }
        let mut scopes = BTreeSet::from_iter(match &self.settings.scopes[..] {
            [] => manager.select_initial_scopes(&[]).await,
            chosen => chosen.to_vec(),
        });
        scopes.extend(self.state.lock().missing_scopes.clone());
        if let Some(previous) = previous.as_ref().filter(|_| same_issuer) {
            scopes.extend(previous.scopes.clone());
        }
        let scope_list: Vec<&str> = scopes.iter().map(String::as_str).collect();

        let redirect = Redirect::listen(self.settings.callback_port).await?;
        let redirect_uri = redirect.uri.clone();
        let client_secret =
            self.identify(&mut manager, metadata, &redirect_uri, &scope_list).await?;
        let page: Url = manager.get_authorization_url(&scope_list).await?.parse()?;
        let state = page.query_pairs().find(|(name, _)| name == "state");
        let state = state.map(|(_, state)| state.into_owned()).unwrap_or_default();
        browser.open_browser(&page);
        let code = redirect.code(state.clone()).await?;
        manager
            .exchange_code_for_token_with_issuer(&code.value, &state, code.issuer.as_deref())
            .await?;
        Ok(Grant {
            url: self.url.clone(),
            challenge,
            client_secret,
            redirect_uri,
            scopes,
            credentials: store.load().await?.ok_or("No token was issued.")?,
            revocation: Revocation::offered_in(metadata),
        })
    }

    /// Gives the manager a client ID, and returns the secret if a registration brought one.
    async fn identify(
        &self,
        manager: &mut AuthorizationManager,
        metadata: &AuthorizationMetadata,
        redirect_uri: &str,
        scopes: &[&str],
    ) -> Result<Option<String>, Error> {
        let settings = &self.settings;
        let reads_documents =
            metadata.additional_fields.get("client_id_metadata_document_supported");
        let document = settings.client_metadata_url.as_ref().map(Url::to_string);
        let document = document.filter(|_| reads_documents == Some(&true.into()));
        if let Some(client_id) = settings.client_id.clone().or(document) {
            let mut client = OAuthClientConfig::new(client_id, redirect_uri);
            let secret = settings.client_secret.as_ref();
            client.client_secret = secret.map(|secret| secret.expose().into());
            manager.configure_client(client)?;
            return Ok(None);
        }
        // A new registration each time: one that the server has dropped fails in the browser, unseen.
        match manager.register_client("Vitrine", redirect_uri, scopes).await {
            Ok(client) => Ok(client.client_secret),
            Err(error) => Err(format!(
                "{error}. Give the server an \"oauth\" \"clientId\", or a token in \"headers\"."
            )
            .into()),
        }
    }
}

fn check_safety(found: &AuthorizationMetadataResolution) -> Result<(), Error> {
    let metadata = &found.metadata;
    if found.source.is_discovered() && metadata.code_challenge_methods_supported.is_none() {
        return Err("The authorization server does not declare support for PKCE.".into());
    }
    let endpoints = [&metadata.authorization_endpoint, &metadata.token_endpoint];
    for endpoint in endpoints.into_iter().chain(&metadata.registration_endpoint) {
        let url: Url = endpoint.parse()?;
        if !is_protected(&url) {
            return Err(format!("The authorization server's address {url} is not HTTPS.").into());
        }
    }
    Ok(())
}

pub(super) fn is_protected(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}
