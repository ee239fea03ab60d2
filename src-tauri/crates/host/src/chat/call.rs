//! A call in the transcript, from its first streamed argument to its view.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::Value;
use vitrine_apps::Document;
use vitrine_servers::Progress;

use super::{jobs::Job, unfinished::Unfinished};
use crate::{
    api::{Body, CallState, Caller, EntryId, Event},
    gate::{CallFailure, Party, Target, ToolCall},
    servers::KnownTool,
    store::Place,
    views::{Bridge, Feed, Source},
};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

pub struct Calling<'a> {
    pub job: &'a Job,
    pub entry: EntryId,
    party: Party,
    tool: String,
    /// The view that provides the tool, if its server does not.
    pub provider: Option<Arc<Bridge>>,
    pub approved: bool,
    /// The view, if it was opened before the call was sent.
    early: Option<(Arc<Source>, Feed)>,
    _unfinished: Unfinished<'a>,
}

impl<'a> Calling<'a> {
    pub fn new(job: &'a Job, entry: EntryId, caller: Caller, server: String, tool: String) -> Self {
        let party =
            Party::in_chat(&server, caller, Place { chat: Some(job.chat), instance: Some(entry) });
        let _unfinished = Unfinished(&job.host, entry);
        Self { job, entry, party, tool, provider: None, approved: false, early: None, _unfinished }
    }

    /// A view sees nothing of a call that has yet to be allowed, not even its first arguments.
    pub fn open_view_if_allowed(&mut self) {
        let host = &self.job.host;
        if let Some(tool) = self.tool_with_views()
            && let Some(source) = Source::of(&self.party.server, &tool)
            && host.is_allowed_already(&self.party, &tool)
        {
            self.early =
                host.open_view(self.entry, &tool, source.clone()).map(|feed| (source, feed));
        }
    }

    pub fn show_partial_input(&self, partial: Value) {
        if let Some((_, feed)) = &self.early {
            feed.partial_input(partial);
        }
    }

    /// Ends a call that never reaches the gate.
    pub fn abandon(self, failure: CallFailure) {
        let host = &self.job.host;
        host.report(
            host.store.write(|tx| tx.change_call(self.entry, |it| it.state = failure.state())),
        );
        if let Some((_, feed)) = self.early {
            feed.end(Err(failure.to_string()));
        }
    }

    pub async fn run(mut self, arguments: Result<Value, CallFailure>) {
        let (host, cancel) = (&self.job.host, &self.job.cancel);
        let arguments = match arguments {
            Ok(arguments) => arguments,
            Err(failure) => return self.abandon(failure),
        };
        cancel.run_until_cancelled(host.servers.settled_one(&self.party.server)).await;
        let tool = self.tool_with_views();
        let (source, mut feed) = match self.early.take() {
            Some((source, feed)) => (Some(source), Some(feed)),
            None => (tool.as_ref().and_then(|tool| Source::of(&self.party.server, tool)), None),
        };
        let call = ToolCall {
            party: self.party.clone(),
            chat: self.job.chat,
            target: self
                .provider
                .as_deref()
                .map_or(Target::Server(source.as_deref()), Target::View),
            tool: &self.tool,
            arguments,
            entry: Some(self.entry),
            approved: self.approved,
            cancel: cancel.clone(),
            progress: Some(self.progress_bar()),
        };
        let on_sent = |arguments: &Value| {
            if let (None, Some(tool), Some(source)) = (&feed, &tool, &source) {
                feed = host.open_view(self.entry, tool, source.clone());
            }
            feed.iter().for_each(|feed| feed.input(arguments.clone()));
        };
        let outcome = host.call_tool(call, on_sent).await;

        if let (None, Some(tool), Ok(answered)) = (&source, &tool, &outcome)
            && let Some((uri, document)) = Document::from_result(&answered.result)
        {
            host.open_view(self.entry, tool, Source::in_result(&self.party.server, uri, document));
        }
        if let Some(feed) = feed {
            let stored = outcome.map(|answered| answered.stored.unwrap_or_default().into());
            feed.end(stored.map_err(|failure| failure.to_string()));
        }
    }

    /// The server's tool, if views can be shown for it.
    fn tool_with_views(&self) -> Option<Arc<KnownTool>> {
        let host = &self.job.host;
        let shows_views = host.desktop().is_some() && self.provider.is_none();
        let server =
            host.servers.get(&self.party.server).filter(|it| shows_views && it.settings.views)?;
        host.catalogue.tools(&server).get(&self.tool)
    }

    /// Progress is shown and not stored. However fast it comes, the latest is shown soon.
    fn progress_bar(&self) -> Arc<dyn Fn(Progress) + Send + Sync> {
        let (host, id) = (self.job.host.clone(), self.entry);
        let waiting = Arc::new(Mutex::new((None, Instant::now())));
        Arc::new(move |progress| {
            let mut state = waiting.lock();
            if state.0.replace(progress).is_some() {
                return;
            }
            let (host, waiting, due) = (host.clone(), waiting.clone(), state.1);
            host.runtime.clone().spawn(async move {
                tokio::time::sleep_until(due.into()).await;
                let next = (None, Instant::now() + PROGRESS_INTERVAL);
                let (latest, _) = std::mem::replace(&mut *waiting.lock(), next);
                host.report(host.store.read(|tx| {
                    let mut entry = tx.entry(id)?;
                    if let Body::Call(call) = &mut entry.body
                        && let CallState::Running { progress } = &mut call.state
                    {
                        *progress = latest;
                        tx.emit(Event::Entry { entry });
                    }
                    Ok(())
                }));
            });
        })
    }
}
