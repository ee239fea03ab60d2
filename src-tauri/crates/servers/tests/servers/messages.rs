//! What servers send: large, odd or broken.

use crate::support::*;

const TEN_MB: usize = 10 << 20;

async fn raw(app: &App, result: &str) -> Answer {
    let text = format!(r#"{{"jsonrpc":"2.0","id":ID,"result":{result}}}"#);
    app.call("raw", json!({ "text": text })).await
}

#[test]
fn results_and_errors_arrive_unchanged_up_to_large_sizes() {
    sandboxed(async {
        let mut fixtures = Fixture::of_every_kind().await;
        fixtures.push(Fixture::new(json!({ "http": true, "json": true })).await);
        for fixture in fixtures {
            let app = fixture.connect().await;
            let odd =
                r#"{"z":1,"content":[{"type":"hologram","depth":3}],"_meta":{"k":null},"a":1.5}"#;
            assert_eq!(raw(&app, odd).await.unwrap().to_string(), odd);

            let error = json!({ "code": 42, "message": "No", "data": [1] });
            let refused =
                RequestError::Refused { code: 42, message: "No".into(), data: Some(json!([1])) };
            assert_eq!(app.call("refuse", error).await, Err(refused));

            let large = json!("é".repeat(TEN_MB / 2));
            let echoed = app.call("echo", json!({ "large": large })).await.unwrap();
            assert!(echoed["large"] == large);
        }
    });
}

#[test]
fn an_answer_past_a_limit_fails_its_call_and_the_server_stays_usable() {
    sandboxed(async {
        let kinds = [json!({}), json!({ "http": true }), json!({ "http": true, "json": true })];
        for kind in kinds {
            let fixture = Fixture::new(kind).await;
            let app = fixture.connect().await;
            let nested = |depth| format!(r#"{{"a":{}{}}}"#, "[".repeat(depth), "]".repeat(depth));
            raw(&app, &nested(100)).await.unwrap();
            assert_contains(unanswered(raw(&app, &nested(100_000)).await), "recursion limit");
            assert_contains(unanswered(raw(&app, "7").await), "not a JSON object");
            let oversized = app.call("large", json!({ "bytes": MAX_MESSAGE_BYTES + (1 << 20) }));
            assert_contains(unanswered(oversized.await), "over 64 MiB");
            app.call("echo", json!({})).await.unwrap();
        }
    });
}

#[test]
fn any_utf_16_text_arrives_with_only_its_lone_surrogates_replaced() {
    sandboxed(async {
        let app = Fixture::new(json!({})).await.connect().await;
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = [0xD83D, 0xDE00, 0x5C, 0x75, 0x64, 0x38, 0x22, 0xE9];
        for _ in 0..300 {
            let units =
                Vec::from_iter((0..random.usize(..12)).map(|_| random.choice(alphabet).unwrap()));
            let escape = |&unit: &u16| match unit {
                0x5C | 0x22 => format!("\\{}", unit as u8 as char),
                ..0x100 => (unit as u8 as char).into(),
                _ => format!("\\u{unit:04x}"),
            };
            let escaped: String = units.iter().map(escape).collect();
            let result = raw(&app, &format!(r#"{{"text":"{escaped}"}}"#)).await.unwrap();
            assert_eq!(result["text"], String::from_utf16_lossy(&units), "{escaped}");
        }
    });
}

#[test]
fn stray_output_and_stray_messages_do_no_harm() {
    sandboxed(async {
        let banner = "\u{1b}[32mReady\u{1b}[0m\n{\"level\":30}\n[info] up";
        let app = Fixture::new(json!({ "banner": banner })).await.connect().await;
        assert_eq!(app.log(), "stderr: Ready\nstderr: {\"level\":30}\nstderr: [info] up\n");
        let mut random = fastrand::Rng::with_seed(2);
        let values = [
            json!(null),
            json!(-1),
            json!(1.5),
            json!([[]]),
            json!({ "progressToken": {}, "requestId": [], "data": 1 }),
            json!("notifications/progress"),
            json!("notifications/message"),
            json!("notifications/cancelled"),
            json!("notifications/subscriptions/acknowledged"),
            json!("tasks/get"),
        ];
        let mut text = String::new();
        for _ in 0..1000 {
            let mut message = json!({ "jsonrpc": "2.0" });
            for key in ["id", "method", "params", "result", "error"] {
                if random.bool() {
                    message[key] = random.choice(&values).unwrap().clone();
                }
            }
            text += &format!("{message}\n");
        }
        text += r#"[{"jsonrpc":"2.0","id":"ID","result":{"batched":true}}]"#;
        assert_eq!(app.call("raw", json!({ "text": text })).await, Ok(json!({ "batched": true })));
        assert_eq!(app.server().status, ServerStatus::Ok);
    });
}

#[test]
fn secrets_of_the_settings_stay_out_of_logs_and_status() {
    sandboxed(async {
        let script = r#"printf %s "$API_KEY" | cut -c1-3 | tr -d '\n' >&2; sleep 0.1
            printf '%s\n' "$API_KEY" | cut -c4- >&2; echo "$@" "$DEBUG" >&2; exit 1"#;
        write_script("./leaky", script);
        let args =
            ["--token", "hush-2", "--key=hush-3", "postgres://me:hush-4@db/x", "--port", "8080"];
        let env = json!({ "API_KEY": "hush-1", "DEBUG": "true" });
        let app = App::start(json!({ "command": "./leaky", "args": args, "env": env })).await;
        for shown in [app.log(), format!("{:?}", app.server().status)] {
            assert!(!shown.contains("hush"), "{shown}");
            assert_contains(shown, "postgres://me:[redacted]@db/x --port 8080 true");
        }

        let fixture = Fixture::new(json!({ "http": true })).await;
        let app = App::connect(
            fixture.entry_with("headers", json!({ "Authorization": "Bearer hush-5" })),
        )
        .await;
        app.call("log", json!({ "level": "info", "data": { "token": "hush-5" } })).await.unwrap();
        assert_contains(app.log(), r#"{"token":"[redacted]"}"#);
        let refusal = app.call("http", json!({ "status": 403, "body": "hush-5 is weak" })).await;
        assert_contains(not_sent(refusal), "[redacted] is weak");
    });
}
