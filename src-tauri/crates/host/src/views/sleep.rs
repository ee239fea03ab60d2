//! Which views are awake: those on screen, those that hold unsaved input, and a few more.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    Feed, Source,
    registry::{Registry, Slot, Wish},
};
use crate::{
    Host, Result,
    api::{Phase, Position, ViewId},
    servers::KnownTool,
    store::ViewRecord,
};

/// More stay awake only while they are on screen or hold unsaved input.
const MAX_AWAKE: usize = 4;
/// While more are on their way to sleep, no other wakes.
const MAX_LEAVING: usize = 2;
const USUAL_HEIGHT: u32 = 240;
/// A new view that has not been on screen by then is history, and wakes as such.
const STAYS_NEW: Duration = Duration::from_secs(10);

impl Registry {
    /// Puts views to sleep until at most `awake` are left or none can go, and says whether that worked.
    fn make_room(&self, awake: usize) -> bool {
        let mut slots: Vec<_> = self.slots.values().filter(|slot| slot.is_awake()).collect();
        let excess = slots.len().saturating_sub(awake);
        slots.retain(|Slot { view, fresh, .. }| {
            // The shell has not had the time to show a view that has just been opened.
            let is_opening =
                fresh.is_some() || (view.phase == Phase::Loading && view.revived_from.is_none());
            !(self.visible.contains(&view.id) || view.unsaved || is_opening)
        });
        slots.sort_by_key(|slot| {
            let is_touched = slot.bridge.as_ref().is_some_and(|it| it.manners.is_touched());
            (slot.view.position != Position::Inline, is_touched, slot.last_shown)
        });
        slots.iter().take(excess).for_each(|slot| slot.wish(Wish::Sleep));
        excess <= slots.len()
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
        let mut registry = self.views.registry.lock();
        let starts = registry.make_room(MAX_AWAKE - 1) && !registry.is_closing;
        // Hundreds of calls can come at once, and one read serves them all.
        let mut others = registry.slots.values().filter_map(|slot| slot.fresh.as_ref());
        let source = others.find(|other| other.will_fetch_for(&source)).cloned().unwrap_or(source);
        let slot = self.slot_of(ViewRecord { result_at: None, ..record });
        let slot = registry.slots.entry(id).insert_entry(slot).into_mut();
        slot.fresh = Some(source.clone());
        if starts {
            self.start_runner(slot, false);
        } else {
            self.runtime.spawn(self.clone().put_by(id, feed.is_some().then_some(source)));
        }
        self.publish(slot, true);
        feed
    }

    /// Stores the document of a view that has yet to run, so that it can be drawn without its server.
    async fn put_by(self, id: ViewId, source: Option<Arc<Source>>) {
        if let Some(source) = source
            && let Ok(fetched) = source.fetch(&self).await
        {
            self.report(self.keep_document(id, &fetched));
        }
        tokio::time::sleep(STAYS_NEW).await;
        if let Some(slot) = self.views.registry.lock().slots.get_mut(&id) {
            slot.fresh.take_if(|_| slot.wish.is_none());
        }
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
            if known.contains(id) && slot.can_wake() && !*is_closing {
                self.start_runner(slot, false);
                self.publish(slot, true);
            }
        }
        *visible = known;
        registry.make_room(MAX_AWAKE);
        Ok(())
    }

    /// Views can take seconds over their teardown, and a long scroll would pile up their processes.
    pub(super) async fn wait_for_leavers(&self) {
        let leaving = || {
            let registry = self.views.registry.lock();
            registry.slots.values().filter(|slot| slot.wish.is_some() && !slot.is_awake()).count()
        };
        let mut ended = self.views.run_ended.subscribe();
        while leaving() > MAX_LEAVING {
            ended.changed().await.ok();
        }
    }

    pub(super) fn let_others_sleep(&self) {
        self.views.registry.lock().make_room(MAX_AWAKE);
    }
}
