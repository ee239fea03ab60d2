//! A request is sent again without the one thing that the model refused.

use serde_json::json;
use vitrine_models::{Message, ModelError, Part, Request};

use crate::{
    endpoint::{Format::*, *},
    support::*,
};

fn rich_request() -> Request {
    let messages = vec![
        Message::User(vec![Part::Text("Hello".into()), image("image/png", "PICTURE")]),
        calling(&[call("toolu_01", "weather", json!({}))]),
        result("toolu_01", "Sunny"),
    ];
    let stop = vec!["THE END".into()];
    Request { temperature: Some(0.5), max_tokens: Some(20_000), stop, ..chat(messages) }
}

#[tokio::test]
async fn only_what_was_refused_is_given_up() {
    let marks = [
        "PICTURE",
        "0.5",
        "THE END",
        "toolu_01",
        "20000",
        "\"max_tokens",
        "eager",
        "cache",
        "Does weather",
    ];
    for (format, refusal, gone) in [
        (Chat, "image input is not supported - hint: provide the mmproj", "PICTURE"),
        (
            Chat,
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            "\"max_tokens",
        ),
        (Chat, "Unsupported parameter: 'stop' is not supported with this model.", "THE END"),
        (
            Chat,
            "Tool call id was toolu_01 but must be a-z, A-Z, 0-9, with a length of 9.",
            "toolu_01",
        ),
        (
            Responses,
            "Unsupported parameter: 'temperature' is not supported with this model.",
            "0.5",
        ),
        (
            Anthropic,
            "tools.0.custom.eager_input_streaming: Extra inputs are not permitted",
            "eager",
        ),
        (Anthropic, "tools.0.cache_control: Extra inputs are not permitted", "cache"),
        (Anthropic, "max_tokens: 20000 > 8192, which is the maximum allowed", "20000"),
        (Gemini, "Image input modality is not enabled for this model", "PICTURE"),
        (Bedrock, "Your request did not allow prompt caching.", "cache"),
    ] {
        let endpoint =
            Endpoint::start(format, [Answer::refusal(refusal), format.says("Fine.")]).await;
        assert_eq!(endpoint.ask(rich_request()).await.text(), "Fine.", "{refusal}");
        let (first, second) =
            (endpoint.received()[0].body.to_string(), endpoint.last().body.to_string());
        let lost = marks.into_iter().filter(|mark| first.contains(mark) && !second.contains(mark));
        assert_eq!(Vec::from_iter(lost), [gone], "{refusal}");
    }
}

#[tokio::test]
async fn the_model_is_told_of_an_image_that_it_could_not_take() {
    let endpoint =
        Endpoint::start(Chat, [Answer::refusal("Not a multimodal model"), Chat.says("Fine.")])
            .await;
    endpoint.ask(rich_request()).await;
    assert!(endpoint.last().body.to_string().contains("An image was left out"));
}

#[tokio::test]
async fn a_damaged_image_does_not_cost_a_later_one() {
    let script = [Answer::refusal("Could not process image"), Anthropic.says("Fine.")];
    let endpoint = Endpoint::start(Anthropic, script).await;
    let mut request = rich_request();
    request.messages.push(Message::User(vec![image("image/png", "NEWER")]));
    endpoint.ask(request).await;
    let body = endpoint.last().body.to_string();
    assert!(body.contains("NEWER") && !body.contains("PICTURE"), "{body}");
}

#[tokio::test]
async fn a_refusal_of_something_that_was_not_sent_is_not_retried() {
    let heard = hello_with(Chat, Answer::refusal("Bad image, temperature or max_tokens")).await;
    assert!(matches!(heard.failure(), ModelError::Refused { .. }));
}

#[tokio::test]
async fn each_remedy_is_tried_once() {
    let endpoint =
        Endpoint::start(Chat, [Answer::refusal("Bad image"), Answer::refusal("Bad image")]).await;
    assert!(matches!(endpoint.ask(rich_request()).await.failure(), ModelError::Refused { .. }));
}
