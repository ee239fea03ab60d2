//! Follows a request to its final result.

use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    RequestError, caller::Caller, connection::Connection, questions, subscriptions, tasks,
};

const MAX_ROUNDS: u32 = 32;
const URL_ELICITATION_REQUIRED: i64 = -32042;

pub async fn run(
    connection: &Arc<Connection>,
    method: &str,
    params: Value,
    caller: &Arc<Caller>,
) -> Result<Value, RequestError> {
    let mut params = match params {
        Value::Null => json!({}),
        Value::Object(_) => params,
        _ => return Err(invalid("The parameters must be an object.")),
    };
    if let "resources/subscribe" | "resources/unsubscribe" = method {
        let uri = params["uri"].as_str();
        let uri = uri.ok_or_else(|| invalid("A subscription needs a `uri`."))?;
        // These outlast their caller, so the transports do not count them.
        caller.dispatch()?;
        return match method {
            "resources/subscribe" => subscriptions::subscribe(connection, uri).await,
            _ => subscriptions::unsubscribe(connection, uri).await,
        };
    }
    let legacy_task = method == "tools/call" && tasks::is_required(connection, &params["name"]);
    if legacy_task {
        params["task"] = json!({});
    }
    let on_progress = caller.on_progress.clone();
    let outcome = match answer_questions(connection, method, params, caller).await {
        Ok(task) if task["resultType"] == "task" => {
            tasks::follow(connection, task, on_progress).await
        }
        Ok(mut result) if legacy_task && result["task"].is_object() => {
            tasks::follow_legacy(connection, result["task"].take(), on_progress).await
        }
        outcome => outcome,
    };
    match outcome {
        Ok(result) if !result.is_object() => {
            Err(RequestError::Unanswered("The server's result is not a JSON object.".into()))
        }
        Err(RequestError::Refused {
            code: code @ URL_ELICITATION_REQUIRED,
            mut message,
            data: Some(data),
        }) => {
            // The caller still gets the refusal, and decides whether to try again.
            if questions::offer_pages(&connection.wire, &data["elicitations"]).await {
                message.push_str("\nFinish on the page that has opened, then try again.");
            }
            Err(RequestError::Refused { code, message, data: Some(data) })
        }
        outcome => outcome,
    }
}

/// Repeats the request with the answers for as long as the server asks for more input.
async fn answer_questions(
    connection: &Connection,
    method: &str,
    params: Value,
    caller: &Arc<Caller>,
) -> Result<Value, RequestError> {
    // A legacy server asks by requests of its own, so large arguments need no copy.
    if !connection.modern {
        return connection.request(method, params, Some(caller)).await;
    }
    let mut next = params.clone();
    for round in 0..MAX_ROUNDS {
        let mut result = connection.request(method, next, Some(caller)).await?;
        if result["resultType"] != "input_required" {
            return Ok(result);
        }
        next = params.clone();
        match result["inputRequests"].take() {
            Value::Object(requests) if !requests.is_empty() => {
                next["inputResponses"] = questions::answer_all(&connection.wire, requests).await?;
            }
            // State alone means "come back later".
            _ => sleep(Duration::from_millis(50) * (round + 1)).await,
        }
        if let state @ Value::String(_) = result["requestState"].take() {
            next["requestState"] = state;
        }
    }
    Err(RequestError::Unanswered(format!(
        "The server still wanted more input after {MAX_ROUNDS} rounds."
    )))
}

fn invalid(reason: &str) -> RequestError {
    RequestError::NotSent(reason.into())
}
