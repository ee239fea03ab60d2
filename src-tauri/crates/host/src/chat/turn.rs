//! A turn: the model replies and its calls run, until it makes no more.

use std::time::Duration;

use futures::future::{join_all, select_all};
use tokio::time::timeout;
use vitrine_models::Request;
use vitrine_servers::ServerStatus;

use super::{jobs::Job, offer::Offer, reply::Ending};
use crate::{
    Result,
    api::{Activity, Body, Reply, ReplyState},
};

const SERVER_PATIENCE: Duration = Duration::from_secs(10);
const MAX_ROUNDS: usize = 100;

impl Job {
    pub async fn take_turn(self) {
        self.host.want_spare();
        self.cancel.run_until_cancelled(self.wait_for_servers()).await;
        self.show(Activity::Working);
        let state = match self.run_rounds().await {
            Ok(None) => return,
            Ok(Some(state)) => state,
            Err(error) => error.into(),
        };
        let reply = Body::Reply(Reply::new(String::new(), state));
        self.host.report(self.host.store.write(|tx| tx.add_entry(self.chat, reply)));
    }

    /// How the turn ended, if no reply says so.
    async fn run_rounds(&self) -> Result<Option<ReplyState>> {
        let host = &self.host;
        for _ in 0..MAX_ROUNDS {
            if self.cancel.is_cancelled() {
                return Ok(Some(ReplyState::Stopped));
            }
            let chat = host.store.read(|tx| tx.chat(self.chat))?;
            let model = host.config.now().model(chat.options.model.as_deref())?;
            let mut offer = Offer::new(host, &chat)?;
            let request = Request {
                system: Some(host.system_prompt(&chat)?),
                messages: host.history(self.chat)?,
                tools: std::mem::take(&mut offer.tools),
                ..Request::default()
            };
            match self.receive_reply(&model, request, &offer).await? {
                Ending::Summarised => self.show(Activity::Working),
                Ending::Calls(calls) if calls.is_empty() => return Ok(None),
                Ending::Calls(calls) => {
                    drop(join_all(calls.into_iter().map(|it| it.run(&offer))).await)
                }
            }
        }
        let reason =
            format!("The model used tools for {MAX_ROUNDS} rounds in a row, which is the limit.");
        Ok(Some(ReplyState::Failed { reason, cause: None }))
    }

    async fn wait_for_servers(&self) {
        let host = &self.host;
        let awaited = || {
            let servers = host.servers.all().into_iter();
            let starting = servers.filter(|server| server.status == ServerStatus::Starting);
            let mut names: Vec<_> = starting.map(|server| server.settings.name.clone()).collect();
            let mut waited_out = host.chats.waited_out.lock();
            waited_out.retain(|name| names.contains(name));
            names.retain(|name| !waited_out.contains(name));
            names
        };
        let all_settled = async {
            while let servers @ [_, ..] = awaited().as_slice() {
                self.show(Activity::WaitingForServers { servers: servers.to_vec() });
                let waits = servers.iter().map(|name| Box::pin(host.servers.settled_one(name)));
                select_all(waits).await;
            }
        };
        if timeout(SERVER_PATIENCE, all_settled).await.is_err() {
            let late = awaited();
            host.chats.waited_out.lock().extend(late);
        }
    }
}
