//! Vitrine without a window: chat, gate, views and store. The window and the command line drive the same [`Host`].

pub mod api;
mod chat;
mod config;
mod content;
pub mod desktop;
pub mod diagnostics;
mod error;
mod gate;
mod inspector;
pub mod log;
mod opener;
mod rate;
mod redaction;
mod resource_file;
mod sampling;
mod servers;
pub mod store;
mod text;
mod views;

use std::{
    fs::File,
    ops::Deref,
    sync::{Arc, Weak},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::runtime::Handle;
use vitrine_servers::Servers;
use vitrine_settings::{Keychain, Paths, SettingsFile};

use crate::{api::Event, desktop::Desktop, opener::launch, store::Store};
pub use crate::{
    error::{Error, Result},
    inspector::{Tested, Testing},
    text::reveal_hidden,
};

/// Called from any thread, perhaps under a lock: it must not block or call the host.
pub type EventSink = Arc<dyn Fn(Event) + Send + Sync>;

pub struct Options {
    pub paths: Paths,
    pub mode: Mode,
    pub events: EventSink,
}

#[derive(Clone)]
pub enum Mode {
    Window(Arc<dyn Desktop>),
    /// Connects each server once, advertising views as the window would.
    Check,
    /// Text only. If nobody can answer questions, what the policy would ask about is refused.
    Terminal {
        interactive: bool,
    },
    /// Runs one server's views out of sight, and keeps no chat.
    Test(Arc<Testing>),
}

impl Mode {
    fn purpose(&self) -> &'static str {
        match self {
            Self::Window(_) => "with its window",
            Self::Check => "to check the servers",
            Self::Terminal { .. } => "for a turn in the terminal",
            Self::Test(_) => "to test a view",
        }
    }
}

/// What the command line wants done once the window is open.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub enum Opening {
    #[default]
    Nothing,
    Prompt(String),
    /// Naming the tool approves this one call.
    Tool {
        server: String,
        tool: String,
        arguments: Value,
    },
}

#[derive(Clone)]
pub struct Host(Arc<Parts>);

pub struct Parts {
    paths: Paths,
    mode: Mode,
    events: EventSink,
    runtime: Handle,
    store: Store,
    config: config::Config,
    servers: Servers,
    catalogue: servers::Catalogue,
    gate: gate::Gate,
    chats: chat::Chats,
    views: views::Views,
    sampling: sampling::Sampling,
    inspector: inspector::Inspector,
    watches: servers::Watches,
    _window_lock: Option<File>,
}

impl Deref for Host {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Host {
    /// Needs a tokio runtime. Settings that cannot be used fail a command, but not the window,
    /// which opens, says what is wrong and waits for them to be mended.
    pub fn start(Options { paths, mode, events }: Options) -> Result<Self> {
        let has_window = matches!(mode, Mode::Window(_));
        let window_lock = has_window.then(|| store::lock_window(&paths.data_dir)).transpose()?;
        let open = if matches!(mode, Mode::Test(_)) { Store::open_scratch } else { Store::open };
        let store = open(&paths.data_dir, events.clone())?;
        tracing::info!("Vitrine {} started {}", diagnostics::VERSION, mode.purpose());
        let keychain = Keychain::new(&paths.data_dir);
        let server_options = vitrine_servers::Options {
            views: !matches!(mode, Mode::Terminal { .. }),
            interactive: true,
            restart: !matches!(mode, Mode::Check | Mode::Test(_)),
            keychain: keychain.clone(),
        };
        let host = Self(Arc::new_cyclic(|parts| Parts {
            paths: paths.clone(),
            mode,
            events,
            runtime: Handle::current(),
            store,
            config: config::Config::new(
                SettingsFile::new(paths.config_file, keychain),
                &paths.data_dir,
            ),
            servers: Servers::new(server_options, Arc::new(WeakHost(parts.clone()))),
            catalogue: Default::default(),
            gate: Default::default(),
            chats: Default::default(),
            views: Default::default(),
            sampling: Default::default(),
            inspector: Default::default(),
            watches: Default::default(),
            _window_lock: window_lock,
        }));
        if has_window {
            // The app may have died while a deletion could still be undone.
            host.purge_later();
            // A locked keychain can take as long as the user does.
            let loading = host.clone();
            host.runtime.spawn_blocking(move || loading.follow_settings());
        } else {
            host.load_settings()?;
        }
        Ok(host)
    }

    pub async fn open(&self, opening: Opening) {
        self.config.loaded().await;
        let chat = match opening {
            Opening::Nothing => return,
            Opening::Prompt(text) => self.send(None, text.as_str().into()).await,
            Opening::Tool { server, tool, arguments } => {
                self.run_approved_tool(server, tool, arguments)
            }
        };
        if let Some(chat) = self.report(chat) {
            self.emit(Event::ShowChat { chat });
        }
    }

    /// Ends turns, views and servers, in that order, so that each can still tell the next.
    pub async fn shutdown(&self) {
        self.stop_all_chats().await;
        self.close_all_views().await;
        if self.chats.has_purge_due() {
            self.purge_chats(store::now());
        }
        self.servers.shutdown().await;
        self.hold_last_edits().await;
        tracing::info!("Vitrine has shut down");
    }

    pub async fn announce(&self) -> Result<()> {
        self.announce_setup();
        self.announce_servers();
        self.store.read(|tx| tx.chats().map(|chats| tx.emit(Event::Chats { chats })))?;
        self.announce_activity();
        self.announce_questions();
        Ok(())
    }

    pub async fn open_link(&self, url: String) -> Result<()> {
        let url =
            vitrine_apps::Request::link(&url).map_err(|error| Error::Unusable(error.message))?;
        launch(url.as_str())
    }

    fn emit(&self, event: Event) {
        (self.events)(event);
    }

    /// For work that no command is waiting for.
    fn report<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome
            .inspect_err(|error| {
                // Work can end just after the user has deleted what it was for.
                if !matches!(error, Error::Gone(_)) {
                    tracing::info!("{}", log::of_error(error));
                    self.emit(Event::Problem { message: error.to_string() });
                }
            })
            .ok()
    }

    fn downgrade(&self) -> WeakHost {
        WeakHost(Arc::downgrade(&self.0))
    }
}

/// For what the host itself owns.
struct WeakHost(Weak<Parts>);

impl WeakHost {
    fn upgrade(&self) -> Option<Host> {
        self.0.upgrade().map(Host)
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
