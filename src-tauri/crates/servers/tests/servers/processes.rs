//! Finding, starting, watching and ending programs.

use std::{env, fs, path::Path};

use serde_json::Map;

use crate::support::*;

/// A launcher and its children, none of which heeds the end of input or SIGTERM. One of them
/// leaves the process group, and one its parent too, as a daemon does.
async fn stubborn() -> Value {
    let server = Fixture::new(json!({})).await.command_line();
    let child = |name| format!("sh -c 'echo $$ > {name}.pid; exec sleep 600' &");
    let [near, far, daemon] = ["near", "far", "daemon"].map(child);
    shell(&format!(
        "trap '' TERM; echo $$ > launcher.pid; {near} setsid {far} (setsid {daemon}); \
         until [ -s near.pid -a -s far.pid -a -s daemon.pid ]; do sleep 0.02; done; {server}; sleep 600"
    ))
}

fn lives(name: &str) -> bool {
    let pid = fs::read_to_string(format!("{name}.pid")).unwrap();
    let stat = fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
    stat.is_ok_and(|stat| !stat.contains(") Z "))
}

fn survivors() -> usize {
    ["launcher", "near", "far", "daemon"].into_iter().filter(|name| lives(name)).count()
}

#[test]
fn no_process_outlives_a_shutdown() {
    sandboxed(async {
        let app = App::connect(stubborn().await).await;
        assert_eq!(survivors(), 4);
        app.servers.shutdown().await;
        until("all to end", || survivors() == 0).await;
    });
}

#[test]
fn no_process_outlives_an_application_that_is_killed() {
    const VICTIM: &str = "VITRINE_TEST_VICTIM";
    sandboxed(async {
        if env::var_os(VICTIM).is_some() {
            let _app = App::connect(stubborn().await).await;
            fs::write("connected", "").unwrap();
            return std::future::pending().await;
        }
        let mut again = tokio::process::Command::new(env::current_exe().unwrap());
        let mut victim = again.args(env::args().skip(1)).env(VICTIM, "1").spawn().unwrap();
        until("the server", || Path::new("connected").exists()).await;
        assert_eq!(survivors(), 4);
        victim.kill().await.unwrap();
        until("all to end", || survivors() == 0).await;
    });
}

#[test]
fn a_daemon_that_can_open_windows_or_has_a_terminal_is_spared_as_the_user_may_work_in_it() {
    sandboxed(async {
        let server = Fixture::new(json!({})).await.command_line();
        let with_daemon = |name: &str, variables: &str| {
            shell(&format!(
                "({variables} setsid sh -c 'echo $$ > {name}.pid; exec sleep 600' &); \
                 until [ -s {name}.pid ]; do sleep 0.02; done; exec {server}"
            ))
        };
        let browser = App::connect(with_daemon("browser", "LD_PRELOAD=libX11.so.6")).await;
        let in_terminal = r#"python3 -c 'import os, pty, sys; os.setsid(); os.execvp("sh", sys.argv[2:]) if pty.fork()[0] == 0 else os.wait()'"#;
        let tmux = App::connect(with_daemon("tmux", in_terminal)).await;
        let plain = App::connect(with_daemon("plain", "trap '' TERM;")).await;
        browser.servers.shutdown().await;
        tmux.servers.shutdown().await;
        plain.servers.shutdown().await;
        until("the other to be killed", || !lives("plain")).await;
        assert!(lives("browser") && lives("tmux"));
    });
}

#[test]
fn a_dead_server_shows_its_last_words_and_comes_back_with_its_subscriptions() {
    sandboxed(async {
        let fixture = Fixture::new(json!({})).await;
        let once =
            App::new(Options { restart: false, ..options() }, json!({ "it": fixture.entry }));
        let answer = once.call("die", json!({ "words": "out of tea\n" })).await;
        let reason = "The server exited with code 3.".to_owned();
        assert_eq!(unanswered(answer), reason);
        let failed = ServerStatus::Failed { reason, stderr: "out of tea".into(), retrying: false };
        assert_eq!(once.server().status, failed);
        assert!(once.tools().is_empty());
        not_sent(once.call("echo", json!({})).await);

        let app = fixture.connect().await;
        app.request("resources/subscribe", json!({ "uri": "note://a" })).await.unwrap();
        unanswered(app.call("die", json!({})).await);
        until("the renewal", || fixture.received("resources/subscribe").len() == 2).await;
        until("the tools", || app.tools().len() == 3).await;
    });
}

#[test]
fn a_server_that_never_starts_is_left_alone_after_five_tries() {
    sandboxed(async {
        let app = App::start(shell("echo >> starts; exit 1")).await;
        while matches!(app.server().status, ServerStatus::Failed { retrying: true, .. }) {
            // A request cuts the back-off short.
            not_sent(app.call("echo", json!({})).await);
        }
        assert_eq!(fs::read("starts").unwrap().len(), 5);
        app.servers.restart("it");
        app.servers.settled().await;
        assert!(fs::read("starts").unwrap().len() > 5);
    });
}

#[test]
fn a_slow_start_is_still_a_start() {
    sandboxed(async {
        let server = Fixture::new(json!({})).await.command_line();
        let script =
            format!("echo Downloading >&2; until [ -e done ]; do sleep 0.05; done; {server}");
        let app = App::new(options(), json!({ "it": shell(&script) }));
        let early = app.begin("echo", json!({}));
        until("its output", || app.log().contains("Downloading")).await;
        assert_eq!(app.server().status, ServerStatus::Starting);
        fs::write("done", "").unwrap();
        early.answer.await.unwrap().unwrap();
    });
}

#[test]
fn a_server_gets_a_basic_environment_and_its_own() {
    let ours = [
        ("OPENAI_API_KEY", "ours"),
        ("WEBKIT_DISABLE_DMABUF_RENDERER", "1"),
        ("APPDIR", "/bundle"),
        ("PYTHONHOME", "/bundle/usr"),
        ("XDG_DATA_DIRS", "/bundle/usr/share:/usr/share"),
        ("https_proxy", "http://proxy.test"),
        ("LC_TIME", "C"),
    ];
    sandboxed_with(&ours, async {
        fs::create_dir("work").unwrap();
        let mut entry = Fixture::new(json!({})).await.entry_with("env", json!({ "MINE": "é" }));
        entry["cwd"] = json!("~/work");
        let about = App::connect(entry).await.call("about", json!({})).await.unwrap();
        assert_eq!(about["cwd"], json!(fs::canonicalize("work").unwrap()));
        let env = &about["env"];
        for hidden in ["OPENAI_API_KEY", "WEBKIT_DISABLE_DMABUF_RENDERER", "APPDIR", "PYTHONHOME"] {
            assert!(env[hidden].is_null(), "{hidden}");
        }
        let given = ["MINE", "XDG_DATA_DIRS", "https_proxy", "LC_TIME"].map(|name| &env[name]);
        assert_eq!(given, ["é", "/usr/share", "http://proxy.test", "C"]);
        assert_eq!(env["HOME"], env::var("HOME").unwrap());
    });
}

#[test]
fn a_desktop_launch_finds_what_a_terminal_would() {
    sandboxed_with(&[("SHELL", "/bin/bash"), ("TERM", "dumb")], async {
        let server = Fixture::new(json!({})).await.command_line();
        let path = env::var("PATH").unwrap();
        let profile = "echo Welcome; case $- in *i*) PATH=$HOME/managed:$PATH;; esac";
        fs::write(".bash_profile", profile).unwrap();
        // The system has a `cat` too, as it may have an older `npx`.
        for command in ["launcher", "cat"] {
            write_script(&format!("managed/{command}"), &format!("PATH='{path}' exec {server}"));
        }
        write_script("./indirect", "exec launcher");
        for command in ["launcher", "cat", "./indirect"] {
            App::connect(json!({ "command": command })).await;
        }

        let missing = App::start(json!({ "command": "no-such-launcher" })).await;
        assert_contains(missing.failure(), "\"no-such-launcher\" was not found. Looked in: ");
        assert_contains(missing.failure(), "/managed, ");
        assert_contains(
            App::start(json!({ "command": "./.bash_profile" })).await.failure(),
            "not an executable",
        );
        let lost = App::start(json!({ "command": "cat", "cwd": "/no/such" })).await;
        assert_contains(lost.failure(), "/no/such does not exist");
    });
}

#[test]
fn a_login_shell_that_hangs_is_not_waited_for() {
    sandboxed_with(&[("SHELL", "./stuck"), ("TERM", "dumb")], async {
        write_script("./stuck", "exec sleep 600");
        let found = Fixture::new(json!({})).await.entry;
        let app = App::new(options(), json!({ "it": { "command": "nowhere" }, "found": found }));
        app.servers.settled().await;
        assert_contains(app.failure(), "./stuck did not start within 5 s");
        assert_eq!(app.servers.get("found").unwrap().status, ServerStatus::Ok);
    });
}

#[test]
fn the_command_vitrine_is_the_running_executable() {
    sandboxed(async {
        let app = App::start(json!({ "command": "vitrine", "args": ["--list"] })).await;
        assert_contains(app.log(), "the_command_vitrine_is_the_running_executable: test");
    });
}

#[test]
fn thirty_servers_some_dead_mute_or_noisy_leave_the_rest_working() {
    sandboxed(async {
        let good = Fixture::new(json!({})).await;
        let loud = shell(&format!("yes noise >&2 & exec {}", good.command_line()));
        let mute_port = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let kinds = [
            ("good", good.entry.clone()),
            ("loud", loud),
            ("dead", shell("echo broken >&2; exit 1")),
            ("missing", json!({ "command": "/no/such" })),
            ("refusing", json!({ "url": "http://127.0.0.1:3999/mcp" })),
            ("endless", shell("exec cat /dev/zero")),
            ("mute", shell("exec sleep 600")),
            ("mute-port", json!({ "url": format!("http://{}", mute_port.local_addr().unwrap()) })),
            ("babbling", shell("exec yes noise")),
            ("chatty", shell(r#"exec yes '{"jsonrpc":"2.0","method":"notifications/message"}'"#)),
        ];
        let copies = |(kind, entry): &(&str, Value)| {
            [1, 2, 3].map(|n| (format!("{kind}-{n}"), entry.clone()))
        };
        let app = App::new(options(), kinds.iter().flat_map(copies).collect::<Map<_, _>>().into());
        let names = Vec::from_iter(app.servers.all().iter().map(|it| it.settings.name.clone()));
        let status = |name| app.servers.get(name).unwrap().status.clone();
        assert_eq!(names.len(), 30);
        for name in &names[..6] {
            let call = json!({ "name": "echo", "arguments": { "from": name } });
            let answer = app.servers.request(name, "tools/call", call, Default::default()).await;
            assert_eq!(answer.unwrap()["from"], *name);
        }
        for name in &names[6..18] {
            until(name, || matches!(status(name), ServerStatus::Failed { .. })).await;
        }
        for name in &names {
            assert!(app.servers.log(name).len() <= 1000);
        }
        assert_eq!(status("mute-1"), ServerStatus::Starting);
        app.servers.shutdown().await;
        let programs = || {
            fs::read_dir("/proc")
                .unwrap()
                .flat_map(|it| fs::read_to_string(it.unwrap().path().join("comm")))
        };
        until("all to end", || {
            !programs().any(|name| ["node\n", "yes\n", "sleep\n", "cat\n"].contains(&&*name))
        })
        .await;
    });
}

#[test]
fn a_server_past_the_ration_starts_only_when_rationing_ends() {
    sandboxed(async {
        let app = App::new(options(), json!({}));
        let server = shell(&Fixture::new(json!({})).await.command_line());
        app.servers.ration_starts(1);
        app.servers.apply(&settings(json!({ "it": server })));
        app.servers.settled().await;
        app.servers.apply(&settings(json!({ "it": server, "late": shell("touch started") })));
        app.request("ping", json!({})).await.unwrap();
        assert_eq!(app.servers.get("late").unwrap().status, ServerStatus::Starting);
        assert!(!Path::new("started").exists());
        app.servers.end_rationing();
        until("its start", || Path::new("started").exists()).await;
    });
}
