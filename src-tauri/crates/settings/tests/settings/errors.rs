use serde_json::json;

use crate::support::*;

fn error(text: impl AsRef<[u8]>) -> String {
    let scratch = Scratch::empty();
    scratch.write("settings.json", text);
    scratch.file.load().unwrap_err().to_string()
}

#[test]
fn an_error_gives_file_line_column_and_cause() {
    for (text, expected) in [
        ("{\n  \"a\": 1\n  \"b\": 2\n}", "settings.json:2:9: Expected comma"),
        ("\u{feff}{\"é\": “x”}", "settings.json:1:7: Unexpected token; use straight quotes"),
        (r#"{"cwd": "C:\Users"}"#, "each backslash"),
        ("{\"servers\": {},\n \"servers\": {}}", "settings.json:2:2: \"servers\" appears twice"),
        ("{}\n{}", "settings.json:2:1:"),
        ("[]", "settings.json:1:1: the file must be an object"),
        (
            "{\"servers\": {\"a\": {\"command\": \"x\", \"args\": [\n  \"y\", {}]}}}",
            "settings.json:2:8: \"servers.a.args.1\" must be text",
        ),
    ] {
        assert_contains(error(text), expected);
    }
}

#[test]
fn a_server_that_cannot_be_understood_is_explained() {
    for (entry, expected) in [
        (json!({}), "needs a \"command\" or a \"url\""),
        (json!({ "comand": "x" }), "did you mean \"command\"?"),
        (json!({ "command": "x", "url": "https://a.test" }), "has both"),
        (json!({ "command": "x", "type": "http" }), "needs a \"url\""),
        (json!({ "command": "x", "type": "stido" }), "did you mean \"stdio\"?"),
        (json!({ "command": [] }), "empty"),
        (json!({ "command": "x", "args": "-y z" }), "must be a list"),
        (json!({ "command": "x", "disabled": "maybe" }), "must be true or false"),
        (json!({ "command": "x", "timeout": -1 }), "more than 0"),
        (json!({ "url": "localhost:3000/mcp" }), "must begin with https:// or http://"),
        (json!({ "url": "https://a.test", "serverUrl": "https://b.test" }), "keep one"),
        (json!({ "url": "https://a.test", "headers": { "X Key": "1" } }), "no header can have"),
        (json!({ "url": "https://a.test", "oauth": { "callbackPort": 70000 } }), "too large"),
        (json!({ "mcpServers": { "inner": { "command": "x" } } }), "move them up a level"),
    ] {
        assert_contains(error(one_server(entry).to_string()), expected);
    }
}

#[test]
fn other_faults_are_explained() {
    let entry = json!({ "command": "x" });
    for (file, expected) in [
        (
            json!({ "servers": { "a": entry }, "mcpServers": { "a": entry } }),
            "name of an earlier server",
        ),
        (json!({ "policy": "strcit" }), "did you mean \"strict\"?"),
        (json!({ "model": "gpt" }), "provider/model"),
        (json!({ "providers": { "a": {} } }), "needs a \"kind\""),
        (json!({ "providers": { "a": { "kind": "antropic" } } }), "did you mean \"anthropic\"?"),
        (json!({ "providers": { "a": { "kind": "openai-compatible" } } }), "needs a \"baseUrl\""),
        (
            json!({ "providers": { "openai": { "bseUrl": "http://a.test" } } }),
            "did you mean \"baseUrl\"?",
        ),
        (
            json!({ "providers": { "openai": { "url": "http://a.test" } } }),
            "did you mean \"baseUrl\"?",
        ),
    ] {
        assert_contains(error(file.to_string()), expected);
    }
}

#[test]
fn a_file_that_is_missing_huge_or_not_utf8_is_named_with_the_cause() {
    assert_contains(
        Scratch::empty().file.load().unwrap_err().to_string(),
        "settings.json: cannot read",
    );
    assert_contains(error(b"{\0}\0"), "not UTF-8");
    assert_contains(error(b"{\"a\": \"caf\xe9\"}"), "not UTF-8");
    assert_contains(error(vec![b' '; (32 << 20) + 1]), "larger than 32 MB");
    assert_contains(error("[".repeat(100_000)), "nesting");
}

#[test]
fn a_likely_slip_gets_a_warning() {
    for (file, expected) in [
        (
            json!({ "mcpServer": {} }),
            "settings.json:1:2: \"mcpServer\" is not a setting; did you mean \"mcpServers\"?",
        ),
        (one_server(json!({ "command": "x", "arg": [] })), "did you mean \"args\"?"),
        (one_server(json!({ "command": "x", "disable": true })), "did you mean \"disabled\"?"),
        (json!({ "files": { "command": "x" } }), "go inside \"mcpServers\""),
        (json!({ "providers": { "ollama": {} }, "model": "olama/x" }), "did you mean \"ollama\"?"),
    ] {
        assert_contains(load(file).warnings.concat(), expected);
    }
}

#[test]
fn other_hosts_keys_pass_in_silence() {
    let settings = load(json!({
        "$schema": "x", "inputs": [], "globalShortcut": "", "preferences": {},
        "mcpServers": { "a": {
            "command": "x", "autoApprove": [], "alwaysAllow": [], "description": "", "name": "", "trust": true,
            "dev": {}, "gallery": true, "version": "1", "tools": ["*"], "isActive": true, "source": "custom",
        } },
    }));
    assert_eq!((names(&settings), &settings.warnings), (vec!["a"], &vec![]));
}

#[test]
fn an_empty_file_gets_a_warning() {
    assert_contains(&load("\n").warnings[0], "the file is empty");
    assert!(load("{}").warnings.is_empty());
}
