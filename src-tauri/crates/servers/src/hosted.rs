//! Questions that a server of 2025 asks as tasks: it polls us for the answer.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use rmcp::ErrorData;
use serde_json::{Value, json};
use tokio::{sync::watch, task::AbortHandle};

const MAX_TASKS: usize = 64;
const POLL_INTERVAL_MS: u64 = 500;

type Answer = Result<Value, ErrorData>;

#[derive(Default)]
pub struct HostedTasks(Mutex<VecDeque<Arc<Task>>>);

struct Task {
    id: String,
    created: jiff::Timestamp,
    /// Closed without an answer once the task is cancelled.
    answer: watch::Receiver<Option<(jiff::Timestamp, Answer)>>,
    work: AbortHandle,
}

impl HostedTasks {
    /// `work` gives `None` if the answer stopped being wanted.
    pub fn start(&self, work: impl Future<Output = Option<Answer>> + Send + 'static) -> Answer {
        let mut tasks = self.0.lock();
        if tasks.len() >= MAX_TASKS {
            let ended = tasks.iter().position(|task| task.work.is_finished());
            let crowded = || ErrorData::internal_error("Too many tasks are open.", None);
            tasks.remove(ended.ok_or_else(crowded)?);
        }
        let (give, answer) = watch::channel(None);
        let work = tokio::spawn(async move {
            let answer = work.await;
            give.send_replace(answer.map(|answer| (jiff::Timestamp::now(), answer)));
        });
        let task = Task {
            id: uuid::Uuid::new_v4().to_string(),
            created: jiff::Timestamp::now(),
            answer,
            work: work.abort_handle(),
        };
        let mut state = task.state();
        state["status"] = "working".into();
        tasks.push_back(Arc::new(task));
        Ok(json!({ "task": state }))
    }

    pub fn list(&self) -> Value {
        json!({ "tasks": self.0.lock().iter().map(|task| task.state()).collect::<Vec<_>>() })
    }

    pub fn get(&self, params: &Value) -> Answer {
        Ok(self.find(params)?.state())
    }

    pub async fn result(&self, params: &Value) -> Answer {
        let task = self.find(params)?;
        let cancelled = || ErrorData::invalid_params("The task was cancelled.", None);
        let mut result = task.ended().await.ok_or_else(cancelled)??;
        if let Some(result) = result.as_object_mut() {
            let related = json!({ "io.modelcontextprotocol/related-task": { "taskId": task.id } });
            result.insert("_meta".into(), related);
        }
        Ok(result)
    }

    pub async fn cancel(&self, params: &Value) -> Answer {
        let task = self.find(params)?;
        task.work.abort();
        match task.ended().await {
            None => Ok(task.state()),
            Some(_) => Err(ErrorData::invalid_params("The task has ended already.", None)),
        }
    }

    fn find(&self, params: &Value) -> Result<Arc<Task>, ErrorData> {
        let task = self.0.lock().iter().find(|task| params["taskId"] == task.id).cloned();
        task.ok_or_else(|| ErrorData::invalid_params("There is no such task.", None))
    }
}

impl Task {
    async fn ended(&self) -> Option<Answer> {
        let mut answer = self.answer.clone();
        let answer = answer.wait_for(Option::is_some).await.ok()?;
        Some(answer.clone()?.1)
    }

    fn state(&self) -> Value {
        let over = self.answer.has_changed().is_err();
        let (status, updated) = match &*self.answer.borrow() {
            Some((at, Ok(_))) => ("completed", *at),
            Some((at, Err(_))) => ("failed", *at),
            None if over => ("cancelled", self.created),
            None => ("working", self.created),
        };
        json!({
            "taskId": self.id,
            "status": status,
            "createdAt": self.created.to_string(),
            "lastUpdatedAt": updated.to_string(),
            "ttl": null,
            "pollInterval": POLL_INTERVAL_MS,
        })
    }
}
