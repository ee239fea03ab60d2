//! What the policy and the remembered answers say, together, about one need.

use std::sync::Arc;

use vitrine_policy::{self as policy, Action, Decision, Hints};

use super::{Declaration, Party};
use crate::{
    Host, Result,
    api::{Caller, Change, Changed, GrantKind},
    servers::KnownTool,
    store::{GrantKey, Pins, Tx},
    text::reveal_hidden,
};

/// One thing that can be allowed or refused.
#[derive(Clone)]
pub struct Need {
    pub kind: GrantKind,
    /// The tool, origin or permission, where the kind has one.
    pub name: String,
    pub tool: Option<Arc<KnownTool>>,
    pub view: Option<Arc<Declaration>>,
    /// The whole address of a link, for the policy to judge.
    pub url: String,
}

impl Need {
    pub fn new(kind: GrantKind, name: impl Into<String>, view: Option<&Arc<Declaration>>) -> Self {
        Self { kind, name: name.into(), tool: None, view: view.cloned(), url: String::new() }
    }

    pub fn call(kind: GrantKind, tool: &Arc<KnownTool>, view: Option<&Arc<Declaration>>) -> Self {
        Self { tool: Some(tool.clone()), ..Self::new(kind, &tool.name, view) }
    }

    /// For the audit log.
    pub fn label(&self) -> String {
        match self.tool {
            Some(_) => self.name.clone(),
            None => {
                let kind = serde_json::json!(self.kind);
                format!("{} {}", kind.as_str().unwrap_or_default(), self.name).trim().into()
            }
        }
    }

    pub(super) fn key<'a>(&'a self, server: &'a str) -> GrantKey<'a> {
        let view = self.view.as_ref().map_or("", |view| &view.uri);
        GrantKey { server, kind: self.kind, name: &self.name, view }
    }

    /// `None` for what no policy has a say in.
    fn action(&self, asker: Caller, read_only: bool) -> Option<Action<'_>> {
        let name = self.name.as_str();
        let call = |caller| {
            let tool = self.tool.as_ref()?;
            // The defaults are MCP's: a tool that says nothing may do anything.
            let hints = Hints {
                read_only,
                destructive: !read_only && tool.hint("destructiveHint").unwrap_or(true),
                open_world: tool.hint("openWorldHint").unwrap_or(true),
            };
            Some(Action::Call { tool: name, caller, hints })
        };
        match self.kind {
            GrantKind::ModelCall | GrantKind::ViewProvidedCall => call(policy::Caller::Model),
            GrantKind::ViewCall => call(policy::Caller::View),
            GrantKind::UserCall => call(policy::Caller::User),
            GrantKind::Origin => Some(Action::Origin { origin: name, local: false }),
            GrantKind::LocalOrigin => Some(Action::Origin { origin: name, local: true }),
            GrantKind::Permission => Some(Action::Permission { name }),
            GrantKind::LocalCode => Some(Action::LocalCode),
            GrantKind::Link => Some(Action::Link { url: &self.url }),
            GrantKind::Message => Some(Action::Message),
            GrantKind::Download => Some(Action::Download),
            GrantKind::Sampling if asker == Caller::Server => {
                Some(Action::Sampling { caller: policy::Caller::Server })
            }
            GrantKind::Sampling => Some(Action::Sampling { caller: policy::Caller::View }),
            GrantKind::Html | GrantKind::Block => None,
        }
    }
}

pub struct Ruling {
    pub decision: Decision,
    pub rule: String,
    /// Why an earlier answer no longer holds.
    pub changes: Vec<Change>,
    /// The tool claims to be read-only, and the user or the policy has accepted that.
    pub read_only: bool,
}

impl Host {
    /// A remembered answer settles what the policy would ask, and nothing else.
    pub(crate) fn rule(&self, party: &Party, need: &Need) -> Result<Ruling> {
        let policy = self.config.now().policy.clone();
        let pins = self.pins(party, need);
        self.store.read(|tx| {
            let read_only = need.tool.as_ref().is_some_and(|tool| tool.claims_read_only())
                && (policy.trusts_read_only(&party.server) || is_accepted(tx, party, need, &pins)?);
            let verdict =
                need.action(party.caller, read_only).map(|it| policy.decide(&party.server, it));
            let (decision, rule) = verdict.map_or_else(
                || (Decision::Ask, format!("{}: pin_html", policy.name())),
                |verdict| (verdict.decision, verdict.rule),
            );
            let mut ruling = Ruling { decision, rule, changes: Vec::new(), read_only };
            if decision != Decision::Ask {
                return Ok(ruling);
            }
            for grant in tx.grants_at(need.key(&party.server), party.place)? {
                let changes = changes(&grant.pins, &pins, policy.pins_html());
                if changes.is_empty() {
                    ruling.decision = if grant.allowed { Decision::Allow } else { Decision::Deny };
                    ruling.rule += ", settled by a remembered answer";
                    ruling.changes.clear();
                    break;
                } else if ruling.changes.is_empty() {
                    ruling.changes = changes;
                }
            }
            Ok(ruling)
        })
    }

    /// How things stand now.
    pub(super) fn pins(&self, party: &Party, need: &Need) -> Pins {
        let mut pins = Pins::default();
        if let Some(server) = self.servers.get(&party.server) {
            pins.identity = server.settings.identity.clone();
            pins.summary = server.settings.summary.clone();
        }
        if let Some(tool) = &need.tool {
            pins.tool = tool.pin().into();
        }
        if let Some(view) = &need.view {
            pins.view = view.reach.clone();
            pins.html = view.html_hash.clone();
        }
        pins
    }
}

/// Whoever was to call it, allowing a tool that is shown as read-only accepts the claim.
fn is_accepted(tx: &Tx, party: &Party, need: &Need, now: &Pins) -> Result<bool> {
    let own = need.key(&party.server);
    let others =
        [GrantKind::ModelCall, GrantKind::UserCall].map(|kind| GrantKey { kind, view: "", ..own });
    for key in [own].into_iter().chain(others) {
        let mut grants = tx.grants_at(key, party.place)?.into_iter();
        if grants
            .any(|it| it.allowed && it.pins.identity == now.identity && it.pins.tool == now.tool)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn changes(before: &Pins, now: &Pins, pins_html: bool) -> Vec<Change> {
    let change = |what, before: &str, after: &str| Change {
        what,
        before: reveal_hidden(before),
        after: reveal_hidden(after),
    };
    let mut changes = Vec::new();
    // A server that has left the settings has no identity, and its old views nobody to reach.
    if before.identity != now.identity && !now.identity.is_empty() {
        changes.push(change(Changed::Server, &before.summary, &now.summary));
    }
    if before.tool != now.tool {
        changes.push(change(Changed::Tool, &before.tool, &now.tool));
    }
    if before.view != now.view {
        changes.push(change(Changed::View, &before.view, &now.view));
    }
    if pins_html && before.html != now.html {
        let html = |pins: &Pins| format!("HTML with SHA-256 {}", pins.html);
        changes.push(change(Changed::View, &html(before), &html(now)));
    }
    changes
}
