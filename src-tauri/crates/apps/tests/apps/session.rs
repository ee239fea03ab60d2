use std::sync::Arc;

use serde_json::{Value, json, value::to_raw_value};
use vitrine_apps::{
    CallFeed, Container, Dialect, DisplayMode, Environment, Finding, Incoming, Offer, OutdatedForm,
    Request, Sandbox, Session, Theme, limits,
};

const INITIALIZE: &str = r#"{"jsonrpc":"2.0","id":0,"method":"ui/initialize","params":{}}"#;
const INITIALIZED: &str = r#"{"jsonrpc":"2.0","method":"ui/notifications/initialized"}"#;

fn new_session() -> Session {
    let offer = Offer {
        dialect: Dialect::McpApps,
        tool: json!({ "name": "show", "inputSchema": { "type": "object" } }),
        sandbox: Sandbox::default(),
        modes: None,
        view_state: Value::Null,
        sampling: false,
    };
    Session::new(offer, Arc::default(), Container::default())
}

fn ready_session() -> Session {
    let mut session = new_session();
    session.receive(INITIALIZE);
    session.receive(INITIALIZED);
    session.take_outbox();
    session
}

fn sent(session: &mut Session) -> Vec<Value> {
    session.take_outbox().iter().map(|text| serde_json::from_str(text).unwrap()).collect()
}

fn request(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params }).to_string()
}

#[test]
fn input_and_result_wait_for_the_handshake_and_arrive_unchanged() {
    let result = json!({ "content": [], "structuredContent": { "a": 1 }, "_meta": { "custom": true }, "isError": true });
    let mut session = new_session();
    session.feed(CallFeed {
        partial_input: None,
        input: Some(Arc::new(json!({ "a": 1 }))),
        end: Some(Ok(to_raw_value(&result).unwrap().into())),
    });
    session.receive(INITIALIZE);
    assert_eq!(sent(&mut session).len(), 1);
    assert_eq!(session.receive(INITIALIZED), Some(Incoming::Initialized));
    assert_eq!(
        sent(&mut session),
        [
            json!({ "jsonrpc": "2.0", "method": "ui/notifications/tool-input", "params": { "arguments": { "a": 1 } } }),
            json!({ "jsonrpc": "2.0", "method": "ui/notifications/tool-result", "params": result }),
        ]
    );
}

#[test]
fn bad_requests_get_the_proper_error_under_their_own_id() {
    let deep = (0..limits::JSON_DEPTH).fold(json!(1), |inner, _| json!([inner]));
    let far_too_deep = format!(
        r#"{{"jsonrpc":"2.0","id":7,"method":"ping","params":{}{}}}"#,
        "[".repeat(9999),
        "]".repeat(9999)
    );
    let cases = [
        (request("ui/unknown", json!({})), -32601),
        (request("tools/call", json!({ "name": 1 })), -32602),
        (request("tools/call", json!({ "name": "a", "arguments": [] })), -32602),
        (request("tools/call", json!({ "name": "a", "arguments": { "deep": deep } })), -32602),
        (far_too_deep, -32602),
        (request("ui/open-link", json!({ "url": "file:///etc/passwd" })), -32602),
        (
            request(
                "ui/message",
                json!({ "role": "assistant", "content": { "type": "text", "text": "" } }),
            ),
            -32602,
        ),
        (
            request(
                "ui/set-view-state",
                json!({ "state": { "a": "x".repeat(limits::VIEW_STATE_BYTES) } }),
            ),
            -32602,
        ),
        (request("ping", json!("text")), -32602),
        (r#"{"jsonrpc":"1.0","id":7,"method":"ping"}"#.into(), -32600),
        (r#"{"jsonrpc":"2.0","id":7,"method":5}"#.into(), -32600),
        (r#"{"jsonrpc":"2.0","id":7}"#.into(), -32600),
    ];
    for (message, code) in cases {
        let mut session = ready_session();
        assert!(matches!(session.receive(&message), Some(Incoming::Finding(_))));
        let answer = &sent(&mut session)[0];
        assert_eq!(
            (&answer["id"], &answer["error"]["code"]),
            (&json!(7), &json!(code)),
            "{answer}"
        );
    }
}

#[test]
fn a_request_before_the_handshake_is_refused() {
    let mut session = new_session();
    session.receive(&request("tools/call", json!({ "name": "a" })));
    assert_eq!(sent(&mut session)[0]["error"]["code"], -32600);
}

#[test]
fn a_view_cannot_pass_meta_to_its_server() {
    let message =
        request("resources/read", json!({ "uri": "a:b", "_meta": { "clientInfo": "forged" } }));
    let Some(Incoming::Request(_, read)) = ready_session().receive(&message) else {
        panic!("not a request")
    };
    assert_eq!(read, Request::Read { method: "resources/read", params: json!({ "uri": "a:b" }) });
}

#[test]
fn a_typed_message_grants_nothing_and_is_named() {
    let incoming = ready_session().receive(r#"{"type":"context-update","payload":{}}"#);
    assert_eq!(
        incoming,
        Some(Incoming::Finding(Finding::Outdated { form: OutdatedForm::TypedMessage }))
    );
}

#[test]
fn only_what_changed_in_the_context_is_pushed() {
    let mut session = ready_session();
    session.set_container(Container::default());
    session.set_environment(Arc::new(Environment { theme: Theme::Dark, ..Environment::default() }));
    let messages = sent(&mut session);
    assert_eq!(messages.len(), 1);
    assert_eq!(messages[0]["params"], json!({ "theme": "dark" }));
}

#[test]
fn a_view_never_starts_in_a_mode_outside_its_list() {
    let mut session = new_session();
    session.receive(&request(
        "ui/initialize",
        json!({ "appCapabilities": { "availableDisplayModes": ["fullscreen", "x"] } }),
    ));
    assert_eq!(session.modes(), [DisplayMode::Fullscreen]);
    assert_eq!(sent(&mut session)[0]["result"]["hostContext"]["displayMode"], "fullscreen");
}

#[test]
fn in_any_order_of_events_a_view_hears_partials_then_input_then_one_end() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let mut session = new_session();
        let mut feed = CallFeed::default();
        let mut handshake = [INITIALIZE, INITIALIZED].into_iter();
        let mut heard = String::new();
        while handshake.len() > 0 || feed.end.is_none() {
            match random.u8(..6) {
                0 => _ = handshake.next().map(|message| session.receive(message)),
                1 => feed.partial_input = Some(Arc::new(json!({}))),
                2 if feed.end.is_none() => feed.input = Some(Arc::new(json!({}))),
                3 if feed.input.is_some() && feed.end.is_none() => {
                    feed.end = Some(Ok(to_raw_value(&json!({})).unwrap().into()))
                }
                4 if feed.end.is_none() => feed.end = Some(Err("stopped".into())),
                _ => session
                    .set_container(Container { width: random.u32(..3), ..Container::default() }),
            }
            session.feed(feed.clone());
            for method in sent(&mut session).iter().filter_map(|message| message["method"].as_str())
            {
                assert_eq!(handshake.len(), 0, "{method} came before the handshake ended");
                heard += match method.trim_start_matches("ui/notifications/") {
                    "tool-input-partial" => "p",
                    "tool-input" => "i",
                    "tool-result" => "r",
                    "tool-cancelled" => "c",
                    _ => "",
                };
            }
        }
        assert!(["ir", "ic", "c"].contains(&heard.trim_start_matches('p')), "{heard}");
    }
}

#[test]
fn damaged_messages_never_panic_and_answers_stay_json() {
    let seeds = [
        request("tools/call", json!({ "name": "é", "arguments": { "a": [1] }, "_meta": { "progressToken": 1 } })),
        request("ui/message", json!({ "role": "user", "content": [{ "type": "text", "text": "a" }] })),
        json!({ "jsonrpc": "2.0", "method": "vitrine/storage", "params": { "clear": true, "changes": { "a": null } } }).to_string(),
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let mut session = ready_session();
    let mut answers = 0;
    for _ in 0..20_000 {
        let mut characters: Vec<char> = seeds[random.usize(..seeds.len())].chars().collect();
        let place = random.usize(..characters.len());
        characters[place] = random.choice(['{', '}', '[', '"', '0', 'x', '\\', ' ', ',']).unwrap();
        session.receive(&String::from_iter(characters));
        for answer in sent(&mut session) {
            assert!(answer["error"]["code"].is_i64(), "{answer}");
            answers += 1;
        }
    }
    assert!(answers > 1000);
}
