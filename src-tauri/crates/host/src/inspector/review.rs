//! Gathers what is known of one view, and puts it through the checks.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use vitrine_apps::{
    CspField, Document, Finding, Sandbox, ViewMeta,
    limits::shorten,
    review::{self, Issue, Usage},
};

use super::{Notes, secrets::Secrets, taps::PROBE};
use crate::{
    Host, Result,
    api::{Blocked, ContactOutcome, Declared, Inspection, Phase, Standing, View, ViewId},
    blocking, content,
    text::{legible, reveal_hidden},
    views::Bridge,
};

const PROBE_PATIENCE: Duration = Duration::from_secs(1);
const MAX_UNNAMED: usize = 10;

/// The prelude's account of its page.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Probe {
    /// It is loading something, or has a timer that will soon fire.
    pub busy: bool,
    /// How often its document has changed.
    pub changes: u64,
    unnamed: Vec<String>,
}

/// All that the checks look at.
pub struct Evidence {
    view: View,
    notes: Notes,
    definition: Value,
    state: Value,
    document: Option<Document>,
    result: Option<Value>,
    read_issue: Option<Issue>,
    secrets: Secrets,
}

impl Host {
    pub async fn inspect_view(&self, view: ViewId) -> Result<Inspection> {
        let bridge = self.view_now(view)?.1;
        if let Some(bridge) = &bridge {
            self.probe(bridge).await;
        }
        let (evidence, sandbox) = (self.evidence(view)?, bridge.map(|bridge| bridge.sandbox()));
        Ok(blocking(move || evidence.inspection(sandbox.as_ref())).await)
    }

    /// `None` if the page is too busy to answer.
    pub(super) async fn probe(&self, bridge: &Bridge) -> Option<Probe> {
        let answer = tokio::time::timeout(PROBE_PATIENCE, bridge.ask_page(PROBE, &json!({}))).await;
        let probe = Probe::deserialize(answer.ok()??).unwrap_or_default();
        let unnamed = probe.unnamed.iter().take(MAX_UNNAMED).map(|it| shorten(it, 100)).collect();
        self.inspector.note(bridge.id, |notes| notes.unnamed_controls = unnamed);
        Some(probe)
    }

    pub(super) fn evidence(&self, id: ViewId) -> Result<Evidence> {
        let (view, bridge) = self.view_now(id)?;
        let mut notes = self.inspector.notes(id);
        view.notices
            .iter()
            .cloned()
            .chain(failures(&view, bridge.as_deref()))
            .for_each(|it| notes.add(&it));
        let ((definition, state), document, result) = self.store.read(|tx| {
            Ok((tx.view_definition_and_state(id)?, tx.view_document(id)?, tx.content::<Value>(id)?))
        })?;
        let document = document.or_else(|| Document::from_result(result.as_ref()?)?.1.ok());
        let read_issue = self.issue_of_read(&view.server, &view.uri);
        let secrets = self.secrets();
        Ok(Evidence { view, notes, definition, state, document, result, read_issue, secrets })
    }

    pub(super) fn issue_of_read(&self, server: &str, uri: &str) -> Option<Issue> {
        self.inspector.recording.lock().reads.get(&(server.into(), uri.into())).cloned().flatten()
    }
}

/// The frame blames a silent view on its likeliest cause, but the silence is a fault of its own.
pub fn failures(view: &View, bridge: Option<&Bridge>) -> Vec<Finding> {
    let Phase::Failed { finding } = &view.phase else { return Vec::new() };
    let silence = bridge.and_then(Bridge::owed_step).map(|step| Finding::NoHandshake { step });
    [finding.clone()].into_iter().chain(silence).collect()
}

impl Secrets {
    pub fn issues_of_result(&self, result: &Value) -> Vec<Issue> {
        let credential = self.find_in(result).map(|path| {
            let message = format!("result{path} looks like a credential. Keep it on the server: results are stored, and reach the view and often the model.");
            Issue::warning("likely-credential", message)
        });
        review::of_result(result).into_iter().chain(credential).collect()
    }

    pub fn fit_to_show(&self, issues: impl IntoIterator<Item = Issue>) -> Vec<Issue> {
        let hide = |issue: Issue| Issue { message: self.hide_in_sentence(&issue.message), ..issue };
        review::in_order(issues.into_iter().map(hide))
    }
}

impl Evidence {
    pub fn issues(&self) -> Vec<Issue> {
        let Self { view, notes, .. } = self;
        let mut issues = review::of_tool(&self.definition);
        issues.extend(self.read_issue.clone());
        let own = notes.findings.iter().filter(|finding| !self.is_consequence(finding));
        issues.extend(own.map(review::of_finding));
        issues.extend(notes.refusals.iter().map(|(method, reason)| {
            let reason = shorten(reason, 500);
            let message = format!("The view's {method} was refused ({reason}), so what follows from it was not tried. Allow it in the policy.");
            Issue::warning("request-refused", message)
        }));
        issues.extend(self.result.iter().flat_map(|result| self.secrets.issues_of_result(result)));
        if let Some(document) = &self.document {
            issues.extend(review::of_document(document));
            issues.extend(review::of_usage(&Usage {
                meta: &ViewMeta::of(document),
                html: &document.html,
                result: self.result.as_ref().map(Value::to_string).as_deref(),
                targets: view.contacts.iter().map(|contact| contact.target.as_str()).collect(),
                tallest: notes.tallest,
                unnamed_controls: &notes.unnamed_controls,
                ignored_teardown: notes.ignored_teardown,
            }));
        }
        self.secrets.fit_to_show(issues)
    }

    /// Whether it is only the echo of something that the host withheld, and that has its own issue.
    fn is_consequence(&self, finding: &Finding) -> bool {
        let Finding::ScriptError { message } = finding else { return false };
        let findings = &self.notes.findings;
        let was_held_back = |finding: &Finding| {
            let Finding::AccessRefused { name } = finding else { return false };
            let mut contacts = self.view.contacts.iter();
            contacts.any(|it| it.outcome == ContactOutcome::Blocked && it.target == *name)
        };
        (message.contains("unsafe-eval") && findings.contains(&Finding::NeedsLocalCode))
            || (message.contains("Load failed") && findings.iter().any(was_held_back))
            || self
                .notes
                .refusals
                .iter()
                .any(|(_, reason)| !reason.is_empty() && message.contains(reason))
    }

    fn inspection(&self, sandbox: Option<&Sandbox>) -> Inspection {
        let secrets = &self.secrets;
        let json = |value: &Value| reveal_hidden(&legible(&secrets.hidden(value)));
        let text = |text: &str| reveal_hidden(&secrets.hide_in_text(text));
        let for_model = |result| {
            // Hidden first, as a cut could leave half a secret.
            let result = secrets.hidden(result);
            let blocks = content::for_model(&content::blocks_of(&result), content::RESULT_BUDGET);
            reveal_hidden(&content::as_text(&blocks))
        };
        let blocked = self.notes.findings.iter().filter_map(|finding| match finding {
            Finding::OriginBlocked { origin, field } => Some(Blocked {
                origin: text(origin),
                entry: field.map(|field| text(&review::allowing_entry(field, origin))),
            }),
            _ => None,
        });
        let meta = self.document.as_ref().map(ViewMeta::of).unwrap_or_default();
        let hide = |it: Declared| Declared { entry: text(&it.entry), ..it };
        Inspection {
            issues: self.issues(),
            csp: sandbox.map(Sandbox::csp),
            declared: declared(&meta, sandbox).into_iter().map(hide).collect(),
            blocked: blocked.collect(),
            state: (!self.state.is_null()).then(|| json(&self.state)),
            model_context: self.view.model_context.as_deref().map(text),
            model_saw: self.result.as_ref().map(for_model),
            view_got: self.result.as_ref().map(json),
        }
    }
}

fn declared(meta: &ViewMeta, sandbox: Option<&Sandbox>) -> Vec<Declared> {
    let entry = |list: &str, entry: String, is_granted: &dyn Fn(&Sandbox) -> bool| {
        let standing = match sandbox.map(is_granted) {
            None => Standing::Declared,
            Some(true) => Standing::Granted,
            Some(false) => Standing::Refused,
        };
        Declared { list: list.into(), entry, standing, reason: None }
    };
    let mut entries = Vec::new();
    for field in CspField::ALL {
        for origin in meta.domains.iter().flat_map(|domains| domains.list(field)) {
            entries.push(entry(field.key(), origin.to_string(), &|sandbox| {
                sandbox.domains.iter().flat_map(|it| it.list(field)).any(|it| it == origin)
            }));
        }
    }
    for permission in &meta.permissions {
        let is_granted = |sandbox: &Sandbox| sandbox.permissions.contains(permission);
        entries.push(entry("permissions", permission.key().into(), &is_granted));
    }
    for finding in &meta.findings {
        if let Finding::EntryDropped { field, entry, reason } = finding {
            let (list, reason) = (field.key().into(), Some(reason.clone()));
            entries.push(Declared {
                list,
                entry: entry.clone(),
                standing: Standing::Dropped,
                reason,
            });
        }
    }
    entries
}
