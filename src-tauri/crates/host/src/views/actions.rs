//! What the user does to a view through its frame.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use base64::{Engine, engine::general_purpose::STANDARD};
use vitrine_apps::{DisplayMode, Environment, Finding};

use super::{
    Bridge,
    registry::{Slot, Wish},
};
use crate::{
    Error, Host, Result,
    api::{GrantKind, Phase, Position, View, ViewAction, ViewId},
    gate::Need,
};

impl Host {
    pub async fn set_environment(&self, environment: Environment) -> Result<()> {
        self.views.environment.send_replace(Some(Arc::new(environment)));
        Ok(())
    }

    pub async fn expect_view(&self) -> Result<()> {
        self.want_spare();
        Ok(())
    }

    pub async fn snapshot(&self, view: ViewId) -> Result<Option<String>> {
        let png = self.store.read(|tx| tx.snapshot(view))?;
        Ok(png.map(|png| format!("data:image/png;base64,{}", STANDARD.encode(png))))
    }

    pub async fn act_on_view(&self, id: ViewId, action: ViewAction) -> Result<()> {
        self.ensure_slot(id)?;
        let slot = self
            .views
            .registry
            .lock()
            .slots
            .get(&id)
            .map(|it| (it.view.clone(), it.bridge.clone()));
        let (view, bridge) = slot.ok_or(Error::Gone("view"))?;
        match action {
            ViewAction::Move { position } => {
                if position != Position::Inline && !view.modes.contains(&position.mode()) {
                    return Err(Error::Unusable("This view cannot be shown that way.".into()));
                }
                bridge.iter().for_each(|bridge| bridge.is_placed_by_user.store(true, Relaxed));
                self.move_view(id, position);
            }
            ViewAction::Collapse { collapsed } => {
                self.store.write(|tx| tx.set_view_collapsed(id, collapsed))?;
                self.change_view(id, |view| view.collapsed = collapsed);
                let visible = self.views.registry.lock().visible.iter().copied().collect();
                self.show_views(visible).await?;
            }
            ViewAction::Reload => self.reload_view(id)?,
            ViewAction::Close => self.close_view(&view)?,
            ViewAction::Resume => bridge.iter().for_each(|bridge| bridge.manners.resumed.cancel()),
            ViewAction::AllowLocalCode => self.allow_local_code(&view, bridge.as_deref())?,
            ViewAction::RemoveModelContext => {
                self.store.write(|tx| tx.set_model_context(id, None))?;
                self.change_view(id, |view| view.model_context = None);
            }
            ViewAction::ClearStorage => {
                self.clear_view(&view)?;
                self.reload_view(id)?;
            }
            ViewAction::Block => {
                self.set_blocked(&view.server, &view.uri, true)?;
                self.end_view(
                    id,
                    Wish::Fail(Finding::Refused),
                    Phase::Failed { finding: Finding::Refused },
                );
            }
        }
        Ok(())
    }

    /// Each position but inline holds one view of a chat, so whichever was there goes back.
    pub(super) fn move_view(&self, id: ViewId, position: Position) {
        let mut registry = self.views.registry.lock();
        let Some(chat) = registry.slots.get(&id).map(|slot| slot.view.chat) else { return };
        let mut moved = Vec::new();
        for slot in registry.slots.values_mut() {
            let view = &slot.view;
            let is_in_the_way =
                position != Position::Inline && view.position == position && view.chat == chat;
            let target = match view.id == id {
                true => position,
                false if is_in_the_way => Position::Inline,
                false => continue,
            };
            if target == Position::Inline && !view.modes.contains(&DisplayMode::Inline) {
                self.end_slot(slot, Wish::Close, Phase::Closed);
            } else {
                self.change_slot(slot, |view| view.position = target);
                moved.extend(slot.bridge.clone().map(|bridge| (bridge, target)));
            }
        }
        drop(registry);
        moved.into_iter().for_each(|(bridge, target)| bridge.set_position(target));
    }

    /// Leaves alone a view that is already on its way to another end.
    pub(super) fn wish_if_running(&self, id: ViewId, wish: Wish) {
        if let Some(slot) = self.views.registry.lock().slots.get(&id)
            && slot.wish.as_ref().is_some_and(|wish| *wish.borrow() == Wish::Run)
        {
            slot.wish(wish);
        }
    }

    /// At the view's own request.
    pub(super) fn close_for_view(&self, id: ViewId) {
        self.report(self.store.write(|tx| tx.set_view_closed(id, true)));
        self.wish_if_running(id, Wish::Close);
    }

    /// A view that hung stays closed after a restart, but says why until then.
    fn close_view(&self, view: &View) -> Result<()> {
        self.store.write(|tx| tx.set_view_closed(view.id, true))?;
        let wish = if view.unresponsive { Wish::Fail(Finding::Hung) } else { Wish::Close };
        self.end_view(view.id, wish, Phase::Closed);
        Ok(())
    }

    fn end_view(&self, id: ViewId, wish: Wish, phase: Phase) {
        if let Some(slot) = self.views.registry.lock().slots.get_mut(&id) {
            self.end_slot(slot, wish, phase);
        }
    }

    /// `phase` is for a view that has no runner to take the wish.
    fn end_slot(&self, slot: &mut Slot, wish: Wish, phase: Phase) {
        match slot.wish {
            Some(_) => slot.wish(wish),
            None => self
                .change_slot(slot, |view| (view.phase, view.position) = (phase, Position::Inline)),
        }
    }

    pub(crate) fn reload_view(&self, id: ViewId) -> Result<()> {
        self.store.write(|tx| tx.set_view_closed(id, false))?;
        match self.views.registry.lock().slots.get_mut(&id) {
            Some(slot) if slot.wish.is_some() => slot.wish(Wish::Reload { by_user: true }),
            Some(slot) => {
                self.start_runner(slot, true);
                self.publish(slot, true);
            }
            None => {}
        }
        Ok(())
    }

    fn allow_local_code(&self, view: &View, bridge: Option<&Bridge>) -> Result<()> {
        // A view that is no longer running makes its offer again once it has been reloaded.
        if let Some(Bridge { party, declaration, .. }) = bridge.filter(|_| view.offers_local_code) {
            self.grant_always(party, &Need::new(GrantKind::LocalCode, "", Some(declaration)))?;
        }
        self.reload_view(view.id)
    }
}
