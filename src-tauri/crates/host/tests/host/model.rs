//! An OpenAI-compatible endpoint that makes the calls it is told to, and otherwise says "Done."

use std::{collections::VecDeque, sync::Arc};

use axum::{Json, Router, extract::State, http::StatusCode, response::IntoResponse, routing::post};
use parking_lot::Mutex;
use serde_json::{Value, json};

#[derive(Default)]
pub struct Script {
    pub replies: VecDeque<Vec<(String, Value)>>,
    pub requests: Vec<Value>,
    /// What it says in place of "Done."
    pub text: Option<String>,
    /// A request whose messages have more bytes than this is refused as too long.
    pub context_bytes: Option<usize>,
}

/// Gives the base URL.
pub async fn serve(script: Arc<Mutex<Script>>) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let router = Router::new().route("/v1/chat/completions", post(complete)).with_state(script);
    tokio::spawn(async { axum::serve(listener, router).await });
    url
}

async fn complete(
    State(script): State<Arc<Mutex<Script>>>,
    Json(request): Json<Value>,
) -> impl IntoResponse {
    let mut script = script.lock();
    if script.context_bytes.is_some_and(|limit| request["messages"].to_string().len() > limit) {
        let error =
            json!({ "error": { "code": "context_length_exceeded", "message": "Too long." } });
        return (StatusCode::BAD_REQUEST, Json(error)).into_response();
    }
    script.requests.push(request);
    let round = script.requests.len();
    let call = |(index, (name, arguments)): (usize, (String, Value))| {
        let function = json!({ "name": name, "arguments": arguments.to_string() });
        json!({ "index": index, "id": format!("id-{round}-{index}"), "type": "function", "function": function })
    };
    let (delta, reason) = match script.replies.pop_front() {
        Some(calls) => {
            let calls: Vec<_> = calls.into_iter().enumerate().map(call).collect();
            (json!({ "tool_calls": calls }), "tool_calls")
        }
        None => (
            json!({ "reasoning_content": "Hm.", "content": script.text.as_deref().unwrap_or("Done.") }),
            "stop",
        ),
    };
    let choice = json!({ "index": 0, "delta": delta, "finish_reason": reason });
    let chunk =
        json!({ "choices": [choice], "usage": { "prompt_tokens": 12, "completion_tokens": 3 } });
    ([("content-type", "text/event-stream")], format!("data: {chunk}\n\ndata: [DONE]\n\n"))
        .into_response()
}
