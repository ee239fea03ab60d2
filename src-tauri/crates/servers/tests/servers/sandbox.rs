//! Each test runs in a process of its own, with a bare environment, an empty home as its working
//! folder, its own process IDs and a network that has only loopback. Some servers listen on all
//! interfaces, and no test may reach the user's keychain.

use std::{any::type_name_of_val, env, process::Command, time::Duration};

const INSIDE: &str = "VITRINE_TEST_SANDBOX";

pub fn sandboxed(test: impl Future<Output = ()>) {
    sandboxed_with(&[], test);
}

pub fn sandboxed_with(variables: &[(&str, &str)], test: impl Future<Output = ()>) {
    if env::var_os(INSIDE).is_some() {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let limited = async { tokio::time::timeout(Duration::from_secs(240), test).await };
        return runtime.block_on(limited).expect("the test did not end");
    }
    let name = type_name_of_val(&test).trim_end_matches("::{{closure}}");
    let home = tempfile::tempdir().unwrap();
    let output = Command::new("bwrap")
        .args(["--dev-bind", "/", "/", "--proc", "/proc"])
        .args(["--unshare-net", "--unshare-pid", "--die-with-parent"])
        .arg(env::current_exe().unwrap())
        .args(["--exact", name.split_once("::").unwrap().1, "--nocapture"])
        .current_dir(&home)
        .env_clear()
        .env(INSIDE, "1")
        .env("HOME", home.path())
        .env("PATH", env::var_os("PATH").unwrap())
        .env("TERM", "xterm")
        .env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/bus", home.path().display()))
        .envs(variables.iter().copied())
        .output()
        .expect("these tests need bubblewrap");
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
}
