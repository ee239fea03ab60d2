//! The life of one view that is awake: from its document to its end, and again if it reloads.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::watch;
use vitrine_apps::{
    CallFeed, Container, Dialect, Document, Finding, Offer, Session, ToolMeta, ViewUri,
    limits::LOCAL_STORAGE_BYTES,
};

use super::{
    Bridge, Source,
    height::Height,
    pump::{Pump, Watched},
    registry::{Slot, Wish},
    source::Fetched,
};
use crate::{
    Error, Host,
    api::{AuditKind, Caller, Phase, Position, View, ViewId},
    desktop::Page,
    gate::{Manners, Party},
    store::Place,
};

/// What a runner starts from.
struct Start {
    view: View,
    fresh: Option<Arc<Source>>,
    by_user: bool,
    /// The user reloaded it while it could act.
    stays_resumed: bool,
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        Self::CouldNotStart { detail: error.to_string() }
    }
}

impl Host {
    pub(super) fn start_runner(&self, slot: &mut Slot, by_user: bool) {
        self.start_run(slot, by_user, false);
    }

    fn start_run(&self, slot: &mut Slot, by_user: bool, stays_resumed: bool) {
        let (sender, mut wishes) = watch::channel(Wish::Run);
        slot.wish = Some(sender);
        let view = &mut slot.view;
        view.phase = Phase::Loading;
        (view.notices, view.contacts, view.offers_local_code) = (Vec::new(), Vec::new(), false);
        let (host, id) = (self.clone(), view.id);
        let start = Start { view: view.clone(), fresh: slot.fresh.clone(), by_user, stays_resumed };
        self.runtime.spawn(async move {
            let prepared = tokio::select! {
                biased;
                _ = wishes.changed() => Ok(None),
                prepared = host.prepare(start) => prepared.map(Some),
            };
            let outcome = match prepared {
                Ok(Some(pump)) => pump.run(wishes).await,
                other => other.map(drop),
            };
            host.finish_run(id, outcome);
            host.views.run_ended.send_replace(());
        });
    }

    fn finish_run(&self, id: ViewId, outcome: Result<(), Finding>) {
        let result_at = self.report(self.store.read(|tx| tx.view(id))).and_then(|it| it.result_at);
        let mut registry = self.views.registry.lock();
        let (is_visible, is_closing) = (registry.visible.contains(&id), registry.is_closing);
        let Some(slot) = registry.slots.get_mut(&id) else { return };
        let wish = slot.wish.take().map_or(Wish::Sleep, |wish| wish.borrow().clone());
        let was_resumed = slot.bridge.take().is_some_and(|bridge| bridge.is_resumed());
        let view = &mut slot.view;
        (view.surface, view.unresponsive, view.unsaved, view.held_calls) = (None, false, false, 0);
        let reload = if let Wish::Reload { by_user } = wish { Some(by_user) } else { None };
        view.phase = match (wish, outcome) {
            (Wish::Close, _) => Phase::Closed,
            (Wish::Fail(finding), _) | (Wish::Run, Err(finding)) => {
                crate::log::view_failed(view, &finding);
                Phase::Failed { finding }
            }
            (Wish::Reload { .. } | Wish::Sleep | Wish::Run, _) => Phase::Asleep,
        };
        if view.phase != Phase::Asleep {
            view.position = Position::Inline;
        } else if slot.fresh.is_none() {
            // Now, so that its frame does not grow as it is scrolled back in.
            view.revived_from = result_at;
        }
        // It may have come back on screen as it fell asleep.
        if !is_closing && (reload.is_some() || (is_visible && slot.can_wake())) {
            let by_user = reload == Some(true);
            self.start_run(slot, by_user, by_user && was_resumed);
        }
        self.publish(slot, true);
    }

    /// Everything up to the moment when the view's code runs.
    async fn prepare(&self, start: Start) -> Result<Pump, Finding> {
        let Start { view, fresh, by_user, stays_resumed } = start;
        let id = view.id;
        self.config.loaded().await;
        let rules = self.watch_rules();
        self.check_is_wanted(&view.server, &view.uri)?;
        if fresh.is_none() {
            self.wait_for_leavers().await;
        }
        // Its process starts while the document is fetched.
        let surface = self.take_surface()?;
        let mut feed = self.follow_call(id)?;
        let (definition, view_state) = self.store.read(|tx| tx.view_definition_and_state(id))?;
        let tool_meta = ToolMeta::of(&definition);
        let fetched = match (&fresh, &tool_meta.view) {
            (Some(source), _) if !by_user || tool_meta.view.is_none() => source.fetch(self).await?,
            (_, Some(uri)) => self.document_of(&view, uri, by_user).await?,
            (_, None) => embedded_document(&feed)?,
        };
        let Fetched { document, declaration } = &*fetched;
        let meta = &declaration.meta;
        if tool_meta.view.is_some() {
            self.keep_document(id, &fetched)?;
        }

        let manners = Arc::new(Manners::new(by_user));
        let place = Place { chat: Some(view.chat), instance: Some(id) };
        let party = Party {
            manners: Some(manners.clone()),
            ..Party::in_chat(&view.server, Caller::View, place)
        };
        let asking = || self.change_view(id, |view| view.phase = Phase::Asking);
        let access =
            self.grant_access(&party, declaration, asking).await.map_err(|_| Finding::Refused)?;
        self.change_view(id, |view| view.phase = Phase::Loading);
        // Pages of the other dialects read the result as they start.
        if document.dialect != Dialect::McpApps {
            feed.wait_for(|feed| feed.end.is_some()).await.ok();
        }
        let mut environments = self.views.environment.subscribe();
        let environment =
            environments.wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        let environment = environment.ok_or(Error::Gone("window"))?;

        let is_revived = fresh.is_none();
        // Whoever reloads an old view wants to see it, and has not asked for what its script does.
        if !is_revived || stays_resumed || self.testing().is_some() {
            manners.resumed.cancel();
        }
        let preferred = meta.preferred_mode.filter(|_| !is_revived);
        let mode = preferred.unwrap_or(view.position.mode());
        let offer = Offer {
            dialect: document.dialect,
            tool: definition,
            sandbox: access.sandbox.clone(),
            modes: meta.modes.clone(),
            view_state,
            sampling: self.config.now().settings.model.is_some(),
        };
        let container = Container { mode, width: environment.inline_width, height: None };
        let mut session = Session::new(offer, environment.clone(), container);
        session.feed(feed.borrow_and_update().clone());
        let sandbox = &access.sandbox;
        let mut prelude = json!({
            "dialect": document.dialect,
            "theme": environment.theme,
            "localStorage": self.store.read(|tx| tx.storage(&view.server, &view.uri))?,
            "storageLimit": LOCAL_STORAGE_BYTES,
            "permissions": sandbox.permissions,
            "localCode": sandbox.local_code,
        });
        self.tap_loading(id, &mut session, &mut prelude);
        if document.dialect != Dialect::McpApps {
            prelude["initial"] = initial_values(&session, &feed.borrow());
            prelude["resourceMeta"] = document.meta.clone();
        }
        let csp = sandbox.csp();
        let result_at = self.store.write(|tx| {
            let detail = [("csp", &json!(csp)), ("sha256", &json!(declaration.html_hash))];
            tx.audit(party.deed(AuditKind::View, &view.uri).by_view(false), "loaded", &detail)?;
            Ok(tx.view(id)?.result_at)
        })?;

        let bridge = Bridge::new(self, &view, party, manners, declaration, &surface, session);
        bridge.set_width(environment.inline_width);
        if let Some(slot) = self.views.registry.lock().slots.get_mut(&id) {
            // The user may have moved it meanwhile.
            bridge.note_position(slot.view.position);
            (slot.fresh, slot.bridge) = (None, Some(bridge.clone()));
            self.change_slot(slot, |view| {
                view.surface = Some(surface.id);
                view.prefers_border = meta.prefers_border;
                view.revived_from = result_at.filter(|_| is_revived);
            });
        }
        let findings = tool_meta.findings.into_iter().chain(meta.findings.clone());
        findings.chain(access.refusals()).for_each(|finding| bridge.notice(finding));
        surface.guard.open(sandbox.allow_list(), Arc::new(super::network::Lookout::new(&bridge)));
        let permissions = sandbox.permissions.clone();
        surface
            .desktop
            .load(surface.id, Page { html: document.html.clone(), csp, permissions, prelude });
        let watched = Watched { feed: Some(feed), environment: environments, rules };
        let height = Height::new(view.height, is_revived && !by_user);
        Ok(Pump::new(bridge, surface, access, preferred, watched, height))
    }

    pub(super) fn check_is_wanted(&self, server: &str, uri: &str) -> Result<(), Finding> {
        let are_off = self.servers.get(server).is_some_and(|server| !server.settings.views);
        if are_off || self.is_blocked(server, uri)? { Err(Finding::Refused) } else { Ok(()) }
    }

    pub(super) fn is_blocked(&self, server: &str, uri: &str) -> crate::Result<bool> {
        self.store.read(|tx| Ok(tx.blocks(server, "")?.len() + tx.blocks(server, uri)?.len() > 0))
    }

    pub(super) fn keep_document(&self, id: ViewId, fetched: &Fetched) -> Result<(), Error> {
        let Fetched { document, declaration } = fetched;
        let (hash, border) = (&declaration.html_hash, declaration.meta.prefers_border);
        self.store.write(|tx| tx.set_view_document(id, document, hash, border))
    }

    /// History is drawn with the HTML that it had. Reload takes the server's latest, if the server is there.
    async fn document_of(
        &self,
        view: &View,
        uri: &ViewUri,
        latest: bool,
    ) -> Result<Arc<Fetched>, Finding> {
        let stored =
            || self.store.read(|tx| tx.view_document(view.id)).map(|it| it.map(Fetched::new));
        if !latest && let Some(stored) = stored()? {
            return Ok(stored);
        }
        match Source::new(&view.server, uri.clone()).fetch(self).await {
            Err(gone @ (Finding::ServerUnavailable { .. } | Finding::NoSuchResource { .. })) => {
                stored()?.ok_or(gone)
            }
            fetched => fetched,
        }
    }
}

fn result_of(feed: &CallFeed) -> Value {
    let result = feed.end.as_ref().and_then(|end| end.as_ref().ok());
    result.and_then(|result| serde_json::from_str(result.get()).ok()).unwrap_or_default()
}

fn embedded_document(feed: &watch::Receiver<CallFeed>) -> Result<Arc<Fetched>, Finding> {
    let (_, document) =
        Document::from_result(&result_of(&feed.borrow())).ok_or(Error::Gone("view"))?;
    document.map(Fetched::new)
}

fn initial_values(session: &Session, feed: &CallFeed) -> Value {
    json!({ "hostContext": session.host_context(), "toolInput": feed.input, "toolResult": result_of(feed) })
}
