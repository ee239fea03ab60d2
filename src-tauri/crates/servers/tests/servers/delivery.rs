//! `NotSent` only if the request cannot have run, and no request runs twice.

use std::time::Duration;

use crate::support::*;

#[test]
fn a_call_that_the_server_dies_of_is_unanswered_and_not_repeated() {
    sandboxed(async {
        for mut fixture in Fixture::of_every_kind().await {
            let app = fixture.connect().await;
            let pending = app.begin("hang", json!({}));
            until("the call", || fixture.calls("hang") == 1).await;
            unanswered(app.call("die", json!({})).await);
            unanswered(pending.answer.await.unwrap());
            if fixture.is("http") {
                fixture.kill().await;
                assert_contains(
                    not_sent(app.call("echo", json!({})).await),
                    "could not be reached",
                );
                assert_contains(app.failure(), "could not be reached");
                fixture.listen().await;
            }
            app.call("echo", json!({})).await.unwrap();
            assert_eq!(["hang", "die", "echo"].map(|tool| fixture.calls(tool)), [1, 1, 1]);
        }
    });
}

#[test]
fn an_http_status_counts_as_not_sent_only_if_it_proves_that() {
    sandboxed(async {
        for modern in [false, true] {
            let fixture = Fixture::new(json!({ "http": true, "modern": modern })).await;
            let app = fixture.connect().await;
            let answer = async |status: u16, body: &str| {
                let before = fixture.calls("http");
                let answer = app.call("http", json!({ "status": status, "body": body })).await;
                assert_eq!(fixture.calls("http"), before + 1, "HTTP {status} was repeated");
                answer
            };
            for status in [400, 403, 404, 413, 429] {
                assert_contains(not_sent(answer(status, "Bad session ID").await), "Bad session ID");
            }
            for status in [200, 303, 408, 409, 499, 500, 502, 503] {
                unanswered(answer(status, "<html>").await);
            }
            let error = r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32602,"message":"No"}}"#;
            assert!(matches!(
                answer(400, error).await,
                Err(RequestError::Refused { code: -32602, .. })
            ));
            unanswered(answer(504, error).await);
            unanswered(app.call("cut", json!({})).await);
            app.call("echo", json!({})).await.unwrap();
            assert_eq!(fixture.calls("cut"), 1);
        }
    });
}

#[test]
fn a_call_whose_second_round_cannot_be_sent_has_still_run_once() {
    sandboxed(async {
        let mut fixture = Fixture::new(json!({ "http": true, "modern": true })).await;
        let app = fixture.connect().await;
        app.user.away.send_replace(true);
        let call = app.begin("ask", form());
        until("the question", || app.user.away.receiver_count() == 1).await;
        fixture.kill().await;
        app.user.away.send_replace(false);
        unanswered(call.answer.await.unwrap());
    });
}

#[test]
fn a_call_that_never_leaves_is_not_sent() {
    sandboxed(async {
        let starting = App::new(options(), json!({ "it": shell("exec sleep 600") }));
        let call = starting.begin("echo", json!({}));
        call.cancel.cancel();
        not_sent(call.answer.await.unwrap());
        starting.set_timeout(Duration::from_millis(50));
        assert_contains(not_sent(starting.call("echo", json!({})).await), "still starting");
        not_sent(starting.servers.request("other", "ping", json!({}), Default::default()).await);

        let fixture = Fixture::new(json!({})).await;
        let app = fixture.connect().await;
        not_sent(app.request("tools/call", json!([1])).await);
        let pid = app.call("about", json!({})).await.unwrap()["pid"].as_i64().unwrap() as i32;
        // SAFETY: the process is the fixture that this test started.
        let signal = |signal| assert_eq!(unsafe { libc::kill(pid, signal) }, 0);
        signal(libc::SIGSTOP);
        app.set_timeout(Duration::from_secs(2));
        // The first fills the pipe, and the second waits behind it.
        unanswered(app.call("hang", json!({ "filler": "x".repeat(1 << 20) })).await);
        not_sent(app.call("echo", json!({})).await);
        signal(libc::SIGCONT);
        app.set_timeout(Duration::from_secs(90));
        app.call("about", json!({})).await.unwrap();
        assert_eq!(["hang", "echo"].map(|tool| fixture.calls(tool)), [1, 0]);
    });
}
