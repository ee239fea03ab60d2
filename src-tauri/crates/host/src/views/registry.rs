//! The views that this run has opened or woken, and which of them stay awake.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::watch;
use vitrine_apps::{DisplayMode, Finding};
use vitrine_servers::ServerStatus;

use super::{Bridge, Feed, Source, Views};
use crate::{
    Host, Result,
    api::{ChatId, Event, Phase, Position, View, ViewId},
    content,
    servers::KnownTool,
    store::ViewRecord,
};

/// More stay awake only while they are on screen or hold unsaved input.
const MAX_AWAKE: usize = 4;
const USUAL_HEIGHT: u32 = 240;
/// However busy a view is, the shell hears of it no more often than this.
const EVENT_INTERVAL: Duration = Duration::from_millis(25);

#[derive(Default)]
pub struct Registry {
    pub(super) slots: HashMap<ViewId, Slot>,
    pub(super) visible: HashSet<ViewId>,
    pub(super) is_closing: bool,
}

pub struct Slot {
    pub view: View,
    /// Set while a runner has it.
    pub wish: Option<watch::Sender<Wish>>,
    pub bridge: Option<Arc<Bridge>>,
    /// Set until the view of a new call has been loaded for the first time.
    pub fresh: Option<Arc<Source>>,
    last_shown: Instant,
    next_event: Instant,
    is_event_due: bool,
}

/// What a runner is to do.
#[derive(Debug, Clone, PartialEq)]
pub enum Wish {
    Run,
    Sleep,
    Close,
    Reload { by_user: bool },
    Fail(Finding),
}

impl Slot {
    pub fn wish(&self, wish: Wish) {
        self.wish.iter().for_each(|sender| drop(sender.send_replace(wish.clone())));
    }

    fn is_awake(&self) -> bool {
        self.wish
            .as_ref()
            .is_some_and(|wish| matches!(*wish.borrow(), Wish::Run | Wish::Reload { .. }))
    }
}

impl Registry {
    /// Puts views to sleep until at most `awake` are left or none can go, and says whether that worked.
    fn make_room(&self, awake: usize) -> bool {
        let mut slots: Vec<_> = self.slots.values().filter(|slot| slot.is_awake()).collect();
        let excess = slots.len().saturating_sub(awake);
        slots.retain(|Slot { view, fresh, .. }| {
            // The shell has not had the time to show a view that has just been opened.
            let is_opening =
                fresh.is_some() || (view.phase == Phase::Loading && view.revived_from.is_none());
            let is_shown = self.visible.contains(&view.id) || view.position != Position::Inline;
            !(is_shown || view.unsaved || is_opening)
        });
        slots.sort_by_key(|slot| {
            (
                slot.bridge.as_ref().is_some_and(|bridge| bridge.manners.is_touched()),
                slot.last_shown,
            )
        });
        slots.iter().take(excess).for_each(|slot| slot.wish(Wish::Sleep));
        excess <= slots.len()
    }
}

impl Views {
    /// The live views that `is_meant` picks, the oldest first.
    pub fn bridges(&self, is_meant: impl Fn(&View) -> bool) -> Vec<Arc<Bridge>> {
        let registry = self.registry.lock();
        let slots = registry.slots.values().filter(|slot| is_meant(&slot.view));
        let mut bridges: Vec<_> = slots.filter_map(|slot| slot.bridge.clone()).collect();
        bridges.sort_by_key(|bridge| bridge.id);
        bridges
    }
}

impl Host {
    /// Gives a call its view. With no room, the view sleeps until it is on screen.
    pub(crate) fn open_view(
        &self,
        id: ViewId,
        tool: &KnownTool,
        source: Arc<Source>,
    ) -> Option<Feed> {
        // A view that only the result brought has no call left to follow.
        let feed = tool.meta.view.is_some().then(|| Feed::new(self, id));
        let record = self.report(self.store.write(|tx| {
            tx.add_view(id, &source.server, &source.uri.0, &tool.definition, USUAL_HEIGHT)?;
            tx.view(id)
        }))?;
        let slot =
            Slot { fresh: Some(source), ..self.slot_of(ViewRecord { result_at: None, ..record }) };
        let mut registry = self.views.registry.lock();
        let starts = registry.make_room(MAX_AWAKE - 1) && !registry.is_closing;
        let slot = registry.slots.entry(id).insert_entry(slot).into_mut();
        if starts {
            self.start_runner(slot, false);
        }
        self.publish(slot, true);
        feed
    }

    pub async fn show_views(&self, views: Vec<ViewId>) -> Result<()> {
        // A view can be deleted while the shell's report is on its way.
        let known: HashSet<_> =
            views.into_iter().filter(|id| self.ensure_slot(*id).is_ok()).collect();
        let mut registry = self.views.registry.lock();
        let Registry { slots, visible, is_closing } = &mut *registry;
        for id in visible.union(&known) {
            let Some(slot) = slots.get_mut(id) else { continue };
            slot.last_shown = Instant::now();
            let wakes =
                known.contains(id) && slot.view.phase == Phase::Asleep && !slot.view.collapsed;
            if wakes && !*is_closing {
                self.start_runner(slot, false);
                self.publish(slot, true);
            }
        }
        *visible = known;
        registry.make_room(MAX_AWAKE);
        Ok(())
    }

    pub(super) fn let_others_sleep(&self) {
        self.views.registry.lock().make_room(MAX_AWAKE);
    }

    pub(super) fn ensure_slot(&self, id: ViewId) -> Result<()> {
        if !self.views.registry.lock().slots.contains_key(&id) {
            let slot = self.slot_of(self.store.read(|tx| tx.view(id))?);
            self.views.registry.lock().slots.entry(id).or_insert(slot);
        }
        Ok(())
    }

    pub(crate) fn announce_views(&self, chat: ChatId) -> Result<()> {
        let records = self.store.read(|tx| tx.views(chat))?.into_iter();
        let mut views: HashMap<_, _> = records.map(|it| (it.id, self.slot_of(it).view)).collect();
        let are_off =
            |view: &View| self.servers.get(&view.server).is_some_and(|it| !it.settings.views);
        let registry = self.views.registry.lock();
        let slots = registry.slots.values().filter(|slot| slot.view.chat == chat);
        views.extend(slots.map(|slot| (slot.view.id, slot.view.clone())));
        let mut views: Vec<_> = views.into_values().filter(|view| !are_off(view)).collect();
        views.sort_by_key(|view| view.id);
        self.emit(Event::Views { chat, views });
        Ok(())
    }

    pub(crate) fn tell_views_of_status(&self, server: &str) {
        let disconnected = self.is_disconnected(server);
        let mut registry = self.views.registry.lock();
        for slot in registry.slots.values_mut().filter(|slot| slot.view.server == server) {
            self.change_slot(slot, |view| view.disconnected = disconnected);
        }
    }

    pub(super) fn change_view(&self, id: ViewId, change: impl FnOnce(&mut View)) {
        if let Some(slot) = self.views.registry.lock().slots.get_mut(&id) {
            self.change_slot(slot, change);
        }
    }

    pub(super) fn change_slot(&self, slot: &mut Slot, change: impl FnOnce(&mut View)) {
        let before = slot.view.clone();
        change(&mut slot.view);
        if slot.view != before {
            self.publish(
                slot,
                slot.view.phase != before.phase || slot.view.surface != before.surface,
            );
        }
    }

    pub(super) fn publish(&self, slot: &mut Slot, at_once: bool) {
        let now = Instant::now();
        if at_once || (now >= slot.next_event && !slot.is_event_due) {
            slot.next_event = now + EVENT_INTERVAL;
            self.emit(Event::View { view: slot.view.clone() });
        } else if !std::mem::replace(&mut slot.is_event_due, true) {
            let (host, id, due) = (self.clone(), slot.view.id, slot.next_event);
            self.runtime.spawn(async move {
                tokio::time::sleep_until(due.into()).await;
                if let Some(slot) = host.views.registry.lock().slots.get_mut(&id) {
                    slot.is_event_due = false;
                    host.publish(slot, true);
                }
            });
        }
    }

    pub(crate) async fn discard_views_of(&self, chat: ChatId) {
        self.end_views(|view| view.chat == chat, Wish::Close).await;
        self.views.registry.lock().slots.retain(|_, slot| slot.view.chat != chat);
    }

    pub(crate) async fn close_all_views(&self) {
        self.views.registry.lock().is_closing = true;
        self.release_spare();
        self.end_views(|_| true, Wish::Sleep).await;
    }

    async fn end_views(&self, is_meant: impl Fn(&View) -> bool, wish: Wish) {
        let have_ended = || {
            let registry = self.views.registry.lock();
            let running =
                registry.slots.values().filter(|it| it.wish.is_some() && is_meant(&it.view));
            running.inspect(|slot| slot.wish(wish.clone())).count() == 0
        };
        let mut ended = self.views.run_ended.subscribe();
        while !have_ended() {
            ended.changed().await.ok();
        }
    }

    fn is_disconnected(&self, server: &str) -> bool {
        let server = self.servers.get(server);
        !server.is_some_and(|it| matches!(it.status, ServerStatus::Ok | ServerStatus::Starting))
    }

    fn slot_of(&self, record: ViewRecord) -> Slot {
        let view = View {
            id: record.id,
            chat: record.chat,
            disconnected: self.is_disconnected(&record.server),
            server: record.server,
            tool: record.tool,
            uri: record.uri,
            phase: if record.closed { Phase::Closed } else { Phase::Asleep },
            surface: None,
            height: record.height,
            position: Position::Inline,
            modes: vec![DisplayMode::Inline],
            prefers_border: record.prefers_border,
            collapsed: record.collapsed,
            has_snapshot: record.has_snapshot,
            unresponsive: false,
            unsaved: false,
            revived_from: record.result_at,
            held_calls: 0,
            offers_local_code: false,
            notices: Vec::new(),
            contacts: Vec::new(),
            model_context: record.model_context.as_deref().map(content::as_text),
        };
        let now = Instant::now();
        Slot {
            view,
            wish: None,
            bridge: None,
            fresh: None,
            last_shown: now,
            next_event: now,
            is_event_due: false,
        }
    }
}
