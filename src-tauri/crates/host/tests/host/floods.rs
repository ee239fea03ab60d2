//! The limits on a view's messages. Whether a real page reaches them depends on the machine,
//! so here a stand-in speaks for the page, and the clock moves only while the host waits.

use std::{path::PathBuf, sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::{self, Instant};
use url::Url;
use vitrine_host::{
    Mode, Testing,
    api::SurfaceId,
    desktop::{Desktop, Page, SurfaceEvent, SurfaceListener},
};

use crate::rig::{Folder, tool, with};

const RATE: usize = 5000;
const BACKLOG: usize = 32_768;

/// A page that sends all its pings at once when it gets its result.
#[derive(Default)]
struct Flooder {
    pings: usize,
    bytes_each: usize,
    listener: Mutex<Option<SurfaceListener>>,
    answered_at: Mutex<Vec<Instant>>,
}

impl Flooder {
    fn say(&self, message: Value, bytes: usize) {
        let text = with(message, "jsonrpc", json!("2.0")).to_string();
        let padding = " ".repeat(bytes.saturating_sub(text.len()));
        self.listener.lock().as_ref().unwrap()(SurfaceEvent::Message(text + &padding));
    }
}

impl Desktop for Flooder {
    fn create_surface(&self, _: SurfaceId, _: Url, listener: SurfaceListener) {
        self.listener.lock().get_or_insert(listener);
    }

    fn load(&self, _: SurfaceId, _: Page) {
        let params = json!({
            "protocolVersion": "2026-01-26",
            "appInfo": { "name": "flooder", "version": "1" },
            "appCapabilities": {},
        });
        self.say(json!({ "id": "hello", "method": "ui/initialize", "params": params }), 0);
    }

    fn post(&self, _: SurfaceId, message: String) {
        let message: Value = serde_json::from_str(&message).unwrap();
        match (message["method"].as_str(), &message["id"]) {
            (None, id) if id == "hello" => {
                self.say(json!({ "method": "ui/notifications/initialized" }), 0);
            }
            (None, _) => self.answered_at.lock().push(Instant::now()),
            (Some("ui/notifications/tool-result"), _) => {
                time::pause();
                for id in 0..self.pings {
                    self.say(json!({ "id": id, "method": "ping" }), self.bytes_each);
                }
            }
            (Some(_), Value::Null) => {}
            (Some(_), id) => self.say(json!({ "id": id, "result": {} }), 0),
        }
    }

    fn snapshot(&self, _: SurfaceId) -> BoxFuture<'static, Option<Vec<u8>>> {
        async { None }.boxed()
    }

    fn open_devtools(&self, _: SurfaceId) {}

    fn close(&self, _: SurfaceId) {}

    fn choose_save_path(&self, _: String) -> BoxFuture<'static, Option<PathBuf>> {
        async { None }.boxed()
    }

    fn choose_open_path(&self) -> BoxFuture<'static, Option<PathBuf>> {
        async { None }.boxed()
    }

    fn engine_version(&self) -> String {
        "none".into()
    }

    fn sandbox_problem(&self) -> Option<String> {
        None
    }
}

/// What `vitrine test` finds, as "code: message", and when each ping was answered.
async fn review(pings: usize, bytes_each: usize) -> (String, Vec<Instant>) {
    let meta = json!({ "ui": { "resourceUri": "ui://shop/view" } });
    let folder = Folder::new(&[with(tool("show"), "_meta", meta)]).await;
    let page = Arc::new(Flooder { pings, bytes_each, ..Flooder::default() });
    let testing = Testing {
        server: "shop".into(),
        tool: Some(("show".into(), json!({}))),
        desktop: Ok(page.clone()),
        interactive: false,
        local_code: false,
        withheld: Vec::new(),
        wants_picture: false,
    };
    let host = folder.try_start_as(Mode::Test(Arc::new(testing))).unwrap();
    host.set_environment(Default::default()).await.unwrap();
    let issues = host.run_test().await.unwrap().remove(0).issues;
    time::resume();
    host.shutdown().await;
    let found = issues.iter().map(|issue| format!("{}: {}\n", issue.code, issue.message));
    (found.collect(), page.answered_at.lock().clone())
}

#[tokio::test]
async fn a_burst_within_the_rate_is_answered_at_once() {
    let (found, answered_at) = review(RATE - 100, 0).await;
    assert_eq!((found.as_str(), answered_at.len()), ("", RATE - 100));
    assert_eq!(answered_at.first(), answered_at.last());
}

#[tokio::test]
async fn a_view_past_the_rate_is_slowed_and_loses_nothing() {
    let (found, answered_at) = review(RATE + RATE / 10, 0).await;
    assert!(found.starts_with("too-many-messages: "), "{found}");
    assert_eq!(answered_at.len(), RATE + RATE / 10);
    assert!(answered_at[answered_at.len() - 1] - answered_at[0] >= Duration::from_millis(99));
}

#[tokio::test]
async fn a_view_with_too_many_or_too_large_unread_messages_is_stopped() {
    for (pings, bytes_each) in [(BACKLOG + 1, 0), (257, 1 << 20)] {
        let (found, answered_at) = review(pings, bytes_each).await;
        assert!(found.contains("view-stopped: The view kept sending too many"), "{found}");
        assert_eq!(answered_at.len(), 0);
    }
}
