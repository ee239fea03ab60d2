//! Getting the user's say where the policy wants it, without nagging.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use vitrine_policy::Decision;

use super::{Card, Need, Party, Refusal};
use crate::{
    Host, Result,
    api::{AuditKind, GrantKind, Subject},
    store::Tx,
};

/// What a view asks this soon after a click or a key is taken to be the user's doing.
const GESTURE: Duration = Duration::from_secs(2);
const DECLINED: &str = "The user did not allow it.";

/// How one live view may put questions.
#[derive(Default)]
pub struct Manners {
    /// Cancelled once the view may act: at once for a new one, and for a revived one at the first touch.
    pub resumed: CancellationToken,
    /// The user asked for this load, and did not just scroll past.
    pub is_invited: bool,
    last_touch: Mutex<Option<Instant>>,
    /// A view has one question open at a time.
    turn: tokio::sync::Mutex<()>,
    denied: Mutex<HashMap<(GrantKind, String), Denial>>,
}

/// How long a view may not ask again for what it was denied.
enum Denial {
    /// It asked by itself.
    UntilReload,
    /// It asked at a click, and one click is worth one question however many it makes of it.
    UntilTouchAfter(Instant),
}

impl Manners {
    pub fn new(is_invited: bool) -> Self {
        Self { is_invited, ..Self::default() }
    }

    pub fn touch(&self) {
        *self.last_touch.lock() = Some(Instant::now());
        self.resumed.cancel();
    }

    pub fn is_touched(&self) -> bool {
        self.last_touch.lock().is_some()
    }

    pub fn was_just_touched(&self) -> bool {
        self.recent_touch().is_some()
    }

    fn recent_touch(&self) -> Option<Instant> {
        self.last_touch.lock().filter(|touch| touch.elapsed() < GESTURE)
    }

    /// `prompt` is the touch that the request followed.
    fn is_denied(&self, topic: &(GrantKind, String), prompt: Option<Instant>) -> bool {
        self.denied.lock().get(topic).is_some_and(|denial| match denial {
            Denial::UntilReload => true,
            Denial::UntilTouchAfter(denied) => prompt.is_none_or(|touch| touch < *denied),
        })
    }
}

pub(super) struct Consent {
    pub rule: String,
    /// The user has just agreed to exactly this.
    pub confirmed: bool,
    pub read_only: bool,
}

impl Host {
    /// For anything but a tool call. `detail` goes to the audit log.
    pub(crate) async fn permit(
        &self,
        party: &Party,
        need: &Need,
        subject: Subject,
        detail: &Value,
    ) -> Result<(), Refusal> {
        let consent = self.consent(party, need, detail, async { Ok(Card::about(subject)) }).await?;
        Ok(self.store.write(|tx| audit_verdict(tx, party, need, "allow", &consent.rule, detail))?)
    }

    /// `card` is awaited only if there is a question. The caller logs the verdict that allows.
    pub(super) async fn consent(
        &self,
        party: &Party,
        need: &Need,
        detail: &Value,
        card: impl Future<Output = Result<Card>>,
    ) -> Result<Consent, Refusal> {
        let refuse = |rule: &str, reason: String| {
            let logged =
                self.store.write(|tx| audit_verdict(tx, party, need, "deny", rule, detail));
            Err(logged.err().map_or(Refusal(reason), Refusal::from))
        };
        let manners = party.manners.as_deref();
        let prompt = manners.and_then(Manners::recent_touch);
        // A link can differ in every request, and still be the same nagging.
        let topic = (need.kind, need.tool.as_ref().map(|it| it.name.clone()).unwrap_or_default());
        let mut ruling = self.rule(party, need)?;
        let mut turn = None;
        if let Some(manners) = manners.filter(|_| ruling.decision == Decision::Ask) {
            turn = Some(manners.turn.lock().await);
            ruling = self.rule(party, need)?;
        }
        let mut confirmed = false;
        if ruling.decision == Decision::Ask {
            if manners.is_some_and(|manners| manners.is_denied(&topic, prompt)) {
                return refuse("denied earlier for this view", DECLINED.into());
            }
            let (identity, read_only_tools) =
                (self.identity_of(party), self.read_only_needs(party, need).collect());
            let mut card = Card { identity, read_only_tools, ..card.await? };
            card.rule = Some(ruling.rule.clone());
            card.note_changes(ruling.changes);
            self.store.write(|tx| audit_verdict(tx, party, need, "ask", &ruling.rule, detail))?;
            let is_settled = || self.rule(party, need).is_ok_and(|it| it.decision != Decision::Ask);
            match self.put_question(party, &card, is_settled).await {
                Err(refusal) => return refuse(&ruling.rule, refusal.0),
                Ok(None) => {}
                Ok(Some(answer)) => {
                    self.remember(party, Some(need), &card, &answer)?;
                    if !answer.allow {
                        if let Some(manners) = manners {
                            let until_touch = |_| Denial::UntilTouchAfter(Instant::now());
                            let denial = prompt.map_or(Denial::UntilReload, until_touch);
                            manners.denied.lock().insert(topic, denial);
                        }
                        return Err(Refusal(DECLINED.into()));
                    }
                    confirmed = true;
                }
            }
            // The policy may have changed while the question was open.
            ruling = self.rule(party, need)?;
        }
        drop(turn);
        if ruling.decision == Decision::Deny || (ruling.decision == Decision::Ask && !confirmed) {
            return refuse(
                &ruling.rule,
                format!("The policy does not allow it ({}).", ruling.rule),
            );
        }
        let claims_read_only = need.tool.as_ref().is_some_and(|tool| tool.claims_read_only());
        let read_only = ruling.read_only || (confirmed && claims_read_only);
        Ok(Consent { rule: ruling.rule, confirmed, read_only })
    }
}

pub(super) fn audit_verdict(
    tx: &Tx,
    party: &Party,
    need: &Need,
    decision: &str,
    rule: &str,
    detail: &Value,
) -> Result<()> {
    let (caller, rule) = (json!(party.caller), json!(rule));
    let mut fields = vec![("caller", &caller), ("rule", &rule)];
    fields.extend((!detail.is_null()).then_some(("arguments", detail)));
    tx.audit(party.deed(AuditKind::Verdict, &need.label()), decision, &fields)
}
