//! How far a view's tool call has come, whether it is running or long over.

use std::sync::Arc;

use serde_json::{Value, value::RawValue};
use tokio::sync::watch;
use vitrine_apps::CallFeed;

use crate::{
    Error, Host, Result,
    api::{Body, CallState, ViewId},
};

/// The running call's end of the line. What it says last must be in the store before it is dropped.
pub struct Feed {
    host: Host,
    view: ViewId,
    sender: watch::Sender<CallFeed>,
}

impl Feed {
    pub(super) fn new(host: &Host, view: ViewId) -> Self {
        let (sender, receiver) = watch::channel(CallFeed::default());
        host.views.feeds.lock().insert(view, receiver);
        Self { host: host.clone(), view, sender }
    }

    pub fn partial_input(&self, partial: Value) {
        self.sender.send_modify(|feed| feed.partial_input = Some(Arc::new(partial)));
    }

    pub fn input(&self, arguments: Value) {
        self.sender.send_modify(|feed| feed.input = Some(Arc::new(arguments)));
    }

    pub fn end(self, end: Result<Arc<RawValue>, String>) {
        self.sender.send_modify(|feed| feed.end = Some(end));
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.host.views.feeds.lock().remove(&self.view);
    }
}

impl Host {
    /// Its sender is gone once nothing more will come.
    pub(super) fn follow_call(&self, view: ViewId) -> Result<watch::Receiver<CallFeed>> {
        if let Some(running) = self.views.feeds.lock().get(&view) {
            return Ok(running.clone());
        }
        let (entry, result) =
            self.store.read(|tx| Ok((tx.entry(view)?, tx.content::<Box<RawValue>>(view)?)))?;
        let Body::Call(call) = entry.body else { return Err(Error::Gone("call")) };
        let was_allowed = !matches!(call.state, CallState::Refused { .. });
        let end = result.map(Arc::from).ok_or_else(|| match call.state {
            CallState::Refused { reason }
            | CallState::Failed { reason }
            | CallState::OutcomeUnknown { reason, .. } => reason,
            _ => "The call was cancelled.".into(),
        });
        let input = was_allowed.then(|| Arc::new(call.arguments));
        Ok(watch::channel(CallFeed { partial_input: None, input, end: Some(end) }).1)
    }
}
