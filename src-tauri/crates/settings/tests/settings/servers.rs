use std::time::Duration;

use serde_json::json;
use vitrine_settings::*;

use crate::support::*;

#[test]
fn the_first_run_file_has_the_demo_and_never_replaces_a_file() {
    let scratch = Scratch::empty();
    let file =
        SettingsFile::new(scratch.path("new/settings.json"), Keychain::new(scratch.folder.path()));
    file.create_if_missing().unwrap();
    let settings = file.load().unwrap();
    assert_eq!((names(&settings), settings.warnings.len()), (vec!["demo"], 0));
    assert_eq!(settings.servers[0].summary, "vitrine demo-server");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&file.path().metadata().unwrap()) & 0o777,
        0o600
    );

    let broken = Scratch::with("{ broken");
    broken.file.create_if_missing().unwrap();
    assert_eq!(broken.text(), "{ broken");
}

#[test]
fn paths_are_absolute() {
    let given = Paths::resolve(Some("a.json".into()), Some("data".into())).unwrap();
    assert_eq!(given.config_file, std::env::current_dir().unwrap().join("a.json"));
    assert!(given.data_dir.is_absolute());
    assert!(Paths::resolve(None, None).unwrap().config_file.ends_with("vitrine/settings.json"));
}

#[test]
fn a_bom_comments_and_trailing_commas_are_accepted() {
    let text = "\u{feff}// a\r\n{ /* b */ \"mcpServers\": { \"//\": \"c\", \"//\": \"d\", \"a\": { \"command\": \"x\", }, }, }";
    assert_eq!(names(&load(text)), ["a"]);
    assert_eq!(Settings { warnings: Vec::new(), ..load("// nothing yet") }, Settings::default());
}

#[test]
fn servers_come_from_every_section_in_the_order_of_the_file() {
    let entry = json!({ "command": "x" });
    let settings = load(json!({
        "servers": { "z": entry, "b": entry },
        "mcp": { "servers": { "io.github.team/m": entry } },
        "mcpServers": { "a": entry },
    }));
    assert_eq!(names(&settings), ["z", "b", "io.github.team/m", "a"]);
}

#[test]
fn every_spelling_of_a_remote_server_is_read() {
    let url = "https://example.com/mcp";
    for (entry, protocol) in [
        (json!({ "url": url }), RemoteProtocol::Detect),
        (json!({ "serverUrl": url, "type": "streamable-http" }), RemoteProtocol::Detect),
        (json!({ "httpUrl": url, "transport": "streamable_http" }), RemoteProtocol::Detect),
        (
            json!({ "baseUrl": url, "type": "streamableHttp", "command": "" }),
            RemoteProtocol::Detect,
        ),
        (json!({ "uri": url, "transportType": "SSE" }), RemoteProtocol::Sse),
        (json!({ "server_url": url, "type": "remote", "transport": "sse" }), RemoteProtocol::Sse),
        (json!({ "transport": { "type": "sse", "url": url }, "oauth": true }), RemoteProtocol::Sse),
    ] {
        let server = server(entry.clone());
        assert_eq!(
            (remote(&server).url.as_str(), remote(&server).protocol),
            (url, protocol),
            "{entry}"
        );
    }
}

#[test]
fn every_spelling_of_a_command_is_read() {
    for entry in [
        json!({ "command": "npx", "args": ["-y", "a b"], "type": "stdio", "env": null, "url": "" }),
        json!({ "command": "npx -y 'a b'" }),
        json!({ "command": ["npx", "-y", "a b"], "type": "local" }),
        json!({ "cmd": "npx ", "args": ["-y", "a b"] }),
    ] {
        let server = server(entry.clone());
        assert_eq!(stdio(&server).command, "npx", "{entry}");
        assert_eq!(stdio(&server).args, ["-y", "a b"], "{entry}");
    }
}

#[test]
fn a_path_with_a_space_is_not_split() {
    let scratch = Scratch::empty();
    for path in [scratch.write("My App/run", ""), scratch.path("Not Here/run")] {
        assert_eq!(stdio(&server(json!({ "command": path }))).command, path.to_str().unwrap());
    }
}

#[test]
fn unquoted_values_reach_the_server_as_written() {
    let settings = load(
        r#"{"servers":{"a":{"command":"uv","args":[3.10,12345678901234567890123],"env":{"PORT":80,"ON":true}}}}"#,
    );
    let stdio = stdio(&settings.servers[0]);
    assert_eq!(stdio.args, ["3.10", "12345678901234567890123"]);
    assert_eq!([stdio.env["PORT"].expose(), stdio.env["ON"].expose()], ["80", "true"]);
}

#[test]
fn our_own_keys_are_read() {
    let scratch = Scratch::with(one_server(json!({
        "url": "https://example.com", "enabled": false, "views": false, "disabledTools": ["wipe"],
        "roots": "./notes", "timeout": 1.5,
        "auth": { "CLIENT_ID": "me", "clientSecret": "hush", "scope": "read write", "callbackPort": 8765 },
    })));
    let server = &scratch.load().servers[0];
    assert!(server.disabled && !server.views);
    assert_eq!(server.disabled_tools, ["wipe"]);
    assert_eq!(server.roots, [scratch.path("notes")]);
    assert_eq!(server.timeout, Duration::from_millis(1500));
    let expected = OAuthSettings {
        client_id: Some("me".into()),
        client_secret: Some(Secret::new("hush")),
        client_metadata_url: None,
        scopes: vec!["read".into(), "write".into()],
        callback_port: Some(8765),
    };
    assert_eq!(remote(server).oauth, expected);
}

#[test]
fn a_timeout_in_milliseconds_is_read_with_a_warning() {
    let settings = load(one_server(json!({ "command": "x", "timeout": 60000 })));
    assert_eq!(settings.servers[0].timeout, Duration::from_secs(60));
    assert_contains(&settings.warnings[0], "milliseconds");
}

#[test]
fn a_policy_is_a_name_or_a_path_from_the_settings_file() {
    assert_eq!(load(json!({ "policy": "strict" })).policy, PolicyChoice::Strict);
    let scratch = Scratch::with(json!({ "policy": "mine.toml" }));
    assert_eq!(scratch.load().policy, PolicyChoice::File(scratch.path("mine.toml")));
}

#[test]
fn identity_outlasts_a_token_and_the_launch_hash_does_not() {
    let pairs =
        |entry: fn(&str) -> serde_json::Value| (server(entry("first")), server(entry("second")));
    let rotations: [fn(&str) -> _; 4] = [
        |token| json!({ "command": "x", "env": { "TOKEN": token } }),
        |token| json!({ "command": "x", "args": ["--api-key", token] }),
        |token| json!({ "url": "https://a.test", "headers": { "Authorization": token } }),
        |token| json!({ "url": format!("https://a.test/mcp?token={token}") }),
    ];
    for (before, after) in rotations.map(pairs) {
        assert!(
            before.identity == after.identity && before.launch_hash != after.launch_hash,
            "{}",
            before.summary
        );
    }
    let moves: [fn(&str) -> _; 7] = [
        |word| json!({ "command": word }),
        |word| json!({ "command": "npx", "args": ["-y", word] }),
        |word| json!({ "command": "npx", "args": [format!("{word}0123456789abcdefghij")] }),
        |word| json!({ "command": "x", "cwd": format!("/{word}") }),
        |word| json!({ "url": format!("https://token:x@{word}0123456789abcdefghij/") }),
        |word| json!({ "url": format!("https://a.test/{word}") }),
        |word| json!({ "url": "https://${HOST}/", "env": { "HOST": word } }),
    ];
    for (before, after) in moves.map(pairs) {
        assert!(
            before.identity != after.identity && before.launch_hash != after.launch_hash,
            "{}",
            before.summary
        );
    }
}

#[test]
fn hashes_ignore_what_does_not_change_the_launch() {
    let plain = server(json!({ "command": "x", "env": { "A": "1", "B": "2" } }));
    let dressed = server(
        json!({ "env": { "B": "2", "A": "1" }, "cmd": "x", "views": false, "disabled": true }),
    );
    assert_eq!((&plain.identity, &plain.launch_hash), (&dressed.identity, &dressed.launch_hash));
    assert_eq!(
        server(json!({ "command": "x", "env": { "A": "${VITRINE_UNSET}" } })).identity,
        plain.identity
    );
}
