//! What a view may reach and use, out of what it declares.

use std::{collections::HashSet, sync::Arc};

use serde_json::Value;
use vitrine_apps::{Document, Finding, Origin, Sandbox, ViewMeta};
use vitrine_policy::Decision;

use super::{Card, Need, Party, Refusal, card::Offered, consent::audit_verdict, ruling::Ruling};
use crate::{
    Host, Result,
    api::{ChoiceKind, GrantKind, Subject},
    text::{canonical, reveal_hidden, sha256},
};

/// A view's document, with what grants to it are bound to.
pub struct Declaration {
    pub uri: String,
    pub html: Arc<str>,
    pub html_hash: String,
    pub meta: ViewMeta,
    pub reach: String,
}

impl Declaration {
    pub fn of(document: &Document) -> Arc<Self> {
        let meta = ViewMeta::of(document);
        Arc::new(Self {
            uri: document.uri.clone(),
            html: document.html.clone(),
            html_hash: sha256(&*document.html),
            reach: canonical(&meta.reach()),
            meta,
        })
    }

    fn needs(self: &Arc<Self>) -> Vec<(ChoiceKind, Need)> {
        let origin = |origin: &Origin| match origin.is_local() {
            true => (ChoiceKind::LocalOrigin, GrantKind::LocalOrigin, origin.to_string()),
            false => (ChoiceKind::Origin, GrantKind::Origin, origin.to_string()),
        };
        let origins = self.meta.domains.iter().flat_map(|domains| domains.origins()).map(origin);
        let permissions = self.meta.permissions.iter();
        let permissions =
            permissions.map(|it| (ChoiceKind::Permission, GrantKind::Permission, it.key().into()));
        let need = |(choice, kind, name)| (choice, Need::new(kind, name, Some(self)));
        origins.chain(permissions).map(need).collect()
    }
}

/// Where a view stands, by the rules as they are now.
pub struct Access {
    /// What it has without asking.
    pub sandbox: Sandbox,
    /// One click would give it local code.
    pub may_get_local_code: bool,
    rulings: Vec<(ChoiceKind, Need, Ruling)>,
    /// Set if the policy pins HTML, and this is not the HTML that was pinned.
    html: Option<(Need, Ruling)>,
}

impl Access {
    pub fn refusals(&self) -> impl Iterator<Item = Finding> {
        let refused = self.rulings.iter().filter(|(.., ruling)| ruling.decision != Decision::Allow);
        refused.map(|(_, need, _)| Finding::AccessRefused { name: need.name.clone() })
    }

    fn needs_question(&self) -> bool {
        self.rulings.iter().any(|(.., ruling)| ruling.decision == Decision::Ask)
            || self.has_changed_html()
    }

    fn has_changed_html(&self) -> bool {
        self.html.as_ref().is_some_and(|(_, ruling)| !ruling.changes.is_empty())
    }

    fn fold_into(self, card: &mut Card) {
        for (kind, need, ruling) in self.rulings {
            if ruling.decision == Decision::Ask {
                card.rule.get_or_insert(ruling.rule);
                card.note_changes(ruling.changes);
                card.access.push(Offered::new(kind, need, true));
            }
        }
        if let Some((need, ruling)) = self.html.filter(|(_, ruling)| !ruling.changes.is_empty()) {
            card.rule.get_or_insert(ruling.rule);
            card.note_changes(ruling.changes);
            card.html = Some(need);
        }
    }
}

impl Host {
    pub(crate) fn access(&self, party: &Party, view: &Arc<Declaration>) -> Result<Access> {
        let rule = |(kind, need)| self.rule(party, &need).map(|ruling| (kind, need, ruling));
        let rulings = view.needs().into_iter().map(rule).collect::<Result<Vec<_>>>()?;
        let allowed = rulings.iter().filter(|(.., ruling)| ruling.decision == Decision::Allow);
        let allowed: HashSet<&str> = allowed.map(|(_, need, _)| need.name.as_str()).collect();
        let local_code =
            self.rule(party, &Need::new(GrantKind::LocalCode, "", Some(view)))?.decision;
        let local_code = self.testing().map_or(local_code, |it| it.rule_on_local_code(local_code));
        let is_allowed = |origin: &Origin| allowed.contains(origin.to_string().as_str());
        let permissions = view.meta.permissions.iter().copied();
        let sandbox = Sandbox {
            domains: view.meta.domains.as_ref().map(|domains| domains.keeping(is_allowed)),
            permissions: permissions.filter(|it| allowed.contains(it.key())).collect(),
            local_code: local_code == Decision::Allow,
        };
        let mut html = None;
        if self.config.now().policy.pins_html() {
            let need = Need::new(GrantKind::Html, "", Some(view));
            let ruling = self.rule(party, &need)?;
            html = (ruling.decision == Decision::Ask).then_some((need, ruling));
        }
        Ok(Access { sandbox, may_get_local_code: local_code == Decision::Ask, rulings, html })
    }

    /// Asks about what is undecided, calling `on_question` first. None of the view's code may run before this ends.
    pub(crate) async fn grant_access(
        &self,
        party: &Party,
        view: &Arc<Declaration>,
        on_question: impl Fn(),
    ) -> Result<Access, Refusal> {
        let mut access = self.access(party, view)?;
        // With nobody to ask, the view runs without what is undecided.
        while access.needs_question() && (self.can_ask() || access.has_changed_html()) {
            on_question();
            let mut card = Card::about(Subject::View { uri: reveal_hidden(&view.uri) });
            card.identity = self.identity_of(party);
            self.fold_view(&mut card, party, view)?;
            let is_settled = || self.access(party, view).is_ok_and(|it| !it.needs_question());
            if let Some(answer) = self.put_question(party, &card, is_settled).await? {
                self.remember(party, None, &card, &answer)?;
                if !answer.allow {
                    return Err(Refusal("The user did not allow the view.".into()));
                }
            }
            access = self.access(party, view)?;
        }
        // The first HTML that is seen is the one that gets pinned.
        if let Some((need, _)) = &access.html {
            self.grant_always(party, need)?;
        }
        self.store.write(|tx| {
            access.rulings.iter().try_for_each(|(_, need, ruling)| {
                let decision = if ruling.decision == Decision::Allow { "allow" } else { "deny" };
                audit_verdict(tx, party, need, decision, &ruling.rule, &Value::Null)
            })
        })?;
        Ok(access)
    }

    pub(super) fn fold_view(
        &self,
        card: &mut Card,
        party: &Party,
        view: &Arc<Declaration>,
    ) -> Result<()> {
        self.access(party, view)?.fold_into(card);
        self.fold_view_tools(card, party, view, None)
    }
}
