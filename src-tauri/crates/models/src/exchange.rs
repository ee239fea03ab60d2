//! One request from start to end. Until there is output, a refusal that has a remedy is retried.

use std::{collections::VecDeque, time::Duration};

use futures::{StreamExt, stream::BoxStream};

use crate::{
    Event, Model, ModelError, Part, Request,
    conversation::{self, Abilities},
    error::{Failure, Report},
    reply::Reply,
    tools, transport,
};

const BACK_OFF: [Duration; 3] =
    [Duration::from_millis(500), Duration::from_secs(2), Duration::from_secs(6)];
/// If the provider asks for longer, the user is told instead of being kept waiting.
const MAX_WAIT: Duration = Duration::from_secs(30);
const MAX_REFUSED_TOOLS: usize = 16;

pub fn stream(model: Model, mut request: Request) -> BoxStream<'static, Result<Event, ModelError>> {
    let (offered, left_out) = tools::offer(std::mem::take(&mut request.tools), &model.provider);
    request.tools = offered;
    let exchange = Exchange {
        model,
        request,
        left_out: left_out.into(),
        reply: None,
        waits: 0,
        refused_tools: 0,
        takes_images: true,
        sent_images: false,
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
    left_out: VecDeque<Event>,
    /// Set with the first output, after which nothing is retried.
    reply: Option<Reply>,
    waits: usize,
    refused_tools: usize,
    takes_images: bool,
    sent_images: bool,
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
            let abilities =
                Abilities { tools: !self.request.tools.is_empty(), images: self.takes_images };
            let rounds = conversation::rounds(&self.request.messages, abilities);
            if rounds.is_empty() {
                return Err(ModelError::NothingToSend);
            }
            let mut parts = rounds.iter().flat_map(|round| &round.user);
            self.sent_images = parts.any(|part| matches!(part, Part::Image { .. }));
            match self.attempt(rounds).await {
                Err(Failure::Reported(report)) if self.remedy(&report).await => {}
                result => break result,
            }
        };
        result.map_err(|failure| failure.explain(&self.model.provider, Some(&self.model.name)))
    }

    async fn attempt(&mut self, rounds: Vec<conversation::Round>) -> Result<Event, Failure> {
        let frames = transport::send(&self.model, &self.request, rounds).await?;
        let mut reply = Reply::new(frames, self.model.provider.wire);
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
        if self.refused_tools < MAX_REFUSED_TOOLS
            && let Some(position) = tools::blamed(&report.message, &self.request.tools)
        {
            self.refused_tools += 1;
            let name = self.request.tools.remove(position).name;
            let reason =
                format!("the provider refused it: {}", report.detail(&self.model.provider));
            self.left_out.push_back(Event::ToolLeftOut { name, reason });
            return true;
        }
        // Otherwise one image in a tool's result would end the chat with a model that only reads.
        let message = report.message.to_lowercase();
        let blames_images =
            ["image", "multimodal", "vision"].iter().any(|word| message.contains(word));
        self.sent_images && blames_images && std::mem::take(&mut self.takes_images)
    }
}
