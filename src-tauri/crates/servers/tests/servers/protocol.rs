//! MCP's features, over every transport and in both eras.

use std::time::Duration;

use crate::support::*;

const UI: &str = "io.modelcontextprotocol/ui";

fn advertised(fixture: &Fixture) -> Value {
    match fixture.is("modern") {
        true => fixture.received("tools/list").pop().unwrap()["params"]["_meta"]
            ["io.modelcontextprotocol/clientCapabilities"]
            .take(),
        false => fixture.received("initialize").pop().unwrap()["params"]["capabilities"].take(),
    }
}

#[test]
fn a_server_is_described_with_all_its_pages_and_followed_as_it_changes() {
    sandboxed(async {
        for fixture in Fixture::of_every_kind().await {
            let app = fixture.connect().await;
            let server = app.server();
            let revision = if fixture.is("modern") { "2026-07-28" } else { "2025-11-25" };
            assert_eq!(server.protocol_version.as_deref(), Some(revision));
            assert_eq!(server.version.as_deref(), Some("1.2.3"));
            assert_eq!(server.instructions.as_deref(), Some("Be brief."));
            assert_eq!(app.tools(), ["first", "second", "third"]);
            until("the resources", || app.server().resources.len() == 1).await;
            let mime_types = &advertised(&fixture)["extensions"][UI]["mimeTypes"];
            assert_eq!(*mime_types, json!(["text/html;profile=mcp-app"]));

            let meta = json!({ "ui": { "resourceUri": "ui://a", "visibility": ["app"] } });
            let tool =
                json!({ "name": "fourth", "inputSchema": { "type": "object" }, "_meta": meta });
            app.call("grow", tool.clone()).await.unwrap();
            until("the new tool", || app.server().tools.last() == Some(&tool)).await;
            until("word of it", || app.user.heard("notifications/tools/list_changed").is_some())
                .await;

            app.request("resources/subscribe", json!({ "uri": "note://a" })).await.unwrap();
            app.call("touch", json!({ "uri": "note://a" })).await.unwrap();
            let update = found("the update", || app.user.heard("notifications/resources/updated"));
            assert_eq!(update.await["uri"], "note://a");

            app.call("log", json!({ "level": "warning", "logger": "db", "data": "slow" }))
                .await
                .unwrap();
            assert_contains(app.log(), "warning: db: slow");
        }
    });
}

#[test]
fn only_what_the_application_can_do_is_advertised() {
    sandboxed(async {
        let fixture = Fixture::new(json!({})).await;
        App::connect(fixture.entry_with("views", json!(false))).await;
        assert!(advertised(&fixture)["extensions"][UI].is_null());
        assert!(advertised(&fixture)["elicitation"]["url"].is_object());

        let terminal = Options { views: false, interactive: false, ..options() };
        let app = App::new(terminal, json!({ "it": fixture.entry }));
        assert_eq!(app.call("ask", form()).await.unwrap()["error"]["code"], -32601);
        let capabilities = advertised(&fixture);
        assert!(capabilities["extensions"][UI].is_null());
        assert!(
            ["elicitation", "sampling", "tasks"].iter().all(|name| capabilities[name].is_null())
        );
    });
}

#[test]
fn old_revisions_connect_and_a_cursor_that_loops_is_left() {
    sandboxed(async {
        for version in ["2024-11-05", "2025-03-26", "2025-06-18"] {
            let app =
                Fixture::new(json!({ "version": version, "endless": true })).await.connect().await;
            assert_eq!(app.server().protocol_version.as_deref(), Some(version));
            assert_eq!(app.tools(), ["first", "second", "third"]);
        }
    });
}

#[test]
fn progress_reaches_its_own_call_and_cancelling_reaches_the_server() {
    sandboxed(async {
        for fixture in Fixture::of_every_kind().await {
            let app = fixture.connect().await;
            let calls =
                [2, 5].map(|steps| (steps, app.begin("progress", json!({ "steps": steps }))));
            for (steps, call) in calls {
                call.answer.await.unwrap().unwrap();
                let report = |step| Progress {
                    progress: f64::from(step),
                    total: Some(steps.into()),
                    message: None,
                };
                assert_eq!(*call.progress.lock(), Vec::from_iter((1..=steps).map(report)));
            }

            let call = app.begin("hang", json!({}));
            until("the call", || fixture.calls("hang") == 1).await;
            call.cancel.cancel();
            assert_eq!(call.answer.await.unwrap(), Err(RequestError::Cancelled));
            let cancelled = match fixture.is("modern") && fixture.is("http") {
                true => fixture.first("hung up").await["id"].take(),
                false => {
                    fixture.first("notifications/cancelled").await["params"]["requestId"].take()
                }
            };
            assert_eq!(cancelled, fixture.received("tools/call").pop().unwrap()["id"]);
        }
    });
}

#[test]
fn questions_are_answered_and_end_with_their_call() {
    sandboxed(async {
        for fixture in Fixture::of_every_kind().await {
            let app = App::connect(fixture.entry_with("roots", json!(["/srv/my notes"]))).await;
            let ask = async |question| app.call("ask", question).await.unwrap()["answer"].take();
            assert_eq!(ask(form()).await["content"], json!({ "name": "Ada", "age": 36 }));
            assert_eq!(app.user.questions.lock()[0], form()["params"]);
            let sampling = json!({ "messages": [], "maxTokens": 5 });
            let sample =
                ask(json!({ "method": "sampling/createMessage", "params": sampling })).await;
            assert_eq!(sample["content"]["text"], "A sample");
            let roots = ask(json!({ "method": "roots/list" })).await;
            assert_eq!(
                roots["roots"],
                json!([{ "uri": "file:///srv/my%20notes", "name": "my notes" }])
            );

            app.user.away.send_replace(true);
            let call = app.begin("ask", form());
            until("the question", || app.user.away.receiver_count() == 1).await;
            call.cancel.cancel();
            assert_eq!(call.answer.await.unwrap(), Err(RequestError::Cancelled));
            app.user.away.closed().await;

            let _call = app.begin("ask", form());
            until("the question", || app.user.away.receiver_count() == 1).await;
            app.servers.apply(&[]);
            app.user.away.closed().await;
        }
    });
}

#[test]
fn the_time_limit_waits_for_progress_and_for_the_user() {
    sandboxed(async {
        let fixture = Fixture::new(json!({})).await;
        let app = fixture.connect().await;
        app.set_timeout(Duration::from_secs(3));
        let (steady, silent) = tokio::join!(
            app.call("progress", json!({ "steps": 40, "pause": 100 })),
            app.call("hang", json!({})),
        );
        steady.unwrap();
        assert_contains(unanswered(silent), "did not answer within 3 s");
        fixture.first("notifications/cancelled").await;

        // Another server's time-out shows that the limit has passed.
        let clock = fixture.connect().await;
        clock.set_timeout(Duration::from_millis(3200));
        app.user.away.send_replace(true);
        let asking = app.begin("ask", form());
        until("the question", || app.user.away.receiver_count() == 1).await;
        unanswered(clock.call("hang", json!({})).await);
        app.user.away.send_replace(false);
        asking.answer.await.unwrap().unwrap();
    });
}

#[test]
fn a_task_is_followed_through_its_questions_to_its_end() {
    sandboxed(async {
        let fixture = Fixture::new(json!({ "modern": true })).await;
        let app = fixture.connect().await;
        let asking = json!({ "status": "input_required", "inputRequests": { "who": form() } });
        let working = json!({ "status": "working", "statusMessage": "Digging" });
        let done = json!({ "status": "completed", "result": { "content": [] } });
        let call = app.begin("task", json!({ "states": [working, asking, asking, done] }));
        assert_eq!(call.answer.await.unwrap().unwrap(), done["result"]);
        assert_eq!(call.progress.lock()[0].message.as_deref(), Some("Digging"));
        let updates = fixture.received("tasks/update");
        assert_eq!(updates.len(), 1);
        assert_eq!(updates[0]["params"]["inputResponses"]["who"]["content"]["name"], "Ada");

        let failed = json!({ "status": "failed", "error": { "code": 7, "message": "No" } });
        let answer = app.call("task", json!({ "states": [failed] })).await;
        assert!(matches!(answer, Err(RequestError::Refused { code: 7, .. })), "{answer:?}");

        let call = app.begin("task", json!({ "states": [working] }));
        until("a poll", || !call.progress.lock().is_empty()).await;
        call.cancel.cancel();
        assert_eq!(call.answer.await.unwrap(), Err(RequestError::Cancelled));
        assert_eq!(fixture.first("tasks/cancel").await["params"]["taskId"], "task-2");
    });
}

#[test]
fn a_server_can_cancel_a_question_that_it_asked_as_a_task() {
    sandboxed(async {
        let app = Fixture::new(json!({})).await.connect().await;
        app.user.away.send_replace(true);
        let mut question = form();
        question["params"]["task"] = json!({});
        let task = app.call("ask", question).await.unwrap()["answer"]["task"].take();
        let ask = async |method: &str| {
            let question = json!({ "method": method, "params": { "taskId": task["taskId"] } });
            app.call("ask", question).await.unwrap()
        };
        assert_eq!(ask("tasks/list").await["answer"]["tasks"], json!([task]));
        assert_eq!(ask("tasks/cancel").await["answer"]["status"], "cancelled");
        app.user.away.closed().await;
        assert_eq!(ask("tasks/result").await["error"]["message"], "The task was cancelled.");
    });
}

#[test]
fn new_settings_restart_only_what_they_must() {
    sandboxed(async {
        let fixture = Fixture::new(json!({})).await;
        let app = fixture.connect().await;
        let pid = async || app.call("about", json!({})).await.unwrap()["pid"].take();
        let apply = |key, value| {
            app.servers.apply(&settings(json!({ "it": fixture.entry_with(key, value) })))
        };
        let first = pid().await;
        apply("roots", json!(["/srv"]));
        fixture.first("notifications/roots/list_changed").await;
        assert_eq!(pid().await, first);
        apply("env", json!({ "MODE": "new" }));
        assert_ne!(pid().await, first);
        apply("disabled", json!(true));
        assert_eq!(app.server().status, ServerStatus::Disabled);
        assert_contains(not_sent(app.call("about", json!({})).await), "turned off");
    });
}
