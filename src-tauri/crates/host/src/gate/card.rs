//! One question, with all that is known at the same moment folded in.

use std::{collections::HashSet, sync::Arc};

use vitrine_policy::Decision;

use super::{Declaration, Need, Party};
use crate::{
    Host, Result,
    api::{Change, Choice, ChoiceKind, GrantKind, Scope, Subject},
    servers::KnownTool,
    text::reveal_hidden,
};

pub struct Card {
    pub subject: Subject,
    pub scopes: Vec<Scope>,
    pub rule: Option<String>,
    pub changes: Vec<Change>,
    pub access: Vec<Offered>,
    pub view_tools: Vec<Offered>,
    /// The view's HTML, where the policy pins it and it has changed.
    pub html: Option<Need>,
    /// The server's command or URL when the question was put. An answer holds for no other.
    pub identity: String,
    /// The other tools that were marked read-only when the question was put.
    pub read_only_tools: Vec<Need>,
}

pub struct Offered {
    pub choice: Choice,
    pub need: Need,
}

impl Offered {
    pub fn new(kind: ChoiceKind, need: Need, ticked: bool) -> Self {
        let key = format!("{:?} {}", need.kind, need.name);
        Self { choice: Choice { key, kind, name: reveal_hidden(&need.name), ticked }, need }
    }
}

impl Card {
    pub fn about(subject: Subject) -> Self {
        Self {
            subject,
            scopes: vec![Scope::Once, Scope::Chat, Scope::Always],
            rule: None,
            changes: Vec::new(),
            access: Vec::new(),
            view_tools: Vec::new(),
            html: None,
            identity: String::new(),
            read_only_tools: Vec::new(),
        }
    }

    pub(super) fn note_changes(&mut self, changes: Vec<Change>) {
        for change in changes {
            if !self.changes.contains(&change) {
                self.changes.push(change);
            }
        }
    }
}

impl Host {
    /// Adds the tools that the view is likely to call and would have to ask for.
    pub(super) fn fold_view_tools(
        &self,
        card: &mut Card,
        party: &Party,
        view: &Arc<Declaration>,
        except: Option<&str>,
    ) -> Result<()> {
        let Some(server) = self.servers.get(&party.server) else { return Ok(()) };
        let tools = self.catalogue.tools(&server);
        // Bundlers keep string literals, so a view names in quotes the tools that it calls.
        let quoted = view.html.split(['"', '\'', '`']);
        let named: HashSet<_> = quoted.filter(|text| tools.get(text).is_some()).collect();
        for tool in tools.all() {
            let is_callable =
                tool.meta.visibility.app && !server.settings.disabled_tools.contains(&tool.name);
            let is_likely = named.contains(&*tool.name) || is_only_for(tool, view);
            if !is_callable || !is_likely || except == Some(&tool.name) {
                continue;
            }
            let need = Need::call(GrantKind::ViewCall, tool, Some(view));
            let ruling = self.rule(party, &need)?;
            if ruling.decision != Decision::Ask {
                continue;
            }
            // A tool that admits to changing things, or has itself changed, needs a tick of its own.
            let admits_effects = tool.hint("readOnlyHint") == Some(false)
                || tool.hint("destructiveHint") == Some(true);
            let ticked = !admits_effects && ruling.changes.is_empty();
            let kind =
                if tool.claims_read_only() { ChoiceKind::ReadOnlyTool } else { ChoiceKind::Tool };
            card.view_tools.push(Offered::new(kind, need, ticked));
        }
        Ok(())
    }
}

fn is_only_for(tool: &KnownTool, view: &Declaration) -> bool {
    !tool.meta.visibility.model && tool.meta.view.as_ref().is_some_and(|uri| uri.0 == view.uri)
}
