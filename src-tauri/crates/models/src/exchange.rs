//! One request from start to end. Until there is output, a refusal that has a remedy is retried.

use std::{collections::VecDeque, time::Duration};

use futures::{StreamExt, stream::BoxStream};
use serde_json::Value;

use crate::{
    Event, Model, ModelError, Request, Tap, Wired,
    conversation::{self, Abilities, is_blank},
    error::{Failure, Report},
    frames, reasoning,
    remedy::{self, Extra, Extras},
    reply::Reply,
    tools,
    wire::{Prompt, Wire},
};

const BACK_OFF: [Duration; 3] =
    [Duration::from_millis(500), Duration::from_secs(2), Duration::from_secs(6)];
/// If the provider asks for longer, the user is told instead of being kept waiting.
const MAX_WAIT: Duration = Duration::from_secs(30);
const MAX_REFUSED_TOOLS: usize = 16;
/// Anthropic wants a limit in every request. All its models since Claude 4 take this one.
const ANTHROPIC_MAX_TOKENS: u32 = 32_000;

pub fn stream(
    model: Model,
    mut request: Request,
    tap: Option<Tap>,
) -> BoxStream<'static, Result<Event, ModelError>> {
    let provider = &model.provider;
    let (offered, left_out) = tools::offer(std::mem::take(&mut request.tools), provider);
    request.tools = offered;
    request.max_tokens = (request.max_tokens.into_iter().chain(provider.max_tokens).min())
        .or((provider.wire == Wire::Anthropic).then_some(ANTHROPIC_MAX_TOKENS));
    let exchange = Exchange {
        extras: provider.extras(),
        model,
        request,
        left_out: left_out.into(),
        reply: None,
        waits: 0,
        refused_tools: 0,
        tap,
    };
    futures::stream::unfold(Some(exchange), |exchange| async move {
        let mut exchange = exchange?;
        let item = exchange.next().await;
        let is_last = matches!(item, Ok(Event::End { .. }) | Err(_));
        Some((item, (!is_last).then_some(exchange)))
    })
    .fuse()
    .boxed()
}

struct Exchange {
    model: Model,
    request: Request,
    extras: Extras,
    left_out: VecDeque<Event>,
    /// Set with the first output, after which nothing is retried.
    reply: Option<Reply>,
    waits: usize,
    refused_tools: usize,
    tap: Option<Tap>,
}

impl Exchange {
    async fn next(&mut self) -> Result<Event, ModelError> {
        let result = loop {
            if let Some(event) = self.left_out.pop_front() {
                return Ok(event);
            }
            if let Some(reply) = &mut self.reply {
                break reply.next().await;
            }
            let body = self.body(self.extras).ok_or(ModelError::NothingToSend)?;
            match self.attempt(body).await {
                Err(Failure::Reported(report)) if self.remedy(&report).await => {
                    self.tap.iter().for_each(|tap| tap(Wired::Failure(&report.message)));
                }
                result => break result,
            }
        };
        result
            .map_err(|failure| failure.explain(&self.model.provider, Some(&self.model.name)))
            .inspect_err(|error| {
                tracing::info!("{}", error.without_detail());
                self.tap.iter().for_each(|tap| tap(Wired::Failure(&error.to_string())))
            })
    }

    /// `None` if the messages say nothing.
    fn body(&self, extras: Extras) -> Option<Value> {
        let (request, wire) = (&self.request, self.model.provider.wire);
        let abilities = Abilities {
            tools: !request.tools.is_empty(),
            images: extras.has(Extra::Images),
            older_images: extras.has(Extra::OlderImages),
            gifs: wire != Wire::Gemini,
            call_ids: extras.has(Extra::CallIds),
        };
        let mut rounds = conversation::rounds(&request.messages, abilities);
        for round in &mut rounds {
            if let Some(call) = round.calls.first().filter(|_| extras.has(Extra::Reasoning)) {
                round.reasoning = reasoning::recall(&self.model, &call.id);
            }
        }
        let stop = request.stop.iter().map(String::as_str);
        let prompt = Prompt {
            model: &self.model.name,
            system: request.system.as_deref().filter(|system| !is_blank(system)),
            rounds,
            tools: &request.tools,
            max_tokens: request.max_tokens,
            temperature: request.temperature.filter(|_| extras.has(Extra::Temperature)),
            stop: stop
                .filter(|stop| !stop.is_empty() && extras.has(Extra::StopSequences))
                .collect(),
            extras,
        };
        (!prompt.rounds.is_empty()).then(|| wire.body(&prompt))
    }

    async fn attempt(&mut self, body: Value) -> Result<Event, Failure> {
        let provider = &self.model.provider;
        self.tap.iter().for_each(|tap| tap(Wired::Request(&body)));
        let response = provider.post(provider.chat_url(&self.model.name), body).await?;
        let tap = self.tap.clone();
        let frames = frames::of(response, provider.wire)?.inspect(move |frame| {
            if let (Some(tap), Ok(frames::Frame::Json(frame))) = (&tap, frame) {
                tap(Wired::Frame(frame));
            }
        });
        let mut reply = Reply::new(frames.boxed(), self.model.clone());
        let first = reply.next().await?;
        self.reply = Some(reply);
        Ok(first)
    }

    /// Whether another attempt may now succeed.
    async fn remedy(&mut self, report: &Report) -> bool {
        if report.is_passing() {
            let wait = BACK_OFF.get(self.waits).map(|&usual| report.retry_after.unwrap_or(usual));
            let Some(wait) = wait.filter(|&wait| wait <= MAX_WAIT) else { return false };
            self.waits += 1;
            tokio::time::sleep(wait).await;
            return true;
        }

        let refusal = report.message.to_lowercase();
        !report.is_bad_key()
            && (self.do_without(remedy::named_in(&refusal, remedy::FIELDS))
                || self.leave_out_tools(report)
                || self.do_without(remedy::named_in(&refusal, remedy::TOPICS))
                || self.lower_limit(&refusal))
    }

    /// Gives up the first of `suspects` that the request makes use of.
    fn do_without(&mut self, suspects: Vec<Extra>) -> bool {
        let mut choices = suspects.into_iter().map(|suspect| self.extras.without(suspect));
        let fewer = choices.find(|&fewer| self.body(fewer) != self.body(self.extras));
        fewer.inspect(|&fewer| self.extras = fewer).is_some()
    }

    fn leave_out_tools(&mut self, report: &Report) -> bool {
        let blamed = tools::blamed(&report.message, &self.request.tools);
        if blamed.is_empty() || self.refused_tools == MAX_REFUSED_TOOLS {
            return false;
        }
        self.refused_tools += 1;
        let reason = format!("the provider refused it: {}", report.detail(&self.model.provider));
        for tool in self.request.tools.drain(blamed) {
            self.left_out.push_back(Event::ToolLeftOut { name: tool.name, reason: reason.clone() });
        }
        true
    }

    fn lower_limit(&mut self, refusal: &str) -> bool {
        let lower = self.request.max_tokens.and_then(|limit| remedy::lower_limit(refusal, limit));
        lower.inspect(|_| self.request.max_tokens = lower).is_some()
    }
}
