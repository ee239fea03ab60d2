//! A tool never runs on cut-off or unparsable arguments.

use serde_json::{Value, json};
use vitrine_models::{Event, ModelError};

use crate::endpoint::{answers::*, *};

fn partials(events: &[Event]) -> Vec<&Value> {
    let partials = events.iter().filter_map(|event| match event {
        Event::ToolInput { partial, .. } => Some(partial),
        _ => None,
    });
    partials.collect()
}

#[tokio::test]
async fn unparsable_arguments_fail_their_own_call_only() {
    for format in FORMATS {
        for bad in [r#"{"city": "Par"#, "{city: Paris}", "[1]", "7", r#"{"a":1}{"a":2}"#] {
            let calls = [("a", "weather", bad), ("b", "weather", r#"{"a":1}"#)];
            let heard = hello_with(format, format.replies("", &calls, Stop::Finished)).await;
            assert_eq!(heard.arguments(), [None, Some(json!({ "a": 1 }))], "{format:?} {bad}");
        }
    }
}

#[tokio::test]
async fn the_call_at_the_token_limit_never_runs() {
    for format in FORMATS {
        for last in ["", "{}", r#"{"path": "/ho"#, r#"{"path": "/home"}"#] {
            let calls = [("a", "weather", r#"{"a":1}"#), ("b", "delete", last)];
            let heard = hello_with(format, format.replies("", &calls, Stop::TokenLimit)).await;
            assert_eq!(heard.arguments(), [Some(json!({ "a": 1 })), None], "{format:?} {last}");
        }
    }
}

#[tokio::test]
async fn no_arguments_do_not_become_empty_ones_when_a_gateway_just_says_done() {
    let mut frames = Format::Chat.frames("", &[("a", "delete", "")], Stop::Never);
    frames.push(json!("[DONE]"));
    assert_eq!(hello_with(Format::Chat, Format::Chat.stream(frames)).await.arguments(), [None]);
}

#[tokio::test]
async fn arguments_encoded_twice_are_taken() {
    let answer = Format::Chat.replies("", &[("a", "weather", r#""{\"a\":1}""#)], Stop::Finished);
    assert_eq!(hello_with(Format::Chat, answer).await.arguments(), [Some(json!({ "a": 1 }))]);
}

#[tokio::test]
async fn a_call_with_no_name_is_an_error() {
    let answer = Format::Chat.replies("", &[("a", "", "{}")], Stop::Finished);
    assert!(matches!(
        hello_with(Format::Chat, answer).await.failure(),
        ModelError::Unreadable { .. }
    ));
}

#[tokio::test]
async fn arguments_are_shown_as_they_grow() {
    let calls = [("a", "weather", r#"{"city":"Amsterdam"}"#)];
    let heard =
        hello_with(Format::Anthropic, Format::Anthropic.replies("", &calls, Stop::Finished)).await;
    let expected = ["Ams", "Amsterd", "Amsterdam"].map(|city| json!({ "city": city }));
    assert_eq!(partials(&heard.events), Vec::from_iter(&expected));
}

#[tokio::test]
async fn long_arguments_are_not_parsed_again_for_every_piece() {
    let arguments = json!({ "text": "x".repeat(20_000) });
    let answer =
        Format::Chat.replies("", &[("a", "write", &arguments.to_string())], Stop::Finished);
    let heard = hello_with(Format::Chat, answer).await;
    let shown: usize =
        partials(&heard.events).iter().map(|partial| partial.to_string().len()).sum();
    assert!((20_000..20 * 20_000).contains(&shown), "{shown}");
    assert_eq!(heard.arguments(), [Some(arguments)]);
}
