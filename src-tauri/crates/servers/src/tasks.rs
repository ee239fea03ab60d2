//! Calls that the server turns into tasks: the extension of 2026, and the experiment of 2025.

use std::{collections::HashSet, sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    Progress, RequestError, caller::OnProgress, connection::Connection, questions, wire::Call,
};

/// Cancels its task at the server unless it has ended.
struct Task {
    connection: Arc<Connection>,
    /// The parameters that name it.
    name: Value,
    on_progress: Option<OnProgress>,
    reports: u32,
    last_report: Option<String>,
    ended: bool,
}

impl Task {
    fn new(connection: &Arc<Connection>, state: &Value, on_progress: Option<OnProgress>) -> Self {
        Self {
            connection: connection.clone(),
            name: json!({ "taskId": state["taskId"] }),
            on_progress,
            reports: 0,
            last_report: None,
            ended: false,
        }
    }

    /// Reports the state's message as progress, waits as long as it asks and fetches the next.
    async fn poll(&mut self, state: &Value) -> Result<Value, RequestError> {
        let message = state["statusMessage"].as_str().map(String::from);
        if let Some(on_progress) = &self.on_progress
            && message.is_some()
            && message != self.last_report
        {
            self.reports += 1;
            self.last_report.clone_from(&message);
            on_progress(Progress { progress: self.reports.into(), total: None, message });
        }
        let interval = state.get("pollIntervalMs").or(state.get("pollInterval"));
        let interval = interval.and_then(Value::as_u64).unwrap_or(500);
        sleep(Duration::from_millis(interval.clamp(50, 60_000))).await;
        let name = self.name.clone();
        self.connection.request("tasks/get", name, None).await
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        if !self.ended {
            let (connection, name) = (self.connection.clone(), self.name.take());
            let cancel = async move { connection.request("tasks/cancel", name, None).await };
            self.connection.wire.slot.shared.runtime.spawn(cancel);
        }
    }
}

/// Under the 2025 rules it is the client that asks for a task, when the tool demands one.
pub fn is_required(connection: &Connection, tool: &Value) -> bool {
    let server = connection.wire.slot.server();
    let tool = server.tools.iter().find(|listed| listed["name"] == *tool);
    !connection.modern && tool.is_some_and(|tool| tool["execution"]["taskSupport"] == "required")
}

pub async fn follow(
    connection: &Arc<Connection>,
    mut state: Value,
    on_progress: Option<OnProgress>,
) -> Result<Value, RequestError> {
    let mut task = Task::new(connection, &state, on_progress);
    let mut answered = HashSet::new();
    loop {
        state = task.poll(&state).await.map_err(lost_track)?;
        let outcome = match state["status"].as_str() {
            Some("working") => continue,
            Some("input_required") => {
                let requests = state["inputRequests"].as_object().cloned();
                let mut requests = requests.unwrap_or_default();
                // A poll may repeat a question whose answer is on its way.
                requests.retain(|key, _| answered.insert(key.clone()));
                if !requests.is_empty() {
                    let mut update = task.name.clone();
                    update["inputResponses"] =
                        questions::answer_all(&connection.wire, requests).await?;
                    let updated = connection.request("tasks/update", update, None).await;
                    updated.map_err(lost_track)?;
                }
                continue;
            }
            Some("completed") => Ok(state["result"].take()),
            Some("failed") => Err(RequestError::refused(state["error"].take())),
            _ => {
                Err(RequestError::Unanswered("The server ended the task without a result.".into()))
            }
        };
        task.ended = true;
        return outcome;
    }
}

pub async fn follow_legacy(
    connection: &Arc<Connection>,
    mut state: Value,
    on_progress: Option<OnProgress>,
) -> Result<Value, RequestError> {
    let mut task = Task::new(connection, &state, on_progress);
    while state["status"] == "working" {
        state = task.poll(&state).await.map_err(lost_track)?;
    }
    // This request stays open until the task ends, and brings the server's questions with it.
    let call = Call::new(&connection.wire, Arc::default());
    let result = connection.send("tasks/result", task.name.clone(), &call);
    let watch = async {
        while let Some("working" | "input_required") = state["status"].as_str() {
            match task.poll(&state).await {
                Ok(next) => state = next,
                Err(_) => break,
            }
        }
        connection.silence(&call.progressed).await
    };
    let outcome = tokio::select! {
        biased;
        outcome = result => outcome,
        error = watch => return Err(error),
    };
    task.ended = true;
    outcome.map_err(|error| match error {
        RequestError::Refused { .. } => error,
        error => lost_track(error),
    })
}

/// Whatever kept a poll from being answered, the task itself has started.
fn lost_track(error: RequestError) -> RequestError {
    RequestError::Unanswered(format!("The task's outcome is unknown. {error}"))
}
