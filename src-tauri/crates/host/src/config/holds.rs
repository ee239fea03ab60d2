//! Which edits of the settings wait for a click.
//!
//! A tool that writes files could add a command, send the chat to another address or loosen the
//! policy. So such an edit counts only if the user made it in the app, or while the app was shut.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;
use vitrine_policy::{DEFAULT, PERMISSIVE, Policy, STRICT};
use vitrine_settings::{ServerSettings, Settings, Transport, masked};

use crate::{
    Result,
    api::{HeldEdit, HeldKind},
    text::{reveal_hidden, sha256},
};

/// Who made the edits that are new.
pub enum Author {
    BeforeStart,
    /// The user, who edited or accepted the entries in these slots, or with these keys.
    User(Vec<String>),
    Unknown,
}

pub fn slot(kind: HeldKind, name: &str) -> String {
    match kind {
        HeldKind::Server => format!("server {name}"),
        HeldKind::Provider => format!("provider {name}"),
        HeldKind::Policy => "policy".into(),
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Holds {
    /// For each slot, the key of what was last accepted in it.
    accepted: BTreeMap<String, String>,
    /// By slot and not by key, so that an entry which reads differently after a restart is still held.
    held: BTreeSet<String>,
    /// The name and text of the policy that was last accepted.
    policy: Option<(String, String)>,
    /// An edit made while the app ran could not be read, so mending it vouches for nothing.
    #[serde(default)]
    pub has_unread_edit: bool,
}

impl Holds {
    /// Gives the edits that wait.
    pub fn review(
        &mut self,
        settings: &Settings,
        policy: &Policy,
        author: &Author,
    ) -> Vec<HeldEdit> {
        let were_held = std::mem::take(&mut self.held);
        let had_unread_edit = std::mem::take(&mut self.has_unread_edit);
        if let Author::User(named) = author {
            // What the user has removed or turned off is new if it comes back.
            self.accepted.retain(|slot, _| !named.contains(slot));
        }
        let mut waiting = Vec::new();
        for edit in entries(settings, policy) {
            let slot = slot(edit.kind, &edit.name);
            let is_policy = edit.kind == HeldKind::Policy;
            let is_vouched_for = match author {
                Author::BeforeStart => !had_unread_edit && !were_held.contains(&slot),
                Author::User(named) => named.contains(&slot) || named.contains(&edit.key),
                Author::Unknown => false,
            };
            if is_vouched_for
                || self.accepted.get(&slot) == Some(&edit.key)
                || (is_policy && self.is_no_looser(policy))
            {
                if is_policy {
                    self.policy = Some((policy.name().into(), policy.text().into()));
                }
                self.accepted.insert(slot, edit.key);
            } else {
                self.held.insert(slot);
                waiting.push(edit);
            }
        }
        waiting
    }

    /// The policy that stays in force while another is held.
    pub fn policy(&self) -> Result<Option<Policy>> {
        if !self.held.contains(&slot(HeldKind::Policy, "")) {
            return Ok(None);
        }
        let (name, text) = self.policy.as_ref().map_or(("strict", STRICT), |(n, t)| (n, t));
        Ok(Some(Policy::parse(name, text)?))
    }

    pub fn changes_since<'a>(&'a self, before: &'a Self) -> Vec<(&'static str, &'a str)> {
        let held = self.held.difference(&before.held).map(|slot| ("held", slot.as_str()));
        let is_new = |(slot, key): &(&String, &String)| before.accepted.get(*slot) != Some(key);
        let accepted = self.accepted.iter().filter(is_new);
        held.chain(accepted.map(|(slot, _)| ("accepted", slot.as_str()))).collect()
    }

    /// Only the shipped policies can be ranked. Any other might be looser than all but `permissive`.
    fn is_no_looser(&self, policy: &Policy) -> bool {
        let before = self.policy.as_ref().map_or(DEFAULT, |(_, text)| text);
        let after = policy.text();
        before == after || before == PERMISSIVE || (before == DEFAULT && after == STRICT)
    }
}

/// The command or URL, and what else can change its effect. Values may be secret, so only names show.
fn describe(server: &ServerSettings) -> String {
    let (label, names, folder) = match &server.transport {
        Ok(Transport::Stdio(stdio)) => {
            ("Variables", stdio.env.keys().collect(), stdio.cwd.as_ref())
        }
        Ok(Transport::Remote(remote)) => ("Headers", remote.headers.keys().collect(), None),
        Err(_) => ("", Vec::new(), None),
    };
    let names: Vec<_> = names.into_iter().map(String::as_str).collect();
    let mut lines = vec![server.summary.clone()];
    lines.extend((!names.is_empty()).then(|| format!("{label}: {}", names.join(", "))));
    lines.extend(folder.map(|folder| format!("Folder: {}", folder.display())));
    lines.extend(server.roots.iter().map(|root| format!("Root: {}", root.display())));
    lines.extend(server.watch.iter().map(|path| format!("Watch: {}", path.display())));
    lines.join("\n")
}

fn entries(settings: &Settings, policy: &Policy) -> Vec<HeldEdit> {
    let entry = |kind, name: &str, fingerprint: &str, detail: &str| HeldEdit {
        key: sha256(json!([kind, name, fingerprint]).to_string()),
        kind,
        name: name.into(),
        detail: reveal_hidden(&detail.replace("\r\n", "\n")),
    };
    let servers = settings.servers.iter().filter(|server| !server.disabled);
    let servers = servers.map(|server| {
        // A file server works wherever its roots say, so they count as much as its arguments.
        // What is watched decides whether a file that a tool writes is run at once.
        let paths = [&server.roots, &server.watch]
            .map(|paths| Vec::from_iter(paths.iter().map(|path| path.to_string_lossy())));
        // It is stored, so it is not in `Debug` form, which changes between compilers.
        let fingerprint = json!([server.launch_hash, paths]).to_string();
        entry(HeldKind::Server, &server.name, &fingerprint, &describe(server))
    });
    let providers = settings.providers.iter().map(|provider| {
        let kind = json!(provider.kind);
        let url = provider.base_url.as_ref().map(url::Url::as_str);
        let address = url.or(kind.as_str()).unwrap_or_default();
        entry(HeldKind::Provider, &provider.name, &format!("{kind} {address}"), &masked(address))
    });
    let policy = entry(HeldKind::Policy, policy.name(), policy.text(), policy.text());
    servers.chain(providers).chain([policy]).collect()
}
