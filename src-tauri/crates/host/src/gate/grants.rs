//! Remembering answers, and taking them back.

use serde_json::json;

use super::{Card, Need, Party, ruling::changes};
use crate::{
    Host, Result,
    api::{Answer, AuditKind, AuditRecord, Event, Grant, GrantKind, Scope},
    blocking,
    store::{Deed, GrantKey, Pins, Place, Tx},
};

const AUDIT_PAGE: u32 = 100;

impl Host {
    pub(super) fn remember(
        &self,
        party: &Party,
        need: Option<&Need>,
        card: &Card,
        answer: &Answer,
    ) -> Result<()> {
        let lasts = answer.scope != Scope::Once;
        let is_ticked = |key: &String| !answer.refused.contains(key);
        let mut decided: Vec<(Need, bool)> = Vec::new();
        // "Once" for an origin means for this view, which opens many connections.
        let main = need.filter(|need| lasts || need.kind == GrantKind::LocalOrigin);
        decided.extend(main.map(|need| (need.clone(), answer.allow)));
        if answer.allow {
            decided.extend(card.html.clone().map(|need| (need, true)));
            decided
                .extend(card.access.iter().map(|it| (it.need.clone(), is_ticked(&it.choice.key))));
        }
        if answer.allow && lasts {
            let ticked = card.view_tools.iter().filter(|it| is_ticked(&it.choice.key));
            decided.extend(ticked.map(|it| (it.need.clone(), true)));
            if answer.read_only_tools {
                decided.extend(card.read_only_tools.iter().map(|need| (need.clone(), true)));
            }
        }
        if card.identity != self.identity_of(party) {
            decided.clear();
        }
        let place = match answer.scope {
            Scope::Once => party.place,
            Scope::Chat => Place { chat: party.place.chat, instance: None },
            Scope::Always => Place::default(),
        };
        self.store.write(|tx| {
            let subject = need.map_or_else(|| "view".into(), Need::label);
            let outcome = if answer.allow { "allow" } else { "deny" };
            let detail = [("scope", &json!(answer.scope)), ("refused", &json!(answer.refused))];
            tx.audit(party.deed(AuditKind::Answer, &subject).by_view(false), outcome, &detail)?;
            if !decided.is_empty() {
                tx.emit(Event::GrantsChanged);
            }
            decided
                .iter()
                .try_for_each(|(need, allowed)| self.put_grant(tx, party, need, place, *allowed))
        })?;
        self.rules_changed();
        Ok(())
    }

    pub(super) fn identity_of(&self, party: &Party) -> String {
        self.servers.get(&party.server).map(|it| it.settings.identity.clone()).unwrap_or_default()
    }

    /// Allows `need` everywhere, as the user asked for in so many words.
    pub(crate) fn grant_always(&self, party: &Party, need: &Need) -> Result<()> {
        self.store.write(|tx| {
            tx.emit(Event::GrantsChanged);
            self.put_grant(tx, party, need, Place::default(), true)
        })
    }

    /// With an empty `view`, the whole server.
    pub(crate) fn set_blocked(&self, server: &str, view: &str, blocked: bool) -> Result<()> {
        self.store.write(|tx| {
            tx.blocks(server, view)?.iter().try_for_each(|block| tx.remove_grant(block.id))?;
            if blocked {
                let key = GrantKey { server, kind: GrantKind::Block, name: "", view };
                tx.add_grant(key, Place::default(), false, &Pins::default())?;
            }
            tx.emit(Event::GrantsChanged);
            let outcome = if blocked { "blocked" } else { "unblocked" };
            tx.audit(Deed::new(AuditKind::Grant, server, view), outcome, &[])
        })?;
        self.rules_changed();
        self.apply_servers()
    }

    pub async fn grants(&self) -> Result<Vec<Grant>> {
        self.store.read(|tx| tx.grants())
    }

    pub async fn revoke(&self, grants: Vec<i64>) -> Result<()> {
        let ids: std::collections::HashSet<_> = grants.into_iter().collect();
        self.store.write_durably(|tx| {
            for grant in tx.grants()?.iter().filter(|grant| ids.contains(&grant.id)) {
                tx.remove_grant(grant.id)?;
                let detail = [("kind", &json!(grant.kind)), ("view", &json!(grant.view))];
                tx.audit(
                    Deed::new(AuditKind::Grant, &grant.server, &grant.name),
                    "revoked",
                    &detail,
                )?;
            }
            tx.emit(Event::GrantsChanged);
            Ok(())
        })?;
        self.rules_changed();
        self.apply_servers()
    }

    pub async fn audit(&self, search: String, before: Option<i64>) -> Result<Vec<AuditRecord>> {
        let host = self.clone();
        let before = before.unwrap_or(i64::MAX);
        blocking(move || host.store.read_aside(|tx| tx.search_audit(&search, before, AUDIT_PAGE)))
            .await
    }

    /// Replaces the grants that have lapsed, and those that the new one covers.
    fn put_grant(
        &self,
        tx: &Tx,
        party: &Party,
        need: &Need,
        place: Place,
        allowed: bool,
    ) -> Result<()> {
        let (key, pins) = (need.key(&party.server), self.pins(party, need));
        let pins_html = self.config.now().policy.pins_html();
        for old in tx.grants_at(key, party.place)? {
            let is_covered = place == Place::default() || old.place == place;
            if is_covered || !changes(&old.pins, &pins, pins_html).is_empty() {
                tx.remove_grant(old.id)?;
            }
        }
        tx.add_grant(key, place, allowed, &pins)?;
        let outcome = if allowed { "granted" } else { "refused" };
        let detail = [("kind", &json!(need.kind)), ("view", &json!(key.view))];
        tx.audit(party.deed(AuditKind::Grant, &need.label()).by_view(false), outcome, &detail)
    }

    /// The same need, for each tool that the server now marks read-only. A tool added later asks.
    pub(super) fn read_only_needs(&self, party: &Party, like: &Need) -> impl Iterator<Item = Need> {
        let applies = like.kind != GrantKind::ViewProvidedCall
            && like.tool.as_ref().is_some_and(|tool| tool.claims_read_only());
        let server = self.servers.get(&party.server).filter(|_| applies);
        let tools = server.map(|server| self.catalogue.tools(&server).all().to_vec());
        let others = tools.into_iter().flatten().filter(|tool| {
            let is_visible = match like.kind {
                GrantKind::ViewCall => tool.meta.visibility.app,
                _ => tool.meta.visibility.model,
            };
            is_visible && tool.claims_read_only() && tool.name != like.name
        });
        others.map(|tool| Need::call(like.kind, &tool, like.view.as_ref()))
    }
}
