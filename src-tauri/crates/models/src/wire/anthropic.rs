//! Anthropic's Messages.

use serde_json::{Value, json};

use super::{Piece, Prompt, filled, stopped, text, turns};
use crate::{Part, calls::Fragment, conversation::Round, error::Failure, remedy::Extra};

pub fn body(prompt: &Prompt) -> Value {
    let tools = prompt.tools.iter().map(|tool| {
        filled(json!({
            "name": tool.name,
            "description": tool.description,
            "input_schema": tool.schema,
            "eager_input_streaming": prompt.extras.has(Extra::EarlyArguments).then_some(true),
        }))
    });
    let mut tools = Vec::from_iter(tools);
    let mut system = Vec::from_iter(prompt.system.map(text_block));
    let mut messages = Vec::from_iter(prompt.rounds.iter().flat_map(messages));
    if prompt.extras.has(Extra::Caching) {
        // The request before this one ended a round earlier. Anthropic looks only twenty blocks
        // back for it, so that place is marked too.
        let turns = messages.iter_mut().rev().step_by(2).take(2);
        let turns = turns.filter_map(|message| message["content"].as_array_mut());
        let lists = [&mut tools, &mut system].into_iter().chain(turns);
        for block in lists.filter_map(|blocks| blocks.last_mut()) {
            block["cache_control"] = json!({ "type": "ephemeral" });
        }
    }
    filled(json!({
        "model": prompt.model,
        "stream": true,
        "max_tokens": prompt.max_tokens,
        "system": system,
        "messages": messages,
        "tools": tools,
        "temperature": prompt.temperature_up_to(1.0),
        "stop_sequences": Vec::from_iter(prompt.stop.iter().filter(|stop| !stop.trim().is_empty())),
    }))
}

fn messages(round: &Round) -> Vec<Value> {
    let mut said = round.reasoning.clone();
    said.extend((!round.text.is_empty()).then(|| text_block(&round.text)));
    said.extend(round.calls.iter().map(
        |call| json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments }),
    ));
    let results = round.calls.iter().map(|call| {
        filled(json!({
            "type": "tool_result",
            "tool_use_id": call.id,
            "content": call.result,
            "is_error": call.is_error.then_some(true),
        }))
    });
    turns("content", "assistant", said, results.chain(round.user.iter().map(block)).collect())
}

fn block(part: &Part) -> Value {
    match part {
        Part::Text(text) => text_block(text),
        Part::Image { mime_type, base64 } => json!({
            "type": "image",
            "source": { "type": "base64", "media_type": mime_type, "data": base64 },
        }),
    }
}

fn text_block(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

pub fn read(frame: &Value) -> Result<Option<Piece>, Failure> {
    let (block, delta, index) = (&frame["content_block"], &frame["delta"], frame["index"].as_u64());
    let reasoning = |fields| Some(Piece::Reasoning(index.unwrap_or_default(), fields));
    let kind = block["type"].as_str().or(delta["type"].as_str()).unwrap_or_default();
    Ok(match (frame["type"].as_str().unwrap_or_default(), kind) {
        ("content_block_start", "tool_use") => {
            // `input` is an empty placeholder, unless a gateway sends the arguments whole.
            let is_whole = block["input"].as_object().is_some_and(|input| !input.is_empty());
            let arguments = if is_whole { block["input"].to_string() } else { String::new() };
            let (id, name) = (text(&block["id"]), text(&block["name"]));
            Some(Piece::Call(Fragment { index, id, name, arguments, is_whole }))
        }
        ("content_block_start", "thinking" | "redacted_thinking") => reasoning(block.clone()),
        ("content_block_start", _) => text(&block["text"]).map(Piece::Text),
        ("content_block_delta", "thinking_delta") => {
            reasoning(json!({ "thinking": delta["thinking"] }))
        }
        ("content_block_delta", "signature_delta") => {
            reasoning(json!({ "signature": delta["signature"] }))
        }
        ("content_block_delta", _) => match text(&delta["partial_json"]) {
            Some(arguments) => Some(Piece::Call(Fragment::more(index, arguments))),
            None => text(&delta["text"]).map(Piece::Text),
        },
        ("message_delta", _) => stopped(&delta["stop_reason"])?,
        ("message_stop", _) => Some(Piece::Done),
        _ => None,
    })
}
