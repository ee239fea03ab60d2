//! OpenAI's Chat Completions, and the ways in which compatible endpoints bend it.

use serde_json::{Value, json};

use super::{Piece, Prompt, arguments, data_url, filled, items, marked_result, stopped, text};
use crate::{Part, Tool, calls::Fragment, conversation::Round, error::Failure, remedy::Extra};

const MAX_STOP_SEQUENCES: usize = 4;

pub fn body(prompt: &Prompt) -> Value {
    let system = prompt.system.map(|system| json!({ "role": "system", "content": system }));
    let messages = system.into_iter().chain(prompt.rounds.iter().flat_map(messages));
    let limit_name =
        if prompt.extras.has(Extra::OldLimitName) { "max_tokens" } else { "max_completion_tokens" };
    filled(json!({
        "model": prompt.model,
        "stream": true,
        "stream_options": prompt.extras.has(Extra::Usage).then(|| json!({ "include_usage": true })),
        "messages": Vec::from_iter(messages),
        "tools": Vec::from_iter(prompt.tools.iter().map(definition)),
        limit_name: prompt.max_tokens,
        "temperature": prompt.temperature_up_to(2.0),
        "stop": prompt.stop_up_to(MAX_STOP_SEQUENCES),
    }))
}

pub fn definition(Tool { name, description, schema }: &Tool) -> Value {
    json!({
        "type": "function",
        "function": { "name": name, "description": description, "parameters": schema },
    })
}

fn messages(round: &Round) -> Vec<Value> {
    let results = round.calls.iter().map(
        |call| json!({ "role": "tool", "tool_call_id": call.id, "content": marked_result(call) }),
    );
    let user = (!round.user.is_empty())
        .then(|| json!({ "role": "user", "content": content(&round.user) }));
    assistant(round).into_iter().chain(results).chain(user).collect()
}

fn assistant(round: &Round) -> Option<Value> {
    if round.text.is_empty() && round.calls.is_empty() {
        return None;
    }
    let reasoning = round.reasoning.first().unwrap_or(&Value::Null);
    let calls = round.calls.iter().enumerate().map(|(position, call)| {
        filled(json!({
            "id": call.id,
            "type": "function",
            "function": { "name": call.name, "arguments": call.arguments.to_string() },
            "extra_content": (position == 0).then(|| &reasoning["extra_content"]),
        }))
    });
    let mut message = filled(json!({
        "role": "assistant",
        "tool_calls": Vec::from_iter(calls),
        "reasoning_content": reasoning["reasoning_content"],
        "reasoning_details": reasoning["reasoning_details"],
    }));
    message["content"] = json!((!round.text.is_empty()).then_some(&round.text));
    Some(message)
}

/// One string where that will do: some endpoints take no list.
fn content(parts: &[Part]) -> Value {
    let texts = parts.iter().map(|part| match part {
        Part::Text(text) => Some(text.as_str()),
        Part::Image { .. } => None,
    });
    if let Some(texts) = texts.collect::<Option<Vec<_>>>() {
        return texts.join("\n\n").into();
    }
    let blocks = parts.iter().map(|part| match part {
        Part::Text(text) => json!({ "type": "text", "text": text }),
        Part::Image { mime_type, base64 } => {
            json!({ "type": "image_url", "image_url": { "url": data_url(mime_type, base64) } })
        }
    });
    blocks.collect()
}

pub fn read(frame: &Value) -> Result<Vec<Piece>, Failure> {
    let choice = &frame["choices"][0];
    let delta = choice.get("delta").unwrap_or(&choice["message"]);
    // Mistral's reasoning models send a list of typed blocks.
    let blocks = items(&delta["content"]).map(|block| &block["text"]);
    let texts = [&delta["content"], &delta["refusal"]].into_iter().chain(blocks).filter_map(text);
    let calls = items(&delta["tool_calls"]).map(|call| Fragment {
        index: call["index"].as_u64(),
        id: text(&call["id"]),
        name: text(&call["function"]["name"]),
        arguments: arguments(&call["function"]["arguments"]),
        is_whole: false,
    });
    let pieces = texts.map(Piece::Text).chain(calls.map(Piece::Call)).chain(reasoning(delta));
    Ok(pieces.chain(stopped(&choice["finish_reason"])?).collect())
}

/// What DeepSeek, OpenRouter and Gemini's compatible route each want back with the calls.
fn reasoning(delta: &Value) -> Option<Piece> {
    let signed =
        items(&delta["reasoning_details"]).filter(|detail| detail["type"] == "reasoning.encrypted");
    let fields = filled(json!({
        "reasoning_content": delta["reasoning_content"],
        "reasoning_details": Vec::from_iter(signed),
        "extra_content": items(&delta["tool_calls"]).find_map(|call| call.get("extra_content")),
    }));
    (fields != json!({})).then_some(Piece::Reasoning(0, fields))
}
