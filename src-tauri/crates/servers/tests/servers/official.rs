//! Servers built on the official SDKs.

use std::{fs, path::Path};

use tokio::process::{Child, Command};

use crate::support::*;

const PYTHON_SDK: &str = "mcp==2.4.1";

fn package(name: &str) -> String {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");
    format!("{root}/node_modules/@modelcontextprotocol/server-{name}/dist/index.js")
}

async fn use_everything(mut entry: Value) {
    entry["roots"] = json!(["/srv/notes"]);
    let app = App::connect(entry).await;
    assert_contains(app.server().instructions.as_ref().unwrap(), "Everything");
    until("the tools that need our capabilities", || app.tools().len() == 19).await;
    let page = "https://example.test/pay";
    let calls = [
        ("echo", json!({ "message": "héllo" }), "Echo: héllo"),
        ("get-annotated-message", json!({ "messageType": "error" }), r#""audience":["#),
        ("get-env", json!({}), "HOME"),
        ("get-resource-links", json!({ "count": 2 }), r#""type":"resource_link""#),
        ("get-resource-reference", json!({ "resourceType": "Blob" }), r#""blob":"#),
        ("get-roots-list", json!({}), "file:///srv/notes"),
        ("get-structured-content", json!({ "location": "Chicago" }), r#""structuredContent":{"#),
        ("get-sum", json!({ "a": 2, "b": 3 }), "is 5"),
        ("get-tiny-image", json!({}), "image/png"),
        ("gzip-file-as-resource", json!({ "name": "a.gz", "data": "data:,hi" }), "session/a.gz"),
        ("trigger-elicitation-request", json!({}), "Ada"),
        ("trigger-elicitation-request-async", json!({}), "[COMPLETED]"),
        ("trigger-url-elicitation", json!({ "url": page }), "User completed"),
        ("trigger-sampling-request", json!({ "prompt": "Hi" }), "A sample"),
        ("trigger-sampling-request-async", json!({ "prompt": "Hi" }), "[COMPLETED]"),
        (
            "simulate-research-query",
            json!({ "topic": "tea", "ambiguous": true }),
            "Research Report",
        ),
    ];
    let check = async |(tool, arguments, expected)| {
        assert_contains(app.text(tool, arguments).await, expected)
    };
    futures::future::join_all(calls.map(check)).await;

    let slow = app.begin("trigger-long-running-operation", json!({ "duration": 0.1, "steps": 3 }));
    slow.answer.await.unwrap().unwrap();
    assert_eq!(slow.progress.lock().len(), 3);

    let gated =
        app.call("trigger-url-elicitation", json!({ "url": page, "errorPath": true })).await;
    assert!(matches!(gated, Err(RequestError::Refused { code: -32042, .. })), "{gated:?}");
    assert_contains(app.user.questions.lock().last().unwrap().to_string(), "prerequisite");

    let uri = "demo://resource/session/a.gz";
    until("the new resource", || app.server().resources.iter().any(|it| it["uri"] == uri)).await;
    let read = app.request("resources/read", json!({ "uri": uri })).await.unwrap();
    assert_eq!(read["contents"][0]["mimeType"], "application/gzip");
    assert_eq!(app.server().resource_templates.len(), 2);
    app.request("resources/subscribe", json!({ "uri": uri })).await.unwrap();
    app.text("toggle-subscriber-updates", json!({})).await;
    until("an update", || app.user.heard("notifications/resources/updated").is_some()).await;
    app.request("resources/unsubscribe", json!({ "uri": uri })).await.unwrap();
    app.text("toggle-simulated-logging", json!({})).await;
    until("a log message", || app.log().to_lowercase().replace('-', " ").contains("level message"))
        .await;

    until("the prompts", || app.server().prompts.len() == 4).await;
    let prompt = json!({ "name": "args-prompt", "arguments": { "city": "Oslo" } });
    assert_contains(app.request("prompts/get", prompt).await.unwrap().to_string(), "Oslo");
    let partial = json!({
        "ref": { "type": "ref/prompt", "name": "completable-prompt" },
        "argument": { "name": "department", "value": "Eng" },
    });
    let completed = app.request("completion/complete", partial).await.unwrap();
    assert_eq!(completed["completion"]["values"], json!(["Engineering"]));
    app.servers.shutdown().await;
}

async fn everything_over(transport: &str, path: &str) -> (Child, Value) {
    let server =
        listening(Command::new("node").args([&package("everything"), transport]), 3001).await;
    (server, json!({ "url": format!("http://localhost:3001/{path}") }))
}

#[test]
fn everything_over_stdio() {
    sandboxed(async {
        use_everything(json!({ "command": "node", "args": [package("everything")] })).await;
    });
}

#[test]
fn everything_over_streamable_http() {
    sandboxed(async {
        let (_server, entry) = everything_over("streamableHttp", "mcp").await;
        use_everything(entry).await;
    });
}

#[test]
fn everything_over_sse() {
    sandboxed(async {
        let (_server, entry) = everything_over("sse", "sse").await;
        use_everything(entry).await;
    });
}

#[test]
fn everything_is_found_again_after_a_restart_in_mid_call() {
    sandboxed(async {
        for (transport, path) in [("streamableHttp", "mcp"), ("sse", "sse")] {
            let (mut server, entry) = everything_over(transport, path).await;
            let app = App::connect(entry).await;
            let call = app
                .begin("trigger-long-running-operation", json!({ "duration": 600, "steps": 6000 }));
            until("progress", || !call.progress.lock().is_empty()).await;
            server.kill().await.unwrap();
            let (mut server, _) = everything_over(transport, path).await;
            unanswered(call.answer.await.unwrap());
            assert_contains(app.text("echo", json!({ "message": "back" })).await, "Echo: back");
            server.kill().await.unwrap();
            until("its failure", || matches!(app.server().status, ServerStatus::Failed { .. }))
                .await;
        }
    });
}

#[test]
fn filesystem_works_within_its_roots() {
    sandboxed(async {
        fs::create_dir("notes").unwrap();
        let entry =
            json!({ "command": "node", "args": [package("filesystem")], "roots": ["~/notes"] });
        let app = App::connect(entry).await;
        until("the roots", || app.log().contains("Updated allowed directories")).await;
        let path = std::path::absolute("notes/a.txt").unwrap();
        app.text("write_file", json!({ "path": path, "content": "héllo" })).await;
        assert_eq!(fs::read_to_string(&path).unwrap(), "héllo");
        assert_contains(app.text("read_text_file", json!({ "path": path })).await, "héllo");
        let outside = json!({ "path": std::path::absolute("settings.json").unwrap() });
        assert_eq!(app.call("read_text_file", outside).await.unwrap()["isError"], true);
    });
}

#[test]
fn filesystem_keeps_the_folders_of_its_arguments_when_there_are_no_roots() {
    sandboxed(async {
        let app =
            App::connect(json!({ "command": "node", "args": [package("filesystem"), "."] })).await;
        until("its question", || app.log().contains("No valid root")).await;
        assert_contains(app.text("list_directory", json!({ "path": "." })).await, "settings.json");
    });
}

fn installed_python_sdk() -> String {
    let folder = format!("{}/python-{PYTHON_SDK}", env!("CARGO_TARGET_TMPDIR"));
    if !Path::new(&folder).exists() {
        let partial = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let mut pip = std::process::Command::new("python3");
        pip.args(["-m", "pip", "install", PYTHON_SDK, "--target"]).arg(partial.path());
        let output = pip.output().expect("this test needs Python and pip");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        fs::rename(partial.keep(), &folder).unwrap();
    }
    folder
}

#[test]
fn python_over_stdio_and_modern_http() {
    let (sdk, script) = (installed_python_sdk(), format!("{FIXTURES}/server.py"));
    sandboxed(async {
        let mut python = Command::new("python3");
        let _server = listening(python.args([&script, "3001"]).env("PYTHONPATH", &sdk), 3001).await;
        let stdio = json!({ "command": "python3", "args": [script], "env": { "PYTHONPATH": sdk } });
        let http = json!({ "url": "http://127.0.0.1:3001/mcp" });
        for (entry, revision) in [(stdio, "2025-11-25"), (http, "2026-07-28")] {
            let app = App::connect(entry).await;
            assert_eq!(app.server().protocol_version.as_deref(), Some(revision));
            assert_contains(app.text("clock", json!({})).await, r#""text":"view""#);
            let clock = app.server().tools.iter().find(|tool| tool["name"] == "clock").cloned();
            let view = json!({ "uri": clock.unwrap()["_meta"]["ui"]["resourceUri"] });
            let view = app.request("resources/read", view).await.unwrap();
            assert_eq!(view["contents"][0]["text"], "<p>Noon</p>");
            assert_contains(app.text("greet", json!({})).await, "Hello, Ada");
            let grow = app.begin("grow", json!({}));
            grow.answer.await.unwrap().unwrap();
            assert_eq!(grow.progress.lock()[0].message.as_deref(), Some("half"));
            if revision == "2026-07-28" {
                until("the new tool", || app.tools().contains(&"grown".into())).await;
            }
        }
    });
}
