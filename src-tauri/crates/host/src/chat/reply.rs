//! One response of the model, stored and shown as it streams.

use std::{collections::BTreeMap, time::Duration};

use futures::{StreamExt, stream::BoxStream};
use serde_json::json;
use tokio::time::{Instant, sleep_until};
use vitrine_apps::limits::shorten;
use vitrine_models::{Event, Model, ModelError, Request, ToolCall, Usage};

use super::{call::Calling, jobs::Job, offer::Offer, unfinished::Unfinished};
use crate::{
    Error, Result,
    api::{Body, Call, Caller, EntryId, Reply, ReplyState, Tokens, ToolLeftOut},
    gate::CallFailure,
    servers::check_depth,
};

/// Text that comes faster than the screen is drawn goes out together.
const TEXT_INTERVAL: Duration = Duration::from_millis(16);

pub enum Ending<'a> {
    Calls(Vec<Wanted<'a>>),
    /// The chat was too long for the model. It is shorter now, and the model can be asked again.
    Summarised,
}

/// A call that the model has finished writing.
pub struct Wanted<'a> {
    calling: Calling<'a>,
    call: ToolCall,
}

impl Wanted<'_> {
    pub async fn run(self, offer: &Offer) {
        let (job, entry) = (self.calling.job, self.calling.entry);
        match self.call.arguments {
            Ok(arguments) if offer.is_search(&self.call.name) => {
                job.host.report(job.load_tools(entry, &arguments, &offer.findable));
            }
            arguments => self.calling.run(arguments.map_err(CallFailure::Invalid)).await,
        }
    }
}

struct Receiving<'a> {
    job: &'a Job,
    entry: EntryId,
    unsent_thought: String,
    unsent_text: String,
    has_output: bool,
    tools_left_out: Vec<ToolLeftOut>,
    tokens: Option<Tokens>,
    started: BTreeMap<usize, Calling<'a>>,
}

impl Job {
    pub(super) async fn receive_reply(
        &self,
        model: &Model,
        request: Request,
        offer: &Offer,
    ) -> Result<Ending<'_>> {
        let store = &self.host.store;
        let empty = Body::Reply(Reply::new(model.label(), ReplyState::Streaming));
        let entry = store.write(|tx| tx.add_entry(self.chat, empty))?;
        let _unfinished = Unfinished(&self.host, entry);
        let mut receiving = Receiving {
            job: self,
            entry,
            unsent_thought: String::new(),
            unsent_text: String::new(),
            has_output: false,
            tools_left_out: offer.left_out.clone(),
            tokens: None,
            started: BTreeMap::new(),
        };
        let mut outcome = self
            .cancel
            .run_until_cancelled(receiving.follow(self.host.ask_model(model, request), offer))
            .await;
        if matches!(outcome, Some(Err(Error::Model(ModelError::ContextFull { .. }))))
            && !receiving.has_output
        {
            match self.cancel.run_until_cancelled(self.summarise(model, entry)).await {
                Some(Ok(Some(summary))) => {
                    store.write(|tx| {
                        tx.change_entry(entry, |body| *body = Body::Summary(summary))
                    })?;
                    return Ok(Ending::Summarised);
                }
                Some(Ok(None)) => {}
                Some(Err(error)) => outcome = Some(Err(error)),
                None => outcome = None,
            }
        }
        let (state, calls) = match outcome {
            Some(Ok((calls, false))) => (ReplyState::Done, calls),
            Some(Ok((calls, true))) => (ReplyState::Truncated, calls),
            Some(Err(error)) => (error.into(), Vec::new()),
            None => (ReplyState::Stopped, Vec::new()),
        };
        receiving.finish(state, calls, offer).map(Ending::Calls)
    }
}

impl<'a> Receiving<'a> {
    /// The calls, and whether the reply was cut off at the token limit.
    async fn follow(
        &mut self,
        mut events: BoxStream<'static, Result<Event, ModelError>>,
        offer: &Offer,
    ) -> Result<(Vec<ToolCall>, bool)> {
        let mut next_flush = Instant::now();
        loop {
            let event = tokio::select! {
                biased;
                () = sleep_until(next_flush), if self.has_unsent() => {
                    self.flush_text()?;
                    next_flush = Instant::now() + TEXT_INTERVAL;
                    continue;
                }
                event = events.next() => event.ok_or(Error::Gone("reply"))??,
            };
            self.has_output |= !matches!(event, Event::ToolLeftOut { .. });
            match event {
                Event::Thought(text) => self.unsent_thought.push_str(&text),
                Event::Usage(Usage { input, output }) => {
                    self.tokens = Some(Tokens { input, output })
                }
                Event::Text(text) => self.unsent_text.push_str(&text),
                Event::ToolLeftOut { name, reason } => {
                    self.tools_left_out.push(ToolLeftOut { name, reason })
                }
                Event::ToolStarted { index, name } => {
                    self.flush_text()?;
                    let mut calling = self.start_call(&name, offer)?;
                    calling.open_view_if_allowed();
                    self.started.insert(index, calling);
                }
                Event::ToolInput { index, partial } => {
                    self.started
                        .get(&index)
                        .into_iter()
                        .for_each(|it| it.show_partial_input(partial.clone()));
                }
                Event::End { calls, truncated } => return Ok((calls, truncated)),
            }
        }
    }

    fn has_unsent(&self) -> bool {
        !(self.unsent_thought.is_empty() && self.unsent_text.is_empty())
    }

    fn flush_text(&mut self) -> Result<()> {
        if self.has_unsent() {
            let Job { host, chat, .. } = self.job;
            host.store.write(|tx| {
                tx.append(*chat, self.entry, &self.unsent_thought, &self.unsent_text)
            })?;
            self.unsent_thought.clear();
            self.unsent_text.clear();
        }
        Ok(())
    }

    fn start_call(&self, alias: &str, offer: &Offer) -> Result<Calling<'a>> {
        let offered = offer.find(alias);
        let alias = shorten(alias, 200);
        let (server, tool) = offered.map_or(("", &*alias), |it| (&it.server, &it.tool));
        let call = Call {
            alias: Some(alias.clone()),
            ..Call::new(server, tool, Caller::Model, json!({}))
        };
        let entry =
            self.job.host.store.write(|tx| tx.add_entry(self.job.chat, Body::Call(call)))?;
        let mut calling = Calling::new(self.job, entry, Caller::Model, server.into(), tool.into());
        calling.provider = offered.and_then(|offered| offered.provider.clone());
        Ok(calling)
    }

    fn finish(
        mut self,
        state: ReplyState,
        calls: Vec<ToolCall>,
        offer: &Offer,
    ) -> Result<Vec<Wanted<'a>>> {
        let mut wanted = Vec::new();
        for (index, mut call) in calls.into_iter().enumerate() {
            let calling = self
                .started
                .remove(&index)
                .map_or_else(|| self.start_call(&call.name, offer), Ok)?;
            call.arguments = match call.arguments {
                _ if offer.find(&call.name).is_none() && !offer.is_search(&call.name) => {
                    Err(format!("There is no tool called {}.", shorten(&call.name, 200)))
                }
                arguments => arguments.and_then(|it| check_depth(&it).map(|()| it)),
            };
            wanted.push(Wanted { calling, call });
        }
        for unfinished in self.started.into_values() {
            unfinished.abandon(CallFailure::Cancelled);
        }
        self.job.host.store.write(|tx| {
            tx.change_entry(self.entry, |body| {
                if let Body::Reply(reply) = body {
                    reply.text.push_str(&self.unsent_text);
                    reply.reasoning.push_str(&self.unsent_thought);
                    reply.tokens = self.tokens;
                    (reply.state, reply.tools_left_out) = (state, self.tools_left_out);
                }
            })?;
            for Wanted { calling, call: ToolCall { id, arguments, .. } } in &wanted {
                tx.change_call(calling.entry, |call| {
                    call.provider_id = Some(id.clone());
                    call.arguments = arguments.as_ref().cloned().unwrap_or(json!({}));
                })?;
            }
            Ok(())
        })?;
        Ok(wanted)
    }
}
