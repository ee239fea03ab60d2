//! Where a request and its key go.

use vitrine_models::{Model, ModelError, Request};
use vitrine_settings::{ProviderKind as Kind, ProviderSettings, Secret};

use crate::{
    endpoint::{Format::*, *},
    support::*,
};

#[tokio::test]
async fn an_address_works_as_people_paste_it() {
    let gemini = "/v1beta/models/gemini-3-pro:streamGenerateContent?alt=sse";
    for (format, kind, path, route) in [
        (Chat, Kind::OpenaiCompatible, "/v1/", "/v1/chat/completions"),
        (Chat, Kind::OpenaiCompatible, "/v1/chat/completions", "/v1/chat/completions"),
        (Chat, Kind::OpenaiCompatible, "/a?api-version=1", "/a/chat/completions?api-version=1"),
        (Responses, Kind::OpenaiCompatible, "/v1/responses/", "/v1/responses"),
        (Chat, Kind::Openai, "", "/v1/chat/completions"),
        (Ollama, Kind::Ollama, "/", "/api/chat"),
        (Ollama, Kind::Ollama, "/v1", "/api/chat"),
        (Ollama, Kind::Ollama, "/gateway/api/", "/gateway/api/chat"),
        (Chat, Kind::Ollama, "/v1/chat/completions", "/v1/chat/completions"),
        (Anthropic, Kind::Anthropic, "/v1", "/v1/messages"),
        (Anthropic, Kind::Anthropic, "/gateway", "/gateway/v1/messages"),
        (Gemini, Kind::Gemini, "/v1beta/", gemini),
    ] {
        let endpoint = Endpoint::agreeable(format).await;
        let model = Model::new(&endpoint.settings_at(kind, path), format.model()).unwrap();
        endpoint.ask_with(&model, hello()).await;
        assert_eq!(endpoint.last().target, route);
    }
}

#[tokio::test]
async fn a_models_name_is_sent_as_it_is_and_cannot_change_the_route() {
    let arn = "/model/arn%3Aaws%3Abedrock%3A%3A1%3Aprofile%2Fp%3F/converse-stream";
    let gemini = "/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse";
    for (format, name, route) in [
        (Bedrock, "arn:aws:bedrock::1:profile/p?", arn),
        (Gemini, "models/gemini-2.5-pro", gemini),
        (Chat, "org/qwen3-max:free", "/v1/chat/completions"),
    ] {
        let endpoint = Endpoint::agreeable(format).await;
        endpoint.ask_with(&Model::new(&endpoint.settings(), name).unwrap(), hello()).await;
        assert_eq!(endpoint.last().target, route);
        assert_eq!(endpoint.last().body["model"].as_str(), (format == Chat).then_some(name));
    }
}

#[tokio::test]
async fn each_kind_of_the_chat_format_has_its_key_and_its_name_for_the_limit() {
    for (kind, key, limit) in [
        (Kind::Openai, Some(KEY), "max_completion_tokens"),
        (Kind::OpenaiCompatible, Some(KEY), "max_tokens"),
        (Kind::OpenaiCompatible, None, "max_tokens"),
    ] {
        let endpoint = Endpoint::agreeable(Chat).await;
        let api_key = Ok(key.map(|key| Secret::new(format!(" {key}\n"))));
        let settings = ProviderSettings { api_key, ..endpoint.settings_at(kind, "/v1") };
        let request = Request { max_tokens: Some(50), ..hello() };
        endpoint.ask_with(&Model::new(&settings, "any").unwrap(), request).await;
        assert_eq!(endpoint.last().header("authorization").strip_prefix("Bearer "), key);
        assert_eq!(endpoint.last().body[limit], 50);
    }
}

#[tokio::test]
async fn a_redirect_is_followed_within_its_origin_only() {
    let to =
        |location: &str| Answer::new(307, "text/plain", Vec::new()).header("location", location);
    let endpoint =
        Endpoint::start(Anthropic, [to("/new/v1/messages"), Anthropic.says("Fine.")]).await;
    assert_eq!(endpoint.ask(hello()).await.text(), "Fine.");

    let elsewhere = Endpoint::agreeable(Anthropic).await;
    let heard = hello_with(Anthropic, to(&format!("{}/v1/messages", elsewhere.address))).await;
    assert!(matches!(heard.failure(), ModelError::WrongAddress { .. }));
    assert!(elsewhere.received().is_empty());
}

#[test]
fn settings_that_cannot_work_say_why() {
    let key = |key: &str| Ok(Some(Secret::new(key)));
    for (kind, address, api_key, words) in [
        (Kind::Anthropic, None, Ok(None), "needs an API key"),
        (Kind::Gemini, None, key(" "), "needs an API key"),
        (Kind::Openai, None, key("sk-a\nb"), "line break"),
        (Kind::Openai, None, Err("MY_KEY is not set".to_owned()), "MY_KEY is not set"),
        (Kind::OpenaiCompatible, None, Ok(None), "needs a baseUrl"),
        (Kind::Ollama, Some("localhost:11434"), Ok(None), "must start with"),
    ] {
        let base_url = address.map(|address: &str| address.parse().unwrap());
        let settings =
            ProviderSettings { name: "test".into(), kind, base_url, api_key, max_tokens: None };
        let sentence = Model::new(&settings, "any").unwrap_err().to_string();
        assert!(sentence.contains(words), "{sentence}");
    }
}

#[tokio::test]
async fn debug_output_hides_the_key() {
    assert!(!format!("{:?}", Endpoint::start(Chat, []).await.model()).contains(KEY));
}
