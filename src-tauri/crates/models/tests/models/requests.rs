//! What each provider is sent.

use serde_json::json;
use vitrine_models::{Message, Model, ModelError, Part, Request};
use vitrine_settings::ProviderSettings;

use crate::{
    endpoint::{Endpoint, FORMATS, Format, rules::Item},
    support::*,
};

async fn items(format: Format, request: Request) -> Vec<Item> {
    let endpoint = Endpoint::agreeable(format).await;
    assert_eq!(endpoint.ask(request).await.text(), "Fine.");
    endpoint.seen().items
}

fn said(items: &[Item], words: &str) -> bool {
    items.iter().any(|item| format!("{item:?}").contains(words))
}

#[tokio::test]
async fn a_chat_with_parallel_calls_and_an_image_arrives_whole() {
    let calls = [call("a", "weather", json!({ "city": "北京" })), call("b", "weather", json!({}))];
    let failed = vec![Part::Text("No city".into())];
    let messages = vec![
        Message::User(vec![Part::Text("Look \"here\"\n".into()), image("image/png", "AAAA")]),
        Message::Assistant { text: "Checking.".into(), calls: calls.to_vec() },
        Message::ToolResult { call_id: "b".into(), parts: failed, is_error: true },
        result("a", "Sunny"),
        user("Thanks"),
    ];
    let expected = [
        Item::User("Look \"here\"\n".into()),
        Item::Image("image/png;base64,AAAA".into()),
        Item::Model("Checking.".into()),
        Item::Call {
            id: "a".into(), name: "weather".into(), arguments: json!({ "city": "北京" })
        },
        Item::Call { id: "b".into(), name: "weather".into(), arguments: json!({}) },
        Item::Result { id: "a".into(), text: "Sunny".into(), is_error: false },
        Item::Result { id: "b".into(), text: "No city".into(), is_error: true },
        Item::User("Thanks".into()),
    ];
    for format in FORMATS {
        let endpoint = Endpoint::agreeable(format).await;
        endpoint.ask(Request { system: Some("Be brief.".into()), ..chat(messages.clone()) }).await;
        let seen = endpoint.seen();
        assert_eq!(seen.items, expected, "{format:?}");
        assert_eq!(seen.system.as_deref(), Some("Be brief."));
        assert_eq!(seen.tools, [("weather".to_owned(), weather().schema)]);
    }
}

#[tokio::test]
async fn the_image_of_a_result_follows_it() {
    let parts = vec![Part::Text("A map".into()), image("image/jpeg", "/9j/")];
    let messages = vec![
        user("Hello"),
        calling(&[call("a", "weather", json!({}))]),
        Message::ToolResult { call_id: "a".into(), parts, is_error: false },
    ];
    for format in FORMATS {
        let items = items(format, chat(messages.clone())).await;
        assert!(said(&items[2..3], "A map"), "{items:?}");
        assert_eq!(items.last(), Some(&Item::Image("image/jpeg;base64,/9j/".into())));
    }
}

#[tokio::test]
async fn an_image_that_would_be_refused_is_told_in_words() {
    let huge = "A".repeat(5_000_004);
    for (format, part, reason) in [
        (Format::Chat, image("image/svg+xml", "AAAA"), "not a PNG"),
        (Format::Anthropic, image("image/png", &huge), "too large"),
        (Format::Gemini, image("image/gif", "AAAA"), "does not take a GIF"),
    ] {
        assert!(said(&items(format, chat(vec![Message::User(vec![part])])).await, reason));
    }
}

#[tokio::test]
async fn a_mislabelled_image_is_sent_as_what_it_is() {
    let request = chat(vec![Message::User(vec![image("image/png", "/9j/4AAQ")])]);
    assert_eq!(
        items(Format::Anthropic, request).await,
        [Item::Image("image/jpeg;base64,/9j/4AAQ".into())]
    );
}

#[tokio::test]
async fn of_many_images_the_newest_are_sent() {
    let images = (0..25).map(|number| image("image/png", &format!("{number:04}"))).collect();
    let items = items(Format::Bedrock, chat(vec![Message::User(images)])).await;
    assert!(said(&items[4..5], "newer images"));
    assert_eq!(items[5], Item::Image("image/png;base64,0005".into()));
    assert_eq!(items.len(), 25);
}

#[tokio::test]
async fn a_call_with_no_result_is_reported_as_failed() {
    let messages = vec![user("Hello"), calling(&[call("a", "weather", json!({}))]), user("Well?")];
    let items = items(Format::Anthropic, chat(messages)).await;
    assert!(matches!(items[2], Item::Result { is_error: true, .. }), "{items:?}");
}

#[tokio::test]
async fn past_calls_are_told_in_words_when_no_tool_is_offered() {
    let messages =
        vec![user("Hello"), calling(&[call("a", "weather", json!({}))]), result("a", "Sunny")];
    for format in FORMATS {
        let items =
            items(format, Request { messages: messages.clone(), ..Request::default() }).await;
        assert!(said(&items, "Called the tool weather") && said(&items, "Sunny"), "{items:?}");
    }
}

#[tokio::test]
async fn options_are_brought_within_each_providers_limits() {
    for format in FORMATS {
        let endpoint = Endpoint::agreeable(format).await;
        let settings = ProviderSettings { max_tokens: Some(100), ..endpoint.settings() };
        let stop = ["", "a", "\n", "c", "d", "e", "f"].map(str::to_owned).to_vec();
        let request = Request { max_tokens: Some(500), temperature: Some(7.0), stop, ..hello() };
        endpoint.ask_with(&Model::new(&settings, format.model()).unwrap(), request).await;
        let seen = endpoint.seen();
        assert_eq!(seen.max_tokens, Some(100));
        assert!(seen.temperature >= Some(1.0));
        assert_eq!(seen.stop.first(), (format != Format::Responses).then_some(&json!("a")));
    }
}

#[tokio::test]
async fn openai_is_asked_to_keep_no_copy() {
    let endpoint = Endpoint::agreeable(Format::Responses).await;
    endpoint.ask(hello()).await;
    assert_eq!(endpoint.last().body["store"], false);
}

#[tokio::test]
async fn a_chat_that_says_nothing_is_not_sent() {
    let endpoint = Endpoint::start(Format::Chat, []).await;
    assert_eq!(endpoint.ask(chat(vec![user(" \n")])).await.error, Some(ModelError::NothingToSend));
    assert!(endpoint.received().is_empty());
}

/// The other tests rest on the endpoint's refusing what the provider would.
#[tokio::test]
async fn the_endpoint_notices_a_broken_rule() {
    let messages =
        vec![user("Hello"), calling(&[call("a", "weather", json!({}))]), result("a", "Sunny")];
    for format in FORMATS {
        let endpoint = Endpoint::agreeable(format).await;
        endpoint.ask(chat(messages.clone())).await;
        for (good, bad) in
            [("\"a\"", "\"b\""), ("Hello", " "), ("object", "array"), ("weather", "a.b")]
        {
            let mut request = endpoint.last();
            let spoiled = request.body.to_string().replacen(good, bad, 1);
            request.body = serde_json::from_str(&spoiled).unwrap();
            assert!(crate::endpoint::rules::check(format, &request).is_err(), "{format:?} {bad}");
        }
    }
}
