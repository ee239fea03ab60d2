//! Each provider's errors become sentences, and those that pass are waited out.

use serde_json::json;
use vitrine_models::{Model, ModelError};
use vitrine_settings::ProviderSettings;

use crate::{
    endpoint::{Format::*, answers::Stop, *},
    support::*,
};

fn openai(status: u16, code: &str, message: &str) -> Answer {
    Answer::json(status, json!({ "error": { "message": message, "code": code } }))
}

fn anthropic(status: u16, kind: &str, message: &str) -> Answer {
    Answer::json(status, json!({ "type": "error", "error": { "type": kind, "message": message } }))
}

fn gemini(status: u16, message: &str, detail: serde_json::Value) -> Answer {
    Answer::json(
        status,
        json!({ "error": { "code": status, "message": message, "details": [detail] } }),
    )
}

fn bedrock(status: u16, kind: &str, message: &str) -> Answer {
    Answer::json(status, json!({ "message": message })).header("x-amzn-errortype", kind)
}

/// One request only: the endpoint has no second answer.
async fn assert_each_says(words: &str, answers: impl IntoIterator<Item = (Format, Answer)>) {
    for (format, answer) in answers {
        let sentence = hello_with(format, answer).await.failure().to_string();
        assert!(sentence.contains(words) && !sentence.contains(KEY), "{format:?}: {sentence}");
    }
}

#[tokio::test]
async fn a_bad_key_is_named_and_not_repeated() {
    let answers = [
        (Chat, openai(401, "invalid_api_key", &format!("Incorrect API key provided: {KEY}"))),
        (Responses, openai(401, "invalid_api_key", "Incorrect API key provided")),
        (Anthropic, anthropic(401, "authentication_error", "invalid x-api-key")),
        (Gemini, gemini(400, "API key not valid.", json!({ "reason": "API_KEY_INVALID" }))),
        (Bedrock, bedrock(403, "UnrecognizedClientException", "The security token is invalid.")),
        (Bedrock, bedrock(403, "AccessDeniedException", "Please make sure your API Key is valid.")),
    ];
    assert_each_says("did not accept the API key", answers).await;
}

#[tokio::test]
async fn an_unknown_model_is_named() {
    let answers = [
        (Chat, Answer::json(404, json!({ "error": "model 'gpt-5' not found" }))),
        (Responses, openai(400, "model_not_found", "It does not exist.")),
        (Anthropic, anthropic(404, "not_found_error", "model: claude-sonnet-4-5")),
        (Gemini, gemini(404, "models/gemini-3-pro is not found for API version v1beta", json!({}))),
        (Bedrock, bedrock(400, "ValidationException", "The provided model identifier is invalid.")),
    ];
    assert_each_says("does not know the model", answers).await;
}

#[tokio::test]
async fn a_wrong_address_is_named() {
    let page = |status| Answer::new(status, "text/html", vec!["<h1>Welcome</h1>".into()]);
    let answers = [(Chat, page(200)), (Anthropic, page(404)), (Bedrock, page(405))];
    assert_each_says("Check its baseUrl", answers).await;
}

#[tokio::test]
async fn other_refusals_carry_the_providers_words() {
    let failed =
        json!({ "type": "response.failed", "response": { "error": { "message": "Why not." } } });
    let answers = [
        (Chat, openai(429, "insufficient_quota", "Why not.")),
        (Chat, Answer::json(422, json!({ "detail": "Why not." }))),
        (Chat, Answer::json(200, json!({ "error": "Why not." }))),
        (Chat, Answer::new(500, "text/plain", vec!["Why\nnot.".into()])),
        (Responses, Responses.stream(vec![failed])),
        (Responses, Responses.stream(vec![json!({ "type": "error", "message": "Why not." })])),
        (Anthropic, anthropic(400, "invalid_request_error", "Why not.")),
        (Bedrock, bedrock(403, "AccessDeniedException", "Why not.")),
        (
            Bedrock,
            Bedrock.stream(vec![json!({ "validationException": { "message": "Why not." } })]),
        ),
    ];
    assert_each_says(": Why not.", answers).await;
}

#[tokio::test]
async fn rate_limits_and_overload_are_waited_out() {
    let overloaded = json!({ "type": "error", "error": { "type": "overloaded_error" } });
    let throttled = json!({ "throttlingException": { "message": "Too many tokens" } });
    let cases = [
        (Chat, Answer::new(502, "text/html", vec!["<p>".into()]).header("retry-after", "0")),
        (Responses, openai(429, "rate_limit_exceeded", "Slow down").header("retry-after-ms", "1")),
        (Anthropic, anthropic(529, "overloaded_error", "Overloaded")),
        (Anthropic, Anthropic.stream(vec![overloaded])),
        (Gemini, gemini(429, "Quota exceeded", json!({ "retryDelay": "0.001s" }))),
        (Bedrock, Bedrock.stream(vec![throttled])),
    ];
    let cases = cases.map(|(format, busy)| async move {
        let endpoint = Endpoint::start(format, [busy, format.says("Fine.")]).await;
        assert_eq!(endpoint.ask(hello()).await.text(), "Fine.", "{format:?}");
        assert_eq!(endpoint.received()[0].body, endpoint.last().body);
    });
    futures::future::join_all(cases).await;
}

#[tokio::test]
async fn the_fourth_refusal_is_reported() {
    let busy = || anthropic(529, "overloaded_error", "Overloaded").header("retry-after", "0");
    let endpoint = Endpoint::start(Anthropic, [busy(), busy(), busy(), busy()]).await;
    assert!(matches!(endpoint.ask(hello()).await.failure(), ModelError::Overloaded { .. }));
    assert_eq!(endpoint.received().len(), 4);
}

#[tokio::test]
async fn a_long_wait_is_reported_instead() {
    let answers = [
        (Chat, openai(429, "rate_limit_exceeded", "Slow down").header("retry-after", "3600")),
        (Gemini, gemini(429, "Quota exceeded", json!({ "retryDelay": "55s" }))),
    ];
    assert_each_says("is at its rate limit", answers).await;
}

#[tokio::test]
async fn overload_after_the_first_word_keeps_it_and_is_not_retried() {
    let mut frames = Anthropic.frames("Hello there", &[], Stop::Never);
    frames.push(
        json!({ "type": "error", "error": { "type": "overloaded_error", "message": "Busy" } }),
    );
    let heard = hello_with(Anthropic, Anthropic.stream(frames)).await;
    assert_eq!(heard.text(), "Hello there");
    assert!(matches!(heard.failure(), ModelError::Overloaded { .. }));
}

#[tokio::test]
async fn a_server_that_is_down_is_named_without_the_secrets_in_its_address() {
    // Bound and not listening, so the port is ours and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap();
    let base_url = format!("http://me:hunter2@{address}/v1?key=hunter2").parse().ok();
    let settings = ProviderSettings { base_url, ..Endpoint::start(Chat, []).await.settings() };
    let sentence =
        hear(&Model::new(&settings, "any").unwrap(), hello()).await.failure().to_string();
    assert!(
        sentence.contains(&format!("could not be reached at http://{address}/v1: ")),
        "{sentence}"
    );
    assert!(!sentence.contains("hunter2"));
}
