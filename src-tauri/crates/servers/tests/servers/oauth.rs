//! Signing in, and staying signed in. The conformance suite covers discovery and registration.

use std::{collections::HashMap, fs, path::Path, process::Stdio};

use tokio::{process::Command, task::JoinHandle};
use url::Url;

use crate::support::*;

async fn protected(metadata: Value) -> Fixture {
    Fixture::new(json!({ "http": true, "oauth": metadata })).await
}

async fn begin_sign_in(app: &App) -> (JoinHandle<Result<(), String>>, Url) {
    let servers = app.servers.clone();
    let signing_in = tokio::spawn(async move { servers.sign_in("it").await });
    (signing_in, found("the browser", || app.user.pages.lock().pop()).await)
}

async fn visit(page: &str) -> u16 {
    let browser = reqwest::Client::builder().tls_certs_only([]).no_proxy().build().unwrap();
    browser.get(page).send().await.unwrap().status().as_u16()
}

fn query(page: &Url) -> HashMap<String, String> {
    page.query_pairs().into_owned().collect()
}

async fn sign_in(app: &App) -> HashMap<String, String> {
    assert!(needs_sign_in(app), "{:?}", app.server().status);
    let (signing_in, page) = begin_sign_in(app).await;
    assert_eq!(visit(page.as_str()).await, 200);
    signing_in.await.unwrap().unwrap();
    assert_eq!(app.server().status, ServerStatus::Ok);
    assert!(app.server().signed_in);
    query(&page)
}

fn needs_sign_in(app: &App) -> bool {
    matches!(app.server().status, ServerStatus::NeedsSignIn { .. })
}

fn touch(name: &str) {
    fs::write(name, "").unwrap();
}

#[test]
fn the_browser_opens_only_on_request_and_only_its_redirect_counts() {
    sandboxed(async {
        let fixture = protected(json!({})).await;
        let entry =
            fixture.entry_with("oauth", json!({ "clientId": "mine", "callbackPort": 8765 }));
        let app = App::start(entry).await;
        assert_contains(not_sent(app.call("echo", json!({})).await), "sign in");
        assert!(app.user.pages.lock().is_empty());

        let (ignored, _) = begin_sign_in(&app).await;
        let (denied, page) = begin_sign_in(&app).await;
        assert_contains(ignored.await.unwrap().unwrap_err(), "cancelled");
        let (back, state) = ("http://localhost:8765/callback", &query(&page)["state"]);
        assert_eq!(visit(&format!("{back}?code=x&state=other")).await, 400);
        visit(&format!("{back}?error=access_denied&state={state}")).await;
        assert_contains(denied.await.unwrap().unwrap_err(), "access_denied");

        let asked = sign_in(&app).await;
        assert_eq!([&asked["client_id"], &asked["redirect_uri"]], ["mine", back]);
        assert_eq!(fixture.entry["url"], asked["resource"]);
        assert_contains(app.log(), "lasts only until Vitrine quits");
        let bearer = fixture.first("tools/list").await["headers"]["authorization"].take();
        app.call("log", json!({ "data": bearer })).await.unwrap();
        assert_contains(app.log(), "Bearer [redacted]");

        app.servers.sign_out("it").await.unwrap();
        app.servers.settled().await;
        assert!(needs_sign_in(&app) && !app.server().signed_in);
    });
}

#[test]
fn signing_out_revokes_both_tokens_and_forgets_them_even_if_it_cannot() {
    sandboxed(async {
        let confidential = json!({ "clientId": "mine", "clientSecret": "a:b" });
        let in_form = json!({ "token_endpoint_auth_methods_supported": ["client_secret_post"] });
        for (metadata, settings, client) in [
            (json!({}), json!({}), Some(json!({ "client_id": "registered" }))),
            (json!({}), confidential.clone(), Some(json!("Basic bWluZTphJTNBYg=="))),
            (in_form, confidential, Some(json!({ "client_id": "mine", "client_secret": "a:b" }))),
            (json!({ "revocation_endpoint": null }), json!({}), None),
        ] {
            let fixture = protected(metadata).await;
            let app = App::start(fixture.entry_with("oauth", settings)).await;
            sign_in(&app).await;
            app.servers.sign_out("it").await.unwrap();
            let revoked = fixture.received("revoke");
            assert_eq!(revoked.len(), if client.is_some() { 2 } else { 0 });
            for request in revoked {
                assert_eq!(
                    (&request["known"], Some(&request["client"])),
                    (&json!(true), client.as_ref())
                );
            }
        }

        let fixture = protected(json!({})).await;
        let app = App::start(fixture.entry.clone()).await;
        sign_in(&app).await;
        touch("outage");
        assert_contains(app.servers.sign_out("it").await.unwrap_err(), "did not revoke");
        app.servers.settled().await;
        assert!(needs_sign_in(&app) && !app.server().signed_in);
    });
}

#[test]
fn parallel_calls_share_one_refresh_and_an_outage_keeps_the_tokens() {
    sandboxed(async {
        let fixture = protected(json!({})).await;
        let app = App::start(fixture.entry.clone()).await;
        sign_in(&app).await;
        touch("expire");
        for call in [(); 8].map(|()| app.begin("echo", json!({}))) {
            call.answer.await.unwrap().unwrap();
        }
        assert_eq!((fixture.received("refresh_token").len(), fixture.calls("echo")), (1, 8));

        touch("outage");
        touch("expire");
        assert_contains(not_sent(app.call("echo", json!({})).await), "could not be renewed");
        fs::remove_file("outage").unwrap();
        until("the connection", || app.server().status == ServerStatus::Ok).await;
        app.call("echo", json!({})).await.unwrap();

        touch("revoked");
        touch("expire");
        not_sent(app.call("echo", json!({})).await);
        assert!(needs_sign_in(&app) && !app.server().signed_in);
        assert_eq!(fixture.calls("echo"), 9);
    });
}

#[test]
fn a_step_up_asks_for_old_and_new_scopes_and_repeats_no_call() {
    sandboxed(async {
        let fixture = protected(json!({})).await;
        let app = App::start(fixture.entry.clone()).await;
        assert_eq!(sign_in(&app).await["scope"], "read");
        let write = json!({ "needs": "write" });
        assert_contains(not_sent(app.call("echo", write.clone()).await), "allow: write");
        assert_eq!(sign_in(&app).await["scope"], "read write");
        app.call("echo", write).await.unwrap();
        assert_eq!(fixture.calls("echo"), 1);
    });
}

#[test]
fn an_unsafe_authorization_server_never_reaches_the_browser() {
    sandboxed(async {
        let cases = [
            (json!({ "code_challenge_methods_supported": null }), "PKCE"),
            (json!({ "authorization_endpoint": "file:///etc/hosts" }), "HTTPS"),
            (json!({ "token_endpoint": "http://login.test/token" }), "HTTPS"),
        ];
        for (metadata, cause) in cases {
            let fixture = protected(metadata).await;
            let app = App::start(fixture.entry.clone()).await;
            assert_contains(app.servers.sign_in("it").await.unwrap_err(), cause);
            assert!(app.user.pages.lock().is_empty());
        }
    });
}

#[test]
fn a_refused_header_is_a_fault_of_the_settings() {
    sandboxed(async {
        let fixture = protected(json!({})).await;
        let app =
            App::start(fixture.entry_with("headers", json!({ "Authorization": "Bearer old" })))
                .await;
        assert_contains(app.failure(), "refused the credentials in the settings");
    });
}

#[test]
fn a_sign_in_lasts_in_the_keychain_for_its_own_address_until_sign_out() {
    sandboxed(async {
        let address = std::env::var("DBUS_SESSION_BUS_ADDRESS").unwrap();
        let _bus =
            Command::new("dbus-daemon").args(["--session", "--address", &address]).spawn().unwrap();
        until("the bus", || Path::new("bus").exists()).await;
        let unlock = "printf test | gnome-keyring-daemon --unlock --components=secrets";
        let keyring = Command::new("sh").args(["-c", unlock]).stdout(Stdio::null()).status();
        assert!(keyring.await.unwrap().success(), "this test needs gnome-keyring");

        let fixture = protected(json!({})).await;
        let first = App::start(fixture.entry.clone()).await;
        sign_in(&first).await;
        let second = fixture.connect().await;
        // Each must pick up the token that the other got.
        for app in [&second, &first] {
            touch("expire");
            app.call("echo", json!({})).await.unwrap();
            first.call("echo", json!({})).await.unwrap();
        }

        let elsewhere = Fixture::new(json!({ "http": true })).await;
        elsewhere.connect().await;
        assert!(elsewhere.first("initialize").await["headers"]["authorization"].is_null());

        first.servers.apply(&[]);
        first.servers.sign_out("it").await.unwrap();
        assert!(needs_sign_in(&App::start(fixture.entry.clone()).await));
        until("its tokens to be revoked", || fixture.received("revoke").len() == 2).await;
    });
}
