//! The set of configured servers.

use std::sync::Arc;

use parking_lot::RwLock;
use serde_json::Value;
use tokio::{
    runtime::Handle,
    sync::{Semaphore, watch},
};
use tokio_util::sync::{CancellationToken, DropGuard};
use vitrine_settings::ServerSettings;

use crate::{
    Client, LogLine, Options, RequestError, RequestOptions, Server, ServerStatus, oauth,
    remote::HttpClients, slot::Slot, stdio::LoginPath,
};

/// What every server's tasks share.
pub struct Shared {
    pub options: Options,
    pub client: Arc<dyn Client>,
    pub runtime: Handle,
    pub http: HttpClients,
    pub login_path: LoginPath,
    /// Each start uses up a permit, until this is closed.
    pub starts: Semaphore,
    pub shutdown: CancellationToken,
    /// A task that must finish before the application exits holds a receiver.
    pub unfinished: watch::Sender<()>,
}

/// A cheap handle. Dropping the last one stops every server.
#[derive(Clone)]
pub struct Servers {
    shared: Arc<Shared>,
    slots: Arc<RwLock<Vec<Arc<Slot>>>>,
    _stop_with_last: Arc<DropGuard>,
}

impl Servers {
    pub fn new(options: Options, client: Arc<dyn Client>) -> Self {
        let shutdown = CancellationToken::new();
        Self {
            _stop_with_last: Arc::new(shutdown.clone().drop_guard()),
            slots: Arc::default(),
            shared: Arc::new(Shared {
                options,
                client,
                runtime: Handle::current(),
                http: HttpClients::default(),
                login_path: LoginPath::default(),
                starts: Semaphore::new(Semaphore::MAX_PERMITS),
                shutdown,
                unfinished: watch::Sender::new(()),
            }),
        }
    }

    /// Starts the new servers, stops the removed ones and restarts those whose connection
    /// settings changed. It returns at once, after calling `Client::changed` for each of them.
    pub fn apply(&self, servers: &[ServerSettings]) {
        let mut changed = Vec::new();
        {
            let mut slots = self.slots.write();
            let mut leftover = std::mem::take(&mut *slots);
            for settings in servers {
                let known = leftover.iter().position(|slot| slot.name == settings.name);
                let known = known.map(|index| leftover.swap_remove(index));
                if known.as_ref().is_none_or(|slot| slot.configure(settings)) {
                    changed.push(settings.name.clone());
                }
                slots.push(known.unwrap_or_else(|| Slot::start(&self.shared, settings)));
            }
            for removed in leftover {
                removed.stop();
                changed.push(removed.name.clone());
            }
        }
        for name in changed {
            self.shared.client.changed(&name);
        }
    }

    /// Lets only `count` more servers start until [`Self::end_rationing`]. The rest show as starting.
    pub fn ration_starts(&self, count: usize) {
        let starts = &self.shared.starts;
        starts.forget_permits(starts.available_permits().saturating_sub(count));
    }

    pub fn end_rationing(&self) {
        self.shared.starts.close();
    }

    /// In the order of the settings.
    pub fn all(&self) -> Vec<Arc<Server>> {
        self.slots.read().iter().map(|slot| slot.server()).collect()
    }

    pub fn get(&self, name: &str) -> Option<Arc<Server>> {
        self.slot(name).ok().map(|slot| slot.server())
    }

    /// Waits until no server is starting. That can take minutes, so callers add a deadline.
    pub async fn settled(&self) {
        let starting = |server: &Arc<Server>| server.status == ServerStatus::Starting;
        while let Some(server) = self.all().into_iter().find(starting) {
            self.settled_one(&server.settings.name).await;
        }
    }

    pub async fn settled_one(&self, name: &str) {
        if let Ok(slot) = self.slot(name) {
            slot.settled().await;
        }
    }

    /// Sends a request and follows it to its final result, through questions to the user and tasks.
    /// It waits for a server that is starting, and wakes one that is waiting to be restarted.
    pub async fn request(
        &self,
        server: &str,
        method: &str,
        params: Value,
        options: RequestOptions,
    ) -> Result<Value, RequestError> {
        let slot = self.slot(server).map_err(RequestError::NotSent)?;
        slot.request(method, params, options).await
    }

    pub fn restart(&self, name: &str) {
        if let Ok(slot) = self.slot(name) {
            slot.restart();
            self.shared.client.changed(name);
        }
    }

    /// Opens the browser, waits for the user and connects again. A second call replaces the first.
    pub async fn sign_in(&self, name: &str) -> Result<(), String> {
        let slot = self.slot(name)?;
        let authorization = slot.authorization().ok_or_else(|| {
            format!("{name} has no sign-in: its credentials come from the settings.")
        })?;
        let signed_in = authorization.sign_in(&*self.shared.client).await;
        signed_in.map_err(|reason| slot.log.redact(&reason))?;
        self.restart(name);
        self.settled_one(name).await;
        Ok(())
    }

    /// Forgets and revokes the server's tokens, even if it has been removed already.
    pub async fn sign_out(&self, name: &str) -> Result<(), String> {
        match self.slot(name).ok().and_then(|slot| slot.authorization()) {
            Some(authorization) => {
                let forgotten = authorization.sign_out(&self.shared.http).await;
                self.restart(name);
                forgotten
            }
            None => {
                oauth::sign_out_removed(&self.shared.options.keychain, name, &self.shared.http)
                    .await
            }
        }
    }

    /// The end of the server's stderr and log messages, without the secrets of its settings.
    pub fn log(&self, name: &str) -> Vec<LogLine> {
        let lines = self.slot(name).map(|slot| slot.log.lines());
        lines.unwrap_or_default()
    }

    /// Stops every server for good, and waits until their processes are gone.
    pub async fn shutdown(&self) {
        self.shared.shutdown.cancel();
        for slot in self.slots.read().iter() {
            slot.stop();
        }
        self.shared.unfinished.closed().await;
    }

    fn slot(&self, name: &str) -> Result<Arc<Slot>, String> {
        let slots = self.slots.read();
        let slot = slots.iter().find(|slot| slot.name == name).cloned();
        slot.ok_or_else(|| format!("There is no server called {name}."))
    }
}
