//! OAuth 2.1 for remote servers. rmcp speaks the protocol; this keeps the tokens and meets the user.

mod grant;
mod redirect;
mod revocation;
mod sign_in;

use std::{collections::BTreeSet, sync::Arc};

use parking_lot::Mutex;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationMetadataResolution, CredentialStore,
    InMemoryCredentialStore, WWWAuthenticateParams,
};
use tokio::sync::OnceCell;
use tokio_util::sync::DropGuard;
use url::Url;
use vitrine_settings::{Keychain, OAuthSettings, ServerSettings, Transport};

use self::grant::{Grant, forget};
use crate::{
    failure::{Cause, Failure},
    log::Log,
    remote::{HttpClients, has_credentials, install_tls},
};

pub struct Authorization {
    server: String,
    url: Url,
    settings: OAuthSettings,
    keychain: Keychain,
    log: Arc<Log>,
    loaded: OnceCell<()>,
    /// Held while the grant is replaced, since a refresh token may be spent only once.
    replacing: tokio::sync::Mutex<()>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    grant: Option<Arc<Grant>>,
    /// Whether the keychain holds that grant too.
    stored: bool,
    /// The server's latest `WWW-Authenticate`.
    challenge: Option<String>,
    /// Scopes that the server has found missing.
    missing_scopes: BTreeSet<String>,
    /// Dropping it ends the sign-in that is waiting for the browser.
    signing_in: Option<DropGuard>,
}

/// Equal when one's tokens would serve the other.
impl PartialEq for Authorization {
    fn eq(&self, other: &Self) -> bool {
        self.url == other.url && self.settings == other.settings
    }
}

impl Authorization {
    pub fn new(server: &ServerSettings, keychain: &Keychain, log: &Arc<Log>) -> Option<Arc<Self>> {
        let Ok(Transport::Remote(remote)) = &server.transport else {
            return None;
        };
        (!has_credentials(remote)).then(|| {
            Arc::new(Self {
                server: server.name.clone(),
                url: remote.url.clone(),
                settings: remote.oauth.clone(),
                keychain: keychain.clone(),
                log: log.clone(),
                loaded: OnceCell::new(),
                replacing: Default::default(),
                state: Mutex::default(),
            })
        })
    }

    pub fn signed_in(&self) -> bool {
        self.state.lock().grant.is_some()
    }

    pub async fn token(self: &Arc<Self>) -> Result<Option<String>, Failure> {
        match self.grant().await {
            Some(grant) if grant.is_due() => self.refresh(grant.access_token()).await,
            grant => Ok(grant.map(|grant| grant.access_token())),
        }
    }

    /// A token to replace `stale`, or `None` if that takes a new sign-in.
    pub async fn refresh(self: &Arc<Self>, stale: String) -> Result<Option<String>, Failure> {
        // In a task of its own: a cancelled request must not lose a token that has been issued.
        let this = self.clone();
        let refreshed = tokio::spawn(async move { this.refresh_once(&stale).await }).await;
        let refreshed = refreshed.unwrap_or_else(|error| Err(error.to_string()));
        refreshed.map_err(|error| {
            Cause::Unreachable.because(format!("The sign-in could not be renewed: {error}"))
        })
    }

    /// Notes a 401.
    pub fn challenged(&self, challenge: String) -> Failure {
        let mut state = self.state.lock();
        state.challenge = Some(challenge).filter(|challenge| !challenge.is_empty());
        Cause::SignIn.because(match state.grant {
            Some(_) => "The server no longer accepts your sign-in. Sign in again.",
            None => "The server asks you to sign in.",
        })
    }

    /// Notes a 403. It is a failure to sign in only if there are scopes that we have not asked for yet.
    pub fn step_up(&self, challenge: String) -> Option<Failure> {
        let params = WWWAuthenticateParams::parse(&challenge, &self.url);
        let scope = params.scope.as_ref().filter(|_| params.is_insufficient_scope())?;
        let mut state = self.state.lock();
        let asked = state.grant.as_ref().map(|grant| &grant.scopes);
        let is_new = |scope: &&str| asked.is_none_or(|asked| !asked.contains(*scope));
        let missing: Vec<_> = scope.split_whitespace().filter(is_new).collect();
        if missing.is_empty() {
            return None;
        }
        let reason = format!("The server asks you to sign in and allow: {}.", missing.join(", "));
        let needed = scope.split_whitespace().map(String::from);
        state.missing_scopes.extend(needed);
        state.challenge = Some(challenge);
        Some(Cause::SignIn.because(reason))
    }

    /// The tokens are forgotten here whatever the authorization server says.
    pub async fn sign_out(&self, http: &HttpClients) -> Result<(), String> {
        self.grant().await;
        let (grant, forgotten) = {
            let _replacing = self.replacing.lock().await;
            self.catch_up().await;
            let grant = std::mem::take(&mut *self.state.lock()).grant;
            (grant, forget(&self.keychain, &self.server).await)
        };
        let Some(grant) = grant else { return forgotten };
        let secret = grant.client(&self.settings).client_secret;
        let revoked = grant.revoke(secret.as_deref(), http).await;
        forgotten.and(revoked.map_err(|cause| {
            format!("You are signed out here, but the server did not revoke the sign-in: {cause}.")
        }))
    }

    /// The command line and the window share the keychain, and the other may have refreshed.
    async fn catch_up(&self) {
        if self.state.lock().stored {
            self.load().await;
        }
    }

    async fn grant(&self) -> Option<Arc<Grant>> {
        self.loaded.get_or_init(|| self.load()).await;
        self.state.lock().grant.clone()
    }

    async fn load(&self) {
        let stored = Grant::load(&self.keychain, &self.server).await;
        // Tokens go only to the address that they were issued for.
        if let Some(grant) = stored.filter(|grant| grant.is_for(&self.url, &self.settings)) {
            self.adopt(grant, true);
        }
    }

    async fn keep(&self, grant: Grant) {
        let saved = grant.save(&self.keychain, &self.server).await;
        if let Err(error) = &saved {
            let text = format!("The sign-in lasts only until Vitrine quits: {error}");
            self.log.message("warning", &text);
        }
        self.adopt(grant, saved.is_ok());
    }

    fn adopt(&self, grant: Grant, stored: bool) {
        self.log.hide([grant.access_token()]);
        let mut state = self.state.lock();
        state.grant = Some(Arc::new(grant));
        state.stored = stored;
    }

    async fn refresh_once(&self, stale: &str) -> Result<Option<String>, String> {
        let _replacing = self.replacing.lock().await;
        self.catch_up().await;
        let grant = match self.grant().await {
            Some(grant) if grant.access_token() == stale || grant.is_due() => grant,
            newer => return Ok(newer.map(|grant| grant.access_token())),
        };
        if !grant.can_refresh() {
            return Ok(None);
        }
        match self.renew(&grant).await {
            Ok(renewed) => {
                let token = renewed.access_token();
                self.keep(renewed).await;
                Ok(Some(token))
            }
            Err(error) if ends_grant(&error) => {
                self.state.lock().grant = None;
                let _ = forget(&self.keychain, &self.server).await;
                Ok(None)
            }
            Err(error) => Err(error.to_string()),
        }
    }

    async fn renew(&self, grant: &Grant) -> Result<Grant, AuthError> {
        let (mut manager, store, _) = self.discover(grant.challenge.as_deref()).await?;
        manager.configure_client(grant.client(&self.settings))?;
        store.save(grant.credentials.clone()).await?;
        manager.refresh_token().await?;
        Ok(Grant {
            credentials: store.load().await?.ok_or(AuthError::AuthorizationRequired)?,
            ..grant.clone()
        })
    }

    /// A manager that knows the server's authorization server, and the store that it puts tokens in.
    async fn discover(
        &self,
        challenge: Option<&str>,
    ) -> Result<
        (AuthorizationManager, InMemoryCredentialStore, AuthorizationMetadataResolution),
        AuthError,
    > {
        install_tls();
        // A company's sign-in service often has a private address.
        let mut manager =
            AuthorizationManager::new_allowing_private_addresses(self.url.clone()).await?;
        // `iss` is still checked whenever it is sent or promised.
        manager.set_allow_missing_response_issuer(true);
        let store = InMemoryCredentialStore::new();
        manager.set_credential_store(store.clone());
        let found = manager.resolve_metadata_from_challenge(challenge).await?;
        manager.set_metadata(found.metadata.clone());
        Ok((manager, store, found))
    }
}

/// For a server that has left the settings. It may have left for being dead, so nothing waits for its answer.
pub async fn sign_out_removed(
    keychain: &Keychain,
    server: &str,
    http: &HttpClients,
) -> Result<(), String> {
    if let Some(grant) = Grant::load(keychain, server).await {
        let http = http.clone();
        tokio::spawn(async move { grant.revoke(grant.client_secret.as_deref(), &http).await });
    }
    forget(keychain, server).await
}

/// Any other error may pass, and the tokens are kept through it.
fn ends_grant(error: &AuthError) -> bool {
    match error {
        AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_) => true,
        AuthError::TokenRefreshFailed(text) => {
            text.contains("invalid_client") || text.contains("unauthorized_client")
        }
        _ => false,
    }
}
