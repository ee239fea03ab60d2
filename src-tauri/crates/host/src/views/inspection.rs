//! What the inspector and live reload need of views.

use std::sync::Arc;

use serde_json::Value;
use vitrine_apps::{Finding, HandshakeStep, Sandbox};
use vitrine_servers::Server;

use super::{Bridge, registry::Wish};
use crate::{
    Error, Host, Result,
    api::{Phase, View, ViewId},
};

impl Bridge {
    pub fn sandbox(&self) -> Sandbox {
        self.speak(|session| session.sandbox().clone())
    }

    pub fn owed_step(&self) -> Option<HandshakeStep> {
        self.missing_step()
    }

    pub fn awaits_answer(&self) -> bool {
        self.has_requests_in_flight()
    }

    /// A page that answers with an error is alive all the same.
    pub async fn ask_page(&self, method: &str, params: &Value) -> Option<Value> {
        self.ask(method, params).await.map(Result::unwrap_or_default)
    }
}

impl Host {
    pub(crate) fn view_now(&self, id: ViewId) -> Result<(View, Option<Arc<Bridge>>)> {
        self.ensure_slot(id)?;
        let registry = self.views.registry.lock();
        let slot = registry.slots.get(&id).ok_or(Error::Gone("view"))?;
        Ok((slot.view.clone(), slot.bridge.clone()))
    }

    pub(crate) fn tell_preludes(&self, method: &str, params: &Value) {
        self.views.bridges(|_| true).iter().for_each(|bridge| bridge.tell_prelude(method, params));
    }

    pub(crate) fn restart_view(&self, id: ViewId) {
        self.wish_if_running(id, Wish::Reload { by_user: false });
    }

    pub(crate) async fn close_and_wait(&self, id: ViewId) {
        self.end_views(|view| view.id == id, Wish::Close).await;
    }

    /// Draws the server's open views again, from its present HTML and their stored input and result.
    pub(crate) fn redraw_views_of(&self, server: &Server) -> Result<()> {
        let tools = self.catalogue.tools(server);
        let open: Vec<_> = {
            let registry = self.views.registry.lock();
            let open = registry.slots.values().filter(|slot| {
                let may_be_mended = registry.visible.contains(&slot.view.id)
                    && matches!(&slot.view.phase, Phase::Failed { finding } if *finding != Finding::Refused);
                slot.view.server == server.settings.name && (slot.is_awake() || may_be_mended)
            });
            open.map(|slot| (slot.view.id, slot.view.tool.clone())).collect()
        };
        for (id, tool) in open {
            // A build can give the view a new URI.
            if let Some(tool) = tools.get(&tool)
                && let Some(uri) = &tool.meta.view
            {
                self.store.write(|tx| tx.set_view_tool(id, &uri.0, &tool.definition))?;
                self.change_view(id, |view| view.uri = uri.0.clone());
            }
            self.reload_view(id)?;
        }
        Ok(())
    }
}
