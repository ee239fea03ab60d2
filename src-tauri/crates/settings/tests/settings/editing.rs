use std::{fs, thread};

use serde_json::{Value, json};
use vitrine_settings::*;

use crate::support::*;

const COMMENTED: &str = "\u{feff}// top\r\n{\r\n\t\"theirs\": 1.10, // kept\r\n\t\"servers\": {\r\n\t\t// first\r\n\t\t\"a\": {\r\n\t\t\t\"command\": \"x\",\r\n\t\t},\r\n\t},\r\n}\r\n";

pub fn add(name: &str, command_or_url: &str) -> Value {
    json!({ "type": "addServer", "name": name, "commandOrUrl": command_or_url, "values": [] })
}

#[test]
fn an_edit_touches_only_its_own_text_and_leaves_a_backup() {
    let scratch = Scratch::with(COMMENTED);
    scratch.edit(json!({ "type": "setServerDisabled", "name": "a", "disabled": true }));
    let expected = COMMENTED.replace("\"x\",\r\n", "\"x\",\r\n\t\t\t\"disabled\": true,\r\n");
    assert_eq!(scratch.text(), expected);
    assert_eq!(fs::read_to_string(scratch.path("settings.json.bak")).unwrap(), COMMENTED);

    scratch.edit(add("b", "y"));
    assert!(!scratch.text().contains("mcpServers"));
    scratch.edit(json!({ "type": "removeServer", "name": "b" }));
    assert_eq!(scratch.text(), expected);
}

#[test]
fn the_first_run_file_keeps_its_comments_through_edits() {
    let scratch = Scratch::empty();
    scratch.file.create_if_missing().unwrap();
    let before = scratch.text();
    scratch.edit(json!({ "type": "setProvider", "name": "home", "kind": "ollama" }));
    scratch.edit(json!({ "type": "setModel", "model": "home/small" }));
    scratch.edit(json!({ "type": "setPolicy", "policy": "strict" }));
    assert_eq!(scratch.load().model.unwrap().model, "small");
    scratch.edit(json!({ "type": "removeProvider", "name": "home" }));
    scratch.edit(json!({ "type": "removeServer", "name": "demo" }));
    assert_eq!(scratch.load(), Settings { policy: PolicyChoice::Strict, ..Settings::default() });
    for comment in before.lines().filter(|line| line.trim().starts_with("//")) {
        assert_contains(scratch.text(), comment);
    }
}

#[test]
fn a_server_is_added_from_a_command_line_or_a_url() {
    let scratch = Scratch::with("");
    scratch.edit(add(" files ", "DEBUG=1 npx -y 'my server' --url=https://a.test"));
    let mut remote_edit = add("orders", "https://a.test/mcp?a=b");
    remote_edit["values"] = json!([
        { "name": "X-Team", "value": "blue", "secret": false },
        { "name": "X-Key", "value": "${VITRINE_UNSET:-k}", "secret": true },
    ]);
    scratch.edit(remote_edit);
    let settings = scratch.load();
    assert_eq!(names(&settings), ["files", "orders"]);
    assert_eq!(stdio(&settings.servers[0]).args, ["-y", "my server", "--url=https://a.test"]);
    assert_eq!(stdio(&settings.servers[0]).env["DEBUG"].expose(), "1");
    let headers: Vec<_> =
        remote(&settings.servers[1]).headers.values().map(Secret::expose).collect();
    assert_eq!(headers, ["k", "blue"]);
}

#[test]
fn a_refused_edit_says_why_and_writes_nothing() {
    let scratch = Scratch::with(COMMENTED);
    for (edit, expected) in [
        (add("a", "y"), "already a server"),
        (add("", "y"), "needs a name"),
        (add("b", " "), "enter a command"),
        (add("b", "y 'open"), "quote"),
        (add("b", "cd x && y"), "no shell"),
        (add("b", "ftp://a.test"), "must begin with https://"),
        (json!({ "type": "removeServer", "name": "b" }), "no server named"),
        (json!({ "type": "removeProvider", "name": "b" }), "no provider named"),
        (json!({ "type": "setModel", "model": "gpt" }), "provider/model"),
        (json!({ "type": "setPolicy", "policy": "lax" }), "must be \"default\""),
        (json!({ "type": "setProvider", "name": "b", "kind": "openai-compatible" }), "baseUrl"),
    ] {
        assert_contains(scratch.try_edit(edit).unwrap_err(), expected);
        assert_eq!(scratch.text(), COMMENTED);
    }
}

#[test]
fn a_broken_file_is_written_only_by_an_edit_that_mends_it() {
    for broken in ["{\n\"servers\": {", "{\n\"servers\": {\"a\": {}}}", "\n[1]"] {
        let scratch = Scratch::with(broken);
        assert_contains(scratch.try_edit(add("b", "y")).unwrap_err(), "settings.json:2:");
        assert_eq!(scratch.text(), broken);
    }
    let scratch = Scratch::with(one_server(json!({})));
    scratch.edit(json!({ "type": "removeServer", "name": "one" }));
    assert_eq!(scratch.load().servers, []);
}

#[test]
fn edits_follow_the_files_own_spelling() {
    let scratch = Scratch::with(one_server(
        json!({ "command": "x", "enabled": false, "disabled_tools": "a" }),
    ));
    scratch.edit(json!({ "type": "setServerDisabled", "name": "one", "disabled": false }));
    scratch
        .edit(json!({ "type": "setToolDisabled", "server": "one", "tool": "b", "disabled": true }));
    let expected =
        one_server(json!({ "command": "x", "enabled": true, "disabled_tools": ["a", "b"] }));
    assert_eq!(serde_json::from_str::<Value>(&scratch.text()).unwrap(), expected);
}

#[test]
fn a_key_stays_with_its_host() {
    let entry = json!({ "kind": "openai-compatible", "baseUrl": "https://a.test/v1", "apiKey": "k", "maxTokens": 9 });
    let scratch = Scratch::with(json!({ "providers": { "p": entry } }));
    let moved_to = |url: &str| {
        scratch.edit(json!({ "type": "setProvider", "name": "p", "kind": "openai-compatible", "baseUrl": url }));
        let provider = scratch.load().providers.remove(0);
        (provider.api_key.unwrap(), provider.max_tokens)
    };
    assert_eq!(moved_to("https://a.test/v2"), (Some(Secret::new("k")), Some(9)));
    assert_eq!(moved_to("https://b.test/v2"), (None, Some(9)));
}

#[test]
fn edits_made_at_once_all_land() {
    let scratch = &Scratch::with("{}");
    thread::scope(|threads| {
        for number in 0..8 {
            threads.spawn(move || scratch.edit(add(&number.to_string(), "x")));
        }
    });
    assert_eq!(scratch.load().servers.len(), 8);
}

#[test]
#[cfg(unix)]
fn links_and_permissions_survive_and_a_read_only_file_is_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::empty();
    let target = scratch.write("dotfiles/vitrine.json", "{}");
    symlink("dotfiles/vitrine.json", scratch.file.path()).unwrap();
    fs::set_permissions(&target, PermissionsExt::from_mode(0o640)).unwrap();
    scratch.edit(add("a", "x"));
    assert!(scratch.file.path().is_symlink());
    assert_contains(fs::read_to_string(&target).unwrap(), "\"a\"");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    fs::set_permissions(&target, PermissionsExt::from_mode(0o440)).unwrap();
    assert_contains(scratch.try_edit(add("b", "x")).unwrap_err(), "read-only");
}
