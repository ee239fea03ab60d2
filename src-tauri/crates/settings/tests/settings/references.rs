use serde_json::json;
use vitrine_settings::*;

use crate::support::*;

#[test]
fn references_are_expanded_once() {
    if !in_environment(&[("SET", "value"), ("EMPTY", ""), ("TRICKY", "${SET}")]) {
        return;
    }
    let home = std::env::home_dir().unwrap().display().to_string();
    for (written, expected) in [
        ("${env:SET}-${SET}", "value-value"),
        ("${EMPTY}", ""),
        ("${SET:-no} ${EMPTY:-a} ${env:VITRINE_UNSET:-http://b}", "value a http://b"),
        ("${VITRINE_UNSET:-${SET}/x}", "value/x"),
        ("${TRICKY}", "${SET}"),
        ("$SET $${SET} ${1} ${a+b} ${SET", "$SET ${SET} ${1} ${a+b} ${SET"),
        ("~", &home),
        ("~/x", &format!("{home}/x")),
        ("${userHome}${/}", &format!("{home}{}", std::path::MAIN_SEPARATOR)),
        ("~other a~/b", "~other a~/b"),
    ] {
        assert_eq!(stdio(&server(json!({ "command": "x", "args": [written] }))).args, [expected]);
    }
}

#[test]
fn a_servers_own_variables_serve_its_arguments_and_headers() {
    let bridge = server(
        json!({ "command": "x", "args": ["Authorization:${AUTH}"], "env": { "AUTH": "Bearer t" } }),
    );
    assert_eq!(stdio(&bridge).args, ["Authorization:Bearer t"]);
    let direct = server(
        json!({ "url": "https://a.test", "headers": { "X-Key": "${KEY}" }, "env": { "KEY": "k\n" } }),
    );
    assert_eq!(remote(&direct).headers["X-Key"].expose(), "k");
    let extended = server(json!({ "command": "x", "env": { "PATH": "/opt:${PATH}" } }));
    assert_eq!(
        stdio(&extended).env["PATH"].expose(),
        format!("/opt:{}", std::env::var("PATH").unwrap())
    );
}

#[test]
fn what_cannot_be_resolved_fails_its_server_alone() {
    for (entry, expected) in [
        (
            json!({ "command": "x", "env": { "A": "${env:VITRINE_UNSET}" } }),
            "VITRINE_UNSET is not set",
        ),
        (
            json!({ "command": "x", "args": ["${input:token}"] }),
            "only VS Code can fill in ${input:token}",
        ),
        (json!({ "command": "x", "envFile": "absent.env" }), "absent.env: cannot read"),
        (json!({ "url": "${VITRINE_UNSET:-nowhere}" }), "must begin with https://"),
        (json!({ "url": "wss://a.test", "type": "ws" }), "WebSocket"),
        (json!({ "url": "https://a.test", "headers": { "A": "b\nc" } }), "line break"),
    ] {
        let settings = load(json!({ "servers": { "bad": entry, "good": { "command": "x" } } }));
        assert_contains(settings.servers[0].transport.as_ref().unwrap_err(), expected);
        assert_eq!(stdio(&settings.servers[1]).command, "x");
    }
}

#[test]
fn an_env_file_lies_under_env_and_counts_in_the_launch_hash() {
    let scratch = Scratch::with(one_server(
        json!({ "command": "x", "envFile": ".env", "env": { "B": "own" } }),
    ));
    scratch.write(".env", "\u{feff}# note\r\nexport A='a b$c'\r\nB=file \r\nC=last ");
    let before = scratch.load().servers.remove(0);
    let values: Vec<_> = stdio(&before).env.values().map(Secret::expose).collect();
    assert_eq!(values, ["a b$c", "own", "last"]);

    scratch.write(".env", "NODE_OPTIONS=--inspect");
    assert_ne!(scratch.load().servers[0].launch_hash, before.launch_hash);
}

fn with_env_file(text: &str) -> ServerSettings {
    let scratch = Scratch::with(one_server(json!({ "command": "x", "envFile": ".env" })));
    scratch.write(".env", text);
    scratch.load().servers.remove(0)
}

#[test]
fn an_env_files_values_arrive_as_they_were_typed() {
    for (text, value) in [
        ("A=open sesame", "open sesame"),
        ("A=pa$$word$HOME#1", "pa$$word$HOME#1"),
        (r"A=C:\Users\new", r"C:\Users\new"),
        ("  A = it's=so  # note", "it's=so"),
        ("A= # note", ""),
        ("# note\rA=1\rB=2", "1"),
        (r#"A={"a": 1}"#, r#"{"a": 1}"#),
        (r#"A="one\n\"two\" # C:\Users" # note"#, "one\n\"two\" # C:\\Users"),
        ("A=\"one\r\n\r\n# two\"\r\nB=2", "one\n\n# two"),
        ("B=b\nA=${B}/c", "b/c"),
        ("B=b\nA='${B}\\n'", "${B}\\n"),
    ] {
        assert_eq!(stdio(&with_env_file(text)).env["A"].expose(), value, "{text}");
    }
}

#[test]
fn a_fault_in_an_env_file_gives_its_line_and_not_its_text() {
    for (text, expected) in [
        ("A='1\n2'\nsesame\nB=1", ".env:3: expected NAME=value"),
        ("\nA=\"sesame\nB=1\n", ".env:2: the quote is not closed"),
        ("A='open' sesame", ".env:1: there is text after"),
        (&format!("A=sesame\n{}", "A=${A}${A}\n".repeat(64)), "longer than 1 MB"),
    ] {
        let reason = with_env_file(text).transport.unwrap_err();
        assert!(reason.contains(expected) && !reason.contains("sesame"), "{reason}");
    }
}

#[test]
fn the_workspace_is_the_folder_above_dot_vscode() {
    let scratch = Scratch::empty();
    let entry = json!({ "command": "x", "args": ["${workspaceFolderBasename}"], "cwd": "${workspaceFolder}" });
    let path = scratch.write("shop/.vscode/mcp.json", one_server(entry).to_string());
    let settings = SettingsFile::new(path, Keychain::new(scratch.folder.path())).load().unwrap();
    assert_eq!(stdio(&settings.servers[0]).args, ["shop"]);
    assert_eq!(stdio(&settings.servers[0]).cwd, Some(scratch.path("shop")));
}

#[test]
#[cfg(target_os = "linux")]
fn our_own_folder_is_never_a_workspace() {
    let scratch = Scratch::empty();
    scratch.write(
        "vitrine/settings.json",
        one_server(json!({ "command": "x", "args": ["${workspaceFolder}"] })).to_string(),
    );
    if in_environment(&[("XDG_CONFIG_HOME", scratch.folder.path().to_str().unwrap())]) {
        let paths = Paths::resolve(None, None).unwrap();
        let mut settings =
            SettingsFile::new(paths.config_file, Keychain::new(&paths.data_dir)).load().unwrap();
        assert_contains(settings.servers.remove(0).transport.unwrap_err(), "no workspace");
    }
}
