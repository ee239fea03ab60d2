//! Each test has a session bus of its own or none, so the user's keychain is never touched.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::{Value, json};
use vitrine_settings::*;

use crate::{editing::add, support::*};

fn add_with_secret() -> Value {
    let mut edit = add("a/{b}", "x");
    edit["values"] = json!([{ "name": "PLAIN_NAME", "value": "hunter22", "secret": true }]);
    edit
}

const PASTED: &str = r#""my server": {
    "command": "npx",
    "args": ["--token", "first secret", "postgres://me:second-secret@db.test/x", "--port", 1],
    "env": { "API_KEY": "third secret", "KEY_FILE": "/k", "A": "ghp_fourthsecret0000", "MODE": "plain" }
},
"line": { "command": "npx thing --api-key=fifth-secret" },
"remote": {
    "url": "https://a.test/mcp?token=sixth-secret&page=1",
    "auth": "oauth2",
    "headers": { "Authorization": "Bearer seventh-secret", "X-Key": "${KEY:-none}" }
}"#;

fn paste() -> Value {
    let source = json!({ "type": "text", "text": PASTED });
    json!({ "type": "importServers", "source": source, "names": ["my server", "line", "remote"] })
}

fn set_key(key: &str) -> Value {
    json!({ "type": "setProvider", "name": "p", "kind": "openai", "apiKey": key })
}

#[test]
fn with_no_keychain_a_secret_is_refused_and_a_variable_is_offered() {
    let scratch =
        Scratch::with(one_server(json!({ "command": "x", "env": { "A": "${keychain:a}" } })));
    let no_bus = format!("unix:path={}", scratch.path("no-bus").display());
    if !in_environment(&[("DBUS_SESSION_BUS_ADDRESS", &no_bus)]) {
        return;
    }
    let before = scratch.text();
    let at_load = scratch.load().servers.remove(0).transport.unwrap_err();
    let at_edits = [add_with_secret(), set_key("hunter22"), paste(), add("b", "TOKEN=hunter22 x")]
        .map(|edit| scratch.try_edit(edit).unwrap_err());
    for error in at_edits.iter().chain([&at_load]) {
        assert_contains(error, "no keychain is available");
        assert_contains(error, "${env:NAME}");
    }
    assert_eq!(scratch.text(), before);
    scratch.edit(set_key("${env:KEY}"));
    assert_contains(scratch.text(), "${env:KEY}");
}

#[test]
#[ignore = "needs dbus-run-session and gnome-keyring"]
fn secrets_live_in_a_real_keychain_for_as_long_as_the_file_needs_them() {
    const WITH_KEYRING: &str =
        "printf test | gnome-keyring-daemon --unlock --components=secrets && exec \"$@\"";
    let scratch = Scratch::with("{}");
    let home = scratch.folder.path().to_str().unwrap();
    let variables = ["HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "GNOME_KEYRING_CONTROL"]
        .map(|name| (name, home));
    if !under(&["dbus-run-session", "--", "sh", "-c", WITH_KEYRING, "sh"], &variables) {
        return;
    }
    let keychain = Keychain::new(scratch.folder.path());
    keychain.set("mine", &Secret::new("kept")).unwrap();
    assert_eq!(Keychain::new(&scratch.path("other")).get("mine").unwrap(), None);
    keychain.delete("never set").unwrap();

    scratch.edit(paste());
    let text = scratch.text();
    assert!(!text.contains("secret"), "{text}");
    for kept in ["plain", "/k", "oauth2", "${KEY:-none}", "&page=1"] {
        assert_contains(&text, kept);
    }
    let transports = |settings: Settings| -> Vec<_> {
        settings.servers.into_iter().map(|server| server.transport.unwrap()).collect()
    };
    let as_written = load(format!(r#"{{ "mcpServers": {{ {PASTED} }} }}"#));
    assert_eq!(transports(scratch.load()), transports(as_written));
    scratch.write("settings.json", "{}");

    scratch.edit(add_with_secret());
    scratch.edit(set_key("first key"));
    scratch.edit(set_key("second key"));
    assert!(!scratch.text().contains("hunter22") && !scratch.text().contains(" key"));
    assert_eq!(scratch.load().secrets(), ["second key", "hunter22"].map(Secret::new));

    let set_mode =
        |mode| fs::set_permissions(scratch.file.path(), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0o400);
    scratch.try_edit(set_key("third key")).unwrap_err();
    assert_eq!(scratch.load().providers[0].api_key, Ok(Some(Secret::new("second key"))));
    set_mode(0o600);

    let with_references = scratch.text();
    scratch.edit(json!({ "type": "removeServer", "name": "a/{b}" }));
    scratch.edit(set_key("${keychain:mine}"));
    scratch.edit(json!({ "type": "removeProvider", "name": "p" }));
    scratch.write("settings.json", with_references);
    let mut settings = scratch.load();
    assert_contains(settings.servers.remove(0).transport.unwrap_err(), "has no entry");
    assert_contains(settings.providers.remove(0).api_key.unwrap_err(), "has no entry");
    assert_eq!(keychain.get("mine").unwrap(), Some(Secret::new("kept")));
}
