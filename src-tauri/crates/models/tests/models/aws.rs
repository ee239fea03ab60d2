//! Bedrock with the usual AWS credentials. Each test runs in a process with its own environment.

use std::{env, fs, process::Command};

use axum::http::{HeaderMap, Method};
use ring::{digest, hmac};
use serde_json::json;
use vitrine_models::{Model, list_models};
use vitrine_settings::ProviderSettings;

use crate::{
    endpoint::{Format::Bedrock, *},
    support::*,
};

const IS_CHILD: &str = "VITRINE_TEST_CHILD";
const KEYS: [(&str, &str); 4] = [
    ("AWS_ACCESS_KEY_ID", "AKIDEXAMPLE"),
    ("AWS_SECRET_ACCESS_KEY", "example-secret"),
    ("AWS_SESSION_TOKEN", "example-token"),
    ("AWS_REGION", "eu-west-1"),
];

/// Runs the calling test again with only `variables`, in a folder that holds `files`.
fn in_own_process(variables: &[(&str, &str)], files: &[(&str, &str)], test: impl Future) {
    if env::var_os(IS_CHILD).is_some() {
        tokio::runtime::Runtime::new().unwrap().block_on(test);
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .current_dir(&folder)
        .env_clear()
        .envs([
            (IS_CHILD, "1"),
            ("AWS_CONFIG_FILE", "config"),
            ("AWS_SHARED_CREDENTIALS_FILE", "credentials"),
        ])
        .envs(variables.iter().copied())
        .env("PATH", folder.path())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains(" 1 passed"), "{report}");
}

fn keyless(endpoint: &Endpoint) -> ProviderSettings {
    ProviderSettings { api_key: Ok(None), ..endpoint.settings() }
}

async fn ask(endpoint: &Endpoint) -> Heard {
    endpoint.ask_with(&Model::new(&keyless(endpoint), Bedrock.model()).unwrap(), hello()).await
}

/// The header that AWS would expect for `request`.
fn authorization(request: &Received, key_id: &str, secret: &str, region: &str) -> String {
    let hash = |bytes: &[u8]| hex::encode(digest::digest(&digest::SHA256, bytes));
    let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
    let mut query = Vec::from_iter(query.split('&'));
    query.sort();
    let mut names = vec!["host", "x-amz-date", "x-amz-security-token"];
    names.retain(|name| request.headers.contains_key(*name));
    let headers = names.iter().map(|name| format!("{name}:{}\n", request.header(name)));
    let (headers, names) = (String::from_iter(headers), names.join(";"));
    let (path, query, body) = (path.replace('%', "%25"), query.join("&"), hash(&request.bytes));
    let canonical = format!("{}\n{path}\n{query}\n{headers}\n{names}\n{body}", request.method);
    let time = request.header("x-amz-date");
    let scope = format!("{}/{region}/bedrock/aws4_request", &time[..8]);
    let statement = format!("AWS4-HMAC-SHA256\n{time}\n{scope}\n{}", hash(canonical.as_bytes()));
    let mut key = format!("AWS4{secret}").into_bytes();
    for text in scope.split('/').chain([statement.as_str()]) {
        key = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &key), text.as_bytes()).as_ref().into();
    }
    let signature = hex::encode(key);
    format!(
        "AWS4-HMAC-SHA256 Credential={key_id}/{scope}, SignedHeaders={names}, Signature={signature}"
    )
}

fn assert_signed(endpoint: &Endpoint, key_id: &str, secret: &str, region: &str) {
    assert!(!endpoint.received().is_empty());
    for request in endpoint.received() {
        assert_eq!(
            request.header("authorization"),
            authorization(&request, key_id, secret, region)
        );
    }
}

#[test]
fn the_tests_own_signer_agrees_with_botocore() {
    let mut headers = HeaderMap::new();
    headers.insert("host", "127.0.0.1:4000".parse().unwrap());
    headers.insert("x-amz-date", "20270104T120000Z".parse().unwrap());
    headers.insert("x-amz-security-token", "example-token".parse().unwrap());
    let target = "/model/us.amazon.nova-pro-v1%3A0/converse-stream?b=2&a=1".to_owned();
    let request =
        Received { method: Method::POST, target, headers, bytes: "{}".into(), body: json!({}) };
    let header = authorization(&request, "AKIDEXAMPLE", "example-secret", "eu-west-1");
    assert!(header.ends_with("0db00788bcd39104d2cb6baf6435bc121b750d0a3c5a29b715c1803915cc2a3f"));
}

#[test]
fn keys_in_the_environment_sign_chats_and_lists() {
    let files = [("credentials", "[default]\naws_access_key_id=NO\naws_secret_access_key=no\n")];
    in_own_process(&KEYS, &files, async {
        let list = || Answer::json(200, json!([]));
        let endpoint = Endpoint::start(Bedrock, [Bedrock.says("Fine."), list(), list()]).await;
        assert_eq!(ask(&endpoint).await.text(), "Fine.");
        list_models(&keyless(&endpoint)).await.unwrap();
        assert_signed(&endpoint, "AKIDEXAMPLE", "example-secret", "eu-west-1");
        assert_eq!(endpoint.last().header("x-amz-security-token"), "example-token");
    });
}

#[test]
fn a_refused_signature_does_not_show_the_session_token() {
    in_own_process(&KEYS, &[], async {
        let message =
            "No match.\n\nThe Canonical String should have been x-amz-security-token:example-token";
        let refusal = Answer::json(403, json!({ "message": message }));
        let heard = ask(&Endpoint::start(Bedrock, [refusal]).await).await;
        assert!(heard.failure().to_string().ends_with(": No match."), "{heard:?}");
    });
}

#[test]
fn the_chosen_profile_gives_keys_and_region() {
    let config = "[default]\nregion = us-east-1\n\n# Work\n[profile Work]\nregion = ap-south-1\ns3 =\n  a = 1\n";
    let credentials =
        "\u{feff}[Work]\r\nAWS_ACCESS_KEY_ID = AKIDWORK\r\naws_secret_access_key=a/b+c==\r\n";
    in_own_process(
        &[("AWS_PROFILE", "Work")],
        &[("config", config), ("credentials", credentials)],
        async {
            let endpoint = Endpoint::agreeable(Bedrock).await;
            assert_eq!(ask(&endpoint).await.text(), "Fine.");
            assert_signed(&endpoint, "AKIDWORK", "a/b+c==", "ap-south-1");
        },
    );
}

#[cfg(unix)]
#[test]
fn a_profile_that_signs_in_asks_the_aws_command_once() {
    use std::os::unix::fs::PermissionsExt;

    let exported = json!({ "AccessKeyId": "AKIDSSO", "SecretAccessKey": "sso", "Expiration": "2999-01-01T00:00:00+00:00" });
    let command = format!(
        "#!/bin/sh\n[ -e signed-in ] || {{ echo 'Run aws sso login.' >&2; exit 1; }}\necho \"$*\" >> asked\necho '{exported}'\n"
    );
    let files =
        [("config", "[default]\nsso_session = work\nregion = us-east-2\n"), ("aws", &command)];
    in_own_process(&[], &files, async {
        fs::set_permissions("aws", fs::Permissions::from_mode(0o700)).unwrap();
        let endpoint = Endpoint::start(Bedrock, [Bedrock.says("One"), Bedrock.says("Two")]).await;
        assert!(ask(&endpoint).await.failure().to_string().ends_with("failed: Run aws sso login."));
        fs::write("signed-in", "").unwrap();
        assert_eq!([ask(&endpoint).await.text(), ask(&endpoint).await.text()], ["One", "Two"]);
        assert_signed(&endpoint, "AKIDSSO", "sso", "us-east-2");
        let asked = fs::read_to_string("asked").unwrap();
        assert_eq!(asked, "configure export-credentials --format=process --profile=default\n");
    });
}

#[test]
fn what_is_missing_is_named() {
    in_own_process(&[], &[], async {
        let endpoint = Endpoint::start(Bedrock, []).await;
        let no_region = Model::new(&keyless(&endpoint), "any").unwrap_err();
        assert!(no_region.to_string().contains("needs a region"));
        let base_url = "https://bedrock-runtime.eu-north-1.amazonaws.com".parse().ok();
        let regional = Model::new(&ProviderSettings { base_url, ..keyless(&endpoint) }, "any");
        assert!(format!("{regional:?}").contains(r#"region: "eu-north-1""#));

        fs::write("config", "[default]\nregion = us-east-1\n").unwrap();
        assert!(ask(&endpoint).await.failure().to_string().contains("has no credentials"));
        assert!(endpoint.received().is_empty());
    });
}
