use std::time::Duration;

use serde_json::json;
use vitrine_settings::*;

use crate::support::*;

fn import_all(scratch: &Scratch, source: ImportSource) -> Settings {
    let preview = scratch.file.preview_import(&source).unwrap();
    let names = preview.into_iter().map(|server| server.name).collect();
    scratch.file.edit(Edit::ImportServers { source, names }).unwrap();
    scratch.load()
}

fn import_file(name: &str, text: impl ToString) -> (Scratch, Settings) {
    let scratch = Scratch::with("{}");
    let path = scratch.write(name, text.to_string());
    let settings = import_all(&scratch, ImportSource::File { path });
    (scratch, settings)
}

#[test]
fn a_preview_shows_commands_clashes_and_problems_and_only_the_chosen_are_added() {
    let scratch = Scratch::with(one_server(json!({ "command": "mine" })));
    let before = scratch.text();
    let theirs = json!({ "mcpServers": {
        "one": { "command": "theirs" },
        "two": { "command": "npx", "args": ["--token", "hunter22"], "autoApprove": ["x"] },
        "bad": { "args": [] },
    } });
    let source = ImportSource::File {
        path: scratch.write("claude_desktop_config.json", theirs.to_string()),
    };
    let preview = scratch.file.preview_import(&source).unwrap();
    let rows: Vec<_> = preview
        .iter()
        .map(|row| (row.summary.as_str(), row.exists, row.problem.is_some()))
        .collect();
    assert_eq!(
        rows,
        [("theirs", true, false), ("npx --token •••", false, false), ("", false, true)]
    );

    let import = |names: &[&str]| {
        let names = names.iter().map(ToString::to_string).collect();
        scratch.file.edit(Edit::ImportServers { source: source.clone(), names })
    };
    for refused in ["one", "bad", "absent"] {
        assert_contains(import(&["two", refused]).unwrap_err().to_string(), refused);
        assert_eq!(scratch.text(), before);
    }
    import(&["two"]).unwrap();
    assert_eq!(names(&scratch.load()), ["one", "two"]);
    assert_contains(scratch.text(), "autoApprove");
}

#[test]
fn a_block_is_found_however_much_of_the_readme_was_copied() {
    for text in [
        r#"{"mcpServers": {"a": {"command": "x"}}}"#,
        "```json\n{\"mcp\": {\"servers\": {\"a\": {\"command\": \"x\"}}}}\n```\n",
        r#""mcpServers": {"a": {"command": "x"}}"#,
        r#"{"a": {"command": "x"}}"#,
        r#"  "a": {"command": "x"}, // mine"#,
        "extensions:\n  a:\n    cmd: x\n",
    ] {
        let settings = import_all(&Scratch::with("{}"), ImportSource::Text { text: text.into() });
        assert_eq!(
            (names(&settings), settings.servers[0].summary.as_str()),
            (vec!["a"], "x"),
            "{text}"
        );
    }
}

#[test]
fn a_source_with_no_usable_servers_is_explained() {
    for (text, expected) in [
        ("{}", "no servers found"),
        ("\n{\"servers\": {", "pasted text:2:"),
        (r#"{"command": "x"}"#, "no name"),
        ("extensions:\n  a: [\n", "pasted text:2:7:"),
    ] {
        let error = Scratch::empty()
            .file
            .preview_import(&ImportSource::Text { text: text.into() })
            .unwrap_err();
        assert_contains(error.to_string(), expected);
    }
}

#[test]
fn a_projects_servers_keep_their_folder() {
    for file in ["shop/.vscode/mcp.json", "shop/.cursor/mcp.json", "shop/.mcp.json"] {
        let scratch = Scratch::with("{}");
        scratch.write("shop/.env", "A=1");
        let entry = json!({ "command": "node", "args": ["${workspaceFolder}"], "envFile": ".env" });
        let path =
            scratch.write(file, json!({ "servers": { "a": entry }, "inputs": [] }).to_string());
        let settings = import_all(&scratch, ImportSource::File { path });
        let stdio = stdio(&settings.servers[0]);
        assert_eq!(stdio.args, [scratch.path("shop").to_str().unwrap()]);
        assert_eq!((stdio.cwd.clone(), stdio.env["A"].expose()), (Some(scratch.path("shop")), "1"));
    }
}

#[test]
fn claude_codes_projects_are_included_without_losing_a_clashing_name() {
    let docs = json!({ "type": "http", "url": "https://a.test" });
    let (_scratch, settings) = import_file(
        ".claude.json",
        json!({
            "numStartups": 3,
            "mcpServers": { "docs": docs, "db": { "command": "global" } },
            "projects": {
                "/code/shop": { "mcpServers": { "docs": docs, "db": { "command": "own" } }, "disabledMcpServers": ["db"] },
                "/code/empty": { "history": [] },
            },
        }),
    );
    assert_eq!(names(&settings), ["docs", "db", "db (shop)"]);
    assert!(settings.servers[2].disabled);
    assert_eq!(stdio(&settings.servers[2]).cwd, Some("/code/shop".into()));
}

#[test]
fn gooses_extensions_are_translated() {
    let (scratch, settings) = import_file(
        "config.yaml",
        "\
GOOSE_PROVIDER: openai
extensions:
  developer: { type: builtin, name: developer, enabled: true }
  fetch:
    type: stdio
    cmd: uvx
    args: [mcp-server-fetch, --python, 3.10]
    envs: { MODE: fast }
    env_keys: [PATH]
    enabled: false
    timeout: 30
    description: null
  notes:
    type: streamable_http
    uri: https://a.test/mcp
    headers: { X-Team: blue }
",
    );
    assert_eq!(names(&settings), ["fetch", "notes"]);
    let fetch = &settings.servers[0];
    assert_eq!((fetch.disabled, fetch.timeout), (true, Duration::from_secs(30)));
    assert_eq!(fetch.summary, "uvx mcp-server-fetch --python 3.10");
    assert_eq!(stdio(fetch).env["MODE"].expose(), "fast");
    assert_contains(scratch.text(), "${env:PATH}");
    assert_eq!(remote(&settings.servers[1]).headers["X-Team"].expose(), "blue");
}

#[test]
#[cfg(target_os = "linux")]
fn only_the_host_files_that_exist_are_listed() {
    let scratch = Scratch::empty();
    scratch.write(".cursor/mcp.json", "{}");
    scratch.write(".config/goose/config.yaml", "");
    if in_environment(&[("HOME", scratch.folder.path().to_str().unwrap()), ("XDG_CONFIG_HOME", "")])
    {
        let hosts: Vec<_> = known_host_files().into_iter().map(|file| file.host).collect();
        assert_eq!(hosts, ["Cursor", "Goose"]);
    }
}
