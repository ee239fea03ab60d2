//! Watches a view's process from outside.
//!
//! WebKit's own memory limit is a timer inside the web process, which a busy script never lets run.

use std::fs;

use vitrine_host::{api::SurfaceId, desktop::SurfaceEvent};
use webkit2gtk::{WebProcessTerminationReason, WebView, WebViewExt};

use crate::surface::stage;

type Pid = u32;

const PAGE_BYTES: u64 = 4096;

pub struct Processes {
    /// The web process, or the sandbox around it.
    own: Vec<Pid>,
    /// It holds the blobs and databases of all views.
    network: Option<Pid>,
}

impl Processes {
    /// WebKit does not name a webview's process, but it starts it at once, from the calling thread.
    pub fn started_by(start: impl FnOnce()) -> Self {
        let of_this_thread = || children("/proc/thread-self");
        let before = of_this_thread();
        start();
        let after = of_this_thread();
        Self {
            network: after.iter().copied().find(|pid| is_named(*pid, "WebKitNetwork")),
            own: after.into_iter().filter(|pid| !before.contains(pid)).collect(),
        }
    }

    /// In bytes, with as much of the network process as this view can have filled.
    pub fn memory(&self) -> u64 {
        let Some(pid) = self.own.iter().copied().find_map(web_process) else { return 0 };
        let shared = self.network.map_or(0, private_bytes);
        private_bytes(pid) + shared.min(bytes_ever_touched(pid).unwrap_or(0))
    }
}

pub fn report_end(id: SurfaceId, webview: &WebView) {
    webview.connect_web_process_terminated(move |_, reason| {
        let why = match reason {
            WebProcessTerminationReason::ExceededMemoryLimit => SurfaceEvent::OutOfMemory,
            _ => SurfaceEvent::Crashed,
        };
        stage::with(id, |surface| surface.on_terminated(why));
    });
}

fn web_process(pid: Pid) -> Option<Pid> {
    if is_named(pid, "WebKitWeb") {
        return Some(pid);
    }
    children(&format!("/proc/{pid}/task/{pid}")).into_iter().find_map(web_process)
}

fn is_named(pid: Pid, prefix: &str) -> bool {
    fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|name| name.starts_with(prefix))
}

/// Leaves out files that the system can read again.
fn private_bytes(pid: Pid) -> u64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let kibibytes = |name| {
        let value = status.lines().find_map(|line| line.strip_prefix(name))?;
        value.trim().strip_suffix(" kB")?.parse::<u64>().ok()
    };
    ["RssAnon:", "RssShmem:", "VmSwap:"].into_iter().filter_map(kibibytes).sum::<u64>() * 1024
}

fn bytes_ever_touched(pid: Pid) -> Option<u64> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let (_, after_name) = stat.rsplit_once(')')?;
    let minor_faults: u64 = after_name.split_whitespace().nth(7)?.parse().ok()?;
    Some(minor_faults * PAGE_BYTES)
}

fn children(thread: &str) -> Vec<Pid> {
    let list = fs::read_to_string(format!("{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}
