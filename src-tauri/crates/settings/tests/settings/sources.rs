use std::{
    fs,
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use serde_json::json;
use vitrine_settings::Watcher;

use crate::support::*;

#[test]
fn watch_starts_from_the_servers_folder() {
    let watched =
        |watch| server(json!({ "command": "node", "cwd": "/shop", "watch": watch })).watch;
    assert_eq!(watched(json!(["src", "/lib/*.js"])), ["/shop/src", "/lib/*.js"].map(Path::new));
    assert_eq!(watched(json!("dist")), [Path::new("/shop/dist")]);
    assert!(watched(json!(true))[0].starts_with("/shop/**"));
    assert!(watched(json!(false)).is_empty());
}

#[test]
fn a_watch_that_cannot_work_fails_its_server_with_the_reason() {
    let reason =
        |watch| server(json!({ "command": "node", "watch": watch })).transport.unwrap_err();
    assert!(reason(json!(true)).contains(r#"needs a "cwd""#));
    assert!(reason(json!("src/*.{js")).starts_with("watch: "));
}

#[test]
fn only_sources_are_noticed_even_in_a_folder_that_comes_later() {
    let root = tempfile::tempdir().unwrap();
    let write = |name: &str| {
        let file = root.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, name)).unwrap();
    };
    write("src/node_modules/a/index.js");
    let (sender, changes) = mpsc::channel();
    let patterns = ["src", "dist/**/*.html"].map(|pattern| root.path().join(pattern));
    let _watcher = Watcher::of_sources(&patterns, move || sender.send(()).unwrap_or(())).unwrap();
    let is_quiet =
        || changes.recv_timeout(Duration::from_millis(400)) == Err(RecvTimeoutError::Timeout);

    for source in ["src/main.js", "dist/deep/a.html", "dist/deep/b.html"] {
        write(source);
        changes.recv_timeout(Duration::from_secs(20)).expect(source);
        while !is_quiet() {}
    }
    [
        "src/node_modules/a/index.js",
        "src/.main.js.swp",
        "src/run.log",
        "dist/deep/a.json",
        "notes.md",
    ]
    .into_iter()
    .for_each(write);
    assert!(is_quiet());
}
