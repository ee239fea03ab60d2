//! Replies: whole, bent, broken and abandoned.

use futures::StreamExt;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use vitrine_models::{Event, ModelError};

use crate::{
    endpoint::{answers::*, *},
    support::*,
};

const PARIS: &str = r#"{"city": "Paris"}"#;
const ROME: &str = r#"{"city": "Rome"}"#;

fn cut_short() -> Option<ModelError> {
    Some(ModelError::CutShort { provider: "test".into() })
}

#[tokio::test]
async fn text_and_parallel_calls_arrive_in_order() {
    let calls = [("a", "weather", PARIS), ("b", "weather", ROME), ("c", "clock", "")];
    for format in FORMATS {
        let heard =
            hello_with(format, format.replies("Grüße, 世界!", &calls, Stop::Finished)).await;
        assert_eq!(heard.events[0], Event::Text("Grüß".into()));
        assert_eq!(heard.text(), "Grüße, 世界!");
        let expected = [
            call("a", "weather", json!({ "city": "Paris" })),
            call("b", "weather", json!({ "city": "Rome" })),
            call("c", "clock", json!({})),
        ];
        assert_eq!(heard.calls(), expected, "{format:?}");
        assert!(heard.events.contains(&Event::ToolStarted { index: 2, name: "clock".into() }));
        assert!(!heard.is_truncated());
    }
}

#[tokio::test]
async fn streams_recorded_from_llama_server_are_read() {
    for (format, recorded) in [
        (Format::Chat, include_str!("recorded/chat.sse")),
        (Format::Responses, include_str!("recorded/responses.sse")),
        (Format::Anthropic, include_str!("recorded/messages.sse")),
    ] {
        let heard = hello_with(format, Answer::events(recorded)).await;
        assert_eq!(heard.arguments(), [Some(json!({ "city": "Paris" }))], "{format:?}");
        assert_eq!(heard.calls()[0].name, "get_weather");
    }
}

#[tokio::test]
async fn calls_are_told_apart_however_an_endpoint_marks_them() {
    let part = |index: Value, id: Value, name: Value, arguments: Value| {
        chat_call(
            json!({ "index": index, "id": id, "function": { "name": name, "arguments": arguments } }),
        )
    };
    let (none, name) = (|| Value::Null, || json!("weather"));
    let whole = |index: Value, ids: [Value; 2]| {
        let calls = ids.into_iter().zip([PARIS, ROME]);
        Vec::from_iter(
            calls.map(|(id, arguments)| part(index.clone(), id, name(), json!(arguments))),
        )
    };
    let interleaved = vec![
        part(json!(0), json!("a"), name(), json!(&PARIS[..9])),
        part(json!(1), json!("b"), name(), json!(&ROME[..9])),
        part(json!(0), json!(""), name(), json!(&PARIS[9..])),
        part(json!(1), none(), json!(""), json!(&ROME[9..])),
    ];
    let placeholder_and_object = vec![
        part(json!(0), json!("a"), name(), json!("{}")),
        part(json!(0), none(), none(), json!(PARIS)),
        part(json!(1), json!("a"), name(), json!({ "city": "Rome" })),
    ];
    for frames in [
        whole(json!(0), [json!("a"), json!("b")]),
        whole(none(), [json!("a"), json!("b")]),
        whole(json!(0), [none(), none()]),
        whole(none(), [json!(""), json!("")]),
        interleaved,
        placeholder_and_object,
    ] {
        let frames = [frames, Format::Chat.frames("", &[], Stop::Finished)].concat();
        let heard = hello_with(Format::Chat, Format::Chat.stream(frames.clone())).await;
        let expected = [Some(json!({ "city": "Paris" })), Some(json!({ "city": "Rome" }))];
        assert_eq!(heard.arguments(), expected, "{frames:#?}");
        assert_ne!(heard.calls()[0].id, heard.calls()[1].id);
    }
}

#[tokio::test]
async fn loose_framing_is_taken() {
    let hi = chat_delta(json!({ "content": "Hi" }));
    let stop = json!({ "choices": [{ "delta": {}, "finish_reason": "stop" }] });
    let unstreamed =
        json!({ "choices": [{ "message": { "content": "Hi" }, "finish_reason": "stop" }] });
    for answer in [
        Answer::events(&format!("data: {hi}\n\ndata: {stop}\n\n")),
        Answer::events(&format!("data: {hi}\n\ndata: [DONE]")),
        Answer::events(&format!(
            "\u{feff}: keep-alive\r\n\r\ndata:\r\n\r\ndata:{hi}\r\n\r\ndata:{stop}\r\n"
        )),
        Answer::json(200, unstreamed),
    ] {
        let heard = hello_with(Format::Chat, answer).await;
        assert_eq!((heard.text().as_str(), heard.error), ("Hi", None));
    }
}

#[tokio::test]
async fn a_stream_that_ends_early_keeps_its_text_and_yields_no_call() {
    for format in FORMATS {
        let answer = format.replies("Let me see", &[("a", "weather", PARIS)], Stop::Never);
        let heard = hello_with(format, answer).await;
        assert_eq!((heard.text().as_str(), heard.error), ("Let me see", cut_short()), "{format:?}");
    }
}

#[tokio::test]
async fn a_connection_that_breaks_is_reported_and_not_retried() {
    for format in FORMATS {
        let (holder, signal) = oneshot::channel();
        let answer =
            Answer { ending: Ending::BreaksOn(signal), ..format.replies("Hi", &[], Stop::Never) };
        let endpoint = Endpoint::start(format, [answer]).await;
        let mut events = endpoint.model().stream(hello());
        assert_eq!(events.next().await, Some(Ok(Event::Text("Hi".into()))));
        drop(holder);
        assert_eq!(events.next().await, cut_short().map(Err));
        assert_eq!(events.next().await, None);
        assert_eq!(endpoint.received().len(), 1);
    }
}

#[tokio::test]
async fn a_damaged_frame_is_not_passed_over() {
    for format in [Format::Chat, Format::Anthropic, Format::Bedrock] {
        let mut answer =
            format.replies("", &[("a", "pay", r#"{"sum": 10000000}"#)], Stop::Finished);
        let frame = &mut answer.chunks[3];
        let brace = frame.iter().position(|&byte| byte == b'"').unwrap();
        frame[brace] = b'?';
        assert!(matches!(
            hello_with(format, answer).await.failure(),
            ModelError::Unreadable { .. }
        ));
    }
}

#[tokio::test]
async fn dropping_the_stream_closes_the_connection() {
    for format in FORMATS {
        let (held, closed) = oneshot::channel();
        let answer =
            Answer { ending: Ending::Open(held), ..format.replies("Hi", &[], Stop::Never) };
        let endpoint = Endpoint::start(format, [answer]).await;
        let mut events = endpoint.model().stream(hello());
        assert_eq!(events.next().await, Some(Ok(Event::Text("Hi".into()))));
        drop(events);
        let closed = tokio::time::timeout(std::time::Duration::from_secs(60), closed).await;
        assert!(closed.is_ok(), "{format:?}");
    }
}

#[tokio::test]
async fn the_token_limit_and_a_filter_are_reported() {
    for format in FORMATS {
        let heard = hello_with(format, format.replies("Once upon", &[], Stop::TokenLimit)).await;
        assert!(heard.is_truncated(), "{format:?}");
        let heard = hello_with(format, format.replies("Once upon", &[], Stop::Filtered)).await;
        assert_eq!(heard.text(), "Once upon");
        assert!(heard.failure().to_string().contains("content filter"), "{heard:?}");
    }
}

#[tokio::test]
async fn gemini_names_any_other_bad_ending() {
    for (frame, words) in [
        (json!({ "promptFeedback": { "blockReason": "OTHER" } }), "OTHER"),
        (json!({ "candidates": [{ "finishReason": "TOO_MANY_TOOL_CALLS" }] }), "TOO_MANY"),
        (json!({ "candidates": [{ "finishReason": "MALFORMED_FUNCTION_CALL" }] }), "malformed"),
    ] {
        let heard = hello_with(Format::Gemini, Format::Gemini.stream(vec![frame])).await;
        assert!(heard.failure().to_string().contains(words), "{heard:?}");
    }
}

#[tokio::test]
async fn a_reply_without_bounds_is_refused() {
    let endless_line = Answer::new(200, "text/event-stream", vec![vec![b'a'; 1 << 20]; 20]);
    let endless_text =
        Format::Chat.stream(vec![chat_delta(json!({ "content": "a".repeat(1 << 20) })); 17]);
    let endless_calls = Format::Chat.replies("", &[("a", "clock", ""); 1025], Stop::Finished);
    for (answer, limit) in
        [(endless_line, "16 MiB"), (endless_text, "16 MiB"), (endless_calls, "1,024")]
    {
        assert!(hello_with(Format::Chat, answer).await.failure().to_string().contains(limit));
    }
}
