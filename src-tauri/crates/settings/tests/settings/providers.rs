use serde_json::{Value, json};
use vitrine_settings::*;

use crate::support::*;

fn provider(entry: Value) -> ProviderSettings {
    load(json!({ "providers": { "one": entry } })).providers.remove(0)
}

#[test]
fn a_provider_and_its_model_are_read() {
    let settings = load(json!({
        "providers": { "ollama": { "base_url": "http://127.0.0.1:1/", "apiKey": " k ", "maxTokens": 99 } },
        "model": "ollama/team/model:8b",
    }));
    let expected = ProviderSettings {
        name: "ollama".into(),
        kind: ProviderKind::Ollama,
        base_url: "http://127.0.0.1:1/".parse().ok(),
        api_key: Ok(Some(Secret::new("k"))),
        max_tokens: Some(99),
    };
    assert_eq!(settings.providers, [expected]);
    assert_eq!(
        settings.model,
        Some(ModelChoice { provider: "ollama".into(), model: "team/model:8b".into() })
    );
}

#[test]
fn the_usual_variable_goes_only_to_the_kinds_own_address() {
    if !in_environment(&[
        ("ANTHROPIC_API_KEY", "a"),
        ("OPENAI_API_KEY", "o"),
        ("AWS_BEARER_TOKEN_BEDROCK", "b"),
    ]) {
        return;
    }
    for (kind, base_url, key) in [
        ("anthropic", None, Some("a")),
        ("anthropic", Some("https://api.anthropic.com/v1"), Some("a")),
        ("anthropic", Some("http://api.anthropic.com/v1"), None),
        ("anthropic", Some("https://api.anthropic.com.evil.test"), None),
        ("openai", None, Some("o")),
        ("openai", Some("http://127.0.0.1:8080/v1"), None),
        ("openai-compatible", Some("https://a.test/v1"), None),
        ("bedrock", Some("https://bedrock-runtime.eu-west-1.amazonaws.com"), Some("b")),
        ("bedrock", Some("https://bedrock-runtime.s3.amazonaws.com"), None),
    ] {
        let found = provider(json!({ "kind": kind, "baseUrl": base_url })).api_key;
        assert_eq!(found, Ok(key.map(Secret::new)), "{kind} {base_url:?}");
    }
}

#[test]
fn an_unset_variable_fails_the_provider() {
    for key in ["apiKey", "baseUrl"] {
        let reason =
            provider(json!({ "kind": "openai", key: "${env:VITRINE_UNSET}" })).api_key.unwrap_err();
        assert_contains(reason, "VITRINE_UNSET");
    }
}
