//! Servers behind HTTP.

use std::process::Command;

use crate::support::*;

#[test]
fn a_restarted_server_gets_a_new_session_and_the_call_runs_once() {
    sandboxed(async {
        for status in [404, 400] {
            let mut fixture = Fixture::new(json!({ "http": true, "unknownSession": status })).await;
            let app = fixture.connect().await;
            fixture.first("logging/setLevel").await;
            app.request("resources/subscribe", json!({ "uri": "note://a" })).await.unwrap();
            let subscribed = fixture.received("resources/subscribe").len();
            fixture.kill().await;
            fixture.listen().await;
            app.call("echo", json!({})).await.unwrap();
            assert_eq!(fixture.calls("echo"), 1);
            assert_eq!(fixture.received("initialize").len(), 2);
            until("the renewal", || fixture.received("resources/subscribe").len() > subscribed)
                .await;
            app.servers.shutdown().await;
            assert_eq!(fixture.received("DELETE").len(), 1);
        }
    });
}

#[test]
fn an_answer_counts_though_a_stray_line_follows_it_in_the_same_packet() {
    sandboxed(async {
        let fixture = Fixture::new(json!({ "http": true, "stray": "no field\n" })).await;
        fixture.connect().await.call("echo", json!({})).await.unwrap();
    });
}

#[test]
fn a_server_that_comes_up_late_is_found_without_a_request() {
    sandboxed(async {
        let mut fixture = Fixture::new(json!({ "http": true })).await;
        fixture.kill().await;
        let app = App::start(fixture.entry.clone()).await;
        assert_contains(app.failure(), "Connection refused");
        fixture.listen().await;
        until("the connection", || app.server().status == ServerStatus::Ok).await;
    });
}

#[test]
fn the_sse_type_connects_to_either_transport() {
    sandboxed(async {
        for sse in [true, false] {
            let fixture = Fixture::new(json!({ "http": true, "sse": sse })).await;
            assert_eq!(
                App::connect(fixture.entry_with("type", json!("sse"))).await.tools().len(),
                3
            );
        }
    });
}

#[test]
fn headers_go_to_their_own_origin_only() {
    sandboxed(async {
        let other = Fixture::new(json!({ "http": true, "modern": true })).await;
        let fixture = Fixture::new(json!({ "http": true })).await;
        let app = App::connect(fixture.entry_with("headers", json!({ "X-Key": "sesame" }))).await;
        assert_eq!(fixture.first("tools/list").await["headers"]["x-key"], "sesame");
        let redirect = json!({ "status": 307, "headers": { "location": other.entry["url"] } });
        assert_contains(not_sent(app.call("http", redirect).await), "If you trust that address");

        let old =
            Fixture::new(json!({ "http": true, "sse": true, "inbox": other.entry["url"] })).await;
        assert_contains(App::start(old.entry.clone()).await.failure(), "another origin");
        assert!(other.received("tools/call").is_empty() && other.received("initialize").is_empty());
    });
}

#[test]
fn the_systems_proxy_is_used_except_for_loopback() {
    // The first fixture has this port, and serves whatever host it is asked for.
    sandboxed_with(&[("HTTP_PROXY", "http://127.0.0.1:4000")], async {
        let proxy = Fixture::new(json!({ "http": true })).await;
        App::connect(json!({ "url": "http://mcp.test/mcp" })).await;
        assert_eq!(proxy.first("initialize").await["headers"]["host"], "mcp.test");
        let local = Fixture::new(json!({ "http": true })).await;
        local.connect().await;
        assert_eq!([&proxy, &local].map(|it| it.received("initialize").len()), [1, 1]);
    });
}

#[test]
fn the_systems_certificates_decide_whom_to_trust() {
    sandboxed_with(&[("SSL_CERT_FILE", "trusted.pem")], async {
        for (name, file) in [("stranger", "trusted.pem"), ("localhost", "cert.pem")] {
            let request = format!(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out {file} \
                 -subj /CN={name} -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
            );
            assert!(
                Command::new("openssl").args(request.split(' ')).output().unwrap().status.success()
            );
        }
        let fixture = Fixture::new(json!({ "http": true, "tls": true })).await;
        let entry =
            json!({ "url": fixture.entry["url"].as_str().unwrap().replace("http", "https") });
        assert_contains(App::start(entry.clone()).await.failure(), "certificate");
        std::fs::copy("cert.pem", "trusted.pem").unwrap();
        App::connect(entry).await;
    });
}
