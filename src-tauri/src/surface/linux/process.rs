//! Measures a view's web process from outside.
//!
//! WebKit's own memory limit is a timer inside that process, which a busy script never lets run.

use std::fs;

type Pid = u32;

/// The processes that one webview started: its web process, or the sandbox around it.
#[derive(Default)]
pub struct Processes(Vec<Pid>);

impl Processes {
    /// WebKit does not name a webview's process, but it starts it at once, from the calling thread.
    pub fn started_by(start: impl FnOnce()) -> Self {
        let of_this_thread = || children("/proc/thread-self");
        let before = of_this_thread();
        start();
        Self(of_this_thread().into_iter().filter(|pid| !before.contains(pid)).collect())
    }

    /// In bytes, leaving out files that the system can read again.
    pub fn memory(&self) -> u64 {
        self.0.iter().copied().map(web_process_memory).sum()
    }
}

fn web_process_memory(pid: Pid) -> u64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let field = |name| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    if !field("Name:").is_some_and(|name| name.starts_with("WebKitWeb")) {
        let inside = children(&format!("/proc/{pid}/task/{pid}"));
        return inside.into_iter().map(web_process_memory).sum();
    }
    let kibibytes = |name| field(name)?.strip_suffix(" kB")?.parse::<u64>().ok();
    ["RssAnon:", "RssShmem:", "VmSwap:"].into_iter().filter_map(kibibytes).sum::<u64>() * 1024
}

fn children(thread: &str) -> Vec<Pid> {
    let list = fs::read_to_string(format!("{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}
