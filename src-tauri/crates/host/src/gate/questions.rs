//! Questions that wait for the user.

use std::{collections::BTreeMap, time::Duration};

use serde_json::json;
use tokio::{
    sync::{oneshot, watch},
    time::sleep,
};

use super::{Card, Party, Refusal, card::Offered};
use crate::{
    Error, Host, Mode, Result,
    api::{Answer, Event, Question, QuestionId, Scope, Subject, Time},
    servers,
    store::now,
    text::reveal_hidden,
};

const PATIENCE: Duration = Duration::from_secs(15 * 60);

#[derive(Default)]
pub struct Questions {
    last_id: QuestionId,
    open: BTreeMap<QuestionId, (Question, Option<oneshot::Sender<Answer>>)>,
    /// Ticks when the user asks for more time.
    extensions: watch::Sender<()>,
}

/// Withdraws the question when whoever asked stops waiting.
struct Open<'a>(&'a Host, QuestionId);

impl Drop for Open<'_> {
    fn drop(&mut self) {
        let mut questions = self.0.gate.questions.lock();
        questions.open.remove(&self.1);
        self.0.emit(Event::QuestionClosed { question: self.1 });
    }
}

impl Host {
    /// `None` if the rules changed and `is_settled` then held, so that no answer was needed.
    pub(crate) async fn put_question(
        &self,
        party: &Party,
        card: &Card,
        is_settled: impl Fn() -> bool,
    ) -> Result<Option<Answer>, Refusal> {
        if !self.can_ask() {
            let rule = card.rule.as_ref().map(|rule| format!(" ({rule})")).unwrap_or_default();
            return Err(Refusal(format!(
                "The policy asks for a confirmation{rule}, and there is no terminal to ask in."
            )));
        }
        let mut rules = self.watch_rules();
        if is_settled() {
            return Ok(None);
        }
        let mut extensions = self.gate.questions.lock().extensions.subscribe();
        let (_open, mut answered) = self.open_question(party, card);
        let expiry = sleep(PATIENCE);
        tokio::pin!(expiry);
        loop {
            tokio::select! {
                biased;
                Ok(answer) = &mut answered => return Ok(Some(answer)),
                Ok(()) = rules.changed() => if is_settled() { return Ok(None) },
                Ok(()) = extensions.changed() => expiry.set(sleep(PATIENCE)),
                () = &mut expiry => return Err(Refusal("The confirmation expired unanswered.".into())),
            }
        }
    }

    pub(super) fn can_ask(&self) -> bool {
        match &self.mode {
            Mode::Window(_) => true,
            Mode::Check => false,
            Mode::Terminal { interactive } => *interactive,
            Mode::Test(testing) => testing.interactive,
        }
    }

    pub(crate) fn has_open_question(&self) -> bool {
        !self.gate.questions.lock().open.is_empty()
    }

    pub async fn answer(&self, question: QuestionId, answer: Answer) -> Result<()> {
        let mut questions = self.gate.questions.lock();
        let (question, reply) = questions.open.get_mut(&question).ok_or(Error::Gone("question"))?;
        if !question.scopes.contains(&answer.scope) {
            return Err(Error::Unusable("That answer is not on offer.".into()));
        }
        if answer.allow
            && let Subject::Form { schema, .. } = &question.subject
            && let Ok(validator) = jsonschema::validator_for(schema)
        {
            let content = answer.content.clone().unwrap_or(json!({}));
            servers::check(&validator, &content).map_err(Error::Unusable)?;
        }
        let reply = reply.take().ok_or(Error::Gone("question"))?;
        reply.send(answer).map_err(|_| Error::Gone("question"))
    }

    pub async fn extend_questions(&self) -> Result<()> {
        let mut questions = self.gate.questions.lock();
        questions.extensions.send_replace(());
        for (question, _) in questions.open.values_mut() {
            question.expires_at = next_expiry();
            self.emit(Event::Question { question: question.clone() });
        }
        Ok(())
    }

    pub(crate) fn announce_questions(&self) {
        for (question, _) in self.gate.questions.lock().open.values() {
            self.emit(Event::Question { question: question.clone() });
        }
    }

    fn open_question(&self, party: &Party, card: &Card) -> (Open<'_>, oneshot::Receiver<Answer>) {
        let choices = |offers: &[Offered]| offers.iter().map(|it| it.choice.clone()).collect();
        let mut scopes = card.scopes.clone();
        scopes.retain(|scope| *scope != Scope::Chat || party.place.chat.is_some());
        let (reply, answered) = oneshot::channel();
        let mut questions = self.gate.questions.lock();
        questions.last_id += 1;
        let id = questions.last_id;
        let question = Question {
            id,
            chat: party.place.chat,
            server: reveal_hidden(&party.server),
            caller: party.caller,
            subject: card.subject.clone(),
            access: choices(&card.access),
            view_tools: choices(&card.view_tools),
            scopes,
            changes: card.changes.clone(),
            rule: card.rule.clone(),
            expires_at: next_expiry(),
        };
        self.emit(Event::Question { question: question.clone() });
        questions.open.insert(id, (question, Some(reply)));
        (Open(self, id), answered)
    }
}

fn next_expiry() -> Time {
    now() + PATIENCE.as_millis() as i64
}
