//! Ollama's own chat API. Its copy of Chat Completions drops the start of a long chat without a word.

use serde_json::{Value, json};

use super::{Piece, Prompt, arguments, chat, filled, items, marked_result, stopped, text};
use crate::{Part, calls::Fragment, conversation::Round, error::Failure};

pub fn body(prompt: &Prompt) -> Value {
    let system = prompt.system.map(|system| json!({ "role": "system", "content": system }));
    let messages = system.into_iter().chain(prompt.rounds.iter().flat_map(messages));
    filled(json!({
        "model": prompt.model,
        "stream": true,
        // It then refuses a chat that is too long, and stops a reply that outgrows the context.
        "truncate": false,
        "shift": false,
        "messages": Vec::from_iter(messages),
        "tools": Vec::from_iter(prompt.tools.iter().map(chat::definition)),
        "options": filled(json!({
            "num_predict": prompt.max_tokens,
            "temperature": prompt.temperature_up_to(2.0),
            "stop": prompt.stop,
        })),
    }))
}

fn messages(round: &Round) -> Vec<Value> {
    let results = round.calls.iter().map(|call| {
        json!({
            "role": "tool",
            "tool_call_id": call.id,
            "tool_name": call.name,
            "content": marked_result(call),
        })
    });
    assistant(round).into_iter().chain(results).chain(user(&round.user)).collect()
}

fn assistant(round: &Round) -> Option<Value> {
    let calls = round.calls.iter().map(|call| {
        json!({ "id": call.id, "function": { "name": call.name, "arguments": call.arguments } })
    });
    (!round.text.is_empty() || !round.calls.is_empty()).then(|| {
        filled(json!({
            "role": "assistant",
            "content": round.text,
            "thinking": round.reasoning.first().map(|block| &block["thinking"]),
            "tool_calls": Vec::from_iter(calls),
        }))
    })
}

/// A message has no order among its text and its images, so each run of either gets its own.
fn user(parts: &[Part]) -> impl Iterator<Item = Value> {
    let is_text = |part: &Part| matches!(part, Part::Text(_));
    parts.chunk_by(move |one, next| is_text(one) == is_text(next)).map(|run| {
        let (mut texts, mut images) = (Vec::new(), Vec::new());
        for part in run {
            match part {
                Part::Text(text) => texts.push(text.as_str()),
                Part::Image { base64, .. } => images.push(base64),
            }
        }
        filled(json!({ "role": "user", "content": texts.join("\n\n"), "images": images }))
    })
}

pub fn read(frame: &Value) -> Result<Vec<Piece>, Failure> {
    let message = &frame["message"];
    let thinking =
        text(&message["thinking"]).map(|it| Piece::Reasoning(0, json!({ "thinking": it })));
    // Each call comes whole. Older versions give it neither an id nor an index of its own.
    let calls = items(&message["tool_calls"]).map(|call| {
        Piece::Call(Fragment {
            index: None,
            id: text(&call["id"]),
            name: text(&call["function"]["name"]),
            arguments: arguments(&call["function"]["arguments"]),
            is_whole: true,
        })
    });
    let pieces =
        text(&message["content"]).map(Piece::Text).into_iter().chain(thinking).chain(calls);
    let ending = stopped(&frame["done_reason"])?.into_iter();
    Ok(pieces.chain(ending).chain((frame["done"] == true).then_some(Piece::Done)).collect())
}
