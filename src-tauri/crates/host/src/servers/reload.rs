//! Live reload: a server whose files change is restarted, and its open views are drawn again.

use std::{collections::HashMap, path::PathBuf, time::Duration};

use parking_lot::Mutex;
use tokio::{sync::watch, time::sleep};
use vitrine_servers::ServerStatus;
use vitrine_settings::{ServerSettings, Watcher};

use crate::{Error, Host, Mode, WeakHost, rate::Rate};

/// A server that writes to its own files as it starts would otherwise restart without pause.
const RESTARTS_PER_MINUTE: u32 = 30;
const RETRY_CHECK: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Watches(Mutex<HashMap<String, Watched>>);

/// A server's patterns, and their watcher if that could be started.
type Watched = (Vec<PathBuf>, Option<Watcher>);

impl Host {
    pub(crate) fn watch_sources(&self, servers: &[ServerSettings]) {
        if !matches!(self.mode, Mode::Window(_)) {
            return;
        }
        let wanted =
            || servers.iter().filter(|server| !server.disabled && !server.watch.is_empty());
        let mut watches = self.watches.0.lock();
        watches.retain(|name, (patterns, _)| {
            wanted().any(|it| it.name == *name && it.watch == *patterns)
        });
        for server in wanted() {
            watches.entry(server.name.clone()).or_insert_with(|| {
                let (changed, changes) = watch::channel(());
                self.runtime.spawn(follow(self.downgrade(), server.name.clone(), changes));
                let watcher = Watcher::of_sources(&server.watch, move || changed.send_replace(()));
                (server.watch.clone(), self.report(watcher.map_err(Error::from)))
            });
        }
    }

    async fn reload_server(&self, name: &str) {
        self.servers.restart(name);
        loop {
            self.servers.settled_one(name).await;
            let Some(server) = self.servers.get(name) else { return };
            match server.status {
                ServerStatus::Ok => {
                    self.report(self.redraw_views_of(&server));
                    return;
                }
                // A remote server may itself be restarting.
                ServerStatus::Failed { retrying: true, .. } | ServerStatus::Starting => {
                    sleep(RETRY_CHECK).await;
                }
                _ => return,
            }
        }
    }
}

/// Ends with the watcher.
async fn follow(host: WeakHost, name: String, mut changes: watch::Receiver<()>) {
    let mut rate = Rate::new(RESTARTS_PER_MINUTE, Duration::from_secs(60));
    while changes.changed().await.is_ok() {
        let Some(host) = host.upgrade() else { return };
        if rate.take().is_err() {
            host.report::<()>(Err(Error::Unusable(format!(
                "The files of {name} keep changing, so its restarts are slowed. Does its watch setting cover a file that it writes?"
            ))));
            while let Err(wait) = rate.take() {
                sleep(wait).await;
            }
            changes.mark_unchanged();
        }
        let mut later = changes.clone();
        tokio::select! {
            () = host.reload_server(&name) => {}
            _ = later.changed() => {}
        }
    }
}
