//! Telling the authorization server that a sign-in has ended (RFC 7009).

use std::time::Duration;

use rmcp::transport::auth::AuthorizationMetadata;
use serde::{Deserialize, Serialize};
use url::{Url, form_urlencoded::byte_serialize};

use super::{grant::Grant, sign_in::is_protected};
use crate::{failure::root_cause, remote::HttpClients};

const PATIENCE: Duration = Duration::from_secs(5);

/// Noted at sign-in, so that tokens go back only to whoever issued them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Revocation {
    endpoint: Url,
    wants_secret_in_form: bool,
}

impl Revocation {
    pub fn offered_in(metadata: &AuthorizationMetadata) -> Option<Self> {
        let field = |name: &str| metadata.additional_fields.get(name);
        let endpoint = field("revocation_endpoint")?.as_str()?.parse().ok().filter(is_protected)?;
        let methods = field("revocation_endpoint_auth_methods_supported")
            .or_else(|| field("token_endpoint_auth_methods_supported"))
            .and_then(|methods| methods.as_array());
        let takes = |method: &str| methods.is_some_and(|all| all.contains(&method.into()));
        let wants_secret_in_form = takes("client_secret_post") && !takes("client_secret_basic");
        Some(Self { endpoint, wants_secret_in_form })
    }
}

impl Grant {
    /// Both tokens, as a server need not end one with the other. Many cannot revoke an access token, and let it expire.
    pub async fn revoke(&self, secret: Option<&str>, http: &HttpClients) -> Result<(), String> {
        let Some(revocation) = &self.revocation else { return Ok(()) };
        let client = http.for_url(&revocation.endpoint).await?;
        let (tokens, id) = (self.tokens(), self.credentials.client_id.as_str());
        let mut outcomes = Vec::new();
        for kind in ["refresh_token", "access_token"] {
            let Some(token) = tokens[kind].as_str() else { continue };
            let mut form = vec![("token", token), ("token_type_hint", kind)];
            let mut request = client.post(revocation.endpoint.clone()).timeout(PATIENCE);
            match secret {
                None => form.push(("client_id", id)),
                Some(secret) if revocation.wants_secret_in_form => {
                    form.extend([("client_id", id), ("client_secret", secret)]);
                }
                Some(secret) => request = request.basic_auth(escape(id), Some(escape(secret))),
            }
            let response = request.form(&form).send().await;
            outcomes.push(match response.map(|response| response.status()) {
                Ok(status) if status.is_success() => Ok(()),
                Ok(status) => Err(format!("HTTP {status}")),
                Err(error) => Err(root_cause(&error)),
            });
        }
        outcomes.into_iter().next().unwrap_or(Ok(()))
    }
}

fn escape(text: &str) -> String {
    byte_serialize(text.as_bytes()).collect()
}
