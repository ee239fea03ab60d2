//! Each line of the input is a message from a view, or `partial`, `input`, `result` or `cancel`
//! for a step of its tool call. An input that starts with `mcp-ui` speaks that dialect.

use std::sync::Arc;

use serde_json::{Value, json, value::to_raw_value};
use vitrine_apps::{
    CallFeed, Container, Dialect, Incoming, Notification, Offer, Request, Sandbox, Session, limits,
};

/// What the view has been told of its call since its latest handshake began.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Heard {
    Nothing,
    Introduction,
    Ready,
    Input,
    End,
}

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let offer = Offer {
        dialect: if text.starts_with("mcp-ui") { Dialect::McpUi } else { Dialect::McpApps },
        tool: json!({ "name": "show", "inputSchema": { "type": "object" } }),
        sandbox: Sandbox::default(),
        modes: None,
        view_state: Value::Null,
        sampling: true,
    };
    let mut session = Session::new(offer, Arc::default(), Container::default());
    let (mut feed, mut heard) = (CallFeed::default(), Heard::Nothing);
    for line in text.lines() {
        let incoming = if advance(&mut feed, line) {
            session.feed(feed.clone());
            None
        } else {
            session.receive(line)
        };
        match &incoming {
            Some(Incoming::Introduced) => heard = Heard::Introduction,
            Some(Incoming::Initialized) => {
                assert_eq!(heard, Heard::Introduction);
                heard = Heard::Ready;
            }
            Some(Incoming::Request(id, request)) => {
                assert_ne!(heard, Heard::Nothing, "a request passed before the handshake");
                check_request(request);
                session.respond(id, &Ok(json!({})));
            }
            Some(Incoming::Notification(Notification::Clicked(request))) => check_request(request),
            _ => {}
        }
        // An echo is the view's own text, which need not be JSON that Rust can hold.
        let is_echo = |it: &String| it.starts_with(r#"{"jsonrpc":"2.0","method":"vitrine/echo""#);
        let sent = session.take_outbox().into_iter().filter(|it| !is_echo(it));
        let sent = sent.map(|it| serde_json::from_str::<Value>(&it).expect("the host sends JSON"));
        let (answers, notices): (Vec<_>, Vec<_>) = sent.partition(|it| it.get("id").is_some());
        check_answers(line, &answers);
        heard = notices.iter().fold(heard, after_notice);
        if heard >= Heard::Ready && feed.end.is_some() {
            assert_eq!(heard, Heard::End, "the end of the call was held back");
        }
    }
}

fn advance(feed: &mut CallFeed, step: &str) -> bool {
    match step {
        "partial" => feed.partial_input = Some(Arc::new(json!({}))),
        "input" => feed.input = Some(Arc::new(json!({ "a": 1 }))),
        "result" => feed.end = Some(Ok(to_raw_value(&json!({ "content": [] })).unwrap().into())),
        "cancel" => feed.end = Some(Err("stopped".into())),
        _ => return false,
    }
    true
}

fn after_notice(heard: Heard, notice: &Value) -> Heard {
    assert!(heard >= Heard::Ready, "{notice} was sent before the handshake ended");
    let method = notice["method"].as_str().expect("a notification has a method");
    match (method.trim_start_matches("ui/notifications/"), heard) {
        ("host-context-changed", _) | ("tool-input-partial", Heard::Ready) => heard,
        ("tool-input", Heard::Ready) => Heard::Input,
        ("tool-result" | "tool-cancelled", Heard::Ready | Heard::Input) => Heard::End,
        _ => panic!("{notice} was sent after {heard:?}"),
    }
}

/// A request gets one answer, under its own id, and nothing else gets any.
fn check_answers(line: &str, answers: &[Value]) {
    assert!(answers.len() <= 1);
    for answer in answers {
        assert_eq!(answer["jsonrpc"], "2.0");
        assert!(answer.get("result").is_some() != answer.get("error").is_some());
        assert_eq!(answer.as_object().unwrap().len(), 3, "the SDK drops a message with more keys");
    }
    // A view's messages come through `JSON.stringify`, which writes no key twice.
    let Ok(message) = serde_json::from_str::<Value>(line) else { return };
    let id = &message["id"];
    answers.iter().for_each(|answer| assert_eq!(answer["id"], *id));
    let is_request = message["method"].is_string() && (id.is_string() || id.is_number());
    if is_request && serde_json::to_string(&message).unwrap() == line {
        assert_eq!(answers.len(), 1, "a request got no answer");
    }
}

fn check_request(request: &Request) {
    match request {
        Request::CallTool { arguments, .. } => {
            assert!(arguments.is_object() && !limits::is_too_deep(arguments));
        }
        Request::Read { params, .. } => {
            let mut fields = params.as_object().expect("parameters are an object").iter();
            assert!(fields.all(|(key, it)| matches!(&**key, "uri" | "cursor") && it.is_string()));
        }
        Request::OpenLink { url } => assert!(matches!(url.scheme(), "http" | "https" | "mailto")),
        Request::Message { content: blocks } | Request::Download { contents: blocks } => {
            assert!(!blocks.is_empty() && blocks.iter().all(|block| block["type"].is_string()));
        }
        Request::SetViewState { state } => assert!(state.is_object() || state.is_null()),
        _ => {}
    }
}
