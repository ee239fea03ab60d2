//! The views of the chats that this run has opened, and what the shell is told of them.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::watch;
use vitrine_apps::{DisplayMode, Finding};
use vitrine_servers::ServerStatus;

use super::{Bridge, Source, Views};
use crate::{
    Host, Result,
    api::{ChatId, Event, Phase, Position, View, ViewId},
    content,
    store::ViewRecord,
};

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
    /// Views are turned off for its server, so the shell is not told of it.
    pub is_off: bool,
    pub last_shown: Instant,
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

    pub fn is_awake(&self) -> bool {
        self.wish
            .as_ref()
            .is_some_and(|wish| matches!(*wish.borrow(), Wish::Run | Wish::Reload { .. }))
    }

    /// Whether it is to run while it is on screen.
    pub fn can_wake(&self) -> bool {
        self.view.phase == Phase::Asleep && !self.view.collapsed && !self.is_off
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
    pub(super) fn ensure_slot(&self, id: ViewId) -> Result<()> {
        if !self.views.registry.lock().slots.contains_key(&id) {
            let record = self.store.read(|tx| tx.view(id))?;
            self.views.registry.lock().slots.entry(id).or_insert_with(|| self.slot_of(record));
        }
        Ok(())
    }

    pub(crate) fn announce_views(&self, chat: ChatId) -> Result<()> {
        let records = self.store.read(|tx| tx.views(chat))?;
        let mut registry = self.views.registry.lock();
        for record in records {
            registry.slots.entry(record.id).or_insert_with(|| self.slot_of(record));
        }
        self.publish_chat(&registry, chat);
        let may_wake = registry.slots.values().any(|it| it.view.chat == chat && it.can_wake());
        drop(registry);
        // Its process starts while the shell draws the chat.
        if may_wake {
            self.want_spare();
        }
        Ok(())
    }

    /// For when a server's status or settings may have changed.
    pub(crate) fn follow_servers_in_views(&self) {
        let mut registry = self.views.registry.lock();
        let mut switched = HashSet::new();
        for slot in registry.slots.values_mut() {
            let (disconnected, is_off) = self.standing_of(&slot.view.server);
            if std::mem::replace(&mut slot.is_off, is_off) != is_off {
                switched.insert(slot.view.chat);
            }
            if is_off && slot.is_awake() {
                slot.wish(Wish::Sleep);
            }
            self.change_slot(slot, |view| view.disconnected = disconnected);
        }
        switched.into_iter().for_each(|chat| self.publish_chat(&registry, chat));
    }

    fn publish_chat(&self, registry: &Registry, chat: ChatId) {
        let slots = registry.slots.values().filter(|slot| slot.view.chat == chat && !slot.is_off);
        let mut views: Vec<_> = slots.map(|slot| slot.view.clone()).collect();
        views.sort_by_key(|view| view.id);
        self.emit(Event::Views { chat, views });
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
        if slot.is_off {
            return;
        }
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

    /// Ends and forgets the chat's views that follow the entry `after`.
    pub(crate) async fn discard_views(&self, chat: ChatId, after: ViewId) {
        let is_meant = |view: &View| view.chat == chat && view.id > after;
        self.end_views(is_meant, Wish::Close).await;
        self.views.registry.lock().slots.retain(|_, slot| !is_meant(&slot.view));
    }

    pub(crate) async fn close_all_views(&self) {
        self.views.registry.lock().is_closing = true;
        self.release_spare();
        self.end_views(|_| true, Wish::Sleep).await;
    }

    pub(super) async fn end_views(&self, is_meant: impl Fn(&View) -> bool, wish: Wish) {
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

    /// Whether the server is disconnected, and whether its views are turned off.
    fn standing_of(&self, server: &str) -> (bool, bool) {
        self.servers.get(server).map_or((true, false), |server| {
            let is_there = matches!(server.status, ServerStatus::Ok | ServerStatus::Starting);
            (!is_there, !server.settings.views)
        })
    }

    /// Called under the registry's lock, so that the slot misses no change of its server's.
    pub(super) fn slot_of(&self, record: ViewRecord) -> Slot {
        let (disconnected, is_off) = self.standing_of(&record.server);
        let view = View {
            id: record.id,
            chat: record.chat,
            disconnected,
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
            is_off,
            last_shown: now,
            next_event: now,
            is_event_due: false,
        }
    }
}
