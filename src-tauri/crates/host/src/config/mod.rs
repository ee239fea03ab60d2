//! The settings and the policy in force, kept in step with their files.

mod commands;
mod exposure;
mod holds;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use parking_lot::{Mutex, RwLock};
use tokio_util::sync::CancellationToken;
use vitrine_models::Model;
use vitrine_policy::Policy;
use vitrine_settings::{PolicyChoice, ProviderSettings, Settings, SettingsFile, Watcher, masked};

use self::{
    exposure::Exposure,
    holds::{Author, Holds},
};
use crate::{
    Error, Host, Mode, Result,
    api::{AuditKind, Event, GrantKind, HeldEdit, HeldKind, Provider, Setup},
    blocking,
    store::Deed,
};

pub struct Config {
    file: SettingsFile,
    pub exposure: Exposure,
    in_force: RwLock<Arc<InForce>>,
    loaded: CancellationToken,
    /// Held for the whole of a reload, so that an older reading never replaces a newer.
    reloading: Mutex<Following>,
}

#[derive(Default)]
struct Following {
    /// Until then no server has run, so no tool can have made an edit.
    has_loaded: bool,
    policy_file: Option<PathBuf>,
    /// With the policy file that it was aimed at.
    watcher: Option<(Watcher, Option<PathBuf>)>,
}

#[derive(Clone)]
pub struct InForce {
    pub settings: Settings,
    pub policy: Arc<Policy>,
    held: Vec<HeldEdit>,
    error: Option<String>,
}

impl InForce {
    fn is_held(&self, kind: HeldKind, name: &str) -> bool {
        self.held.iter().any(|edit| edit.kind == kind && edit.name == name)
    }

    fn provider(&self, name: &str) -> Result<&ProviderSettings> {
        if self.is_held(HeldKind::Provider, name) {
            return Err(Error::ProviderHeld(name.into()));
        }
        let provider = self.settings.providers.iter().find(|provider| provider.name == name);
        provider.ok_or_else(|| Error::NoSuchProvider(name.into()))
    }

    /// `chosen` is a `provider/model` that stands in for the one of the settings.
    pub fn model(&self, chosen: Option<&str>) -> Result<Model> {
        let usual = self.settings.model.as_ref().map(|it| (&*it.provider, &*it.model));
        let (provider, model) =
            chosen.map_or(usual, |it| it.split_once('/')).ok_or(Error::NoModel)?;
        Ok(Model::new(self.provider(provider)?, model)?)
    }
}

impl Config {
    pub fn new(file: SettingsFile, data_dir: &Path) -> Self {
        let policy = read_policy(&PolicyChoice::Strict).expect("the shipped policies parse");
        let nothing = InForce {
            settings: Settings::default(),
            policy: Arc::new(policy),
            held: Vec::new(),
            error: None,
        };
        Self {
            exposure: Exposure::new(data_dir, file.path()),
            file,
            in_force: RwLock::new(Arc::new(nothing)),
            loaded: CancellationToken::new(),
            reloading: Mutex::default(),
        }
    }

    pub fn now(&self) -> Arc<InForce> {
        self.in_force.read().clone()
    }

    pub async fn loaded(&self) {
        self.loaded.cancelled().await;
    }
}

fn read_policy(choice: &PolicyChoice) -> Result<Policy> {
    Ok(match choice {
        PolicyChoice::Strict => Policy::parse("strict", vitrine_policy::STRICT),
        PolicyChoice::Default => Policy::parse("default", vitrine_policy::DEFAULT),
        PolicyChoice::Permissive => Policy::parse("permissive", vitrine_policy::PERMISSIVE),
        PolicyChoice::File(path) => Policy::read(path),
    }?)
}

impl Host {
    pub(crate) fn load_settings(&self) -> Result<()> {
        self.reload(Author::BeforeStart, &mut self.config.reloading.lock())
    }

    pub(crate) fn follow_settings(&self) {
        self.put_window_before_servers();
        let mut following = self.config.reloading.lock();
        // Watching starts first, so that no edit falls between the reading and the watch.
        self.aim_watcher(&mut following);
        self.reload_and_follow(Author::BeforeStart, &mut following);
    }

    /// An edit made just before the app ends must not pass for one that the user made afterwards.
    pub(crate) async fn hold_last_edits(&self) {
        if matches!(self.mode, Mode::Check) || !self.config.loaded.is_cancelled() {
            return;
        }
        let host = self.clone();
        blocking(move || {
            let mut following = host.config.reloading.lock();
            following.watcher = None;
            // Settings that do not load cannot start anything.
            host.read_settings(Author::Unknown, &mut following).ok();
        })
        .await;
    }

    /// Whether an edit of this server's entry waits for the user's click.
    pub fn is_server_held(&self, name: &str) -> bool {
        self.config.now().is_held(HeldKind::Server, name)
    }

    pub fn setup(&self) -> Setup {
        let in_force = self.config.now();
        let settings = &in_force.settings;
        let provider = |provider: &ProviderSettings| Provider {
            name: provider.name.clone(),
            kind: provider.kind,
            base_url: provider.base_url.as_ref().map(|url| masked(url.as_str())),
        };
        Setup {
            settings_file: self.config.file.path().display().to_string(),
            error: in_force.error.clone(),
            warnings: settings.warnings.clone(),
            providers: settings.providers.iter().map(provider).collect(),
            model: settings.model.as_ref().map(|it| format!("{}/{}", it.provider, it.model)),
            policy: in_force.policy.name().into(),
            held: in_force.held.clone(),
            sandbox_problem: self.desktop().and_then(|desktop| desktop.sandbox_problem()),
            damage: self.store.read(|tx| tx.damage()).ok().flatten(),
        }
    }

    pub(crate) fn announce_setup(&self) {
        if self.config.loaded.is_cancelled() {
            self.emit(Event::Setup { setup: self.setup() });
        }
    }

    /// Runs the servers of the settings, but for those that are held or blocked.
    pub(crate) fn apply_servers(&self) -> Result<()> {
        let in_force = self.config.now();
        let mut servers = in_force.settings.servers.clone();
        let grants = self.store.read(|tx| tx.grants())?;
        for server in &mut servers {
            let is_blocked = grants.iter().any(|grant| {
                grant.kind == GrantKind::Block
                    && grant.server == server.name
                    && grant.view.is_empty()
            });
            server.disabled |= self.testing().is_some_and(|testing| testing.server != server.name);
            server.disabled |= is_blocked || in_force.is_held(HeldKind::Server, &server.name);
        }
        self.emit(Event::ServerNames { names: servers.iter().map(|it| it.name.clone()).collect() });
        self.servers.apply(&servers);
        self.watch_sources(&servers);
        Ok(())
    }

    fn reload_and_follow(&self, author: Author, following: &mut Following) {
        if let Err(error) = self.reload(author, following) {
            tracing::info!("The settings cannot be used: {error}");
            Arc::make_mut(&mut self.config.in_force.write()).error = Some(error.to_string());
            self.config.loaded.cancel();
            self.announce_setup();
        }
        self.aim_watcher(following);
    }

    fn aim_watcher(&self, following: &mut Following) {
        let policy_file = following.policy_file.clone();
        if following.watcher.as_ref().is_some_and(|(_, aimed_at)| *aimed_at == policy_file) {
            return;
        }
        let weak = self.downgrade();
        let watcher = self.config.file.watch(policy_file.as_deref(), move || {
            if let Some(host) = weak.upgrade() {
                let _runtime = host.runtime.enter();
                let mut following = host.config.reloading.lock();
                if following.watcher.is_some() {
                    host.reload_and_follow(Author::Unknown, &mut following);
                }
            }
        });
        if let Some(watcher) = self.report(watcher.map_err(Error::from)) {
            following.watcher = Some((watcher, policy_file));
        }
    }

    fn reload(&self, author: Author, following: &mut Following) -> Result<()> {
        let in_force = self.read_settings(author, following)?;
        let secrets = in_force.settings.secrets();
        self.store.set_secrets(secrets.iter().map(|secret| secret.expose().into()).collect());
        *self.config.in_force.write() = Arc::new(in_force);
        self.apply_servers()?;
        self.config.loaded.cancel();
        self.announce_setup();
        self.follow_servers_in_views();
        self.rules_changed();
        Ok(())
    }

    fn read_files(&self, following: &mut Following) -> Result<(Settings, Policy)> {
        let settings = self.config.file.load()?;
        crate::log::hide_secrets_of(&settings);
        following.policy_file = match &settings.policy {
            PolicyChoice::File(path) => Some(path.clone()),
            _ => None,
        };
        let policy = read_policy(&settings.policy)?;
        Ok((settings, policy))
    }

    fn read_settings(&self, author: Author, following: &mut Following) -> Result<InForce> {
        let author = match author {
            Author::Unknown if !following.has_loaded => Author::BeforeStart,
            author => author,
        };
        let key = format!("holds:{}", self.config.file.path().display());
        let read_at = SystemTime::now();
        let files = self.read_files(following);
        let is_tools_edit = !following.has_loaded && self.may_be_a_tools_edit(&files, following);
        if files.is_err() && (following.has_loaded || is_tools_edit) {
            self.store.write(|tx| {
                let mut holds: Holds = tx.note(&key)?.unwrap_or_default();
                holds.has_unread_edit = true;
                tx.set_note(&key, &holds)
            })?;
        }
        let (settings, policy) = files?;
        following.has_loaded = true;
        let in_force = self.store.write(|tx| {
            let before: Holds = tx.note(&key)?.unwrap_or_default();
            let mut holds = before.clone();
            holds.has_unread_edit |= is_tools_edit;
            let held = holds.review(&settings, &policy, &author);
            if holds != before {
                tx.set_note(&key, &holds)?;
            }
            for (outcome, slot) in holds.changes_since(&before) {
                tx.audit(Deed::new(AuditKind::Settings, "", slot), outcome, &[])?;
            }
            let policy = Arc::new(holds.policy()?.unwrap_or(policy));
            Ok(InForce { settings, policy, held, error: None })
        })?;
        self.config.exposure.forget_until(read_at);
        Ok(in_force)
    }

    fn may_be_a_tools_edit(
        &self,
        read: &Result<(Settings, Policy)>,
        following: &Following,
    ) -> bool {
        let servers = read.iter().flat_map(|(settings, _)| &settings.servers);
        let mut files = vec![self.config.file.path()];
        files.extend(following.policy_file.as_deref());
        files.extend(servers.filter_map(|server| server.env_file.as_deref()));
        self.config.exposure.covers(&files)
    }
}
