//! The models that a provider offers for chat.

use std::time::Duration;

use serde_json::Value;
use url::Url;

use crate::{error::Failure, http, provider::Provider, wire::Wire};

const TIMEOUT: Duration = Duration::from_secs(30);

/// Where a list has pages, this asks for the largest there is, which holds a thousand.
pub async fn list(provider: &Provider) -> Result<Vec<String>, Failure> {
    let models = |query: &[(&str, &str)]| with_query(provider.url("/models"), query);
    Ok(match provider.wire {
        Wire::Chat | Wire::Responses => names(&fetch(provider, models(&[]), "data").await?, "id"),
        Wire::Anthropic => {
            names(&fetch(provider, models(&[("limit", "1000")]), "data").await?, "id")
        }
        Wire::Gemini => {
            let mut models = fetch(provider, models(&[("pageSize", "1000")]), "models").await?;
            models.retain(|model| {
                let methods = model["supportedGenerationMethods"].as_array();
                methods.is_none_or(|methods| methods.contains(&"generateContent".into()))
            });
            let names = names(&models, "name");
            names.iter().map(|name| name.trim_start_matches("models/").to_owned()).collect()
        }
        Wire::Bedrock => bedrock(provider).await?,
        Wire::Ollama => names(&fetch(provider, provider.url("/v1/models"), "data").await?, "id"),
    })
}

/// Newer models are called only through an inference profile, and older ones by their own id.
async fn bedrock(provider: &Provider) -> Result<Vec<String>, Failure> {
    let url = |route, query: &[(&str, &str)]| {
        let mut url = provider.url(route);
        let host = url.host_str().map(|host| host.replacen("bedrock-runtime", "bedrock", 1));
        url.set_host(host.as_deref()).map_err(|error| Failure::unreachable(&error))?;
        Ok::<_, Failure>(with_query(url, query))
    };
    let profiles = url("/inference-profiles", &[("maxResults", "1000")])?;
    let models = url("/foundation-models", &[("byOutputModality", "TEXT")])?;
    let (mut profiles, mut models) = tokio::try_join!(
        fetch(provider, profiles, "inferenceProfileSummaries"),
        fetch(provider, models, "modelSummaries"),
    )?;
    models.retain(|model| model["responseStreamingSupported"] == true);
    let writers = names(&models, "modelId");
    profiles.retain(|profile| {
        let model = profile["models"][0]["modelArn"].as_str().and_then(|arn| arn.rsplit_once('/'));
        model.is_some_and(|(_, model)| writers.iter().any(|writer| writer == model))
    });
    models.retain(|model| {
        let kinds = model["inferenceTypesSupported"].as_array();
        kinds.is_some_and(|kinds| kinds.contains(&"ON_DEMAND".into()))
    });
    Ok([names(&profiles, "inferenceProfileId"), names(&models, "modelId")].concat())
}

/// The list under `field`, or the whole answer if that is a list.
async fn fetch(provider: &Provider, url: Url, field: &str) -> Result<Vec<Value>, Failure> {
    let text = http::text(provider.get(url, TIMEOUT).await?).await?;
    let mut body: Value = serde_json::from_str(&text).map_err(|_| Failure::NotAnApi)?;
    match body.get_mut(field).map(Value::take).unwrap_or(body) {
        Value::Array(models) => Ok(models),
        // Ollama, before any model has been pulled.
        Value::Null => Ok(Vec::new()),
        _ => Err(Failure::NotAnApi),
    }
}

fn with_query(mut url: Url, query: &[(&str, &str)]) -> Url {
    for (name, value) in query {
        url.query_pairs_mut().append_pair(name, value);
    }
    url
}

fn names(models: &[Value], field: &str) -> Vec<String> {
    models.iter().filter_map(|model| model[field].as_str()).map(str::to_owned).collect()
}
