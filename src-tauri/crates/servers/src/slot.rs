//! One configured server: its state, which outlasts any connection to it.

use std::{collections::BTreeSet, sync::Arc};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::{sync::watch, time::timeout};
use tokio_util::sync::CancellationToken;
use vitrine_settings::ServerSettings;

use crate::{
    RequestError, RequestOptions, Server, ServerStatus,
    caller::{Caller, Waiting},
    connection::Connection,
    exchange,
    log::Log,
    oauth::Authorization,
    servers::Shared,
    supervisor,
};

pub struct Slot {
    pub name: String,
    pub shared: Arc<Shared>,
    pub log: Arc<Log>,
    /// The resources to subscribe to again on a new connection.
    pub subscribed: Mutex<BTreeSet<String>>,
    /// Held while the server's process lives: its successor may need the same port or file.
    pub process: Arc<tokio::sync::Mutex<()>>,
    state: watch::Sender<State>,
}

struct State {
    server: Arc<Server>,
    link: Link,
    authorization: Option<Arc<Authorization>>,
    /// Ends the current supervisor, and its right to publish.
    run: CancellationToken,
}

#[derive(Clone)]
pub enum Link {
    Connecting,
    Ready(Arc<Connection>),
    /// Until the back-off ends or a request arrives.
    Resting,
    Down,
}

impl Slot {
    pub fn start(shared: &Arc<Shared>, settings: &ServerSettings) -> Arc<Self> {
        let log = Arc::<Log>::default();
        let server = Server::unconnected(settings.clone(), ServerStatus::Starting, false);
        let slot = Arc::new(Self {
            name: settings.name.clone(),
            shared: shared.clone(),
            subscribed: Mutex::default(),
            process: Arc::default(),
            state: watch::Sender::new(State {
                server: Arc::new(server),
                link: Link::Down,
                authorization: Authorization::new(settings, &shared.options.keychain, &log),
                run: CancellationToken::new(),
            }),
            log,
        });
        slot.restart();
        slot
    }

    /// Takes new settings, and says whether they differ.
    pub fn configure(self: &Arc<Self>, settings: &ServerSettings) -> bool {
        self.state.send_if_modified(|state| {
            if state.server.settings == *settings {
                return false;
            }
            let server = Arc::make_mut(&mut state.server);
            let old = std::mem::replace(&mut server.settings, settings.clone());
            if old.transport != settings.transport {
                self.subscribed.lock().clear();
                let keychain = &self.shared.options.keychain;
                let new = Authorization::new(settings, keychain, &self.log);
                // Without a keychain, the old one holds the only copy of the tokens.
                if new != state.authorization {
                    state.authorization = new;
                }
            }
            if old.transport != settings.transport
                || old.views != settings.views
                || old.disabled != settings.disabled
            {
                self.begin_run(state);
            } else if old.roots != settings.roots
                && let Link::Ready(connection) = &state.link
            {
                connection.wire.roots_changed.notify_one();
            }
            true
        })
    }

    pub fn restart(self: &Arc<Self>) {
        self.state.send_modify(|state| self.begin_run(state));
    }

    pub fn stop(&self) {
        self.state.send_modify(|state| {
            state.run.cancel();
            state.disconnect(ServerStatus::Disabled, Link::Down);
        });
    }

    fn begin_run(self: &Arc<Self>, state: &mut State) {
        state.run.cancel();
        state.run = self.shared.shutdown.child_token();
        let settings = &state.server.settings;
        if settings.disabled || state.run.is_cancelled() {
            return state.disconnect(ServerStatus::Disabled, Link::Down);
        }
        self.log.hide_secrets_of(settings);
        state.disconnect(ServerStatus::Starting, Link::Connecting);
        let (shared, run) = (self.shared.clone(), state.run.clone());
        let supervisor = supervisor::supervise(self.clone(), run.clone());
        self.shared.runtime.spawn(async move {
            if let Some(Ok(turn)) = run.run_until_cancelled(shared.starts.acquire()).await {
                turn.forget();
            }
            supervisor.await;
        });
    }

    pub fn server(&self) -> Arc<Server> {
        self.state.borrow().server.clone()
    }

    pub fn authorization(&self) -> Option<Arc<Authorization>> {
        self.state.borrow().authorization.clone()
    }

    pub fn publish_connected(
        &self,
        run: &CancellationToken,
        connection: &Arc<Connection>,
        describe: impl FnOnce(&mut Server),
    ) {
        self.publish(run, |state| {
            let signed_in = state.signed_in();
            let server = Arc::make_mut(&mut state.server);
            server.status = ServerStatus::Ok;
            server.signed_in = signed_in;
            describe(server);
            state.link = Link::Ready(connection.clone());
        });
    }

    pub fn publish_disconnected(&self, run: &CancellationToken, status: ServerStatus, link: Link) {
        self.publish(run, |state| state.disconnect(status, link));
    }

    fn publish(&self, run: &CancellationToken, change: impl FnOnce(&mut State)) {
        let current = self.state.send_if_modified(|state| {
            let current = !run.is_cancelled();
            if current {
                change(state);
            }
            current
        });
        if current {
            self.shared.client.changed(&self.name);
        }
    }

    pub fn wake(&self) {
        self.state.send_if_modified(|state| {
            let resting = matches!(state.link, Link::Resting);
            if resting {
                state.link = Link::Connecting;
            }
            resting
        });
    }

    pub async fn woken(&self) {
        self.until(|state| !matches!(state.link, Link::Resting)).await;
    }

    pub async fn settled(&self) {
        self.until(|state| state.server.status != ServerStatus::Starting).await;
    }

    pub async fn request(
        &self,
        method: &str,
        params: Value,
        options: RequestOptions,
    ) -> Result<Value, RequestError> {
        let connection = tokio::select! {
            biased;
            () = options.cancel.cancelled() => {
                return Err(RequestError::NotSent("The request was cancelled.".into()));
            }
            connection = self.connection() => connection.map_err(RequestError::NotSent)?,
        };
        let caller = Waiting(Caller::new(options.progress));
        let outcome = tokio::select! {
            biased;
            outcome = exchange::run(&connection, method, params, &caller.0) => outcome,
            () = options.cancel.cancelled() => Err(RequestError::Cancelled),
            failure = connection.wire.closed() => Err(RequestError::Unanswered(failure.reason)),
        };
        let outcome = outcome.map_err(|error| caller.0.conclude(error));
        if outcome.is_err() {
            // The caller will look at the status next.
            self.until(|state| !state.link.is_stale()).await;
        }
        outcome.map_err(|error| match error {
            RequestError::NotSent(reason) => RequestError::NotSent(self.log.redact(&reason)),
            RequestError::Unanswered(reason) => RequestError::Unanswered(self.log.redact(&reason)),
            error => error,
        })
    }

    async fn connection(&self) -> Result<Arc<Connection>, String> {
        self.until(|state| !state.link.is_stale()).await;
        self.wake();
        let decided = self.until(|state| !matches!(state.link, Link::Connecting));
        let _ = timeout(self.server().settings.timeout, decided).await;
        let state = self.state.borrow();
        let name = &self.name;
        match (&state.link, &state.server.status) {
            (Link::Ready(connection), _) => Ok(connection.clone()),
            (_, ServerStatus::Failed { reason, .. }) => {
                Err(format!("{name} is not connected. {reason}"))
            }
            (_, ServerStatus::NeedsSignIn { reason }) => Err(reason.clone()),
            (_, ServerStatus::Disabled) => Err(format!("{name} is turned off.")),
            _ => Err(format!("{name} is still starting.")),
        }
    }

    async fn until(&self, condition: impl FnMut(&State) -> bool) {
        let _ = self.state.subscribe().wait_for(condition).await;
    }
}

impl Link {
    /// The connection is lost, and the supervisor is about to say so.
    fn is_stale(&self) -> bool {
        matches!(self, Self::Ready(connection) if connection.wire.failure().is_some())
    }
}

impl State {
    fn disconnect(&mut self, status: ServerStatus, link: Link) {
        let settings = self.server.settings.clone();
        self.server = Arc::new(Server::unconnected(settings, status, self.signed_in()));
        self.link = link;
    }

    fn signed_in(&self) -> bool {
        let authorization = self.authorization.as_ref();
        authorization.is_some_and(|authorization| authorization.signed_in())
    }
}
