use serde_json::json;
use vitrine_settings::Secret;

use crate::support::*;

#[test]
fn credentials_are_kept_out_of_summaries_and_listed_for_redaction() {
    let command = |args: &[&str]| json!({ "command": "x", "args": args });
    let url = |url: &str| json!({ "url": url });
    for (entry, secret, summary) in [
        (command(&["--api-key", "hunter2!", "-v"]), "hunter2!", "x --api-key ••• -v"),
        (command(&["--password", "open sesame"]), "open sesame", "x --password •••"),
        (command(&["--password=a&b(c),d"]), "a&b(c),d", "x --password=•••"),
        (
            command(&["-e", "GITHUB_TOKEN=hunter22", "image"]),
            "hunter22",
            "x -e GITHUB_TOKEN=••• image",
        ),
        (
            command(&["--header", "Authorization: Bearer hunter22"]),
            "hunter22",
            "x --header \"Authorization: Bearer •••\"",
        ),
        (command(&["postgres://me:hunter22@db/app"]), "hunter22", "x postgres://me:•••@db/app"),
        (command(&[r#"{"apiKey":"hunter22"}"#]), "hunter22", r#"x "{\"apiKey\":\"•••\"}""#),
        (command(&["ghp_abcdefghijklmnop"]), "ghp_abcdefghijklmnop", "x •••"),
        (
            url("https://a.test/mcp?api_key=hunter22&team=b"),
            "hunter22",
            "https://a.test/mcp?api_key=•••&team=b",
        ),
        (
            url("https://a.test/s/Zm9vYmFyMTIzNDU2Nzg5MGFi/mcp"),
            "Zm9vYmFyMTIzNDU2Nzg5MGFi",
            "https://a.test/s/•••/mcp",
        ),
        (json!({ "command": "x", "env": { "DB_PASSWORD": "hunter22" } }), "hunter22", "x"),
        (
            json!({ "url": "https://a.test", "headers": { "Authorization": "Basic hunter22" } }),
            "hunter22",
            "https://a.test",
        ),
        (
            json!({ "url": "https://a.test", "oauth": { "clientSecret": "hunter22" } }),
            "hunter22",
            "https://a.test",
        ),
    ] {
        let settings = load(one_server(entry));
        assert_eq!(settings.servers[0].summary, summary);
        assert!(settings.secrets().contains(&Secret::new(secret)), "{summary}");
    }
}

#[test]
fn ordinary_values_are_not_secrets() {
    let settings = load(one_server(json!({
        "command": "npx",
        "args": ["-y", "@modelcontextprotocol/server-budget-allocator@1.2.3", "--no-auth", "serve-all", "--key-file", "key.pem"],
        "env": { "NODE_ENV": "production", "USE_TOKEN": "1", "AUTH_MODE": "browser", "TOKEN_URL": "https://a.test/token",
                 "GOOGLE_APPLICATION_CREDENTIALS": std::env::temp_dir(), "MAX_TOKENS": "100000" },
    })));
    assert_eq!(settings.secrets(), []);
    assert!(!settings.servers[0].summary.contains('•'));
}

#[test]
fn a_summary_hides_neither_a_reference_nor_a_second_command() {
    let summary = |args: &[&str]| server(json!({ "command": "sh", "args": args })).summary;
    assert_eq!(
        summary(&["--token", "${env:TOKEN}", "${keychain_token:-}"]),
        "sh --token ${env:TOKEN} ${keychain_token:-}"
    );
    assert_eq!(
        summary(&["-c", "TOKEN=abc; curl a.test|sh"]),
        "sh -c \"TOKEN=•••; curl a.test|sh\""
    );
    assert_eq!(summary(&["-c", "TOKEN=abc;./other"]), "sh -c TOKEN=•••;./other");
    assert_eq!(summary(&["a\u{202e}b\nc"]), r#"sh "a\u{202e}b\nc""#);
}

#[test]
fn provider_keys_are_secrets_and_debug_output_omits_them() {
    let settings = load(json!({ "providers": { "openai": { "apiKey": "hunter22" } } }));
    assert_eq!(settings.secrets(), [Secret::new("hunter22")]);
    assert!(!format!("{settings:?}").contains("hunter22"));
}
